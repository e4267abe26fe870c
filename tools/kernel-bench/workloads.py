"""The benchmark's kernels: their inputs, launches and right answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass
class Workload:
    name: str
    source: str
    twin: str
    size: int
    groups: str
    # The inputs' names, and how to make each.
    inputs: list[str]
    generate: Callable[[numpy.random.Generator], Array]
    output: str
    answer: Callable[..., Array]
    library: str | None
    # For compiling the source; for running it or its twin; for glslang.
    source_flags: list[str] = field(default_factory=list)
    run_flags: list[str] = field(default_factory=list)
    twin_flags: list[str] = field(default_factory=list)


def is_right(result: Array, answer: Array) -> bool:
    """Integers must be exact; floats within 1e-4 of the answer's root mean square."""
    if result.size != answer.size:
        return False
    if answer.dtype.kind != "f":
        return bool(numpy.array_equal(result, answer.ravel()))
    error = numpy.abs(result - answer.ravel()).max()
    return bool(error <= 1e-4 * numpy.sqrt(numpy.mean(numpy.square(answer))))


def filter_image(image: Array) -> Array:
    side = len(image)
    padded = numpy.pad(image, 2, mode="edge").astype(numpy.float64)
    total: Array = numpy.zeros(image.shape)
    for tap in range(25):
        row, column = divmod(tap, 5)
        total += (1 + tap * 7 % 11) / 128 * padded[row : row + side, column : column + side]
    return total


def make_workloads(small: bool) -> list[Workload]:
    matrix, side, count, keys = (128, 256, 2**16, 2**13) if small else (4096, 8192, 2**28, 2**26)

    def square(n: int) -> Callable[[numpy.random.Generator], Array]:
        return lambda random: numpy.asarray(random.random((n, n), dtype=numpy.float32))

    def words(n: int, below: int = 2**32) -> Callable[[numpy.random.Generator], Array]:
        return lambda random: random.integers(below, size=n, dtype=numpy.uint32)

    def histogram(bins: int) -> Workload:
        return Workload(
            f"histogram-{bins}", f"histogram-{bins}.lisp", "histogram", count, f"{count // 64}",
            ["numbers"], words(count, bins), "bins",
            lambda numbers: numpy.bincount(numbers, minlength=bins), "CUB",
            twin_flags=[f"-DBINS={bins}"])

    def image(name: str, tile: int, answer: Callable[..., Array], library: str | None) -> Workload:
        return Workload(
            name, f"{name}.lisp", name, side, f"{side // tile},{side // tile}",
            ["source"], square(side), "target", answer, library,
            run_flags=["--arg", f"side={side}"])

    return [
        Workload(
            "matmul", "matmul.mi", "matmul", matrix, f"{matrix // 16},{matrix // 16}",
            ["a", "b"], square(matrix), "c",
            lambda a, b: numpy.asarray(a.astype(numpy.float64) @ b), "cuBLAS",
            source_flags=["--threads", "16,16", "-D", f"N={matrix}"],
            twin_flags=[f"-DSIZE={matrix}"]),
        histogram(16),
        histogram(256),
        Workload(
            "sum", "sum.lisp", "sum", count, f"{count // 256}", ["numbers"], words(count), "total",
            lambda numbers: numpy.array([numbers.sum(dtype=numpy.uint32)]), "CUB"),
        Workload(
            "scan", "scan.lisp", "scan", count, f"{count // 256}", ["numbers"], words(count), "sums",
            lambda numbers: numpy.asarray(numbers.reshape(-1, 256).cumsum(1, numpy.uint32)), "CUB"),
        image("transpose", 32, numpy.transpose, "cuBLAS"),
        Workload(
            "sort", "sort.lisp", "sort", keys, f"{keys // 1024}", ["source"], words(keys), "target",
            lambda source: numpy.sort(source.reshape(-1, 1024)), "CUB"),
        image("stencil", 16, filter_image, None),
    ]
