"""Documents whose entities are given, and looking into a collection as an SQL tool would."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from rolecall import Entity
from rolecall.document import ReadFrom
from rolecall.formats.documents import jsonl


def with_entities(labeler, text, *entities, file=None):
    """An entity is its type, its name, and the other words that mention it."""
    document = labeler(text)
    document.entities = [
        Entity(
            names[0],
            kind,
            [list(found.span()) for found in re.finditer("|".join(map(re.escape, names)), text)],
        )
        for kind, *names in entities
    ]
    document.read_from = ReadFrom(file) if file else None
    return document


def save(path, *documents):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    jsonl.save(documents, Path(path))


def query(path, sql, *parameters):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql, parameters).fetchall()


def column(path, sql, *parameters):
    return [value for (value,) in query(path, sql, *parameters)]


def names_here():
    return sorted(path.name for path in Path().iterdir())
