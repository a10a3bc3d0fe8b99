"""Running one operation on many pairs.

A batch runs in pieces, so that Ctrl-C and other threads get a turn between them.
"""

from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from classical.core.core import Core
from classical.core.operations import Operation
from classical.ids.elements import Indices
from classical.memory.block import Block
from classical.memory.native import Integers

if not cython.compiled:
    from classical.memory.native import flags_in, integers_in

_PIECE = 1024
_PADDING = 64  # pairs after a piece, which an engine may look at to fetch their nodes early


def run_batch(core: Core, operation: Operation, firsts: Indices, seconds: Any) -> NDArray[Any]:
    """Run an operation on elements that are given by index. `seconds` is None if it takes one.

    The answers are booleans, or indices with -1 for nil, as the operation's signature says.
    """
    core.code(operation)
    firsts = np.ascontiguousarray(firsts, np.int64)
    binary = seconds is not None
    seconds = np.ascontiguousarray(seconds, np.int64) if binary else firsts
    count = min(len(firsts), len(seconds))
    boolean = operation.signature.answer == "bool"
    answers: NDArray[Any] = np.empty(count, dtype=np.bool_ if boolean else np.int64)
    piece = Block(8, min(count, _PIECE) + _PADDING)
    us, vs, pairs = integers_in(firsts), integers_in(seconds), piece.words
    done = 0
    while done < count:
        core.engine.guard.let_ctrl_c_in()
        size = min(count - done, 1 if core.engine.in_python else _PIECE)
        # The arrays may be the user's own, so what the engine gets is a copy that was checked.
        elements = core.elements.count
        for i in range(size):
            u, v = us[done + i], vs[done + i]
            if not (0 <= u < elements and 0 <= v < elements):
                raise IndexError(f"the indices of pair {done + i} are not both in the structure")
            pairs[2 * i], pairs[2 * i + 1] = u + 1, v + 1 if binary else 0
        _run_piece(core, operation, pairs, size)
        if boolean:
            flags = flags_in(answers)
            for i in range(size):
                flags[done + i] = pairs[2 * i] != 0
        else:
            indices = integers_in(answers)
            for i in range(size):
                indices[done + i] = pairs[2 * i]
                indices[done + i] -= 1
        done += size
    return answers


def _run_piece(core: Core, operation: Operation, pairs: Integers, size: int) -> None:
    """Put each answer in the place of its pair's first node."""
    code = core.code(operation)
    if core.guarded:
        with core.engine.guard:
            for i in range(size):
                pairs[2 * i] = core.operate(operation, pairs[2 * i], pairs[2 * i + 1])
    else:
        core.begin()
        core.engine.run_many(code, pairs, size)
        core.engine.busy = False
        true = 0
        for i in range(size):
            true += pairs[2 * i] != 0
        core.merges += true * operation.joins_if_true + (size - true) * operation.joins_if_false
