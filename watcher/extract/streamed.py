"""Parts that React sends late, hidden at the page's end, for a script to move to their places."""

from turbohtml import Comment, Document, Element, Node


def place_streamed_parts(tree: Document) -> None:
    slots = {(slot.attr("id") or "")[2:]: slot for slot in tree.select("template:is([id^='B:'], [id^='P:'])")}
    for part in tree.select("[id^='S:']") if slots else []:
        slot = slots.pop((part.attr("id") or "")[2:], None)
        if slot and slot.parent and part.closest("[hidden]") and part not in slot.ancestors:
            for node in _placeholder(slot):
                node.extract()
            for node in list(part):
                slot.insert_before(node)


def _placeholder(slot: Element) -> list[Node]:
    """What shows while the part loads. Comments mark where each placeholder begins and ends."""
    nodes: list[Node] = []
    depth = 1
    for node in slot.next_siblings if (slot.attr("id") or "").startswith("B") else ():
        if isinstance(node, Comment):
            depth += node.data.startswith("$") - (node.data == "/$")
        if not depth:
            return nodes
        nodes.append(node)
    return []
