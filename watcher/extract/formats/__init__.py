"""Documents other than HTML: a module for each kind, with a function `read(content, watch) -> Draft`."""
