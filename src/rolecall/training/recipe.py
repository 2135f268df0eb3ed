"""Recipes: TOML files that say which system to train, and how."""

import tomllib
from collections.abc import Iterable
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field
from msgspec.inspect import StructType, Type, UnionType, type_info

from rolecall.errors import InputError
from rolecall.runtime.folder import DEFAULT_LANGUAGE
from rolecall.source import Source
from rolecall.systems import table
from rolecall.systems.system import System

BUNDLED = Path(__file__).parent / "recipes"
_BUNDLED = {path.stem: path for path in BUNDLED.glob("*.toml")}

DEFAULT_PRESET = "cpu"
RECIPE = "recipe.json"
"""In a model folder, every setting of its run."""

Share = Annotated[float, Meta(ge=0, le=1)]


class Noise(Struct, forbid_unknown_fields=True):
    """The share of training sentences rewritten in each style."""

    speech: Share = 0
    headline: Share = 0
    lower_case: Share = 0
    upper_case: Share = 0
    no_final_stop: Share = 0
    construction: Share = 0
    """Terse commands, datives, odd names and the like, where the sentence allows one."""
    word_order: Share = 0
    """Phrases moved across their heads, as in other languages."""


class Schedule(Struct, forbid_unknown_fields=True):
    epochs: Annotated[int, Meta(ge=1)]
    batch_size: Annotated[int, Meta(ge=1)]
    """In the system's unit, padding included."""
    warmup_epochs: Annotated[float, Meta(ge=0)] = 0
    decay_epochs: Annotated[float, Meta(ge=0)] = 0
    """The rate falls to zero over these last epochs. Until then it stays at its peak."""
    warmup_steps: Annotated[int, Meta(ge=1)] | None = None
    """In their place: the rate rises over these steps, then falls as one over the step's root."""
    patience: Annotated[int, Meta(ge=1)] | None = None
    """The run stops once dev has not improved for this many epochs."""
    gradient_norm: Annotated[float, Meta(gt=0)] = 1.0
    rate_scale: Annotated[float, Meta(gt=0)] = 1.0
    """Multiplies each of the system's learning rates."""
    replay_ratio: Annotated[float, Meta(ge=0)] = 2.0
    """How many sentences an epoch replays for each of its own."""
    own_replay: bool = False
    """With `--init` and no `--replay`: replay the model's own labels of some bundled text."""
    least_sentences: Annotated[int, Meta(ge=0)] = 0
    """Fewer training sentences than this are repeated to fill an epoch."""
    keep: Literal["best", "last"] = "best"
    """Which epoch's weights are exported: the best on dev, or the last."""
    example_share: Share = 0
    """How much of the corpus's `examples.jsonl` each epoch mixes in."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    noise: Noise = field(default_factory=Noise)


class Teaching(Struct, forbid_unknown_fields=True):
    share: Share
    """How much of what the teacher labelled each epoch mixes in."""
    most_sentences: Annotated[int, Meta(ge=1)] | None = None
    """Caps the teacher's time: it reads only this many of the examples and unlabelled text."""
    choose: Literal["random", "doubted"] = "random"
    """Which ones: any, or those that the model of `--init` is least sure of."""


class Card(Struct, forbid_unknown_fields=True):
    """What the model card says that training cannot measure."""

    summary: str = ""
    data: str = ""
    licence: str = (
        "Not stated. The licences of the training data, and of any model or word vectors that it "
        "began from or was taught by, may apply."
    )
    weaknesses: list[str] = []


class Recipe(Struct, forbid_unknown_fields=True):
    name: str
    system: str
    model: dict[str, Any]
    training: Schedule
    version: str = "1"
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    fine_tuning: Schedule | None = None
    """Takes the place of `training` in a run that starts from a trained model."""
    teaching: Teaching | None = None
    """Makes it a recipe for distillation, which needs a teacher."""
    card: Card = field(default_factory=Card)
    language: str = DEFAULT_LANGUAGE

    def system_class(self) -> type[System]:
        found: type[System] = table.system_class(self.system)
        return found

    def settings(self) -> Struct:
        schema = self.system_class().Settings
        _check_keys(self.model, type_info(schema), "model")
        try:
            return msgspec.convert(self.model, schema)
        except msgspec.ValidationError as error:
            raise InputError(f"in [model]: {error}") from None


def load_recipe(name: str, preset: str = DEFAULT_PRESET, changes: Iterable[str] = ()) -> Recipe:
    """Read a bundled recipe by name, or a TOML file. Each change is like `model.layers=2`."""
    overrides = list(map(_change, changes))
    path = _BUNDLED.get(name, Path(name))
    if not path.is_file() and (entry := table.find_system(name)) and entry.recipe:
        path = entry.recipe
    if not path.is_file():
        names = ", ".join(sorted(_BUNDLED))
        raise InputError(f"{name} is neither a recipe file nor a bundled recipe ({names})")
    text = Source(path).read(1 << 20)
    try:
        tables = _tables(text)
        presets = msgspec.convert(tables.pop("presets", {}), dict[str, dict[str, Any]])
        if preset not in (presets := {DEFAULT_PRESET: {}} | presets):
            raise InputError(f"there is no preset {preset!r}; choose from {', '.join(presets)}")
        tables = reduce(_merged, [presets[preset], *overrides], tables)
        _check_keys(tables, type_info(Recipe))
        recipe = msgspec.convert(tables, Recipe)
        recipe.settings()
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, InputError) as error:
        raise InputError.at(path, None, error) from None
    return recipe


def _check_keys(table: object, schema: Type, *path: str) -> None:
    """msgspec would refuse the same keys, but without saying which are valid."""
    for option in schema.types if isinstance(schema, UnionType) else [schema]:
        if isinstance(option, StructType) and isinstance(table, dict):
            fields = {field.encode_name: field.type for field in option.fields}
            for key, value in table.items():
                if key not in fields:
                    where = f" in [{'.'.join(path)}]" if path else ""
                    raise InputError(
                        f"unknown field `{key}`{where}; choose from {', '.join(sorted(fields))}"
                    )
                _check_keys(value, fields[key], *path, key)


def bundled_tables() -> list[dict[str, Any]]:
    """Those of each bundled recipe, as it is and under each of its presets."""
    recipes = [_tables(path.read_text("utf-8")) for path in _BUNDLED.values()]
    presets = [_merged(t, preset) for t in recipes for preset in t.get("presets", {}).values()]
    return recipes + presets


def _tables(text: str) -> dict[str, Any]:
    """A recipe's tables, over those of any bundled recipe that it extends."""
    if "extends" not in (tables := tomllib.loads(text)):
        return tables
    if (name := str(tables.pop("extends"))) not in _BUNDLED:
        raise InputError(f"extends must be one of {', '.join(sorted(_BUNDLED))}, not {name!r}")
    return _merged(_tables(_BUNDLED[name].read_text("utf-8")), tables)


def _change(text: str) -> dict[str, Any]:
    keys, is_assignment, written = (part.strip() for part in text.partition("="))
    if not is_assignment:
        raise InputError(f"--set takes KEY=VALUE, such as training.epochs=5, not {text!r}")
    try:
        value = tomllib.loads(f"value = {written}")["value"]
    except tomllib.TOMLDecodeError:
        value = written  # A shell strips the quotes from a path or a name.
    first, *rest = keys.split(".")
    return {first: reduce(lambda inner, key: {key: inner}, reversed(rest), value)}


def _merged(tables: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    both = [k for k in changes if isinstance(tables.get(k), dict) and isinstance(changes[k], dict)]
    return tables | changes | {key: _merged(tables[key], changes[key]) for key in both}
