"""A whole diff as markup: the changes in their surroundings and under their headings, and the rest folded."""

from collections.abc import Iterator
from itertools import accumulate, groupby, takewhile

from watcher.compare.diff import Diff, Row
from watcher.publish.prose import Block, blocks_of, is_changed, markup
from watcher.text import plural

# Characters of one document that a page shows, and of those that did not change, that its folds hold.
MOST_TEXT = 1_000_000
FOLDED_TEXT = 16_000
_SMALL_TABLE = 12
_LONGEST_CONTEXT = 350
# A fold would be no shorter than this much text.
_NOT_WORTH_A_FOLD = 100


def folded(diff: Diff, anchor: str, most_text: int = MOST_TEXT) -> tuple[str, int]:
    """The markup, and how many changed lines it had no room for."""
    blocks = blocks_of(diff.rows)
    shown = _shown(blocks)
    groups = groupby(range(len(blocks)), key=shown.__contains__)
    stretches = [(is_shown, [blocks[at] for at in places]) for is_shown, places in groups]
    left_out, room = 0, most_text
    for at, (is_shown, stretch) in enumerate(stretches):
        kept = within(stretch, room) if is_shown else stretch
        room -= _size(kept) if is_shown else 0
        if len(kept) < len(stretch):
            dropped = stretch[len(kept) :] + [block for _, later in stretches[at + 1 :] for block in later]
            left_out = sum(row.op != "same" for block in dropped for row in block)
            stretches[at:] = [(True, kept)]
            break
    labels = _move_labels([block[0] for _, stretch in stretches for block in stretch if block[0].move], anchor)
    hidden = [stretch for is_shown, stretch in stretches if not is_shown]
    share = FOLDED_TEXT if sum(map(_size, hidden)) <= FOLDED_TEXT else FOLDED_TEXT // len(hidden)
    parts = (markup(stretch, labels) if is_shown else _fold(stretch, share) for is_shown, stretch in stretches)
    return "\n".join(parts), left_out


def within(blocks: list[Block], room: int) -> list[Block]:
    """The first blocks, up to the one that uses up the room."""
    starts = accumulate((_size([block]) for block in blocks), initial=0)
    return blocks[: sum(1 for _ in takewhile(lambda start: start < room, starts))]


def _size(blocks: list[Block]) -> int:
    return sum(len(row.line.source) for block in blocks for row in block)


def _shown(blocks: list[Block]) -> set[int]:
    tables: dict[Row, list[int]] = {}
    for at, (first, *_) in enumerate(blocks):
        if first.kind == "table":
            tables.setdefault(first.header or first, []).append(at)
    shown: set[int] = set()
    heading = None
    for at, block in enumerate(blocks):
        first = block[0]
        heading = at if first.kind == "heading" else heading
        if is_changed(block):
            table = tables.get(first.header or first, [])
            shown.update(table if len(table) <= _SMALL_TABLE else (), [at if heading is None else heading, at])
            # The next section's heading is no context, and neither is the end of the last section.
            near = [at - 1] if at and first.kind != "heading" else []
            near += [at + 1] if at + 1 < len(blocks) and blocks[at + 1][0].kind != "heading" else []
            shown.update(each for each in near if _size([blocks[each]]) <= _LONGEST_CONTEXT)
    for is_shown, group in groupby(range(len(blocks)), key=shown.copy().__contains__):
        places = list(group)
        if not is_shown and len(places) <= 2 and _size([blocks[at] for at in places]) < _NOT_WORTH_A_FOLD:
            shown.update(places)
    return shown


def _fold(blocks: list[Block], room: int) -> str:
    """A long one holds only its two ends."""
    count = plural(sum(map(len, blocks)), "unchanged line")
    return f'<details class="fold"><summary>{count}</summary>{"".join(_ends(blocks, room))}</details>'


def _ends(blocks: list[Block], room: int) -> Iterator[str]:
    if _size(blocks) <= room:
        yield markup(blocks)
        return
    start = within(blocks, room // 2)
    end = within(blocks[len(start) :][::-1], room // 2)[::-1]
    middle = sum(map(len, blocks[len(start) : len(blocks) - len(end)]))
    yield markup(start)
    yield f'<p class="omitted">{plural(middle, "line")} left out</p>' if middle else ""
    yield markup(end)


def _move_labels(rows: list[Row], anchor: str) -> dict[Row, str]:
    """The two ends of a move link to each other."""
    ends: dict[tuple[int, str], Row] = {}
    for row in rows:
        ends.setdefault((row.move, row.op), row)
    labels: dict[Row, str] = {}
    for (move, op), row in ends.items():
        other = "added" if op == "removed" else "removed"
        is_second = ends.get((move, other)) in labels
        words = {"removed": ("Moved down", "Moved up"), "added": ("Moved from below", "Moved from above")}[op][
            is_second
        ]
        link = f' href="#{anchor}-{other}-{move}"' if (move, other) in ends else ""
        labels[row] = f'<a class="label" dir="ltr" id="{anchor}-{op}-{move}"{link}>{words}</a>'
    return labels
