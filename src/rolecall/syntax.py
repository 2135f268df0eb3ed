"""What a dependency tree says about spans."""

from collections.abc import Sequence

from rolecall.document import ROOT, Token
from rolecall.errors import InputError


def depths(tokens: Sequence[Token]) -> list[int]:
    """Each token's distance from the root of the tree."""
    known = {ROOT: -1}
    for index in range(len(tokens)):
        path: dict[int, None] = {}
        node: int | None = index
        while node not in known:
            if node is None:
                raise InputError("a token of the tree has no head")
            if node in path:
                raise InputError(f"the tree has a cycle through token {node + 1}")
            path[node] = None
            node = tokens[node].head
        for distance, visited in enumerate(reversed(path), known[node] + 1):
            known[visited] = distance
    return [known[index] for index in range(len(tokens))]


def span_head(tokens: Sequence[Token], depth: Sequence[int], first: int, stop: int) -> int:
    """The span's token nearest the root: the leftmost such, and a word if there is one."""
    return min(range(first, stop), key=lambda i: (tokens[i].relation == "punct", depth[i]))
