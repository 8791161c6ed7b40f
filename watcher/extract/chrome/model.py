"""Chrome that neither markup nor wording gives away, known by its shape and place. `training/` makes the trees."""

from pathlib import Path

from watcher.extract.chrome.layout import Layout
from watcher.extract.chrome.lines import Line, drop_lines
from watcher.extract.chrome.measures import SHORT_PAGE, Candidates, Measures
from watcher.extract.chrome.phrases import PAGE_REVISED
from watcher.extract.chrome.statements import without_statements
from watcher.extract.trees import log_odds

WEIGHTS = Path(__file__).with_name("trees.json")
# Log odds of 85% and 95%, since a missed change is worse than a false alarm.
SURE, VERY_SURE = 1.7, 3
_FOOTER_LINKS = 4
_SHARE_OF_A_LIST = 0.08
_REASON = "shaped and placed like chrome"


def remove_by_layout(layout: Layout) -> None:
    for box, measures in Candidates(layout):
        needed, odds, lines = _odds_needed(measures), log_odds(measures, WEIGHTS), layout.kept_in(box)
        for line in lines:
            line.layout_odds = max(line.layout_odds, odds)
        if needed is None or odds <= needed:
            continue
        if _is_footer(measures):
            found = [line for line in lines if not _stays_in_a_footer(line, layout)]
        else:
            unsafe = [line for line in lines if layout.may_drop(line) and line not in layout.own_lists]
            found = without_statements(unsafe, measures)
        drop_lines(found, _REASON, layout.outline)
        if box.blocks and len(found) == len(lines):
            box.blocks[-1].remove("img")


def _stays_in_a_footer(line: Line, layout: Layout) -> bool:
    return layout.is_data_or_notice(line) or layout.reads_like_a_notice(line) or bool(PAGE_REVISED.match(line.text))


def _odds_needed(box: Measures) -> float | None:
    """`None` for a box that stays whatever the trees say."""
    if box.side_of_core < 0 or box.lines_from_title < 0 or box.chrome_inside or _is_footer(box):
        return SURE
    # On a page with little to read, a long list beside the words is as likely its point.
    if not box.side_of_core and box.share_of_page > _SHARE_OF_A_LIST and box.page_size < SHORT_PAGE:
        return None
    # After the text, a link or two may be an attachment or a form.
    return None if box.links <= 2 else SURE if box.side_of_core else VERY_SURE


def _is_footer(box: Measures) -> bool:
    """A text may end with a copyright line of its own, so that alone makes no footer of what stands before it."""
    has_links = box.links >= _FOOTER_LINKS
    if box.copyright_signs:
        return has_links or (box.side_of_main < 1 and (box.chrome_inside > 0 or not box.share_of_sentences))
    ends_the_page = has_links and not box.size_after and not box.chrome_after
    return box.side_of_core > 0 and bool(box.sign_offs or ends_the_page)
