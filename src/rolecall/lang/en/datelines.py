"""Where a text says when it was written: its dateline, and the time stamp of a line."""

import re

from rolecall.document import Document
from rolecall.lang.en.dates import CLOCK, Date, DateReader, clock_time, full_date

LINE_MARKS = re.compile(r"^[\s>#*_•\[(|-]+")
STAMP_END = re.compile(r"[*_]*(?: ?[A-Z]{2,4}T\b)?[*_]*(?: *(?:[:|\])–—\t]|--? )|  |\s*$)")

_OPENING = 1500
"""How far into a text its dateline may be."""
_LONGEST_LINE = 200
_CLOCK_STAMP = re.compile(rf"((?i:{CLOCK}))(?:{STAMP_END.pattern}| (?=[A-Z]))")
_LABEL = re.compile(
    r"(?:[Bb]y [A-Z][\w.'’ -]{1,40}?(?: ?[,|·•–—-])? (?:on )?)?"
    r"(?i:(?:first |last |date )?(?:dated?|published|posted|updated|sent|written|issued|released"
    r"|for immediate release)(?: on)?[*_ :=\"'–—-]*)?"
)
_PLACE = re.compile(r"(?:[A-Z][\w.]*,? ){0,3}(?:[A-Z][\w.]*, |[A-Z][A-Z.]+ ?(?:[–—-]+ ?|\())")
_LINE_END = re.compile(r"[\W_]*(?:[A-Z]{2,4}T\W*)?$| ?(?:[|·•]|[Bb]y [A-Z])")
_AGENCY = re.compile(r"\)? ?(?:[(/][\w .]{2,25}[)/] ?)?(?:[–—:]|--?)")


def date_of_document(document: Document, reader: DateReader) -> Date | None:
    """Its `date`, or else a column of that name in any spelling, or else its dateline's."""
    columns = (value for key, value in document.extra.items() if str(key).lower() == "date")
    for value in (document.date, *columns):
        if isinstance(value, str) and (iso := full_date(value[:_LONGEST_LINE])):
            year, month, day = [*map(int, iso[:10].split("-")), None, None][:3]
            return Date(year, month, day)
    for line in document.text[:_OPENING].splitlines():
        line = LINE_MARKS.sub("", line[:_LONGEST_LINE])
        for start, end, found in reader.dates(line):
            if found and found.year and found.day and _is_dateline(line, start, end):
                return found._replace(clock="")
    return None


def _is_dateline(line: str, start: int, end: int) -> bool:
    """As "Published 4 March 2031" is, and "OSLO, March 4, 2031 (Wire) - ...", but not prose."""
    if _PLACE.fullmatch(line, 0, start):
        return bool(_LINE_END.match(line, end) or _AGENCY.match(line, end))
    return bool(_LABEL.fullmatch(line, 0, start) and _LINE_END.match(line, end))


def clock_stamp(line: str) -> str:
    """The time of day that opens a line, as in "09:14 - The cache was restarted"."""
    found = _CLOCK_STAMP.match(line)
    return clock_time(found[1]) if found else ""
