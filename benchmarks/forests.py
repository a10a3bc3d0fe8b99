"""Toggles in batches and mixed calls one at a time, beside the same code in plain Python."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from random import Random
from typing import Any
from unittest.mock import patch

from benchmarks.list_forest import ListForest
from benchmarks.measure import Row, at_least, at_most, best_seconds, power
from classical import LinkCutTree
from classical.kernels import loading
from classical.runtime.backend import Backend
from classical.trace.workloads import pairs
from neuralds import NeuralLinkCutTree

TREE_SIZE, CALLS = 10**5, 2 * 10**5


@contextmanager
def plain_python() -> Iterator[None]:
    """Structures made inside run their kernel's source without numba, or a guard against Ctrl-C."""
    with patch.object(loading.Kernel, "hot", False), patch.object(Backend, "interruptible", True):
        yield


def toggles(n: int) -> Iterator[Row]:
    us, vs = pairs("random", n, 3 * n // 2)

    def seconds(make: Any, repeats: int) -> float:
        return best_seconds(lambda forest: forest.toggle_many(us, vs), make, repeats)

    def each(seconds: float) -> str:
        return f"{seconds / len(us) * 1e9:,.0f} ns"

    with plain_python():
        plain = seconds(lambda: LinkCutTree(n), 1)
    classical = seconds(lambda: LinkCutTree(n), 5)
    learned = seconds(lambda: NeuralLinkCutTree.load(elements=n), 5)
    work = f"`toggle_many`, n = {power(n)}"
    yield at_least(
        f"{work}: plain Python / classical",
        plain / classical,
        15,
        f"{each(plain)}, {each(classical)}",
    )
    yield at_most(f"{work}: learned / classical", learned / classical, 1.5, each(learned))


def grown(make: Any, parents: list[int]) -> Any:
    forest = make(TREE_SIZE)
    for child in range(1, TREE_SIZE):
        forest.link(child, parents[child])
    forest.set_value(0, 1)
    forest.path_sum(0, TREE_SIZE - 1)
    return forest


def mixed(shape: str) -> Iterator[Row]:
    """A quarter each of cuts, links that put the edge back, updates and path sums."""
    random = Random(0)
    parents = [
        0,
        *(x - 1 if shape == "chain" else random.randrange(x) for x in range(1, TREE_SIZE)),
    ]
    rounds = [[random.randrange(1, TREE_SIZE) for _ in range(5)] for _ in range(CALLS // 4)]

    def calls(forest: Any) -> None:
        for child, x, value, u, v in rounds:
            forest.cut(child)
            forest.link(child, parents[child])
            forest.set_value(x, value)
            forest.path_sum(u, v)

    with plain_python():
        plain = best_seconds(calls, partial(grown, LinkCutTree, parents), 2)
    ours = best_seconds(calls, partial(grown, LinkCutTree, parents), 4)
    detail = f"{plain / CALLS * 1e9:,.0f} ns, {ours / CALLS * 1e9:,.0f} ns"
    work = f"mixed single calls on a {shape}, n = {power(TREE_SIZE)}"
    yield at_least(f"{work}: plain Python / classical", plain / ours, 10, detail)
    lists = best_seconds(calls, partial(grown, ListForest, parents), 2)
    detail = f"{lists / CALLS * 1e9:,.0f} ns"
    yield at_least(f"{work}: Python written for lists / classical", lists / ours, 10, detail)
    ends = [(u, v) for *_, u, v in rounds[:20]]
    forests = [grown(make, parents) for make in (LinkCutTree, ListForest)]
    for forest in forests:
        calls(forest)
    if len({tuple(forest.path_sum(u, v) for u, v in ends) for forest in forests}) > 1:
        raise AssertionError("the two forests disagree")


def run() -> list[Row]:
    return [*toggles(10**5), *toggles(10**6), *mixed("random tree"), *mixed("chain")]
