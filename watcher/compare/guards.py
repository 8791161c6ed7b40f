"""How sure the trees must be that a line is furniture. Place alone cannot tell a slogan from a notice."""

from watcher.compare.edits import Edit
from watcher.extract.chrome.layout import NO_TITLE
from watcher.extract.chrome.surroundings import Place, Spot
from watcher.extract.phrasing import KNOWN_LANGUAGE

# Log odds that the trees must give: 50%, 62%, 73%, 82%, 92% and 98%.
_EVEN, _LIKELY, _SURE, _VERY_SURE, _NEARLY_CERTAIN, _CERTAIN = 0, 0.5, 1, 1.5, 2.5, 4
# Log odds of the words alone.
_PLAIN_STATEMENT, _PLAIN_FIGURE, _PLAIN_DATE = -2.5, -2, -3.5
_DOUBTFUL, _LEANING, _CLEAR, _PLAIN, _UNMISTAKABLE = -1.5, 0.5, 1, 2, 3
_SHORT_TEXT, _LONG_TEXT = 300, 1200
_LONGEST_LABEL, _A_SENTENCE, _LONGEST_DATE = 25, 40, 60
_LEAD, _SHALLOW, _MANY = 2, 2, 6
_SHARE_OF_A_TEXT, _MOSTLY, _ALL = 0.15, 0.6, 0.9


def odds_needed(edit: Edit, place: Place) -> float | None:
    """`None` for a line that counts whatever the trees say."""
    spot = place.spot
    if edit.only_a_target:
        return _EVEN if not spot.is_within_content and edit.line_odds > _UNMISTAKABLE else None
    if _is_part_of_the_text(edit, place) or _is_a_headline(spot):
        return None
    if _is_an_announcement(edit, spot):
        is_plain = spot.message_no_notice_odds < -_PLAIN
        return None if is_plain or edit.only_figures or _is_beyond_the_trees(spot) else _NEARLY_CERTAIN
    needed = _odds_for_its_kind(edit, place)
    limits = (_odds_against_its_kind(edit, spot) if needed is None else needed, _odds_of_a_pitch(edit, spot))
    return min((limit for limit in limits if limit is not None), default=None)


def _is_part_of_the_text(edit: Edit, place: Place) -> bool:
    """However it reads: a policy speaks of cookies, a manual of buttons, and a reply may only say thanks."""
    spot = place.spot
    if spot.is_above_content or spot.side_of_core or edit.only_figures or edit.is_promotion:
        return False
    if spot.in_post and edit.replaces_nothing and edit.lines_changed > 1:
        return True
    if spot.is_item and edit.change_odds < 0 and spot.paragraphs_before < _SHORT_TEXT:
        return True
    is_amid_text = min(spot.paragraphs_before, spot.paragraphs_after) > _SHORT_TEXT and not spot.chrome_names
    if spot.is_item and is_amid_text and spot.lines_alike > _LEAD and not edit.change_has_links:
        return True
    is_bare = spot.depth <= _SHALLOW and not (spot.chrome_names or place.widget.chrome_inside or place.widget.images)
    return edit.is_sentence and spot.share_linked < 1 - _MOSTLY and (is_bare or edit.share_changed < 1 - _MOSTLY)


def _is_a_headline(spot: Spot) -> bool:
    """On a page with neither a title nor a paragraph, the long links are all that there is to read."""
    is_bare = not spot.page_share_in_paragraphs and spot.lines_from_title == NO_TITLE
    return is_bare and spot.share_linked > _ALL and spot.size > _LONGEST_LABEL


def _is_an_announcement(edit: Edit, spot: Spot) -> bool:
    """Most bars and pop-ups are promotions, so the trees are apt to take the rare warning for one too."""
    is_a_notice = spot.reads_like_a_notice and spot.message_no_notice_odds < 0 and not edit.only_a_moment
    may_be_a_teaser = edit.change_has_links and not (edit.replaces_nothing or spot.is_above_content)
    if is_a_notice and not may_be_a_teaser:
        return True
    if spot.message_no_notice_odds > _CLEAR and not (edit.only_figures or edit.only_a_moment):
        return False
    limit = _PLAIN_DATE if edit.only_a_moment else _PLAIN_STATEMENT if edit.is_promotion else -_CLEAR
    return spot.is_above_content and edit.has_words and spot.message_odds < limit


def _odds_of_a_pitch(edit: Edit, spot: Spot) -> float | None:
    """Words that both models take for furniture, even in a box that is marked up as an alert or as the text."""
    is_a_label = edit.line_size < _LONGEST_LABEL and (spot.is_offer or edit.lines_changed == 1)
    if is_a_label or edit.only_figures or edit.only_a_moment or _is_beyond_the_trees(spot):
        return None
    if edit.change_no_notice_odds < _CLEAR:
        return None
    if spot.is_above_content and edit.change_odds > -_LEANING:
        return _LIKELY
    return _NEARLY_CERTAIN if spot.page_has_chrome and edit.change_odds > _CLEAR else None


def _odds_against_its_kind(edit: Edit, spot: Spot) -> float | None:
    """For a kind of line that is mostly content. The trees know little of bare pages, offers and lone values."""
    is_alone = edit.lines_changed == 1 and not edit.only_a_moment
    is_a_value = is_alone and (edit.only_figures or (spot.is_within_content and not edit.change_has_links))
    if is_a_value or spot.is_offer or not spot.page_has_chrome or _is_beyond_the_trees(spot):
        return None
    return _CERTAIN if spot.is_notice or _is_a_date(edit, spot) else _NEARLY_CERTAIN


