"""`rolecall train`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from rolecall.cli import options
from rolecall.cli.console import Progress, say
from rolecall.errors import InputError, missing_extra
from rolecall.files import data_folder
from rolecall.runtime.folder import DEFAULT_MODEL, ModelFolder
from rolecall.systems.table import COREFERENCE


@contextmanager
def pytorch_needed(threads: int | None) -> Iterator[None]:
    """Set PyTorch up for training, around the imports that need the extra."""
    # Batches come in more shapes than oneDNN keeps compiled kernels for by default.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "4096")
    try:
        import torch

        if threads:
            torch.set_num_threads(threads)
        yield
    except ModuleNotFoundError as error:
        raise missing_extra("train", error) from None


def train(
    recipe: Annotated[str, typer.Argument(help="A TOML file, or a bundled name such as small.")],
    data: Annotated[
        list[Path] | None,
        typer.Option(
            help="A prepared corpus, or labelled files or folders. Repeat it to mix several. "
            "By default EWT in the data folder, or for entities GUM, LitBank and GAP."
        ),
    ] = None,
    dev: Annotated[
        Path | None, typer.Option(help="Held-out sentences to score. By default from --data.")
    ] = None,
    parses: Annotated[
        list[Path] | None,
        typer.Option(help="A CoNLL-U file with trees for the training sentences of each --data."),
    ] = None,
    form: options.CorpusFormat = None,
    preset: Annotated[
        str, typer.Option(help="For a published system: cpu, or paper for the published sizes.")
    ] = "cpu",
    changes: options.Changes = None,
    init: Annotated[
        str | None, typer.Option(help="Fine-tune this model, or train entities over it.")
    ] = None,
    replay: Annotated[
        Path | None, typer.Option(help="A corpus to sample each epoch, so as not to forget it.")
    ] = None,
    teacher: Annotated[
        list[str] | None,
        typer.Option(help="The model that a distilling recipe learns from. Repeat it for several."),
    ] = None,
    unlabelled: Annotated[
        list[Path] | None,
        typer.Option(help="Text for the teacher to label: files, or a prepared folder."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="The model folder to write. By default runs/NAME."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Keep the first N sentences of train and of dev only.")
    ] = None,
    max_minutes: Annotated[
        float | None, typer.Option(help="Fit the schedule to this time, not to a number of epochs.")
    ] = None,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    device: options.DeviceOption = options.DeviceName.cpu,
) -> None:
    """Train a model, or resume its run, and export it."""
    if max_minutes is not None and not 0 < max_minutes < float("inf"):
        raise InputError("--max-minutes must be a number above zero")
    with pytorch_needed(threads):
        import onnx  # noqa: F401 (needed only at export, which is too late to learn that it is missing)

        from rolecall.training.data import DataPlan
        from rolecall.training.fine_tuning import is_fine_tuning, tuned_name
        from rolecall.training.publish import publish
        from rolecall.training.recipe import load_recipe
        from rolecall.training.teaching import Teacher
        from rolecall.training.trainer import Observer, Trainer

        settings = load_recipe(recipe, preset.lower(), changes or ())
    if settings.system == COREFERENCE:
        from rolecall.training.coreference.publish import model_name, train_head

        if parses or replay or teacher or unlabelled:
            raise InputError("entities take none of --parses, --replay, --teacher and --unlabelled")
        start = ModelFolder.find(init or DEFAULT_MODEL)
        out = out or Path("runs", model_name(settings, start))
        corpora = data or [data_folder() / name for name in ("gum", "litbank", "gap")]
        with Progress() as progress:
            note = train_head(
                settings,
                DataPlan(corpora, dev, None, form, encoding, limit),
                start,
                out,
                Observer(say, progress.update),
                max_minutes=max_minutes,
                threads=threads,
                device=device.value,
            )
        say(f"Wrote {out}. {note}")
        return
    fine_tuning = is_fine_tuning(settings, init)
    if fine_tuning and settings.fine_tuning:
        for change in filter(lambda change: change.startswith("training."), changes or ()):
            say(f"--set {change} changes nothing: fine-tuning follows the table [fine_tuning].")
    out = out or Path("runs", tuned_name(settings) if fine_tuning else settings.name)
    corpora = data or [data_folder() / "ewt"]
    plan = DataPlan(corpora, dev, replay, form, encoding, limit, unlabelled or (), parses or ())
    with Progress() as progress:
        trainer = Trainer(
            settings,
            plan,
            out,
            init=init,
            teacher=Teacher(teacher, threads, device.value) if teacher else None,
            max_minutes=max_minutes,
            device=device.value,
            observer=Observer(say, progress.update),
        )
        trainer.fit()
    say("Exporting the model.")
    scores = publish(trainer, out).scores
    scored = "dev" if trainer.data.has_dev else "its training data"
    say(
        f"Wrote {out}. Its argument F1 on {scored}, predicates given, is {scores.arguments.f1:.2f}."
    )
