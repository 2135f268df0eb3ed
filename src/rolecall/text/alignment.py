"""Grouping another tokeniser's tokens as our own are grouped."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rolecall.document import Sentence, Token


def align(
    text: str, tokens: Iterable[Token], ours: Sequence[Sentence], starts: Sequence[int] | None
) -> list[Sentence]:
    """Sentences of `tokens`, which begin where `ours` do unless their `starts` are given."""
    edges = [sentence.start for sentence in ours] if starts is None else starts
    mended = _mended(text, tokens, (token for sentence in ours for token in sentence.tokens))
    groups = (list(group) for _, group in groupby(mended, lambda t: bisect_right(edges, t.start)))
    return [Sentence(group[0].start, group[-1].end, group) for group in groups]


def _mended(text: str, tokens: Iterable[Token], ours: Iterator[Token]) -> list[Token]:
    """The tokens with a broken word's halves as one, and without the marks of a reply."""
    kept: list[Token] = []
    own = next(ours, None)
    for token in tokens:
        while own and own.end <= token.start:
            own = next(ours, None)
        if not own or token.end <= own.start:
            if token.text.strip(">"):
                kept.append(token)
        elif kept and kept[-1].end > own.start and len(own.text.splitlines()) > 1:
            kept[-1] = Token(text[kept[-1].start : token.end], kept[-1].start, token.end)
        else:
            kept.append(token)
    return kept
