"""Long regular expressions of words and phrases, written over several lines."""

import re

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:\b|uary|ruary|ch\b|il\b|[ey]\b|ust|t?ember|ober)"
_LAYOUT = re.compile(r"\s*\n\s*(\|) ?|\s*\n\s*| (\|) ")


def any_of(phrases: str) -> re.Pattern[str]:
    """Case does not count."""
    return re.compile(without_layout(phrases), re.IGNORECASE)


def without_layout(phrases: str) -> str:
    """Line breaks and the spaces on both sides of a | are layout; other spaces are meant."""
    return _LAYOUT.sub(lambda match: match[1] or match[2] or "", phrases)
