"""The calls that union-finds and forests share."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.core.batches import run_batch
from classical.core.core import Core
from classical.core.operations import table
from classical.core.structure import PointerStructure
from classical.ids.elements import Indices
from classical.ids.numbering import grouped

# The table of every union-find and forest begins with these rows.
SET_ROWS: dict[str, tuple[Any, ...]] = {
    "find": (1, "node"),
    "union": (2, "bool", (0, 1)),
    "connected": (2, "bool"),
}
_FIND, _UNION, _CONNECTED = table(SET_ROWS).values()


class SetCalls(PointerStructure):
    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self)} elements in {self.n_sets} sets>"

    @property
    def n_sets(self) -> int:
        """The number of sets. O(1)."""
        core = self._core
        if not core.engine.answers_fit_pointers and core.knows(_FIND):
            return len(np.unique(roots_of(core)))
        return core.elements.count - core.merges

    def find(self, u: Hashable) -> Any:
        """The representative of u's set; on a forest, the root of its tree."""
        core = self._core
        root = core.operate(_FIND, core.node(u), 0)
        return core.elements.element(root)

    def connected(self, u: Hashable, v: Hashable) -> bool:
        """Whether u and v are in one set."""
        if self._core.knows(_CONNECTED):
            return self._core.ask(_CONNECTED, u, v) != 0
        return bool(self.connected_many([u], [v])[0])

    def union_many(
        self, us: Iterable[Any], vs: Iterable[Any], *, add: bool = False
    ) -> NDArray[np.bool_]:
        """`union` of each pair, in order. With `add`, unknown elements are added first."""
        firsts, seconds = pairs_to_unite(self._core, us, vs, add)
        return run_batch(self._core, _UNION, firsts, seconds)

    def find_many(self, us: Iterable[Any]) -> NDArray[Any]:
        """`find` of each element, in order."""
        roots = roots_of(self._core, self._core.elements.indices(us))
        return self._core.elements.elements(roots)

    def connected_many(self, us: Iterable[Any], vs: Iterable[Any]) -> NDArray[np.bool_]:
        """`connected` of each pair, in order."""
        core = self._core
        firsts, seconds = core.pairs(us, vs)
        if core.knows(_CONNECTED) or not core.knows(_FIND):
            return run_batch(core, _CONNECTED, firsts, seconds)
        roots = roots_of(core, np.stack((firsts, seconds), axis=1).ravel())
        same: NDArray[np.bool_] = roots[::2] == roots[1::2]
        return same

    def sets(self) -> list[set[Any]]:
        """Every set, in the order of their first elements. One `find` an element."""
        return grouped(self, roots_of(self._core).tolist())


def pairs_to_unite(
    core: Core, us: Iterable[Any], vs: Iterable[Any], add: bool
) -> tuple[Indices, Indices]:
    if not add:
        return core.pairs(us, vs)
    core.code(_UNION)  # so that a model without it is refused before anything is added
    return core.added_pairs(us, vs)


def roots_of(core: Core, indices: Indices | None = None) -> Indices:
    """`find` of these elements, or of all."""
    if indices is None:
        indices = np.arange(core.elements.count)
    return run_batch(core, _FIND, indices, None)
