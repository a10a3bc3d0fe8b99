"""Everything that a specification allows, as flat lists."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical import Rule, RuleError
from classical.machine.listing import Table, list_edits
from classical.machine.window import Window

MAX_OPTIONS = 50_000

Picks = NDArray[np.int64]  # a policy: for each window, the number of its option


class Options:
    """An *option* is one allowed edit of one window. A window's options are numbered in a run."""

    def __init__(self, rule: Rule) -> None:
        if rule.declaration.actions:
            raise RuleError(
                f"{rule.declaration.name} has actions, whose work has no price: only a rule "
                "without them can be played for its cost, or imitate"
            )
        self.declaration = rule.declaration
        self.allowed = list_edits(rule)
        self.windows = list(self.allowed)
        self.edits = [edit for edits in self.allowed.values() for edit in edits]
        if len(self.edits) > MAX_OPTIONS:
            raise RuleError(
                f"{self.declaration.name} allows {len(self.edits):,} edits in all, and the limit "
                f"for learning is {MAX_OPTIONS:,}: narrow its windows or its choices"
            )
        self.counts = np.array([len(edits) for edits in self.allowed.values()])
        self.starts = np.cumsum(self.counts) - self.counts
        self.owners = np.repeat(np.arange(len(self.windows)), self.counts)  # each option's window

    @cached_property
    def numbers(self) -> dict[Window, int]:
        """Each window's place in `windows`."""
        return {window: number for number, window in enumerate(self.windows)}

    def best(self, scores: NDArray[Any]) -> Picks:
        """The policy that takes each window's option of highest score."""
        picks: Picks = np.lexsort((-scores, self.owners))[self.starts]
        return picks

    def draw(self, probabilities: NDArray[Any], count: int, random: np.random.Generator) -> Picks:
        """`count` policies, a row each."""
        shares = np.cumsum(probabilities, dtype=np.float64)
        last = self.starts + self.counts - 1
        high = shares[last]
        low = np.concatenate(([0], high[:-1]))
        places = low + (high - low) * random.random((count, len(self.windows)))
        policies: Picks = np.minimum(np.searchsorted(shares, places, side="right"), last)
        return policies

    def table(self, picks: Picks) -> Table:
        return {window: self.edits[pick] for window, pick in zip(self.windows, picks, strict=True)}
