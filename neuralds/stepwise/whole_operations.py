"""Whole operations on a program's engines, against the machine stepping the network.

Checking a step at a time leaves out the loops, the answer's way back, and keys that are equal.
"""

from collections.abc import Iterator
from random import Random

import numpy as np

from classical.machine.declaration import Declaration, RuleError
from classical.machine.engine import MachineEngine
from classical.machine.listing import Table
from classical.machine.running import Policy
from classical.machine.window import Edit, Window
from classical.runtime.engine import Engine
from classical.runtime.keys import INDEX_ORDERS, Keys
from classical.runtime.native import words_in
from classical.runtime.priorities import Priorities
from classical.runtime.program_engine import PAUSED, ProgramEngine
from classical.runtime.values import Values
from neuralds.errors import VerificationError
from neuralds.stepwise.program import Program

SIZES = (2, 5, 9, 24)
OPERATIONS_PER_NODE = 5
_SHORT_FUEL = 7  # makes operations pause and go on, as very long ones do


def check_whole_operations(program: Program, learned: Table) -> None:
    """Make seeded calls, of any operation on any nodes, and compare answers and heaps."""
    random = Random(0)
    for n in SIZES:
        for keys in _tied_keys(n, random):
            keys = INDEX_ORDERS[program.highest]() if program.highest else keys
            _check_sequence(program, learned, n, keys, random)


def _tied_keys(n: int, random: Random) -> Iterator[Keys]:
    """Every way that keys are stored, each with only two different numbers."""
    yield Priorities(0, np.array(random.choices((0.0, 1.0), k=n)))
    for numbers in ((), (-1, 1), (0.5, 1), (0, 2**70)):
        values = Values()
        values.reserve(n + 1)
        for node in range(1, n + 1) if numbers else ():
            values.set(node, random.choice(numbers))
        yield values


def _check_sequence(program: Program, learned: Table, n: int, keys: Keys, random: Random) -> None:
    declaration = program.declaration
    machine = _TableEngine(declaration, keys, learned)
    engines = {
        "engine": program.engine(keys),
        "engine, when it pauses,": program.engine(keys),
        "source": _SourceEngine(program, keys),
    }
    for each in (machine, *engines.values()):
        each.reserve(n)
    engines["engine, when it pauses,"].fuel = _SHORT_FUEL
    calls = []
    for _ in range(OPERATIONS_PER_NODE * n):
        code = random.randrange(len(machine.operations))
        name = machine.operations[code]
        nodes = [random.randint(1, n) for _ in range(declaration.operations[name].arity)]
        first, second = (*nodes, 0, 0)[:2]
        try:
            expected = _outcome(machine, code, first, second)
        except RuleError:  # a broken precondition; the machine has taken its writes back
            continue
        calls.append(f"{name}({', '.join(str(node - 1) for node in nodes)})")
        for label, engine in engines.items():
            try:
                answer, heap = _outcome(engine, code, first, second)
            except RuntimeError:
                fault = "does not halt"
            else:
                if (answer, heap) == expected:
                    continue
                fault = "gives another answer" if heap == expected[1] else "leaves other pointers"
            raise VerificationError(
                f"the program's {label} {fault}, unlike the network, in the last of these calls "
                f"on {n} elements with the keys {[keys[node] for node in range(1, n + 1)]}:\n"
                f"  {', '.join(calls)}"
            )


def _outcome(engine: Engine, code: int, first: int, second: int) -> tuple[int, bytes]:
    return engine.run(code, first, second), bytes(engine.heap.memory)


class _TableEngine(MachineEngine):
    def __init__(self, declaration: Declaration, keys: Keys, table: Table) -> None:
        super().__init__(declaration, keys)
        self._table = table

    def policy(self) -> Policy:
        return self._look_up

    def _look_up(self, window: Window) -> Edit:
        if window not in self._table:
            raise RuleError("the window is not listed")
        return self._table[window]


class _SourceEngine(ProgramEngine):
    """Runs the printed source as plain Python."""

    def __init__(self, program: Program, keys: Keys) -> None:
        super().__init__(program, keys)
        self._start, self._resume = program.functions["start"], program.functions["resume"]

    def run(self, code: int, first: int, second: int) -> int:
        answer: int = self._start(*self._storage(), self.fuel, code, first, second)
        return self.finish() if answer == PAUSED else answer

    def resume(self, fuel: int) -> int:
        answer: int = self._resume(*self._storage(), fuel)
        return answer

    def _storage(self) -> tuple[object, ...]:
        return words_in(self.heap.memory), self.keys, words_in(self.paused.memory)
