"""Gathering the prose of a file that keeps its own characters, markup and all, as its text."""

from dataclasses import dataclass, field

from rolecall.layout import Block, Layout, Newlines


@dataclass
class Prose:
    """Hears of the stretches to read, in order. What lies between two in a block is skipped."""

    newlines: Newlines
    _blocks: list[Block] = field(default_factory=list)
    _skips: list[tuple[int, int]] = field(default_factory=list)
    _literals: list[tuple[int, int]] = field(default_factory=list)
    _is_open: bool = False

    def keep(self, start: int, end: int, *, is_code: bool = False) -> None:
        if start >= end:
            return
        if is_code:
            self._literals.append((start, end))
        if self._is_open:
            block = self._blocks[-1]
            if block.end < start:
                self._skips.append((block.end, start))
            self._blocks[-1] = block._replace(end=end)
        else:
            self._blocks.append(Block(start, end, self.newlines))
        self._is_open = True

    def join_lines(self) -> None:
        """The open block has shown that its lines are wrapped."""
        if self._is_open:
            self._blocks[-1] = self._blocks[-1]._replace(newlines="join")

    def end_block(self) -> None:
        self._is_open = False

    @property
    def layout(self) -> Layout:
        return Layout(self._blocks, self._skips, self._literals)
