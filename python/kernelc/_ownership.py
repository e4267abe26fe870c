"""Handles of the C API that any thread may use, and that may die in any order.

The C API lets one thread at a time use a device or a compilation, and a device takes all its objects with it. Python's
collector runs on any thread, at any time, and keeps no order within a cycle.
"""

import threading
import weakref
from collections.abc import Callable
from typing import Any

from ._errors import DeviceError
from ._library import check, create

Destroy = Callable[[int], None]


class Guard:
    """Of a device or a compilation. To use it or its objects, hold `lock` and call `enter`.

    Only a `with` on the lock itself is sure to release it after Ctrl-C, so this is no context manager.
    """

    def __init__(self, owner: object, handle: int, destroy: Destroy) -> None:
        """The handle lives as long as `owner`, and no longer than the process."""
        self.lock = threading.RLock()
        self._handle = handle
        self._destroy = destroy
        self._garbage: list[tuple[Destroy, int]] = []
        self._why_gone = "it has been closed, as Python is exiting"
        weakref.finalize(owner, self._close)

    def enter(self) -> int:
        if not self._handle:
            raise DeviceError(self._why_gone)
        while self._garbage:
            destroy, handle = self._garbage.pop()
            destroy(handle)
        return self._handle

    def call(self, function: Any, *arguments: object) -> None:
        """Of a function that gives a status."""
        with self.lock:
            self.enter()
            check(function(*arguments))

    def create(self, function: Any, destroy: Destroy, *arguments: object) -> "Owned":
        with self.lock:
            self.enter()
            return Owned(self, create(function, *arguments), destroy)

    def discard(self, destroy: Destroy, handle: int) -> None:
        """Leaves one of its objects for the next use to destroy, since a finalizer must not wait for the lock."""
        self._garbage.append((destroy, handle))

    def abandon(self, why: str) -> None:
        """Forgets the handle, which may not even be destroyed."""
        self._handle, self._why_gone, self.lock = 0, why, threading.RLock()

    def _close(self) -> None:
        with self.lock:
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
