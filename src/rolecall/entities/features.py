"""The arrays that the coreference head reads, under PyTorch or ONNX Runtime alike."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rolecall.entities.mentions import Mention
from rolecall.lang.en import referring

Integers = NDArray[np.int64]
Floats = NDArray[np.float32]

NO_ANTECEDENT = -1
BLOCK, OVERLAP = 512, 128
"""A long document is read so many mentions at a time, of which the first were read before."""
TRAITS = 5
COLUMNS = (
    *("token", "sentence", "quotation", "governor", "second_governor", "third_governor"),
    *("whole", "first", "last", "initials"),
)
"""What the head compares of two mentions. The last four are strings, by number."""

_NEAREST, _NAMES, _NAMESAKES = 36, 10, 2


class LinkInput(NamedTuple):
    states: NDArray[np.floating]  # [mentions, 2 * width]
    traits: Integers  # [mentions, TRAITS], into the head's vocabulary
    columns: Integers  # [mentions, COLUMNS]
    antecedents: Integers  # [mentions, candidates], into the mentions, or NO_ANTECEDENT

    @classmethod
    def of(
        cls, mentions: Sequence[Mention], states: NDArray[np.floating], vocabulary: dict[str, int]
    ) -> "LinkInput":
        traits = [vocabulary.get(trait, 0) for mention in mentions for trait in _traits(mention)]
        strings: dict[object, int] = {}
        rows = [
            (
                m.token,
                m.sentence,
                m.quotation,
                *m.governors,
                *[strings.setdefault(key, len(strings)) for key in _keys(m)],
            )
            for m in mentions
        ]
        columns = np.array(rows, np.int64)
        antecedents = _antecedents(mentions, columns[:, COLUMNS.index("last")].tolist())
        return cls(states, np.array(traits, np.int64).reshape(-1, TRAITS), columns, antecedents)


def mention_states(mentions: dict[int, Mention], states: Floats) -> Floats:
    """For each of a sentence's mentions, its head's state beside the mean of its tokens'."""
    means = states[[mention.core.start for mention in mentions.values()]]
    for row, mention in enumerate(mentions.values()):
        if (size := len(core := mention.core)) > 1:
            means[row] = np.add.reduce(states[core.start : core.stop]) / size
    return np.concatenate([states[list(mentions)], means], axis=1)


def trait_vocabulary(mentions: Iterable[Mention], fewest: int) -> list[str]:
    """The traits that are common enough to learn. The first entry stands for all others."""
    counts = Counter(trait for mention in mentions for trait in _traits(mention))
    return ["", *sorted(trait for trait, count in counts.items() if count >= fewest)]


def _traits(mention: Mention) -> tuple[str, ...]:
    word = "" if mention.form == "name" else mention.key
    return (
        f"{mention.form} {mention.tag} {min(len(mention.words), 3)}",
        f"relation {mention.relation}",
        f"opener {mention.opener}",
        f"word {word}",
        f"clause {bool(mention.quotation):d}{mention.speaks:d}{mention.is_predicate:d}",
    )


def _keys(mention: Mention) -> tuple[str, ...]:
    words = mention.words
    return " ".join(words), words[0], mention.key, initials(words) or f"#{mention.token}"


def initials(words: Sequence[str]) -> str:
    if len(words) < 2:
        return ""
    return "".join(word[:1] for word in words if word not in referring.JOINERS)


def _antecedents(mentions: Sequence[Mention], last_words: list[int]) -> Integers:
    """The nearest mentions; then, from before those, the nearest names and same last words."""
    count = len(mentions)
    places = np.arange(count)[:, None]
    nearest: Integers = (places - np.arange(1, min(_NEAREST, count) + 1)).clip(NO_ANTECEDENT)
    if count <= _NEAREST + 1:
        return nearest
    far = np.full((count, _NAMES + _NAMESAKES), NO_ANTECEDENT)
    names: dict[int, int] = {}  # The latest name with each last word, the latest last.
    namesakes: dict[int, list[int]] = {}
    for index in range(_NEAREST + 1, count):
        passed = index - _NEAREST - 1
        word = last_words[passed]
        namesakes.setdefault(word, []).append(passed)
        if mentions[passed].form == "name":
            names.pop(word, None)
            names[word] = passed
            if len(names) > _NAMES:
                del names[next(iter(names))]
        found = [
            *dict.fromkeys([*names.values(), *namesakes.get(last_words[index], ())[-_NAMESAKES:]])
        ]
        far[index, : len(found)] = found
    return np.concatenate([nearest, far], axis=1)
