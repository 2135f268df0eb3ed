"""Which language a document is in. py3langid says, where the words are not plainly English.

Its model takes most of a second and 100 MB to load, which English text must not pay for.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from rolecall.document import Sentence
from rolecall.lang.en.evidence import evidence, total

_SAMPLED_SENTENCES, _SAMPLED_TOKENS, _SAMPLED_LETTERS = 20, 30, 100
_FEWEST_WORDS = 3
_MIXED = 0.2
"""A document is partly English if its English sentences have this share of its words."""
_UNLIKELY, _RULED_OUT, _ABSURD = 0.03, 0.005, 0.001
"""The probabilities under which a language is not the text's, as less else speaks against it."""
_LIKELY = 0.3


class Sample:
    """Words from the whole of a document, so that a quotation or a title does not decide."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._sentences = [
            [token.text[:_SAMPLED_LETTERS] for token in sentence.tokens[:_SAMPLED_TOKENS]]
            for sentence in sentences[:: len(sentences) // _SAMPLED_SENTENCES + 1]
        ]
        self._each = list(map(evidence, self._sentences))
        self._all = total(self._each)

    @property
    def is_mostly_english(self) -> bool:
        return self._all.english > max(2 * self._all.other, self._all.words / 2)

    def clearly_other_than(self, language: str) -> str | None:
        """The text's language, if it is beyond doubt not this one. Short text never is."""
        english, other, words = self._all
        if words < _FEWEST_WORDS:
            return None
        if language == "en":
            within = sum(s.words for s in self._each if s.english > max(2 * s.other, 1.5))
            if other < 2 or other <= 1.5 * english or within >= _MIXED * words:
                return None
        ranked = self._ranked()
        return next(iter(ranked)) if ranked.get(language, 1) < _RULED_OUT else None

    def likeliest(self) -> str:
        """English, where the text is too short to show another."""
        if self.is_mostly_english or not self._all.words:
            return "en"
        ranked = self._ranked()
        best = next(iter(ranked))
        is_likely = self._all.other and ranked[best] > _LIKELY
        return best if ranked["en"] < (_UNLIKELY if is_likely else _ABSURD) else "en"

    def _ranked(self) -> dict[str, float]:
        """Each language's probability, the highest first."""
        return dict(_identifier().rank(" ".join(map(" ".join, self._sentences))))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Dialects, creoles and these few would draw short texts from their larger neighbours.
    rare = ("an", "oc", "wa")
    identifier.set_languages([c for c in identifier.labels if len(c) == 2 and c not in rare])
    return identifier
