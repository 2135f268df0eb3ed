"""`rolecall convert`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from rolecall.cli import options
from rolecall.cli.console import Progress
from rolecall.cli.streams import Losses, open_output
from rolecall.document import Document, Sentence
from rolecall.errors import InputError
from rolecall.evaluation.scoring.matching import Unit
from rolecall.formats.corpora.losses import SPANS, growth_loss
from rolecall.formats.inputs import STANDARD_STREAM, Inputs
from rolecall.formats.outputs import Output
from rolecall.labeler import Labeler, load
from rolecall.source import Note
from rolecall.syntax.conversion import as_heads, as_spans
from rolecall.syntax.dependencies import has_tree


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
) -> None:
    """Convert labelled data from one format to another, and say what is lost."""
    inputs = Inputs(files or [STANDARD_STREAM], input_format, encoding=encoding, needs_words=parse)
    form = Output.chosen(output_format, output, "jsonl")
    selection = options.selection(lemmas, rolesets, roles, min_confidence, happened)
    labeler = load(trees=True) if parse else None

    def documents() -> Iterator[Document]:
        for count, document in enumerate(inputs, 1):
            if document.text.strip() and not document.sentences and form.dialect:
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
            progress.update(None, f"{count:,} records converted")
            yield document

    with (
        Losses(form.name) as losses,
        open_output(output, inputs.sources) as stream,
        Progress(enabled=not stream.isatty()) as progress,
    ):
        form.write(documents(), stream, losses.note, selection, mixed=len(inputs.sources) > 1)


def _add_tree(labeler: Labeler, sentence: Sentence) -> None:
    parsed = labeler.label_tokens(sentence.words, []).sentences[0]
    for token, guess in zip(sentence.tokens, parsed.tokens, strict=True):
        token.head, token.relation = guess.head, guess.relation


def _in_unit(text: str, sentence: Sentence, unit: Unit, note: Note) -> Sentence:
    if sentence.frames and sentence.heads_only != (unit == "heads"):
        note(SPANS if unit == "heads" else growth_loss(sentence))
    return (as_heads if unit == "heads" else as_spans)(text, sentence)
