"""A kernel's parameters, and what each makes of an argument."""

import abc
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._array import Array, array, to_stored, zeros
from ._errors import UsageError
from ._library import runtime
from ._ownership import Owned
from ._transfers import Transfers, Upload
from ._types import BufferType, DType, count_scalars, make_dtype
from ._values import convert_list, flatten, make_packer

# In the order of KernelImageFormat: the type of a channel, and the shape of a texel.
_FORMATS = {"rgba32f": (np.float32, (4,)), "r32f": (np.float32, ()), "rgba8": (np.uint8, (4,)),
            "r32ui": (np.uint32, ()), "r32i": (np.int32, ())}


class Parameter(abc.ABC):
    """`kind` is that of the layout. `dtype` is the value's, or an array's element's, with the device's padding."""

    dtype: DType

    def __init__(self, index: int, entry: dict[str, Any]) -> None:
        self.name: str = entry["name"]
        self.kind: str = entry["kind"]
        self.is_written = entry.get("access") == "read_write"
        self._index = index
        self._entry = entry

    def __repr__(self) -> str:
        return f"<kernelc.Parameter {self.name!r}: {'written ' * self.is_written}{self.kind} of {self.dtype}>"

    @abc.abstractmethod
    def _bind(self, value: Any, transfers: Transfers) -> int | bytes:
        """A handle on the device of `transfers`, or a uniform's bytes."""

    @abc.abstractmethod
    def _spell(self, value: Any, file: Path | None) -> str:
        """As `--arg` takes it. An array's contents go in `file`; with none, only its size is told."""

    def _make_up(self, transfers: Transfers) -> int | bytes | None:
        """Stands in for an argument that is missing, if the kernel never touches it."""
        return None

    def _take_host_array(self, value: Any, dtype: DType, transfers: Transfers | None) -> NDArray[Any]:
        """With `transfers`, what is written to the result gets back to `value`."""
        is_written = self.is_written and transfers is not None
        if isinstance(value, Array):
            return transfers.fetch(self.name, value, is_written) if transfers else value.numpy()
        if isinstance(value, (list, tuple, range)) and not is_written:
            return convert_list(self.name, value, dtype)
        host = np.asarray(value)
        if host.dtype.hasobject or host.dtype.kind in "SU":
            raise TypeError(f"'{self.name}' takes an array of {dtype}, and was given {type(value).__name__}")
        if is_written and host.size and not np.may_share_memory(host, np.asarray(value)):
            raise TypeError(f"the kernel writes '{self.name}', and that cannot be copied back into "
                            f"{type(value).__name__}; give it an array of {dtype}")
        return host

    def _upload(self, host: NDArray[Any], conversion: object, transfers: Transfers,
                make_copy: Callable[[], Owned]) -> Owned:
        if self.is_written and not host.flags.writeable:
            raise UsageError(f"the kernel writes '{self.name}', and its array is read-only")
        wanted = Upload(self.name, host, self.is_written, self._entry.get("overlap_group"), conversion)
        return transfers.upload(wanted, make_copy)


class Uniform(Parameter):
    def __init__(self, index: int, entry: dict[str, Any]) -> None:
        super().__init__(index, entry)
        self.dtype = make_dtype(entry["type"], is_packed=False)
        self._pack = make_packer(self.name, entry["type"])

    def _bind(self, value: Any, transfers: Transfers) -> bytes:
        return self._pack(value)

    def _spell(self, value: Any, file: Path | None) -> str:
        self._pack(value)
        return ",".join(str(number + 0) for number in flatten(self.name, value, self._entry["type"]))


