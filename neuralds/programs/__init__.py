"""The shipped models' programs, which are compiled with the core.

`python -m neuralds.programs` prints them from the checkpoints, and their list in digests.py. A
checkpoint gets one only by the hash of its declaration and trees, never by its name.
"""

from functools import cache
from importlib import import_module

from neuralds.programs.engine import ProgramEngine
from neuralds.programs.printed.digests import MODULES


@cache
def compiled_engine(digest: str) -> type[ProgramEngine] | None:
    if digest not in MODULES:
        return None
    engine: type[ProgramEngine] = import_module(
        f"{__name__}.printed.{MODULES[digest]}"
    ).PrintedEngine
    return engine
