"""The values of a watch's reading and alerting rules, each with its check."""

from typing import Annotated, Literal

from watcher.config.keys import Invalid, Parse


def _share(raw: object) -> float:
    text = str(raw).strip().replace(",", ".")
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share < 1:
        raise Invalid(f'{raw!r} is not a share of the text. Write one below 100%, such as "5%" or 0.05.')
    return share


Content = Literal["auto", "article", "page", "source"]
Select = tuple[str, ...]
Remove = tuple[str, ...]
Patterns = tuple[str, ...]
Ignore = tuple[str, ...]
Threshold = Annotated[float, Parse(_share, {"type": ["string", "number"], "examples": ["5%"]})]
