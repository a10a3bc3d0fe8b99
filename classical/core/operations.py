"""The table in which a structure declares its operations."""

from collections.abc import Mapping
from typing import Any

from classical.machine.declaration import Signature


class Operation:
    """One row of a structure's table of operations.

    The `joins` say, for each answer, by how much the number of sets falls. With `by_actions`, the
    answer is something that the engine's actions have found, if it has any.
    """

    def __init__(
        self,
        number: int,
        name: str,
        arity: int,
        answer: str,
        joins: tuple[int, int] = (0, 0),
        by_actions: bool = False,
    ) -> None:
        self.number, self.name, self.signature = number, name, Signature(arity, answer)
        self.joins_if_false, self.joins_if_true = joins
        self.by_actions = by_actions


Table = dict[str, Operation]


def table(rows: Mapping[str, tuple[Any, ...]]) -> Table:
    """A row is (arguments, what it answers), and then the `joins` and `by_actions` if needed."""
    return {name: Operation(number, name, *row) for number, (name, row) in enumerate(rows.items())}
