"""The date that a phrase stands for in its document: "last Tuesday", "two years later", "in May".

Nothing is counted from today, and a guess is left out. dateparser would take half a second to
start and 2 ms a phrase, and knows neither the verb's tense nor the dates before it in the text.
"""

import re
from calendar import monthrange
from datetime import date, timedelta
from functools import cached_property
from typing import Literal

from rolecall.document import Document
from rolecall.lang.en.dates import (
    CLOCK,
    WEEKDAYS,
    Date,
    Written,
    clock_time,
    full_date,
    is_day_first,
    written_dates,
)

Tense = Literal["past", "present", "future"]

_LONGEST_PHRASE = 200
_OPENING = 1500
"""How far into a text its dateline may be."""
_REACH = 600
"""For how many characters a date stays the one that a story has come to."""

_UNIT = "(?P<unit>day|week|month|year|decade)"
_DAYTIME = "(?:morning|afternoon|evening|night)"
_DEADLINE = re.compile(
    r"\b(?:on or (?:before|prior to|about)|not? later than|as of|as (?:early|late|recently) as)\b"
)
# After these, a date is that of another event, or only a limit to this one's.
_ELSEWHEN = re.compile(
    r"\b(?:(?:before|after|following|prior to|ahead of|than)(?= \w)(?! (?:day|week|month|year)\b)"
    r"|since|when|while|as|once|if|unless|between|every|each|within|that (?:s?he|they|it|we|i))\b"
)
_NO_YEAR = re.compile(r" ?(?:b\.?c|bce|hours|hrs|(?:day|week|month|year|time)s)\b")
_DISTANCE = re.compile(
    rf"\b(?P<count>\d{{1,3}}|an?|the) {_UNIT}s? (?P<way>ago|later|earlier|before|after|from now)\b"
    r"(?<!\d\d\d\d \w{9})"
)
_NEIGHBOUR = re.compile(
    rf"\b(?P<the>the |that )?(?P<way>last|next|this|following|previous|same|that) "
    rf"(?:{_UNIT}|(?P<daytime>{_DAYTIME})|(?P<season>spring|summer|autumn|fall))\b(?! of\b|['’]s)"
)
_NAMED_DAY = re.compile(
    r"\b(?:(?P<far>day (?:before|after) )?(yesterday|tomorrow)|today|tonight)\b"
)
_WEEKDAY = re.compile(
    rf"\b(?:(?P<way>last|next|this|that|following|previous) )?(?P<day>{'|'.join(WEEKDAYS)})\b"
    r"(?:,? (?:of )?(?P<week>last|next|this) week)?"
)
_STEPS = {"last": -1, "previous": -1, "ago": -1, "earlier": -1, "before": -1, "yesterday": -1}
_STEPS |= dict.fromkeys(("next", "following", "later", "after", "from now", "tomorrow"), 1)
_CLOCK = re.compile(rf"\b{CLOCK}", re.IGNORECASE)
_LINE_MARKS = r"[\s>#*_•\[(|-]*"
_STAMP_END = re.compile(r"[*_]*(?: ?[A-Z]{2,4}T\b)?[*_]*(?: *(?:[:|\])–—\t]|--? )|  )")
_CLOCK_STAMP = re.compile(rf"({CLOCK})(?:{_STAMP_END.pattern}| (?=[A-Z]))", re.IGNORECASE)
_DATELINE_LEAD = re.compile(
    rf"{_LINE_MARKS}(?:(?:[Bb]y (?:[A-Z][\w.'’-]* ?){{1,4}}[,|·•–—-]? ?(?:on )?)?"
    r"(?i:(?:first |last |date )?(?:dated?|published|posted|updated|sent|written|issued|released"
    r"|for immediate release)(?: on)?[*_ :=\"'–—-]*)?|(?P<place>[A-Z][A-Za-z. ]{1,30}(?:, ?[A-Z]"
    r"[A-Za-z. ]{1,20})?(?:, | ?[–—-]+ ?| \()))"
)
_DATELINE_END = re.compile(r"[\W_]*(?:[A-Z]{2,4}T\W*)?$| ?(?:[|·•]|[Bb]y [A-Z])")
_AGENCY = re.compile(r"\)? ?(?:[(/][\w .]{2,25}[)/] ?)?(?:[–—:]|--?)")


