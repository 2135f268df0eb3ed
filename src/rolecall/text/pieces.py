"""What the encoder sees of a word: its normalised form, word pieces and traits."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from rolecall.lexicon.inventory import Inventory
from rolecall.text.broken import whole_word

MAX_WORD_PIECES = 10
"""A longer word, such as a URL, is represented by its first pieces. Its token stays whole."""

USES = 8
TRAITS = 1 + 6 * USES
"""A word's trait joins its shape and its uses as a predicate. Trait 0 is for special pieces."""

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛´`ʼ", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―", "--")
)
_PENN = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_PENN |= {"-LCB-": "{", "-RCB-": "}", "/.": ".", "/?": "?", "/-": "-"}
_MAX_WORD_CHARACTERS = 128


def normalise(word: str) -> str:
    """The word as the treebank would spell it. Offsets never refer to this form."""
    word = whole_word(_PENN.get(word, word)).translate(_PLAIN)
    # Unicode's normal forms take quadratic time on a long run of combining marks.
    if word.isascii() or len(word) > _MAX_WORD_CHARACTERS:
        return word
    if any(unicodedata.category(c) == "No" for c in word):  # "10⁶" is not 106, nor "2½" 21/2.
        return word
    visible = (c for c in word if unicodedata.category(c) not in ("Cf", "Cs"))
    return unicodedata.normalize("NFKC", "".join(visible))


def _shape(word: str) -> int:
    if word.islower():
        return 0
    if word.istitle():
        return 1
    if word.isupper():
        return 2
    if any(map(str.isalpha, word)):
        return 3
    return 4 if any(map(str.isdigit, word)) else 5


class Word(NamedTuple):
    form: str
    """Normalised and in lower case."""
    pieces: tuple[int, ...]
    trait: int


class SpecialPieces(NamedTuple):
    start: int
    end: int
    unknown: int


def _splitter(tokenizer: Any) -> Callable[[str], list[int]]:
    """From text to pieces, with nothing added or cut. A "[SEP]" in the text is only text."""
    # A plain install gets tokenizers 1, while transformers holds the train extra to an older one.
    if hasattr(tokenizer, "compile"):
        encode = partial(
            tokenizer.compile().encode, encode_special_tokens=True, padding=None, truncation=None
        )
    else:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True
        encode = tokenizer.encode
    return lambda text: list(encode(text, add_special_tokens=False).ids)


class WordEncoder:
    """Looks words up one at a time, so that a given token is never joined to its neighbour."""

    def __init__(
        self, tokenizer: Tokenizer, special: SpecialPieces, inventory: Inventory | None
    ) -> None:
        """A model of many languages has no `inventory`, which lists English words."""
        self.tokenizer = tokenizer
        self.pieces_of = _splitter(tokenizer)
        self.special = special
        self._inventory = inventory
        # SentencePiece's mark of a word's start stands alone before a character that it lacks.
        probe = [] if inventory else self.pieces_of(" \U0010fffd")
        self._space = probe[0] if probe[1:] == [special.unknown] else None
        self._cached = lru_cache(maxsize=1 << 14)(self._encode)
        self._is_cased = self.pieces_of(" THE") != self.pieces_of(" the")

    def of_sentence(self, words: Sequence[str]) -> list[Word]:
        """A cased encoder shatters words in capitals, so a sentence mostly of them is lowered."""
        if self._is_cased:
            shouted = sum(len(word) > 1 and word.isupper() for word in words)
            if shouted > max(1, sum(word != word.upper() for word in words)):
                words = [w.lower() if w.isupper() and w != "I" else w for w in words]
        return list(map(self, words))

    def __call__(self, word: str) -> Word:
        return self._cached(word[:_MAX_WORD_CHARACTERS])

    def _encode(self, word: str) -> Word:
        plain = normalise(word)
        # Byte-level tokenizers mark a word's start by the space before it; the others ignore it.
        pieces = self.pieces_of(f" {plain}")
        # In scripts without spaces the mark is often a piece of its own. A word's state is that of
        # its first piece, so most Chinese words would all be read as that one.
        if len(pieces) > 1 and pieces[0] == self._space:
            del pieces[0]
        form = plain.lower()
        trait = 1 + _shape(plain) * USES + (self._inventory.uses_of(form) if self._inventory else 0)
        return Word(form, tuple(pieces[:MAX_WORD_PIECES]) or (self.special.unknown,), trait)


def without_uses(trait: int) -> int:
    """The trait that the same word would have if the inventory did not know it."""
    return trait - (trait - 1) % USES
