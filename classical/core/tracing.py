"""Starting and ending the trace of a structure."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from classical.core.core import Core
from classical.memory.priorities import Priorities
from classical.trace import Trace


@contextmanager
def tracing(core: Core, steps: bool) -> Iterator[Trace]:
    engine = core.engine
    if steps and engine.declaration is None:
        raise NotImplementedError(f"{engine.description} does not work in steps")
    pointers = core.pointers()
    trace = Trace(
        core.kind,
        len(pointers),
        fresh=bool((pointers == np.arange(len(pointers))).all()),
        link_priorities=engine.keys if isinstance(engine.keys, Priorities) else None,
        declaration=engine.declaration if steps else None,
    )
    if engine.values is not None and engine.values.column is not None:
        keys = map(engine.values.get, range(1, len(pointers) + 1))
        trace.keys = [(0, index, key) for index, key in enumerate(keys) if key]
    try:
        with engine.guard.lock:
            if core.trace is not None:
                raise ValueError("this structure is being traced already")
            core.set_trace(trace)
        yield trace
    finally:
        with engine.guard.lock:
            if core.trace is trace:
                trace.n = core.elements.count
                core.set_trace(None)
