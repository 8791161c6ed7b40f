"""The values of a watch's reading and alerting rules, each with its check."""

from typing import Annotated, Literal

from watcher.config.keys import Invalid, Parse, expect
from watcher.extract import patterns

# A rule that leaves nothing of these would leave nothing of any document.
_ANY_LINES = ("The price is 12 euros, says Zoe", "open")
_ANY_PAGE = "<body><div><p>One</p></div><section><b>Two</b></section></body>"
_ANY_JSON = {"one": 1, "two": [2]}


def _share(raw: object) -> float:
    text = str(raw).strip().replace(",", ".")
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share < 1:
        raise Invalid(f'{raw!r} is not a share of the text. Write one below 100%, such as "5%" or 0.05.')
    return share


def checked_regex(raw: object) -> str:
    pattern = expect(str, raw)
    if not pattern.strip():
        raise Invalid("an empty pattern matches every line. Write the text to look for, or delete the rule.")
    if "\b" in pattern:
        raise Invalid(r"in double quotes, \b is a backspace. Put the pattern in single quotes.")
    try:
        patterns.compiled(pattern)
    except ValueError as error:
        fix = r"Put \ before a bracket or sign that is meant literally, and the pattern in single quotes"
        raise Invalid(f"'{pattern}' is not a valid regular expression ({error}). {fix}.") from None
    return pattern


def _ignore(raw: object) -> str:
    pattern = checked_regex(raw)
    matcher = patterns.Matcher(pattern)

    def swallows(line: str) -> bool:
        if patterns.is_plain_words(pattern):
            return matcher.search(line)
        hidden = {index for start, end in matcher.spans(line) for index in range(start, end)}
        return all(index in hidden for index, character in enumerate(line) if character.isalnum())

    try:
        if all(map(swallows, _ANY_LINES)) and swallows("a"):
            raise Invalid(f"'{pattern}' would ignore all text, so no change could be seen. Make it narrower.")
    except patterns.PatternTooSlow as error:
        raise Invalid(f"{error}. {error.advice}") from None
    return pattern


def _selector(raw: object) -> str:
    expression = expect(str, raw).strip()
    if not expression:
        raise Invalid("an empty selector matches nothing. Write CSS, XPath or JSONPath, or delete the rule.")
    _matches_everything(expression)
    return expression


def _remove(raw: object) -> str:
    expression = _selector(raw)
    if _matches_everything(expression):
        raise Invalid(f"{expression!r} would remove everything, so no change could be seen. Make it narrower.")
    return expression


def _matches_everything(expression: str) -> bool:
    import turbohtml

    from watcher.extract import selectors

    language = selectors.language_of(expression)
    try:
        if language == "JSONPath":
            places = {match.parts for match in selectors.find_in_json(_ANY_JSON, expression)}
            return () in places or places >= {(key,) for key in _ANY_JSON}
        page = turbohtml.parse(_ANY_PAGE)
        found = selectors.find(page, expression)
    except ValueError as error:
        example = {"CSS": "main .price", "XPath": "//a/@href", "JSONPath": "$.items[*].name"}[language]
        raise Invalid(f"{expression!r} is not valid {language} ({error}). Write it like {example!r}.") from None
    matched = "".join(each if isinstance(each, str) else each.text for each in found)
    return "One" in matched and "Two" in matched


Content = Literal["auto", "article", "page", "source"]
Select = tuple[Annotated[str, Parse(_selector)], ...]
Remove = tuple[Annotated[str, Parse(_remove)], ...]
Patterns = tuple[Annotated[str, Parse(checked_regex)], ...]
Ignore = tuple[Annotated[str, Parse(_ignore)], ...]
Threshold = Annotated[float, Parse(_share, {"type": ["string", "number"], "examples": ["5%"]})]
