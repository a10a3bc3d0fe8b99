"""Where the nodes of a forest go."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from classical.drawing.shapes import Box, Point

COLUMN, ROW, RADIUS = 48, 58, 15  # where there is room


class Placement(NamedTuple):
    centres: list[Point]
    radius: float


def levels(parents: Sequence[int]) -> int:
    """The number of rows that the tallest tree takes."""
    return 1 + int(
        max(y for tree in trees_of(parents, range(len(parents))) for _, y in tree.values())
    )


def place(parents: Sequence[int], order: Iterable[int], area: Box) -> Placement:
    """Fit the trees into `area`, in as many rows as suit it. Siblings go in the given `order`."""
    trees = trees_of(parents, order)

    def pitches(cells: list[Point]) -> Point:
        columns, rows = (max(axis) + 1 for axis in zip(*cells, strict=True))
        return min(COLUMN, area.width / columns), min(ROW, area.height / rows)

    def radius(cells: list[Point]) -> float:
        across, down = pitches(cells)
        return min(RADIUS, 0.44 * across, 0.34 * down)

    cells = max((wrap(trees, math.ceil(len(parents) / rows)) for rows in (1, 2, 3, 4)), key=radius)
    across, down = pitches(cells)
    left = area.x + (area.width - across * max(x for x, _ in cells)) / 2
    return Placement(
        [(left + x * across, area.y + (y + 0.5) * down) for x, y in cells], radius(cells)
    )


def trees_of(parents: Sequence[int], order: Iterable[int]) -> list[dict[int, Point]]:
    """Each tree's nodes by column and row. A wrong model's cycle hangs from its lowest node."""
    tops = {node for node, parent in enumerate(parents) if parent == node}
    walk_of: dict[int, int] = {}
    for start in range(len(parents)):
        path, node = [], start
        while node not in walk_of:
            walk_of[node] = start
            path.append(node)
            node = parents[node]
        if walk_of[node] == start and path:
            tops.add(min(path[path.index(node) :]))
    children: list[list[int]] = [[] for _ in parents]
    for node in order:
        if node not in tops:
            children[parents[node]].append(node)

    trees = []
    for top in sorted(tops):
        cells: dict[int, Point] = {}
        leaves, waiting = 0, [(top, 0)]
        while waiting:
            node, row = waiting.pop()
            cells[node] = leaves, row
            leaves += not children[node]
            waiting += [(child, row + 1) for child in reversed(children[node])]
        for node in reversed(cells):
            if below := children[node]:
                cells[node] = (cells[below[0]][0] + cells[below[-1]][0]) / 2, cells[node][1]
        trees.append(cells)
    return trees


def wrap(trees: list[dict[int, Point]], columns: int) -> list[Point]:
    """Set the trees side by side like words, starting a new line after `columns`."""
    cells: dict[int, Point] = {}
    left = top = bottom = 0.0
    for tree in trees:
        width, height = (max(axis) + 1 for axis in zip(*tree.values(), strict=True))
        if left and left + width > columns:
            left, top = 0, bottom
        cells |= {node: (left + x, top + y) for node, (x, y) in tree.items()}
        left, bottom = left + width, max(bottom, top + height)
    return [cells[node] for node in range(len(cells))]
