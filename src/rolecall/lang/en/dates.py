"""Dates as English writes them: "4 March 2031", "2031-03-04 09:14 UTC", "March 4th"."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from typing import NamedTuple

MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WEEKDAY = "|".join([*WEEKDAYS, "mon|tues?|wed|thu(?:rs?)?|fri|sat|sun"])
CLOCK = (
    r"(?:[012]?\d(?:[:.][0-5]\d){0,2} ?[ap]\.?m\b\.?|[012]?\d(?::[0-5]\d){1,2}(?:\.\d+)?)"
    r"(?: ?(?:(?:utc|gmt) ?)?[+-](?:0\d|1[0-4]):?[034][05]\b|z\b| ?\(?(?:utc|gmt)\b\)?)?"
)
YEAR = r"(?:1\d|2[01])\d\d"

_NAMED = rf"(?:{MONTH})\b\.?"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b"
_FORMS = (
    rf"{YEAR}(?P<sign>[-/.])[01]?\d(?P=sign)[0-3]?\d",
    rf"{YEAR}-(?:0[1-9]|1[012])(?= |$)",
    rf"[0-3]?\d[-/]{_NAMED}[-/](?:{YEAR}|\d\d)",
    rf"(?:{_DAY}(?: day)?(?: of)? {_NAMED}|{_NAMED}(?: (?:the )?{_DAY}(?![:.]\d))?)"
    rf"(?:(?: ?,? (?:of )?|,){YEAR}\b)?",
    YEAR,
)
_DATE = re.compile(
    rf"(?<![\w$£€#/.])(?:(?P<before>{CLOCK}),? (?:on )?)?(?:(?:{WEEKDAY})\b\.? ?,? (?:the )?)?"
    rf"(?:(?P<numeric>[0-3]?\d(?P<mark>[-/.])[0-3]?\d(?P=mark)(?:{YEAR}|\d\d))"
    rf"|(?P<date>{'|'.join(_FORMS)}))"
    rf"(?:(?:t|,? (?:at )?)(?P<after>{CLOCK}))?(?![\w%]|[.,/]\d)",
    re.IGNORECASE | re.ASCII,
)
_FILLERS = re.compile(r"\b(?:day|of|the)\b|[(),]", re.IGNORECASE)
_NUMERIC = re.compile(r"(?<![\w/.-])([0-3]?\d)([-/.])([0-3]?\d)\2(\d{4}|\d\d)(?![\w/-]|\.\d)")
# Parsed against both, a date shows which of its parts the text gave. Both are leap years.
_DEFAULTS = datetime(4, 1, 1), datetime(8, 3, 2)


class Date(NamedTuple):
    """As much of a date as the text gives."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    clock: str = ""
    """In ISO 8601, such as "09:14Z"."""

    def __str__(self) -> str:
        """In ISO 8601. It needs a year."""
        parts = (f"-{part:02}" for part in (self.month, self.day) if part)
        return f"{self.year:04}{''.join(parts)}" + f"T{self.clock}" * bool(self.clock and self.day)


class Written(NamedTuple):
    start: int
    end: int
    date: Date | None
    """None for a day that does not exist, or for "03/04/2031" where the order is unknown."""


