"""Running the library on a thread of its own, so that the caller's can take signals."""

from __future__ import annotations

import contextlib
import ctypes
import queue
import threading
from typing import Any, Callable, TypeVar

from ._errors import RunError
from ._native import CWatch, library

T = TypeVar("T")

LOST_MEMORY = 1
POLL_SECONDS = 0.05
UNWINDING_SECONDS = 0.5


class Outcome:
    """What a function returned or raised, for another thread to take."""

    def __init__(self) -> None:
        self.is_ready = threading.Event()
        self.values: list[Any] = []
        self.failures: list[BaseException] = []

    def take(self) -> Any:
        if self.failures:
            raise self.failures.pop()
        return self.values.pop()


class Worker:
    def __init__(self) -> None:
        self.busy = threading.Lock()  # cancelled work may still be running
        self.watch = CWatch()
        self.errands: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()

    def ask_caller(self, errand: Callable[[], T]) -> T:
        """From within the work: has the thread that waits for it run `errand`."""
        outcome = Outcome()

        def serve() -> None:
            try:
                outcome.values.append(errand())
            except Exception as cause:
                outcome.failures.append(cause)
            outcome.is_ready.set()

        self.errands.put(serve)
        while not outcome.is_ready.wait(POLL_SECONDS):
            if self.watch.is_cancelled:
                raise RunError("cancelled")
        value: T = outcome.take()
        return value

    def perform(self, work: Callable[[], T]) -> T:
        """An exception while it waits, such as KeyboardInterrupt, cancels the work.

        If that is slow to stop, as when it waits for a pipe, it is left to end by itself; it holds
        on to all that it borrows.
        """
        watch = CWatch()
        errands: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        outcome = Outcome()

        def run() -> None:
            library.python_watch_begin(ctypes.byref(watch))
            try:
                with self.busy:
                    self.watch, self.errands = watch, errands
                    outcome.values.append(work())
            except BaseException as cause:
                if not watch.is_cancelled:
                    outcome.failures.append(cause.with_traceback(None))
            finally:
                library.python_watch_end()
                outcome.is_ready.set()
                errands.put(lambda: None)

        try:
            threading.Thread(target=run, name="sheafcheck", daemon=True).start()
            while not outcome.is_ready.is_set() and not watch.loss:
                with contextlib.suppress(queue.Empty):
                    errands.get(timeout=POLL_SECONDS)()
        except BaseException:
            watch.is_cancelled = 1
            outcome.is_ready.wait(UNWINDING_SECONDS)
            raise
        if watch.loss == LOST_MEMORY:
            raise MemoryError("out of memory")
        if watch.loss:
            raise RunError("an input file was cut short or became unreadable while it was being "
                           "checked")
        value: T = outcome.take()
        return value
