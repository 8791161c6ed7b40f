import random
import subprocess

import pytest

from watcher.compare.diff import Diff
from watcher.compare.plain import plain_lines

TABLE = "| Plan | Storage | Per month |\n| --- | --- | --- |\n"
WORDS = "the a we keep files days 30 90 price é 東 京 データ שלום مَرْحَبًا हिन्दी , . \\* \\[ [link](http://a/1) [link](http://a/2)"


def changed_lines(old, new):
    return [line for line in plain_lines(Diff(old, new), context=0) if line]


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("We keep files for 30 days.", "We keep files for 90 days.", "We keep files for [-30-]{+90+} days."),
        ("It costs 1,200.50 a year.", "It costs 1,300.50 a year.", "It costs [-1,200.50-]{+1,300.50+} a year."),
        ("We may sell your data.", "We will never sell your data.", "We [-may-]{+will never+} sell your data."),
        ("1204", "1377", "[-1204-]{+1377+}"),
        (
            "会議は月曜日に東京で開かれます。",
            "会議は火曜日に東京で開かれます。",
            "会議は[-月-]{+火+}曜日に東京で開かれます。",
        ),
        ("新しいサーバーを使います。", "新しいサービスを使います。", "新しい[-サーバー-]{+サービス+}を使います。"),
        ("كَتَبَ الولد الدرس", "كُتِبَ الولد الدرس", "[-كَتَبَ-]{+كُتِبَ+} الولد الدرس"),
        ("यह किताब नई है", "यह किताबें नई है", "यह [-किताब-]{+किताबें+} नई है"),
        ("Get [it](http://a/1) now.", "Get [it](http://a/2) now.", "Get it[- <http://a/1>-]{+ <http://a/2>+} now."),
        ("[Get 1](http://a/1)", "[Get 2](http://b/2)", "Get [-1 <http://a/1>-]{+2 <http://b/2>+}"),
        ("Read our terms.", "Read our [new](http://a/1) terms.", "Read our {+new +}terms."),
        (TABLE + "| Team | 5 | 12 |", TABLE + "| Team | 12 | 15 |", "| Team | [-5-]{+12+} | [-12-]{+15+} |"),
        ("```\n# a [b](c) \\* 1\n```", "```\n# a [b](c) \\* 2\n```", "# a [b](c) \\* [-1-]{+2+}"),
    ],
)
def test_changed_words(old, new, shown):
    assert changed_lines(old, new) == [f"~ {shown}"]


def test_table_rows_are_matched_by_their_first_cell():
    old, new = (
        TABLE + "| Kent | 5 | 0 |\n| Lake | 6 | 1 |",
        TABLE + "| Inyo | 5 | 0 |\n| Kent | 6 | 1 |\n| Lake | 7 | 2 |",
    )
    assert [(row.op, row.cells[0][0].text) for row in Diff(old, new).changes] == [
        ("added", "Inyo"),
        ("changed", "Kent"),
        ("changed", "Lake"),
    ]


def test_list_items_are_numbered_as_a_reader_sees_them():
    text = "1. a\n    Still a.\n    1. b\n    1. c\n1. d\n\nText.\n\n7. e\n7. f\n- g"
    assert [row.line.number for row in Diff(text, text).rows] == [1, None, 1, 2, 2, None, 7, 8, None]


def test_a_moved_paragraph_is_one_move():
    moved, kept = "We answer within two weeks.\nYes.\n\n", "One stays.\nTwo stays.\nThree stays.\n\n"
    diff = Diff(moved + kept, kept + moved)
    assert {row.move for row in diff.changes} == {1}
    assert [line[0] for line in changed_lines(diff.old, diff.new)] == ["<", "<", ">", ">"]
    assert diff.gist().startswith("moved “We answer")


