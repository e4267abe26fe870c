#!/usr/bin/env python3
"""Times the Python package beside bare calls of the C API, in one run, and prints a table.

The two take turns, and each figure is the median of its turns, by the host's clock.
"""

import argparse
import ctypes
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import kernelc
from kernelc._library import check, create, runtime

Work = Callable[[], object]


def compare(what: str, unit: float, turns: int, ours: Work, bare: Work) -> None:
    """`unit` is the seconds that the figures count."""
    times: list[list[float]] = [[], []]
    for turn in range(turns):
        for work, seconds in list(zip((ours, bare), times))[::(-1)**turn]:
            kernelc.default_device().wait()
            start = time.perf_counter()
            work()
            seconds.append(time.perf_counter() - start)
    python, c = (statistics.median(seconds) / unit for seconds in times)
    print(f"| {what} | {python:.3g} | {c:.3g} | {python / c:.2f} |")


def compare_launches() -> None:
    """A turn is short of a batch, so that none waits for the device."""
    count = 100
    kernel = kernelc.compile(Path(__file__).parent / "kernels" / "softmax.lisp").kernels["softmax"]
    source, target = kernelc.zeros(7), kernelc.zeros(7)
    for _ in range(10 * count):
        kernel.launch(1, columns=7, source=source, target=target)
    launcher = kernel._launchers[source.device]

    def ours() -> None:
        for _ in range(count):
            kernel.launch(1, columns=7, source=source, target=target)

    def bare() -> None:
        launch, function, arguments = runtime.kernelLaunch, launcher._function, launcher._table._address
        for _ in range(count):
            launch(function, 1, 1, 1, arguments, 3)

    compare("a launch on resident arrays, µs", count * 1e-6, 101, ours, bare)


def compare_transfers(mebibytes: int) -> None:
    host = np.ones(mebibytes << 18, np.float32)
    resident = kernelc.array(host)
    libc = ctypes.CDLL(None)
    libc.malloc.restype = ctypes.c_void_p

    def upload() -> None:
        device = resident.device._handle
        runtime.kernelBufferDestroy(create(runtime.kernelBufferCreate, device, host.nbytes, host.ctypes.data))

    def read_into(address: int) -> None:
        check(runtime.kernelBufferRead(resident._buffer.handle, 0, host.nbytes, address))

    def read_anew() -> None:
        address = libc.malloc(ctypes.c_size_t(host.nbytes))
        read_into(address)
        libc.free(ctypes.c_void_p(address))

    size = f"{mebibytes} MiB, ms"
    compare(f"`array(x)`, {size}", 1e-3, 21, lambda: kernelc.array(host), upload)
    compare(f"`numpy()`, {size}", 1e-3, 21, resident.numpy, read_anew)
    compare(f"`numpy(out)`, {size}", 1e-3, 21, lambda: resident.numpy(host), lambda: read_into(host.ctypes.data))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mebibytes", type=int, nargs="+", default=[4, 256], help="the sizes of the transfers")
    sizes = parser.parse_args().mebibytes
    print(f"On {kernelc.default_device().name}:\n\n| cost | Python | C API | ratio |\n| --- | --- | --- | --- |")
    compare_launches()
    for mebibytes in sizes:
        compare_transfers(mebibytes)


if __name__ == "__main__":
    main()
