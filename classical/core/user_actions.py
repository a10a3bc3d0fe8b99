"""Actions that are a user's own Python functions."""

from collections.abc import Callable
from typing import Any

from classical.core.actions import Actions
from classical.core.engine import Engine
from classical.machine.rule import GivenActions, declared
from classical.memory.column import Values
from classical.memory.numbers import Number, as_number


def give_actions(
    engine: Engine, given: GivenActions | None, description: str = "this structure"
) -> None:
    """Let a new engine run the actions that its declaration names."""
    needed = engine.declaration.actions if engine.declaration else ()
    if sorted(declared(given or {})) != sorted(needed):
        wishes = ", ".join(f"{name}(keys{', node' * nodes})" for name, nodes in needed)
        raise ValueError(
            f"{description} needs actions= with just these functions, whose further "
            f"parameters must have defaults: {wishes}"
            if needed
            else f"{description} calls no actions, so leave actions= out"
        )
    if isinstance(given, type):
        engine.actions = given(engine.heap)
    elif given:
        engine.actions = _FunctionActions([(given[x], nodes) for x, nodes in needed], engine.values)
        engine.in_python = True


class _KeysByIndex:
    """What an action is handed. None stands for nil, whose key is 0 and cannot be set."""

    def __init__(self, values: Values) -> None:
        self._values = values

    def __getitem__(self, index: int | None) -> Any:
        return 0 if index is None else self._values.get(self._node(index))

    def __setitem__(self, index: int | None, key: Number) -> None:
        if index is not None:
            self._values.set(self._node(index), as_number(key, "the key of", index))

    def _node(self, index: int) -> int:
        if not 0 <= index < self._values.rows - 1:
            raise IndexError(f"an action asked for the key of {index!r}, which is no node's index")
        return index + 1


class _FunctionActions(Actions):
    def __init__(self, functions: list[tuple[Callable[..., object], int]], values: Values) -> None:
        self.wanted = (1 << len(functions)) - 1
        self._functions, self._values, self._keys = functions, values, _KeysByIndex(values)

    def call(self, action: int, a: int, b: int, c: int) -> None:
        function, nodes = self._functions[action]
        function(self._keys, *(node - 1 if node else None for node in (a, b, c)[:nodes]))

    def result(self, node: int) -> Any:
        return self._values.get(node)
