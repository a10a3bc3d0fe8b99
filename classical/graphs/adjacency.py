"""The edges at each node, as linked lists in flat memory, and the two searches along them."""

from typing import Any

from classical.memory.block import Block

# An edge has a slot, and each of its two ends a row: 2 * slot and 2 * slot + 1.
_NEXT = 0
_PREVIOUS = 1
_FAR = 2  # the node at the other end
_END_WORDS = 3
# A node's words: its first end among the forest's edges and among the spare ones, and a mark
_FOREST = 0
_SPARE = 1
_MARK = 2
_NODE_WORDS = 3


class Adjacency:
    """Nodes and slots are numbered from 1. The caller makes room for them, and nothing checks."""

    def __init__(self) -> None:
        self._ends, self._nodes = Block(8 * _END_WORDS), Block(4 * _NODE_WORDS)
        self._queue = Block(4)  # one side's nodes from the front, and the other's from the back

    def reserve(self, node: int, slot: int) -> None:
        self._queue.make_room(node)
        self._nodes.make_room(node)
        self._ends.make_room(slot)

    def add(self, slot: int, a: int, b: int, in_forest: bool) -> None:
        kind = _FOREST if in_forest else _SPARE
        ends, nodes = self._ends.words, self._nodes.words
        for side in range(2):
            end, head = 2 * slot + side, _NODE_WORDS * (b if side else a) + kind
            ends[_END_WORDS * end + _NEXT], ends[_END_WORDS * end + _PREVIOUS] = nodes[head], 0
            ends[_END_WORDS * end + _FAR] = a if side else b
            ends[_END_WORDS * nodes[head] + _PREVIOUS] = end
            nodes[head] = end

    def remove(self, slot: int) -> None:
        ends, nodes = self._ends.words, self._nodes.words
        for end in range(2 * slot, 2 * slot + 2):
            following, previous = ends[_END_WORDS * end + _NEXT], ends[_END_WORDS * end + _PREVIOUS]
            ends[_END_WORDS * following + _PREVIOUS] = previous
            if previous:
                ends[_END_WORDS * previous + _NEXT] = following
            else:
                row = _NODE_WORDS * ends[_END_WORDS * (end ^ 1) + _FAR]
                nodes[row + (_FOREST if nodes[row + _FOREST] == end else _SPARE)] = following

    def lightest_across(self, a: int, b: int, weights: Any, least: Any, best: int) -> int:
        """The slot of the lightest spare edge between the two sides of the forest's edge a, b.

        The caller promises that no such edge weighs less than `least`. `best` is one that is
        already known, or 0. The time taken is proportional to the smaller side and its edges.
        """
        ends, nodes, queue = self._ends.words, self._nodes.words, self._queue.words
        best_weight = weights.get(best)
        first, last = self._mark_smaller_side(a, b)
        try:
            for i in range(first, last):
                end = nodes[_NODE_WORDS * queue[i] + _SPARE]
                while end and not (best and best_weight <= least):
                    if not nodes[_NODE_WORDS * ends[_END_WORDS * end + _FAR] + _MARK]:
                        weight = weights.get(end >> 1)
                        if not best or weight < best_weight:
                            best, best_weight = end >> 1, weight
                    end = ends[_END_WORDS * end + _NEXT]
        finally:
            self._unmark(first, last)
        return best

    def _mark_smaller_side(self, a: int, b: int) -> tuple[int, int]:
        """Grow both sides in step, an edge at a time. Returns where in the queue its nodes are."""
        ends, nodes, queue = self._ends.words, self._nodes.words, self._queue.words
        size = self._queue.rows
        # For the side whose turn it is: its node being opened, its last node, the way that its
        # part of the queue grows, and the edge to follow next. Then the same for the other side.
        opened, newest, step, end = 0, 0, 1, nodes[_NODE_WORDS * a + _FOREST]
        other_opened = other_newest = size - 1
        other_end = nodes[_NODE_WORDS * b + _FOREST]
        queue[0], queue[size - 1] = a, b
        nodes[_NODE_WORDS * a + _MARK] = nodes[_NODE_WORDS * b + _MARK] = 1
        while end or opened != newest:
            if end:
                far = ends[_END_WORDS * end + _FAR]
                if not nodes[_NODE_WORDS * far + _MARK]:
                    nodes[_NODE_WORDS * far + _MARK] = 1
                    newest += step
                    queue[newest] = far
                end = ends[_END_WORDS * end + _NEXT]
            else:
                opened += step
                end = nodes[_NODE_WORDS * queue[opened] + _FOREST]
            opened, other_opened, newest, other_newest = other_opened, opened, other_newest, newest
            end, other_end, step = other_end, end, -step
        if step > 0:
            self._unmark(other_newest, size)
            return 0, newest + 1
        self._unmark(0, other_newest + 1)
        return newest, size

    def _unmark(self, first: int, last: int) -> None:
        for i in range(first, last):
            self._nodes.words[_NODE_WORDS * self._queue.words[i] + _MARK] = 0
