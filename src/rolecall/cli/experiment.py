"""`rolecall experiment`."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rolecall.cli import options
from rolecall.cli.console import Progress, say
from rolecall.cli.train import pytorch_needed
from rolecall.files import data_folder

if TYPE_CHECKING:
    from rolecall.replication.producing import Producer


def experiment(
    names: Annotated[
        list[str] | None,
        typer.Argument(help="By default all, or those that the --results folder lists."),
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
    corpus: Annotated[
        Path | None,
        typer.Option(
            help="In place of EWT and MASC: a folder with train, dev, test and perhaps test-ood "
            "files, or the name of a prepared one, such as conll05."
        ),
    ] = None,
    preset: Annotated[
        str, typer.Option(help="cpu, or paper for the published sizes and whole schedules.")
    ] = "cpu",
    seeds: Annotated[
        int | None,
        typer.Option(min=1, help="Train each model N times, and give means and deviations."),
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
    from rolecall.replication.corpora import Corpus
    from rolecall.replication.planning import Planner
    from rolecall.replication.running import Runner, listed_in

    found = Corpus.find(data or data_folder(), corpus)
    chosen = options.listed(names) or listed_in(results)
    planned = Planner(found, preset.lower(), seeds).plan(chosen, say)

    @cache
    def producer() -> "Producer":
        with pytorch_needed(threads):
            from rolecall.replication.producing import Producer
            from rolecall.replication.recipes import Recipes
            from rolecall.training.trainer import Observer
        recipes = Recipes(changes or (), vectors)
        observer = Observer(say, lambda done, status: progress.update(done, status))
        return Producer(found, runs, recipes, threads, device.value, observer)

    runner = Runner(found, results, runs, producer, say)
    runner.check(planned.values(), has_settings=bool(changes or vectors))
    for name, one in planned.items():
        with Progress() as progress:
            text = runner.run(name, one)
        print(f"{name}\n\n{text}", flush=True)
