"""A constituency tree as linked nodes, with heads by Collins's (1999) rules.

These heads are syntactic: "to" in "to the plumber". `constituents.py` finds content words.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from rolecall.document import Sentence
from rolecall.errors import InputError

_FROM_LEFT, _FROM_RIGHT = 1, -1
# For each phrase: the end to search from, and the labels to look for, each in turn.
_RULES = {
    "ADJP": (_FROM_LEFT, "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB"),
    "ADVP": (_FROM_RIGHT, "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN"),
    "CONJP": (_FROM_RIGHT, "CC RB IN"),
    "FRAG": (_FROM_RIGHT, ""),
    "LST": (_FROM_RIGHT, "LS :"),
    "NAC": (_FROM_LEFT, "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"),
    "PP": (_FROM_RIGHT, "IN TO VBG VBN RP FW"),
    "PRT": (_FROM_RIGHT, "RP"),
    "QP": (_FROM_LEFT, "$ IN NNS NN JJ RB DT CD NCD QP JJR JJS"),
    "RRC": (_FROM_RIGHT, "VP NP ADVP ADJP PP"),
    "S": (_FROM_LEFT, "TO IN VP S SBAR ADJP UCP NP"),
    "SBAR": (_FROM_LEFT, "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
    "SBARQ": (_FROM_LEFT, "SQ S SINV SBARQ FRAG"),
    "SINV": (_FROM_LEFT, "VBZ VBD VBP VB MD VP S SINV ADJP NP"),
    "SQ": (_FROM_LEFT, "VBZ VBD VBP VB MD VP SQ"),
    "UCP": (_FROM_RIGHT, ""),
    "VP": (_FROM_LEFT, "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP"),
    "WHADJP": (_FROM_LEFT, "CC WRB JJ ADJP"),
    "WHADVP": (_FROM_RIGHT, "CC WRB"),
    "WHNP": (_FROM_LEFT, "WDT WP WP$ WHADJP WHPP WHNP"),
    "WHPP": (_FROM_RIGHT, "IN TO FW"),
}
# In a noun phrase, any label of a set will do, and each set has its own direction.
_NOUN_RULES = (
    (_FROM_RIGHT, "NN NNP NNPS NNS NX NML POS JJR"),
    (_FROM_LEFT, "NP"),
    (_FROM_RIGHT, "$ ADJP PRN"),
    (_FROM_RIGHT, "CD"),
    (_FROM_RIGHT, "JJ JJS RB QP"),
)


@dataclass(eq=False, slots=True)
class Node:
    """A phrase, or a token under its part of speech."""

    label: str
    first: int
    stop: int
    parent: "Node | None" = field(default=None, repr=False)
    place: int = 0
    """Among its parent's children."""
    children: list["Node"] = field(default_factory=list)
    head: int = 0

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def adopt(self, label: str, first: int, stop: int) -> "Node":
        self.children.append(Node(label, first, stop, self, len(self.children), head=first))
        return self.children[-1]


def leaves_of(sentence: Sentence) -> list[Node]:
    """A node for each token, from which the whole tree can be reached."""
    phrases = sorted(
        sentence.constituents, key=lambda phrase: (phrase.tokens[0], -phrase.tokens[1])
    )
    unused, leaves = phrases[::-1], []
    open_nodes = [Node("ROOT", 0, len(sentence.tokens))]
    for index, token in enumerate(sentence.tokens):
        while unused and unused[-1].tokens[0] == index:
            phrase = unused.pop()
            if phrase.tokens[1] > open_nodes[-1].stop:
                words = " ".join(sentence.words[index : phrase.tokens[1]])[:40]
                raise InputError(f"the {phrase.label} {words!r} crosses another constituent")
            open_nodes.append(open_nodes[-1].adopt(phrase.label, *phrase.tokens))
        leaves.append(open_nodes[-1].adopt(token.pos or "", index, index + 1))
        while open_nodes and open_nodes[-1].stop == index + 1:
            closed = open_nodes.pop()
            closed.head = _head_child(closed).head
    return leaves


@lru_cache(maxsize=256)
def _searches(label: str) -> tuple[int, list[tuple[int, list[str]]]]:
    """The end whose child is the head if all else fails, and each search in turn."""
    if label in ("NP", "NML", "NX"):
        return _FROM_RIGHT, [(way, labels.split()) for way, labels in _NOUN_RULES]
    direction, labels = _RULES.get(label, (_FROM_LEFT, ""))
    return direction, [(direction, [wanted]) for wanted in labels.split()]


def _head_child(node: Node) -> Node:
    direction, searches = _searches(node.label)
    for way, wanted in searches:
        for child in node.children[::way]:
            if child.label in wanted:
                return child
    return node.children[::direction][0]
