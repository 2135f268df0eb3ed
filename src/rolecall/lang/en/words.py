"""Which English words there are, and which of them begin or cannot end a sentence."""

from functools import cache
from importlib.resources import files

_OPENERS = frozenset(
    """a about accordingly additionally after again all also although an and another any anyone
    anyway are as at because before besides both but by can consequently could despite did do does
    during each even every everyone everything finally for from further furthermore had has have he
    hence her here his hope how however i if in indeed instead is it its just later let like
    likewise many maybe meanwhile moreover most much my neither nevertheless next no nobody none
    nonetheless nor not nothing now of on once one only or other others otherwise our over perhaps
    please rather see several she should similarly since so some someone sometimes soon still such
    thank thanks that the their then there therefore these they this those though thus to today
    under unfortunately unless until was we were what when where whether which while who why with
    without would yes yet you your""".split()
)
"""Words that seldom go on a name, so that their capital shows the start of a sentence."""

JOINERS = frozenset(
    """a an the and or but nor than whose its their our your my of to with from by at as into
    between against among including because if whether""".split()
)
"""Words that seldom end a heading or a sentence."""


def is_opener(word: str) -> bool:
    return word.istitle() and word.lower() in _OPENERS


def is_word(word: str) -> bool:
    """Whether a word is known in lower case, which a name or an abbreviation is not."""
    return word.lower() in _words()


@cache
def _words() -> frozenset[str]:
    listed = files("rolecall.lang.en").joinpath("words.txt").read_text("ascii")
    return frozenset(["a", "i", *listed.split()])
