"""GAP: passages of Wikipedia, each with one pronoun and two names that it may stand for."""

import csv
from pathlib import Path

from rolecall.corpora.archives import Archive
from rolecall.corpora.corpus import Corpus
from rolecall.document import Document, Entity
from rolecall.entities.gold import PRONOUN
from rolecall.errors import InputError

GAP = Archive(
    "google-research-datasets", "gap-coreference", "83135f26025cdd705c04f77e940d0c9201116b80"
)
_FILES = {"train": "development", "dev": "validation", "test": "test"}


def build(folder: Path | None) -> Corpus:
    """The pronoun shares an entity with the name that it stands for. Nothing else is labelled."""
    files = GAP.read(folder, r"gap-\w+\.tsv")
    corpus = Corpus()
    for split, name in _FILES.items():
        if (table := files.get(f"gap-{name}.tsv")) is None:
            raise InputError(f"the {GAP.name} archive has no gap-{name}.tsv")
        for row in csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
            try:
                corpus.splits[split].append(_document(row))
            except (ValueError, LookupError, TypeError):
                corpus.losses["passages whose offsets are wrong"].append(str(row.get("ID")))
    return corpus


def _document(row: dict[str, str]) -> Document:
    def mention(column: str) -> list[int]:
        start = int(row[f"{column}-offset"])
        if not row["Text"].startswith(row[column], start):
            raise ValueError(column)
        return [start, start + len(row[column])]

    pronoun = mention("Pronoun")
    entities = [Entity(None, "person", [pronoun])]
    for column in "AB":
        if row[f"{column}-coref"].upper() == "TRUE":
            entities[0].mentions = sorted([*entities[0].mentions, mention(column)])
        else:
            entities.append(Entity(None, "person", [mention(column)]))
    return Document(row["Text"], id=row["ID"], extra={PRONOUN: pronoun}, entities=entities)
