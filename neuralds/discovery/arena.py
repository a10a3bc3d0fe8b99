"""Playing policies on workloads, to see what they cost."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from classical.core.declared_calls import DeclaredCalls
from classical.machine.rule import Workload
from classical.memory.keys import INDEX_ORDERS
from neuralds.discovery.options import Picks
from neuralds.discovery.table_engine import TableEngine
from neuralds.discovery.tables import Tables

Rows = NDArray[np.int64]


class Calls(NamedTuple):
    """An episode whose calls are fixed."""

    n: int
    rows: Rows  # of (operation's code, first node, second node). A node is an index plus 1
    weight: float = 1

    def swapped(self) -> "Calls":
        """The same calls with their two arguments the other way round."""
        return self._replace(rows=np.where(self.rows[:, 2:], self.rows[:, [0, 2, 1]], self.rows))

    def play(self, engine: TableEngine, limit: int = sys.maxsize) -> None:
        engine.reserve(self.n)
        engine.play(self.rows, limit)


class Script(NamedTuple):
    """An episode that a rule's workload makes. It gets the same random numbers each time."""

    n: int
    workload: Workload
    seed: int
    weight: float = 1

    def play(self, engine: TableEngine) -> None:
        self.workload(DeclaredCalls(self.n, engine), Random(self.seed))


Episodes = Sequence[Calls | Script]


class Outcome(NamedTuple):
    """A row for each episode."""

    costs: NDArray[np.float64]  # accesses a call
    visits: NDArray[np.float64]  # steps a call, in each window
    weights: NDArray[np.float64]  # which add up to 1

    @property
    def log_costs(self) -> NDArray[np.float64]:
        return np.log(self.costs + 1e-3)  # an episode may cost nothing

    @property
    def cost(self) -> float:
        """The geometric mean, so that a costly workload does not outweigh the others."""
        return float(np.exp(self.weights @ self.log_costs)) - 1e-3


@dataclass(frozen=True)
class Arena:
    tables: Tables
    draw: Callable[[int, Generator], Episodes]  # fresh episodes on about this many elements
    size: int  # of the episodes that the search plays
    highest: str | None = None  # an order of `INDEX_ORDERS`, or None where the episodes set keys

    def engine(self, picks: Picks) -> TableEngine:
        keys = INDEX_ORDERS[self.highest]() if self.highest else None
        return TableEngine(self.tables, picks, keys)

    def play(self, picks: Picks, episodes: Episodes) -> Outcome:
        costs, visits = [], []
        for episode in episodes:
            engine = self.engine(picks)
            episode.play(engine)
            if not engine.calls:
                raise ValueError("the workload makes no calls, so there is no cost to learn from")
            costs.append(engine.cost / engine.calls)
            visits.append(engine.visits / engine.calls)
        weights = np.array([episode.weight for episode in episodes])
        return Outcome(np.array(costs), np.array(visits), weights / weights.sum())