class Buffer(Parameter):
    def __init__(self, index: int, entry: dict[str, Any]) -> None:
        super().__init__(index, entry)
        self._type = BufferType(self.name, entry["type"])
        self.dtype = self._type.resident_item

    def _bind(self, value: Any, transfers: Transfers) -> int:
        if isinstance(value, Array) and self._type.is_stored_as_given(value.dtype, value.shape):
            return transfers.bind(self.name, value, self.is_written)
        host = self._take_host_array(value, self._type.natural, transfers)
        is_plain = self._type.is_stored_as_given(host.dtype, host.shape)
        stored = host if is_plain else self._type.spread(host)
        is_unchanged = is_plain and host.dtype.isnative and host.dtype != np.bool_
        conversion = None if is_unchanged else (host.dtype, is_plain or self._entry["type"])
        buffer = self._upload(host, conversion, transfers, lambda: array(stored, device=transfers.device)._buffer)
        if self.is_written:
            copy = Array(transfers.device, stored.shape, stored.dtype.newbyteorder("="), buffer)
            transfers.after_launch(lambda: copy.numpy(host) if is_plain else self._type.gather(copy.numpy(), host))
        return buffer.handle

    def _spell(self, value: Any, file: Path | None) -> str:
        if file or not isinstance(value, Array):
            value = self._take_host_array(value, self._type.natural, None)
        is_plain = self._type.is_stored_as_given(value.dtype, value.shape)
        if not file:
            return f"zeros:{value.size * sum(count for _, count in count_scalars(value.dtype))}"
        (to_stored(value) if is_plain else self._type.spread(value)).tofile(file)
        return f"@{file}"

    def _make_up(self, transfers: Transfers) -> int | None:
        if not self._entry.get("unused"):
            return None
        size = make_dtype(self._entry["type"], 1, is_packed=False).itemsize
        return transfers.keep(zeros(size, np.uint8, device=transfers.device)._buffer)


class Image(Parameter):
    def __init__(self, index: int, entry: dict[str, Any]) -> None:
        super().__init__(index, entry)
        self._format = list(_FORMATS).index(entry["format"])
        channel, self._texel = _FORMATS[entry["format"]]
        self.dtype = np.dtype(channel)

    def _take_texels(self, value: Any, transfers: Transfers | None) -> NDArray[Any]:
        host = self._take_host_array(value, self.dtype, transfers)
        if host.dtype.newbyteorder("=") != self.dtype:
            raise TypeError(f"'{self.name}' holds {self.dtype}, and was given an array of {host.dtype}")
        if host.ndim < 2 or host.shape[2:] not in (self._texel, self._texel or (1,)):
            wanted = ", ".join(["height", "width", *map(str, self._texel)])
            raise UsageError(f"'{self.name}' takes the shape ({wanted}), and was given {host.shape}")
        return host

    def _bind(self, value: Any, transfers: Transfers) -> int:
        host = self._take_texels(value, transfers)
        texels = np.ascontiguousarray(host, self.dtype)
        image = self._upload(host, (self._format, host.dtype, host.shape[:2]), transfers, functools.partial(
            transfers.device._create, runtime.kernelImageCreate, runtime.kernelImageDestroy, self._format,
            min(host.shape[1], 2**32 - 1), min(host.shape[0], 2**32 - 1), texels.ctypes.data))

        def copy_back() -> None:
            transfers.device._guard.call(runtime.kernelImageRead, image.handle, texels.nbytes, texels.ctypes.data)
            host[...] = texels

        if self.is_written:
            transfers.after_launch(copy_back)
        return image.handle

    def _spell(self, value: Any, file: Path | None) -> str:
        host = self._take_texels(value, None)
        if not file:
            return f"zeros:{host.shape[1]}x{host.shape[0]}"
        host.astype(self.dtype).tofile(file)
        return f"{host.shape[1]}x{host.shape[0]}:@{file}"

    def _make_up(self, transfers: Transfers) -> int | None:
        return self._bind(np.zeros((1, 1, *self._texel), self.dtype), transfers) if self._entry.get("unused") else None


def make_parameter(index: int, entry: dict[str, Any]) -> Parameter:
    return {"storage_buffer": Buffer, "storage_image": Image}.get(entry["kind"], Uniform)(index, entry)
