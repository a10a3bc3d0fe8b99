"""Finding an element's place in insertion order.

A dict would do, but it reaches the number through three cache misses where this takes one. And
storing in a dict runs the element's `__hash__` again, at a moment when no Python may run.
"""

from typing import Any

from classical.memory.block import Block

_GOLDEN_RATIO = 0x9E3779B97F4A7C15
_LOW_HALF = 0xFFFFFFFF


class HashTable:
    """Linear probing, at most half full. A slot is a tag, and a place from 1; 0 if it is free."""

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
