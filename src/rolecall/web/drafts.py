"""Documents as the viewer sends them back: corrected, and with what is checked and shown."""

import msgspec

from rolecall.document import Document, Sentence, check_document, link_sentences
from rolecall.errors import InputError

CHECKED = "checked_sentences"
"""The key of a record that lists the places of the sentences that a person has checked."""


class DraftPassage(msgspec.Struct):
    sentence: Sentence
    checked: bool = False
    shown: list[int] | None = None
    """The tokens of the predicates that pass the filters, or None if the sentence is not shown."""


class Draft(msgspec.Struct):
    record: str
    passages: list[DraftPassage]

    def document(self) -> Document:
        try:
            document = Document.from_dict(msgspec.json.decode(self.record))
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"not a valid record: {error}") from None
        document.sentences = [passage.sentence for passage in self.passages]
        check_document(document)
        link_sentences(document)
        return document

    def shown_starts(self) -> set[int]:
        """Where the predicates that are shown start in the text."""
        return {
            frame.predicate.start
            for passage in self.passages
            for frame in passage.sentence.frames
            if frame.predicate.index in (passage.shown or ())
        }


def take_checked(document: Document) -> set[int]:
    """Take the places of the checked sentences out of the record's keys."""
    try:
        places = msgspec.convert(document.extra.get(CHECKED), set[int])
    except msgspec.ValidationError:
        return set()
    del document.extra[CHECKED]
    return places & set(range(len(document.sentences)))
