"""The inside of a structure: it maps elements to nodes, and runs operations on the engine.

A structure's public calls check their arguments and come here. The algorithms and the pictures get
a structure's core from `core_of`, and work on its node numbers.
"""

from collections.abc import Hashable, Iterable
from typing import Any

import cython

from classical.core.engine import Engine
from classical.core.operations import Operation, Table
from classical.ids.elements import Elements, ElementSource, Indices
from classical.ids.numbering import number_pairs
from classical.machine.window import Step
from classical.trace import format as traces

if not cython.compiled:
    from classical.ids.elements import collect
    from classical.memory.native import fetch, small_integer

COMPILED = cython.compiled

_UNLEARNED = 255  # the code of an operation that the engine lacks


class Core:
    """Holds a structure's elements and its engine, and counts its sets.

    `kind` names the structure in traces. `merges` is the number of elements minus that of sets.

    An operation and the update of that count normally run as one piece of C, which nothing can
    interrupt. If Python runs in between, the core is `guarded`, and holds the engine's guard
    instead.
    """

    def __init__(self, kind: str, table: Table, elements: Elements, engine: Engine) -> None:
        self.kind, self.table, self.elements, self.engine = kind, table, elements, engine
        known = engine.operations
        self._codes = bytes([known.index(name) if name in known else _UNLEARNED for name in table])
        self.merges = 0
        self.set_trace(None)
        engine.reserve(elements.count)

    def node(self, element: object) -> int:
        """The element's node, or `KeyError`."""
        index = small_integer(element)
        if 0 <= index < self.elements.dense:
            return index + 1
        return self.elements.node(element)

    def ask(self, operation: Operation, u: Hashable, v: Hashable) -> int:
        """Run an operation on two elements."""
        return self.operate(operation, self.node(u), self.node(v))

    def operate(self, operation: Operation, first: int, second: int) -> int:
        """Run an operation on two nodes, nil where it takes fewer."""
        code = self.code(operation)
        if self.guarded:
            with self.engine.guard:
                return self._run(operation, code, first, second)
        return self._run(operation, code, first, second)

    def _run(self, operation: Operation, code: int, first: int, second: int) -> int:
        # Engines check no bounds, so every node is checked here, or in `run_batch`.
        if not (0 <= first <= self.elements.count and 0 <= second <= self.elements.count):
            raise IndexError(f"nodes {first} and {second} are not both in the structure")
        self.begin()
        if self.trace is None:
            fetch(self.engine.heap.words, self.engine.heap.width * second)
            answer = self._final(operation, self.engine.run(code, first, second))
        else:
            answer = self._record(operation, code, first, second)
        self.engine.busy = False
        self.merges += operation.joins_if_true if answer else operation.joins_if_false
        return answer

    def _final(self, operation: Operation, answer: int) -> int:
        if operation.by_actions and answer and self.engine.actions is not None:
            answer = self.engine.actions.found(answer)
        return answer

    def begin(self) -> None:
        """Mark the engine as busy, unless it is. Only an operation that ends clears the mark."""
        self._require_idle()
        self.engine.busy = True

    def _require_idle(self) -> None:
        if self.engine.busy:
            raise self.engine.refusal()

    def _record(self, operation: Operation, code: int, first: int, second: int) -> int:
        trace, signature = self.trace, operation.signature
        steps: list[Step] = []
        answer, changes = self.engine.record(
            code, first, second, steps if trace.declaration else None
        )
        answer = self._final(operation, answer)
        indices = first - 1 if first else None, second - 1 if second else None
        trace.n = self.elements.count
        trace.append(
            traces.Operation(
                operation.name,
                indices[: signature.arity],
                signature.decode(answer),
                changes,
                tuple(steps),
            )
        )
        return answer

    def note_key(self, node: int, key: Any) -> None:
        if self.trace is not None:
            self.trace.keys.append((len(self.trace), node - 1, key))

    def set_trace(self, trace: Any) -> None:
        """Append the operations from now on to this trace, or to none."""
        self.trace = trace
        self.guarded = trace is not None or self.engine.in_python or not cython.compiled

    def knows(self, operation: Operation) -> bool:
        return self._codes[operation.number] != _UNLEARNED

    def code(self, operation: Operation) -> int:
        """The engine's number for an operation, or `NotImplementedError`."""
        code = self._codes[operation.number]
        if code == _UNLEARNED:
            raise self.unlearned(operation.name)
        return code

    def unlearned(self, name: str) -> NotImplementedError:
        engine = self.engine
        return NotImplementedError(f"{engine.description} never learned {name}{engine.remedy}")

    def hold(self) -> bool:
        """Begin a call of several parts that must stay whole. Pass the result to `release`.

        Look the elements up first, since their `__hash__` and `__eq__` may be Python.
        """
        if not self.guarded:
            return False
        self.engine.guard.hold()
        return True

    def release(self, held: bool) -> None:
        if held:
            self.engine.guard.release()

    def pairs(self, us: Iterable[Any], vs: Iterable[Any]) -> tuple[Indices, Indices]:
        firsts, seconds = self.elements.indices(us), self.elements.indices(vs)
        if len(firsts) != len(seconds):
            raise ValueError(f"us has {len(firsts)} elements, but vs has {len(seconds)}")
        return firsts, seconds

    def added_pairs(self, us: Iterable[Any], vs: Iterable[Any]) -> tuple[Indices, Indices]:
        """`pairs`, after adding the unknown elements, row by row. A refused batch adds none."""
        ids, firsts, seconds = number_pairs(us, vs)
        places = self.add_all(ids)
        return (firsts, seconds) if places is None else (places[firsts], places[seconds])

    def add(self, element: Hashable) -> None:
        held = self.hold()
        try:
            # The row comes first, so that no element is ever without one.
            while not self.elements.add(element, self.engine.heap.rows - 1):
                self._reserve(self.elements.count + 1)
        finally:
            self.release(held)

    def add_all(self, source: ElementSource) -> Indices | None:
        """Add distinct elements, and return their indices; None if those are 0, 1, 2, ..."""
        new = collect(source)
        with self.engine.guard.lock:
            if not self.elements.count:
                self._reserve(new.count)
                self.elements = new
                return None
        if new.count > new.dense or new.dense > self.elements.dense:
            for element in new:
                self.engine.guard.let_ctrl_c_in()
                self.add(element)
        if new.count == new.dense <= self.elements.dense:
            return None
        return self.elements.indices(new)

    def _reserve(self, n: int) -> None:
        self._require_idle()  # growing would move the memory under a paused operation
        self.engine.reserve(n)

    def pointers(self, slot: str | None = None) -> Indices:
        declaration = self.engine.declaration
        slots = declaration.slots if declaration else ("parent",)
        if slot is not None and slot not in slots:
            raise ValueError(f"there is no slot {slot!r}; choose from {', '.join(slots)}")
        with self.engine.guard.lock:
            return self.engine.pointers(self.elements.count, slots.index(slot or slots[0]))

    def __reduce__(self) -> tuple[Any, ...]:
        return Core, (self.kind, self.table, self.elements, self.engine), (self.merges,)

    def __setstate__(self, state: tuple[int]) -> None:
        self.merges = state[0]
