"""The date of each event of a document, from its time phrases or its line's time stamp.

Nothing is counted from the day on which the program runs, and a guess is left out.
"""

import re
from functools import cached_property

from rolecall.document import Document
from rolecall.lang.en.datelines import LINE_MARKS, STAMP_END, clock_stamp, date_of_document
from rolecall.lang.en.dates import CLOCK, WEEKDAYS, Date, DateReader, clock_time
from rolecall.lang.en.relative_dates import Tense, in_year, moved, near_today, relative_date

_LONGEST_PHRASE = 200
_REACH = 600
"""For how many characters a date stays the one that a story has come to."""

_DEADLINE = re.compile(
    r"\b(?:on or (?:before|prior to|about)|not? later than|as of|as (?:early|late|recently) as)\b"
)
# After these, a date is that of another event, or only a limit to this one's.
_ELSEWHEN = re.compile(
    r"\b(?:(?:before|after|following|prior to|ahead of|than)"
    r"(?= (?!yesterday|tomorrow|(?:day|night|morning|week|month|year)\b))"
    r"|since|(?<= )when|while|as|once|if|unless|between|every|each|within"
    r"|(?:earlie|late)(?:r|st) of)\b"
)
_DISTANCE_FROM = re.compile(r"[^,]*\b(?:day|week|month|year)s? $")
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DAYS = re.compile(rf"(?<![\w/:.-])({_DAY}) ?(?:[-–]|to|and) ?{_DAY}(?![\w/:-]|\.\d)")
_NO_DATE = re.compile(r" ?(?:b\.?c|bce|hours|hrs|(?:day|week|month|year|time)s|(?:of )?\d{3})\b")
_ANOTHER_TIME = re.compile(
    rf"\b(?:ago|earlier|previously|last|next|since|yesterday|tomorrow|{'|'.join(WEEKDAYS)})\b", re.I
)
_USUAL_DAY = re.compile("unless otherwise|all (?:times|events)", re.I)
_CLOCK = re.compile(rf"\b{CLOCK}", re.I)


