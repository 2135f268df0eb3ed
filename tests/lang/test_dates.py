import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolecall import Document
from rolecall.document import is_iso_date
from rolecall.lang.en.dates import date_range, full_date
from rolecall.lang.en.timeline import Timeline

FRIDAY = "2009-05-08"


def dates(text, tense="past", **fields):
    """The date of each line's event. Its time phrases stand in braces."""
    timeline, found, start = Timeline(Document(text, **fields)), [], 0
    for line in text.splitlines(keepends=True):
        timeline.enter(start)
        phrases = [part.partition("}")[0] for part in line.split("{")[1:]]
        found.append(timeline.date_of([(start + n, p) for n, p in enumerate(phrases)], tense))
        start += len(line)
    return found


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        *((iso, iso) for iso in ("2031", "2031-03", "2031-03-04", "2031-03-04T09:14:00+01:00")),
        *((text, "2031-03-04") for text in ("4 March 2031", "MARCH 4TH, 2031", "4-Mar-31")),
        *((text, "2031-03-04") for text in ("20310304", "2031/3/4", "Tue, 4 Mar. 2031")),
        ("2031-03-04 09:14 UTC", "2031-03-04T09:14Z"),
        ("4 March 2031 at 9.14 p.m. GMT+01:00", "2031-03-04T21:14+01:00"),
        ("13/04/2031", "2031-04-13"),
        *((text, None) for text in ("03/04/2031", "2031-13-04", "31 February 2031", "4 March", "")),
    ],
)
def test_a_whole_date(text, iso):
    assert full_date(text) == iso


def test_a_dates_range():
    assert date_range("2032-02") == ("2032-02-01T00:00:00", "2032-02-29T23:59:59")
    assert date_range("2031-03-04T09:14Z") == ("2031-03-04T09:14:00", "2031-03-04T09:14:59")


@pytest.mark.parametrize(
    ("phrase", "iso"),
    [
        ("in 2004", "2004"),
        ("on this 26th day of January, 2005", "2005-01-26"),
        ("on the first day of June, 2033", "2033-06-01"),
        ("on or before March 1, 2031", "2031-03-01"),
        ("Six years later, in the summer of 2011, as violence spread in 2012", "2011"),
        ("from November to March 2004", "2003-11"),
        ("May 3-5, 2004", "2004-05-03"),
        ("in 2001-02", "2001"),
        ("on the earlier of the sale or 1 May 2031", None),
        ("on 2019-10-21", "2019-10-21"),
        ("on 21-10-2019", "2019-10-21"),
        ("At 2019-10-21 01:38 UTC", "2019-10-21T01:38Z"),
        *((phrase, None) for phrase in ("before 2004", "since 1998", "between 2003 and 2004")),
        *((phrase, None) for phrase in ("two days after the fire in 2004", "in the 1990s")),
        *((phrase, None) for phrase in ("in 1200 BC", "2000 years ago", "at 1600 hours")),
        *((phrase, None) for phrase in ("last Tuesday", "yesterday", "in May", "on 03/04/2031")),
    ],
)
def test_a_phrase_in_a_document_with_no_date(phrase, iso):
    assert dates(f"It happened {{{phrase}}}.") == [iso]


@pytest.mark.parametrize(
    ("phrase", "tense", "iso"),
    [
        ("last Tuesday", "past", "2009-05-05"),
        ("last Friday", "past", "2009-05-01"),
        ("on Friday", "past", FRIDAY),
        ("on Tuesday", "future", "2009-05-12"),
        ("on Tuesday", "present", None),
        ("on a Monday", "past", None),
        ("at 9:14 pm on Monday", "past", "2009-05-04T21:14"),
        ("the day before yesterday", "past", "2009-05-06"),
        ("today", "present", None),
        ("this week", "past", "2009-05"),
        ("last week", "past", "2009"),
        ("next month", "future", "2009-06"),
        ("two years ago", "past", "2007"),
        ("two or three years ago", "past", None),
        ("in the last year", "past", None),
        ("on our last day", "past", None),
        ("in March last year", "past", "2008-03"),
        ("on June 3", "past", "2008-06-03"),
        ("in January", "future", "2010-01"),
        ("on 29 February", "past", None),
        ("during the march", "past", None),
        ("a year later", "past", None),
    ],
)
def test_a_phrase_is_counted_from_the_documents_date(phrase, tense, iso):
    assert dates(f"It happened {{{phrase}}}.", tense, date=FRIDAY) == [iso]