@pytest.mark.parametrize(
    ("old", "new", "gist"),
    [
        ("We keep files for 30 days.", "We keep files for 90 days.", "We keep files for “30” → “90” days"),
        (TABLE + "| Team | 5 GB | $12 |", TABLE + "| Team | 5 GB | $15 |", "Team, Per month: “$12” → “$15”"),
        ("[Download](http://a/1)", "[Download](http://a/2)", "new link target for “Download”"),
        (
            "Updated 1 May 2026\nBackups are free.",
            "Updated 2 June 2026\nBackups are paid.",
            "Backups are “free” → “paid” and 1 more",
        ),
        ("Kept.", "Kept.\n\n- The bridge is closed.", "added “The bridge is closed.”"),
        (
            "Visitors online: 12",
            "Visitors online: 31\n\nThe bridge is closed.",
            "added “The bridge is closed.” and 1 more",
        ),
        (
            "Posted 3 days ago\n\n[Get](http://a/1)",
            "Posted 2 weeks ago\n\n[Get](http://a/2)",
            "new link target for “Get” and 1 more",
        ),
        (
            '```json\n  "download_count": 12045,\n  "+1": 3,\n  "draft": true\n```',
            '```json\n  "download_count": 38771,\n  "+1": 5,\n  "draft": false\n```',
            '"draft": “true” → “false” and 2 more',
        ),
        ("## Title", "### Title", "layout only"),
    ],
)
def test_gists(old, new, gist):
    assert Diff(old, new).gist() == gist


def test_a_gist_passes_over_serial_numbers():
    assert (
        "all" in Diff("Fees and how to pay\n\nWe keep logs.", "10\\. Fees and how to pay\n\nWe keep all logs.").gist()
    )
    table = "| No. | County | Cases |\n| --- | --- | --- |\n| 1 | Tarn | {} |"
    assert Diff(table.format(4), table.format(5)).gist() == "Tarn, Cases: “4” → “5”"


def random_line(rng):
    words = [rng.choice(WORDS.split()) for _ in range(rng.randint(1, 9))]
    forms = [" ".join(words)] * 6 + ["".join(words), "", "```", "| --- |", f"| {' | '.join(words)} |"]
    return rng.choice(["", "", "", "- ", "## ", "> ", "1. "]) + rng.choice(forms)


def random_pair(rng):
    old = [random_line(rng) for _ in range(rng.randint(0, 30))]
    new = list(old)
    for _ in range(rng.randint(0, 8)):
        at, length = rng.randint(0, len(new)), rng.randint(0, 3)
        taken, new[at : at + length] = new[at : at + length], []
        edited = [line.replace(rng.choice(WORDS.split()), rng.choice(WORDS.split())) for line in taken]
        at = rng.choice([at, rng.randint(0, len(new))])
        new[at:at] = rng.choice([taken, edited, edited, [random_line(rng)], []])
    return ("\n".join(lines) + rng.choice(["", "\n"]) for lines in (old, new))


def side(row, op):
    return "".join(span.text for span in row.spans if span.op in ("same", op) and not span.is_target)


@pytest.mark.parametrize("exact", [10**8, 4])
def test_applying_a_diff_gives_the_new_text(monkeypatch, exact):
    monkeypatch.setattr("watcher.compare.align._EXACT", exact)
    rng = random.Random(exact)
    for _ in range(400):
        diff = Diff(*random_pair(rng))
        for text, op, lines in ((diff.old, "removed", "old"), (diff.new, "added", "new")):
            rows = [row for row in diff.rows if getattr(row, lines) is not None]
            assert [getattr(row, lines) for row in rows] == [line for line in text.split("\n") if line.strip()]
            for row, alone in zip(rows, Diff(text, text).rows, strict=True):
                if row.op == "changed" and row.kind in ("text", "heading", "code"):
                    assert side(row, op) == side(alone, op)
        sources, places = (
            [(r.move, r.line.source) for r in diff.rows if r.move and r.op == op] for op in ("removed", "added")
        )
        assert sorted(sources) == sorted(places)
        assert 0 < len(diff.gist(50)) <= 50


def test_git_applies_the_unified_diff(tmp_path):
    rng = random.Random(7)
    diffs = {f"{number}.md": Diff(*random_pair(rng)) for number in range(150)}
    for name, diff in diffs.items():
        (tmp_path / name).write_text(diff.old)
    patch = "".join(diff.unified(name) for name, diff in diffs.items())
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch.encode(), cwd=tmp_path, check=True)
    assert {name: (tmp_path / name).read_text() for name in diffs} == {name: diff.new for name, diff in diffs.items()}


def test_fifty_thousand_similar_lines_half_of_them_changed():
    old, new = ("".join(f"Item {n} costs {10 + rise * (n % 2)} euros.\n" for n in range(50_000)) for rise in (0, 1))
    diff = Diff(old, new)
    assert [row.op for row in diff.rows] == ["same", "changed"] * 25_000
    assert diff.unified("a").count("\n+Item") == 25_000
