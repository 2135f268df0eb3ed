"""Putting a sentence's phrases in another order, so that a model leans less on English's."""

from random import Random

from rolecall.document import ROOT, Sentence
from rolecall.training.rewriting import rewrite

# The relations of dependents that stand on the other side of their head in many languages.
_MOVABLE = frozenset("obj iobj obl advmod amod nmod acl advcl xcomp aux nsubj compound".split())
_MOVED_SHARE, _SUBJECTS_MOVED_SHARE, _VERB_LAST_SHARE = 0.25, 0.1, 0.3
_BEFORE_A_LAST_VERB = frozenset("obj iobj obl advmod".split())


def reorder(sentence: Sentence, random: Random) -> Sentence:
    """Move subtrees across their heads. A sentence whose spans would break stays as it is."""
    tokens = sentence.tokens
    children: dict[int | None, list[int]] = {}
    for index, token in enumerate(tokens):
        children.setdefault(token.head, []).append(index)

    def ordered(head: int) -> list[int]:
        own = children.get(head, [])
        before, after = [i for i in own if i < head], [i for i in own if i > head]
        verb_last = random.random() < _VERB_LAST_SHARE
        for child in own:
            relation = (tokens[child].relation or "").partition(":")[0]
            share = _SUBJECTS_MOVED_SHARE if relation == "nsubj" else _MOVED_SHARE
            moves = relation in _MOVABLE and random.random() < share
            if child > head and (moves or (verb_last and relation in _BEFORE_A_LAST_VERB)):
                after.remove(child)
                before.append(child)
            elif child < head and moves:
                before.remove(child)
                after.insert(0, child)
        return [
            i
            for part in (*before, head, *after)
            for i in (ordered(part) if part != head else [head])
        ]

    plan = [index for root in children.get(ROOT, []) for index in ordered(root)]
    if len(plan) != len(tokens):
        return sentence
    result = rewrite(sentence, plan)
    result.constituents = []
    return result if _sizes(result) == _sizes(sentence) else sentence


def _sizes(sentence: Sentence) -> int:
    """A span that was torn apart grows, since it then covers what lies between its parts."""
    return sum(a.tokens[1] - a.tokens[0] for frame in sentence.frames for a in frame.arguments)
