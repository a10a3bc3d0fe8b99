"""Making a policy's program short, by changing the choices that cost next to nothing.

Cost says little about rare windows, and nothing about those never met. Whatever the network does
there would print as hundreds of lines, and their branches would take time.
"""

from collections.abc import Callable, Iterator
from math import inf

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from classical.machine.window import Edit, Window
from neuralds.discovery.arena import Arena, Episodes, Outcome
from neuralds.discovery.options import Options, Picks
from neuralds.programs.cases import Cases, leaves

LEAF_PRICE = 3e-4  # the share of the cost that one leaf of the program is worth
STEP_PRICE = 0.05  # in accesses. Of two ways that cost the same, the one of fewer steps is quicker


class Group:
    """The windows of one phase and task, which share a tree."""

    def __init__(self, options: Options, windows: list[Window]) -> None:
        self.numbers = np.array([options.numbers[window] for window in windows])
        self.cases = Cases(options.declaration, {w: options.allowed[w] for w in windows})
        self._options: list[dict[Edit | None, int]] = [
            {edit: start + i for i, edit in enumerate(options.allowed[window])}
            for window, start in zip(windows, options.starts[self.numbers].tolist(), strict=True)
        ]
        rows = zip(self._options, self.cases.edits, strict=True)
        self._made = np.array([[known.get(edit, -1) for edit in edits] for known, edits in rows])

    def simplest(
        self, picks: Picks, losses: NDArray[np.float64], visits: NDArray[np.float64]
    ) -> tuple[Picks, int]:
        """The policy with this group's choices made by a tree, and the tree's number of leaves.

        `losses` has each option's loss, in leaves.
        """
        by_recipe = np.where(self._made < 0, inf, losses[self._made])
        tree = self.cases.grow(by_recipe, visits[self.numbers])
        picks, edits = picks.copy(), self.cases.table(tree).values()
        picks[self.numbers] = [known[x] for known, x in zip(self._options, edits, strict=True)]
        return picks, leaves(tree)


def groups_of(options: Options) -> Iterator[Group]:
    """The later phases come first, since the earlier ones' choices lead to them."""
    windows: dict[tuple[int, int], list[Window]] = {}
    for window in options.windows:
        windows.setdefault((window.phase, window.task), []).append(window)
    return (Group(options, windows[key]) for key in sorted(windows, reverse=True))


def simplify(
    picks: Picks,
    arena: Arena,
    groups: list[Group],
    random: Generator,
    log: Callable[[float], object],
) -> Picks:
    """Grow each group's tree in turn, and keep it if cost and length together have improved."""
    options = arena.tables.options
    for group in groups:
        episodes = arena.draw(3 * arena.size, random)
        before = arena.play(picks, episodes)
        visits = before.weights @ before.visits
        unchanged = np.where(np.isin(np.arange(len(options.edits)), picks), 0, inf)
        _, old_leaves = group.simplest(picks, unchanged, visits)
        regrets = _regrets(picks, arena, group, episodes, before) / LEAF_PRICE
        changed, new_leaves = group.simplest(picks, regrets, visits)
        # Changes that are harmless apart may not be so together. Fresh episodes decide.
        episodes = arena.draw(10 * arena.size, random)
        old, new = (arena.play(policy, episodes) for policy in (picks, changed))
        if old.weights @ (_effort(new) - _effort(old)) < LEAF_PRICE * (old_leaves - new_leaves):
            picks, old = changed, new
        log(old.cost)
    return picks


def _effort(outcome: Outcome) -> NDArray[np.float64]:
    efforts: NDArray[np.float64] = np.log(outcome.costs + STEP_PRICE * outcome.visits.sum(axis=1))
    return efforts


def _regrets(
    picks: Picks, arena: Arena, group: Group, episodes: Episodes, before: Outcome
) -> NDArray[np.float64]:
    """For each option, how much the log of the cost rises if the policy switches to it alone."""
    options = arena.tables.options
    regrets = np.zeros(len(options.edits))
    for window in group.numbers:
        met = np.flatnonzero(before.visits[:, window]).tolist()
        start, tried = options.starts[window], picks.copy()
        for option in range(start, start + options.counts[window]) if met else ():
            tried[window] = option
            after = arena.play(tried, [episodes[i] for i in met])
            regrets[option] = before.weights[met] @ (_effort(after) - _effort(before)[met])
        own = slice(start, start + options.counts[window])
        regrets[own] -= regrets[own].min()
    return regrets
