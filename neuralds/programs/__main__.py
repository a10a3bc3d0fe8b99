"""Prints the files of this folder from the shipped checkpoints."""

from pathlib import Path

from neuralds.checkpoint import SHIPPED, Checkpoint
from neuralds.stepwise.engines import program_of

_NOTICE = "# Printed by `python -m neuralds.programs`. Do not edit.\n"
_ENGINE = """

class PrintedEngine(ProgramEngine):
    def run(self, code: int, first: int, second: int) -> int:
        heap, paused = self.heap.words, self.paused.words
        answer = start({actions}heap, self.keys, paused, self.fuel, code, first, second)
        return self.finish() if answer == PAUSED else answer

    def run_many(self, code: int, pairs: Integers, count: int) -> None:
        heap, keys, paused, fuel = self.heap.words, self.keys, self.paused.words, self.fuel
        for i in range(count):
            fetch_ahead(heap, {width}, pairs, i)
            answer = start({actions}heap, keys, paused, fuel, code, pairs[2 * i], pairs[2 * i + 1])
            pairs[2 * i] = self.finish() if answer == PAUSED else answer

    def resume(self, fuel: int) -> int:
        return resume({actions}self.heap.words, self.keys, self.paused.words, fuel)
"""
_TYPES = """from libc.stdint cimport uint32_t

{imports}from classical.memory.keys cimport Keys
from classical.memory.native cimport fetch_ahead
from neuralds.programs.engine cimport ProgramEngine

ctypedef Py_ssize_t number

{constants}
{act}cdef number advance({storage}, number phase, number task, {registers}) except -1
cdef number start({storage}, number task, number first, number second) except -1
cdef number resume({storage}) except -1

cdef class PrintedEngine(ProgramEngine):
    cpdef number run(self, number code, number first, number second) except -1
    cdef int run_many(self, number code, uint32_t* pairs, number count) except -1
    cpdef number resume(self, number fuel) except -1
"""
_ACT_TYPES = (
    "cdef int act(Actions actions, number action, number a, number b, number c) except -1\n"
)
_ENGINE_IMPORTS = """import cython

{imports}from neuralds.programs.engine import ProgramEngine

if not cython.compiled:
    from classical.memory.native import fetch_ahead
"""


def printed_files() -> dict[str, str]:
    files, listed = {}, []
    for checkpoint in map(Checkpoint.load, SHIPPED):
        if checkpoint.certified:
            program, module = program_of(checkpoint), checkpoint.name.replace("-", "_")
            imports = program.printer.imports
            source = program.source.replace(imports, _ENGINE_IMPORTS.format(imports=imports))
            width, acts = program.declaration.width, bool(program.declaration.actions)
            files[f"{module}.py"] = source + _ENGINE.format(
                width=width, actions="self.actions, " * acts
            )
            files[f"{module}.pxd"] = _TYPES.format(
                constants="".join(f"cdef const number {x}\n" for x in program.printer.constants),
                imports="from classical.core.actions cimport Actions\n" * acts,
                act=_ACT_TYPES * acts,
                storage="Actions actions, " * acts
                + "uint32_t* heap, Keys keys, uint32_t* paused, number fuel",
                registers=", ".join(f"number {name}" for name in program.printer.registers),
            )
            listed.append(f'    "{program.digest}": "{module}",\n')
    files["digests.py"] = f"MODULES = {{\n{''.join(listed)}}}\n"
    return {name: _NOTICE + text for name, text in files.items()}


if __name__ == "__main__":
    for name, text in printed_files().items():
        (Path(__file__).with_name("printed") / name).write_text(text, encoding="utf-8")
