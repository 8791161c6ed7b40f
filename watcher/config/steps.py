"""What a browser does before a page is read."""

import re
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from watcher.config.keys import Invalid, Key, Parse, expect
from watcher.config.secrets import VARIABLE, expand, expand_url
from watcher.config.values import Text, web_url, with_variables

ACTIONS = ("goto", "click", "fill", "select", "press", "scroll", "wait_for")
_WITH_VALUE = ("fill", "select")


def _target(raw: object) -> str:
    text = expect(str, raw).strip()
    if not text:
        raise Invalid('this is empty. Name an element, such as "#login" or "text=Sign in", or a key for `press`.')
    if VARIABLE.search(text):
        raise Invalid("a variable cannot be used here. Use it in `value` or `goto`.")
    return text


def _destination(raw: object) -> str:
    url = with_variables(raw).strip()
    if not url:
        raise Invalid('this is empty. Give a URL, or a path such as "/account".')
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]*:", url):
        return web_url(url)
    return url


_Target = Annotated[str, Parse(_target)]


class BrowserStep(Struct, frozen=True, kw_only=True):
    goto: Annotated[Annotated[str, Parse(_destination)] | None, Key("Go to this URL, or path.")] = None
    click: Annotated[_Target | None, Key("Click the element that this selector finds.")] = None
    fill: Annotated[_Target | None, Key("Type `value` into this field.")] = None
    select: Annotated[_Target | None, Key("Choose the option `value` in this list.")] = None
    press: Annotated[_Target | None, Key("Press this key.")] = None
    scroll: Annotated[_Target | None, Key('Scroll to this element, or to the "bottom".')] = None
    wait_for: Annotated[_Target | None, Key("Wait until this element is there.")] = None
    value: Annotated[Text | None, Key("The text for `fill`, or the option for `select`.")] = None

    def __post_init__(self) -> None:
        actions = [action for action in ACTIONS if getattr(self, action) is not None]
        if not actions:
            raise Invalid(f"this step does nothing. Give it one of: {', '.join(ACTIONS)}.")
        if len(actions) > 1:
            raise Invalid(f"a step does one thing. Give {actions[0]!r} and {actions[1]!r} a step each.", actions[1])
        if self.value is None and actions[0] in _WITH_VALUE:
            raise Invalid(f'{actions[0]!r} needs a value. Add value = "...".', actions[0])
        if self.value is not None and actions[0] not in _WITH_VALUE:
            raise Invalid("'value' goes with 'fill' and 'select' only. Remove it.", "value")

    @property
    def action(self) -> str:
        return next(action for action in ACTIONS if getattr(self, action) is not None)

    @property
    def target(self) -> str:
        return str(getattr(self, self.action))

    @property
    def sent_texts(self) -> list[str]:
        """What the site gets to see of this step."""
        return [self.goto or "", self.value or ""]

    def expanded(self) -> "BrowserStep":
        return replace(self, goto=self.goto and expand_url(self.goto), value=self.value and expand(self.value))
