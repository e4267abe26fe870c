"""Arrays that stay on a device."""

import functools
import math
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._device import Device, as_device
from ._errors import UsageError
from ._library import runtime
from ._ownership import Owned


@functools.lru_cache
def _get_stored_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """In this machine's byte order, with a word for a bool."""
    if dtype.hasobject or dtype.kind not in "biufV":
        raise TypeError(f"a device cannot hold elements of {dtype}")
    return np.dtype(np.uint32) if dtype.kind == "b" else dtype.newbyteorder("=")


def to_stored(host: NDArray[Any]) -> NDArray[Any]:
    """As a device holds it. That is `host` itself, if it is so already."""
    return np.asarray(host, _get_stored_type(host.dtype), order="C")


def _make_hollow(shape: int | Sequence[int], dtype: DTypeLike) -> NDArray[Any]:
    """An array that takes no room, for NumPy to check and work out a shape."""
    element = np.zeros((), dtype)
    return np.broadcast_to(element, np.broadcast_shapes(shape) + element.shape)


class Array:
    """Elements in C order, on a device. `array` and `zeros` make one."""

    __slots__ = ("device", "shape", "dtype", "_buffer", "_whole", "_start", "__weakref__")

    def __init__(self, device: Device, shape: tuple[int, ...], dtype: np.dtype[Any], buffer: Owned) -> None:
        self.device = device
        self.shape = shape
        self.dtype = dtype
        self._buffer = buffer
        # Of a part: the array that was made, and where in that it starts, in elements.
        self._whole: Array | None = None
        self._start = 0

    def __repr__(self) -> str:
        return f"<kernelc.Array of {self.shape} {self.dtype} on {self.device.name!r}>"

    def __len__(self) -> int:
        return len(_make_hollow(self.shape, bool))

    def __copy__(self) -> "Array":
        return array(self.numpy(), device=self.device)

    def __deepcopy__(self, memo: object) -> "Array":
        return self.__copy__()

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def numpy(self, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Waits for the launches so far, and gives a copy on the host: `out`, if that is given."""
        stored = _get_stored_type(self.dtype)
        if out is not None:
            self._check_like(out)
        is_direct = out is not None and out.dtype == stored and out.flags.c_contiguous and out.flags.writeable
        target = out if out is not None and is_direct else np.empty(self.shape, stored)
        self.device._guard.call(runtime.kernelBufferRead, self._buffer.handle, 0, target.nbytes, target.ctypes.data)
        if out is None:
            return target.astype(self.dtype, copy=False)
        if not is_direct:
            out[...] = target
        return out

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an array on a device cannot be had without a copy")
        return np.asarray(self.numpy(), dtype)

    def write(self, values: ArrayLike) -> None:
        """Replaces the elements by `values`, which have the same shape and element type."""
        host = np.asarray(values)
        self._check_like(host)
        host = to_stored(host)
        self.device._guard.call(runtime.kernelBufferWrite, self._buffer.handle, 0, host.nbytes, host.ctypes.data)

    def __getitem__(self, index: SupportsIndex | slice) -> "Array":
        """A row, or a run of rows, which shares this array's memory."""
        row = math.prod(self.shape[1:])
        if not isinstance(index, slice):
            return self._get_part(range(len(self))[operator.index(index)] * row, self.shape[1:])
        rows = range(len(self))[index]
        if rows.step != 1:
            raise UsageError("a part of an array on a device has no gaps, so its step is 1")
        return self._get_part(rows.start * row, (len(rows), *self.shape[1:]))

    def _get_part(self, start: int, shape: tuple[int, ...]) -> "Array":
        each = _get_stored_type(self.dtype).itemsize
        buffer = self.device._guard.create(runtime.kernelBufferCreateRange, runtime.kernelBufferDestroy,
                                           self._buffer.handle, start * each, math.prod(shape) * each)
        part = Array(self.device, shape, self.dtype, buffer)
        part._whole, part._start = self._get_whole(), self._start + start
        return part

    def _get_whole(self) -> "Array":
        return self if self._whole is None else self._whole

    def _overlaps(self, other: "Array") -> bool:
        return (self._get_whole() is other._get_whole()
                and max(self._start, other._start) < min(self._start + self.size, other._start + other.size))

    def _check_like(self, host: NDArray[Any]) -> None:
        if host.dtype != self.dtype and host.dtype.newbyteorder("=") != self.dtype:
            raise TypeError(f"the array on the device holds {self.dtype}, and this one {host.dtype}")
        if host.shape != self.shape:
            raise UsageError(f"the array on the device has the shape {self.shape}, and this one {host.shape}")


def _create(device: Device | str | int | None, like: NDArray[Any], contents: int | None) -> Array:
    device = as_device(device)
    stored = _get_stored_type(like.dtype)
    buffer = device._create(runtime.kernelBufferCreate, runtime.kernelBufferDestroy, like.size * stored.itemsize,
                            contents)
    return Array(device, like.shape, like.dtype if like.dtype.kind == "b" else stored, buffer)


def array(values: ArrayLike, dtype: DTypeLike = None, *, device: Device | str | int | None = None) -> Array:
    """Copies `values` to a device. They keep their element type, unless `dtype` is given."""
    host = np.asarray(values, dtype)
    stored = to_stored(host)
    return _create(device, host, stored.ctypes.data)


def zeros(shape: int | Sequence[int], dtype: DTypeLike = np.float32, *,
          device: Device | str | int | None = None) -> Array:
    return _create(device, _make_hollow(shape, dtype), None)
