"""Dates that are counted from another: "yesterday", "last Tuesday", "two years later", "in May".

Each is no more precise than its words. dateparser would take half a second to start and 2 ms a
phrase, and knows neither the verb's tense nor the dates before it in the text.
"""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import Literal

from rolecall.lang.en.dates import WEEKDAYS, Date

Tense = Literal["past", "present", "future"]

_UNIT = "(?P<unit>day|week|month|year|decade)"
_NAMED_DAY = re.compile(r"\b(?:(day (?:before|after) )?(yesterday|tomorrow)|today|tonight)\b")
_WEEKDAY = re.compile(
    rf"(?:\b(?P<way>\w+) )?\b(?P<day>{'|'.join(WEEKDAYS)})\b(?P<usual>(?: \w+){{1,3}}ings\b)?"
    r"(?:,? (?:of )?(?P<week>last|next|this) week)?"
)
_DISTANCE = re.compile(
    rf"\b(?P<count>\d{{1,3}}|an?|the) {_UNIT}s? (?P<way>ago|later|earlier|before|after|from now)\b"
)
_INEXACT = re.compile(r"(?:half|\d[,.]?|\bto|\bor|over|than|-) ?$")
_NEIGHBOUR = re.compile(
    r"\b(?:(?P<the>the|that|our|my|his|her|their|its|to) )?"
    rf"(?P<way>last|next|this|following|previous|same|that) (?:{_UNIT}|morning|afternoon|evening"
    r"|night|(?P<season>spring|summer|autumn|fall))\b(?! of\b|['’]s)"
)
_STEPS = dict.fromkeys(("last", "previous", "ago", "earlier", "before", "yesterday"), -1)
_STEPS |= dict.fromkeys(("next", "following", "later", "after", "from now", "tomorrow"), 1)
_LATELY, _SOON = 62, 186
"""In days: how far a date with no year may be from the document's, where the tense is no help."""


def relative_date(text: str, tense: Tense, today: Date | None, story: Date | None) -> Date | None:
    """`text` is in lower case and digits. `story` is the date that the narrative has come to."""
    if found := _NAMED_DAY.search(text):
        if found[0] == "today" and tense == "present":
            return None  # It means "nowadays".
        return moved(today, _STEPS.get(found[2], 0) * (2 if found[1] else 1), "day")
    if found := _WEEKDAY.search(text):
        is_another = found["usual"] or found["way"] in ("a", "that", "following", "previous")
        return None if is_another else _on_weekday(today, found, tense)
    if found := _DISTANCE.search(text):
        if _INEXACT.search(text, 0, found.start()):
            return None
        count = int(found["count"]) if found["count"].isdigit() else 1
        origin = today if found["way"] in ("ago", "from now") else story
        return moved(origin, count * _STEPS[found["way"]], found["unit"])
    if not (found := _NEIGHBOUR.search(text)):
        return None
    way, the = found["way"], found["the"]
    if (the and (the not in ("the", "that") or way == "last")) or found[0] == "last day":
        return None  # "our last day", "in the last year", "to this day"
    if the and way == "next" and tense != "past":
        return None
    origin = today if not the and way in ("last", "next", "this") else story
    if found["season"]:
        return moved(origin, 0, "year") if way in ("this", "that") else None
    return moved(origin, _STEPS.get(way, 0), found["unit"] or "day")


def near_today(found: Date, today: Date, tense: Tense, way: str = "") -> Date | None:
    """A month or day with no year, in the year that its tense or "last" or "next" points to."""
    if not (today.year and today.month and found.month):
        return None
    gap = (found.month - today.month) * 31
    gap += found.day - today.day if found.day and today.day else 0
    if step := _STEPS.get(way, 0):
        step *= gap * step <= 0
    elif not way and tense == "past":
        step = -(gap > 0)
    elif not way and tense == "future":
        step = gap < -_LATELY // 2  # "will run from 2 May", written on the 5th
    elif not way and not -_LATELY < gap < _SOON:
        return None
    return in_year(found, today.year + step)


def in_year(found: Date, year: int | None) -> Date | None:
    exists = year and (found.day or 1) <= monthrange(year, found.month or 1)[1]
    return found._replace(year=year) if exists else None


def moved(origin: Date | None, count: int, unit: str) -> Date | None:
    """A week gives the month that it lies in, or failing that the year."""
    if not origin or not origin.year:
        return None
    year, month, day = origin.year, origin.month, origin.day
    if unit in ("year", "decade"):
        year += count * (10 if unit == "decade" else 1)
        return Date(year) if year > 0 and (count or unit == "year") else None
    if not month or (not day and unit != "month"):
        return None if count else Date(year, month)
    if unit == "month":
        years, month = divmod(month - 1 + count, 12)
        return Date(year + years, month + 1)
    first = last = date(year, month, day or 1) + timedelta(count * (7 if unit == "week" else 1))
    if unit == "day":
        return Date(first.year, first.month, first.day)
    first -= timedelta(first.weekday())
    last = first + timedelta(6)
    month = first.month if first.month == last.month else None
    return Date(first.year, month) if first.year == last.year else None


def _on_weekday(today: Date | None, found: re.Match[str], tense: Tense) -> Date | None:
    if not today or not (today.year and today.month and today.day):
        return None
    gap = WEEKDAYS.index(found["day"]) - date(today.year, today.month, today.day).weekday()
    if found["week"]:
        return moved(today, gap + 7 * _STEPS.get(found["week"], 0), "day")
    if found["way"] == "last":
        return moved(today, gap % 7 - 7, "day")
    if found["way"] == "next" or (tense == "future" and gap):
        return moved(today, gap % 7 or 7, "day")
    if tense == "past":
        return moved(today, -(-gap % 7), "day")
    return None if gap else today
