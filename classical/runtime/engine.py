"""What stands behind a structure's calls: numbered operations on node numbers."""

from typing import Any

import cython
import numpy as np

from classical.machine.declaration import Declaration, RuleError
from classical.machine.running import Policy, run_operation, step_budget
from classical.machine.window import Step
from classical.runtime.column import Number
from classical.runtime.elements import Indices
from classical.runtime.guard import Guard
from classical.runtime.heap import Heap
from classical.runtime.journal import Changes, Journal
from classical.runtime.keys import Keys
from classical.runtime.native import Integers
from classical.runtime.values import Values

if not cython.compiled:
    from classical.runtime.native import fetch_ahead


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
        self.guard = Guard()
        # Set while an operation runs. It stays set after one that could not be finished.
        self.busy = False
        self.in_python = False
        self.description = "this structure"  # for messages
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
        """What chooses the edits of the declaration's steps."""
        raise NotImplementedError

    def reserve(self, n: int) -> None:
        """Make room for n elements in all; the new ones start alone."""
        if n >= self.heap.rows:
            self.grow(self.heap.rows_for(n))

    def grow(self, rows: int) -> None:
        self.keys.reserve(rows)
        self.heap.reserve(rows)  # last, so that its rows exist everywhere if memory runs out

    def prepare(self, code: int) -> None:
        """Get ready for a query about values. Unlike `run`, this may fail and do no harm."""
        if self.values is not None:
            self.values.narrow_in_time()

    def set_value(self, node: int, value: Number) -> None:
        self.values.narrow_in_time()
        self.values.set(node, value)

    def latest_sum(self) -> Any:
        """The number that the latest operation added up."""
        return 0

    def pointers(self, n: int) -> Indices:
        """A copy of each element's stored parent, as indices; its own for none."""
        parents = self.heap.table(n)[1:, 0].astype(np.int64)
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
        """Run an operation on the machine. If it is stopped, its writes are taken back."""
        assert self.declaration is not None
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
                self.guard.let_ctrl_c_in,
            )
        except BaseException as error:
            journal.undo()
            if self.model_error and isinstance(error, RuleError):
                raise self.model_error(f"{self.description} is wrong: {error}") from None
            self.busy = False
            raise

    def refusal(self) -> Exception:
        """The error for an operation that finds the engine `busy`."""
        return (self.model_error or RuntimeError)(
            "an earlier operation ran past its step budget, was cut short or has not ended; "
            "this structure is unusable"
        )
