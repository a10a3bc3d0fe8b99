"""Unions, in batches and one at a time, beside scipy, networkx and fast-unionfind."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import networkx as nx
from fast_unionfind import unionfind
from scipy.cluster.hierarchy import DisjointSet

from benchmarks.measure import Row, at_least, at_most, nanoseconds, power, race, reported
from classical import DSU
from classical.machine.workloads import pairs
from neuralds import NeuralDSU

OURS = {"classical": DSU, "learned": partial(NeuralDSU.load, "dsu")}

_SCRIPT = """
{make}
n, v = 10**6, 0
for u in range(n):
    v = (v + 618_033) % n
    union(u, v)
"""
_SCRIPT_STARTS = {
    "classical": "from classical import DSU; union = DSU(10**6).union",
    "learned": "from neuralds import NeuralDSU; union = NeuralDSU.load(elements=10**6).union",
    "scipy": "import scipy.cluster.hierarchy as h; union = h.DisjointSet(range(10**6)).merge",
}


def one_at_a_time(us: list[Any], vs: list[Any], call: Callable[[Any, Any], Any]) -> None:
    for u, v in zip(us, vs, strict=True):
        call(u, v)


def integers(n: int, speed_up: int, single_limit: float) -> Iterator[Row]:
    us, vs = pairs("random", n, 3 * n)
    singly = partial(one_at_a_time, us.tolist(), vs.tolist())
    entries: dict[str, Any] = {"fast-unionfind": (singly, lambda: unionfind(n).unite)}
    for kind, make in OURS.items():
        entries[f"batch {kind}"] = lambda ds: ds.union_many(us, vs), partial(make, n)
        entries[kind] = singly, lambda make=make: make(n).union
    slow = {
        "scipy": (singly, lambda: DisjointSet(range(n)).merge),
        "networkx": (singly, lambda: nx.utils.UnionFind(range(n)).union),
    }
    taken = race(entries, 25 if n < 10**6 else 9) | race(slow, 2)
    each = {name: nanoseconds(seconds, len(us)) for name, seconds in taken.items()}

    work, batch = f"`union_many`, n = {power(n)}", taken["batch classical"]
    detail = f"{each['scipy']}, {each['batch classical']}"
    yield at_least(f"{work}: scipy / classical", taken["scipy"] / batch, speed_up, detail)
    ratio = taken["batch learned"] / batch
    yield at_most(f"{work}: learned / classical", ratio, 1.2, each["batch learned"])
    work = f"single `union`, n = {power(n)}"
    for kind in OURS:
        ratio, detail = (
            taken[kind] / taken["fast-unionfind"],
            f"{each[kind]}, {each['fast-unionfind']}",
        )
        yield at_most(f"{work}: {kind} / fast-unionfind", ratio, single_limit, detail)
    for peer in slow:
        yield reported(f"{work}: {peer} / classical", taken[peer] / taken["classical"], each[peer])


def strings(n: int) -> Iterator[Row]:
    names = [f"node {x}" for x in range(n)]
    us, vs = ([names[x] for x in ends.tolist()] for ends in pairs("random", n, 3 * n))
    singly = partial(one_at_a_time, us, vs)
    entries = {kind: (singly, lambda make=make: make(names).union) for kind, make in OURS.items()}
    taken = race({**entries, "scipy": (singly, lambda: DisjointSet(names).merge)}, 5)
    for kind in OURS:
        detail = ", ".join(nanoseconds(taken[name], len(us)) for name in ("scipy", kind))
        work = f"single `union` of strings, n = {power(n)}: scipy / {kind}"
        yield at_least(work, taken["scipy"] / taken[kind], 3.5, detail)


def with_sizes(n: int) -> Row:
    us, vs = (ends.tolist() for ends in pairs("random", n, 3 * n))

    def percolate(ds: DSU) -> None:
        union, size = ds.union, ds.size
        for u, v in zip(us, vs, strict=True):
            union(u, v)
            size(u)

    def twice(ds: DSU) -> None:
        union, find = ds.union, ds.find
        for u, v in zip(us, vs, strict=True):
            union(u, v)
            find(u)

    taken = race({"size": (percolate, partial(DSU, n)), "find": (twice, partial(DSU, n))}, 15)
    detail = ", ".join(nanoseconds(seconds, len(us)) for seconds in taken.values())
    work = f"`union` and `size` in turn / `union` and `find`, n = {power(n)}"
    return reported(work, taken["size"] / taken["find"], detail)


def small(times: int = 5000) -> Iterator[Row]:
    def make_and_unite(make: Any, call: str, _: None) -> None:
        for _ in range(times):
            union = getattr(make(range(10)), call)
            for x in range(9):
                union(x, x + 1)

    calls = {
        **{kind: (make, "union") for kind, make in OURS.items()},
        "scipy": (DisjointSet, "merge"),
    }
    taken = race(
        {k: (partial(make_and_unite, *call), lambda: None) for k, call in calls.items()}, 9
    )
    for kind in OURS:
        detail = ", ".join(nanoseconds(taken[name], times) for name in (kind, "scipy"))
        work = f"make 10 elements and unite them: {kind} / scipy"
        yield at_most(work, taken[kind] / taken["scipy"], 1, detail)


def whole_script() -> Iterator[Row]:
    def start(make: str, _: None) -> None:
        subprocess.run([sys.executable, "-c", _SCRIPT.format(make=make)], check=True)

    taken = race({k: (partial(start, make), lambda: None) for k, make in _SCRIPT_STARTS.items()}, 3)
    for kind in OURS:
        detail = f"{taken[kind]:.2f} s, {taken['scipy']:.2f} s"
        work = f"a script that imports, makes 10^6 single unions and exits: {kind} / scipy"
        yield at_most(work, taken[kind] / taken["scipy"], 0.5, detail)


def run() -> list[Row]:
    return [
        *integers(10**5, 114, 1.25),
        *integers(10**6, 99, 2),
        *strings(10**5),
        with_sizes(10**5),
        *small(),
        *whole_script(),
    ]
