"""The public calls of `LinkCutTree` and of its learned twin."""

from collections.abc import Hashable, Iterable
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from classical.runtime.batches import run_batch
from classical.runtime.column import Number
from classical.runtime.core import Core
from classical.runtime.elements import Elements
from classical.runtime.engine import Engine
from classical.runtime.operations import Operation, table
from classical.runtime.set_calls import SET_ROWS, SetCalls

if not cython.compiled:
    from classical.runtime.values import as_number

OPERATIONS = table(
    {
        **SET_ROWS,
        "link": (2, "node", (1, 0)),  # answers nil, or the argument that breaks the precondition
        "cut": (1, "bool", (0, -1)),
        "cut_edge": (2, "bool", (0, -1)),
        "evert": (1, "node"),
        "parent": (1, "node"),
        "toggle": (2, "bool", (1, -1)),
        "set_value": (1, "node"),  # lifts the node to where no summary depends on its value
        "depth": (1, "count"),
        # These answer nil where there is no path.
        "lca": (2, "node"),
        "path_sum": (2, "node"),
        "path_min": (2, "node"),
        "path_max": (2, "node"),
    }
)
(
    _, UNION, _, LINK, CUT, CUT_EDGE, EVERT, PARENT, TOGGLE,
    SET_VALUE, DEPTH, LCA, PATH_SUM, PATH_MIN, PATH_MAX,
) = OPERATIONS.values()  # fmt: skip


class ForestCalls(SetCalls):
    """Every call is amortised O(log n), and no query moves a root."""

    def __init__(self, elements: Elements, engine: Engine) -> None:
        SetCalls.__init__(self, Core("lct", OPERATIONS, elements, engine))

    def union(self, u: Hashable, v: Hashable) -> bool:
        """Join the sets of u and v; True if they were apart. It everts u and links it under v."""
        return self._core.ask(UNION, u, v) != 0

    def link(self, u: Hashable, v: Hashable) -> None:
        """Hang u, which must be a root, under v, which must be in another tree."""
        a, b = self._core.node(u), self._core.node(v)
        culprit = self._core.operate(LINK, a, b)
        if culprit:
            reason = "they are in one tree" if culprit == b else f"{u!r} is not a root"
            raise ValueError(f"cannot link {u!r} under {v!r}: {reason}")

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

    def set_value(self, u: Hashable, value: Number) -> None:
        """Give u an integer or a float other than NaN. Values start at 0."""
        core = self._core
        number, node = as_number(value, "the value of", u), core.node(u)
        held = core.hold()
        try:
            core.operate(SET_VALUE, node, 0)
            core.engine.set_value(node, number)
        finally:
            core.release(held)

    def value(self, u: Hashable) -> Number:
        """The value of u. O(1)."""
        self._core.code(SET_VALUE)
        value: Number = self._core.engine.keys.get(self._core.node(u))
        return value

    def depth(self, u: Hashable) -> int:
        """The number of edges between u and its root."""
        return self._query(DEPTH, self._core.node(u), 0)

    def lca(self, u: Hashable, v: Hashable) -> Any:
        """The lowest common ancestor of u and v, which must be in one tree."""
        return self._element_on_path(LCA, u, v)

    def path_max(self, u: Hashable, v: Hashable) -> Any:
        """The element of largest value on the path, ends included; of equals, the last added."""
        return self._element_on_path(PATH_MAX, u, v)

    def path_min(self, u: Hashable, v: Hashable) -> Any:
        """The element of smallest value on the path, ends included; of equals, the first added."""
        return self._element_on_path(PATH_MIN, u, v)

    def path_sum(self, u: Hashable, v: Hashable) -> Number:
        """The sum of the values on the path, ends included."""
        core = self._core
        a, b = core.node(u), core.node(v)
        held = core.hold()
        try:
            if not self._query(PATH_SUM, a, b):
                raise _no_path(u, v)
            total: Number = core.engine.latest_sum()
            return total
        finally:
            core.release(held)

    def path(self, u: Hashable, v: Hashable) -> list[Any]:
        """The elements from u to v, ends included. O(their number) beside one `lca`."""
        core = self._core
        read_path = getattr(core.engine, "read_path", None)
        if read_path is None:
            raise core.unlearned("path")
        a, b = core.node(u), core.node(v)
        nodes: list[int] = []
        held = core.hold()
        try:
            lca = core.operate(LCA, a, b)
            if not lca:
                raise _no_path(u, v)
            read_path(a, lca, nodes)
        finally:
            core.release(held)
        return [core.elements.element(node) for node in nodes]

    def _query(self, operation: Operation, a: int, b: int) -> int:
        """Run an operation that may need summaries."""
        core = self._core
        held = core.hold()
        try:
            core.prepare(operation)
            return core.operate(operation, a, b)
        finally:
            core.release(held)

    def _element_on_path(self, operation: Operation, u: Hashable, v: Hashable) -> Any:
        node = self._query(operation, self._core.node(u), self._core.node(v))
        if not node:
            raise _no_path(u, v)
        return self._core.elements.element(node)


def _no_path(u: Hashable, v: Hashable) -> ValueError:
    return ValueError(f"there is no path from {u!r} to {v!r}: they are in different trees")
