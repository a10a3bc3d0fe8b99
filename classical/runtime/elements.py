"""Users' elements and the node numbers that stand for them.

An element's index is its place in insertion order. Its node is that index plus one, because
node 0 is nil.
"""

from array import array
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_ELEMENTS = 1_000_000_000

Nodes = NDArray[np.int64]


class Elements:
    """A leading run 0, 1, 2, ... costs no memory; any other element goes into a dictionary."""

    def __init__(self) -> None:
        self.dense = 0
        self._others: list[Any] = []
        self._nodes: dict[Any, int] = {}
        self._all_int64 = True

    def __len__(self) -> int:
        return self.dense + len(self._others)

    def __iter__(self) -> Iterator[Any]:
        return chain(range(self.dense), self._others)

    def lookup(self, element: object) -> int:
        """The element's node, or nil if it is unknown."""
        # Small integers hash to themselves, so 1.0 and numpy's 1 find 1, as they would in a dict.
        index = hash(element)
        if 0 <= index < self.dense and element == index:
            return index + 1
        return self._nodes.get(element, 0)

    def node(self, element: object) -> int:
        if type(element) is int and 0 <= element < self.dense:
            return element + 1
        if node := self.lookup(element):
            return node
        raise KeyError(element)

    def nodes(self, elements: Iterable[Any]) -> Nodes:
        if isinstance(elements, np.ndarray):
            elements = unmasked(elements)
            if elements.ndim != 1:
                raise ValueError(f"a batch has one dimension, but its shape is {elements.shape}")
            if elements.dtype.kind in "iu" and self._are_dense(elements):
                nodes: Nodes = np.add(elements, 1, dtype=np.int64, casting="unsafe")
                return nodes
            elements = _items(elements)
        return np.frombuffer(array("q", map(self.node, elements)), dtype=np.int64)

    def _are_dense(self, indices: NDArray[Any]) -> bool:
        return not indices.size or bool(indices.min() >= 0 and indices.max() < self.dense)

    def element(self, node: int) -> Any:
        """The node's element, or None for nil."""
        if node > self.dense:
            return self._others[node - self.dense - 1]
        return node - 1 if node else None

    def elements(self, nodes: Nodes) -> NDArray[Any]:
        if not self._others:
            return nodes - 1
        dtype = np.int64 if self._all_int64 and nodes.all() else object
        return np.fromiter(map(self.element, nodes.tolist()), dtype=dtype, count=len(nodes))

    def extend(self, elements: int | Iterable[Hashable]) -> None:
        """Add the unknown ones among `elements`; a count n means 0..n-1."""
        if isinstance(elements, Integral):
            if elements < 0:
                raise ValueError(f"a count of elements cannot be negative, but it is {elements}")
            elements = range(elements)
        if not isinstance(elements, Iterable):
            raise TypeError(f"elements must be a count or an iterable, not {elements!r}")
        if isinstance(elements, range):
            check_size(len(elements[: MAX_ELEMENTS + 1]))
            if not self._others and elements.step == 1 and elements.start == 0:
                self.dense = max(self.dense, len(elements))
                return
        for element in _items(elements) if isinstance(elements, np.ndarray) else elements:
            self.add(element)

    def add(self, element: Hashable) -> bool:
        """Add one element; False if it was known."""
        if element is None:
            raise ValueError("None cannot be an element: it stands for 'no parent'")
        if self.lookup(element):
            return False
        if isinstance(element, float | np.floating) and element != element:
            raise ValueError("NaN cannot be an element: it equals nothing, not even itself")
        count = len(self)
        check_size(count + 1)
        is_integer = isinstance(element, int | np.integer) and not isinstance(element, bool)
        if is_integer and element == count == self.dense:
            self.dense += 1
        else:
            self._others.append(element)
            self._nodes[element] = count + 1
            self._all_int64 &= is_integer and -(2**63) <= element < 2**63  # type: ignore[operator]
        return True

    def truncate(self, count: int) -> None:
        """Forget all but the first `count`."""
        while self._others and len(self) > count:
            del self._nodes[self._others.pop()]
        self.dense = min(self.dense, count)


def unmasked(values: Any) -> NDArray[Any]:
    """A plain array. A mask would hide entries from the checks, but not from the kernels."""
    if isinstance(values, np.ndarray) and np.any(getattr(values, "mask", False)):
        raise ValueError("the array has masked entries; drop or fill them first")
    return np.asarray(values)


def _items(elements: NDArray[Any]) -> list[Any]:
    # tolist() is quicker, but turns fine-grained times into integers.
    items: list[Any] = list(elements) if elements.dtype.kind in "mM" else elements.tolist()
    return items


def check_size(n: int) -> None:
    if n > MAX_ELEMENTS:
        raise ValueError(f"too many elements: a structure holds at most {MAX_ELEMENTS:,}")
