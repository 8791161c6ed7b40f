"""An HTML tree to Markdown."""

from urllib.parse import urljoin

from turbohtml import Element, Node, Text

from watcher.extract.markdown import escape, link, sentences
from watcher.text import printable

_BLOCKS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "br",
        "caption",
        "center",
        "dd",
        "details",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "form",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hr",
        "li",
        "main",
        "ol",
        "p",
        "pre",
        "section",
        "summary",
        "table",
        "tbody",
        "td",
        "tfoot",
        "th",
        "thead",
        "tr",
        "ul",
    ]
)


def to_markdown(root: Node, base_url: str) -> str:
    blocks = _Writer(base_url).blocks(root)
    return printable("\n\n".join(blocks)) + "\n" if blocks else ""


class _Writer:
    def __init__(self, base_url: str) -> None:
        self.base_url = base_url

    def blocks(self, parent: Node) -> list[str]:
        blocks: list[str] = []
        run = ""
        for node in parent:
            if isinstance(node, Element) and (node.tag in _BLOCKS or (node.tag != "a" and node.find(list(_BLOCKS)))):
                blocks += ["\n".join(sentences(" ".join(run.split()))), *self.block(node)]
                run = ""
            else:
                run += self.inline(node)
        return list(filter(None, [*blocks, "\n".join(sentences(" ".join(run.split())))]))

    def block(self, element: Element) -> list[str]:
        tag = element.tag
        if tag in ("h1", "h2", "h3", "h4", "h5", "h6"):
            return [f"{'#' * int(tag[1])} {text}"] if (text := self.line(element)) else []
        if tag in ("ul", "ol"):
            items = filter(None, ("\n".join(self.blocks(item)) or self.line(item) for item in element))
            marker = "- " if tag == "ul" else "1. "
            return ["\n".join(marker + item.replace("\n", "\n    ") for item in items)]
        if tag == "table" and not element.select_one("table, h1, h2, h3, ul"):
            rows = [[self.line(cell) for cell in row.select("td, th")] for row in element.select("tr")]
            if rows and (width := max(map(len, rows))) > 1:
                rows = [rows[0] + [""] * (width - len(rows[0])), ["---"] * width, *rows[1:]]
                captions = [self.line(caption) for caption in element.select("caption")]
                return [*captions, "\n".join(f"| {' | '.join(row)} |" for row in rows)]
        return self.blocks(element)

    def line(self, node: Node) -> str:
        return " ".join(self.inline(node).split())

    def inline(self, node: Node) -> str:
        if isinstance(node, Text):
            return escape(node.data)
        if not isinstance(node, Element):
            return ""
        text = "".join(map(self.inline, node))
        if node.tag == "a" and text.strip() and (url := self.target(node.attr("href") or "#")):
            before, after = " " * text[0].isspace(), " " * text[-1].isspace()
            return before + link(" ".join(text.split()), url) + after
        return f" {text} " if node.tag in _BLOCKS else text

    def target(self, href: str) -> str | None:
        try:
            url = "" if href.startswith("#") else urljoin(self.base_url, href.strip())
        except ValueError:
            return None
        return url if url.startswith(("http://", "https://", "mailto:")) else None
