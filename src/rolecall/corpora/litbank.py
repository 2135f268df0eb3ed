"""LitBank: the openings of 100 novels, with the chains of their people, places and vehicles."""

from pathlib import Path, PurePosixPath

from rolecall.corpora.archives import NOVELS
from rolecall.corpora.corpus import Corpus
from rolecall.document import Document, Entity, document_of_words
from rolecall.entities.gold import PARTIAL
from rolecall.errors import InputError

# ACE's types, by the nearest of GUM's.
_TYPES = {"PER": "person", "ORG": "organization", "VEH": "object"}
_TYPES |= dict.fromkeys(("FAC", "GPE", "LOC"), "place")
_SPLITS = ("dev", "test", *["train"] * 8)


def build(folder: Path | None) -> Corpus:
    """LitBank has ten folds and no one split. Of each ten by name, one is dev and one is test."""
    files = NOVELS.read(folder, r"coref/tsv/.*\.(?:ann|txt)")
    corpus = Corpus()
    for number, path in enumerate(path for path in files if path.endswith(".ann")):
        name = PurePosixPath(path).stem.removesuffix("_brat")
        if (text := files.get(path.removesuffix("ann") + "txt")) is None:
            corpus.losses["documents with no words"].append(name)
            continue
        document = document_of_words(line.split(" ") for line in text.splitlines() if line)
        for sentence in document.sentences:
            sentence.partial = True
        document.id = name
        document.extra[PARTIAL] = True
        try:
            document.entities = _entities(document, files[path])
        except (ValueError, LookupError):
            raise InputError(f"{path}: its mentions do not fit its text") from None
        corpus.splits[_SPLITS[number % len(_SPLITS)]].append(document)
    return corpus


def _entities(document: Document, annotations: str) -> list[Entity]:
    rows = [line.split("\t") for line in annotations.splitlines()]
    chains = {row[1]: row[2] for row in rows if row[0] == "COREF"}
    # GUM's chains take in predicatives and appositions, which LitBank links in another way.
    chains |= {r[1]: chains[r[2]] for r in rows if r[0] in ("COP", "APPOS") and r[2] in chains}
    entities: dict[str, Entity] = {}
    for _, name, *places, _, kind, _ in (row for row in rows if row[0] == "MENTION"):
        first_sentence, first, last_sentence, last = map(int, places)
        start = document.sentences[first_sentence].tokens[first].start
        end = document.sentences[last_sentence].tokens[last].end
        entity = entities.setdefault(chains.get(name, name), Entity(None, _TYPES[kind], []))
        entity.mentions.append([start, end])
    for entity in entities.values():
        entity.mentions.sort()
    return sorted(entities.values(), key=lambda entity: entity.mentions[0])
