"""The public calls of `DSU` and its learned twin. `find` and the batches are in `SetCalls`."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.core.batches import run_batch
from classical.core.core import Core
from classical.core.engine import Engine
from classical.core.operations import table
from classical.core.set_calls import SET_ROWS, SetCalls, pairs_to_unite, roots_of
from classical.dsu.rings import Rings, rings_of
from classical.ids.elements import Elements

OPERATIONS = table(SET_ROWS)
FIND, UNION, CONNECTED = OPERATIONS.values()


class UnionFindCalls(SetCalls):
    """The calls that only a union-find has.

    `size` and `members` read circular lists of each set's members, the *rings*. Those are built
    when one of the two is first called.
    """

    def __init__(self, elements: Elements, engine: Engine) -> None:
        SetCalls.__init__(self, Core("dsu", OPERATIONS, elements, engine))
        self._rings: Any = None

    def union(self, u: Hashable, v: Hashable) -> bool:
        """Join the sets of u and v; True if they were apart. Expected amortised O(alpha(n))."""
        if self._rings is None:
            return self._core.ask(UNION, u, v) != 0
        return self._union_with_rings(self._core.node(u), self._core.node(v))

    def union_many(
        self, us: Iterable[Any], vs: Iterable[Any], *, add: bool = False
    ) -> NDArray[np.bool_]:
        """`union` of each pair, in order. With `add`, unknown elements are added first."""
        core = self._core
        firsts, seconds = pairs_to_unite(core, us, vs, add)
        # After a large batch, building the rings again costs less than keeping them up.
        if self._rings is None or 16 * len(firsts) >= core.elements.count:
            return run_batch(core, UNION, firsts, seconds)
        merged = []
        for a, b in zip((firsts + 1).tolist(), (seconds + 1).tolist(), strict=True):
            core.engine.guard.let_ctrl_c_in()
            merged.append(self._union_with_rings(a, b))
        return np.array(merged, dtype=np.bool_)

    def size(self, u: Hashable) -> int:
        """The number of elements in u's set. One `find`, after n of them on first use."""
        core = self._core
        node = core.node(u)
        held = core.hold()
        try:
            rings = self._current_rings()
            return rings.size(core.operate(FIND, node, 0))
        finally:
            core.release(held)

    def members(self, u: Hashable) -> set[Any]:
        """The elements of u's set. O(their number), after n `find`s on first use."""
        core = self._core
        node = core.node(u)
        held = core.hold()
        try:
            return self._current_rings().members(node, core.elements)
        finally:
            core.release(held)

    def _union_with_rings(self, a: int, b: int) -> bool:
        core = self._core
        held = core.hold()
        try:
            if self._rings is None or self._rings.merges != core.merges:
                self._rings = None
                return core.operate(UNION, a, b) != 0
            rings = self._rings
            rings.reserve(core.elements.count)
            root, other = core.operate(FIND, a, 0), core.operate(FIND, b, 0)
            if not core.operate(UNION, a, b):
                return False
            size = rings.size(root) + rings.size(other)
            # Store the size at both old roots, which saves asking which one is still a root.
            rings.set_size(root, size)
            rings.set_size(other, size)
            rings.splice(root, other)
            rings.merges += 1
            return True
        finally:
            core.release(held)

    def _current_rings(self) -> Rings:
        core = self._core
        rings: Rings = self._rings
        # Another thread may unite sets during the finds, and then they are made again.
        while rings is None or rings.merges != core.merges:
            merges = core.merges
            roots = roots_of(core)
            rings = rings_of(roots, core.elements.count)
            rings.merges = merges
        if core.engine.exact:  # a wrong model's sets may change with any call
            self._rings = rings
        rings.reserve(core.elements.count)
        return rings

    def __setstate__(self, state: dict[str, Any]) -> None:
        SetCalls.__setstate__(self, state)
        self._rings = None
