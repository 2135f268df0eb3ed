"""The corpus that experiments train and test on: EWT with MASC, or a user's own."""

from dataclasses import dataclass, field
from pathlib import Path

from rolecall.corpora.corpus import sentences_of
from rolecall.corpora.licensed import OUT_OF_DOMAIN as OUT_OF_DOMAIN_SPLIT
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats.inputs import Inputs
from rolecall.replication.design import DEFAULT_CORPUS, DEV, OUT_OF_DOMAIN, TEST, Labelling
from rolecall.syntax.dependencies import has_tree


@dataclass
class Corpus:
    name: str
    train: Path
    """A prepared folder, or a file."""
    names: dict[str, str]
    """Its own name for each part that the catalogue names, if it has that part."""
    files: dict[str, Path]
    _read: dict[str, list[Document]] = field(default_factory=dict)

    @classmethod
    def find(cls, data: Path, own: Path | None) -> "Corpus":
        """`own` is a folder, or the name of one in `data`."""
        if own is not None:
            folder = own if own.is_dir() else data / own
            if folder.resolve() != (data / DEFAULT_CORPUS).resolve():
                return cls._in_folder(folder)
        parts = {part: data / f"{part}.jsonl" for part in (DEV, TEST, OUT_OF_DOMAIN)}
        return cls(DEFAULT_CORPUS, data / DEFAULT_CORPUS, {part: part for part in parts}, parts)

    @classmethod
    def _in_folder(cls, folder: Path) -> "Corpus":
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder; `rolecall data prepare` makes a corpus")
        train = _file_of(folder, "train")
        name = folder.resolve().name
        name += "-own" * (name == DEFAULT_CORPUS)  # Its runs must not pass for those on EWT.
        corpus = cls(name, folder if train.name == "train.jsonl" else train, {}, {})
        splits = {DEV: "dev", TEST: "test"}
        if any(folder.glob(f"{OUT_OF_DOMAIN_SPLIT}.*")):
            splits[OUT_OF_DOMAIN] = OUT_OF_DOMAIN_SPLIT
        for part, split in splits.items():
            corpus.names[part] = f"{name}/{split}"
            corpus.files[f"{name}/{split}"] = _file_of(folder, split)
        return corpus

    @property
    def is_default(self) -> bool:
        return self.name == DEFAULT_CORPUS

    @property
    def titles(self) -> dict[str, str]:
        """Of its two test sets."""
        titles = ("EWT test", "MASC") if self.is_default else ("Test", "Out of domain")
        return dict(zip(("test", "other"), titles, strict=True))

    def gold(self, part: str) -> list[Document]:
        if part not in self._read:
            if not (path := self.files[part]).is_file():
                raise InputError(
                    f"{path} is missing; run `rolecall data prepare {path.parent.name}`, "
                    "or give a --corpus of your own"
                )
            documents = list(Inputs([path], needs_words=True))
            if not any(document.frames for document in documents):
                raise InputError.at(path, None, "there are no gold frames to score against")
            self._read[part] = documents
        return self._read[part]

    def lacks(self, labelling: Labelling) -> str | None:
        """What a labelling of the catalogue needs and this corpus, judged by dev, does not have."""
        if self.is_default:
            return None
        sentences, model = list(sentences_of(self.gold(self.names[DEV]))), labelling.run.model
        tokens = [token for sentence in sentences for token in sentence.tokens]
        has_phrases = any(sentence.constituents for sentence in sentences)
        of_heads = model == "dependency-lstm"
        of_phrases = model == "features" or "syntax" in dict(labelling.constraints)
        is_missing = {
            f"a {OUT_OF_DOMAIN_SPLIT} file": labelling.corpus not in self.names,
            "spans": not of_heads and any(sentence.heads_only for sentence in sentences),
            "constituency trees": of_phrases and not has_phrases,
            "trees": model == "lisa" and not (has_phrases or has_tree(tokens)),
            "parts of speech": of_heads and not any(token.pos for token in tokens),
            "lemmas": of_heads and not any(token.lemma for token in tokens),
        }
        return next(filter(is_missing.get, is_missing), None)


def _file_of(folder: Path, split: str) -> Path:
    if (prepared := folder / f"{split}.jsonl").is_file():
        return prepared
    if len(found := sorted(folder.glob(f"{split}.*"))) != 1:
        raise InputError(
            f"{folder} must have one file named {split}, with its format's extension, "
            f"and has {len(found)}"
        )
    return found[0]
