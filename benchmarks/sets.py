"""Unions, in batches and one at a time, beside scipy, networkx and fast-unionfind."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import networkx as nx
from fast_unionfind import unionfind
from scipy.cluster.hierarchy import DisjointSet

from benchmarks.measure import Row, at_least, at_most, best_seconds, power
from classical import DSU
from classical.trace.workloads import pairs
from neuralds import NeuralDSU


def one_at_a_time(us: list[int], vs: list[int], union: Callable[[int, int], Any]) -> None:
    for u, v in zip(us, vs, strict=True):
        union(u, v)


def compare(n: int) -> Iterator[Row]:
    us, vs = pairs("random", n, 3 * n)
    singly = partial(one_at_a_time, us.tolist(), vs.tolist())
    ours = {"classical": lambda: DSU(n), "learned": lambda: NeuralDSU.load(elements=n)}

    def each(seconds: float) -> str:
        return f"{seconds / len(us) * 1e9:.0f} ns"

    scipy = best_seconds(singly, lambda: DisjointSet(range(n)).merge)
    classical, learned = (
        best_seconds(lambda ds: ds.union_many(us, vs), make, repeats=9) for make in ours.values()
    )
    work = f"`union_many`, n = {power(n)}"
    yield at_least(
        f"{work}: scipy / classical", scipy / classical, 60, f"{each(scipy)}, {each(classical)}"
    )
    yield at_most(f"{work}: learned / classical", learned / classical, 2, each(learned))

    work = f"single `union`, n = {power(n)}"
    single = {
        kind: best_seconds(singly, lambda make=make: make().union) for kind, make in ours.items()
    }
    for kind, seconds in single.items():
        yield at_least(f"{work}: scipy / {kind}", scipy / seconds, 2, each(seconds))
    peers = {
        "networkx": lambda: nx.utils.UnionFind(range(n)).union,
        "fast-unionfind": lambda: unionfind(n).unite,
    }
    for name, make in peers.items():
        seconds = best_seconds(singly, make, repeats=2)
        yield Row(
            f"{work}: {name} / classical", f"{seconds / single['classical']:.2f}x ({each(seconds)})"
        )


def run() -> list[Row]:
    return [*compare(10**5), *compare(10**6)]
