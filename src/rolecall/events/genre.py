"""What kind of text a document is, which decides what its "will" and "may" mean."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS

Genre = Literal["contract", "narrative", "other"]

_LEGAL_SHARE = 0.2
_PAST_SHARE = 0.25


def genre_of(parses: Sequence[Parse]) -> Genre:
    """By the shares of its clauses that have legal words, and that are in the past tense."""
    stated = [tree for tree in parses if not {"MD", "VBD", "VBZ", "VBP"}.isdisjoint(tree.tags)]
    past = sum("VBD" in tree.tags for tree in stated)
    legal = sum(map(_is_legal, stated))
    if legal > max(_LEGAL_SHARE * len(stated), past):
        return "contract"
    reported = sum("VBD" in t.tags or not t.vocabulary.isdisjoint(WORDS.reporting) for t in stated)
    return "narrative" if reported > _PAST_SHARE * len(stated) else "other"


def _is_legal(tree: Parse) -> bool:
    if not tree.vocabulary.isdisjoint(WORDS.legal_words):
        return True
    words = tree.words
    if not WORDS.legal_phrases.isdisjoint(map(" ".join, pairwise(words))):
        return True
    named = (i for i, word in enumerate(words) if word in WORDS.contract_parties)
    capitals = (i for i in named if tree.tokens[i].text[0].isupper() and (i or "MD" in tree.tags))
    return any(not tree.tags[i - 1].startswith("NNP") for i in capitals)  # Not "Chief Executive".