class Timeline:
    """Reads one document's sentences and time phrases, which must come in text order."""

    def __init__(self, document: Document) -> None:
        self._document, self._reader = document, DateReader(document.text)
        self._position: int | None = None
        self._known: dict[int, Date | None] = {}
        self._story: Date | None = None
        self._story_end = 0
        self._distant = 0
        """How many dates in a row have been years away from the document's."""
        self._stamp: Date | None = None
        self._stamp_end = 0
        self._last_stamp: Date | None = None
        self._usual_day: Date | None = None

    @cached_property
    def _written_on(self) -> Date | None:
        return date_of_document(self._document, self._reader)

    @property
    def _today(self) -> Date | None:
        stamp = self._stamp
        return stamp._replace(clock="") if stamp and stamp.day else self._written_on

    @property
    def _recent(self) -> Date | None:
        return self._story if (self._position or 0) <= self._story_end else None

    def enter(self, start: int) -> None:
        """Come to the sentence that starts here."""
        text, before, self._position = self._document.text, self._position, start
        first = text.rfind("\n", before or 0, start) + 1
        if first or before is None:
            line = text[first : first + _LONGEST_PHRASE].partition("\n")[0]
            bare = LINE_MARKS.sub("", line)
            self._stamp, length = self._read_stamp(bare) if re.search(r"\d", bare) else (None, 0)
            self._stamp_end = first + len(line) - len(bare) + length
            self._last_stamp = self._stamp or self._last_stamp
        elif self._stamp and not self._stamp.clock and start > self._stamp_end + 1:
            self._stamp = None  # A log's line is one moment, but a paragraph moves on.

    def _read_stamp(self, line: str) -> tuple[Date | None, int]:
        if clock := clock_stamp(line):
            last = self._last_stamp
            day = self._usual_day or last or self._recent
            if day and day is last and last.clock >= "18" and clock < "06":
                day = moved(last, 1, "day")
            # A transcript counts from "00:00:00".
            is_elapsed = clock.count(":") == 2 and clock < "01" and not (last and last.clock)
            return day._replace(clock=clock) if day and day.day and not is_elapsed else None, 0
        if not (dates := self._reader.dates(line)) or not (stamp := dates[0].date):
            return None, 0
        start, end, _ = dates[0]
        if _USUAL_DAY.match(line) and stamp.year:
            self._usual_day = stamp
        mark = STAMP_END.match(line, end)
        if start or not (stamp.clock or mark) or not (stamp.year or stamp.day):
            return None, 0
        if not stamp.clock:  # It may be a heading over that day's entries.
            self._usual_day = None
        return stamp if stamp.year else self._with_year(stamp, "past"), mark.end() if mark else end

    def date_of(self, phrases: list[tuple[int, str]], tense: Tense) -> str | None:
        """In ISO 8601, from the offset and the text of each of an event's time phrases."""
        for start, text in phrases:
            if start not in self._known:  # Joined verbs share "a year later", and it is one year.
                self._known[start] = self._read(text[:_LONGEST_PHRASE], tense)
        dated = [(found, text) for start, text in phrases if (found := self._known[start])]
        found, _ = max(dated, key=_firmness, default=(None, ""))
        if self._stamp and (
            str(self._stamp).startswith(str(found)) if found else tense != "future"
        ):
            others = (_ANOTHER_TIME.search(t) or self._reader.dates(t) for _, t in phrases)
            if found or not any(others):
                return str(self._stamp)
        if not found:
            return None
        self._follow(found)
        clocks = (_CLOCK.search(_own_part(text[:_LONGEST_PHRASE])) for _, text in phrases)
        if found.day and not found.clock and (clock := next(filter(None, clocks), None)):
            found = found._replace(clock=clock_time(clock[0]))
        return str(found)

    def _follow(self, found: Date) -> None:
        today, position = self._today, self._position or 0
        is_distant = not today or abs((found.year or 0) - (today.year or 0)) > 1
        if position + _REACH != self._story_end or not is_distant:  # Once for each sentence.
            self._distant = (self._distant + 1) * is_distant
        self._story, self._story_end = found._replace(clock=""), position + _REACH

    def _read(self, phrase: str, tense: Tense) -> Date | None:
        from text_to_num import alpha2digit

        text = _DAYS.sub(r"\1", alpha2digit(_own_part(phrase), "en", threshold=0))
        relative = relative_date(text, tense, self._today, self._recent)
        dates = [
            written
            for written in self._reader.dates(text)
            if not _NO_DATE.match(text, written.end)
            and _is_meant(text[slice(*written[:2])], phrase)
        ]
        if not dates:
            return relative
        start, end, found = dates[0]
        if found and found.year:
            if text[start:end] == f"{found.year}-{(found.year + 1) % 100:02}":  # A season.
                return Date(found.year)
            return relative if relative and str(relative).startswith(str(found)) else found
        if not found:
            return None
        if (last := dates[-1].date) and last.year:  # "from November to March 2031"
            return in_year(found, last.year - ((found.month or 0) > (last.month or 12)))
        if relative and not relative.month:  # "in May last year"
            return in_year(found, relative.year)
        way = re.search(r"\b(?:last|next|this)\b", text[max(start - 5, 0) : end + 5])
        return self._with_year(found, tense, way[0] if way else "")

    def _with_year(self, found: Date, tense: Tense, way: str = "") -> Date | None:
        today, story = self._today, self._recent
        # One distant date may be an aside in the news. Several are a story of those years.
        if today and (way == "this" or not self._distant or (self._distant == 1 and not story)):
            return near_today(found, today, tense, way)
        if not story or not story.year or (today and self._distant == 1):
            return None
        is_earlier = (found.month or 0) < (story.month or 0)
        if way == "next":
            return in_year(found, story.year + is_earlier)
        return None if is_earlier or way else in_year(found, story.year)


def _own_part(phrase: str) -> str:
    """In lower case, up to where it begins to tell of another event."""
    text = _DEADLINE.sub("by", " ".join(phrase.lower().split()))
    found = _ELSEWHEN.search(text)
    # In "two days after the fire", the two days go with the fire.
    return _DISTANCE_FROM.sub("", text[: found.start()]) if found else text


def _is_meant(words: str, phrase: str) -> bool:
    """False for the verb "may" and a protest's "march"."""
    return any(map(str.isdigit, words)) or words[:3].title() in phrase or words.upper() in phrase


def _firmness(dated: tuple[Date, str]) -> tuple[int, bool]:
    """A day beats a month, and then a year that is written beats one that is counted."""
    found, text = dated
    return len(str(found)), str(found.year) in text
