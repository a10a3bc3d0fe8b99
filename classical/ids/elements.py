"""Users' elements and the node numbers that stand for them.

An element's index is its place in insertion order. Its node is that index plus one, because
node 0 is nil.
"""

from array import array
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from numbers import Integral
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from classical.ids.arrays import check_flat, items_of, unwrapped
from classical.ids.hash_table import HashTable
from classical.ids.missing import missing_error

if not cython.compiled:
    from classical.ids.missing import is_missing
    from classical.memory.native import check_signals, small_integer

_LIMIT = 1_000_000_000
MAX_ELEMENTS = _LIMIT

Indices = NDArray[np.int64]
ElementSource = int | Iterable[Hashable]

_INTEGERS = (int, np.integer)
_NOT_NUMBERS = (bool, np.timedelta64)  # though they are subclasses of those


class Elements:
    """Maps elements to nodes and back.

    While the elements are 0, 1, 2, ... in that order, nothing is stored. Any others go into a hash
    table.
    """

    def __init__(self, dense: int = 0) -> None:
        self.dense = self.count = dense
        self._others = HashTable()
        self._all_int64 = True

    def __iter__(self) -> Iterator[Any]:
        return chain(range(self.dense), self._others.items)

    def lookup(self, element: object) -> int:
        """The element's node, or nil if it is unknown."""
        return self._find(element, hash(element))

    def _find(self, element: object, code: int) -> int:
        # Small integers hash to themselves, so 1.0 and numpy's 1 find 1, as they would in a dict.
        if 0 <= code < self.dense and (small_integer(element) == code or element == code):
            return code + 1
        place = self._others.find(element, code)
        return self.dense + place if place else 0

    def node(self, element: object) -> int:
        node = self.lookup(element)
        if not node:
            raise KeyError(element)
        return node

    def indices(self, elements: Iterable[Any]) -> Indices:
        """The indices of a batch's elements. This may be the very array that was passed in."""
        elements = unwrapped(elements)
        check_flat(elements)
        if isinstance(elements, np.ndarray):
            if elements.dtype.kind in "iu" and self._are_dense(elements):
                return elements.astype(np.int64, copy=False)
            elements = items_of(elements)
        return np.frombuffer(array("q", map(self._next_index, elements)), dtype=np.int64)

    def _next_index(self, element: object) -> int:
        check_signals()
        return self.node(element) - 1

    def _are_dense(self, indices: NDArray[Any]) -> bool:
        return not indices.size or bool(indices.min() >= 0 and indices.max() < self.dense)

    def element(self, node: int) -> Any:
        """The node's element, or None for nil."""
        if node > self.dense:
            return self._others.items[node - self.dense - 1]
        return node - 1 if node else None

    def elements(self, indices: Indices) -> NDArray[Any]:
        if self.dense == self.count:
            return indices
        nodes = indices + 1
        dtype: Any = np.int64 if self._all_int64 and nodes.all() else object
        return np.fromiter(map(self.element, nodes.tolist()), dtype=dtype, count=len(nodes))

    def add(self, element: Any, room: int) -> bool:
        """Add an element unless it is known. False if that would make more than `room`.

        All that may run the element's own Python comes first. What follows is one piece of C.
        """
        if is_missing(element):
            raise missing_error(element)
        code = hash(element)
        is_integer = isinstance(element, _INTEGERS) and not isinstance(element, _NOT_NUMBERS)
        is_int64 = bool(is_integer and -(2**63) <= element < 2**63)
        is_own_hash = bool(is_integer and element == code)
        if self._find(element, code):
            return True
        if self.count >= min(room, _LIMIT):
            check_size(self.count + 1)
            return False
        if is_own_hash and code == self.count == self.dense:
            self.dense += 1
        else:
            self._others.add(element, code)
            self._all_int64 = self._all_int64 and is_int64
        self.count += 1
        return True


def collect(source: Any) -> Elements:
    """The distinct elements of an `ElementSource`; a count n means 0..n-1."""
    if 0 <= small_integer(source) <= _LIMIT:
        return Elements(source)
    if isinstance(source, Integral):
        if source < 0:
            raise ValueError(f"a count of elements cannot be negative, but it is {source}")
        source = range(source)
    if not isinstance(source, Iterable):
        raise TypeError(f"elements must be a count or an iterable, not {source!r}")
    if isinstance(source, range):
        check_size(len(source[: MAX_ELEMENTS + 1]))
        if source.start == 0 and source.step == 1:
            return Elements(len(source))
    elements, source = Elements(), unwrapped(source)
    items = items_of(source) if isinstance(source, np.ndarray) else source
    for position, element in enumerate(items):
        check_signals()
        if is_missing(element):
            raise missing_error(element, f"elements[{position}]")
        elements.add(element, _LIMIT)
    return elements


def check_size(n: int) -> None:
    if n > MAX_ELEMENTS:
        raise ValueError(f"too many elements: a structure holds at most {MAX_ELEMENTS:,}")
