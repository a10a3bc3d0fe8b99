"""Weighted edges on a forest that has values only on elements: each edge becomes an element."""

from collections.abc import Hashable, Sized
from math import inf
from typing import Any, cast

import cython

from classical.core.guard import Guard
from classical.core.protocols import ValuedForest
from classical.core.structure import core_of
from classical.ids.missing import missing_error
from classical.link_cut import LinkCutTree
from classical.link_cut.calls import ForestCalls
from classical.memory.block import Block
from classical.memory.column import Number
from classical.memory.values import Values

if not cython.compiled:
    from classical.ids.missing import is_missing
    from classical.memory.native import small_integer
    from classical.memory.values import as_number

_CALLS_MADE = ("add", "connected", "cut", "link", "union", "set_value", "path_max")


class EdgeElements:
    """Gives each node and each edge an element of the forest, numbered from 1.

    A removed edge's element is used again. To keep Ctrl-C and other threads out of a change that
    takes several calls, look up the user's nodes first, and then make the calls from compiled code,
    between `hold` and `release`.
    """

    def __init__(self, forest: ValuedForest | None) -> None:
        self.forest: Any = LinkCutTree() if forest is None else forest
        if not isinstance(self.forest, ValuedForest):
            raise TypeError(f"forest needs a forest's calls, set_value and path_max: {forest!r}")
        if isinstance(forest, Sized) and len(forest):
            raise ValueError("forest has elements already; pass an empty one")
        self.guard = Guard()
        kind = type(self.forest)
        ours = all(getattr(kind, name, None) is getattr(ForestCalls, name) for name in _CALLS_MADE)
        self._core: Any = core_of(cast(ForestCalls, self.forest)) if ours else None
        self._ends: list[Any] = []  # by element; None for a node and for a removed edge
        self._unused: list[int] = []
        self._values = Values()  # a copy, since the protocol has no way to read one
        self.nodes: dict[Any, int] = {}  # the elements of those that `element_of` has added
        self._by_integer = Block(4)  # the same for small integers, with fewer cache misses
        # Element 0 is never used, but it fails now if the forest cannot hold or compare numbers.
        self.new_node(0)
        self.forest.path_max(0, 0)

    def hold(self) -> bool:
        """Begin a change of several calls. Pass the result to `release`.

        The guard is taken only if the forest's calls run Python, since nothing can interrupt C.
        """
        if self._core is not None and not self._core.guarded:
            return False
        self.guard.hold()
        return True

    def release(self, held: bool) -> None:
        if held:
            self.guard.release()

    def element_of(self, node: Hashable) -> int:
        """Return a node's element, adding it if needed. A new one's value is below any edge's."""
        integer = small_integer(node)
        if 0 <= integer < self._by_integer.rows and self._by_integer.words[integer]:
            known: int = self._by_integer.words[integer]
            return known
        element = self.nodes.get(node) or self.nodes.setdefault(node, self.new_node(-inf))
        if 0 <= integer < 4 * len(self.nodes):
            if integer >= self._by_integer.rows:
                self._by_integer.reserve(self._by_integer.rows_for(integer))
            self._by_integer.words[integer] = element
        return element

    def new_node(self, value: Number) -> int:
        element = len(self._ends)
        self.forest.add(element)
        self._values.make_room(element)
        self.set_value(element, value)
        self._ends.append(None)
        return element

    def value(self, element: int) -> Any:
        return self._values.get(element)

    def set_value(self, element: int, value: Number) -> None:
        self.forest.set_value(element, value)
        self._values.set(element, value)

    def join(self, a: int, b: int, value: Number) -> int:
        """Put an edge between two nodes of different trees, and return its element."""
        if self._unused:
            self.set_value(self._unused[-1], value)
            element = self._unused.pop()
        else:
            element = self.new_node(value)
        self.forest.link(element, a)
        self.forest.union(b, element)
        self._ends[element] = a, b
        return element

    def split(self, element: int) -> None:
        """Take an edge out."""
        for end in self._ends[element]:
            self.forest.cut(element, end)
        self._ends[element] = None
        self._unused.append(element)

    def highest(self, a: int, b: int) -> int:
        """The element of highest value between two nodes; 0 if there is no path."""
        try:
            element: int = self.forest.path_max(a, b)
        except ValueError:
            return 0
        if not 0 < element < len(self._ends):
            raise RuntimeError(f"the forest's path_max gave {element}, which is not on the path")
        return element


def checked_edge(u: Hashable, v: Hashable, w: Any) -> tuple[Any, Any, Number]:
    """Return the edge, or raise for a bad one before either of its nodes has been added."""
    hash(u), hash(v)
    if is_missing(u) or is_missing(v):
        raise missing_error(u if is_missing(u) else v, f"edge {(u, v)!r}")
    return u, v, as_number(w, "the weight of edge", (u, v))
