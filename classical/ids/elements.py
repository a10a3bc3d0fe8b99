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
from classical.ids.missing import missing_error
from classical.memory.block import Block

if not cython.compiled:
    from classical.ids.missing import is_missing
    from classical.memory.native import check_signals, small_integer

_LIMIT = 1_000_000_000
MAX_ELEMENTS = _LIMIT
_GOLDEN_RATIO = 0x9E3779B97F4A7C15
_LOW_HALF = 0xFFFFFFFF

Indices = NDArray[np.int64]
ElementSource = int | Iterable[Hashable]

_INTEGERS = (int, np.integer)
_NOT_NUMBERS = (bool, np.timedelta64)  # though they are subclasses of those


class HashTable:
    """Finds an item's place in insertion order, by linear probing in slots at most half full.

    A slot is a tag, and a place from 1; 0 if it is free. A dict would reach the place through three
    cache misses where this takes one, and storing in it would run the item's `__hash__` again.
    """

    def __init__(self) -> None:
        self.items: list[Any] = []
        self._slots: Any = None

    def find(self, item: object, code: int) -> int:
        """The place of the item whose hash is `code`, or 0. Equality is a dict's."""
        if self._slots is None:
            return 0
        tag, slots, count = _tag_of(code), self._slots, len(self.items)
        slot = tag & (slots.rows - 1)
        while slots.words[2 * slot + 1]:
            if slots.words[2 * slot] == tag:
                place: int = slots.words[2 * slot + 1]
                known = self.items[place - 1]
                if known is item or (hash(known) == code and known == item):
                    return place
                if len(self.items) != count:  # an item's own Python let something be added
                    return self.find(item, code)
            slot = (slot + 1) & (slots.rows - 1)
        return 0

    def add(self, item: object, code: int) -> None:
        """Add an item that `find` has just missed."""
        if self._slots is None:
            self._slots = Block(8, 16)
        elif 2 * len(self.items) >= self._slots.rows:
            self._double()
        self.items.append(item)
        _insert(self._slots, _tag_of(code), len(self.items))

    def _double(self) -> None:
        old, new = self._slots, Block(8, 2 * self._slots.rows)
        for slot in range(old.rows):
            if old.words[2 * slot + 1]:
                _insert(new, old.words[2 * slot], old.words[2 * slot + 1])
        self._slots = new

    def truncate(self, count: int) -> None:
        """Keep only the first items. It takes O(n), and no memory."""
        slots = self._slots
        free = 0
        while slots.words[2 * free + 1]:
            free += 1
        # From a free slot on, so that each item is put back after those that it had probed past.
        for step in range(slots.rows):
            slot = (free + step) & (slots.rows - 1)
            place = slots.words[2 * slot + 1]
            slots.words[2 * slot + 1] = 0
            if 0 < place <= count:
                _insert(slots, slots.words[2 * slot], place)
        del self.items[count:]

    def copy(self) -> "HashTable":
        other = HashTable()
        if self._slots is not None:
            other.items, other._slots = list(self.items), Block(8)
            other._slots.copy_of(self._slots)
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        return HashTable, (), (self.items,)

    def __setstate__(self, state: tuple[list[Any]]) -> None:
        for item in state[0]:  # another process has other hashes
            self.add(item, hash(item))


def _tag_of(code: int) -> int:
    """32 bits that depend on all of the hash, since an integer's hash is the integer itself."""
    code = code * _GOLDEN_RATIO
    return ((code >> 32 ^ code) & _LOW_HALF) * _GOLDEN_RATIO >> 32 & _LOW_HALF


def _insert(slots: Block, tag: int, place: int) -> None:
    slot = tag & (slots.rows - 1)
    while slots.words[2 * slot + 1]:
        slot = (slot + 1) & (slots.rows - 1)
    slots.words[2 * slot], slots.words[2 * slot + 1] = tag, place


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
        return self.find(element, hash(element))

    def find(self, element: object, code: int) -> int:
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
            if elements.dtype.kind in "iu":
                indices = elements.astype(np.int64, copy=False)
                # Without its sign a negative index is huge, so one pass checks both ends.
                if not indices.size or indices.view(np.uint64).max() < self.dense:
                    return indices
            elements = items_of(elements)
        return np.frombuffer(array("q", map(self._next_index, elements)), dtype=np.int64)

    def _next_index(self, element: object) -> int:
        check_signals()
        return self.node(element) - 1

    def element(self, node: int) -> Any:
        """The node's element, or None for nil."""
        if node > self.dense:
            return self._others.items[node - self.dense - 1]
        return node - 1 if node else None

    def listed(self, nodes: list[Any]) -> list[Any]:
        """Put each node's element in its place."""
        for i in range(len(nodes)):
            nodes[i] = self.element(nodes[i])
        return nodes

    def elements(self, indices: Indices) -> NDArray[Any]:
        if self.dense == self.count:
            return indices
        nodes = indices + 1
        dtype: Any = np.int64 if self._all_int64 and nodes.all() else object
        return np.fromiter(map(self.element, nodes.tolist()), dtype=dtype, count=len(nodes))

    def add(self, element: Hashable) -> int:
        """Add an element unless it is known, and return its node."""
        code = checked_hash(element)
        return self.find(element, code) or self.append(element, code)

    def append(self, element: Any, code: int) -> int:
        """Add an element that `find` has just missed. A failure changes nothing."""
        is_integer = isinstance(element, _INTEGERS) and not isinstance(element, _NOT_NUMBERS)
        if self.count >= _LIMIT:
            check_size(self.count + 1)
        if is_integer and code == self.count == self.dense and element == code:
            self.dense += 1
        else:
            is_int64 = bool(is_integer and -(2**63) <= element < 2**63)
            self._others.add(element, code)
            self._all_int64 = self._all_int64 and is_int64
        self.count += 1
        return self.count

    def truncate(self, count: int) -> None:
        """Keep only the first elements."""
        if self.count > max(count, self.dense):
            self._others.truncate(max(count - self.dense, 0))
        self.count, self.dense = count, min(count, self.dense)

    def fill_from(self, other: "Elements") -> None:
        """Take over the contents of another table, which is not used again. This one is empty."""
        self._others, self._all_int64 = other._others, other._all_int64
        self.dense, self.count = other.dense, other.count

    def copy(self) -> "Elements":
        """Another table of the very same objects."""
        other = Elements()
        other.fill_from(self)
        other._others = self._others.copy()
        return other


def checked_hash(element: object) -> int:
    if is_missing(element):
        raise missing_error(element)
    return hash(element)


def collect(source: Any) -> Elements:
    """The distinct elements of an `ElementSource`; a count n means 0..n-1."""
    if 0 <= small_integer(source) <= _LIMIT:
        return Elements(source)
    if not isinstance(source, range) and isinstance(source, Integral):
        if source < 0:
            raise ValueError(f"a count of elements cannot be negative, but it is {source}")
        source = range(source)
    if isinstance(source, range):
        check_size(len(source[: MAX_ELEMENTS + 1]))
        if source.start == 0 and source.step == 1:
            return Elements(len(source))
    if not isinstance(source, Iterable):
        raise TypeError(f"elements must be a count or an iterable, not {source!r}")
    elements, source = Elements(), unwrapped(source)
    items = items_of(source) if isinstance(source, np.ndarray) else source
    for position, element in enumerate(items):
        check_signals()
        if is_missing(element):
            raise missing_error(element, f"elements[{position}]")
        elements.add(element)
    return elements


def check_size(n: int) -> None:
    if n > MAX_ELEMENTS:
        raise ValueError(f"too many elements: a structure holds at most {MAX_ELEMENTS:,}")
