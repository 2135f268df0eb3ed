"""`rolecall experiment`."""

from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from rolecall.cli import options
from rolecall.cli.console import Progress, say
from rolecall.cli.train import pytorch_needed
from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.files import data_folder
from rolecall.formats.documents import jsonl
from rolecall.formats.inputs import Inputs


def experiment(
    names: Annotated[
        list[str] | None, typer.Argument(help="Which experiments. By default all.")
    ] = None,
    results: Annotated[
        Path, typer.Option(help="Settings and predictions. What is there is not made again.")
    ] = Path("runs/results"),
    runs: Annotated[
        Path, typer.Option(help="Where models, tables and labelled records go.")
    ] = Path("runs"),
    data: Annotated[
        Path | None, typer.Option(help="A folder with ewt and masc. By default the data folder.")
    ] = None,
    vectors: Annotated[
        Path | None, typer.Option(help="A GloVe or word2vec text file, of 100 values a word.")
    ] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option(
            "--set", help="Change every recipe, as in seed=1, or one, as in lisa:model.layers=8."
        ),
    ] = None,
    threads: options.Threads = None,
    device: options.DeviceOption = options.DeviceName.cpu,
) -> None:
    """Test published findings: train, label and write a table. It resumes where it stopped."""
    from rolecall.experiments.catalogue import EXPERIMENTS, Labelling
    from rolecall.experiments.comparing import compare
    from rolecall.experiments.results import Result
    from rolecall.experiments.tables import Outcome, table

    chosen = options.listed(names) or list(EXPERIMENTS)
    if unknown := [name for name in chosen if name not in EXPERIMENTS]:
        raise InputError(f"no experiment {unknown[0]!r}; choose from {', '.join(EXPERIMENTS)}")
    folder = data or data_folder()
    rows = [row for name in chosen for row in EXPERIMENTS[name].rows]
    corpora = {labelling.corpus for row in rows for labelling in row.labellings}
    for corpus in sorted(corpora):
        if not (path := folder / f"{corpus}.jsonl").is_file():
            raise InputError(f"{path} is missing; run `rolecall data prepare {path.parent.name}`")

    @cache
    def gold(corpus: str) -> list[Document]:
        return list(Inputs([folder / f"{corpus}.jsonl"], "jsonl"))

    def produce(labelling: Labelling) -> Result:
        with pytorch_needed(threads):
            from rolecall.experiments.producing import Producer
            from rolecall.training.trainer import Observer
        with Progress() as progress:
            observer = Observer(say, progress.update)
            make = Producer(folder, runs, vectors, changes or (), threads, device.value, observer)
            return make(labelling, gold(labelling.corpus))

    def outcome(labelling: Labelling) -> Outcome:
        path, truth = results / f"{labelling.name}.json.xz", gold(labelling.corpus)
        if path.is_file():
            say(f"Using {path}.")
        else:
            produce(labelling).save(path)
        result = Result.load(path, truth)
        jsonl.save(predicted := result.documents(truth), runs / f"{labelling.name}.jsonl")
        return Outcome(truth, predicted, result)

    for made in (results, runs):
        made.mkdir(parents=True, exist_ok=True)
    for name in chosen:
        one = EXPERIMENTS[name]
        outcomes = {labelling: outcome(labelling) for r in one.rows for labelling in r.labellings}
        text = table(one, outcomes)
        if "errors" in one.columns:
            text += "\n" + compare(one, outcomes, folder, runs / name)
        (runs / f"{name}.md").write_text(text, "utf-8")
        print(f"{name}\n\n{text}", flush=True)