@pytest.mark.parametrize(
    ("opening", "is_dateline"),
    [
        ("Storm hits coast\n\nFriday, May 8, 2009", True),
        ("---\ndate: 2009-05-08\n---", True),
        ("By Ann Lee | Published 8 May 2009, 10:14 BST", True),
        ("OSLO, May 8, 2009 (Wire) - A storm came.", True),
        ("**Date:** 8 May 2009", True),
        ("Date of birth: 8 May 2009", False),
        ("On 8 May 2009 a storm came.", False),
        ("The lease ends on 8 May 2009", False),
    ],
)
def test_a_dateline_gives_the_documents_date(opening, is_dateline):
    assert dates(f"{opening}\nIt left {{yesterday}}.")[-1] == (
        "2009-05-07" if is_dateline else None
    )


def test_a_column_gives_it_in_any_spelling_that_is_clear():
    assert dates("{yesterday}", extra={"Date": "8 May 2009"}) == ["2009-05-07"]
    assert dates("{yesterday}", extra={"date": "08/05/2009"}) == [None]


@pytest.mark.parametrize(
    ("other", "iso"),
    [("25/12/2030", "2031-04-03"), ("12/25/2030", "2031-03-04"), ("25/12/2030, 12/25/2030", None)],
)
def test_the_document_shows_the_order_of_day_and_month(other, iso):
    assert dates(f"It opened {{on 03/04/2031}}, as was said on {other}.") == [iso]


def test_a_story_moves_on_from_its_own_dates():
    story = "Born {in 1811}.\nFell {in May 1832}.\nBuried {on 2 June}.\nRead {two years later}."
    assert dates(story, date=FRIDAY) == ["1811", "1832-05", "1832-06-02", "1834"]
    news = "Founded {in 1990}.\nClosed {on 2 May}.\nSold {on Tuesday}.\nPaid {on 6 May}."
    assert dates(news, date=FRIDAY) == ["1990", None, "2009-05-05", "2009-05-06"]


def test_a_lines_stamp_dates_its_events():
    log = {
        "- **2031-03-04 23:14 UTC:** The cache failed.": "2031-03-04T23:14Z",
        "- 23:50 - It was restarted.": "2031-03-04T23:50",
        "- 00:10 - It failed again.": "2031-03-05T00:10",
        "[00:20] It had been moved {last year}.": "2030",
        "Nobody noticed.": None,
        "2004: The firm was founded.": "2004",
        "2004 was a good year.": None,
    }
    assert dates("\n".join(log)) == list(log.values())
    assert dates("09:14 - It failed.") == [None]
    assert dates("4 March 2031\n00:00:05 Ann: We met.")[1] is None


WORDS = "last next May 31 29 February 2031 0 9999 999 years days ago later on Monday 25:61 9:14"
PHRASES = st.lists(st.sampled_from([*WORDS.split(), "13 pm", "03/04/31", "-"]), max_size=5)


@given(st.lists(PHRASES.map(" ".join), max_size=4), st.sampled_from(["1000", FRIDAY, "2199-12-31"]))
def test_any_words_give_a_real_date_or_none(phrases, date):
    found = dates("\n".join(f"{phrase}: {{{phrase}}}" for phrase in phrases), date=date)
    assert all(is_iso_date(iso) for iso in found if iso)
