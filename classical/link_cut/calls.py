"""The public calls of `LinkCutTree` and of its learned twin."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.machine.declaration import Signature
from classical.runtime.connectivity import Connectivity
from classical.runtime.elements import Nodes
from classical.runtime.heap_backend import HeapBackend
from classical.runtime.values import Number, as_number


class ForestCalls(Connectivity):
    """Every call is amortised O(log n), and no query moves a root."""

    _backend: HeapBackend  # wherever the calls with values exist
    _kind = "lct"
    _signatures: Mapping[str, Signature] = {
        **Connectivity._signatures,
        **dict.fromkeys(["evert", "parent", "set_value"], Signature(1, "node")),
        **dict.fromkeys(["link", "lca", "path_sum", "path_min", "path_max"], Signature(2, "node")),
        **dict.fromkeys(["cut_edge", "toggle"], Signature(2, "bool")),
        "cut": Signature(1, "bool"),
        "depth": Signature(1, "count"),
    }

    def link(self, u: Hashable, v: Hashable) -> None:
        """Hang u, which must be a root, under v, which must be in another tree."""
        if culprit := self._ask("link", u, v):
            is_cycle = culprit == self._elements.node(v)
            reason = "they are in one tree" if is_cycle else f"{u!r} is not a root"
            raise ValueError(f"cannot link {u!r} under {v!r}: {reason}")
        self._merges += 1

    def cut(self, u: Hashable, v: Hashable = None) -> None:
        """Remove the edge from u to its parent, or with v, the edge between u and v."""
        if v is None:
            if not self._ask("cut", u):
                raise ValueError(f"cannot cut {u!r} from its parent: it is a root")
        elif not self._ask("cut_edge", u, v):
            raise ValueError(f"cannot cut: there is no edge between {u!r} and {v!r}")
        self._merges -= 1

    def evert(self, u: Hashable) -> None:
        """Make u the root of its tree."""
        self._ask("evert", u)

    def parent(self, u: Hashable) -> Any:
        """The parent of u, or None for a root."""
        return self._elements.element(self._ask("parent", u))

    def toggle(self, u: Hashable, v: Hashable) -> bool:
        """Evert u. If v is in that tree, cut v and return True; else link u under v."""
        if self._elements.node(u) == self._elements.node(v):
            raise ValueError(f"toggle needs two different elements, but both are {u!r}")
        was_connected = self._ask("toggle", u, v)
        self._merges += -1 if was_connected else 1
        return bool(was_connected)

    def toggle_many(self, us: Iterable[Any], vs: Iterable[Any]) -> NDArray[np.bool_]:
        """`toggle` of each pair, in order."""
        firsts, seconds = self._pairs(us, vs)
        if (same := np.flatnonzero(firsts == seconds)).size:
            element = self._elements.element(int(firsts[same[0]]))
            raise ValueError(
                f"toggle needs two different elements, but both of pair {same[0]} are {element!r}"
            )

        def count(cuts: Nodes) -> None:
            self._merges += len(cuts) - 2 * int(np.count_nonzero(cuts))

        return self._call_many("toggle", firsts, seconds, count).astype(np.bool_)

    def set_value(self, u: Hashable, value: Number) -> None:
        """Give u an integer or a float other than NaN. Values start at 0."""
        if type(value) is not int:
            value = as_number(value, "the value of", u)
        self._ask("set_value", u)  # lifts u to where no summary depends on it
        self._backend.store_value(self._elements.node(u), value)

    def value(self, u: Hashable) -> Number:
        """The value of u. O(1)."""
        self._call("set_value")
        return self._backend.values.get(self._elements.node(u))

    def depth(self, u: Hashable) -> int:
        """The number of edges between u and its root."""
        return self._ask("depth", u)

    def lca(self, u: Hashable, v: Hashable) -> Any:
        """The lowest common ancestor of u and v, which must be in one tree."""
        return self._elements.element(self._on_path("lca", u, v))

    def path_max(self, u: Hashable, v: Hashable) -> Any:
        """The element of largest value on the path, ends included; of equals, the last added."""
        return self._elements.element(self._on_path("path_max", u, v))

    def path_min(self, u: Hashable, v: Hashable) -> Any:
        """The element of smallest value on the path, ends included; of equals, the first added."""
        return self._elements.element(self._on_path("path_min", u, v))

    def path_sum(self, u: Hashable, v: Hashable) -> Number:
        """The sum of the values on the path, ends included."""
        self._on_path("path_sum", u, v)
        return self._backend.values.load(0)

    def path(self, u: Hashable, v: Hashable) -> list[Any]:
        """The elements from u to v, ends included."""
        raise self._unlearned("path")

    def _on_path(self, name: str, u: Hashable, v: Hashable) -> int:
        if answer := self._ask(name, u, v):
            return answer
        raise ValueError(f"there is no path from {u!r} to {v!r}: they are in different trees")
