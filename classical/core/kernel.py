"""What the hand-written engines share: how they are traced."""

from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from classical.core.engine import Engine
from classical.machine.window import Step
from classical.trace.journal import Changes, Journal


class Kernel(Engine):
    """An engine whose steps, when a trace asks for them, are those of the rule that it matches."""

    def run_on(self, journal: Journal, code: int, first: int, second: int) -> int:
        """Like `run`, on a stand-in for the heap's words."""
        raise NotImplementedError

    def record(
        self, code: int, first: int, second: int, steps: list[Step] | None
    ) -> tuple[int, Changes]:
        assert self.declaration is not None
        journal = self.journal()
        if steps is not None and self.operations[code] in self.declaration.operations:
            # The machine goes over the operation first, and its writes are taken back.
            self.step_through(journal, code, first, second, steps)
            journal.undo()
        return self.run_on(journal, code, first, second), journal.changed_parents()


@cache
def uncompiled(name: str) -> Any:
    """A kernel's module as plain Python, which can run on a journal; the compiled one cannot."""
    spec = spec_from_file_location(f"uncompiled_{name}", Path(__file__).parents[1] / f"{name}.py")
    assert spec is not None
    assert spec.loader is not None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
