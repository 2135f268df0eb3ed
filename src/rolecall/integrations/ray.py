"""Labelling a Ray dataset, with one model in each actor."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

import msgspec

from rolecall.document import Document, check_length
from rolecall.errors import InputError, missing_extra
from rolecall.labeler import Labeler, load
from rolecall.runtime.folder import DEFAULT_MODEL

try:
    import pyarrow as pa
    from ray.data import ActorPoolStrategy, Dataset
except ModuleNotFoundError as error:
    raise missing_extra("ray", error) from None

__all__ = ["ENTITIES_TYPE", "FRAMES_TYPE", "label"]

_FRAMES, _ERROR, _ENTITIES = "frames", "frames_error", "entities"
_PLACE = [("text", pa.string()), ("start", pa.int32()), ("end", pa.int32())]
_PREDICATE = pa.struct(
    [
        ("index", pa.int32()),
        *_PLACE,
        *((name, pa.string()) for name in ("lemma", "roleset", "kind")),
        ("confidence", pa.float64()),
        ("particles", pa.list_(pa.struct([("index", pa.int32()), *_PLACE]))),
        ("factuality", pa.float64()),
        *((name, pa.list_(pa.string())) for name in ("verbnet", "framenet")),
    ]
)
_ARGUMENT = pa.struct(
    [
        ("role", pa.string()),
        *_PLACE,
        ("tokens", pa.list_(pa.int32())),
        ("head", pa.int32()),
        ("head_text", pa.string()),
        ("description", pa.string()),
        ("confidence", pa.float64()),
        ("thematic", pa.string()),
    ]
)
FRAMES_TYPE = pa.list_(
    pa.struct(
        [("sentence", pa.int32()), ("predicate", _PREDICATE), ("arguments", pa.list_(_ARGUMENT))]
    )
)
"""The type of the `frames` column, whatever a block's rows hold."""
ENTITIES_TYPE = pa.list_(
    pa.struct(
        [("name", pa.string()), ("type", pa.string()), ("mentions", pa.list_(pa.list_(pa.int32())))]
    )
)


def label(
    dataset: Dataset,
    column: str = "text",
    *,
    model: str | PathLike[str] = DEFAULT_MODEL,
    kinds: Iterable[str] | None = None,
    entities: bool = True,
    actors: int | None = None,
    batch_size: int = 1024,
) -> Dataset:
    """Add a `frames` column, and a `frames_error` column that says why a row was not labelled.

    Args:
        dataset: Its other columns are kept.
        column: Of text. A null gets null frames, and an empty text none.
        model: As for `rolecall.load`. A folder must have the same path on every node.
        kinds: The kinds of predicate to find.
        entities: Add an `entities` column, or `rolecall_entities` if the dataset has its own.
        actors: How many, of one core each. By default as many as the cluster has room for.
        batch_size: The rows that an actor takes at once, and labels again if it dies.
    """
    # Here, so that a bad model fails at once.
    labeler = load(model, kinds=kinds, trees=False, entities=entities, threads=1)
    return dataset.map_batches(
        _Actor,
        fn_constructor_args=(labeler, column),
        batch_format="pyarrow",
        batch_size=batch_size,
        compute=ActorPoolStrategy(size=actors) if actors else ActorPoolStrategy(min_size=1),
        num_cpus=1,
    )


class _Actor:
    def __init__(self, labeler: Labeler, column: str) -> None:
        self._labeler = labeler
        self._column = column

    def __call__(self, batch: pa.Table) -> pa.Table:
        names = batch.column_names
        if _FRAMES in names or _ERROR in names:
            raise InputError(f"the dataset already has a {_FRAMES} or {_ERROR} column; drop it")
        if self._column not in names:
            raise InputError(f"there is no column {self._column!r} among {names}")
        frames: list[Any] = [None] * len(batch)
        entities: list[Any] = [None] * len(batch)
        errors: list[str | None] = [None] * len(batch)
        texts = {}
        for row, cell in enumerate(batch[self._column]):
            try:
                if (value := cell.as_py()) is not None:
                    texts[row] = _text(value)
            except (InputError, UnicodeError) as error:
                errors[row] = str(error)
        for row, document in zip(texts, self._labeler.pipe(texts.values()), strict=True):
            frames[row] = _frames(document)
            entities[row] = msgspec.to_builtins(document.entities)
        if self._labeler.engine.finds_entities:
            name = f"rolecall_{_ENTITIES}" if _ENTITIES in names else _ENTITIES
            batch = batch.append_column(name, pa.array(entities, ENTITIES_TYPE))
        batch = batch.append_column(_FRAMES, pa.array(frames, FRAMES_TYPE))
        return batch.append_column(_ERROR, pa.array(errors, pa.string()))


def _text(value: object) -> str:
    text = value.decode("utf-8-sig") if isinstance(value, bytes) else value
    if not isinstance(text, str):
        raise InputError(f"expected text, not {type(value).__name__}")
    check_length(len(text))
    return text


def _frames(document: Document) -> list[dict[str, Any]]:
    frames = []
    for number, sentence in enumerate(document.sentences):
        for frame in msgspec.to_builtins(sentence.frames):
            for key in ("particles", "verbnet", "framenet"):
                frame["predicate"].setdefault(key, [])
            for argument in frame["arguments"]:
                head = argument.get("head")
                argument["head_text"] = None if head is None else sentence.tokens[head].text
            frames.append({"sentence": number, **frame})
    return frames
