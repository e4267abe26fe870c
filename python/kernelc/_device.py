"""Where kernels run."""

import ctypes
import os
import threading
import weakref
from typing import Any

from . import _library
from ._errors import DeviceError, UsageError
from ._library import compiler, create, decode, runtime
from ._ownership import Guard, Owned

_FORKED = ("Vulkan was in use when this process was forked, and its drivers do not survive that; "
           "use multiprocessing's start method 'spawn'")


class Device:
    """A Vulkan device. Threads may share it, and it lives as long as anything that was made on it."""

    name: str

    def __init__(self, selector: str | int | None = None) -> None:
        """`selector` is a number from `kernelc devices`, or a part of a name. Without one, it is the environment's
        KERNEL_DEVICE, or else the best GPU, or else the CPU driver."""
        if _Vulkan.process not in (None, os.getpid()):
            raise DeviceError(_FORKED)
        _Vulkan.process = os.getpid()
        self._selector = "" if selector is None else str(selector)
        self._adopt(create(runtime.kernelDeviceCreate, self._selector.encode()))
        _Vulkan.guards.add(self._guard)

    def __repr__(self) -> str:
        return f"<kernelc.{type(self).__name__} {self.name!r}>"

    def __copy__(self) -> "Device":
        return self

    def __deepcopy__(self, memo: object) -> "Device":
        return self

    def wait(self) -> None:
        """Finishes all the launches so far, and raises any failure of theirs."""
        self._guard.call(runtime.kernelDeviceWait, self._handle)

    def _adopt(self, handle: int) -> None:
        self._handle = handle
        self._guard = Guard(self, handle, runtime.kernelDeviceDestroy)
        self.name = decode(runtime.kernelDeviceGetProperties(handle).contents.name)
        runtime.kernelDeviceKeepOutput(handle)

    def _create(self, function: Any, destroy: Any, *arguments: object) -> Owned:
        return self._guard.create(function, destroy, self._handle, *arguments)


class Interpreter(Device):
    """A device that needs no Vulkan, and watches every access. A launch that races raises RaceError."""

    def __init__(self, *, subgroup_size: int | None = None, order: int | None = None, step_limit: int | None = None,
                 bank_conflicts: bool = False) -> None:
        """The first three are flags of `kernelc run`. To count bank conflicts halves its speed."""
        options = _library.InterpreterOptions()
        compiler.kernelInterpreterOptionsInitialize(ctypes.byref(options))
        options.counts_bank_conflicts = bank_conflicts
        for member, value in (("subgroup_size", subgroup_size), ("seed", order), ("step_limit", step_limit)):
            if value is not None:
                setattr(options, member, value)
                if getattr(options, member) != value:
                    raise UsageError(f"{value} is out of range for the interpreter's {member}")
        self._adopt(create(compiler.kernelInterpreterCreate, ctypes.byref(options)))

    @property
    def counters(self) -> dict[str, int]:
        """Those of `kernelc run --stats`, such as "workgroup_barriers", for all its launches."""
        counters: dict[str, int] = {}
        name, count = ctypes.c_char_p(), ctypes.c_uint64()
        with self._guard.lock:
            handle = self._guard.enter()
            while runtime.kernelDeviceGetCounter(handle, len(counters), ctypes.byref(name), ctypes.byref(count)):
                counters[decode(name.value).replace("-", "_")] = count.value
        return counters


class _Vulkan:
    """What this process has opened."""

    process: int | None = None
    guards: "weakref.WeakSet[Guard]" = weakref.WeakSet()
    default: Device | None = None
    named: "weakref.WeakValueDictionary[str, Device]" = weakref.WeakValueDictionary()
    opening = threading.Lock()


def default_device() -> Device:
    """The one that serves when none is named. It is opened at its first use."""
    with _Vulkan.opening:
        if _Vulkan.default is None:
            _Vulkan.default = Device()
        return _Vulkan.default


def as_device(device: Device | str | int | None) -> Device:
    """One name gives one device while that lives, so that what is made under the name can work together."""
    if isinstance(device, Device):
        return device
    if device is None:
        return default_device()
    with _Vulkan.opening:
        return _Vulkan.named.get(str(device)) or _Vulkan.named.setdefault(str(device), Device(device))


def _abandon_devices() -> None:
    _Vulkan.opening = threading.Lock()
    for guard in _Vulkan.guards:
        guard.abandon(_FORKED)


os.register_at_fork(after_in_child=_abandon_devices)
