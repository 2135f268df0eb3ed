import pytest
from read_files import documents, headings, sentences

from rolecall.lang.languages import ENGLISH
from rolecall.text.broken import as_read


def test_markdown_keeps_its_own_text_and_code_gets_no_frames(labeler):
    text = "É **Mia** sold `delete the files` and <code>run</code> today.\r\n"
    (document,) = labeler.pipe(documents("a.md", text))
    assert document.text == text
    assert [frame.predicate.text for frame in document.frames] == ["sold"]
    assert labeler(*documents("a.md", "```\nDogs bark.\n```")).sentences == []


def test_wrapped_markdown_is_joined_though_links_make_its_lines_look_short():
    text = "Mia signed the [Acme\nTerms](https://example.com/terms)\nToday."
    assert sentences("a.md", text) == ["Mia signed the Acme Terms Today ."]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            "Kim agrees:\n\n    Kim must **not**\n    keep pets.\n\n\tLee pays.",
            ["Kim agrees :", "Kim must not keep pets .", "Lee pays ."],
        ),
        (
            "Terms\n\n    - pay the rent\n    - keep no pets",
            ["Terms", "pay the rent", "keep no pets"],
        ),
        ("Run\n\n    pip install dogs\n\n    for dog in dogs:\n        bark(dog)", ["Run"]),
        ("Run\n\n    # Feed the dogs.\n    feed dogs", ["Run"]),
        ("<pre>\nKim sold the mill.\n</pre>\n\n<pre>x = f(y);</pre>", ["Kim sold the mill ."]),
        ("Kim must <del>not</del> pay ~~less~~ now.", ["Kim must pay now ."]),
        ("---\nKim left.\n\n---\nLee paid.", ["Kim left .", "Lee paid ."]),
    ],
)
def test_prose_is_told_from_code_and_markup(markdown, expected, newline):
    assert sentences("a.md", markdown.replace("\n", newline)) == expected


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("It takes ~3 days or 4~ weeks.", "It takes ~3 days or 4~ weeks."),
        (
            "Dear <First Name>, <u>we</u> paid <the seller>.",
            "Dear <First Name>, we paid <the seller>.",
        ),
        (
            "It cost $250<sup>12</sup> for 10<sup>6</sup> tonnes on the 1<sup>st</sup>.",
            "It cost $250¹² for 10⁶ tonnes on the 1st.",
        ),
    ],
)
def test_a_sentence_reads_as_it_is_shown(markdown, expected):
    (document,) = documents("a.md", markdown)
    (sentence,) = ENGLISH.segment(document.text, document.layout)
    assert as_read(document.text, sentence.tokens) == expected


def test_headings_are_recorded():
    assert headings("a.md", "# 1. Rent #\nPay.\n\nPets\n---\n") == ["1. Rent", "Pets"]


@pytest.mark.parametrize(
    ("front", "date"),
    [
        ("---\r\ntitle: A\r\ndate: 2031-03-04\r\n---", "2031-03-04"),
        ("---\nDate: 'March 4, 2031'\n---", "2031-03-04"),
        ("+++\ndate = 2031-03-04T09:14:00Z\n+++", "2031-03-04T09:14:00Z"),
        ("---\ndate: 03/04/2031\n---", None),
        ("---\nupdated: 2031-03-04\n---", None),
    ],
)
def test_front_matter_gives_the_date_where_it_is_certain(front, date):
    assert documents("a.md", f"{front}\nKim left.")[0].date == date
    assert sentences("a.md", f"{front}\nKim left.") == ["Kim left ."]
