"""Frames as HTML: a page that works offline, and a notebook's display."""

import base64
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import msgspec

from rolecall.document import Document, Sentence
from rolecall.lexicon.descriptions import GENERAL
from rolecall.source import Note, ignore
from rolecall.tables.columns import predicate_words
from rolecall.tables.selection import Selection
from rolecall.views import drawing
from rolecall.views.bundling import bundle
from rolecall.views.outline import Outline, OutlinedSentence, outline
from rolecall.views.pages import template
from rolecall.views.reading import is_right_to_left, reading
from rolecall.views.titles import Titles

_SCRIPT = Path(__file__).with_name("scripts") / "exported.js"
_UNSAFE_IN_DATA = re.compile("[<\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_HELPERS = {
    "runs": drawing.runs,
    "arcs": drawing.arcs,
    "predicate_words": predicate_words,
    "reading": reading,
    "is_right_to_left": is_right_to_left,
}


def write(
    documents: Iterable[Document],
    stream: BinaryIO,
    note: Note = ignore,
    selection: Selection | None = None,
) -> None:
    titles = Titles()

    def selected(document: Document) -> Outline:
        if not selection:
            return outline(document, titles.of(document))
        starts = {frame.predicate.start for frame in selection.apply(document).frames}
        return outline(document, titles.of(document), starts)

    write_page(map(selected, documents), stream, str(selection) if selection else "")


def write_page(outlines: Iterable[Outline], stream: BinaryIO, filters: str) -> None:
    """`filters` says in words what was left out, if anything."""
    script = bundle(_SCRIPT)
    for part in template("file.html").generate(
        outlines=(each for each in outlines if each.passages),
        filters=filters,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data_block=_data_block,
        sentence_of=_sentence_of,
        roles=list(GENERAL.items()),
        **_HELPERS,
    ):
        stream.write(part.encode())


def notebook_view(document: Document) -> str:
    title = Titles().of(document)
    return template("notebook.html").render(document=document, title=title, **_HELPERS)


def _sentence_of(passage: OutlinedSentence) -> Sentence:
    sentence = msgspec.json.decode(passage.sentence, type=Sentence)
    sentence.frames = passage.frames
    return sentence


def _data_block(content: Outline) -> str:
    """JSON that cannot end its script element, nor move the cursor of a terminal."""
    json = msgspec.json.encode(content).decode()
    return _UNSAFE_IN_DATA.sub(lambda found: f"\\u{ord(found[0]):04x}", json)