class DateReader:
    """Reads the dates of one document, in the order of day and month that the document shows."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _day_first(self) -> bool | None:
        return _is_day_first(self._text)

    def dates(self, line: str) -> list[Written]:
        found = list(written_dates(line))
        is_settled = all(written.date for written in found)
        return found if is_settled else list(written_dates(line, self._day_first))


def written_dates(text: str, day_first: bool | None = None) -> Iterator[Written]:
    """The dates in one line. A bare month or four digits may prove to be something else."""
    for found in _DATE.finditer(text):
        date = _numeric(found["numeric"], day_first) if found["numeric"] else _parse(found["date"])
        if date and (clock := found["before"] or found["after"]):
            date = date._replace(clock=clock_time(clock))
        yield Written(*found.span(), date)


def full_date(text: str) -> str | None:
    """In ISO 8601, a text that is one date with a year, and that can be read only one way."""
    text = " ".join(text.split())
    text = re.sub(rf"^({YEAR})([01]\d)([0-3]\d)$", r"\1-\2-\3", text)
    found = next(written_dates(text), None)
    if found and found.date and found.date.year and (found.start, found.end) == (0, len(text)):
        return str(found.date)
    return None


def _is_day_first(text: str) -> bool | None:
    """Whether a text writes "25/12/2031" or "12/25/2031". None if it shows neither, or both."""
    orders = {
        int(first) > 12
        for first, mark, second, year in _NUMERIC.findall(text)
        if (mark == "/" or len(year) == 4)  # "2.14.10" is a clause or a version.
        and 0 < min(int(first), int(second)) <= 12 < max(int(first), int(second)) <= 31
    }
    return orders.pop() if len(orders) == 1 else None


def date_range(iso: str) -> tuple[str, str]:
    """The first and last second of an ISO date, by the local clock, as text that sorts."""
    local = re.sub(r"(?<=:\d\d)(?:\.\d+)?(?:Z|[+-][\d:]+)$", "", iso)
    days = monthrange(int(iso[:4]), int(iso[5:7] or 12))[1]
    first, last = "0000-01-01T00:00:00", f"0000-12-{days}T23:59:59"
    return local + first[len(local) :], local + last[len(local) :]


def clock_time(text: str) -> str:
    """In ISO 8601, or empty for a time that does not exist."""
    from dateutil.parser import parse

    # To dateutil "GMT+01:00" is an hour behind, as it is in POSIX.
    text = re.sub(r"(?:UTC|GMT) ?(?=[+-])|[()]|(?<=[APM])\.", "", text.upper())
    try:
        moment = parse(re.sub(r"^(\d\d?)\.(?=\d\d)", r"\1:", text), default=_DEFAULTS[0])
    except (ValueError, OverflowError):
        return ""
    has_seconds = re.match(r"\d+:\d\d:\d\d", text)
    iso = moment.isoformat(timespec="seconds" if has_seconds else "minutes").partition("T")[2]
    return iso.replace("+00:00", "Z") if moment.utcoffset() == timedelta(0) else iso


def _numeric(text: str, day_first: bool | None) -> Date | None:
    first, second, year = re.split("[-/.]", text)
    if len(year) == 2:
        if "/" not in text:
            return None
        year = f"{19 if int(year) >= 69 else 20}{year}"  # As POSIX has it, whatever today is.
    orders = {True: f"{year}-{second}-{first}", False: f"{year}-{first}-{second}"}
    readings = {order: date for order, iso in orders.items() if (date := _parse(iso))}
    if len(set(readings.values())) == 1:
        return readings.popitem()[1]
    return None if day_first is None else readings.get(day_first)


@lru_cache(4096)
def _parse(text: str) -> Date | None:
    if text.isdigit():
        return Date(int(text))
    from dateutil.parser import parse  # Most texts have no need of it.

    if short := re.fullmatch(r"(\d+[-/][A-Za-z.]+[-/])(\d\d)", text):
        text = f"{short[1]}{19 if int(short[2]) >= 69 else 20}{short[2]}"
    try:
        one, other = (parse(_FILLERS.sub(" ", text), default=default) for default in _DEFAULTS)
    except (ValueError, OverflowError):
        return None
    parts = zip(one.timetuple()[:3], other.timetuple()[:3], strict=True)
    year, month, day = (a if a == b else None for a, b in parts)
    # dateutil would take "2031-13-04" for 13 April, and "March 32" for a month of 2032.
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    is_as_written = (text[:4].isdigit() and numbers[1] == month) or not text[:4].isdigit()
    return Date(year, month, day) if is_as_written and (not year or year in numbers) else None
