"""Union-find with random priorities and full path compression. A root is its own parent."""

import cython

from classical.core.engine import Engine
from classical.core.operations import SET_ROWS
from classical.core.tracing import uncompiled
from classical.dsu.rule import dsu
from classical.machine.running import Policy
from classical.memory.keys import Keys
from classical.memory.native import Integers
from classical.trace.journal import Journal

if not cython.compiled:
    from classical.memory.native import fetch_ahead

OPERATIONS = tuple(SET_ROWS)
FIND = 0  # these are constants in C, since the inner loop compares with them
CONNECTED = 2
assert (OPERATIONS[FIND], OPERATIONS[CONNECTED]) == ("find", "connected")


def _find(parent: Integers, x: int) -> int:
    root = parent[x]
    if parent[root] == root:  # by far the usual case, and it covers a root and its children alike
        return root
    while parent[root] != root:
        root = parent[root]
    while parent[x] != root:
        above = parent[x]
        parent[x] = root
        x = above
    return root


def run(parent: Integers, priorities: Keys, operation: int, u: int, v: int) -> int:
    a = _find(parent, u)
    if operation == FIND:
        return a
    b = _find(parent, v)
    if operation == CONNECTED:
        return 1 if a == b else 0
    if a == b:
        return 0
    if priorities.below(a, b):
        parent[a] = b
    else:
        parent[b] = a
    return 1


class DSUKernel(Engine):
    def __init__(self, priorities: Keys) -> None:
        Engine.__init__(self, OPERATIONS, dsu.declaration, priorities)

    def run(self, code: int, first: int, second: int) -> int:
        return run(self.heap.words, self.keys, code, first, second)

    def run_many(self, code: int, pairs: Integers, count: int) -> None:
        parent, priorities = self.heap.words, self.keys
        for i in range(count):
            fetch_ahead(parent, 1, pairs, i)
            pairs[2 * i] = run(parent, priorities, code, pairs[2 * i], pairs[2 * i + 1])

    def policy(self) -> Policy:
        return dsu.decide

    def run_on(self, journal: Journal, code: int, first: int, second: int) -> int:
        answer: int = uncompiled(__name__).run(journal, self.keys, code, first, second)
        return answer
