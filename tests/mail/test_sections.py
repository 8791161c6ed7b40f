"""Mail about a crawl's sections and its audit."""

import json

import pytest

from tests.mail.office import MAILBOX, SITE, letter, listed_in, recipients, reply
from tests.support.archive import html_part, text_part
from tests.support.crawling import Crawled, links
from watcher.publish.urls import section_page

ANA, BO, CY, MAX = (f"{name}@example.org" for name in ("ana", "bo", "cy", "max"))
PAGES = ("/devon/a", "/devon/b", "/kent/a", "/man/a", "/about")


class County(Crawled):
    """Devon is Ana's and Kent is Bo's. The Isle of Man has no owner, and /about no section."""

    def __init__(self, office):
        super().__init__(office.web, office.archive)
        self.office = office
        self["/"] = links(*PAGES)
        for path in PAGES:
            self[path] = []
        self.configure()

    def configure(self, top="", watch=None, devon=None, **crawl):
        sections = [
            {"name": "Devon", "match": "/devon/", "owners": ANA} | (devon or {}),
            {"name": "Kent", "match": "/kent/", "owners": BO},
            {"name": "Isle of Man", "match": "/man/"},
        ]
        table = {"url": self.web.url("/"), "id": "site", "title": "Parishes", "crawl": {"sections": sections} | crawl}
        top = f'sender = "{MAILBOX}"\nsite_url = "{SITE}"\nmaintainers = "{MAX}"\n{top}'
        self.archive.configure(table | (watch or {}), top=top)

    def mail(self, *incoming, **options):
        mails = self.office.run(*incoming, **options)
        assert len(set(recipients(mails))) == len(mails)
        return {mail["To"]: mail for mail in mails}

    def subscribe(self, *words):
        self.archive.watcher("subscribers", "add", *words)


@pytest.fixture
def site(office):
    return County(office)


def subjects(mails):
    return {address: mail["Subject"] for address, mail in mails.items()}


def test_owners_get_counts_at_first_and_then_only_their_own_news(site, web, smtp):
    site["/devon/a"] = [links("/old", "/older"), '<img src="/no.png" alt="Church">']
    site["/about"] = links("/older")
    mails = site.mail()
    assert subjects(mails) == {
        ANA: "Devon · Parishes: the first crawl found 2 broken links, 1 broken image",
        BO: "Kent · Parishes: the first crawl found no faults",
        MAX: "Pages without an owner · Parishes: the first crawl found 1 broken link",
    }
    assert "/old" not in text_part(mails[ANA]) and SITE + section_page("site", "Devon") in text_part(mails[ANA])
    assert site.mail() == {}

    site["/devon/a"] = [links("/older"), '<img src="/no.png" alt="Church"><a href="/new">a &lt;b&gt; c</a>']
    site["/devon/b"] = links("/new")
    site["/man/a"] = links("/tail")
    smtp.stop()
    site.mail(status=1)
    smtp.start()
    mails = site.mail()
    assert subjects(mails) == {
        ANA: "Devon · Parishes: 2 newly broken, 1 fixed",
        MAX: "Parishes: 3 pages changed (1 newly broken)",
    }
    broken, fixed = text_part(mails[ANA]).split("Fixed:")
    assert broken.count(web.url("/new")) == 1 and "/devon/a (“a <b> c”)" in broken and "/devon/b" in broken
    assert web.url("/old ") in fixed and not any(each in broken + fixed for each in ("older", "no.png", "/tail"))
    assert "a &lt;b&gt; c" in html_part(mails[ANA])
    assert f"Broken link: {web.url('/tail')}" in text_part(mails[MAX])
    assert site.mail() == {}


def test_a_first_crawl_over_several_runs_is_told_when_it_ends(site):
    site["/devon/a"] = links("/old")
    site.configure(budget="0.001s")
    assert subjects(site.mail()) == {MAX: "Now watching Parishes"}
    site.configure()
    assert site.mail()[ANA]["Subject"] == "Devon · Parishes: the first crawl found 1 broken link"


def test_accepting_and_editing_sections_or_rules_mail_nobody(site):
    site["/devon/a"] = links("/old")
    site["/kent/a"] = links("/older")
    site.configure(exclude="/kent/")
    site.mail()
    site.configure(require="img.logo", accept="*/known", devon={"name": "West", "owners": CY})
    assert site.mail() == {} and ("/kent/a", "broken", "/older") in site.findings
    site["/devon/b"] = links("/known")
    assert list(site.mail()) == [MAX]
    site.configure(exclude="/devon/")
    assert site.mail() == {}


def test_a_digest_has_the_net_news_across_a_change_of_rules(site):
    weekly = {"notify_weekly": [ANA, CY]}
    site.configure(watch=weekly)
    site["/devon/a"] = links("/flicker", "/mended", "/breaks")
    site["/flicker"] = site["/breaks"] = []
    assert list(site.mail()) == [BO]
    site.mail(at="2027-03-08T12:00Z")
    del site["/flicker"], site["/breaks"]
    assert site.mail(at="2027-03-09T12:00Z") == {}
    site.configure(watch=weekly, require="img.logo", devon={"name": "West"})
    site["/flicker"] = site["/mended"] = []
    assert site.mail(at="2027-03-10T12:00Z") == {}
    mails = site.mail(at="2027-03-15T12:00Z")
    audit = text_part(mails[ANA]).partition("West · Parishes\n")[2].partition("All findings")[0]
    assert [each in audit for each in ("/breaks", "/mended", "/flicker", "logo")] == [True, True, False, False]
    assert "West" not in text_part(mails[CY])