class Timeline:
    """Reads one document's sentences and time phrases, which must come in text order."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._story: Date | None = None
        self._story_at = self._position = 0
        self._stamp: Date | None = None
        self._stamped_day: Date | None = None
        self._usual_day: Date | None = None
        self._known: dict[int, Date | None] = {}

    @cached_property
    def written_on(self) -> Date | None:
        """The document's date: as given, or in a column of that name, or in its dateline."""
        document = self._document
        columns = (v for k, v in document.extra.items() if k.strip().lower() == "date")
        for value in (document.date, *columns):
            if isinstance(value, str) and (iso := full_date(value)):
                return Date(*map(int, iso[:10].split("-")))
        lines = document.text[:_OPENING].splitlines()
        return next(filter(None, map(self._dateline, lines)), None)

    @cached_property
    def _day_first(self) -> bool | None:
        return is_day_first(self._document.text)

    def _dates(self, text: str) -> list[Written]:
        found = list(written_dates(text))
        if any(written.date is None for written in found):
            return list(written_dates(text, self._day_first))
        return found

    def _dateline(self, line: str) -> Date | None:
        line = line[:_LONGEST_PHRASE]
        for start, end, found in self._dates(line):
            if (
                found
                and found.year
                and found.day
                and (lead := _DATELINE_LEAD.fullmatch(line, 0, start))
            ):
                if _DATELINE_END.match(line, end) or (lead["place"] and _AGENCY.match(line, end)):
                    is_letterhead = not lead["place"] or lead["place"].count(" ") < 4
                    return found._replace(clock="") if is_letterhead else None
        return None

    def enter(self, start: int) -> None:
        """Come to the next sentence, and read its line's time stamp."""
        text, before, self._position = self._document.text, self._position, start
        if before and "\n" not in text[before:start]:
            return  # A stamp holds for all of its line.
        line_start = text.rfind("\n", before, start) + 1
        line = text[line_start : min(line_start + _LONGEST_PHRASE, len(text))].partition("\n")[0]
        line = line[len(re.match(_LINE_MARKS, line)[0]) :]  # type: ignore[index]
        self._stamp = self._read_stamp(line) if re.search(r"\d", line) else None

    def _read_stamp(self, line: str) -> Date | None:
        last = self._stamped_day
        if found := _CLOCK_STAMP.match(line):
            day = self._usual_day or last or self._recent_story
            if not (day and day.day and (clock := clock_time(found[1]))):
                return None
            if day is last and last.clock >= "18" and clock < "06":
                day = _moved(last, 1, "day") or last
            self._stamped_day = day._replace(clock=clock)
            return self._stamped_day
        if not (dates := self._dates(line)) or not (stamp := dates[0].date):
            return None
        start, end, _ = dates[0]
        if start == 0 and not stamp.year and stamp.day:
            stamp = self._with_year(stamp, "past", "") or stamp
        if not stamp.year:
            return None
        if re.match(r"(?i)unless otherwise|all (?:times|events)", line):
            self._usual_day = stamp
        elif start == 0 and (
            stamp.clock or _STAMP_END.match(line, end) or not line[end:].strip("*_ \r")
        ):
            if not stamp.clock:  # It may be a heading over the day's entries.
                self._usual_day = None
            self._stamped_day = stamp
            return stamp
        return None

    def date_of(self, phrases: list[tuple[int, str]], tense: Tense) -> str | None:
        """An event's date, from the offset and text of each of its time phrases."""
        for start, text in phrases:
            if start not in self._known:  # Joined verbs share "a year later", and it is one year.
                self._known[start] = self._read(text[:_LONGEST_PHRASE], tense)
        dates = [found for start, _ in phrases if (found := self._known[start])]
        found = max(dates, key=lambda each: len(str(each)), default=None)
        if stamp := self._stamp:
            if found and str(stamp).startswith(str(found)):
                return str(stamp)
            if not found and tense != "future" and not any(_is_dating(t) for _, t in phrases):
                return str(stamp)
        if not found:
            return None
        self._story, self._story_at = found._replace(clock=""), self._position
        clocks = (_CLOCK.search(_own_part(text)) for _, text in phrases)
        if found.day and not found.clock and (clock := next(filter(None, clocks), None)):
            found = found._replace(clock=clock_time(clock[0]))
        return str(found)

    @property
    def _recent_story(self) -> Date | None:
        return self._story if self._position - self._story_at <= _REACH else None

    @property
    def _today(self) -> Date | None:
        stamp = self._stamp
        return stamp._replace(clock="") if stamp and stamp.day else self.written_on

    @property
    def _is_in_the_past(self) -> bool:
        """Whether the story has gone back so far that a bare "May" is not the latest one."""
        story, today = self._recent_story, self._today
        return bool(story and (not today or (story.year or 0) < (today.year or 0) - 1))

    def _read(self, phrase: str, tense: Tense) -> Date | None:
        text = _in_digits(_own_part(phrase))
        dates = [w for w in self._dates(text) if not _NO_YEAR.match(text, w.end)]
        for start, end, found in dates:
            if found and found.year:
                is_season = text[start:end] == f"{found.year}-{(found.year + 1) % 100:02}"
                return Date(found.year) if is_season else found
        relative = self._relative(text, tense)
        for start, end, found in dates:
            if not found:
                return None
            if len(dates) > 1 and (year := dates[-1].date) and year.year:
                return found._replace(year=year.year)
            if found.day or re.search(rf"\b(?=[A-Z])(?i:{text[start : start + 3]})", phrase):
                if relative and not relative.month:  # "in May last year"
                    return _valid(found._replace(year=relative.year))
                way = re.search(r"\b(last|next|this)\b", text[max(start - 5, 0) : end + 5])
                return self._with_year(found, tense, way[1] if way else "")
        return relative

    def _with_year(self, found: Date, tense: Tense, way: str) -> Date | None:
        if self._is_in_the_past and way != "this":
            story = self._recent_story
            assert story
            is_earlier = (found.month or 0) < (story.month or 0)
            if way == "next":
                return _valid(found._replace(year=(story.year or 0) + is_earlier))
            return None if is_earlier or way else _valid(found._replace(year=story.year))
        if not (today := self._today) or not today.year or not today.month:
            return None
        gap = ((found.month or 0) - today.month) * 31
        gap += found.day - today.day if found.day and today.day else 0
        if way in ("last", "next"):
            step = _STEPS[way] * (gap * _STEPS[way] <= 0)
        elif way == "this" or tense == "present":
            if not way and not -62 < gap < 186:
                return None
            step = 0
        else:
            step = -(gap > 0) if tense == "past" else gap < 0
        return _valid(found._replace(year=today.year + step))

    def _relative(self, text: str, tense: Tense) -> Date | None:
        today, story = self._today, self._recent_story
        if found := _NAMED_DAY.search(text):
            if found[0] == "today" and tense == "present":
                return None  # It means "nowadays".
            return _moved(today, _STEPS.get(found[2], 0) * (2 if found["far"] else 1), "day")
        if found := _WEEKDAY.search(text):
            if self._is_in_the_past or found["way"] in ("that", "following", "previous"):
                return None
            return _on_weekday(
                today, WEEKDAYS.index(found["day"]), found["way"], found["week"], tense
            )
        if found := _DISTANCE.search(text):
            if re.search(r"(?:half|\d[,.]?|to|or|over|than|-) ?$", text[: found.start()]):
                return None
            count = int(found["count"]) if found["count"].isdigit() else 1
            origin = today if found["way"] in ("ago", "from now") else story
            return _moved(origin, count * _STEPS[found["way"]], found["unit"])
        if found := _NEIGHBOUR.search(text):
            way = found["way"]
            if found["the"] and way in ("last", "next") and (way == "last" or tense != "past"):
                return None  # "in the last year" is a stretch of time.
            origin = story if found["the"] or way not in ("last", "next", "this") else today
            if found["season"]:
                return _moved(origin, 0, "year") if way in ("this", "that") else None
            return _moved(origin, _STEPS.get(way, 0), found["unit"] or "day")
        return None


