"""Putting Ctrl-C off while a call runs in Python. This file is never compiled.

Signal handlers run in the main thread, so the other threads have nothing to put off.
"""

import signal
import threading
from typing import Any


class _Calls(threading.local):
    depth = 0  # how many of this thread's calls have put Ctrl-C off; a graph's holds its forest's


calls = _Calls()


class _CtrlC:
    """The guard counts `calls` itself, so that no other signal's exception can upset the count."""

    def __init__(self) -> None:
        self._handler: Any = None
        self._arrived = False

    def put_off(self) -> None:
        if calls.depth == 1 and _in_main_thread():
            handler = signal.getsignal(signal.SIGINT)
            if callable(handler) and handler != self._note:
                self._handler, self._arrived = handler, False
                signal.signal(signal.SIGINT, self._note)

    def resume(self) -> None:
        if not calls.depth and _in_main_thread() and signal.getsignal(signal.SIGINT) == self._note:
            signal.signal(signal.SIGINT, self._handler)
            self._deliver()

    def let_in(self) -> None:
        """Act on a Ctrl-C that has arrived, unless an outer call has put it off too.

        Call this where stopping does no harm. From compiled code, it also gives signal handlers
        and other threads their turn, as any Python does.
        """
        if self._arrived and calls.depth == 1 and _in_main_thread():
            self._deliver()

    def _note(self, number: int, frame: object) -> None:
        self._arrived = True
        self.resume()  # in case an earlier one was cut short

    def _deliver(self) -> None:
        if self._arrived:
            self._arrived = False
            self._handler(signal.SIGINT, None)


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


ctrl_c = _CtrlC()
