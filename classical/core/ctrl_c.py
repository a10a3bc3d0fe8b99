"""Putting Ctrl-C off while a call runs in Python. This file is never compiled.

Signal handlers run in the main thread, so the other threads have nothing to put off.
"""

import signal
import threading
from typing import Any


class _CtrlC:
    def __init__(self) -> None:
        self._depth = 0  # a graph's call has its forest's calls inside it
        self._handler: Any = None
        self._arrived = False

    def put_off(self) -> None:
        if _in_main_thread():
            if not self._depth and callable(signal.getsignal(signal.SIGINT)):
                self._arrived = False
                self._handler = signal.signal(signal.SIGINT, self._note)
            self._depth += 1

    def resume(self) -> None:
        if _in_main_thread():
            self._depth -= 1
            if not self._depth and (handler := self._handler):
                self._handler = None
                signal.signal(signal.SIGINT, handler)
                self._deliver(handler)

    def let_in(self) -> None:
        """Act on a Ctrl-C that has arrived, unless an outer call has put it off too.

        Call this where stopping does no harm. From compiled code, it also gives signal handlers
        and other threads their turn, as any Python does.
        """
        if self._arrived and self._depth == 1 and self._handler and _in_main_thread():
            self._deliver(self._handler)

    def _note(self, number: int, frame: object) -> None:
        self._arrived = True

    def _deliver(self, handler: Any) -> None:
        if self._arrived:
            self._arrived = False
            handler(signal.SIGINT, None)


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


ctrl_c = _CtrlC()
