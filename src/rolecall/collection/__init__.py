"""A folder's documents, entities and events, kept in one SQLite file."""

from rolecall.collection.reading import Collection, Records
from rolecall.collection.schema import is_collection

__all__ = ["Collection", "Records", "is_collection"]
