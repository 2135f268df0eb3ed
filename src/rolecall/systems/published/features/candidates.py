"""A predicate's candidate arguments, by Xue and Palmer's (2004) pruning, and their features."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from rolecall.document import Token
from rolecall.syntax.phrases import Node
from rolecall.systems.published.base import WINDOW_TOKENS
from rolecall.systems.published.vectors import word_key

_PUNCTUATION = frozenset([",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"])
_BE_OR_GET = frozenset(
    "be am is are was were been being 'm 's 're get gets got gotten getting".split()
)
_REACH = WINDOW_TOKENS  # Bounds the work for a predicate, however long or flat its sentence.


def prune(predicate: Node) -> list[Node]:
    """The siblings of the predicate and of each ancestor, and the children of any that is a PP."""
    found: dict[tuple[int, int], Node] = {}
    for node in (predicate, *_near_ancestors(predicate)):
        for sibling in _near(node.parent.children if node.parent else [], node.place):
            inside = _near(sibling.children, 0) if sibling.label == "PP" else []
            for one in (sibling, *inside) if sibling is not node else ():
                distance = max(one.first - predicate.first, predicate.first - one.stop)
                if one.label not in _PUNCTUATION and distance < _REACH:
                    found.setdefault((one.first, one.stop), one)
    return sorted(found.values(), key=lambda node: (node.first, -node.stop))


def _near(nodes: Sequence[Node], place: int) -> Sequence[Node]:
    return nodes[max(place - _REACH, 0) : place + _REACH]


def _near_ancestors(node: Node) -> list[Node]:
    return [ancestor for ancestor, _ in zip(node.ancestors(), range(_REACH), strict=False)]


class Features:
    """Describes the candidates of one predicate. Each feature is a `name=value` string."""

    def __init__(self, tokens: Sequence[Token], predicate: Node) -> None:
        self._tokens, self._predicate = tokens, predicate
        self.candidates = prune(predicate)
        self._spine = [predicate, *_near_ancestors(predicate), None]
        self._heights = {node: height for height, node in enumerate(self._spine)}
        token, parent = tokens[predicate.first], predicate.parent or predicate
        self._lemma, self._voice = lemma_key(token), self._find_voice()
        self._rule = f"{parent.label}→{' '.join(n.label for n in _near(parent.children, 0)[:8])}"
        self._nouns = [n for n in self.candidates if n.label == "NP" and n.parent in self._heights]

    def _find_voice(self) -> str:
        if self._predicate.label != "VBN":
            return "active"
        for phrase in takewhile(lambda node: node.label == "VP", self._predicate.ancestors()):
            if phrase.head != self._predicate.first and self._word(phrase.head) in _BE_OR_GET:
                return "passive"
        return "participle"

    def _word(self, index: int) -> str:
        return word_key(self._tokens[index].text) if 0 <= index < len(self._tokens) else "<edge>"

    def _pos(self, index: int) -> str:
        return self._tokens[index].pos or "" if 0 <= index < len(self._tokens) else "<edge>"

    def __call__(self, node: Node) -> list[str]:
        predicate, lemma, voice = self._predicate, self._lemma, self._voice
        rising = [node, *takewhile(lambda n: n not in self._heights, node.ancestors())]
        height = self._heights.get(rising[-1].parent, len(self._spine) - 1)
        falling = [one.label for one in self._spine[height::-1] if one]
        path = "↑".join(one.label for one in rising) + "↑" + "↓".join(falling)
        clauses = sum(label.startswith("S") for label in falling[1:])
        position = "before" if node.first < predicate.first else "after"
        head, kind = self._word(node.head), node.label
        phrase = f"PP-{head}" if kind == "PP" else kind
        # A preposition says little of what its phrase is about, so the object's head counts too.
        content = (
            self._word(node.children[-1].head) if kind in ("PP", "SBAR") and node.children else head
        )
        frame = self._frame(node, phrase)
        own = {
            "lemma": lemma,
            "predicate POS": predicate.label,
            "phrase": phrase,
            "path": path,
            "rising path": "↑".join([*(one.label for one in rising), falling[0]]),
            "rule": self._rule,
            "voice, position, phrase": f"{voice} {position} {phrase}",
            "voice, path": f"{voice} {path.rpartition('↓')[0]}",
            "head": head,
            "head POS": self._pos(node.head),
            "content": content,
            "phrase, content": f"{phrase} {content}",
            "governor": next((a.label for a in node.ancestors() if a.label in ("S", "VP")), ""),
            "length": min(node.stop - node.first, 8),
            "distance": max(node.first - predicate.first, predicate.stop - node.stop).bit_length(),
            "clauses, position, phrase": f"{clauses} {position} {kind}",
            "frame": f"{voice} {frame}",
            "first word, path": f"{self._word(node.first)} {path}",
            "lemma, path": f"{lemma} {path}",
            "lemma, phrase": f"{lemma} {phrase}",
            "lemma, voice, position": f"{lemma} {voice} {position}",
            "lemma, position, phrase": f"{lemma} {position} {phrase}",
            "lemma, head": f"{lemma} {head}",
            "lemma, frame": f"{lemma} {frame}",
            "lemma, rule, position": f"{lemma} {self._rule} {position}",
            "governing word, path": f"{self._word(self._governing_word(height))} {path}",
        }
        return [f"{name}={value}" for name, value in (*own.items(), *self._context(node))]

    def _governing_word(self, height: int) -> int:
        """The head of the lowest phrase over both, such as "promised" in "Kim promised to go"."""
        return (self._spine[height] or self._predicate).head

    def _frame(self, node: Node, phrase: str) -> str:
        """The noun phrases nearest the predicate, with the candidate marked."""
        names = dict.fromkeys(self._nouns, "np") | {self._predicate: "v", node: f"[{phrase}]"}
        ordered = sorted(names, key=lambda one: one.first)
        place = ordered.index(self._predicate)
        return " ".join(names[one] for one in ordered[max(place - 3, 0) : place + 4])

    def _context(self, node: Node) -> Iterator[tuple[str, str]]:
        places = {"first": node.first, "last": node.stop - 1}
        places |= {f"{gap} before": node.first - gap for gap in (1, 2)}
        places |= {f"{gap} after": node.stop - 1 + gap for gap in (1, 2)}
        for name, index in places.items():
            yield f"word {name}", self._word(index)
            yield f"POS {name}", self._pos(index)
        siblings = node.parent.children if node.parent else []
        for name, place in (("left", node.place - 1), ("right", node.place + 1)):
            yield f"{name} sibling", siblings[place].label if 0 <= place < len(siblings) else ""


def lemma_key(token: Token) -> str:
    return (token.lemma or token.text).lower()
