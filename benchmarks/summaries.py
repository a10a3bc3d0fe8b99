"""Mixed single calls with path and subtree sums, and with a `combine` in Python."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Any

from benchmarks.list_forest import SubtreeListForest
from benchmarks.measure import Row, at_least, at_most, nanoseconds, race
from classical import LinkCutTree
from neuralds import NeuralLinkCutTree

SIZE, ROUNDS = 2 * 10**5, 40_000
CALLS = 5 * ROUNDS


def add(a: int, b: int) -> int:
    return a + b


def mixed(shape: str, n: int, make: Any, *, folds: bool) -> tuple[Callable[[Any], Any], Any]:
    """A fifth each of cuts, links that put the edge back, updates, and two queries.

    The queries are a path sum and a subtree sum, or else a fold and a subtree's size. Returns what
    makes the calls, and what grows the tree for them.
    """
    random = Random(0)
    parents = [0, *(x - 1 if shape == "chain" else random.randrange(x) for x in range(1, n))]
    rounds = [[random.randrange(1, n) for _ in range(6)] for _ in range(ROUNDS)]

    def calls(forest: Any, rounds: list[list[int]] = rounds) -> list[Any]:
        on_path = forest.path_fold if folds else forest.path_sum
        below, answers = forest.subtree_size if folds else forest.subtree_sum, []
        for child, x, value, u, v, top in rounds:
            forest.cut(child)
            forest.link(child, parents[child])
            forest.set_value(x, value)
            answers.append((on_path(u, v), below(top)))
        return answers

    def grown() -> Any:
        forest = make(n, combine=add) if folds else make(n)
        for child in range(1, n):
            forest.set_value(child, child)
            forest.link(child, parents[child])
        calls(forest, [[n - 1, 1, 1, 0, n - 1, 0]])  # the first use of a query costs O(n)
        return forest

    return calls, grown


def rows(shape: str) -> Iterator[Row]:
    learned = partial(NeuralLinkCutTree.load, "lct-full")
    makers = {"classical": LinkCutTree, "learned": learned, "lists": SubtreeListForest}
    entries = {name: mixed(shape, SIZE, make, folds=False) for name, make in makers.items()}
    expected, *others = (calls(grown()) for calls, grown in entries.values())
    if any(answers != expected for answers in others):
        raise AssertionError("the forests disagree")
    for name in ("classical", "learned"):
        entries[f"{name} folds"] = mixed(shape, SIZE, makers[name], folds=True)
        entries[f"{name} large"] = mixed(shape, 10 * SIZE, makers[name], folds=True)
    times = race(entries, 5)

    def compared(check: Any, work: str, first: str, second: str, limit: float) -> Any:
        detail = ", ".join(nanoseconds(times[name], CALLS) for name in (first, second))
        return check(f"{shape}, {work}", times[first] / times[second], limit, detail)

    yield compared(at_most, "sums: `lct-full` / classical", "learned", "classical", 1.3)
    yield compared(at_least, "sums: Python written for lists / classical", "lists", "classical", 15)
    for name in ("classical", "learned"):
        yield compared(at_most, f"{name}: folds / sums", f"{name} folds", name, 8)
        work = f"{name}: folds at ten times the size / folds"
        yield compared(at_most, work, f"{name} large", f"{name} folds", 2)


def run() -> list[Row]:
    return [*rows("random tree"), *rows("chain")]
