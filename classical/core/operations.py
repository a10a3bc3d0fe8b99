"""The table in which a structure declares its operations."""

from collections.abc import Mapping
from typing import NamedTuple

from classical.machine.declaration import Signature


class Row(NamedTuple):
    arity: int
    answer: str
    joins: tuple[int, int] = (0, 0)  # by how much the number of sets falls, for False and for True
    action: str = ""  # the one that makes its result, on an engine that has actions


# The table of every union-find and forest begins with these.
SET_ROWS = {"find": Row(1, "node"), "union": Row(2, "bool", (0, 1)), "connected": Row(2, "bool")}


class Operation:
    """A row, with its name and its place in the table."""

    def __init__(self, number: int, name: str, row: Row) -> None:
        self.number, self.name, self.action = number, name, row.action
        self.signature = Signature(row.arity, row.answer)
        self.joins_if_false, self.joins_if_true = row.joins


Table = dict[str, Operation]


def table(rows: Mapping[str, Row | Signature]) -> Table:
    return {name: Operation(i, name, Row(*row)) for i, (name, row) in enumerate(rows.items())}


def named(operations: Table, names: str) -> list[Operation]:
    return [operations[name] for name in names.split()]
