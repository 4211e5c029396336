"""Runs a panel's work off the kernel's thread. The last request wins."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from ..caching import return_free_memory
from ..progress import Cancelled, watching

#: Work that a newer request has overtaken may run this long, so that a dragged slider still repaints.
GRACE = 0.2
_QUIET = 0.6  # work shorter than this shows no progress
_REPORT_EVERY = 0.2


class Runner:
    """``on_progress`` gets the share done while there is work, and ``None`` when there is no more."""

    def __init__(self, on_progress: Callable[[float | None], None]) -> None:
        self._on_progress = on_progress
        self._lock = threading.Lock()
        self._pending: Callable[[], None] | None = None
        self._cancelled = False
        self._idle = threading.Event()
        self._idle.set()

    def submit(self, job: Callable[[], None]) -> None:
        with self._lock:
            self._pending = job
            if self._idle.is_set():
                self._idle.clear()
                threading.Thread(target=self._drain, name="linreg-explorer", daemon=True).start()

    def cancel(self) -> None:
        with self._lock:
            self._pending, self._cancelled = None, True

    def wait(self, timeout: float | None = None) -> bool:
        return self._idle.wait(timeout)

    def _drain(self) -> None:
        while True:
            with self._lock:
                job, self._pending, self._cancelled = self._pending, None, False
                if job is None:
                    self._on_progress(None)
                    self._idle.set()
                    return
            self._run(job)

    def _run(self, job: Callable[[], None]) -> None:
        started = reported = time.monotonic()

        def watcher(done: float) -> None:
            nonlocal reported
            now = time.monotonic()
            if self._cancelled or (self._pending and now - started > GRACE):
                raise Cancelled
            if now - started > _QUIET and now - reported > _REPORT_EVERY:
                reported = now
                self._on_progress(done)

        # Work that passes no checkpoint for a while, such as an import, shows as busy too.
        timer = threading.Timer(_QUIET, self._on_progress, [0.0])
        timer.start()
        try:
            with suppress(Cancelled), watching(watcher):
                job()
        finally:
            timer.cancel()
            timer.join()
            if time.monotonic() - started > GRACE:
                return_free_memory()
