"""Preparing a named corpus into a folder of records."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from rolecall.corpora import ewt, frames, gap, gum, licensed, litbank, masc, unlabelled
from rolecall.corpora.corpus import EXAMPLES, Corpus, sentences_of
from rolecall.errors import InputError
from rolecall.files import replacing
from rolecall.formats.documents import jsonl
from rolecall.lexicon import rolesets

FORMAT_VERSION = 1
REPORT_NAME = "report.json"


class Counts(msgspec.Struct):
    documents: int
    sentences: int
    tokens: int
    predicates: int


class Report(msgspec.Struct):
    """What a prepared folder holds, and what did not join."""

    format_version: int
    corpus: str
    splits: dict[str, Counts]
    rolesets: int
    left_out: dict[str, list[str]]


def _ewt_with_examples(archives: Path | None) -> Corpus:
    corpus, frame_files = ewt.build(archives), frames.build(archives)
    corpus.rolesets = frame_files.rolesets
    corpus.losses.update(frame_files.losses)
    corpus.splits[EXAMPLES] = frame_files.splits["train"]
    return corpus


BUILDERS: dict[str, Callable[[Path | None], Corpus]] = {
    "ewt": _ewt_with_examples,
    "masc": masc.build,
    "masc-text": unlabelled.masc_text,
    "open-text": unlabelled.open_text,
    "frames": frames.build,
    "gum": gum.build,
    "litbank": litbank.build,
    "gap": gap.build,
    "conll05": licensed.conll05,
    "conll09": licensed.conll09,
    "conll12": licensed.conll12,
}


def prepare(name: str, archives: Path | None, out: Path, say: Callable[[str], None]) -> Report:
    """Build a corpus from the archives in a folder, or from downloads, and write it to `out`."""
    if name not in BUILDERS:
        raise InputError(f"there is no corpus {name!r}; choose from {', '.join(BUILDERS)}")
    say(f"Preparing {name} from {archives or 'its pinned downloads'}.")
    corpus = BUILDERS[name](archives)
    out.mkdir(parents=True, exist_ok=True)
    counts = {}
    for split, documents in corpus.splits.items():
        jsonl.save(documents, out / f"{split}.jsonl")
        sentences = list(sentences_of(documents))
        counts[split] = Counts(
            len(documents),
            len(sentences),
            sum(len(sentence.tokens) for sentence in sentences),
            sum(len(sentence.frames) for sentence in sentences),
        )
    if corpus.rolesets:
        rolesets.save_rolesets(corpus.rolesets, out / rolesets.FILE_NAME)
    report = Report(FORMAT_VERSION, name, counts, len(corpus.rolesets), dict(corpus.losses))
    with replacing(out / REPORT_NAME) as scratch:
        scratch.write_bytes(msgspec.json.format(msgspec.json.encode(report)))
    return report
