"""The CoNLL shared tasks' corpora, from an owner's own copy. They cannot be downloaded."""

import gzip
import tempfile
import zlib
from itertools import zip_longest
from pathlib import Path

from rolecall.corpora.corpus import Corpus
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats.inputs import Inputs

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

    def sibling(kind: str) -> Path:
        return props.parent.parent / kind / props.name.replace(".props.", f".{kind}.")

    if not sibling("words").is_file():
        raise InputError(f"{sibling('words')} is missing; the task's README says how to make it")
    trees = [path for kind in ("synt", "synt.wsj", "synt.cha") if (path := sibling(kind)).is_file()]
    senses = [path for path in [sibling("senses")] if path.is_file()]
    files = [sibling("words"), *trees[:1], *senses, props]
    lines = []
    for number, cells in enumerate(zip_longest(*map(_lines, files), fillvalue=""), 1):
        if len({bool(cell.strip()) for cell in cells}) > 1:
            odd = next(
                f
                for f, c in zip(files, cells, strict=True)
                if bool(c.strip()) != bool(cells[-1].strip())
            )
            raise InputError.at(odd, number, f"its sentences do not line up with {props.name}")
        lines.append(" ".join(cells))
    with tempfile.TemporaryDirectory() as scratch:
        joined = Path(scratch, "joined")
        joined.write_text("\n".join(lines), "utf-8")
        try:
            return list(Inputs([joined], "conll05"))
        except InputError as error:
            raise InputError(str(error).replace(str(joined), str(props))) from None


def _lines(path: Path) -> list[str]:
    try:
        return gzip.decompress(path.read_bytes()).decode("utf-8-sig").splitlines()
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise InputError.at(path, None, error) from None
