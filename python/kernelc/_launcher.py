"""One kernel, loaded on one device."""

import ctypes
import operator
import struct
import sys
import time
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import numpy as np

from ._array import Array
from ._device import Device, Interpreter
from ._errors import KernelWarning, UsageError
from ._library import Bytes, check, create, decode, runtime
from ._names import Names
from ._parameters import Image, Parameter, Uniform, make_parameter
from ._transfers import Transfers

Groups = SupportsIndex | Sequence[SupportsIndex] | Array

_MAX_COUNT = 2**32 - 1


def read_counts(groups: Any) -> tuple[int, int, int]:
    if type(groups) is int and 0 <= groups <= _MAX_COUNT:
        return groups, 1, 1
    try:
        counts = [*map(operator.index, groups)] if np.iterable(groups) else [operator.index(groups)]
    except TypeError:
        raise TypeError(f"the workgroups are an integer, or up to three of them; not {groups!r}") from None
    if not 1 <= len(counts) <= 3 or min(counts) < 0 or max(counts) > _MAX_COUNT:
        raise UsageError(f"the workgroups are up to three counts from 0 to {_MAX_COUNT}; not {groups!r}")
    x, y, z = (*counts, 1, 1)[:3]
    return x, y, z


class Signature:
    """What a kernel takes, from its entry in a layout."""

    def __init__(self, entry: dict[str, Any]) -> None:
        self.name: str = entry["name"]
        self.workgroup_size: tuple[int, ...] = tuple(entry["workgroup_size"])
        self.prints = "output" in entry["variants"][0].get("assumes", {})
        self.ordered = [make_parameter(index, each) for index, each in enumerate(entry["parameters"])]
        self.parameters = Names(
            {parameter.name: parameter for parameter in self.ordered},
            {alias["name"]: make_parameter(index, each | alias)
             for index, each in enumerate(entry["parameters"]) for alias in each.get("aliases", [])})

    def find(self, name: str) -> Parameter:
        try:
            return self.parameters[name]
        except KeyError:
            raise TypeError(f"kernel '{self.name}' has no parameter '{name}'; it has "
                            f"{', '.join(self.parameters) or 'none'}") from None

    def bind(self, arguments: Mapping[str, Any], transfers: Transfers) -> list[Any]:
        """A handle or a uniform's bytes for each parameter."""
        bound: list[Any] = [None] * len(self.ordered)
        known = self.parameters._exact
        for name, value in arguments.items():
            parameter = known.get(name) or self.find(name)
            if bound[parameter._index] is not None:
                raise TypeError(f"kernel '{self.name}' was given '{name}' twice, under two names")
            bound[parameter._index] = parameter._bind(value, transfers)
        if len(arguments) < len(bound):
            bound = [each._make_up(transfers) if value is None else value for each, value in zip(self.ordered, bound)]
            if missing := [f"'{name}'" for name, value in zip(self.parameters, bound) if value is None]:
                raise TypeError(f"kernel '{self.name}' is missing {', '.join(missing)}")
        return bound


class _ArgumentTable:
    """An array of KernelArgument, and room for the uniforms. One call of `struct` fills in all that varies."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self._handles = [(index, 4 * index + isinstance(each, Image))
                         for index, each in enumerate(parameters) if not isinstance(each, Uniform)]
        sizes = [-(-each.dtype.itemsize // 8) * 8 if isinstance(each, Uniform) else 0 for each in parameters]
        self._words = (ctypes.c_uint64 * (4 * len(parameters)))()
        self._values = ctypes.create_string_buffer(sum(size or 8 for size in sizes))
        self._pack = struct.Struct("".join(f"{size}s" if size else "Q" for size in sizes)).pack_into
        address = ctypes.addressof(self._values)
        for index, size in enumerate(sizes):
            if size:
                self._words[4 * index + 2:4 * index + 4] = [address, size]
            address += size or 8
        self._address = ctypes.addressof(self._words)

    def fill(self, bound: list[Any]) -> int:
        self._pack(self._values, 0, *bound)
        for index, word in self._handles:
            self._words[word] = bound[index]
        return self._address


class Launcher:
    """It does not keep its device alive; each launch is given that."""

    def __init__(self, signature: Signature, device: Device, bundle: Bytes) -> None:
        self._signature = signature
        self._table = _ArgumentTable(signature.ordered)
        self._has_text = signature.prints or isinstance(device, Interpreter)
        self._program = device._create(runtime.kernelProgramLoad, runtime.kernelProgramDestroy, bundle)
        with device._guard.lock:
            device._guard.enter()
            self._function = create(runtime.kernelProgramFind, self._program.handle, None)

    def launch(self, device: Device, groups: Groups, arguments: Mapping[str, Any]) -> None:
        transfers = Transfers(device)
        counts = self._read_groups(groups, transfers)
        bound = self._signature.bind(arguments, transfers)
        with device._guard.lock:
            handle = device._guard.enter()
            status = self._queue(counts, bound)
            output, warning = _take_text(handle) if self._has_text else ("", "")
        try:
            check(status)
            transfers.finish()
        finally:
            if output:
                sys.stdout.write(output)
        if warning:
            warnings.warn(warning, KernelWarning, stacklevel=3)

    def time(self, device: Device, groups: Groups, arguments: Mapping[str, Any], seconds: float) -> list[float]:
        """The milliseconds of each launch, of as many as `seconds` allow and at least five."""
        transfers = Transfers(device)
        counts = self._read_groups(groups, transfers)
        bound = self._signature.bind(arguments, transfers)
        times: list[float] = []
        milliseconds = ctypes.c_double()
        end = time.monotonic() + seconds
        while len(times) < 5 or time.monotonic() < end:
            with device._guard.lock:
                handle = device._guard.enter()
                check(runtime.kernelTimerStart(handle))
                try:
                    check(self._queue(counts, bound))
                finally:
                    _take_text(handle)
                    check(runtime.kernelTimerStop(handle, ctypes.byref(milliseconds)))
            times.append(milliseconds.value)
        return times

    @staticmethod
    def _read_groups(groups: Groups, transfers: Transfers) -> tuple[int, int, int] | Array:
        if not isinstance(groups, Array):
            return read_counts(groups)
        if groups.dtype not in (np.uint32, np.int32):
            raise TypeError(f"counts of workgroups are uint32, and this array holds {groups.dtype}")
        if groups.size != 3:
            raise UsageError(f"an array of workgroups has three counts, and this one has {groups.size}")
        return groups if groups.device is transfers.device else read_counts(groups.numpy().ravel())

    def _queue(self, counts: tuple[int, int, int] | Array, bound: list[Any]) -> Any:
        function = self._program.handle and self._function
        if isinstance(counts, Array):
            return runtime.kernelLaunchIndirect(function, counts._buffer.handle, 0, self._table.fill(bound), len(bound))
        return runtime.kernelLaunch(function, *counts, self._table.fill(bound), len(bound))


def _take_text(device: int) -> tuple[str, str]:
    """What kernels have printed, and the device's warnings."""
    text, size = ctypes.c_void_p(), ctypes.c_size_t()
    check(runtime.kernelDeviceTakeOutput(device, ctypes.byref(text), ctypes.byref(size)))
    return decode(ctypes.string_at(text, size.value)), decode(runtime.kernelDeviceTakeWarnings(device)).rstrip()
