"""What the systems that encode a sentence once for each predicate have in common."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from rolecall.document import Sentence
from rolecall.systems.published.base import PublishedSystem, Query, sentence_windows


class PerPredicateSystem(PublishedSystem):
    """A recipe's `batch_size` counts predicates."""

    def instances(self, sentence: Sentence) -> list[Sentence]:
        every = [frame.predicate.index for frame in sentence.frames]
        return [replace(sentence, frames=[frame], predicates=every) for frame in sentence.frames]

    def cost(self, size: int) -> int:
        return 1


def queries_of(sentences: Iterable[tuple[str, Sentence]]) -> Iterator[Query]:
    for pair in sentences:
        predicates = set(pair[1].predicates or ())
        for text, sentence, tokens, owned in sentence_windows([pair]):
            yield from (Query(text, sentence, i, tokens) for i in owned if i in predicates)
