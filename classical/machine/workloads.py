"""Seeded sequences of calls, for traces, tests and benchmarks."""

from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

Pairs = tuple[NDArray[np.int64], NDArray[np.int64]]


def _random(n: int, count: int, rng: np.random.Generator) -> Pairs:
    us = rng.integers(n, size=count)
    return us, (us + rng.integers(1, n, size=count)) % n


def _kruskal(n: int, count: int, rng: np.random.Generator) -> Pairs:
    """Random edges between points in a square, shortest first."""
    points = rng.random((n, 2))
    us, vs = _random(n, count, rng)
    order = np.argsort(np.linalg.norm(points[us] - points[vs], axis=1))
    return us[order], vs[order]


def _chain(n: int, count: int, rng: np.random.Generator) -> Pairs:
    order = rng.permutation(n)
    return order[:-1], order[1:]


def _sorted(n: int, count: int, rng: np.random.Generator) -> Pairs:
    return np.arange(n - 1), np.arange(1, n)


def _star(n: int, count: int, rng: np.random.Generator) -> Pairs:
    order = rng.permutation(n)
    return order[1:], np.full(n - 1, order[0])


def _balanced(n: int, count: int, rng: np.random.Generator) -> Pairs:
    """Singles into pairs, pairs into fours, and so on."""
    order, later = rng.permutation(n), np.arange(1, n)
    later = later[np.argsort(later & -later, kind="stable")]
    return order[later & (later - 1)], order[later]


WORKLOADS: dict[str, Callable[[int, int, np.random.Generator], Pairs]] = {
    "random": _random,
    "kruskal": _kruskal,
    "chain": _chain,
    "sorted": _sorted,
    "star": _star,
    "balanced": _balanced,
}


def pairs(workload: str, n: int, count: int, seed: int = 0) -> Pairs:
    """`count` pairs of different elements. A shape that is complete sooner goes on at random."""
    if workload not in WORKLOADS:
        raise ValueError(f"unknown workload {workload!r}; choose from {', '.join(WORKLOADS)}")
    if n < 2 or count < 0 or seed < 0:
        raise ValueError("a workload needs at least 2 elements, and no negative count or seed")
    rng = np.random.default_rng(seed)
    us, vs = WORKLOADS[workload](n, count, rng)
    more_us, more_vs = _random(n, max(count - len(us), 0), rng)
    return np.concatenate((us[:count], more_us)), np.concatenate((vs[:count], more_vs))


def mixed_calls(structure: Any, random: Random) -> None:
    """Build one of the shapes with `union`, between random calls of every operation, valid or not.

    `structure` is a `Stepped` one whose operations take no None.
    """
    n, operations = len(structure), structure.operations
    us, vs = pairs(random.choice(list(WORKLOADS)), n, 3 * n // 2, random.getrandbits(32))
    for u, v in zip(us.tolist(), vs.tolist(), strict=True):
        structure.call("union", u, v)
        name = random.choice(list(operations))
        arguments = random.sample(range(n), operations[name])
        if name == "set_value" and "path_fold" not in operations:  # where values are keys
            structure.set_key(arguments[0], random.randrange(n))
        structure.call(name, *arguments)
