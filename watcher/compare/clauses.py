"""Whether a figure that looks like a clock or a token is part of a statement."""

import re

# A stamp may go on to say by whom or where, and a time may have a unit.
_GOES_ON = re.compile(r" ?(?!(?:by|in|on|at|from|for|with|using|via|local)\b)[a-z]+[ -][^\W\d]")


def goes_on(line: str, end: int) -> bool:
    """As "Keys generated on 3 May are revoked" does after its date."""
    return _GOES_ON.match(line, end) is not None
