"""What a system costs. Times are of one core's own work, which other programs shift least."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from huggingface_hub import try_to_load_from_cache

from rolecall.document import Document
from rolecall.labeler import Labeler
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.one_pass.adapter import HUB_FILE, PRETRAINED, Pretrained
from rolecall.training.timing import time_steps
from rolecall.training.trainer import Trainer

_TIMED_STEPS = 30


@contextmanager
def _one_core() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def label_on_one_core(labeler: Labeler, documents: Sequence[Document]) -> float:
    """Label in place, and return the sentences a second."""
    with _one_core():
        started = time.process_time()
        count = sum(len(document.sentences) for document in labeler.engine.stream(documents))
        return count / max(time.process_time() - started, 1e-9)


def training_on_one_core(trainer: Trainer) -> float:
    with _one_core():
        return time_steps(trainer, _TIMED_STEPS, time.process_time).minutes


def megabytes(folder: ModelFolder) -> float:
    """The model's files, with the encoder that it fetches and the tagger that it borrows."""
    settings, files = folder.config.settings, [folder.path / name for name in folder.config.sha256]
    fetched = None
    if PRETRAINED in folder.config.sha256:
        source = folder.read_json(PRETRAINED, Pretrained)
        fetched = try_to_load_from_cache(source.repository, HUB_FILE, revision=source.revision)
    elif (encoder := settings.get("encoder")) and Path(encoder).is_dir():
        fetched = str(Path(encoder, HUB_FILE))
    elif encoder:
        fetched = try_to_load_from_cache(encoder, HUB_FILE)
    files += [Path(fetched)] if isinstance(fetched, str) else []
    borrowed = megabytes(ModelFolder.find(settings["tagger"])) if "tagger" in settings else 0
    return borrowed + sum(path.stat().st_size for path in files) / 1e6
