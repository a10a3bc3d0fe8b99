"""Keeping Ctrl-C and other threads out of a call that runs in Python.

Compiled code needs no guard, since neither can interrupt it. This file is never compiled.
"""

import signal
import threading
from typing import Any


class Guard:
    """While held, other threads that want it wait, and Ctrl-C is put off until its release."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        # Signal handlers run in the main thread, so no other thread touches these.
        self._depth = 0
        self._handler: Any = None
        self._arrived = False

    def hold(self) -> None:
        if _in_main_thread():
            if not self._depth and callable(signal.getsignal(signal.SIGINT)):
                self._arrived = False
                self._handler = signal.signal(signal.SIGINT, self._note)
            self._depth += 1
        self.lock.acquire()

    def release(self) -> None:
        self.lock.release()
        if _in_main_thread():
            self._depth -= 1
            if not self._depth and (handler := self._handler):
                self._handler = None
                signal.signal(signal.SIGINT, handler)
                self._deliver(handler)

    def let_ctrl_c_in(self) -> None:
        """Act on a Ctrl-C that has arrived. Call this where stopping does no harm.

        Called from compiled code, it also gives other threads their turn, as any Python does.
        """
        if self._arrived and self._handler and _in_main_thread():
            self._deliver(self._handler)

    def _note(self, number: int, frame: object) -> None:
        self._arrived = True

    def _deliver(self, handler: Any) -> None:
        if self._arrived:
            self._arrived = False
            handler(signal.SIGINT, None)

    def __enter__(self) -> None:
        self.hold()

    def __exit__(self, *exception: object) -> None:
        self.release()

    def __reduce__(self) -> tuple[Any, ...]:
        return Guard, ()


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
