"""Actions that are a user's own Python functions."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from classical.core.actions import Actions
from classical.core.engine import Engine
from classical.machine.declaration import RuleError
from classical.memory.column import Number
from classical.memory.values import Values, as_number

Functions = Mapping[str, Callable[..., object]]
# A user's functions, or a compiled class that takes the heap and lists its `DECLARED` actions
GivenActions = Functions | type[Actions]


def declared(given: GivenActions) -> tuple[tuple[str, int], ...]:
    """Each action's name and its number of nodes."""
    if isinstance(given, type):
        return tuple(given.DECLARED.items())  # type: ignore[attr-defined]
    if not (isinstance(given, Mapping) and all(map(callable, given.values()))):
        raise RuleError('give actions as a dict of functions, such as {"grow": grow}')
    return tuple((name, _count_nodes(function)) for name, function in given.items())


def _count_nodes(function: Callable[..., object]) -> int:
    parameters = inspect.signature(function).parameters.values()
    return sum(x.default is x.empty and x.kind < x.VAR_POSITIONAL for x in parameters) - 1


def give_actions(engine: Engine, given: GivenActions | None) -> None:
    """Let a new engine run the actions that its declaration names."""
    needed = engine.declaration.actions if engine.declaration else ()
    if sorted(declared(given or {})) != sorted(needed):
        wishes = ", ".join(f"{name}(keys{', node' * nodes})" for name, nodes in needed)
        raise ValueError(
            f"{engine.description} needs actions= with just these functions, whose further "
            f"parameters must have defaults: {wishes}"
            if needed
            else f"{engine.description} calls no actions, so leave actions= out"
        )
    if isinstance(given, type):
        engine.actions = given(engine.heap)  # type: ignore[call-arg]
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

    def number(self, node: int) -> Any:
        return self._values.get(node)
