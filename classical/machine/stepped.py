"""A structure that is known only by its declaration, run by a rule or by a model."""

from collections.abc import Hashable
from typing import Any

from classical.machine.declaration import Declaration
from classical.machine.rule import Rule
from classical.runtime.elements import Elements
from classical.runtime.heap_backend import HeapBackend, MachineBackend
from classical.runtime.structure import ElementSource, Structure, collect
from classical.runtime.values import Number, as_number


class DeclaredCalls(Structure):
    """The public calls of `Stepped` and of its learned twin."""

    _backend: HeapBackend

    def __init__(self, elements: Elements, backend: HeapBackend, declaration: Declaration) -> None:
        super().__init__(elements, backend)
        self._kind, self._signatures = declaration.name, declaration.operations
        self._keyed = declaration.keyed

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: a {self._kind} of {len(self)} elements>"

    @property
    def operations(self) -> dict[str, int]:
        """Each operation's number of arguments."""
        return {name: signature.arity for name, signature in self._signatures.items()}

    def call(self, operation: str, *arguments: Hashable) -> Any:
        """Run an operation on elements, with None for nil. Its preconditions are not checked."""
        run, signature = self._call(operation), self._signatures[operation]
        if len(arguments) != signature.arity:
            raise TypeError(f"{operation} takes {signature.arity} arguments, not {len(arguments)}")
        nodes = [0 if x is None else self._elements.node(x) for x in (*arguments, None, None)]
        answer = run(nodes[0], nodes[1])
        return bool(answer) if signature.answer == "bool" else self._elements.element(answer)

    def set_key(self, x: Hashable, key: Number) -> None:
        """Store x's key, an integer or a float. Keys start at 0, and equal ones go by insertion."""
        self._backend.store_value(self._keyed_node(x), as_number(key, "the key of", x))

    def key(self, x: Hashable) -> Number:
        return self._backend.values.get(self._keyed_node(x))

    def _keyed_node(self, x: Hashable) -> int:
        if not self._keyed:
            raise ValueError(f"{self._kind} has no keys: none of its phases compares any")
        return self._elements.node(x)


class Stepped(DeclaredCalls):
    """A rule, run step by step."""

    def __init__(self, rule: Rule, elements: ElementSource = ()) -> None:
        backend = MachineBackend(rule.declaration, rule.decide)
        super().__init__(collect(elements), backend, rule.declaration)

    def _unlearned(self, name: str) -> NotImplementedError:
        return NotImplementedError(f"{self._kind} has no operation {name}")
