"""The one-to-one pairing of greatest weight, by shortest augmenting paths over a sparse graph."""

import heapq
from collections import defaultdict
from collections.abc import Mapping


def best_assignment(weights: Mapping[tuple[int, int], float]) -> list[tuple[int, int]]:
    """Pairs of a row and a column, both counted from zero. Any row or column may stay unpaired."""
    costs: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for (row, column), weight in weights.items():
        costs[row][column], costs[row][~row] = -weight, 0  # The second stands for no column.
    prices: defaultdict[int, float] = defaultdict(float)
    owners: dict[int, int] = {}
    held: dict[int, int] = {}
    for start in costs:
        waiting = [(cost - prices[column], column, start) for column, cost in costs[start].items()]
        heapq.heapify(waiting)
        reached: dict[int, tuple[float, int]] = {}
        while True:
            distance, column, row = heapq.heappop(waiting)
            if column in reached:
                continue
            reached[column] = distance, row
            if (owner := owners.get(column)) is None:
                break
            base = distance - costs[owner][column] + prices[column]
            for other, cost in costs[owner].items():
                heapq.heappush(waiting, (base + cost - prices[other], other, owner))
        for other, (own_distance, _) in reached.items():
            prices[other] += own_distance - distance
        while (row := reached[column][1]) != start:
            owners[column], held[row], column = row, column, held[row]
        owners[column], held[start] = start, column
    return [(row, column) for row, column in held.items() if column >= 0]
