"""Lists within a line: "1. Drain the tank 2. Close the valve"."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rolecall.lang.en.abbreviations import takes_label
from rolecall.lang.en.lines import BULLETS
from rolecall.lang.en.words import JOINERS, is_word

_MARK = re.compile(
    rf"(?<!\S)(?:[{BULLETS}]\s?)?(?P<open>\(?)(?P<counter>\d\d?|[A-Za-z]|[ivx]{{2,4}})"
    r"(?P<close>\.\)|[.)])(?=\s++(?P<word>[\"“]?[^\W\d_]{1,30}))"
)
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii".split()
_NEXT_ROMAN = dict(pairwise(_ROMAN))
_LINKS = ("and", "or", "then")
_LOOKS_AHEAD = 8


class Item(NamedTuple):
    start: int
    end: int
    """Of its mark."""
    is_sentence: bool
    """False if it goes on a sentence, as in "Lee must: a. pay, and b. leave"."""


def items(text: str) -> Iterator[Item]:
    """The marks that count upwards from the start of the text, of a sentence or after a colon."""
    marks, index = list(_MARK.finditer(text)), 0
    while index < len(marks):
        run = _run_from(marks, index)
        if _is_list([marks[place] for place in run]):
            is_apart = all(_stands_apart(marks[place], marks[index]) for place in run[1:])
            yield from (Item(*marks[place].span(), is_apart) for place in run)
            index = run[-1]
        index += 1


def _run_from(marks: list[re.Match[str]], first: int) -> list[int]:
    opening, run = marks[first], [first]
    begins = opening["counter"] in ("1", "a", "A", "i") and _word_before(opening)[-1:] in ":.!?"
    while begins or not opening.start():
        last = marks[run[-1]]
        ahead = range(run[-1] + 1, min(run[-1] + _LOOKS_AHEAD, len(marks)))
        fitting = [place for place in ahead if _follows(marks[place], last, opening)]
        if not fitting:
            break
        # In "1. Wait until 2. Rest. 2. Go.", the mark is the number that comes after a stop.
        after_stops = (p for p in fitting[:2] if _word_before(marks[p])[-1:] in ".!?;")
        run.append(next(after_stops, fitting[0]))
    return run


def _follows(mark: re.Match[str], last: re.Match[str], opening: re.Match[str]) -> bool:
    counter, before = last["counter"], _word_before(mark)
    if opening["counter"] == "i" or (len(counter) > 1 and counter.isalpha()):
        due = _NEXT_ROMAN.get(counter)
    else:
        due = str(int(counter) + 1) if counter.isdigit() else chr(ord(counter) + 1)
    if (mark["counter"], *mark.group("open", "close")) != (due, *last.group("open", "close")):
        return False
    is_value = (before in JOINERS and before not in _LINKS) or takes_label(before)
    return not is_value and not (before in _LINKS and mark["word"][0].isupper() and _is_range(mark))


def _is_range(mark: re.Match[str]) -> bool:
    """As in "Mix parts 1 and 2. Wait."."""
    return bool(re.search(r"\s\w\w?,? \w+\s+\Z", _before(mark)))


def _is_list(run: list[re.Match[str]]) -> bool:
    if run[0]["counter"].isupper() and run[0]["close"] == ".":  # Or initials: "A. Lee met B. Roy".
        return len(run) > 2 and all(is_word(mark["word"]) for mark in run)
    return len(run) > 1


def _stands_apart(mark: re.Match[str], opening: re.Match[str]) -> bool:
    before = _word_before(mark)
    is_linked = before in _LINKS or before[-1:] in ",;"
    if mark["word"][0].islower():
        return not is_linked and (mark["close"] != ")" or not opening.start())
    return not (is_linked and opening.start() and mark["close"] == ")")


def _before(mark: re.Match[str]) -> str:
    return mark.string[max(mark.start() - 40, 0) : mark.start()]


def _word_before(mark: re.Match[str]) -> str:
    return "".join(_before(mark).split()[-1:])
