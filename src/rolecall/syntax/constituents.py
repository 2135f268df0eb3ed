"""The head word of a span, through a Penn-style constituency tree.

Heads are content words, as in Universal Dependencies: "plumber" in "to the plumber".
"""

from rolecall.document import Sentence

_Child = tuple[str, int, int]

_CLAUSE = (("VP",), ("S",), ("NP", "AD", "PP"))
# For each phrase, by the start of its label: the labels to look for among its children, in turn.
_PREFERRED = {
    "SBAR": (("S", "FRAG"),),
    "S": _CLAUSE,
    "VP": (("VP",), ("V", "MD")),
    "PP": (("NP", "WHNP", "S"), ("PP", "AD")),
    "WHPP": (("WHNP",),),
    "ADJP": (("JJ", "VBN", "VBG"), ("ADJP",), ("NN",)),
    "ADVP": (("RB",), ("ADVP",)),
    "": (
        ("NN",),
        ("NP", "WHNP", "NML", "NX"),
        ("$",),
        ("PRP", "WP", "CD", "QP"),
        ("JJ",),
        *_CLAUSE,
    ),
}


def span_head(sentence: Sentence, first: int, stop: int) -> int:
    inside = [
        (phrase.label, phrase.tokens[0], phrase.tokens[1])
        for phrase in sentence.constituents
        if first <= phrase.tokens[0] and phrase.tokens[1] <= stop
    ]
    label = ""
    while stop - first > 1:
        children = _children(sentence, inside, first, stop)
        child = _head_child(label, children)
        if child in inside:
            inside = inside[inside.index(child) + 1 :]
        label, first, stop = child
    return first


def _children(sentence: Sentence, phrases: list[_Child], first: int, stop: int) -> list[_Child]:
    outermost = {phrase[1]: phrase for phrase in reversed(phrases) if phrase[2] <= stop}
    children = []
    while first < stop:
        children.append(outermost.get(first, (sentence.tokens[first].pos or "", first, first + 1)))
        first = children[-1][2]
    return children


def _head_child(label: str, children: list[_Child]) -> _Child:
    joints = (i for i, child in enumerate(children) if i and child[0] in ("CC", "CONJP"))
    children = children[: next(joints, len(children))]  # The first conjunct heads a coordination.
    for starts in next(rule for start, rule in _PREFERRED.items() if label.startswith(start)):
        if found := [child for child in children if child[0].startswith(starts)]:
            # A run of words is headed by its last, except a name; a run of phrases by its first.
            is_last = starts[0] in ("NN", "RB", "JJ") and found[-1][0] != "NNP"
            return found[-1 if is_last else 0]
    return next((child for child in reversed(children) if child[0][:1].isalpha()), children[0])
