"""Backends over a `Heap`: one runs a kernel, the other steps the machine."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter
from typing import Any

from classical.kernels.loading import Kernel, kernel_of
from classical.machine.declaration import Declaration
from classical.machine.running import Policy, run_operation, step_budget
from classical.machine.window import Step
from classical.runtime.backend import Backend, Changes
from classical.runtime.elements import Nodes
from classical.runtime.heap import Heap, Journal, changed_parents
from classical.runtime.interrupts import uninterrupted
from classical.runtime.priorities import Priorities
from classical.runtime.values import Number, Values

# A batch this long repays numba's start, whatever the kernel.
_LONG_BATCH = 100_000


def heap_for(declaration: Declaration, priorities: Priorities | None) -> Heap:
    loops = tuple(declaration.slots.index(slot) for slot in declaration.loops)
    return Heap(declaration.width, loops, priorities=priorities, key_width=int(declaration.keyed))


class HeapBackend(Backend):
    def __init__(self, heap: Heap) -> None:
        super().__init__()
        self.heap = heap
        self.values = Values(heap)
        self.priorities = heap.priorities
        self.bind()

    @abstractmethod
    def run_on(
        self, words: Any, name: str, first: int, second: int, steps: list[Step] | None
    ) -> int:
        """Run one operation in Python, on something that stands in for the heap's words."""

    def grow(self, n: int) -> None:
        if n < self.heap.rows:
            self.heap.n = n
            return
        with uninterrupted():
            self.heap.grow(n)
            self.arrays_replaced()

    def arrays_replaced(self) -> None:
        self.bind()

    def pointers(self) -> Nodes:
        return self.heap.pointers()

    def store_value(self, node: int, value: Number) -> None:
        if self.values.set(node, value):
            self.arrays_replaced()

    def whole(self, run: Callable[..., int], *arguments: Any) -> int:
        """Run an operation in Python, where Ctrl-C could otherwise stop it in mid-rotation."""
        if self.interruptible:
            return run(*arguments)
        with uninterrupted():
            return run(*arguments)

    def record(
        self, name: str, first: int, second: int, steps: list[Step] | None
    ) -> tuple[int, Changes]:
        old: dict[int, int] = {}
        answer = self.whole(
            self.run_on, Journal(self.heap.words.data, old), name, first, second, steps
        )
        return answer, changed_parents(self.heap, old)


class KernelBackend(HeapBackend):
    """Runs a kernel whose steps, when a trace asks for them, are those of `policy`."""

    operations: Sequence[str]  # in the kernel's numbering
    declaration: Declaration

    @abstractmethod
    def source(self) -> str: ...

    @abstractmethod
    def policy(self) -> Policy: ...

    def bind(self) -> None:
        kernel = self._kernel = kernel_of(self.source(), self.heap.keys.dtype.name)
        if kernel.hot and kernel.ready:  # binding never waits for the compiler
            run = partial(kernel.compiled_run, self.heap.words, self.heap.keys)
        else:
            run = partial(self._run_plain, kernel, *self.heap.views())
        for code, name in enumerate(self.operations):
            self.calls[name] = partial(run, code)

    def run_code(self, code: int) -> int:
        """Run a part of the kernel that is no public operation."""
        return self._run_plain(self._kernel, *self.heap.views(), code, 0, 0)

    def _run_plain(
        self, kernel: Kernel, words: Any, keys: Any, code: int, first: int, second: int
    ) -> int:
        if kernel.hot:
            run = kernel.compiled_run
            self.bind()
            return run(self.heap.words, self.heap.keys, code, first, second)
        start = perf_counter()
        answer = self.whole(kernel.plain.run, words, keys, code, first, second)
        kernel.seconds_in_python += perf_counter() - start
        return answer

    def heat_for(self, size: int) -> None:
        if size >= _LONG_BATCH:
            self._kernel.heat()

    def prepare_batch(self, size: int) -> int:
        self.heat_for(size)  # and compile now, while Ctrl-C still acts at once
        return 32_768 if self._kernel.hot and self._kernel.compiled_run_many is not None else 1024

    def call_many(self, name: str, firsts: Nodes, seconds: Nodes, answers: Nodes) -> None:
        kernel, code = self._kernel, self.operations.index(name)
        if kernel.hot:
            kernel.compiled_run_many(
                self.heap.words, self.heap.keys, code, firsts, seconds, answers
            )
            return
        start = perf_counter()
        kernel.plain.run_many(*self.heap.views(), code, firsts.data, seconds.data, answers.data)
        kernel.seconds_in_python += perf_counter() - start

    def run_on(
        self, words: Any, name: str, first: int, second: int, steps: list[Step] | None
    ) -> int:
        heap_words, keys = self.heap.views()
        if steps is not None and name in self.declaration.operations:
            # The machine goes over the operation first, and its writes are taken back.
            old: dict[int, int] = {}
            try:
                _step(self, self.policy(), Journal(heap_words, old), name, first, second, steps)
            finally:
                for position, word in old.items():
                    heap_words[position] = word
        answer: int = self._kernel.plain.run(
            words, keys, self.operations.index(name), first, second
        )
        return answer

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_kernel": None}


class MachineBackend(HeapBackend):
    """Asks a policy for every step."""

    declaration: Declaration

    def __init__(
        self, declaration: Declaration, policy: Policy, priorities: Priorities | None = None
    ) -> None:
        self.declaration = declaration
        self._policy = policy
        super().__init__(heap_for(declaration, priorities))

    def bind(self) -> None:
        for name in self.declaration.operations:
            self.calls[name] = partial(self._run, name)

    def _run(self, name: str, first: int, second: int) -> int:
        return self.whole(self.run_on, self.heap.words.data, name, first, second, None)

    def run_on(
        self, words: Any, name: str, first: int, second: int, steps: list[Step] | None
    ) -> int:
        return _step(self, self._policy, words, name, first, second, steps)


def _step(
    backend: KernelBackend | MachineBackend,
    policy: Policy,
    words: Any,
    name: str,
    first: int,
    second: int,
    steps: list[Step] | None,
) -> int:
    heap, declaration = backend.heap, backend.declaration
    columns = [words[field :: heap.width] for field in range(len(declaration.fields))]
    keys, budget = heap.views()[1], step_budget(heap.rows)
    return run_operation(declaration, policy, columns, keys, name, (first, second), budget, steps)
