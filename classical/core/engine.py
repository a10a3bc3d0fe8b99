"""The base of all engines. An engine runs a structure's operations, on node numbers."""

from typing import Any

import cython
import numpy as np

from classical.core.guard import Guard
from classical.ids.elements import Indices
from classical.machine.declaration import Declaration, RuleError
from classical.machine.running import Policy, run_operation, step_budget
from classical.machine.window import Step
from classical.memory.heap import Heap
from classical.memory.keys import Keys
from classical.memory.native import Integers
from classical.memory.values import Values
from classical.trace.journal import Changes, Journal

if not cython.compiled:
    from classical.memory.native import fetch_ahead


PATIENT_STEPS = 1 << 21  # in Python, before Ctrl-C may stop what cannot be taken back


class _MachineRun:
    def __init__(self, engine: "Engine") -> None:
        self._engine, self._steps, self.has_acted = engine, 0, False

    def before_step(self) -> None:
        self._steps += 1
        if not self.has_acted or self._steps > PATIENT_STEPS:
            self._engine.guard.let_ctrl_c_in()

    def act(self, action: int, a: int, b: int, c: int) -> None:
        if self._engine.actions.wanted >> action & 1:
            self.has_acted = True
            self._engine.actions.call(action, a, b, c)


class Engine:
    """A heap, its keys, and a way to run operations on them.

    Node 0 is nil, and the element of index i is node i + 1. An operation's code is its place in
    `operations`. Without `keys`, the nodes have values that can be set.
    """

    def __init__(
        self, operations: tuple[str, ...], declaration: Declaration | None, keys: Keys | None
    ) -> None:
        self.operations = operations
        self.declaration = declaration  # of the steps, where there are any
        self.heap = Heap(*declaration.heap_shape) if declaration else Heap(0)
        self.keys = Values() if keys is None else keys
        self.values: Any = self.keys if isinstance(self.keys, Values) else None
        self.actions: Any = None  # an `Actions`, given before the first row is
        self.guard = Guard()
        # Set while an operation runs. It stays set after one that could not be finished.
        self.busy = False
        self.in_python = False
        self.description = "this structure"  # for messages
        self.remedy = ""  # for the message about an operation that it lacks
        self.model_error: type[Exception] | None = None  # what a wrong model raises
        self.exact = True  # False for a model without a certificate
        self.answers_fit_pointers = True  # False where `union` may say one thing and do another

    def run(self, code: int, first: int, second: int) -> int:
        """Run one operation on two nodes, nil where it takes fewer. Answer a node or a number."""
        raise NotImplementedError

    def run_many(self, code: int, pairs: Integers, count: int) -> None:
        """`run` on each of `count` pairs of nodes. An answer takes its first node's place.

        Engines whose operations are very short repeat this loop, to save the call in it.
        """
        for i in range(count):
            fetch_ahead(self.heap.words, self.heap.width, pairs, i)
            pairs[2 * i] = self.run(code, pairs[2 * i], pairs[2 * i + 1])

    def policy(self) -> Policy:
        """Return the function that gives the edit for each window, for tracing steps."""
        raise NotImplementedError

    def reserve(self, n: int) -> None:
        """Make room for n elements in all; the new ones start alone."""
        if n >= self.heap.rows:
            self.grow(self.heap.rows_for(n))

    def grow(self, rows: int) -> None:
        self.keys.reserve(rows)
        if self.actions is not None:
            self.actions.reserve(rows)
        self.heap.reserve(rows)  # last, so that its rows exist everywhere if memory runs out

    def pointers(self, n: int, slot: int = 0) -> Indices:
        """A copy of one slot of each element, as indices; its own for none."""
        parents = self.heap.table(n)[1:, slot].astype(np.int64)
        return np.where(parents > 0, parents - 1, np.arange(n))

    def record(
        self, code: int, first: int, second: int, steps: list[Step] | None
    ) -> tuple[int, Changes]:
        """Like `run`, but in Python, and also return each changed (index, new parent index).

        The operation's steps are appended to `steps`, if that is given.
        """
        journal = self.journal()
        return self.step_through(journal, code, first, second, steps), journal.changed_parents()

    def journal(self) -> Journal:
        return Journal(self.heap.memory, self.heap.width)

    def step_through(
        self, journal: Journal, code: int, first: int, second: int, steps: list[Step] | None
    ) -> int:
        """Run an operation on the machine. If it is stopped, its writes are taken back.

        An action cannot be taken back, so after one the engine would stay `busy`.
        """
        assert self.declaration is not None
        run = _MachineRun(self)
        try:
            return run_operation(
                self.declaration,
                self.policy(),
                journal.columns(),
                self.keys,
                self.operations[code],
                (first, second),
                step_budget(self.heap.rows),
                steps,
                run.before_step,
                run.act,
            )
        except BaseException as error:
            journal.undo()
            if self.model_error and isinstance(error, RuleError):
                raise self.model_error(f"{self.description} is wrong: {error}") from None
            self.busy = run.has_acted
            raise

    def refusal(self) -> Exception:
        """The error for an operation that finds the engine `busy`."""
        return (self.model_error or RuntimeError)(
            "an earlier operation ran past its step budget, was cut short or has not ended; "
            "this structure is unusable"
        )
