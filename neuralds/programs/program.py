"""An extracted program: its source, the edit that this very source makes, and its engine."""

from array import array
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from classical.core.actions import Actions
from classical.machine.declaration import MAX_NAMES, Declaration
from classical.machine.window import HALT, KEEP, NIL, TRUE, Edit, Sight, Window, opaque
from classical.memory.block import Block
from classical.memory.keys import Keys, Priorities
from neuralds.checkpoint import digest
from neuralds.errors import VerificationError
from neuralds.programs import compiled_engine
from neuralds.programs.engine import PAUSED, ProgramEngine
from neuralds.programs.instructions import translate
from neuralds.programs.interpreter import Interpreter, assemble
from neuralds.programs.source import Printer
from neuralds.programs.trees import Kind, Line


class CallLog(Actions):
    """Stands in for any actions, and notes what is called."""

    def __init__(self) -> None:
        self.wanted = (1 << MAX_NAMES) - 1
        self.calls: list[tuple[int, int, int, int]] = []

    def call(self, action: int, a: int, b: int, c: int) -> None:
        self.calls.append((action, a, b, c))


class Program:
    """A model's decision trees, ready to print or to run.

    With `highest`, the program assumes that elements are ranked in that order of insertion.
    """

    def __init__(
        self, declaration: Declaration, trees: Sequence[Line], highest: str | None = None
    ) -> None:
        self.declaration, self.trees, self.highest = declaration, trees, highest
        self._edits: dict[Window, Edit] = {}

    @cached_property
    def digest(self) -> str:
        """A hash of all that decides what the program does."""
        declaration = {**self.declaration.to_json(), "name": None}
        return digest([declaration, self.trees, *filter(None, [self.highest])])

    def engine(self, keys: Keys | None) -> ProgramEngine:
        """The engine that serves it: its own, if it is shipped, and otherwise the interpreter."""
        own = compiled_engine(self.digest)
        return own(self, keys) if own else self.interpreter(keys)

    def interpreter(self, keys: Keys | None, *, counting: bool = False) -> Interpreter:
        return Interpreter(self, keys, self._counting_code if counting else self._code)

    @cached_property
    def _code(self) -> Block:
        return assemble(translate(self.declaration, self.trees))

    @cached_property
    def _counting_code(self) -> Block:
        return assemble(translate(self.declaration, self.trees, counting=True))

    @cached_property
    def printer(self) -> Printer:
        return Printer(self.declaration, self.trees, self.highest)

    @cached_property
    def source(self) -> str:
        return self.printer.text()

    @cached_property
    def functions(self) -> dict[str, Any]:
        """What the source defines, as plain Python."""
        functions: dict[str, Any] = {}
        exec(compile(self.source, "<program>", "exec"), functions)
        return functions

    def edit(self, window: Window) -> Edit:
        if window not in self._edits:
            self._edits[window] = self._one_step(window)
        return self._edits[window]

    def _one_step(self, window: Window) -> Edit:
        """Build a heap that shows this window, run one step, and see what changed."""
        declaration, order = self.declaration, self.printer.order
        sight, width = Sight(declaration, window), declaration.width
        # Real ids start at 2, to be told from True. Each opaque register gets a node of its own,
        # and slots that are out of view point at one more, so that any write to them shows.
        ranked = window.order[:: -1 if self.highest == "first" else 1] if self.highest else ()
        values = [NIL, TRUE, *dict.fromkeys((*ranked, *sight.paths))]
        values += map(opaque, sight.layout.opaque)
        ids = {value: number for number, value in enumerate(values)}
        unseen = len(values)
        values.append(unseen)
        blank = [unseen] * len(declaration.slots) + [0] * len(declaration.bits)
        before = [0] * width + blank * unseen
        for (node, field), value in sight.fields.items():
            before[width * ids[node] + field] = ids[value] if blank[field] else value
        ranks = np.zeros(unseen)
        for rank, node in enumerate(window.order):
            ranks[ids[node] - 1] = rank

        heap = array("I", before)
        state = [order.index(window.phase), window.task, *(ids[x] for x in sight.registers)]
        called = CallLog()
        storage = *[called] * bool(declaration.actions), heap, Priorities(0, ranks)
        answer = self.functions["resume"](*storage, state, 1)
        phase, task, *registers = state
        if any(heap[:width]):
            raise VerificationError(f"the program keeps a write to nil:\n  {sight}")
        # The source's loops follow its jumps, so without one it would not come back here.
        if answer == PAUSED and order[phase] == window.phase and window.phase not in self._looping:
            raise VerificationError(f"the program neither halts nor goes on:\n  {sight}")
        actions = [action for action, *_ in called.calls]
        if actions != sorted(set(actions)):
            raise VerificationError(f"the program repeats or reorders its actions:\n  {sight}")
        writes, toggles = [], []
        for position, (old, new) in enumerate(zip(before, heap, strict=True)):
            node, field = divmod(position, width)
            if old != new and blank[field]:
                writes.append((values[node], field, values[new]))
            elif old != new:
                toggles.append((values[node], field))
        return sight.edit(
            writes,
            toggles,
            enumerate(values[held] for held in registers),
            KEEP if task == window.task else task,
            order[phase] if answer == PAUSED else HALT,
            NIL if answer == PAUSED else values[answer],
            ((action, values[a], values[b], values[c]) for action, a, b, c in called.calls),
        )

    @cached_property
    def _looping(self) -> set[int]:
        return {x.phase for x in self.trees if x.kind == Kind.GOTO and x.a == x.phase}

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self.declaration, self.trees, self.highest)

    def __deepcopy__(self, memo: object) -> "Program":
        return self
