"""The two C libraries, as their headers declare them. A call releases the GIL."""

import ctypes
import os
from collections.abc import Sequence
from ctypes import POINTER, Structure, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from ._errors import CompileError, DeviceError, RaceError, UsageError


class Bytes(Structure):
    _fields_ = [("data", c_void_p), ("size", c_size_t)]


class DeviceProperties(Structure):
    """Only the first member; the library owns the whole."""

    _fields_ = [("name", ctypes.c_char * 256)]


class InterpreterOptions(Structure):
    _fields_ = [("subgroup_size", c_uint32), ("seed", c_uint64), ("step_limit", c_uint64),
                ("counts_bank_conflicts", c_bool)]


class MemoryVerdict(Structure):
    _fields_ = [("name", c_char_p), ("space", c_char_p), ("kind", c_int), ("reason", c_char_p), ("text", c_char_p),
                ("assumption", c_char_p), ("witness", c_char_p), ("lines", c_uint32 * 2)]


class Verdict(Structure):
    _fields_ = [("kind", c_int), ("memories", POINTER(MemoryVerdict)), ("memory_count", c_size_t),
                ("report", c_char_p)]


class Hazard(Structure):
    _fields_ = [("accesses", c_char_p * 2), ("lines", c_uint32 * 2), ("is_in_later_trip", c_bool),
                ("barrier_lines", POINTER(c_uint32)), ("barrier_count", c_size_t)]


class Tuning(Structure):
    _fields_ = [("choices", c_char_p), ("milliseconds", c_double), ("former_milliseconds", c_double),
                ("log", c_char_p)]


def _load(name: str, functions: dict[str, list[Any]]) -> ctypes.CDLL:
    """`functions` has the type of each one's result, and then those of its parameters."""
    library = ctypes.CDLL(str(Path(__file__).with_name(name)))
    for function, (result, *parameters) in functions.items():
        getattr(library, function).restype = result
        getattr(library, function).argtypes = parameters
    return library


_STATUS = _HANDLE = _OUT = c_void_p
_FLAGS = POINTER(c_char_p)

runtime = _load("libkernel-runtime.so.0", {
    "kernelStatusGetCode": [c_int, _STATUS],
    "kernelStatusGetMessage": [c_char_p, _STATUS],
    "kernelStatusDestroy": [None, _STATUS],
    "kernelDeviceCreate": [_STATUS, c_char_p, _OUT],
    "kernelDeviceDestroy": [None, _HANDLE],
    "kernelDeviceGetProperties": [POINTER(DeviceProperties), _HANDLE],
    "kernelDeviceGetCounter": [c_bool, _HANDLE, c_size_t, _OUT, _OUT],
    "kernelDeviceKeepOutput": [None, _HANDLE],
    "kernelDeviceTakeOutput": [_STATUS, _HANDLE, _OUT, _OUT],
    "kernelDeviceTakeWarnings": [c_char_p, _HANDLE],
    "kernelDeviceWait": [_STATUS, _HANDLE],
    "kernelTimerStart": [_STATUS, _HANDLE],
    "kernelTimerStop": [_STATUS, _HANDLE, _OUT],
    "kernelBufferCreate": [_STATUS, _HANDLE, c_uint64, c_void_p, _OUT],
    "kernelBufferCreateRange": [_STATUS, _HANDLE, c_uint64, c_uint64, _OUT],
    "kernelBufferDestroy": [None, _HANDLE],
    "kernelBufferRead": [_STATUS, _HANDLE, c_uint64, c_uint64, c_void_p],
    "kernelBufferWrite": [_STATUS, _HANDLE, c_uint64, c_uint64, c_void_p],
    "kernelImageCreate": [_STATUS, _HANDLE, c_int, c_uint32, c_uint32, c_void_p, _OUT],
    "kernelImageDestroy": [None, _HANDLE],
    "kernelImageRead": [_STATUS, _HANDLE, c_uint64, c_void_p],
    "kernelProgramLoad": [_STATUS, _HANDLE, Bytes, _OUT],
    "kernelProgramDestroy": [None, _HANDLE],
    "kernelProgramFind": [_STATUS, _HANDLE, c_char_p, _OUT],
    "kernelLaunch": [_STATUS, _HANDLE, c_uint32, c_uint32, c_uint32, c_void_p, c_size_t],
    "kernelLaunchIndirect": [_STATUS, _HANDLE, _HANDLE, c_uint64, c_void_p, c_size_t],
})

compiler = _load("libkernelc.so.0", {
    "kernelCompilerGetVersion": [c_char_p],
    "kernelCompilationCreateWithFlags": [_STATUS, c_char_p, Bytes, _FLAGS, _OUT],
    "kernelCompilationDestroy": [None, _HANDLE],
    "kernelCompilationIsAccepted": [c_bool, _HANDLE],
    "kernelCompilationGetReport": [c_char_p, _HANDLE],
    "kernelCompilationGetKernelName": [c_char_p, _HANDLE, c_size_t],
    "kernelCompilationGetSignature": [_STATUS, _HANDLE, c_char_p, _OUT],
    "kernelCompilationEmit": [c_bool, _HANDLE, c_int, c_char_p, _OUT],
    "kernelCompilationEmitForDevice": [_STATUS, _HANDLE, _HANDLE, c_char_p, _OUT],
    "kernelCompilationJudge": [_STATUS, _HANDLE, c_char_p, _FLAGS, _OUT],
    "kernelCompilationExplain": [_STATUS, _HANDLE, c_char_p, c_int, _OUT],
    "kernelCompilationFindHazards": [_STATUS, _HANDLE, c_char_p, _OUT, _OUT],
    "kernelCompilationGetIR": [_STATUS, _HANDLE, c_char_p, c_int, _OUT],
    "kernelCompilationRunPasses": [_STATUS, _HANDLE, c_char_p, c_char_p, _OUT],
    "kernelCompilationTune": [_STATUS, _HANDLE, c_char_p, _FLAGS, _OUT],
    "kernelInterpreterOptionsInitialize": [None, _OUT],
    "kernelInterpreterCreate": [_STATUS, c_void_p, _OUT],
})

_ERRORS = {1: CompileError, 2: UsageError, 3: DeviceError, 4: RaceError}


def check(status: int | None) -> None:
    """Raises the exception of a KernelStatus, unless that is null."""
    if status:
        error = _ERRORS[runtime.kernelStatusGetCode(status)](decode(runtime.kernelStatusGetMessage(status)))
        runtime.kernelStatusDestroy(status)
        raise error


def create(function: Any, *arguments: object) -> int:
    """Gives the handle that `function` writes through its last parameter."""
    handle = c_void_p()
    check(function(*arguments, ctypes.byref(handle)))
    return handle.value or 0


def decode(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


def as_bytes(data: bytes) -> Bytes:
    """`data` must outlive the result."""
    return Bytes(ctypes.cast(c_char_p(data), c_void_p), len(data))


def as_flags(words: Sequence[str]) -> "ctypes.Array[c_char_p]":
    return (c_char_p * (len(words) + 1))(*map(os.fsencode, words))
