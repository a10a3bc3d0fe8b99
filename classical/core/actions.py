"""The given procedures that a structure's steps may call. They hold its arithmetic."""

from typing import Any


class Actions:
    """An action takes up to three nodes and O(1) time, and writes no pointer.

    `wanted` has a bit for each action. One whose bit is clear need not be called.
    """

    def __init__(self) -> None:
        self.wanted = 0

    def call(self, action: int, a: int, b: int, c: int) -> None:
        """Run the action of this number. The arguments that it does not take are nil."""
        raise NotImplementedError

    def reserve(self, rows: int) -> None:
        """Make room for this many nodes, nil included."""

    def prepare(self, operation: str) -> None:
        """Get ready for an operation. Unlike an action, this may fail and do no harm."""

    def found(self, node: int) -> int:
        """The node or count that an operation asked its actions for, given its own answer."""
        return node

    def number(self, node: int) -> Any:
        """The number that an operation gives by halting with this node."""
        raise NotImplementedError
