"""What one launch copies to its device, and back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._array import Array, array
from ._device import Device
from ._errors import UsageError
from ._ownership import Owned


@dataclass
class Upload:
    """An array on the host, for one parameter."""

    name: str
    host: NDArray[Any]
    is_written: bool
    overlap_group: str | None
    #: Equal for two whose bytes are changed alike on their way to the device.
    conversion: object

    def is_in_place_with(self, other: "Upload") -> bool:
        first, second = self.host, other.host
        is_same_order = (first.flags.c_contiguous and second.flags.c_contiguous
                         or (first.shape, first.strides) == (second.shape, second.strides))
        return (self.overlap_group is not None and self.overlap_group == other.overlap_group and is_same_order
                and (first.ctypes.data, first.nbytes, self.conversion)
                == (second.ctypes.data, second.nbytes, other.conversion))


class Transfers:
    """It keeps the copies alive until the launch has been queued."""

    __slots__ = ("device", "_copies", "_returns", "_uploads", "_mirrors", "_fetched", "_written")

    def __init__(self, device: Device) -> None:
        self.device = device
        self._copies: list[Owned] = []
        self._returns: list[Callable[[], object]] = []
        self._uploads: list[tuple[Upload, Owned]] = []
        # Of a resident array that is copied, all is, so that its parts still overlap.
        self._mirrors: dict[Array, Array] = {}
        self._fetched: dict[Array, NDArray[Any]] = {}
        self._written: list[tuple[str, Array, bool]] = []

    def keep(self, copy: Owned) -> int:
        self._copies.append(copy)
        return copy.handle

    def after_launch(self, copy_back: Callable[[], object]) -> None:
        self._returns.append(copy_back)

    def finish(self) -> None:
        """The latest comes first: it fills an array on the host, which an earlier one may pass on."""
        for copy_back in reversed(self._returns):
            copy_back()

    def bind(self, name: str, resident: Array, is_written: bool) -> int:
        """Its handle; or that of a copy, if it is on another device."""
        if is_written:
            self._note_written(name, resident, is_fetched=False)
        if resident.device is self.device:
            return resident._buffer.handle
        whole = resident._get_whole()
        if whole not in self._mirrors:
            self._mirrors[whole] = array(whole.numpy(), device=self.device)
        part = self._mirrors[whole]._get_part(resident._start, resident.shape)
        if is_written:
            self.after_launch(lambda: resident.write(part.numpy()))
        return self.keep(part._buffer)

    def fetch(self, name: str, resident: Array, is_written: bool) -> NDArray[Any]:
        """A copy on the host, for one that cannot be bound as it is."""
        whole = resident._get_whole()
        if whole not in self._fetched:
            self._fetched[whole] = whole.numpy().reshape(-1)
        host = self._fetched[whole][resident._start:][:resident.size].reshape(resident.shape)
        if is_written:
            self._note_written(name, resident, is_fetched=True)
            self.after_launch(lambda: resident.write(host))
        return host

    def upload(self, wanted: Upload, make_copy: Callable[[], Owned]) -> Owned:
        """The same bytes for two parameters that may overlap get one copy, so that the kernel runs in place."""
        shared = None
        for other, copy in self._uploads:
            if wanted.is_in_place_with(other):
                shared = copy
            elif wanted.is_written and other.is_written and np.shares_memory(wanted.host, other.host):
                raise _refuse_overlap(other.name, wanted.name)
        self._uploads.append((wanted, shared or make_copy()))
        return self._uploads[-1][1]

    def _note_written(self, name: str, resident: Array, is_fetched: bool) -> None:
        for other_name, other, other_is_fetched in self._written:
            if is_fetched != other_is_fetched and resident._overlaps(other):
                raise _refuse_overlap(other_name, name)
        self._written.append((name, resident, is_fetched))


def _refuse_overlap(first: str, second: str) -> UsageError:
    return UsageError(f"'{first}' and '{second}' share memory, and the kernel writes both; pass a copy for one")
