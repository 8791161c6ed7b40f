"""Jinja, set up so that text stays text."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from watcher.text import one_line, plural


@cache
def templates(package: str) -> Environment:
    """The templates in a package's `templates` folder."""
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"one_line": one_line, "plural": plural}
    return environment
