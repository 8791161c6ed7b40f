"""HTML as Markdown."""

import random
import re
import string

import markdown
import pytest
import turbohtml

from tests.support.reading import is_change, read, reader, refusal
from tests.support.web import page


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h2>Fares <em>now</em></h2><p>One. Two? Three!</p>", "## Fares now\n\nOne.\nTwo?\nThree!"),
        ("Ask Dr. Lee, e.g. at 3 p.m. on 3. Mai. See No. 5.", "Ask Dr. Lee, e.g. at 3 p.m. on 3. Mai.\nSee No. 5."),
        ("Это дом. Он стар.", "Это дом.\nОн стар."),
        ("晴れです。「はい。」と言った。雨！", "晴れです。\n「はい。」と言った。\n雨！"),
        ("<ul><li>A boat. It sails.<ul><li>Far</ul><li>Bus</ul>", "- A boat.\n    It sails.\n    - Far\n- Bus"),
        ("<ol start=4><li>Four<li>Five</ol>", "4. Four\n4. Five"),
        ("<blockquote><p>Go on. Now.</blockquote>", "> Go on.\n> Now."),
        (
            "<table><tr><th colspan=2>Boat<tr><td>a|b<td><p>One. Two.</table>",
            "| Boat |  |\n| --- | --- |\n| a\\|b | One. Two. |",
        ),
        (
            "<table><tr><th>Day<th>Time<th>Tide<tr><td rowspan=2>Mon<td>9<td rowspan=2>Low<tr><td>10</table>",
            "| Day | Time | Tide |\n| --- | --- | --- |\n| Mon | 9 | Low |\n| Mon | 10 | Low |",
        ),
        (
            "<table><thead><tr><th rowspan=2>Name<th>Fare<tbody><tr><td>Ash<td rowspan=2>2<tr><td>Elm</table>",
            "| Name | Fare |\n| --- | --- |\n| Ash | 2 |\n| Elm | 2 |",
        ),
        ("<div role=row><span role=cell>Tea</span><span role=cell>2</span><span role=cell>50</span></div>", "Tea 2 50"),
        ("<span>$19.99</span><span aria-hidden=true><span>$19</span><span>99</span></span>", "$19.99"),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac><msup><mi>x</mi><mn>2</mn></msup></math>", "1/2 x^2"),
        ("<ol start=120><li>Ash<li>Elm</ol>", "- 120\\. Ash\n- 121\\. Elm"),
        ("<ul><li><i class=fa-x-twitter></i> 10<sup>-3</sup></ul>", "- 10^-3"),
        ("$19<sup>99</sup> on the 1<sup>st</sup>", "$19^99 on the 1st"),
        ("<pre>if a:\n    ```b```</pre>", "````\nif a:\n    ```b```\n````"),
        ("Was<del>$9</del> <span style='text-decoration: line-through'>ten</span>", "Was ~~$9~~ ~~ten~~"),
        (
            "Go!<a href='../a b(1)?id=2&utm_x=3'> One. Two </a>",
            "Go!\n[One. Two](https://example.org/a%20b%281%29?id=2)",
        ),
        ("Go!<a href=/x>now</a>", "Go\\![now](https://example.org/x)"),
        ("<base href=//cdn.example/v/><a href=x>x</a> is", "[x](https://cdn.example/v/x) is"),
        ("<a href=/c><h3>Card</h3><p>Text</p></a>", "### [Card](https://example.org/c)\n\nText"),
        ("A <a href='javascript:x()'>script</a> and a <a href=#b>place</a>", "A script and a place"),
        ("<p>Map <img src=m.png alt='The [pier]'></p>", "Map ![The \\[pier\\]](https://example.org/docs/m.png)"),
        ("<span data-cfemail=016041632f6e>[email protected]</span>", "a@b.o"),
        ("1. not a list<br># nor a heading", "1\\. not a list\n\n\\# nor a heading"),
        ("so\xadft\u200b&nbsp;e\u0301 \x07bell", "soft é bell"),
        ("<div role=heading aria-level=2>Fares</div><p>&zwj;</p><p>می\u200cروم</p>", "## Fares\n\nمی\u200cروم"),
        ("<my-card><template shadowrootmode=open><p>Inside</template></my-card>", "Inside"),
        ("<noscript><iframe src=x /></noscript><p>After", "After"),
    ],
)
def test_markup_becomes_markdown(html, text):
    assert read(html) == text + "\n"


def test_the_charset_may_be_named_in_the_page_alone():
    assert read("<meta charset=shift_jis><p>渡し船①".encode("cp932")) == "渡し船①\n"
    assert read("<p>café".encode(), "text/html; charset=no-such-thing") == "café\n"


def test_the_stored_source_has_no_scripts_and_the_digest_ignores_them():
    first, second = (reader(page("Text") + f"<script nonce={n}>x = {n}</script><style>a{{}}</style>") for n in "12")
    assert first.digest() == second.digest() != reader(page("Test")).digest()
    assert not re.search(b"<script|<style", first.read().source)


