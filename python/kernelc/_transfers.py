"""What one launch copies to its device, and back."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._array import Array, array
from ._device import Device
from ._errors import UsageError
from ._ownership import Owned


class Transfers:
    """It keeps the copies alive until the launch has been queued."""

    __slots__ = ("device", "_copies", "_returns", "_hosts", "_mirrors")

    def __init__(self, device: Device) -> None:
        self.device = device
        self._copies: list[Owned] = []
        self._returns: list[Callable[[], object]] = []
        self._hosts: list[tuple[str, NDArray[Any], bool, str | None, Owned]] = []
        self._mirrors: dict[int, Array] = {}

    def keep(self, copy: Owned) -> int:
        self._copies.append(copy)
        return copy.handle

    def after_launch(self, copy_back: Callable[[], object]) -> None:
        self._returns.append(copy_back)

    def finish(self) -> None:
        """The latest comes first: it fills an array on the host, which an earlier one may pass on."""
        for copy_back in reversed(self._returns):
            copy_back()

    def mirror(self, foreign: Array, is_written: bool) -> int:
        """Of an array on another device. All of it is copied, so that its parts still overlap."""
        whole = foreign._get_whole()
        if id(whole._buffer) not in self._mirrors:
            self._mirrors[id(whole._buffer)] = array(whole.numpy(), device=self.device)
        part = self._mirrors[id(whole._buffer)]._get_part(foreign._start, foreign.shape)
        if is_written:
            self.after_launch(lambda: foreign.write(part.numpy()))
        return self.keep(part._buffer)

    def share(self, name: str, host: NDArray[Any], is_written: bool, group: str | None,
              upload: Callable[[], Owned]) -> Owned:
        """The copy of `host`. An array given for two parameters that may overlap has one, so the kernel runs in place."""
        for other_name, other, other_is_written, other_group, copy in self._hosts:
            if group is not None and group == other_group and _are_same(host, other):
                break
            if is_written and other_is_written and np.shares_memory(host, other):
                raise UsageError(f"'{other_name}' and '{name}' share memory, and the kernel writes both")
        else:
            copy = upload()
        self._hosts.append((name, host, is_written, group, copy))
        return copy


def _are_same(first: NDArray[Any], second: NDArray[Any]) -> bool:
    return first.__array_interface__ == second.__array_interface__
