"""What a run tells its user: each fault as it comes, and at the end what was read."""

from collections import Counter, defaultdict
from enum import StrEnum
from pathlib import Path

from rolecall.cli.console import say
from rolecall.errors import InputError

_FAULTS_LISTED = 100
_NAMES_LISTED = 10


class OnError(StrEnum):
    fail = "fail"
    skip = "skip"
    stop = "stop"


class Summary:
    def __init__(self, on_error: OnError) -> None:
        self.documents = self.faults = 0
        self.stops = on_error is OnError.stop
        self._on_error = on_error
        self._unlabelled = Counter[str]()
        self._places = defaultdict[str, list[str]](list)

    @property
    def has_failed(self) -> bool:
        return self.faults > 0 and self._on_error is not OnError.skip

    def fault(self, error: InputError) -> None:
        """Of a bad record or file."""
        if self.stops:
            raise error
        self.faults += 1
        if self._on_error is OnError.skip:
            say(f"rolecall: skipped {error}")
        elif self.faults <= _FAULTS_LISTED:
            say(f"rolecall: {error}")
        elif self.faults == _FAULTS_LISTED + 1:
            say("rolecall: there are more faults; --on-error skip lists them all")

    def count(self, passed_over: tuple[str, str] | None) -> None:
        """Of a document, with its place and the reason if it was given no frames."""
        self.documents += 1
        if passed_over:
            place, reason = passed_over
            self._unlabelled[reason] += 1
            if self._unlabelled[reason] <= _NAMES_LISTED:
                self._places[reason].append(place)

    def say_unlabelled(self) -> None:
        if total := self._unlabelled.total():
            say(f"rolecall: {counted(total, 'document')} got no frames")
        for reason, count in self._unlabelled.items():
            more = f" and {count - _NAMES_LISTED:,} more" * (count > _NAMES_LISTED)
            say(f"rolecall:   {'; '.join(self._places[reason])}{more}: {reason}")


def say_changes(path: Path, counts: Counter[str]) -> None:
    """How a collection's files have changed."""
    kinds = ("new", "changed", *["resumed"] * bool(counts["resumed"]), "gone", "unchanged")
    say(f"rolecall: files in {path}: {', '.join(f'{counts[kind]:,} {kind}' for kind in kinds)}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
