"""`rolecall convert`."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Annotated

import typer

from rolecall.cli import options
from rolecall.cli.console import Progress
from rolecall.cli.streams import Losses, check_output, open_output
from rolecall.cli.summary import counted, say_changes
from rolecall.collection import Collection
from rolecall.collection.writing import writing
from rolecall.document import Document, Sentence
from rolecall.errors import InputError
from rolecall.evaluation.scoring.matching import Unit
from rolecall.formats import registry
from rolecall.formats.corpora.losses import SPANS, growth_loss
from rolecall.formats.inputs import STANDARD_STREAM, Inputs
from rolecall.formats.outputs import Output, Piece
from rolecall.labeler import Labeler, load
from rolecall.rows import with_trees
from rolecall.source import Note
from rolecall.syntax.conversion import as_heads, as_spans
from rolecall.syntax.dependencies import has_tree
from rolecall.version import __version__


def convert(
    files: options.Files = None,
    input_format: options.CorpusFormat = None,
    output_format: options.OutputFormat = None,
    output: options.Output = None,
    unit: Annotated[
        options.UnitName | None,
        typer.Option(case_sensitive=False, help="Turn arguments into spans or heads, for JSONL."),
    ] = None,
    parse: Annotated[
        bool, typer.Option("--parse", help="Give English sentences without a tree a predicted one.")
    ] = False,
    encoding: options.Encoding = None,
    lemmas: options.Lemmas = None,
    rolesets: options.Rolesets = None,
    roles: options.Roles = None,
    min_confidence: options.MinConfidence = 0,
    happened: options.Happened = None,
    who: options.Who = None,
    about: options.About = None,
    duty: options.Duty = None,
    since: options.Since = None,
    until: options.Until = None,
    columns: options.Columns = None,
    sort: options.Sort = None,
) -> None:
    """Convert labelled data to another format, or ask it who did what, and when."""
    paths = files or [STANDARD_STREAM]
    # A database that merely lies in a folder is not read.
    is_named = registry.COLLECTION in (input_format, *map(registry.implied, paths))
    readers = registry.LABELLED_READERS if is_named else registry.CORPUS_READERS
    inputs = Inputs(paths, input_format, readers=readers, encoding=encoding, needs_words=parse)
    selection = options.selection(
        lemmas, rolesets, roles, min_confidence, happened, who, about, duty, since, until, columns
    )
    is_collection = inputs.formats == [registry.COLLECTION] and paths != [STANDARD_STREAM]
    default = "events" if is_collection else "jsonl"
    form = Output.chosen(output_format, output, default, selection, by_date=bool(sort))
    collection = Collection(inputs.source.name) if is_collection else None
    if collection and not form.kind:
        form = replace(form, selection=collection.resolved(selection))
    labeler = load(entities=False) if parse else None
    mixed = len(inputs.sources) > 1 or is_collection

    def pieces(documents: Iterable[Document], progress: Progress) -> Iterator[Piece]:
        changed = (
            _changed(document, inputs, form, labeler, unit, losses) for document in documents
        )
        for count, document in enumerate(with_trees(changed) if form.reads_trees else changed, 1):
            progress.update(None, f"{counted(count, 'record')} converted")
            yield form.piece(document)

    with Losses(form.name) as losses:
        if output and form.name == registry.COLLECTION:
            check_output(output, inputs.sources)
            settings = {"rolecall": __version__, "from": input_format, "unit": unit}
            with writing(output, settings) as writer, Progress() as progress:
                writer.follow(paths)
                for source, name in zip(inputs.sources, inputs.formats, strict=True):
                    if (stored := writer.wants(source.path)) is not None:
                        inputs.source = source
                        documents = islice(readers[name](source), stored, None)
                        for piece in pieces(documents, progress):
                            writer.add(source.path, piece.content)
                        writer.finish(source.path)
            say_changes(output, writer.counts)
            return
        with open_output(output, inputs.sources) as stream:
            if collection and form.kind and not unit:
                parts = collection.parts(form.kind, selection, by_date=form.sorts(stream))
                with closing(parts):
                    form.write_table(parts, stream, losses.note, mixed=mixed, is_sorted=True)
                return
            with Progress(enabled=not stream.isatty()) as progress:
                form.write(pieces(inputs, progress), stream, losses.note, mixed=mixed)


def _changed(
    document: Document,
    inputs: Inputs,
    form: Output,
    labeler: Labeler | None,
    unit: options.UnitName | None,
    losses: Losses,
) -> Document:
    """With the trees and in the unit that are asked for."""
    if document.text.strip() and not document.sentences and not document.model and form.dialect:
        raise inputs.error("this record has only text; `rolecall label` gives it frames")
    try:
        for sentence in document.sentences:
            if labeler and not has_tree(sentence.tokens):
                _add_tree(labeler, sentence)
            # The writer would find the same fault, but not know its line.
            if form.dialect and form.dialect.heads_only:
                as_heads(document.text, sentence)
        if unit:
            document.sentences = [
                _in_unit(document.text, sentence, unit.value, losses.note)
                for sentence in document.sentences
            ]
    except InputError as error:
        raise inputs.error(error) from None
    return document


def _add_tree(labeler: Labeler, sentence: Sentence) -> None:
    parsed = labeler.label_tokens(sentence.words, []).sentences[0]
    for token, guess in zip(sentence.tokens, parsed.tokens, strict=True):
        token.head, token.relation = guess.head, guess.relation


def _in_unit(text: str, sentence: Sentence, unit: Unit, note: Note) -> Sentence:
    if sentence.frames and sentence.heads_only != (unit == "heads"):
        note(SPANS if unit == "heads" else growth_loss(sentence))
    return (as_heads if unit == "heads" else as_spans)(text, sentence)
