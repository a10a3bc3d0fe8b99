"""The calls of `LinkCutTree` and of its learned twin about a forest's edges and roots."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.core.batches import run_batch
from classical.link_cut.operations import OPERATIONS
from classical.link_cut.value_calls import ValueCalls

UNION, LINK, TOGGLE = OPERATIONS["union"], OPERATIONS["link"], OPERATIONS["toggle"]
CUT, CUT_EDGE = OPERATIONS["cut"], OPERATIONS["cut_edge"]
EVERT, PARENT = OPERATIONS["evert"], OPERATIONS["parent"]


class ForestCalls(ValueCalls):
    """Every call is amortised O(log n), and no query moves a root."""

    def union(self, u: Hashable, v: Hashable) -> bool:
        """Join the sets of u and v; True if they were apart. It everts u and links it under v."""
        return self._core.ask(UNION, u, v) != 0

    def link(self, u: Hashable, v: Hashable) -> None:
        """Hang u, which must be a root, under v, which must be in another tree."""
        a, b = self._core.node(u), self._core.node(v)
        culprit = self._core.operate(LINK, a, b)
        if culprit:
            raise ValueError(_refusal(u, v, culprit == b))

    def link_many(self, us: Iterable[Any], vs: Iterable[Any]) -> None:
        """`link` of each pair, in order. If one is refused, the earlier ones are undone."""
        core = self._core
        core.code(LINK)
        firsts, seconds = core.pairs(us, vs)
        children, parents = (firsts + 1).tolist(), (seconds + 1).tolist()
        for i in range(len(children)):
            self._look_up_from_batch(i)
            culprit = core.operate(LINK, children[i], parents[i])
            if culprit:
                for child in reversed(children[:i]):
                    core.operate(CUT, child, 0)
                u, v = core.elements.element(children[i]), core.elements.element(parents[i])
                raise ValueError(f"pair {i}: {_refusal(u, v, culprit == parents[i])}")

    def cut(self, u: Hashable, v: Hashable = None) -> None:
        """Remove the edge from u to its parent, or with v, the edge between u and v."""
        if v is None:
            if not self._core.operate(CUT, self._core.node(u), 0):
                raise ValueError(f"cannot cut {u!r} from its parent: it is a root")
        elif not self._core.ask(CUT_EDGE, u, v):
            raise ValueError(f"cannot cut: there is no edge between {u!r} and {v!r}")

    def evert(self, u: Hashable) -> None:
        """Make u the root of its tree."""
        self._core.operate(EVERT, self._core.node(u), 0)

    def parent(self, u: Hashable) -> Any:
        """The parent of u, or None for a root."""
        parent = self._core.operate(PARENT, self._core.node(u), 0)
        return self._core.elements.element(parent)

    def toggle(self, u: Hashable, v: Hashable) -> bool:
        """Evert u. If v is in that tree, cut v and return True; else link u under v."""
        a, b = self._core.node(u), self._core.node(v)
        if a == b:
            raise ValueError(f"toggle needs two different elements, but both are {u!r}")
        return self._core.operate(TOGGLE, a, b) != 0

    def toggle_many(self, us: Iterable[Any], vs: Iterable[Any]) -> NDArray[np.bool_]:
        """`toggle` of each pair, in order."""
        firsts, seconds = self._core.pairs(us, vs)
        same = np.flatnonzero(firsts == seconds)
        if same.size:
            element = self._core.elements.element(int(firsts[same[0]]) + 1)
            raise ValueError(
                f"toggle needs two different elements, but both of pair {same[0]} are {element!r}"
            )
        return run_batch(self._core, TOGGLE, firsts, seconds)


def _refusal(u: Hashable, v: Hashable, one_tree: bool) -> str:
    reason = "they are in one tree" if one_tree else f"{u!r} is not a root"
    return f"cannot link {u!r} under {v!r}: {reason}"