def _own_part(phrase: str) -> str:
    """In lower case, up to where it begins to tell of another event."""
    text = _DEADLINE.sub("by", " ".join(phrase.lower().split()))
    for found in _ELSEWHEN.finditer(text):
        if text.startswith(("before yesterday", "after tomorrow"), found.start()):
            continue
        # In "two days after the fire", the two days go with the fire.
        return re.sub(r"[^,]*\b(?:day|week|month|year)s? $", "", text[: found.start()])
    return text


def _in_digits(text: str) -> str:
    from text_to_num import alpha2digit

    return str(alpha2digit(text, "en", threshold=0))


def _is_dating(phrase: str) -> bool:
    """Whether it sets an event at another time than its line's."""
    words = "ago|earlier|previously|last|next|since|yesterday|tomorrow|" + "|".join(WEEKDAYS)
    return bool(re.search(rf"(?i)\b(?:{words})\b", phrase) or any(written_dates(phrase)))


def _valid(found: Date) -> Date | None:
    year, month, day, _ = found
    return found if year and (day or 1) <= monthrange(year, month or 1)[1] else None


def _moved(origin: Date | None, count: int, unit: str) -> Date | None:
    """No more precise than the unit: a week gives the month that it lies in, or the year."""
    if not origin or not origin.year:
        return None
    year, month, day, _ = origin
    if unit in ("year", "decade"):
        year += count * (10 if unit == "decade" else 1)
        return Date(year) if year > 0 and (unit == "year" or abs(count) > 0) else None
    if not month:
        return None if count else Date(year)
    if unit == "month":
        years, month = divmod(month - 1 + count, 12)
        return Date(year + years, month + 1)
    if not day:
        return None if count else Date(year, month)
    first = last = date(year, month, day) + timedelta(count * (7 if unit == "week" else 1))
    if unit == "week":
        first = first - timedelta(first.weekday())
        last = first + timedelta(6)
    if first.year != last.year:
        return None
    same_month = first.month == last.month
    return Date(
        first.year, first.month if same_month else None, first.day if first == last else None
    )


def _on_weekday(
    today: Date | None, weekday: int, way: str | None, week: str | None, tense: Tense
) -> Date | None:
    if not today or not (today.year and today.month and today.day):
        return None
    gap = weekday - date(today.year, today.month, today.day).weekday()
    if week:
        return _moved(today, gap + 7 * _STEPS.get(week, 0), "day")
    if way == "last":
        return _moved(today, gap % 7 - 7, "day")
    if way == "next" or (tense == "future" and gap):
        return _moved(today, gap % 7 or 7, "day")
    if tense == "past":
        return _moved(today, -(-gap % 7), "day")
    return None if gap else today
