"""What stands behind a structure's public calls: operations by name, on node numbers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from classical.machine.declaration import Declaration
from classical.machine.window import Step
from classical.runtime.elements import Nodes
from classical.runtime.priorities import Priorities

Call = Callable[[int, int], int]
Changes = tuple[tuple[int, int], ...]


class Backend(ABC):
    """Node 0 is nil, and the element of index i is node i + 1.

    `calls` maps each operation to a function of two nodes (nil where it takes fewer) that returns
    a node, or 0 or 1. The structure keeps a reference to that dictionary: update it in place.
    """

    description = "this structure"  # for messages
    priorities: Priorities | None = None
    declaration: Declaration | None = None  # of the steps, where there are any

    # Whether an operation that is abandoned half way leaves a valid structure.
    interruptible = False

    def __init__(self) -> None:
        self.calls: dict[str, Call] = {}

    @abstractmethod
    def grow(self, n: int) -> None:
        """Make room for n elements in all; the new ones start alone."""

    @abstractmethod
    def pointers(self) -> Nodes:
        """A copy of each element's stored parent, as indices; its own for none."""

    @abstractmethod
    def bind(self) -> None:
        """Fill `calls`."""

    def prepare_batch(self, size: int) -> int:
        """Get ready for `size` operations; return how many may run between looks for Ctrl-C."""
        return 64

    def call_many(self, name: str, firsts: Nodes, seconds: Nodes, answers: Nodes) -> None:
        answers[:] = list(map(self.calls[name], firsts.tolist(), seconds.tolist()))

    def record(
        self, name: str, first: int, second: int, steps: list[Step] | None
    ) -> tuple[int, Changes]:
        """Run one operation; return its answer and each changed (index, new parent index).

        A backend with a declaration also appends the operation's steps to `steps`, if given.
        """
        before = self.pointers()
        answer = self.calls[name](first, second)
        after = self.pointers()
        changed = np.flatnonzero(before != after)
        return answer, tuple(zip(changed.tolist(), after[changed].tolist(), strict=True))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "calls": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.bind()
