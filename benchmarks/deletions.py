"""`DynamicMST` on 10^5 nodes: one change, against finding the forest again with scipy."""

import math
from collections.abc import Iterator
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree

from benchmarks.measure import Row, at_least, race, reported
from classical import DynamicMST, EdgeList, LinkCutTree
from neuralds import NeuralLinkCutTree

SIDE, CHANGES = 317, 10_000
NODES = SIDE**2
FORESTS = {"classical": LinkCutTree, "learned": partial(NeuralLinkCutTree.load, "lct-full")}


def grid(random: np.random.Generator) -> EdgeList:
    cells = np.arange(NODES).reshape(SIDE, SIDE)
    us = np.concatenate((cells[:, :-1].ravel(), cells[:-1].ravel()))
    vs = np.concatenate((cells[:, 1:].ravel(), cells[1:].ravel()))
    return EdgeList(us, vs, random.random(len(us)), NODES)


def random_graph(random: np.random.Generator) -> EdgeList:
    # No pair repeats, since scipy would add up the weights.
    us, vs = np.divmod(random.choice(NODES**2, size=5 * 10**5, replace=False), NODES)
    return EdgeList(us, vs, random.random(len(us)), NODES)


def matrix_of(graph: EdgeList, kept: Any = slice(None)) -> Any:
    return coo_array((graph.w[kept], (graph.u[kept], graph.v[kept])), shape=(NODES,) * 2).tocsr()


def scipy_seconds(graph: EdgeList) -> float:
    return race({"scipy": (minimum_spanning_tree, partial(matrix_of, graph))}, 9)["scipy"]


def timed(call: Any, *arguments: Any) -> float:
    start = perf_counter()
    call(*arguments)
    return perf_counter() - start


def changes(name: str, make: Any, limit: int) -> Iterator[Row]:
    for kind, forest in FORESTS.items():
        random = np.random.default_rng(0)
        graph = make(random)
        mst, scipy = DynamicMST(graph, forest()), scipy_seconds(graph)
        changed, removed = random.permutation(len(graph))[: 2 * CHANGES].reshape(2, -1).tolist()
        graph.w[changed] = weights = random.random(CHANGES)
        times = {
            "a change of weight": list(
                map(partial(timed, mst.set_weight), changed, weights.tolist())
            ),
            "a deletion": list(map(partial(timed, mst.remove_edge), removed)),
        }
        rest = matrix_of(graph, np.setdiff1d(np.arange(len(graph)), removed))
        if not math.isclose(mst.weight, minimum_spanning_tree(rest).sum()):
            raise AssertionError("the forest's weight is not scipy's")
        for change, taken in times.items():
            mean, worst = np.mean(taken), max(taken)
            detail = f"{scipy * 1e3:.0f} ms, {mean * 1e6:.0f} µs; the slowest {worst * 1e3:.0f} ms"
            yield at_least(f"{name}, {kind}: one scipy MST / {change}", scipy / mean, limit, detail)


def worst_case() -> Row:
    """Two random graphs of equal size, joined by the one edge that is then removed."""
    random, half = np.random.default_rng(0), NODES // 2
    us, vs = np.divmod(random.choice(half**2, size=25 * 10**4, replace=False), half)
    ends = np.concatenate(([0], us, us + half)), np.concatenate(([half], vs, vs + half))
    graph = EdgeList(*ends, random.random(len(ends[0])), NODES)
    taken, scipy = timed(DynamicMST(graph).remove_edge, 0), scipy_seconds(graph)
    work = "the worst case, a bridge between equal halves: its deletion / one scipy MST"
    return reported(work, taken / scipy, f"{taken * 1e3:.0f} ms, {scipy * 1e3:.0f} ms")


def run() -> list[Row]:
    return [*changes("grid", grid, 50), *changes("random graph", random_graph, 500), worst_case()]
