"""Training a head for a model, and writing that model's folder with the head in it."""

import shutil
import tempfile
import time
import warnings
from pathlib import Path

import msgspec
import numpy as np
import onnx
import torch

from rolecall.entities.features import COLUMNS, TRAITS, LinkInput
from rolecall.errors import InputError, ModelError
from rolecall.labeler import Device, load
from rolecall.runtime.coreference import DESCRIPTION, FILES, NETWORK
from rolecall.runtime.folder import CARD, CONFIG, DEFAULT_LANGUAGE, ModelFolder, checksum
from rolecall.systems.coreference.network import CoreferenceNetwork
from rolecall.training.coreference.examples import encode, read_chains
from rolecall.training.coreference.trainer import HeadTrainer, summary
from rolecall.training.data import DataPlan
from rolecall.training.recipe import Recipe
from rolecall.training.trainer import Observer

_SECTION = "\n## Entities\n"
_SMALLEST_HALVED = 1000


def train_head(
    recipe: Recipe,
    plan: DataPlan,
    start: ModelFolder,
    out: Path,
    observer: Observer,
    *,
    max_minutes: float | None = None,
    threads: int | None = None,
    device: Device = "cpu",
) -> str:
    """Write `start` with a new head into `out`, and return what its card says of the head."""
    began = time.monotonic()
    if start.config.language != DEFAULT_LANGUAGE:
        raise ModelError(f"{start.path}: entities are for models of English only")
    if out.is_dir() and any(out.iterdir()) and not (out / CONFIG).is_file():
        raise InputError(f"{out} has other files than a model's; give --out a new folder")
    labeler = load(start.path, entities=False, threads=threads, device=device)
    if not labeler.engine.annotator.gives_trees or start.config.system != "one-pass":
        raise ModelError(f"{start.path}: entities need a one-pass model with dependency trees")
    documents = read_chains(plan, observer.message)
    observer.message(f"Encoding {sum(map(len, documents)):,} documents.")
    train, dev = (list(encode(labeler, part)) for part in documents)
    if not train:
        raise InputError("the training documents have no noun or pronoun")
    trainer = HeadTrainer(recipe, train, dev, device)
    seconds = max_minutes and max(60 * max_minutes - (time.monotonic() - began), 1)
    scores = trainer.fit(observer, seconds)
    corpora = ", ".join(f"`{path.name}`" for path in plan.data)
    note = (
        f"A head over the frozen encoder, trained on {len(train):,} documents from {corpora}. "
        f"On dev: {summary(scores)}."
    )
    publish(trainer, start, out, note)
    return note


def model_name(recipe: Recipe, start: ModelFolder) -> str:
    """Records name their model, so one with another head must not pass for the first."""
    return f"{start.config.name.removesuffix(f'-{recipe.name}')}-{recipe.name}"


def publish(trainer: HeadTrainer, start: ModelFolder, out: Path, note: str) -> None:
    out.mkdir(parents=True, exist_ok=True)
    # A model already in `out` is replaced only by one that has loaded.
    with tempfile.TemporaryDirectory(dir=out, prefix=".export-") as name:
        staged = Path(name)
        for path in start.path.iterdir():
            if path.name in start.config.sha256 or path.suffix in (".json", ".md"):
                shutil.copyfile(path, staged / path.name)
        export(trainer.network, staged / NETWORK)
        (staged / DESCRIPTION).write_bytes(msgspec.json.encode(trainer.description))
        checksums = start.config.sha256 | {file: checksum(staged / file) for file in FILES}
        config = msgspec.structs.replace(
            start.config, name=model_name(trainer.recipe, start), sha256=checksums
        )
        (staged / CONFIG).write_bytes(msgspec.json.format(msgspec.json.encode(config)) + b"\n")
        card = (staged / CARD).read_text("utf-8") if (staged / CARD).is_file() else ""
        before, _, old = card.partition(_SECTION)
        after = "".join(old.partition("\n## ")[1:])
        (staged / CARD).write_text(f"{before}{_SECTION}\n{note}\n{after}", "utf-8")
        load(staged, threads=1)
        for path in sorted(staged.iterdir(), key=lambda path: path.name == CONFIG):
            path.replace(out / path.name)


class _Final(torch.nn.Module):
    """The network, with only the outputs that labelling reads."""

    def __init__(self, network: CoreferenceNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, *arrays: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self.network(*arrays)[:2])


def export(network: CoreferenceNetwork, path: Path) -> None:
    count = 5
    example = (
        torch.zeros(count, len(network.mean)),
        *(torch.zeros(count, width, dtype=torch.int64) for width in (TRAITS, len(COLUMNS), 3)),
    )
    free = {name: {0: "mentions"} for name in LinkInput._fields}
    free["antecedents"][1] = "candidates"
    with warnings.catch_warnings(action="ignore"):  # They are about PyTorch's own insides.
        # The newer exporter unrolls a GRU, which fixes the number of mentions.
        torch.onnx.export(
            _Final(network).cpu().eval(),
            example,
            path,
            input_names=list(LinkInput._fields),
            output_names=["types", "links"],
            dynamic_axes=free,
            opset_version=17,
            dynamo=False,
        )
    _halve(path)


def _halve(path: Path) -> None:
    """Store the larger weights in 16 bits. ONNX Runtime widens them once, as it loads."""
    model = onnx.load(path)
    for constant in model.graph.initializer:
        values, name = onnx.numpy_helper.to_array(constant), constant.name
        if values.dtype == np.float32 and values.ndim > 1 and values.size >= _SMALLEST_HALVED:
            constant.CopyFrom(
                onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half")
            )
            widen = onnx.helper.make_node(
                "Cast", [constant.name], [name], to=onnx.TensorProto.FLOAT
            )
            model.graph.node.insert(0, widen)
    onnx.save(model, path)
