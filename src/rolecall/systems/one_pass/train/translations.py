"""A dictionary induced from a multilingual encoder's word embeddings, for code-switching.

A piece of another language often lies nearest to the English word that it translates. So English
sentences can be given foreign words with no dictionary and no foreign text.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor
from torch.nn import functional

from rolecall.text.pieces import WordEncoder

Translations = dict[int, list[int]]
"""For a word of one piece, the pieces of its translations."""

_LEAST_SIMILARITY = 0.27
_LEAST_COUNT = 2  # A rarer word of the corpus is as likely to be foreign itself.
_ROWS_AT_ONCE = 8192


@torch.no_grad()
def induce(table: Tensor, words: WordEncoder, corpus: Iterable[str]) -> Translations:
    counts: Counter[int] = Counter()
    for text, count in Counter(corpus).items():
        if len(pieces := words(text).pieces) == 1:
            counts[pieces[0]] += count
    own = [piece for piece, count in counts.items() if count >= _LEAST_COUNT]
    device = "cuda" if torch.cuda.is_available() else "cpu"
    centre = table[own].mean(dim=0)
    known = functional.normalize(table[own] - centre).to(device)
    similarity: list[float] = []
    nearest: list[int] = []
    for rows in table.split(_ROWS_AT_ONCE):
        best = (functional.normalize(rows - centre).to(device) @ known.T).max(dim=1)
        similarity += best.values.tolist()
        nearest += best.indices.tolist()
    found = defaultdict(list)
    for piece, place in enumerate(nearest):
        if similarity[piece] >= _LEAST_SIMILARITY and piece not in counts:
            text = words.tokenizer.decode([piece]).strip()
            if text and words(text).pieces == (piece,):
                found[own[place]].append(piece)
    return dict(found)
