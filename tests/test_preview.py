"""`watcher preview` on the terminal."""

import itertools
import re

from tests.support.web import page

TEXT = "The reading room is open to everyone."


def test_preview_explains_and_its_rule_can_be_pasted(archive, web):
    names = itertools.cycle(["alder", "birch", "cedar"])
    menu = "<nav><a href=/a>Home</a> <a href=/b>Shop</a></nav>"
    archive.configure(
        web.watch(
            "a",
            lambda _: page(TEXT, f"Your guide (today) is {next(names)} from the desk.").replace(
                "<main>", menu + "<main>"
            ),
        )
    )
    out = archive.watcher("preview").out
    assert re.search(rf"Kept.*{TEXT}.*Left out.*Shop.*Differs.*Your guide", out, re.DOTALL)
    assert [path.name for path in archive.root.iterdir()] == ["watches.toml"]
    archive.write((archive.root / "watches.toml").read_text() + re.search(r"ignore = .*", out)[0])
    assert "Two fetches read the same" in archive.watcher("preview", "a").out


def test_preview_replays_past_alerts_under_the_new_rules(archive, web):
    archive.configure(web.watch("a", ""))
    for guide, fee in [("Ash", 5), ("Elm", 5), ("Oak", 5), ("Oak", 6)]:
        web["/a"] = page(TEXT, f"Your guide is {guide}.", f"A ticket costs ${fee}.")
        archive.run()
    archive.configure({"url": web.url("/a"), "id": "a", "ignore": r"guide is \w+"})
    out = archive.watcher("preview", "a").out
    assert "would have silenced 2 of the last 3 alerts" in out
    assert re.search(r"announced .*6.*\n +silenced .*Oak.*\n +silenced .*Elm", out)
