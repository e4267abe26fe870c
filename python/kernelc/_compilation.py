"""A KernelCompilation, which a program and its kernels share."""

import ctypes
import itertools
import os
import warnings
from collections.abc import Sequence
from typing import Any

from ._errors import CompileError, KernelWarning
from ._library import Bytes, as_bytes, as_flags, check, compiler, create, decode
from ._ownership import Guard


class Compilation:
    def __init__(self, file_name: str, source: bytes, flags: Sequence[str]) -> None:
        handle = create(compiler.kernelCompilationCreateWithFlags, os.fsencode(file_name), as_bytes(source),
                        as_flags(flags))
        self.guard = Guard(self, handle, compiler.kernelCompilationDestroy)
        self.file_name = file_name
        self.report = ""
        if not compiler.kernelCompilationIsAccepted(handle):
            raise CompileError(self._take_news())
        names = (compiler.kernelCompilationGetKernelName(handle, index) for index in itertools.count())
        self.kernel_names: list[bytes] = list(itertools.takewhile(lambda name: name is not None, names))

    def call(self, function: Any, *arguments: object) -> None:
        with self.guard.lock:
            check(function(self.guard.enter(), *arguments))

    def get_text(self, function: Any, *arguments: object) -> str:
        text = ctypes.c_char_p()
        self.call(function, *arguments, ctypes.byref(text))
        return decode(text.value)

    def emit(self, output: int, kernel: bytes) -> bytes:
        code = Bytes()
        with self.guard.lock:
            if not compiler.kernelCompilationEmit(self.guard.enter(), output, kernel, ctypes.byref(code)):
                raise CompileError(self._take_news() or self.report.rstrip())
            return ctypes.string_at(code.data, code.size)

    def warn(self, stacklevel: int) -> None:
        """Of what has joined the report since the last call."""
        if news := self._take_news():
            warnings.warn(news, KernelWarning, stacklevel=stacklevel + 1)

    def _take_news(self) -> str:
        with self.guard.lock:
            told, self.report = self.report, decode(compiler.kernelCompilationGetReport(self.guard.enter()))
            return self.report[len(told):].rstrip()