def test_deep_nesting_is_read_up_to_a_limit():
    for tag in ("div", "font", "blockquote", "ul><li", "table><tr><td", "h3><b", "a href=/x><s"):
        assert "deep" in read(f"<{tag}>" * 700 + "deep")
    assert "nested more than 10,000" in refusal("<div>" * 100_000 + "deep").cause


WORDS = "harbour ferry ticket Tide winter deck 42 café 船 pier Route lamp sails. North; why?".split()
AWKWARD = [*"*_`[]<>&\\|#-+!~=.()", " ", " ", "1. ", "a", "B", "<b>", "&amp;", "~~", "](x)", "---", "```", "http://x"]
SHAPES = [
    "<p>{} <b>{}</b> {}</p>",
    "<h2>{}</h2><p>{} {}</p>",
    "<ul><li>{}</li><li>{}<ol><li>{}</li></ol></li></ul>",
    "<p>{} <a href='/x'>{}</a> <del>{}</del></p>",
    "<table><tr><th>{}</th><th>{}</th></tr><tr><td>{}</td><td>x</td></tr></table>",
    "<blockquote><p>{}</p><p>{}<br>{}</p></blockquote>",
    "<details><summary>{}</summary><div>{}</div><div>{}</div></details>",
]


def random_page(chance, phrase):
    shapes = chance.choices(SHAPES, k=chance.randint(1, 8))
    content = "".join(shape.format(phrase(), phrase(), phrase()) for shape in shapes)
    frame = chance.choice(["<main>{}</main>", "<div>{}</div>", "<article>{}</article>"])
    return f"<nav><a href='/'>Home</a></nav>{frame.format(content)}<footer>All rights reserved</footer>"


def random_prose(seed):
    chance = random.Random(seed)
    return chance, random_page(chance, lambda: " ".join(chance.choices(WORDS, k=chance.randint(1, 9))))


def test_wrapping_and_indenting_never_change_the_text():
    for seed in range(150):
        chance, html = random_prose(seed)
        gap = chance.choice(["\n", "\r\n    ", "\t ", "  "])
        indented = re.sub(r"</?(?:p|h2|ul|ol|li|table|tr|t[dh]|div|main|nav)>", rf"{gap}\g<0>{gap}", html)
        assert read(indented.replace(" ", gap)) == read(html), seed


def test_changing_a_word_is_always_a_change_of_one_line():
    for seed in range(150):
        chance, html = random_prose(seed)
        for word in chance.sample(found := list(re.finditer("harbour|ferry|deck|pier", html)), min(2, len(found))):
            edited = html[: word.start()] + "zebra" + html[word.end() :]
            assert is_change(html, edited), seed
            pairs = zip(read(html).splitlines(), read(edited).splitlines(), strict=True)
            assert sum(old != new for old, new in pairs) == 1, seed


def test_a_selected_control_shows_that_it_is_greyed():
    assert read("<div><button disabled>Add to cart</button></div>", select="button") == "Add to cart (disabled)\n"


def test_streamed_parts_stand_in_their_places():
    slot = "<!--$?--><template id=B:0></template><p>Please wait</p><!--/$-->"
    parts = "<div hidden id=S:0><p>Two</p><template id=P:1></template></div><div hidden id=S:1><p>Three</p></div>"
    assert read(f"<main><p>One</p>{slot}<p>Four</p></main>{parts}") == "One\n\nTwo\n\nThree\n\nFour\n"


def test_labels_that_a_style_sheet_parts_do_not_run_together():
    assert read("<div><span>Full time</span><span>Leeds</span><span>, UK</span></div>") == "Full time Leeds, UK\n"


def test_only_a_sign_in_link_loses_its_redirect():
    text = read("<p>Go <a href='/wp-login.php?redirect_to=/a'>in</a> or <a href='/out?redirect_to=/a'>out</a>.")
    assert "/wp-login.php)" in text and "/out?redirect_to=/a)" in text


def test_a_random_token_never_reaches_the_snapshot():
    chance = random.Random(5)
    for alphabet in (string.hexdigits[:16], string.ascii_lowercase + string.digits, string.ascii_letters + "0123-_"):
        for name in ("token", "sid", "session_id", "access_token", "requestId", "ref") * 10:
            token = "".join(chance.choices(alphabet, k=chance.choice([20, 24, 32, 43, 64])))
            assert read(f"<p>See <a href='/a?{name}={token}&n=1'>it</a>").endswith("/a?n=1)\n")


def test_page_text_stays_text_when_the_markdown_is_rendered():
    # This renderer leaves some of CommonMark's escapes in place, so those are turned into entities for it.
    def rendered(text):
        text = re.sub(r"\\(\W|_)", lambda match: f"&#{ord(match[1])};", text)
        return turbohtml.parse(markdown.markdown(text, extensions=["tables"]))

    for seed in range(200):
        chance = random.Random(seed)
        html = random_page(chance, lambda c=chance: turbohtml.escape("".join(c.choices(AWKWARD, k=5)) + "w"))
        html = html.replace("del>", "i>")
        source, result = turbohtml.parse(html).remove("nav, footer"), rendered(read(html))
        assert "".join(result.text.split()) == "".join(source.text.split()), seed
        assert not result.select("b, em, strong, code, hr, img, h1"), seed
