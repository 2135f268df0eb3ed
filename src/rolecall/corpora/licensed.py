"""The CoNLL shared tasks' corpora, from an owner's own copy. They cannot be downloaded."""

from collections.abc import Iterator
from itertools import product, zip_longest
from pathlib import Path

from rolecall.corpora.corpus import Corpus
from rolecall.document import MAX_CHARACTERS, Document
from rolecall.errors import InputError
from rolecall.formats.corpora.columns import TableFormat
from rolecall.formats.corpora.conll05 import Conll05
from rolecall.formats.inputs import Inputs
from rolecall.source import Source

OUT_OF_DOMAIN = "test-ood"


def conll05(folder: Path | None) -> Corpus:
    """From `conll05st-release`, once its `words` folders have been filled from the treebank."""
    corpus = Corpus()
    parts = {"train": "train", "dev": "devel", "test": "test.wsj", OUT_OF_DOMAIN: "test.brown"}
    for split, part in parts.items():
        for props in _find(folder, f"{part}/props/*.props.gz", split):
            corpus.splits.setdefault(split, []).extend(_join_columns(props))
    return corpus


def conll09(folder: Path | None) -> Corpus:
    """From the folder of one language, such as `CoNLL2009-ST-English`."""
    (train, *others) = _find(folder, "CoNLL2009-ST-*-train.txt", "train")
    if others:
        raise InputError(f"{folder} has several languages; give the folder of one")
    language = train.name.split("-")[2]
    names = {
        "train": f"{language}-train",
        "dev": f"{language}-development",
        "test": f"evaluation-{language}",
        OUT_OF_DOMAIN: f"evaluation-{language}-ood",
    }
    corpus = Corpus()
    for split, name in names.items():
        if files := _find(folder, f"CoNLL2009-ST-{name}.txt", split):
            corpus.splits[split] = list(Inputs(files[:1], "conll09"))
    return corpus


def conll12(folder: Path | None) -> Corpus:
    """From the English `*gold_conll` files that the task's scripts make of OntoNotes 5."""
    corpus, files = Corpus(), "data/english/annotations/**/*gold_conll"
    for split, part in (("train", "train"), ("dev", "development")):
        corpus.splits[split] = list(Inputs(_find(folder, f"{part}/{files}", split), "conll12"))
    # Where both exist, `test` is a larger set than the one that published scores use.
    test = _find(folder, f"conll-2012-test/{files}") or _find(folder, f"test/{files}", "test")
    corpus.splits["test"] = list(Inputs(test, "conll12"))
    return corpus


def _find(folder: Path | None, pattern: str, split: str = OUT_OF_DOMAIN) -> list[Path]:
    """Only the out-of-domain test set may be missing."""
    if folder is None:
        raise InputError("this corpus is licensed by the LDC; give your copy with --from FOLDER")
    found = sorted(folder.rglob(pattern))
    if not found and split != OUT_OF_DOMAIN:
        raise InputError(f"{folder} has no {pattern} for the {split} set")
    return found


def _join_columns(props: Path) -> list[Document]:
    """Paste a section's words, tree and senses beside its props, and read the result."""
    part, section = props.parent.parent, props.name.removesuffix(".props.gz")

    def column(kind: str) -> list[Path]:
        """A test set's one file of props goes with files that are named for their sections."""
        for folder, number, ending in product((kind, "*"), ("", ".[0-9][0-9]"), ("", ".wsj")):
            if found := sorted(part.glob(f"{folder}/{section}{number}.{kind}{ending}.gz")):
                return found
        return []

    if not (words := column("words")):
        missing = part / "words" / f"{section}.words.gz"
        raise InputError(f"{missing} is missing; the task's README says how to make it")
    trees = column("synt") or column("synt.cha")
    columns = list(filter(None, [words, trees, column("senses"), [props]]))
    lines = []
    for number, cells in enumerate(zip_longest(*map(_lines, columns), fillvalue=""), 1):
        for files, cell in zip(columns, cells, strict=True):
            if bool(cell.strip()) != bool(cells[-1].strip()):
                cause = f"its sentences do not line up with {props.name}"
                raise InputError.at(" + ".join(map(str, files)), number, cause)
        lines.append(" ".join(cells))
    joined = Source(props.with_suffix(""), data="\n".join(lines).encode())
    return list(TableFormat(Conll05()).read(joined))


def _lines(files: list[Path]) -> Iterator[str]:
    return (line for file in files for _, line in Source(file).lines(MAX_CHARACTERS))
