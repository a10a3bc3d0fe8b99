"""The public calls of a structure that is known only by its declaration."""

from collections.abc import Hashable
from typing import Any

import cython

from classical.core.core import Core
from classical.core.engine import Engine
from classical.core.operations import Operation, table
from classical.core.structure import PointerStructure
from classical.ids.elements import ElementSource
from classical.memory.column import Number
from classical.memory.values import as_number

if not cython.compiled:
    from classical.ids.elements import collect


class DeclaredCalls(PointerStructure):
    """The calls of `Stepped` and of its learned twin."""

    def __init__(self, elements: ElementSource, engine: Engine) -> None:
        declaration = engine.declaration
        assert declaration is not None
        core = Core(declaration.name, table(declaration.operations), collect(elements), engine)
        PointerStructure.__init__(self, core)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: a {self._core.kind} of {len(self)} elements>"

    @property
    def operations(self) -> dict[str, int]:
        """Each operation's number of arguments."""
        return {name: row.signature.arity for name, row in self._core.table.items()}

    def call(self, operation: str, *arguments: Hashable) -> Any:
        """Run an operation on elements, with None for nil. Its preconditions are not checked."""
        core, row = self._core, self._operation(operation)
        arity, answer_type = row.signature
        if len(arguments) != arity:
            raise TypeError(f"{operation} takes {arity} arguments, not {len(arguments)}")
        first = core.node(arguments[0]) if arity > 0 and arguments[0] is not None else 0
        second = core.node(arguments[1]) if arity > 1 and arguments[1] is not None else 0
        actions, held = core.engine.actions, core.hold()
        try:
            if actions is not None:
                actions.prepare(operation)
            answer = core.operate(row, first, second)
            if answer_type == "number" and answer:
                return core.engine.keys.get(answer) if actions is None else actions.number(answer)
        finally:
            core.release(held)
        return answer != 0 if answer_type == "bool" else core.elements.element(answer)

    def set_key(self, x: Hashable, key: Number) -> None:
        """Store x's key, an integer or a float. Keys start at 0, and equal ones go by insertion."""
        node, key = self._keyed_node(x), as_number(key, "the key of", x)
        if self._core.engine.values is None:
            raise ValueError(f"{self._core.engine.description} ranks elements by insertion alone")
        held = self._core.hold()
        try:
            self._core.engine.values.set(node, key)
            self._core.note_key(node, key)
        finally:
            self._core.release(held)

    def key(self, x: Hashable) -> Number:
        key: Number = self._core.engine.keys.get(self._keyed_node(x))
        return key

    def _operation(self, name: str) -> Operation:
        row = self._core.table.get(name)
        if row is not None:
            return row
        if self._core.engine.model_error:
            raise self._core.unlearned(name)
        raise NotImplementedError(f"{self._core.kind} has no operation {name}")

    def _keyed_node(self, x: Hashable) -> int:
        declaration = self._core.engine.declaration
        if not (declaration and declaration.has_numbers):
            raise ValueError(f"{self._core.kind} has no keys: none of its phases compares any")
        return self._core.node(x)
