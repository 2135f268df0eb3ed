"""Between spans and head words, through a dependency tree."""

from collections.abc import Collection, Sequence

from rolecall.document import ROOT, Token
from rolecall.errors import RowError

# Universal Dependencies hang a clause on its complement where the verb is a copula, and a
# relative clause on its noun. These dependents belong to such a clause, not to the argument.
_OF_THE_CLAUSE = frozenset(
    "aux cop mark nsubj csubj expl cc conj advcl parataxis discourse vocative".split()
)


def has_tree(tokens: Sequence[Token]) -> bool:
    return all(token.head is not None for token in tokens)


def depths(tokens: Sequence[Token]) -> list[int]:
    """Each token's distance from the root of the tree."""
    known = {ROOT: -1}
    for index in range(len(tokens)):
        path: dict[int, None] = {}
        node = index
        while node not in known:
            if node in path:
                raise RowError(f"the tree has a cycle through token {node + 1}", node)
            if (head := tokens[node].head) is None:
                raise RowError("this token has no head, though others do", node)
            path[node], node = None, head
        for distance, visited in enumerate(reversed(path), known[node] + 1):
            known[visited] = distance
    return [known[index] for index in range(len(tokens))]


def span_head(tokens: Sequence[Token], depth: Sequence[int], first: int, stop: int) -> int:
    """The span's token nearest the root: the leftmost such, and a word if there is one."""
    return min(range(first, stop), key=lambda i: (tokens[i].relation == "punct", depth[i]))


def children_of(tokens: Sequence[Token]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in tokens]
    for index, token in enumerate(tokens):
        if token.head is not None and token.head != ROOT:
            children[token.head].append(index)
    return children


def head_span(
    tokens: Sequence[Token],
    children: Sequence[Sequence[int]],
    head: int,
    predicate: int,
    others: Collection[int],
) -> tuple[int, int]:
    """The unbroken run of a head's descendants, less the predicate's and `others`' own."""
    above, node = set(), tokens[predicate].head
    while node is not None and node != ROOT:
        above.add(node)
        node = tokens[node].head
    governs = head in above
    is_complement = tokens[predicate].head == head and _relation(tokens[predicate]) in (
        "cop",
        "aux",
    )

    members, waiting = {head}, [head]
    while waiting:
        parent = waiting.pop()
        for child in children[parent]:
            relation = _relation(tokens[child])
            is_outside = relation in _OF_THE_CLAUSE or (relation == "case" and not is_complement)
            if child in others or child == predicate or child in above:
                continue
            if not (governs and parent == head and is_outside):
                members.add(child)
                waiting.append(child)
    first = stop = head
    while first - 1 in members:
        first -= 1
    while stop in members:
        stop += 1
    while first < head and tokens[first].text in ",.;:-":
        first += 1
    while stop - 1 > head and tokens[stop - 1].text in ",.;:-!?":
        stop -= 1
    return first, stop


def _relation(token: Token) -> str:
    return (token.relation or "").partition(":")[0]
