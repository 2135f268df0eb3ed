"""The public functions that make rows, from our documents or spaCy's.

They stand above the labeller, so that they can ask it for the trees that a document lacks.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache
from itertools import groupby
from typing import Any, TypedDict, Unpack

from msgspec.structs import replace

from rolecall.collection import Records
from rolecall.document import Document, Sentence, Token, keep_frames
from rolecall.errors import InputError
from rolecall.labeler import Labeler, load
from rolecall.lang.languages import is_english
from rolecall.syntax.dependencies import has_tree
from rolecall.tables.columns import Row
from rolecall.tables.selection import Names, Selection
from rolecall.tables.tables import rows_of, table_rows

Documents = Document | Iterable[Document] | Any
"""One document or many. Each may also be a spaCy `Doc` that the component has labelled."""

_UNIVERSAL_TAGS = frozenset("ADJ ADP ADV AUX DET NOUN NUM PRON PROPN PUNCT VERB".split())


class Filters(TypedDict, total=False):
    """The tests that `select` describes."""

    lemma: Names
    roleset: Names
    role: Names
    min_confidence: float
    happened: Names
    who: Names
    about: Names
    duty: Names
    since: str | int | date | None
    until: str | int | date | None


def argument_rows(
    documents: Documents, *, columns: Names = None, **filters: Unpack[Filters]
) -> Iterator[Row]:
    """A row for each argument, with its frame and its record's keys, for `pandas.DataFrame`.

    It takes the filters of `select`. `columns` names the only columns to give, in order.
    """
    return _rows("arguments", documents, Selection.of(columns=columns, **filters))


def event_rows(
    documents: Documents, *, columns: Names = None, **filters: Unpack[Filters]
) -> Iterator[Row]:
    """A row for each event: who did what and when, whether it happened, who says so and who must.

    It takes the filters of `select`. `columns` names the only columns to give, in order.
    """
    return _rows("events", documents, Selection.of(columns=columns, **filters))


def triple_rows(
    documents: Documents, *, columns: Names = None, **filters: Unpack[Filters]
) -> Iterator[Row]:
    """A row for each triple: its `subject`, `relation` and `objects`, and whether it `happened`.

    The filters of `select` apply to the event that a triple comes from.
    """
    return _rows("triples", documents, Selection.of(columns=columns, **filters))


def entity_rows(
    documents: Documents, *, columns: Names = None, **filters: Unpack[Filters]
) -> Iterator[Row]:
    """A row for each entity that a document names, with its other names and its counts.

    With filters, only those that take part in the events that pass.
    """
    return _rows("entities", documents, Selection.of(columns=columns, **filters))


def select(document: Document, **filters: Unpack[Filters]) -> Document:
    """The document with only the frames that pass every test given. Letter case is ignored.

    The others move to each sentence's `context`, so the rows of those that stay do not change.

    Args:
        document: A labelled document. It is not changed.
        lemma: One or several, in any form: "acquired" finds "acquire" and "acquisition" too.
        roleset: One or several, such as "buy.01".
        role: One or several, all of which the frame must have.
        min_confidence: The least confidence of the predicate.
        happened: One or several of "yes", "no", "future" and "unsure", as `event_rows` gives them.
        who: One or several names, of which the doer must have one.
        about: One or several names, of which any participant must have one.
        duty: One or several, such as "must" and "must not".
        since: The earliest date, such as 2031, "2031-03" or "4 March 2031".
        until: The latest date. 2031 takes in all of that year.
    """
    selection = Selection.of(**filters)
    if selection.reads_events:
        (document,) = with_trees([document])
    return selection.apply(document)


def with_trees(documents: Iterable[Document], labeler: Labeler | None = None) -> Iterator[Document]:
    """The documents, with a copy in the place of each English one that lacks a tree.

    The default model gives the copy its trees, and the entities, tags and lemmas that it lacks.
    The frames stay. The model's frames for other predicates become their `context`, as a corpus
    may label only verbs and an earlier release's filters kept nothing of what they left out.
    """
    for lacks_trees, run in groupby(documents, _lacks_trees):
        yield from _parsed(run, labeler) if lacks_trees else run  # noqa: B031


def _lacks_trees(document: Document) -> bool:
    has_unread_clusters = document.clusters and document.entities is None
    is_ready = all(map(_is_ready, document.sentences)) and not has_unread_clusters
    return is_english(document.language) and not is_ready


def _is_ready(sentence: Sentence) -> bool:
    """The rules read Universal Dependencies with Penn tags. CoNLL-2009 has other trees."""
    tokens = sentence.tokens
    is_universal = has_tree(tokens) and any(token.relation == "root" for token in tokens)
    return not tokens or (is_universal and all(map(_penn_tag, tokens)))


def _penn_tag(token: Token) -> str | None:
    return None if token.pos in _UNIVERSAL_TAGS else token.pos


def _parsed(documents: Iterable[Document], labeler: Labeler | None) -> Iterator[Document]:
    engine = (labeler or _default_labeler()).engine
    waiting: deque[Document] = deque()

    def tokens_alone() -> Iterator[Document]:
        for document in documents:
            waiting.append(document)
            sentences = [
                Sentence(s.start, s.end, [Token(t.text, t.start, t.end) for t in s.tokens])
                for s in document.sentences
            ]
            yield engine.prepare(replace(document, sentences=sentences))

    for parsed in engine.stream(tokens_alone(), trees=True):
        document = waiting.popleft()
        sentences = list(map(_with_tree, document.sentences, parsed.sentences))
        entities = parsed.entities if document.entities is None else document.entities
        yield replace(document, sentences=sentences, entities=entities)


def _with_tree(sentence: Sentence, parsed: Sentence) -> Sentence:
    if _is_ready(sentence):
        return sentence
    tokens = [
        replace(guess, lemma=token.lemma or guess.lemma, pos=_penn_tag(token) or guess.pos)
        for token, guess in zip(sentence.tokens, parsed.tokens, strict=True)
    ]
    given = {frame.predicate.index for frame in sentence.frames + sentence.context}
    others = [
        frame for frame in parsed.frames + parsed.context if frame.predicate.index not in given
    ]
    whole = replace(sentence, tokens=tokens, context=sentence.context + others)
    return keep_frames(whole, lambda _: True)


@cache
def _default_labeler() -> Labeler:
    return load(trees=True)


def _rows(kind: str, documents: Documents, selection: Selection) -> Iterator[Row]:
    if isinstance(documents, Records) and documents.whole:  # SQL can answer.
        return rows_of(kind, documents.whole.parts(kind, selection), selection.columns)
    many = _many(documents)
    if kind != "arguments" or selection.reads_events:
        many = with_trees(many)
    return table_rows(kind, many, selection)


def _many(documents: Any) -> Iterator[Document]:
    is_one = isinstance(documents, Document | str) or _is_spacy(documents)
    for item in [documents] if is_one else documents:
        if _is_spacy(item):
            from rolecall.integrations.spacy import as_document  # Only spaCy's users have spaCy.

            item = as_document(item)
        elif not isinstance(item, Document):
            kind = type(item).__name__
            raise InputError(f"rows are made from labelled documents, not {kind}; label it first")
        yield item


def _is_spacy(item: object) -> bool:
    return type(item).__module__.startswith("spacy.tokens.")
