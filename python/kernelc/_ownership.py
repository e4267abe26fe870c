"""Handles of the C API that any thread may use, and that may die in any order.

The C API lets one thread at a time use a device or a compilation, and a device takes all its objects with it. Python's
collector runs on any thread, at any time, and keeps no order within a cycle.
"""

import threading
import weakref
from collections.abc import Callable
from types import TracebackType

from ._errors import DeviceError

Destroy = Callable[[int], None]


class Guard:
    """Of a device or a compilation. `with guard as handle` makes this thread its only user."""

    def __init__(self, owner: object, handle: int, destroy: Destroy) -> None:
        """The handle lives as long as `owner`, and no longer than the process."""
        self._handle = handle
        self._destroy = destroy
        self._lock = threading.RLock()
        self._garbage: list[tuple[Destroy, int]] = []
        self._why_gone = "it has been closed, as Python is exiting"
        weakref.finalize(owner, self._close)

    def __enter__(self) -> int:
        self._lock.acquire()
        if not self._handle:
            self._lock.release()
            raise DeviceError(self._why_gone)
        return self._handle

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None,
                 traceback: TracebackType | None) -> None:
        self._lock.release()
        if self._garbage:
            self._collect()

    def discard(self, destroy: Destroy, handle: int) -> None:
        """Destroys one of its objects. It never waits: a thread that is using the device does that as it leaves."""
        self._garbage.append((destroy, handle))
        self._collect()

    def abandon(self, why: str) -> None:
        """Forgets the handle, which may not even be destroyed."""
        self._handle, self._why_gone, self._lock = 0, why, threading.RLock()

    def _collect(self) -> None:
        while self._garbage and self._lock.acquire(blocking=False):
            try:
                while self._garbage:
                    destroy, handle = self._garbage.pop()
                    if self._handle:
                        destroy(handle)
            finally:
                self._lock.release()

    def _close(self) -> None:
        with self._lock:
            handle, self._handle = self._handle, 0
            self._destroy(handle)


class Owned:
    """A buffer, an image or a program. Once it is dead its handle is null, which the C API refuses."""

    __slots__ = ("handle", "_guard", "_destroy")

    def __init__(self, guard: Guard, handle: int, destroy: Destroy) -> None:
        self.handle = handle
        self._guard = guard
        self._destroy = destroy

    def __del__(self) -> None:
        handle, self.handle = self.handle, 0
        self._guard.discard(self._destroy, handle)
