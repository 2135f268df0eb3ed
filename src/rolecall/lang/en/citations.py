"""Legal citations, whose shape shows a full stop to be that of a short word, listed or not."""

import re

_REACH = 160
_NAME = r"(?:(?:[A-Z][\w'’.-]*+|&|of|for|and|the|de|ex|rel\.),?\s++)"
"""One word of a party's name."""
_NEW_CITATION = r"(?!\s*+(?:See|Cf|But|Accord|Compare|Contra|Id|Ibid|In|The|E\.g)\b)"
_SHORT_WORD = r"(?:[A-Z][\w'’]{0,9}+\.\s*+|&\s++)"
_SIGNAL = r"(?:\A|[;(]\s*+|\b(?:[Ss]ee|also|[Cc]f\.|[Ee]\.g\.,|[Aa]ccord|[Cc]iting|[Qq]uoting)\s++)"

_SHAPES = [
    (re.compile(rf"{before}\Z"), re.compile(after))
    for before, after in (
        # "See Metro. | Life Ins. Co. v."
        (rf"{_SIGNAL}{_NAME}*[A-Z][\w'’-]*+\.", rf"{_NEW_CITATION}\s++{_NAME}{{1,8}}v\.\s"),
        # "v. Natl. | Fid. & Guar. Assn., 12"
        (
            rf"\b(?:v\.|[Ii]n\sre)\s++{_NAME}*[A-Z][\w'’-]*+\.",
            rf"{_NEW_CITATION}\s++(?!\w++,){_NAME}{{1,8}}(?<=,\s)(?:\d|No\.|supra)",
        ),
        # "2d Sess. | (1986)"
        (r"\.", r"\s++\((?:1[6-9]|20)\d\d\)"),
        # "1 Vet. | App. 49"
        (
            rf"(?<![\w.])\d{{1,4}}\s++{_SHORT_WORD}{{1,5}}",
            rf"{_NEW_CITATION}\s*+{_SHORT_WORD}{{0,4}}(?:\d++\b(?!\s++[a-z])|\d(?:d|th)\b|[§¶])",
        ),
    )
]
"""What stands before such a stop, and what after it."""


def goes_on(text: str, start: int, stop: int) -> bool:
    """Whether a citation goes on past the stop that ends at `stop`, in a sentence from `start`."""
    so_far = text[start:stop] if stop - start <= _REACH else "…" + text[stop - _REACH : stop]
    return any(
        after.match(text, stop, stop + _REACH) and before.search(so_far)
        for before, after in _SHAPES
    )
