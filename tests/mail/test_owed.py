"""What is still owed when a watch is removed or the history is squashed."""

import subprocess

from tests.mail.office import letter, listed_in, recipients
from tests.mail.test_sections import County
from tests.support.archive import text_part
from tests.support.crawling import links

ANA, BO, CY, DI = (f"{name}@example.org" for name in ("ana", "bo", "cy", "di"))
MONDAY, LATER = "2027-03-08T12:00:00Z", "2027-03-15T12:00:00Z"


def state_of(archive):
    blobs = archive.git("ls-tree", "-r", "--object-only", "watcher-state")
    return subprocess.check_output(["git", "cat-file", "--batch"], input=blobs.encode(), cwd=archive.root)


def test_a_removed_watch_is_told_to_those_who_are_still_in_the_file(office):
    people = f'people.ana.email = "{ANA}"'
    office.open(people, gone={"notify": ["ana", BO, CY]}, kept={"notify": [BO, DI]})
    office.paint(gone="blue")
    office.smtp.stop()
    office.run(status=1)
    office.archive.watcher("remove", "gone")
    office.run(status=1)
    assert b"@example" not in state_of(office.archive)
    assert len(office.archive.watcher("notify", "--dry-run", "--json").json["owed"]) == 2
    office.smtp.start()
    mails = office.run()
    assert recipients(mails) == [ANA, BO] and all("[-red-]{+blue+}" in text_part(mail) for mail in mails)
    assert office.run() == [] and b"Door gone" not in state_of(office.archive)
    assert b"/gone" not in state_of(office.archive)


def test_a_digest_outlives_its_watch_but_not_its_readers_leaving(office):
    everyone = f'tags.all.notify_weekly = ["{ANA}", "{BO}"]'
    office.open(everyone, gone={"tags": "all"}, secret={"tags": "all"}, kept={"notify": DI})
    office.archive.watcher("subscribers", "add", CY, "gone", "secret", "--frequency=weekly")
    office.run()
    office.paint(gone="blue", secret="pink")
    office.run(at="2027-03-03T12:00:00Z")
    office.configure(everyone, gone={"tags": "all"}, secret={"tags": "all", "private": True}, kept={"notify": DI})
    office.paint(gone="blue", secret="pink")
    office.run()
    office.archive.watcher("subscribers", "remove", BO)
    office.configure(everyone, kept={"notify": DI})
    [answer] = office.run(letter("new@example.net", "Subscribe gone"))
    assert "confirm-" not in answer["Subject"]
    texts = {mail["To"]: text_part(mail) for mail in office.run(at=MONDAY)}
    assert {to: ("blue" in text, "pink" in text) for to, text in texts.items()} == {
        ANA: (True, True),
        CY: (True, False),
    }
    assert office.run(at=LATER) == []


def test_a_removed_watch_is_not_offered_for_leaving(office):
    office.open(gone={"notify": ANA, "notify_weekly": BO}, kept={"notify": [ANA, BO]})
    office.configure(kept={"notify": [ANA, BO]})
    office.paint(kept="blue")
    assert [[title for _, title, _ in listed_in(mail)[1]] for mail in office.run()] == [["Door kept"]] * 2


def test_an_owner_hears_the_last_faults_of_a_removed_crawl(office):
    site = County(office)
    site.mail()
    site["/devon/a"] = links("/nowhere")
    site.run()
    office.configure(kept={"notify": ANA})
    mails = site.mail()
    assert list(mails) == [ANA] and "/nowhere" in text_part(mails[ANA])


def test_squashing_the_history_loses_the_diff_but_not_the_news(office):
    keys = {"notify": ANA, "notify_weekly": BO}
    office.open(a=keys, b=keys)
    office.run(at=MONDAY)
    office.paint(a="blue")
    assert recipients(office.run(at="2027-03-09T12:00:00Z")) == [ANA]
    squashed = office.archive.git("commit-tree", "HEAD^{tree}", "-m", "Start afresh")
    office.archive.git("reset", "--quiet", "--soft", squashed)
    assert office.run(at="2027-03-10T12:00:00Z") == []
    [mail] = office.run(at=LATER)
    assert mail["To"] == BO and "Door a" in text_part(mail) and "Door b" not in text_part(mail)
    assert "squashed" in text_part(mail) and "Diff" not in text_part(mail)
    office.paint(b="green")
    assert ["Door a" in text_part(mail) for mail in office.run(at="2027-03-22T12:00:00Z")] == [False, False]
