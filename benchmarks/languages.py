"""Roles, rolesets and predicates in other languages, on Universal Propositions and gold Polish.

Tokens and predicates are given. These files label each argument's head word, so a span is right if
it has the role and holds that head. German, Spanish and Chinese were labelled by projection from
English, which misses many arguments: they count ARG0 to ARG2, in the first 300 sentences that have
any. Polish was labelled by a person, counts all roles, and has only a test file. None of this data
may be trained on.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from rolecall.corpora.archives import Archive
from rolecall.document import Document, Frame, Sentence
from rolecall.formats.corpora.columns import TableFormat
from rolecall.formats.corpora.conllu import Conllu
from rolecall.formats.corpora.conllu_plus import PlusFormat
from rolecall.source import Source

UP = Archive("UniversalPropositions", "UP-1.0", "b955f2aa8295834fcd0256c131de641116a8443a")
POLISH = Archive(
    "UniversalPropositions", "GOLD_Polish-TrOntonotes", "7fbbc0f54a2105675f1c4103a35e466aaea1cf19"
)
CORE_ROLES = frozenset({"ARG0", "ARG1", "ARG2"})
SENTENCES = 300
LANGUAGES = {"dev": ("de", "es", "zh"), "test": ("de", "es", "zh", "pl")}
_FOLDERS = {"de": "UP_German", "es": "UP_Spanish-AnCora", "zh": "UP_Chinese"}


class Figures(NamedTuple):
    """Percentages."""

    precision: float
    recall: float
    f1: float
    roleset_coverage: float
    """Of the gold predicates, those that were given a roleset."""
    roleset_accuracy: float
    """Of those, the ones whose roleset is right."""
    lemma_accuracy: float
    """Of those, the ones whose roleset is right but for its number."""


def read(language: str, split: str, archives: Path | None) -> list[Document]:
    """Every sentence of a language's file, each as a document."""
    if language == "pl":
        table, files = PlusFormat(), POLISH.read_bytes(archives, r".*\.conllup")
    else:
        pattern = rf"{re.escape(_FOLDERS[language])}/.*-{split}\.conllu"
        table, files = TableFormat(Conllu()), UP.read_bytes(archives, pattern)
    ((name, data),) = files.items()
    documents = list(table.read(Source(Path(name), "utf-8", data=data)))
    for document in documents:
        document.language = language
    return documents


def load(
    language: str, split: str, archives: Path | None, count: int = SENTENCES
) -> list[Document]:
    """The sentences that are scored."""
    documents = read(language, split, archives)
    return [d for d in documents if any(_scored(f, language) for f in d.frames)][:count]


def record_of(gold: Document, *, predicates: bool = True) -> dict[str, object]:
    """What a labeller is given."""
    (sentence,) = gold.sentences
    given = [frame.predicate.index for frame in sentence.frames] if predicates else None
    return {"tokens": sentence.words, "predicates": given, "language": gold.language}


def score(gold: Sequence[Document], predicted: Iterable[Sentence]) -> Figures:
    """Compare sentences that were labelled with their predicates given."""
    counts: Counter[str] = Counter()
    for document, sentence in zip(gold, predicted, strict=True):
        frames = {frame.predicate.index: frame for frame in sentence.frames}
        for true in document.frames:
            heads = _scored(true, document.language)
            counts.update(predicates=1, gold=len(heads))
            if (frame := frames.get(true.predicate.index)) is None:
                continue
            for role, span in _scored(frame, document.language):
                held = next((h for h in heads if h[0] == role and h[1].start in span), None)
                counts.update(predicted=1, right=held is not None)
                if held:
                    heads.remove(held)
            if roleset := frame.predicate.roleset:
                wanted = true.predicate.roleset or ""
                is_same_lemma = roleset.partition(".")[0] == wanted.partition(".")[0]
                counts.update(named=1, rolesets=roleset == wanted, lemmas=is_same_lemma)
    return Figures(
        *_precision_recall_f1(counts["right"], counts["predicted"], counts["gold"]),
        _share(counts["named"], counts["predicates"]),
        _share(counts["rolesets"], counts["named"]),
        _share(counts["lemmas"], counts["named"]),
    )


def detection(gold: Sequence[Document], predicted: Iterable[Sentence]) -> tuple[float, ...]:
    """Precision, recall and F1 of the verbs that were found, which are what these files label.

    Projection misses many predicates too, so recall is the figure to trust.
    """
    counts: Counter[str] = Counter()
    for document, sentence in zip(gold, predicted, strict=True):
        true = {frame.predicate.index for frame in document.frames}
        kinds = {frame.predicate.index: frame.predicate.kind for frame in sentence.frames}
        found = {index for index, kind in kinds.items() if kind == "verb" or index in true}
        counts.update(right=len(found & true), predicted=len(found), gold=len(true))
    return _precision_recall_f1(counts["right"], counts["predicted"], counts["gold"])


def _scored(frame: Frame, language: str | None) -> list[tuple[str, range]]:
    arguments = [a for a in frame.arguments if language == "pl" or a.role in CORE_ROLES]
    return [(argument.role, range(*argument.tokens)) for argument in arguments]


def _precision_recall_f1(right: int, predicted: int, gold: int) -> tuple[float, float, float]:
    return _share(right, predicted), _share(right, gold), _share(2 * right, predicted + gold)


def _share(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0


def main() -> None:
    import harness

    import rolecall

    options = {
        "--model": {"default": harness.size("multilingual", "small")},
        "--split": {"choices": LANGUAGES, "default": "dev"},
        "--sentences": {"type": int, "default": SENTENCES},
        "--threads": {"type": int},
    }
    arguments = harness.start(__doc__, LANGUAGES["test"], options)
    labeler = rolecall.load(arguments.model, threads=arguments.threads)
    print(f"{'':12}{'roles':^21}{'rolesets':^21}{'predicates found':^21}")
    print(f"{'':5}{'count':>7}", *(f"{n:>6}" for n in "P R F1 given right lemma P R F1".split()))
    for language in LANGUAGES[arguments.split]:
        if language not in arguments.only:
            continue
        gold = load(language, arguments.split, arguments.archives, arguments.sentences)
        given, found = (
            [d.sentences[0] for d in labeler.pipe(record_of(g, predicates=has) for g in gold)]
            for has in (True, False)
        )
        figures = (*score(gold, given), *detection(gold, found))
        print(f"{language:5}{len(gold):7}", *(f"{value:6.1f}" for value in figures), flush=True)


if __name__ == "__main__":
    main()
