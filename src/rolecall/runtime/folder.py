"""A model on disk: finding its folder, and checking that it is whole and of a known format."""

import hashlib
import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from rolecall.errors import ModelError

FORMAT_VERSION = 2
"""In version 1, no encoder took packed input or left its weights on the hub."""
CONFIG, CARD = "config.json", "README.md"
BUNDLED = Path(__file__).parent.parent / "weights"
DEFAULT_MODEL = "small"
DEFAULT_LANGUAGE = "en"

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")

Schema = TypeVar("Schema")


class Config(msgspec.Struct):
    format_version: int
    system: str
    name: str
    version: str
    settings: dict[str, Any]
    """The system's own."""
    sha256: dict[str, str]
    """Of each file. Damaged weights often still load, and would then label wrongly in silence."""
    language: str = DEFAULT_LANGUAGE
    """Chooses how raw text is split into sentences and tokens."""


class _Version(msgspec.Struct):
    format_version: Any


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    config: Config

    @classmethod
    def find(cls, model: str | PathLike[str]) -> "ModelFolder":
        """Open a bundled model by name, or a folder, or a repository on the Hugging Face hub."""
        bundled = bundled_names()
        if model in bundled:
            path = BUNDLED / model
        elif Path(model).is_dir():
            path = Path(model).resolve()
        elif (
            isinstance(model, str) and _HUB_ID.fullmatch(model) and not Path(model).parent.is_dir()
        ):
            path = _download(model)
        else:
            raise ModelError(
                f"{model} is neither a folder nor a bundled model ({', '.join(bundled)})"
            )
        return cls(path, _read_config(path / CONFIG))

    def file(self, name: str) -> Path:
        """The path of one of the model's files, once it is known to be intact."""
        path = self.path / name
        try:
            if checksum(path) != self.config.sha256.get(name):
                raise ModelError(f"{path}: damaged; it does not match the checksum in {CONFIG}")
        except OSError as error:
            raise ModelError(f"{path}: the model is incomplete ({error.strerror})") from None
        return path

    def read_json(self, name: str, schema: type[Schema]) -> Schema:
        return _decode(self.file(name), schema)

    def settings(self, schema: type[Schema]) -> Schema:
        try:
            return msgspec.convert(self.config.settings, schema)
        except msgspec.ValidationError as error:
            raise ModelError(f"{self.path / CONFIG}: in settings: {error}") from None


def bundled_names() -> list[str]:
    return sorted(config.parent.name for config in BUNDLED.glob(f"*/{CONFIG}"))


def _read_config(path: Path) -> Config:
    version = _decode(path, _Version).format_version
    if version not in range(1, FORMAT_VERSION + 1):
        raise ModelError(
            f"{path}: the model has format version {version}, and this rolecall reads versions "
            f"up to {FORMAT_VERSION}; upgrade rolecall, or train the model again"
        )
    return _decode(path, Config)


def _decode(path: Path, schema: type[Schema]) -> Schema:
    try:
        return msgspec.json.decode(path.read_text("utf-8-sig"), type=schema)
    except OSError as error:
        raise ModelError(f"{path}: not a rolecall model ({error.strerror})") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise ModelError(f"{path}: damaged, or not a rolecall model ({error})") from None


def _download(repository: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        config_path = Path(hf_hub_download(repository, CONFIG))
        # The snapshot's folder is named after its commit, which keeps the files of one revision.
        for name in _read_config(config_path).sha256:
            hf_hub_download(repository, name, revision=config_path.parent.name)
    except ModelError:
        raise
    except Exception as error:  # The hub's client passes on the errors of its HTTP library.
        raise ModelError(
            f"{repository} is not a folder, and cannot be fetched from the Hugging Face hub "
            f"({type(error).__name__})"
        ) from None
    return config_path.parent
