"""A PDF reads alike wherever its pages break."""

import random
import textwrap

import pytest

from tests.support.reading import is_change, pdf, read

PDF = "application/pdf"
PARAGRAPHS = [
    f"The tenant keeps the {part} in good repair at all times, and tells the trust of any damage to the {part} within "
    f"a week of seeing it. The trust may then inspect the {part} by day."
    for part in "roof door gate wall path hedge drain pipe shed fence well stair porch cellar attic yard".split()
]
LINES = [line for paragraph in PARAGRAPHS for line in textwrap.wrap(paragraph, 75)]


def paginated(lines, size, foot="Page {page} of {pages}", head="Harbour Trust tenancy terms"):
    pages = [lines[at : at + size] for at in range(0, len(lines), size)]
    return pdf(*([head, *page, foot.format(page=at, pages=len(pages))] for at, page in enumerate(pages, 1)))


@pytest.mark.parametrize("foot", ["Page {page} of {pages}", "- {page} -", "Issued by the harbour office | {page}"])
def test_page_breaks_leave_no_trace(foot):
    chance = random.Random(2)
    texts = {read(paginated(LINES, chance.randint(5, 20), foot), PDF) for _ in range(8)}
    assert len(texts) == 1
    assert texts.pop().count("Harbour Trust tenancy terms") == 1


def test_an_added_sentence_is_one_added_line():
    old, new = (read(paginated(lines, 8), PDF).split("\n") for lines in (LINES, ["Pets are welcome.", *LINES]))
    assert set(old) ^ set(new) == {"Pets are welcome."}


def test_a_running_line_that_changes_is_a_change():
    old, new = (paginated(LINES, 8, f"Edition {number}, page {{page}}") for number in (3, 4))
    assert is_change(old, new, PDF)


def test_figures_and_names_at_the_edges_of_pages_stay():
    pages = [[f"Lot {number}", f"A boat of {number + 5} metres.", str(number * 110)] for number in range(1, 6)]
    assert read(pdf(*pages), PDF).split() == " ".join(line for page in pages for line in page).split()


def test_a_table_of_contents_keeps_its_lines():
    lines = [f"{title} {'. ' * 25}{page}" for title, page in (("Rent", 2), ("Repairs", 5), ("Notice", 9))]
    assert read(pdf(lines), PDF).splitlines() == lines
