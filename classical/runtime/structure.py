"""What every structure has, classical or learned: elements, batches and tracing."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from classical.drawing.forest import MAX_DRAWN, draw_structure
from classical.machine.declaration import Signature
from classical.machine.window import Step
from classical.runtime.backend import Backend, Call
from classical.runtime.elements import Elements, Nodes
from classical.runtime.interrupts import uninterrupted
from classical.trace import Operation, Trace

ElementSource = int | Iterable[Hashable]
_NO_ARGUMENT = object()


def collect(source: ElementSource) -> Elements:
    elements = Elements()
    elements.extend(source)
    return elements


class Structure:
    """Checks arguments and maps elements to nodes. A backend does the operations."""

    _kind: str  # as traces name it
    _signatures: Mapping[str, Signature]
    _missed_an_answer = False  # Ctrl-C came between an operation and the counting of its answer

    def __init__(self, elements: Elements, backend: Backend) -> None:
        self._elements = elements
        self._backend = backend
        self._calls: dict[str, Call] = backend.calls
        self._trace: Trace | None = None
        backend.grow(len(elements))

    def __len__(self) -> int:
        return len(self._elements)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._elements)

    def __contains__(self, element: object) -> bool:
        return self._elements.lookup(element) > 0

    def _repr_svg_(self) -> str | None:
        """Jupyter's picture of a small forest; None makes it use the plain repr."""
        declaration = self._backend.declaration
        if not 0 < len(self) <= MAX_DRAWN or (declaration and declaration.slots[0] != "parent"):
            return None
        has_parent = "parent" in self._calls and self._signatures["parent"] == Signature(1, "node")
        return draw_structure(self, self._backend, has_parent)

    def add(self, x: Hashable) -> None:
        """Add x on its own; nothing happens if it is known. Amortised O(1)."""
        if self._elements.add(x):
            self._make_room(len(self._elements) - 1)

    def _add_all(self, source: ElementSource) -> None:
        count = len(self._elements)
        try:
            self._elements.extend(source)
        finally:
            self._make_room(count)

    def _make_room(self, old_count: int) -> None:
        try:
            self._backend.grow(len(self._elements))
        except BaseException:  # an element without its row would send a kernel out of bounds
            self._elements.truncate(old_count)
            self._backend.grow(old_count)
            raise

    def pointers(self) -> Nodes:
        """A copy of each element's stored parent, as indices; its own for none."""
        return self._backend.pointers()

    def _call(self, name: str) -> Call:
        try:
            return self._calls[name]
        except KeyError:
            raise self._unlearned(name) from None

    def _ask(self, name: str, u: Hashable, v: Hashable = _NO_ARGUMENT) -> int:
        """Run one operation. Spelled out, since each Python call costs as much as a rotation."""
        elements = self._elements
        a = u + 1 if type(u) is int and 0 <= u < elements.dense else elements.node(u)
        if type(v) is int and 0 <= v < elements.dense:
            b = v + 1
        else:
            b = 0 if v is _NO_ARGUMENT else elements.node(v)
        try:
            return (self._calls.get(name) or self._call(name))(a, b)
        except KeyboardInterrupt:
            self._missed_an_answer = True
            raise

    def _unlearned(self, name: str) -> NotImplementedError:
        return NotImplementedError(f"{self._backend.description} never learned {name}")

    def _pairs(self, us: Iterable[Any], vs: Iterable[Any]) -> tuple[Nodes, Nodes]:
        firsts, seconds = self._elements.nodes(us), self._elements.nodes(vs)
        if len(firsts) != len(seconds):
            raise ValueError(f"us has {len(firsts)} elements, but vs has {len(seconds)}")
        return firsts, seconds

    def _call_many(
        self,
        name: str,
        firsts: Nodes,
        seconds: Nodes,
        count: Callable[[Nodes], None] | None = None,
    ) -> Nodes:
        """Run a batch in pieces, passing each one's answers to `count` before Ctrl-C can act."""
        self._call(name)
        answers = np.empty(len(firsts), dtype=np.int64)
        size = self._backend.prepare_batch(len(firsts)) if self._trace is None else 64
        for start in range(0, len(firsts), size):
            us, vs, out = (array[start : start + size] for array in (firsts, seconds, answers))
            with uninterrupted():
                if self._trace is None:
                    self._backend.call_many(name, us, vs, out)
                else:
                    out[:] = list(map(self._calls[name], us.tolist(), vs.tolist()))
                if count:
                    count(out)
        return answers

    @contextmanager
    def trace(self, *, steps: bool = False) -> Iterator[Trace]:
        """Record the operations made inside the block; with `steps`, their steps too."""
        backend = self._backend
        if self._trace is not None:
            raise ValueError("this structure is being traced already")
        if steps and backend.declaration is None:
            raise NotImplementedError(f"{backend.description} does not work in steps")
        trace = self._trace = Trace(
            self._kind,
            len(self),
            fresh=bool((self.pointers() == np.arange(len(self))).all()),
            link_priorities=backend.priorities,
            declaration=backend.declaration if steps else None,
        )
        self._calls = {name: partial(self._record, trace, name) for name in backend.calls}
        try:
            yield trace
        finally:
            trace.n = len(self)
            self._trace, self._calls = None, backend.calls

    def _record(self, trace: Trace, name: str, first: int, second: int) -> int:
        steps: list[Step] = []
        answer, changes = self._backend.record(
            name, first, second, steps if trace.declaration else None
        )
        signature = self._signatures[name]
        arguments = tuple(node - 1 if node else None for node in (first, second)[: signature.arity])
        trace.n = len(self)
        trace.append(Operation(name, arguments, signature.decode(answer), changes, tuple(steps)))
        return answer

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_calls": None, "_trace": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._calls = self._backend.calls

    def __copy__(self) -> "Structure":
        # Two structures over one heap would corrupt each other's counts.
        return deepcopy(self)
