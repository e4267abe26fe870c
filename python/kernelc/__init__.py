"""Compile GPU kernels, prove them race-free, and run them on NumPy's arrays.

    kernel = kernelc.compile("softmax.comp").kernels["main"]
    kernel.verdict
    kernel.launch(3, columns=7, source=x, target=y)
"""

from . import _library
from ._array import Array, array, zeros
from ._device import Device, Interpreter, default_device
from ._errors import CompileError, DeviceError, Error, KernelWarning, RaceError, UsageError
from ._findings import Barrier, Hazard, Judgement, MemoryVerdict, Tuning
from ._kernel import Kernel
from ._parameters import Parameter
from ._program import Program, compile

__version__ = _library.decode(_library.compiler.kernelCompilerGetVersion())

__all__ = [
    "Array", "Barrier", "CompileError", "Device", "DeviceError", "Error", "Hazard", "Interpreter", "Judgement",
    "Kernel", "KernelWarning", "MemoryVerdict", "Parameter", "Program", "RaceError", "Tuning", "UsageError", "array",
    "compile", "default_device", "zeros",
]
