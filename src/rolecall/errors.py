"""The errors that rolecall raises on purpose. Each message is fit to show to a user."""

from os import PathLike


class RolecallError(Exception):
    """Base class of every error that bad input, data or settings can cause."""


class InputError(RolecallError, ValueError):
    """Text, a record, a corpus or a recipe that cannot be used."""

    @classmethod
    def at(cls, source: str | PathLike[str], line: int | None, cause: object) -> "InputError":
        """An error that names the file and, where there is one, the line."""
        return cls(f"{source}: {cause}" if line is None else f"{source}, line {line}: {cause}")


class RowError(InputError):
    """A fault in one sentence. `row` counts its tokens, from which a reader finds the line."""

    def __init__(self, cause: str, row: int = 0) -> None:
        super().__init__(cause)
        self.row = row


class ModelError(RolecallError):
    """A model that cannot be found, read or run."""


def missing_extra(extra: str, error: ImportError) -> RolecallError:
    return RolecallError(
        f"this needs the '{extra}' extra ({error.name} is not installed). "
        f'In a clone of rolecall, run: pip install ".[{extra}]"'
    )
