"""The best dependency tree with one root, by Chu, Liu and Edmonds's algorithm."""

import numpy as np
from numpy.typing import NDArray

from rolecall.document import ROOT


def best_tree(arcs: NDArray[np.float32]) -> list[int]:
    """Each token's head, given `arcs` [dependents, heads] with root scores on the diagonal."""
    count = len(arcs)
    # The best head of each token usually makes a tree, and is then the optimum.
    best = [ROOT if head == own else head for own, head in enumerate(arcs.argmax(axis=1).tolist())]
    if best.count(ROOT) == 1 and not _find_cycle([0, *(head + 1 for head in best)]):
        return best
    graph = np.full((count + 1, count + 1), -np.inf)  # Node 0 stands above the root.
    graph[1:, 1:] = arcs
    # Every tree pays this once, and none can gain enough to pay it twice.
    graph[1:, 0] = arcs.diagonal().astype(np.float64) - (count * float(np.ptp(arcs)) + 1)
    np.fill_diagonal(graph, -np.inf)

    contractions = []
    while cycle := _find_cycle((heads := graph.argmax(axis=1)).tolist()):
        rest = np.delete(np.arange(len(graph)), cycle)
        entering = graph[cycle][:, rest] - graph[cycle, heads[cycle]][:, None]
        leaving = graph[:, cycle][rest]
        contractions.append((heads, cycle, rest, entering.argmax(axis=0), leaving.argmax(axis=1)))
        smaller = np.full((len(rest) + 1, len(rest) + 1), -np.inf)  # The cycle is the last node.
        smaller[:-1, :-1] = graph[np.ix_(rest, rest)]
        smaller[-1, :-1] = entering.max(axis=0)
        smaller[:-1, -1] = leaving.max(axis=1)
        graph = smaller
    for larger, cycle, rest, entered_at, left_from in reversed(contractions):
        for node, head in enumerate(heads[:-1]):
            larger[rest[node]] = cycle[left_from[node]] if head == len(rest) else rest[head]
        larger[cycle[entered_at[heads[-1]]]] = rest[heads[-1]]
        heads = larger
    return [head - 1 if head else ROOT for head in heads[1:].tolist()]


def _find_cycle(heads: list[int]) -> list[int]:
    visited_from = {0: 0}
    for start in range(1, len(heads)):
        path, node = [], start
        while node not in visited_from:
            visited_from[node] = start
            path.append(node)
            node = heads[node]
        if visited_from[node] == start:
            return path[path.index(node) :]
    return []
