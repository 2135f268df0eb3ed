"""For a system whose paper has no senses: each word gets its commonest one in training."""

from collections.abc import Iterable

from rolecall.document import Frame, Kind, Sentence, make_predicate
from rolecall.systems.common.labels import commonest
from rolecall.systems.published.vectors import word_key

UsualSenses = dict[str, tuple[str | None, str | None, Kind | None]]
"""For each predicate word, its roleset, lemma and kind."""


def usual_senses(sentences: Iterable[Sentence]) -> UsualSenses:
    predicates = (frame.predicate for sentence in sentences for frame in sentence.frames)
    uses = commonest((word_key(p.text), (p.roleset, p.lemma, p.kind)) for p in predicates)
    return dict(reversed(uses))


def usual_frame(senses: UsualSenses, sentence: Sentence, index: int) -> Frame:
    """A frame with no arguments yet."""
    word = word_key(sentence.tokens[index].text)
    roleset, lemma, kind = senses.get(word, (f"{word}.01", word, None))
    predicate = make_predicate(sentence.tokens, index, roleset)
    predicate.lemma, predicate.kind = lemma, kind or "verb"
    return Frame(predicate, [])
