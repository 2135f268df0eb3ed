"""Noticing text that is not English. When in doubt, it is English."""

import re
from collections.abc import Sequence

from rolecall.document import Sentence
from rolecall.lang.en.words import is_word

_SAMPLED_SENTENCES, _SAMPLED_TOKENS = 20, 30
_OTHER_SCRIPT = re.compile(
    r"[^\W\d_\x00-\u024f\u1e00-\u1eff\ufb00-\ufb06\uff21-\uff5a\U0001d400-\U0001d7ff]"
)
_COMMON_ELSEWHERE = frozenset(
    """de la le les des du un une est et dans pour qui que je nous vous il elle sur avec au aux pas
    el los las del una por con es se su en y al muy para der das den dem und ist ein eine einen
    nicht mit von zu auf ich sie wir hat sich im di che della nel sono gli ha per da os uma em ao
    foi não het een ik niet zijn voor op och att det är som på og er ikke jeg nie się jest na że w
    z bir ve bu yang dan ini itu ja ei""".split()
)
"""The commonest words of languages that are written in Latin letters."""


def is_foreign(sentences: Sequence[Sentence]) -> bool:
    """Judged by a sample from the whole document, so a quotation does not count."""
    sample = sentences[:: len(sentences) // _SAMPLED_SENTENCES + 1]
    words = [t.text for s in sample for t in s.tokens[:_SAMPLED_TOKENS] if t.text[0].isalpha()]
    letters = "".join(word[:_SAMPLED_TOKENS] for word in words)
    if len(_OTHER_SCRIPT.findall(letters)) > max(len(letters) / 2, 3):
        return True
    # A name shows no language, so a word with a capital counts only if it is a known one.
    english, unknown, hints = 0.0, 0, 0
    for word in filter(str.isalpha, words):
        if word.lower() in _COMMON_ELSEWHERE:
            hints += not word.isupper()
        elif is_word(word):
            english += 1 if len(word) > 3 or word.lower() == "the" else 0.5
        elif word.islower() and len(word) > 2:
            unknown += 1
            hints += not word.isascii()
    least = 3 if hints else 8 if english else 4
    return unknown > 0 and hints + unknown > 2 * english and hints + unknown >= least
