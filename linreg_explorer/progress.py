"""Progress and cancellation for long work, without an argument on every function.

Long loops call ``track`` or ``checkpoint``. Both do nothing unless a caller is ``watching``.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


class Cancelled(Exception):
    """Raised by a watcher to stop the work that it watches."""


@dataclass
class _Watch:
    callback: Callable[[float], None]
    start: float = 0.0  # the share of the whole work that lies before the current step
    width: float = 1.0  # the share that the current step makes up


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watching(callback: Callable[[float], None]) -> Iterator[None]:
    """Call ``callback(share_done)`` from the work inside the block. It may raise ``Cancelled``."""
    token = _watch.set(_Watch(callback))
    try:
        yield
    finally:
        _watch.reset(token)


def checkpoint(done: float = 0.0) -> None:
    """Let a watcher cancel, and tell it what share of the current step is done."""
    if watch := _watch.get():
        watch.callback(watch.start + watch.width * done)


def track(items: Collection[T]) -> Iterator[T]:
    """Iterate over ``items`` as equal steps. Tracked loops inside a step divide that step."""
    watch = _watch.get()
    if watch is None:
        yield from items
        return
    start, width = watch.start, watch.width
    try:
        for index, item in enumerate(items):
            watch.start, watch.width = start + width * index / len(items), width / len(items)
            checkpoint()
            yield item
    finally:
        watch.start, watch.width = start, width
