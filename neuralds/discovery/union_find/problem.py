"""What discovery knows about union-finds: which calls to train on, and how to report the result."""

import warnings
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator

from classical import Trace
from classical.dsu.specification import dsu_spec
from neuralds.discovery.arena import Arena, Calls, Episodes, Rows
from neuralds.discovery.options import Picks
from neuralds.discovery.paths import check_operations
from neuralds.discovery.union_find.workloads import WORKLOADS, calls, ordered_inputs

# Mixed in with any traces, so that no policy is cheap only on them and no call goes untrained
HARD = ("far", "scattered", "finds")
CALLS_PER_ELEMENT = 30  # how many traced calls a round plays, for the size of its episodes
GROWTH_LIMIT = 200  # accesses a call, past which an ordered input is not run to its end
_TRACES_WEIGHT = 6  # and the hard inputs have 2.25 between them


class SetWorkload:
    """Draws the usual mix, or else the traces' calls and the hard inputs."""

    def __init__(self, traces: Sequence[Trace] | None, n: int) -> None:
        self._most = CALLS_PER_ELEMENT * n
        self._traced = []
        for number, trace in enumerate(traces or (), 1):
            check_operations(dsu_spec.declaration, trace, number)
            self._traced += [_calls_of(trace, self._most)] * bool(len(trace))
        if (longest := max(map(len, traces or ()), default=0)) > self._most:
            warnings.warn(
                f"a trace has {longest:,} calls, and discovery uses the first {self._most:,} of "
                "each: trace a smaller instance of the workload, or raise n",
                stacklevel=4,
            )

    def draw(self, n: int, random: Generator) -> Episodes:
        made = [WORKLOADS[name](n, random) for name in (HARD if self._traced else WORKLOADS)]
        # Either argument may come first, so a policy must not count on which.
        episodes = [x.swapped() if random.random() < 0.5 else x for x in made]
        return episodes + ([self._some_traces(n, random)] if self._traced else [])

    def named(self, n: int, random: Generator) -> dict[str, Calls]:
        traced = {"the traces": self._some_traces(n, random)} if self._traced else {}
        return traced | {x.description: x(n, random) for x in WORKLOADS.values()}

    def _some_traces(self, n: int, random: Generator) -> Calls:
        """Whole traces side by side, each on elements of its own."""
        parts: list[Rows] = []
        nodes = count = 0
        for index in random.permutation(len(self._traced)):
            size, rows, _ = self._traced[index]
            if parts and count + len(rows) > CALLS_PER_ELEMENT * n:
                break
            parts.append(rows + (rows > 0) * (0, nodes, nodes))
            nodes, count = nodes + size, count + len(rows)
        return Calls(nodes, np.concatenate(parts), _TRACES_WEIGHT)


def _calls_of(trace: Trace, most: int) -> Calls:
    """A trace's calls, with the elements that occur in them renumbered in the same order."""
    codes = list(dsu_spec.declaration.operations)
    rows = np.array(
        [(codes.index(x.name), x.arguments[0], x.arguments[-1]) for x in islice(trace, most)]
    )
    elements, indices = np.unique(rows[:, 1:], return_inverse=True)
    return Calls(len(elements), calls(rows[:, 0], *indices.reshape(-1, 2).T))


def ordered_costs(arena: Arena, picks: Picks, n: int) -> dict[str, float]:
    costs = {}
    for name, ordered in ordered_inputs(n):
        engine = arena.engine(picks)
        ordered.play(engine, GROWTH_LIMIT * len(ordered.rows))
        costs[name] = engine.cost / len(ordered.rows)
    return costs


def worst_growth(arena: Arena, picks: Picks, sizes: tuple[int, int]) -> dict[str, Any]:
    """The costliest ordered input at each size, and the one whose cost grows most between them."""
    small, large = (ordered_costs(arena, picks, n) for n in sizes)
    steepest = max(small, key=lambda name: large[name] / small[name])
    return {
        "inputs": len(small),
        "sizes": list(sizes),
        "worst": [max(small.values()), max(large.values())],
        "steepest": steepest,
        "steepest_costs": [small[steepest], large[steepest]],
    }