def _odds_for_its_kind(edit: Edit, place: Place) -> float | None:
    spot = place.spot
    is_today = _may_be_today(edit, spot)
    if _is_a_date(edit, spot) and not is_today and _lean(edit) < _PLAIN:
        return None
    is_statement = _is_statement(edit)
    if not is_statement and _words_show_it(edit, place):
        return _EVEN
    if _is_beyond_the_trees(spot):
        return None
    if is_today or (edit.is_promotion and spot.is_above_content):
        return _SURE
    if spot.is_notice:
        return _LIKELY if edit.is_promotion else None
    if is_statement or not edit.has_words or (edit.only_figures and (spot.is_offer or _lean(edit) < _LEANING)):
        return _VERY_SURE if _may_be_a_teaser(edit, place) and _is_apart(edit, spot) else None
    if spot.paragraphs_before + spot.paragraphs_after >= _LONG_TEXT:
        return (_LIKELY if edit.line_odds > -_CLEAR else _SURE) if _is_apart(edit, spot) else None
    if spot.is_within_content or _lean(edit) < _DOUBTFUL:
        return None
    return _SURE if _lean(edit) > 0 else _VERY_SURE


def _lean(edit: Edit) -> float:
    return min(edit.edit_odds, edit.change_odds) if edit.only_figures else edit.change_odds


def _is_beyond_the_trees(spot: Spot) -> bool:
    """Where a list or cards are the content, the text may be taken for it."""
    is_the_bulk = spot.share_alike > _SHARE_OF_A_TEXT and spot.lines_alike >= _MANY
    return is_the_bulk or spot.share_of_words_known < KNOWN_LANGUAGE


def _is_a_date(edit: Edit, spot: Spot) -> bool:
    return spot.dates_the_title or (edit.only_a_moment and edit.lines_changed == 1)


def _is_statement(edit: Edit) -> bool:
    is_set = edit.only_figures and (edit.edit_odds < _PLAIN_FIGURE or edit.is_round)
    return is_set or edit.line_odds < _PLAIN_STATEMENT


def _words_show_it(edit: Edit, place: Place) -> bool:
    spot = place.spot
    if spot.share_of_words_known < KNOWN_LANGUAGE and edit.change_odds < _PLAIN:
        # Unknown words lean one way or the other by chance.
        return False
    if spot.is_within_content:
        is_written = spot.is_paragraph or spot.is_item or _is_lead(spot)
        # In a paragraph, a list or the lead, only a counter or a clock does.
        if spot.is_notice or spot.is_offer or not edit.has_words or (is_written and not edit.only_figures):
            return False
        return _lean(edit) > (_UNMISTAKABLE if is_written else _PLAIN)
    if edit.only_a_moment and spot.is_above_content and not (spot.is_notice or spot.is_offer or spot.dates_the_title):
        # Today's date has no telling words.
        return edit.change_odds > -_CLEAR
    if not edit.has_words:
        # A bare figure is known only by its label.
        return place.widget.mean_odds > _CLEAR
    if edit.only_figures or spot.is_notice or spot.is_offer:
        # Promotions pose as notices, and name prices.
        return (edit.edit_odds if edit.only_figures else edit.change_odds) > _CLEAR
    return max(edit.change_odds, place.widget.mean_odds) > _LEANING


def _may_be_today(edit: Edit, spot: Spot) -> bool:
    is_in_masthead = spot.is_above_content and not spot.is_within_content
    is_a_date = edit.only_a_moment and edit.line_size < _LONGEST_DATE and not edit.is_sentence
    return is_in_masthead and is_a_date and spot.message_odds > _PLAIN_DATE


def _may_be_a_teaser(edit: Edit, place: Place) -> bool:
    """After a long text, one link or card for another. They read like news, and have dates and figures."""
    is_replaced = edit.lines_changed > 1 or (edit.share_changed > _MOSTLY and not edit.only_figures)
    is_linked = edit.change_has_links or (edit.lines_changed > 1 and place.widget.share_linked > 0)
    return place.spot.paragraphs_before >= _LONG_TEXT and is_replaced and is_linked and not edit.replaces_nothing


def _is_apart(edit: Edit, spot: Spot) -> bool:
    """Around the content, or in a box of its own, unless it is the lead, a "Sold out", or marked up like the text."""
    if not spot.is_within_content:
        return True
    is_a_button = spot.is_offer and edit.line_size < _LONGEST_LABEL and not edit.is_promotion
    is_own = (
        is_a_button
        or (_is_edited(edit) and not edit.is_promotion)
        or _is_lead(spot)
        or spot.share_alike > _SHARE_OF_A_TEXT
    )
    return spot.page_has_chrome and spot.depth > 1 and not is_own


def _is_edited(edit: Edit) -> bool:
    """Furniture is swapped whole, and a text is edited, as when a name changes beside its office."""
    if edit.lines_changed == 1 and not (edit.only_figures or edit.change_has_links):
        return edit.share_changed < _MOSTLY
    return edit.line_size > _A_SENTENCE and edit.share_changed < 1 - _MOSTLY


def _is_lead(spot: Spot) -> bool:
    return 0 < spot.lines_from_title <= _LEAD