def test_a_section_is_joined_by_mail_and_left_again(site, office):
    site["/man/a"] = links("/old")
    site.mail()
    [question] = office.notify(letter(CY, "Subscribe site#Isle of Man each"))
    [welcome] = office.notify(reply(question))
    assert welcome["Subject"] == "You now follow Isle of Man · Parishes"
    assert office.subscribers() == [(CY, "site#isle-of-man", "each")]
    site["/kent/a"] = links("/hop")
    assert CY not in site.mail()
    site["/kent/a"], site["/man/a"] = "Hops are in.", [links("/old", "/tail"), "Cats are out."]
    mail = site.mail()[CY]
    assert mail["Subject"] == "Isle of Man · Parishes: 1 page changed (1 newly broken)"
    assert "Cats are out." in text_part(mail) and "kent" not in text_part(mail)

    [kent] = site.mail(letter(ANA, "Unsubscribe")).values()
    leaving = []
    for each in (mail, kent):
        token, [(code, _, _)], _ = listed_in(each)
        leaving.append(letter(each["To"], f"Unsubscribe {token} stop-{code}"))
    site["/man/a"], site["/devon/a"] = [], links("/cream")
    assert list(site.mail(*leaving)) == [MAX]


def test_nothing_is_told_twice_and_the_command_line_manages_sections(site, office):
    site.mail()
    site.subscribe(CY, "site", "site#isle-of-man")
    site.subscribe(ANA, site.web.url("/#DEVON"))
    site.subscribe(MAX, "site#Isle of Man")
    site["/man/a"], site["/devon/a"] = [links("/tail"), "Cats are out."], "Cream is in."
    site["/about"] = links("/lost")
    texts = {address: text_part(mail) for address, mail in site.mail().items()}
    assert [(texts[each].count("Cats are"), texts[each].count("Broken link")) for each in (CY, MAX)] == [(1, 1), (1, 2)]
    assert "Cream is in." in texts[ANA] and "Cats" not in texts[ANA]
    assert "'Devon'" in site.archive.watcher("subscribers", "add", CY, "site#devno", status=2).err
    assert "does not follow" in site.archive.watcher("subscribers", "remove", CY, "site#kent", status=2).err
    site.archive.watcher("subscribers", "remove", CY, "site")
    assert CY not in [address for address, *_ in office.subscribers()]


def test_subscribers_learn_nothing_that_the_site_hides(site, office, web):
    site.mail()
    site.subscribe(CY, "site#devon")
    site.configure(top=f'withhold = "{web.url("/devon/a")}"')
    site["/devon/a"] = links("/hush")
    assert sorted(site.mail()) == [ANA, MAX]
    site.configure(top=f'withhold = "{web.url("/devon/secret")}"')
    site["/devon/a"] = links("/hush", "/devon/secret")
    mails = site.mail(status=None)
    assert "HTTP 404" in text_part(mails[ANA]) and "HTTP 404" not in text_part(mails[CY])
    site.configure(watch={"private": True})
    site["/devon/b"] = links("/hush")
    mails = site.mail()
    assert sorted(mails) == [ANA, MAX] and "snapshots/site/audit.md" in text_part(mails[ANA])
    asked = {"di@example.org": "site#devon", "ed@example.org": "site#none", "flo@example.org": "none#devon"}
    answers = office.notify(*(letter(who, f"Subscribe {topic}") for who, topic in asked.items()))
    assert [each["Subject"] for each in answers] == ["There is no such page to follow"] * 3


def test_a_minor_edit_in_a_section_is_no_news_beside_a_change_elsewhere(site):
    site.configure(watch={"alert_on": "urgent"})
    site.mail()
    site.subscribe(CY, "site#devon")
    site["/devon/a"], site["/kent/a"], site["/"] = "Cream is in.", "This is urgent.", [links(*PAGES), "Welcome."]
    mails = site.mail()
    assert list(mails) == [MAX] and "Welcome" not in text_part(mails[MAX])


def test_chat_and_commands_hear_of_faults_and_many_faults_fit(site, web):
    hook = web.base.replace("http", "json")
    command = "echo $WATCHER_EVENT $WATCHER_ID $WATCHER_SECTION $WATCHER_SUMMARY > heard; cat >> heard"
    top = f'[people.ana]\nemail = "{ANA}"\nchannels = "{hook}/hook"\ncommand = "{command}"'
    web["/hook"] = "ok"
    site.configure(top, devon={"owners": "ana"})
    site.mail()
    site["/devon/a"] = links(*(f"#@all-{number}-{'x' * 200}" for number in range(600)))
    mail = site.mail()[ANA]
    assert len(mail.as_bytes()) < 100_000 and "more faults" in text_part(mail)
    message = json.loads(web.requests_for("/hook")[-1].body)["message"]
    assert "600 newly broken" in message and "Broken fragment" in message and "@all" not in message
    heard = (site.archive.root / "heard").read_text().splitlines()
    assert heard[0] == "audit site Devon 600 newly broken" and sum(each.startswith("+- <") for each in heard) == 600
