"""`rolecall evaluate`."""

import json
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated, Any

import typer

from rolecall.cli import options
from rolecall.cli.console import Progress
from rolecall.cli.figures import coreference_lines, percentage_lines, tally_lines
from rolecall.corpora.corpus import first_sentences
from rolecall.document import Document
from rolecall.entities.gold import marked_entities
from rolecall.errors import InputError, ModelError
from rolecall.evaluation import labelling
from rolecall.evaluation.parses import Parses
from rolecall.formats.inputs import Inputs
from rolecall.labeler import load
from rolecall.runtime.folder import DEFAULT_MODEL
from rolecall.views.terminal import printable


class Start(StrEnum):
    tokens = "tokens"
    sentences = "sentences"
    documents = "documents"


_INPUTS = {
    "tokens": "gold tokens",
    "sentences": "each sentence's raw text",
    "documents": "each document's raw text",
}


def evaluate(
    file: options.Gold,
    form: options.CorpusFormat = None,
    models: options.Models = None,
    constraints: options.Constraints = None,
    syntax: options.SyntaxOption = None,
    parse_file: options.ParseFile = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Score the first N sentences.")] = None,
    predicates: Annotated[
        options.Predicates | None,
        typer.Option(case_sensitive=False, help="By default given, unless the input is raw text."),
    ] = None,
    start: Annotated[
        Start,
        typer.Option(
            "--input",
            case_sensitive=False,
            help="Give the model gold tokens, or the raw text of sentences or of documents.",
        ),
    ] = Start.tokens,
    argument_threshold: options.ArgumentThreshold = None,
    newlines: options.NewlinesOption = options.NewlinesName.auto,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    device: options.DeviceOption = options.DeviceName.cpu,
) -> None:
    """Label a gold corpus and score the result."""
    if predicates is options.Predicates.given and start is not Start.tokens:
        raise InputError("predicates can be given only with --input tokens")
    given = start is Start.tokens and predicates is not options.Predicates.predicted
    inputs = Inputs([file], form, "jsonl", encoding=encoding, needs_words=True)

    def gold() -> Iterator[Document]:
        has_labels = False
        for document in first_sentences(inputs, limit):
            if limit and document.sentences:
                _drop_mentions_after(document, document.sentences[-1].end)
            has_labels = has_labels or bool(document.frames or marked_entities(document))
            yield document
        if not has_labels:
            raise InputError.at(file, None, "there are no gold frames or chains to score against")

    labeler = load(
        models or DEFAULT_MODEL,
        constraints=options.constraints(constraints),
        syntax=options.syntax(syntax, parse_file),
        threads=threads,
        device=device.value,
        argument_threshold=argument_threshold,
        newlines=newlines.value,
    )
    parses = Parses(parse_file, encoding) if parse_file else None
    with Progress() as progress:
        result = labelling.evaluate(
            labeler,
            gold(),
            "given" if given else "predicted",
            start.value,
            lambda _: progress.count_sentences(1),
            parses,
        )
    if parses and not limit:
        parses.check_used_up()
    if not (
        result.scores.predicates.gold
        or result.coreference.documents
        or result.labelled_attachment.total
    ):
        raise ModelError(f"{labeler.model.name} gives no entities, and {file} has no frames")
    figures = {"model": {"name": labeler.model.name, "version": labeler.model.version}}
    figures |= result.to_dict()
    print(json.dumps(figures, indent=2) if as_json else "\n".join(_table(figures)))


def _drop_mentions_after(document: Document, end: int) -> None:
    document.entities, document.clusters = marked_entities(document), None
    for entity in document.entities or ():
        entity.mentions = [mention for mention in entity.mentions if mention[1] <= end]


def _table(figures: dict[str, Any]) -> Iterator[str]:
    yield printable("Model {name}, version {version}".format_map(figures["model"]))
    if figures["sentences"]:
        yield from _sentence_lines(figures)
    yield from coreference_lines(figures["coreference"])
    yield figures["signature"]


def _sentence_lines(figures: dict[str, Any]) -> Iterator[str]:
    yield (
        f"{figures['sentences']:,} sentences, from {_INPUTS[figures['input']]}, "
        f"predicates {figures['predicates']}\n"
    )
    found = figures["predicate_detection"] if figures["predicates"] == "predicted" else None
    has_frames = (
        figures["predicate_detection"]["correct"] + figures["predicate_detection"]["missed"]
    )
    rows = {"Arguments": figures, "Predicates": found} if has_frames else {}
    rows |= {"Tokens": figures["tokenising"], "Sentences": figures["sentence_splitting"]}
    if any(rows.values()):
        yield from tally_lines("", rows)
    yield from percentage_lines(
        {
            "Roleset accuracy": figures["roleset_accuracy"],
            "Head-word accuracy": figures["head_accuracy"],
            "Attachment, unlabelled": figures["unlabelled_attachment"],
            "Attachment, labelled": figures["labelled_attachment"],
            "Perfect frames": figures["perfect"],
        }
    )
