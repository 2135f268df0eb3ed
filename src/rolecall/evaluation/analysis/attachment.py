"""What a merge or a split misattaches. As in He et al. (2017), that is the second of its spans."""

from collections.abc import Iterator
from typing import NamedTuple

from rolecall.document import Sentence
from rolecall.evaluation.analysis.oracle import MERGE, SPLIT, Pieces, corrections
from rolecall.evaluation.scoring.matching import Piece
from rolecall.syntax.dependencies import has_tree

PREPOSITIONAL = "PP"
_ONE_WORD, _OTHER_PHRASE, _NO_PHRASE = "One word", "Other phrase", "No phrase"


class Misattachment(NamedTuple):
    phrase: str
    """What the second span is in the gold tree."""
    predicted: Pieces
    gold: Pieces


def has_gold_tree(sentence: Sentence) -> bool:
    return bool(sentence.constituents) or has_tree(sentence.tokens)


def attachment_errors(sentence: Sentence, gold: Pieces, guess: Pieces) -> Iterator[Misattachment]:
    """One for each merge and each split of a frame, if the gold sentence has a tree."""
    for name, wrong, wanted, _ in corrections(gold, guess):
        if name in (MERGE, SPLIT) and wrong and has_gold_tree(sentence):
            wholes, halves = (wanted, wrong) if name == MERGE else (wrong, wanted)
            for whole in wholes:
                pair = [half for half in halves if whole[1] <= half[1] < whole[2]]
                sides = (pair, [whole]) if name == MERGE else ([whole], pair)
                yield Misattachment(_phrase(sentence, pair[-1]), *sides)


def _phrase(sentence: Sentence, piece: Piece) -> str:
    _, first, stop = piece
    for phrase in sentence.constituents:  # The outermost comes first.
        if tuple(phrase.tokens) == (first, stop):
            return phrase.label.partition("-")[0] or phrase.label
    if stop - first == 1:
        return _ONE_WORD
    if sentence.constituents:
        return _NO_PHRASE
    tokens, span = sentence.tokens, range(first, stop)
    words = [index for index, token in enumerate(tokens) if token.relation != "punct"]
    crossing = [index for index in words if (index in span) != (tokens[index].head in span)]
    if len(crossing) != 1 or (head := crossing[0]) not in span:
        return _NO_PHRASE
    # A preposition marks its noun in Universal Dependencies, and heads it in CoNLL-2009's trees.
    is_marked = any(t.relation == "case" and t.head == head for t in tokens[first:head])
    is_headed = any(t.relation in ("PMOD", "pobj") and t.head == head for t in tokens[head:stop])
    return PREPOSITIONAL if is_marked or is_headed else _OTHER_PHRASE
