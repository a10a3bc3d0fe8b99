"""Toggles and mixed calls, beside the same code uncompiled and Python written for lists."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Any

from benchmarks.list_forest import ListForest
from benchmarks.measure import (
    Row,
    at_least,
    at_most,
    best_seconds,
    nanoseconds,
    power,
    race,
    uncompiled_seconds,
)
from benchmarks.sets import one_at_a_time
from classical import LinkCutTree
from classical.machine.workloads import pairs
from neuralds import NeuralLinkCutTree

TREE_SIZE, CALLS = 10**5, 2 * 10**5
FORESTS = {"classical": LinkCutTree, "learned": partial(NeuralLinkCutTree.load, "lct")}


def batch_seconds(n: int) -> float:
    us, vs = pairs("random", n, 3 * n // 2)
    return best_seconds(lambda forest: forest.toggle_many(us, vs), partial(LinkCutTree, n), 1)


def toggles(n: int, speed_up: int) -> Iterator[Row]:
    us, vs = pairs("random", n, 3 * n // 2)
    singly = partial(one_at_a_time, us.tolist(), vs.tolist())
    entries: dict[str, Any] = {}
    for kind, make in FORESTS.items():
        entries[kind] = lambda forest: forest.toggle_many(us, vs), partial(make, n)
        entries[f"single {kind}"] = singly, lambda make=make: make(n).toggle
    times = race(entries, 15 if n < 10**6 else 5)
    each = {name: nanoseconds(seconds, len(us)) for name, seconds in times.items()}
    plain = uncompiled_seconds(__name__, f"batch_seconds({n})")
    work = f"`toggle_many`, n = {power(n)}"
    detail = f"{nanoseconds(plain, len(us))}, {each['classical']}"
    yield at_least(f"{work}: uncompiled / classical", plain / times["classical"], speed_up, detail)
    ratio = times["learned"] / times["classical"]
    yield at_most(f"{work}: learned / classical", ratio, 1.2, each["learned"])
    for kind in FORESTS:
        work = f"single `toggle` / one in `toggle_many`, n = {power(n)}: {kind}"
        yield at_most(work, times[f"single {kind}"] / times[kind], 1.4, each[f"single {kind}"])


def mixed_calls(shape: str) -> tuple[Callable[[Any], list[int]], Callable[[Any], Any]]:
    """A quarter each of cuts, links that put the edge back, updates and path sums.

    Returns what makes the calls, and what grows the tree for them.
    """
    random = Random(0)
    parents = [
        0,
        *(x - 1 if shape == "chain" else random.randrange(x) for x in range(1, TREE_SIZE)),
    ]
    rounds = [[random.randrange(1, TREE_SIZE) for _ in range(5)] for _ in range(CALLS // 4)]

    def calls(forest: Any) -> list[int]:
        sums = []
        for child, x, value, u, v in rounds:
            forest.cut(child)
            forest.link(child, parents[child])
            forest.set_value(x, value)
            sums.append(forest.path_sum(u, v))
        return sums

    def grown(make: Any) -> Any:
        forest = make(TREE_SIZE)
        for child in range(1, TREE_SIZE):
            forest.link(child, parents[child])
        forest.set_value(0, 1)
        forest.path_sum(0, TREE_SIZE - 1)
        return forest

    return calls, grown


def mixed_seconds(shape: str) -> float:
    calls, grown = mixed_calls(shape)
    return best_seconds(calls, partial(grown, LinkCutTree), 1)


def mixed(shape: str) -> Iterator[Row]:
    calls, grown = mixed_calls(shape)
    if calls(grown(LinkCutTree)) != calls(grown(ListForest)):
        raise AssertionError("the two forests disagree")
    forests = {"ours": LinkCutTree, "lists": ListForest}
    times = race({name: (calls, partial(grown, make)) for name, make in forests.items()}, 3)
    ours, plain = times["ours"], uncompiled_seconds(__name__, f"mixed_seconds({shape!r})")
    work = f"mixed single calls on a {shape}, n = {power(TREE_SIZE)}"
    detail = f"{nanoseconds(plain, CALLS)}, {nanoseconds(ours, CALLS)}"
    yield at_least(f"{work}: uncompiled / classical", plain / ours, 10, detail)
    detail = nanoseconds(times["lists"], CALLS)
    yield at_least(
        f"{work}: Python written for lists / classical", times["lists"] / ours, 10, detail
    )


def run() -> list[Row]:
    return [*toggles(10**5, 80), *toggles(10**6, 33), *mixed("random tree"), *mixed("chain")]
