"""What a browser does before a page is read."""

from typing import Annotated

from msgspec import Struct

from watcher.config.keys import Key
from watcher.config.values import Text


class BrowserStep(Struct, frozen=True, kw_only=True):
    goto: Annotated[Text | None, Key("Go to this URL.")] = None
    click: Annotated[str | None, Key("Click the element that this selector finds.")] = None
    fill: Annotated[str | None, Key("Type `value` into this field.")] = None
    select: Annotated[str | None, Key("Choose the option `value` in this list.")] = None
    press: Annotated[str | None, Key("Press this key.")] = None
    scroll: Annotated[str | None, Key('Scroll to this element, or to the "bottom".')] = None
    wait_for: Annotated[str | None, Key("Wait until this element is there.")] = None
    value: Annotated[Text | None, Key("The text for `fill`, or the option for `select`.")] = None

    @property
    def sent_texts(self) -> list[str]:
        """What the site gets to see of this step."""
        return [self.goto or "", self.value or ""]
