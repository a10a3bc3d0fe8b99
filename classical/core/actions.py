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

    def result(self, node: int) -> Any:
        """The result of the operation that has just halted with this node.

        Unlike an action, this may take long, and may fail and do no harm.
        """
        raise NotImplementedError

    def users_objects(self) -> list[Any]:
        """What a copy of the structure shares with the original."""
        return []
