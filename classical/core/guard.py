# cython: nonecheck=False
"""What makes a call whole. Each structure has one guard, and each call holds it.

A call first does all that may fail, which includes the user's own Python and any growing. Then it
makes its change, with `half_done` set.
"""

from threading import RLock
from time import sleep
from typing import Any

import cython

from classical.core.ctrl_c import calls, ctrl_c

if not cython.compiled:
    from classical.memory.native import thread_id

_BETWEEN_LOOKS = 256
_PAUSE = 0.0001  # seconds between two looks at a guard that another thread holds


class Guard:
    """While it is held, other threads wait, and the same thread's calls are refused.

    Nothing can interrupt C, so a compiled call only notes its thread. One whose change runs
    `in_python` also takes a lock, and puts Ctrl-C off. If a change fails all the same, it stays
    `half_done`, and every later one raises `error`.
    """

    def __init__(self, in_python: bool = False, error: type[Exception] = RuntimeError) -> None:
        self.in_python, self._error = in_python, error
        self.half_done = self._locked = False
        self._holder = self._waiting = 0
        self._lock = RLock()

    def hold(self) -> None:
        if self.in_python or self._holder or self._waiting or not cython.compiled:
            self._hold_with_lock()
        else:
            self._holder = thread_id()

    def release(self) -> None:
        self._holder = 0
        if self._locked:
            self._locked = False
            self._lock.release()
            calls.depth -= 1
            ctrl_c.resume()

    def require_whole(self) -> None:
        if self.half_done:
            cause = "an earlier call ran past its step budget or failed half way"
            raise self._error(f"{cause}; this structure is unusable")

    def between_operations(self, done: int) -> None:
        """In a batch, let Ctrl-C in now and then."""
        if self._locked or not done % _BETWEEN_LOOKS:
            ctrl_c.let_in()

    def _hold_with_lock(self) -> None:
        if self._holder == thread_id():
            raise RuntimeError("a structure cannot be called from inside one of its own calls")
        calls.depth += 1
        self._waiting += 1
        locked = False
        try:
            ctrl_c.put_off()
            while not (locked := self._lock.acquire(timeout=0.1)):
                ctrl_c.let_in()
            while self._holder:  # it took no lock
                sleep(_PAUSE)
                ctrl_c.let_in()
            self._holder, self._locked = thread_id(), True
        except BaseException:
            if locked:
                self._lock.release()
            calls.depth -= 1
            ctrl_c.resume()
            raise
        finally:
            self._waiting -= 1

    def __enter__(self) -> None:
        """For plain Python only. Cython's `with` can crash when memory runs out."""
        self.hold()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.release()

    def __reduce__(self) -> tuple[Any, ...]:
        return Guard, (self.in_python, self._error)
