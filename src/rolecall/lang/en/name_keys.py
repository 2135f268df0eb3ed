"""Comparing names as people type them."""

import re
import unicodedata
from functools import lru_cache

_LEADING = frozenset("the a an mr mrs ms miss mx dr prof professor sir dame".split())
_LEGAL_FORMS = frozenset(
    """
    ab ag bv co company corp corporation gmbh inc incorporated limited llc llp lp ltd nv oy plc pty
    sa spa
    """.split()
)
_WORD = re.compile(r"\w+")
_POSSESSIVE = re.compile(r"['’]s\s*$")


@lru_cache(4096)
def name_key(name: str) -> str:
    """The same for "the Orlo Foods, Ltd.", "ORLO FOODS'" and "Orlö Foods"."""
    letters = unicodedata.normalize("NFKD", _POSSESSIVE.sub("", name.casefold()))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = _WORD.findall(re.sub(r"(?<=\b\w)\.", "", plain).replace("&", " and "))
    while len(words) > 1 and words[0] in _LEADING:
        del words[0]
    while len(words) > 1 and words[-1] in (*_LEGAL_FORMS, "and"):
        del words[-1]
    return " ".join(words) or name
