"""Options that several commands share."""

import codecs
from enum import StrEnum
from typing import Annotated

import typer

from rolecall.labeler import Device


class DeviceName(StrEnum):
    cpu = "cpu"
    cuda = "cuda"

    @property
    def device(self) -> Device:
        return "cuda" if self is DeviceName.cuda else "cpu"


class Predicates(StrEnum):
    given = "given"
    predicted = "predicted"


def _text_encoding(name: str) -> str:
    try:
        "text".encode(name)
    except LookupError:
        raise typer.BadParameter(f"{name!r} is not a text encoding") from None
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


Model = Annotated[
    str, typer.Option("--model", "-m", help="A bundled model's name, a folder or a hub id.")
]
Threads = Annotated[
    int | None, typer.Option(min=1, max=1024, help="How many cores to use. By default all.")
]
DeviceOption = Annotated[DeviceName, typer.Option(case_sensitive=False, help="Where to compute.")]
Encoding = Annotated[str, typer.Option(callback=_text_encoding, help="The input's encoding.")]
