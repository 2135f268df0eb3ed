import pytest
from read_files import documents, headings, text

OPENING = "This policy explains how the company handles the data of its customers."


def added(markup, within="main"):
    """What some markup adds to the text of a longer page."""
    page = f"<{within}><p>{OPENING * 3}</p>{markup}</{within}>"
    return text("a.html", page).removeprefix(OPENING * 3).strip().replace("\n\n", "|")


@pytest.mark.parametrize("within", ["main", "div"])
@pytest.mark.parametrize("attribute", ["id", "class"])
@pytest.mark.parametrize("name", ["cookies", "consent", "how-we-share", "related-parties", "ads"])
def test_a_section_is_kept_whatever_its_topic(name, attribute, within):
    assert added(f'<div {attribute}="{name}"><p>We sell it.</div>', within) == "We sell it."


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "<div id=navigation><h2>Navigation</h2><p>Pilots steer.</div>",
            "Navigation|Pilots steer.",
        ),
        ("<aside>Never mix them.</aside>", "Never mix them."),
        ("<h3><button>Refunds</button></h3><div hidden>We pay.</div>", "Refunds|We pay."),
        ("<p>Who pays?</p><p style='display: none'>We pay.", "Who pays?|We pay."),
        ("<button aria-controls=a>Open</button><hr><div id=a hidden>We pay.</div>", "We pay."),
        ("<div role=tabpanel hidden>We pay.</div>", "We pay."),
        ("<details><summary>Fees</summary>We pay.</details>", "Fees|We pay."),
        ("<p>Never:<ul><li><a href=a>resell it</a></ul>", "Never:|• resell it"),
        ("<ul><li>pay in cash<li><a href=a>sign it</a></ul>", "• pay in cash|• sign it"),
        ("<ul><li><a href=a>Acme buys Borex for $3</a></ul>", "• Acme buys Borex for $3"),
        ("<pre>Kim sold\nthe mill.\n\nx = f(y);\nz = g(x);</pre>", "Kim sold\nthe mill."),
        ("<p>He said <q>we won</q>.", "He said “we won”."),
        ("<p>It is <math><msup><mn>10</mn><mn>6</mn></msup></math>.", "It is 10⁶."),
        (
            "<p>$250<sup>1</sup>, 10<sup>−3</sup>, 1<sup>st</sup>, CO<sub>2</sub>",
            "$250¹, 10⁻³, 1st, CO2",
        ),
        ("<p>$250<span style='vertical-align:super'>1</span> paid<sup>a</sup>", "$250¹ paid^a"),
        ("<p>$250<a href=#n><sup>1</sup></a> 101<sub>2</sub>", "$250 101₂"),
        ("<p>Do <span style='text-decoration: line-through'>not</span> pay", "Do pay"),
    ],
)
def test_what_a_reader_can_see_or_open_is_read(markup, expected):
    assert added(markup) == expected


@pytest.mark.parametrize(
    "markup",
    [
        "<div class=cookie-banner>We use cookies.</div>",
        "<div id=site-footer><p>We own this.</div>",
        "<div role=dialog>Join us now.</div>",
        "<div style=display:none>Offer half.</div>",
        "<ul><li><a href=a>Go home</a><li><a href=b>Read the news</a></ul>",
        "<p><a href=a>Go home</a> | <a href=b>Read the news</a> | <a href=c>Buy it</a>",
        "<pre class=language-python>'Dogs bark.'</pre>",
        "<button>Buy now</button>",
    ],
)
def test_furniture_code_and_hidden_text_are_not(markup):
    assert added(markup, "div") == ""


def test_the_main_element_is_read_unless_it_is_a_small_part():
    assert text("a.html", "<p>Buy now.<main><p>Kim sold it.</main>") == "Kim sold it."
    assert text("a.html", f"<main>Terms</main><p>{OPENING}") == f"Terms\n\n{OPENING}"


def test_clause_numbers_and_headings_are_kept():
    page = """<h2>Rent</h2><ol start=4><li><h3>Duties</h3>
    <ol type=a><li>pay<li value=5>sign</ol><li>5.1 Kim pays.</ol>
    <table><tr><td><p>(b)<td><td><p>Lee signs.<tr><td>4.2<td>7</table>"""
    assert text("a.html", page).split("\n\n") == [
        *("Rent", "4. Duties", "  a. pay", "  e. sign", "5.1 Kim pays."),
        *("(b) Lee signs.", "4.2", "7"),
    ]
    assert headings("a.html", page) == ["Rent", "4. Duties"]


@pytest.mark.parametrize(
    ("declaration", "encoding"),
    [
        ('<meta charset="iso-8859-1">', "cp1252"),
        ("<meta http-equiv=Content-Type content='text/html; charset=US-ASCII'>", "cp1252"),
        ('<?xml version="1.0" encoding="latin1"?>', "cp1252"),
        ("<meta charset=macintosh>", "mac-roman"),
        ("<meta charset=iso-8859-1>", "utf-8"),
        ("<meta charset=iso-8859-1>", "utf-16"),
        ("", "cp1252"),
    ],
)
def test_a_page_is_decoded_as_a_browser_would(declaration, encoding):
    sentence = "Zoë didn’t pay the café."
    assert text("a.html", f"{declaration}<p>{sentence}".encode(encoding)) == sentence


def test_the_users_encoding_overrides_the_pages():
    page = "<meta charset=iso-8859-1><p>Иван".encode("cp1251")
    assert documents("a.html", page, encoding="cp1251")[0].text == "Иван"


def test_xhtmls_empty_elements_swallow_nothing():
    page = """<html><head><title/><script src="a.js" /></head><body><a href="a"/><textarea/>
    <p>Ann <![CDATA[sold <it>]]><br/><a href=/b/>today</a>.</p></body></html>"""
    assert text("a.xhtml", page) == "Ann sold <it>\ntoday."


def test_an_articles_date_is_the_documents():
    page = '<meta property="article:published_time" content="2031-03-04"><p>Kim left.'
    assert documents("a.html", page)[0].date == "2031-03-04"
