"""Semantic role labelling: who did what to whom, when and where.

>>> import rolecall
>>> frame = rolecall.load()("Mia sold her bike.").frames[0]
>>> frame.predicate.roleset, [(argument.role, argument.text) for argument in frame.arguments]
('sell.01', [('ARG0', 'Mia'), ('ARG1', 'her bike')])

The names in `__all__` are the public interface. The modules beneath may change.
"""

from rolecall.document import (
    Argument,
    Document,
    Entity,
    Frame,
    Particle,
    Predicate,
    Sentence,
    Token,
)
from rolecall.errors import InputError, ModelError, RolecallError
from rolecall.evaluation.scoring.report import score
from rolecall.formats.inputs import read
from rolecall.labeler import Labeler, load
from rolecall.rows import argument_rows, entity_rows, event_rows, select, triple_rows
from rolecall.version import __version__ as __version__
from rolecall.views.html import notebook_view

__all__ = [
    "Argument",
    "Document",
    "Entity",
    "Frame",
    "InputError",
    "Labeler",
    "ModelError",
    "Particle",
    "Predicate",
    "RolecallError",
    "Sentence",
    "Token",
    "argument_rows",
    "entity_rows",
    "event_rows",
    "load",
    "read",
    "score",
    "select",
    "triple_rows",
]

# A notebook asks the document for its view, and the views lie above the document.
Document._repr_html_ = notebook_view  # type: ignore[attr-defined]
