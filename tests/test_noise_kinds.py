"""Noise that only the markup gives away, each beside the real change that looks most like it."""

import pytest

from tests.support.reading import versions
from tests.support.web import page, redirect

TEXT = "<h1>News</h1><p>The harbour wall is being mended this spring.</p>"


def gallery(*names):
    cells = [f'<td><img src="/{name}.jpg"><p>{name}</p><p>Member for {name}ton</p></td>' for name in names]
    return f"<table><tr>{''.join(cells[:2])}</tr><tr>{''.join(cells[2:])}</tr></table>"


def dates(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


CASES = {
    "likes": ("unchanged", *(f'<div class="post__likeCount"><span>{count}</span></div>' for count in (41, "1,042"))),
    "icon": ("unchanged", *(f'<p><i class="fa fa-eye"></i> {count}</p>' for count in (7, 9))),
    "tile": ("changed", *(f'<div class="views-field case-count">{count}</div>' for count in (41, 42))),
    "election": ("changed", *(f'<div class="vote-count">{count}</div>' for count in (41, 42))),
    "gallery": ("unchanged", gallery("Ash", "Elm", "Oak", "Yew"), gallery("Oak", "Elm", "Ash", "Yew")),
    "member": ("changed", gallery("Ash", "Elm", "Oak", "Yew"), gallery("Fir", "Elm", "Oak", "Yew")),
    "zone": (
        "unchanged",
        dates("3 May 2021", "June 9, 2021", "2020-01-05"),
        dates("4 May 2021", "June 10, 2021", "2020-01-06"),
    ),
    "zone-and-likes": (
        "unchanged",
        dates("3 May 2021", "June 9, 2021", "2020-01-05", "17 likes"),
        dates("4 May 2021", "June 10, 2021", "2020-01-06", "18 likes"),
    ),
    "put-off": (
        "changed",
        dates("3 May 2027", "5 May 2027", "7 May 2027"),
        dates("4 May 2027", "6 May 2027", "8 May 2027"),
    ),
    "lead": ("changed", *(f"<h1>Tasks</h1><p>Join {count}+ people who plan with us.</p>" for count in (500, 900))),
    "probe": ("unchanged", "", f"<div>{'word ' * 200}</div><span>mmMwWLliI0fiflO&amp;1</span>"),
}


def test_noise_and_its_real_twins(archive, web):
    archive.configure(*(web.watch(name, page(TEXT + before)) for name, (_, before, _) in CASES.items()))
    archive.run()
    for name, (_, _, after) in CASES.items():
        web[f"/{name}"] = page(TEXT + after)
    assert archive.run() == {name: outcome for name, (outcome, _, _) in CASES.items()}


LOOKS_LIKE_A_SCRIPT = {
    "beside": "<script>a = «1¦2»</script><p>«Open¦Shut»</p><script>b = «1¦2»</script>",
    "comment": "<!-- <script> --><p>«Open¦Shut»</p><script>go()</script>",
    "attribute": '<p title="<script>">«Open¦Shut»</p><p title="</script>">Now</p>',
    "escaped": "<script><!-- go() --></script><!-- <script> --><p>«Open¦Shut»</p></script>",
    "upper-case": "<script>go()</SCRIPT><p>«Open¦Shut»</p></script>",
    "text": "<xmp><script>«Open¦Shut»</script></xmp>",
    "element": "<script-box>«Open¦Shut»</script-box></script>",
}


def test_only_real_scripts_are_passed_over(archive, web):
    pages = {name: list(versions(TEXT + markup)) for name, markup in LOOKS_LIKE_A_SCRIPT.items()}
    pages["nonce"] = list(versions(TEXT + "<script nonce=«1¦2»>if (a < «1¦2») go()</script>"))
    archive.configure(*(web.watch(name, page(before)) for name, (before, _) in pages.items()))
    archive.run()
    for name, (_, after) in pages.items():
        web[f"/{name}"] = page(after)
    assert archive.run() == dict.fromkeys(LOOKS_LIKE_A_SCRIPT, "changed") | {"nonce": "unchanged"}


@pytest.mark.parametrize(("path", "outcome"), [("/account", "failed"), ("/login", "new")])
def test_a_login_form_is_content_only_at_its_own_address(archive, web, path, outcome):
    web["/login"] = page("<h1>Sign in</h1><form>Name <input> Password <input type=password></form>")
    web["/account"] = redirect("/login")
    archive.configure({"id": "a", "url": web.url(path)})
    assert archive.run() == {"a": outcome}
