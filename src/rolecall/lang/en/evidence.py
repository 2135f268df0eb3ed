"""Counting the words that show a sentence to be English, or not."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rolecall.lang.en.words import is_word

_OTHER_SCRIPT = re.compile(
    r"[^\W\d_\x00-\u024f\u1e00-\u1eff\ufb00-\ufb06\uff21-\uff5a\U0001d400-\U0001d7ff]"
)
UNSPACED = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]")
_COMMON_ELSEWHERE = frozenset(
    """de la le les des du un une est et dans pour qui que je nous vous il elle sur avec au aux pas
    el los las del una por con es se su en y al muy para der die das den dem und ist ein eine einen
    nicht mit von zu auf ich sie wir hat sich im di che della nel sono gli ha per da os uma em ao
    foi não het een ik niet zijn voor op och att det är som på og er ikke jeg nie się jest na że w
    z bir ve bu yang dan ini itu ja ei""".split()
)
"""The commonest words of languages that are written in Latin letters."""
_COMMON_IN_ENGLISH = frozenset("and are have that the they this with you".split())
_PARTICLES = re.compile(r"\b([A-Z]\w+)(?: (?:al|d[aeiu]|de[lr]|el|l[ae]|v[ao]n|y)){1,2}(?= [A-Z])")
"""Those of a name: "Juan de la Cruz"."""


class Evidence(NamedTuple):
    """In words. A name shows no language, so it counts only among `words`."""

    english: float
    other: float
    words: float


def evidence(words: Sequence[str]) -> Evidence:
    found = total(map(_of_word, words))
    if found.other:
        found = total(map(_of_word, _PARTICLES.sub(r"\1", " ".join(words)).split()))
    return found


def total(parts: Iterable[Evidence]) -> Evidence:
    english = other = words = 0.0
    for one, another, count in parts:
        english += one
        other += another
        words += count
    return Evidence(english, other, words)


@lru_cache(maxsize=1 << 14)
def _of_word(word: str) -> Evidence:
    if unspaced := len(UNSPACED.findall(word)):
        return Evidence(0, unspaced / 2, unspaced / 2)
    if len(_OTHER_SCRIPT.findall(word)) > 1:  # One may be a symbol, as in "α-helix".
        return Evidence(0, 1, 1)
    if not word.isalpha():
        return Evidence(0, 0, 0)
    if word.lower() in _COMMON_ELSEWHERE:
        return Evidence(0, not word.isupper(), 1)
    if word.lower() in _COMMON_IN_ENGLISH:
        return Evidence(1.5, 0, 1)
    if is_word(word):
        return Evidence(1 if len(word) > 3 else 0.5, 0, 1)
    return Evidence(0, len(word) > 2 if word.islower() else 0.5 * (not word.isascii()), 1)
