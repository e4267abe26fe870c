"""The benchmark's kernels: their inputs, launches and yardsticks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy

import answers
from answers import Array, multiply

Maker = Callable[[numpy.random.Generator], Array]


@dataclass
class Twin:
    """The same kernel in GLSL and in CUDA."""

    name: str
    size: int
    # The library that peers.cu has for it, if any.
    library: str | None
    flags: list[str] = field(default_factory=list)


@dataclass
class Workload:
    source: str
    groups: str
    inputs: dict[str, Maker]
    output: str
    answer: Callable[..., Array]
    # Whether memory limits it, so that its yardstick is a copy.
    is_bound_by_memory: bool
    arguments: dict[str, object] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    twin: Twin | None = None
    # Takes the torch module and the inputs as its tensors.
    in_torch: Callable[..., Any] | None = None
    # Where the output has another size than the answer: its own, and what of it to compare.
    output_size: int | None = None
    compared: Callable[[Array], Array] = lambda result: result

    @property
    def name(self) -> str:
        return self.source.partition(".")[0]


def floats(*shape: int, kind: str = "float32") -> Maker:
    return lambda random: numpy.asarray(random.random(shape, dtype=numpy.float32).astype(kind))


def words(count: int, below: int = 2**32) -> Maker:
    return lambda random: random.integers(below, size=count, dtype=numpy.uint32)


def cover(*sides: tuple[int, int]) -> str:
    """The workgroups for each pair of a side and a workgroup's share of it."""
    return ",".join(str(-(-side // share)) for side, share in sides)


def make_products(small: bool) -> list[Workload]:
    side, plain, inputs = (128, 96, 48) if small else (4096, 2048, 1024)
    rows, inner, columns = (131, 37, 150) if small else (3001, 2003, 3499)
    square = cover((side, 16), (side, 16))
    flags = ["--threads", "16,16", "-D", f"N={side}"]
    halves = floats(side, side, kind="float16")
    return [
        Workload("matmul.mi", square, {"a": floats(side, side), "b": floats(side, side)}, "c",
                 multiply, False, flags=flags, twin=Twin("matmul", side, "cuBLAS", [f"-DSIZE={side}"]),
                 in_torch=lambda torch, a, b: a @ b),
        Workload("linear-relu.lisp", square,
                 {"source": floats(side, inputs), "weights": floats(side, inputs), "bias": floats(side)},
                 "target", lambda source, weights, bias: numpy.asarray(multiply(source, weights.T) + bias).clip(0),
                 False, {"inputs": inputs, "outputs": side},
                 in_torch=lambda torch, *tensors: torch.nn.functional.linear(*tensors).relu_()),
        Workload("matmul-ragged.lisp", cover((columns, 16), (rows, 16)),
                 {"a": floats(rows, inner), "b": floats(inner, columns)}, "c", multiply, False,
                 {"rows": rows, "inner": inner, "columns": columns}, in_torch=lambda torch, a, b: a @ b),
        Workload("matmul-naive.lisp", cover((plain, 16), (plain, 16)),
                 {"a": floats(plain, plain), "b": floats(plain, plain)}, "c", multiply, False,
                 {"side": plain}, in_torch=lambda torch, a, b: a @ b),
        Workload("matmul-f16.mi", square, {"a": halves, "b": halves}, "c", multiply, False,
                 flags=[*flags, "--fast-math"],
                 in_torch=lambda torch, a, b: torch.mm(a, b, out_dtype=torch.float32)),
    ]


def make_others(small: bool) -> list[Workload]:
    """The rest of those that arithmetic limits."""
    tokens, signals, keys, bodies = (64, 8, 2**13, 512) if small else (8192, 32768, 2**26, 131072)
    # NumPy would take hours over all pairs of bodies.
    sampled = slice(None, None, 1 if small else 509)
    return [
        Workload("attention.lisp", cover((tokens, 16)), dict.fromkeys("qkv", floats(tokens, 64)), "o",
                 answers.attend, False, {"tokens": tokens}, ["--fast-math"],
                 in_torch=lambda torch, *tensors: torch.nn.functional.scaled_dot_product_attention(
                     *(tensor[None, None] for tensor in tensors))),
        Workload("fft.lisp", f"{signals}", {"signal": floats(signals, 2048)}, "spectrum",
                 answers.transform, False,
                 in_torch=lambda torch, signal: torch.view_as_real(torch.fft.fft(signal.view(torch.complex64)))),
        Workload("sort.lisp", cover((keys, 1024)), {"source": words(keys)}, "target",
                 lambda source: numpy.sort(source.reshape(-1, 1024)), False, twin=Twin("sort", keys, "CUB")),
        Workload("n-body.lisp", cover((bodies, 256)), {"bodies": floats(bodies, 4)}, "pulls",
                 lambda every: answers.pull(every[sampled], every), False, {"softening": 0.01},
                 output_size=4 * bodies, compared=lambda pulls: pulls.reshape(-1, 4)[sampled]),
    ]


def make_streams(small: bool) -> list[Workload]:
    count, values, cells = (2**16, 3 * 2**12, 2**14) if small else (2**28, 3 * 2**25, 2**26)

    def histogram(bins: int) -> Workload:
        return Workload(f"histogram-{bins}.lisp", cover((count, 64)), {"numbers": words(count, bins)}, "bins",
                        lambda numbers: numpy.bincount(numbers, minlength=bins), True,
                        twin=Twin("histogram", count, "CUB", [f"-DBINS={bins}"]))

    return [
        Workload("sum.lisp", cover((count, 256)), {"numbers": words(count)}, "total",
                 lambda numbers: numpy.array([numbers.sum(dtype=numpy.uint32)]), True,
                 twin=Twin("sum", count, "CUB")),
        histogram(16),
        histogram(256),
        Workload("scan.lisp", cover((count, 256)), {"numbers": words(count)}, "sums",
                 lambda numbers: numpy.asarray(numbers.reshape(-1, 256).cumsum(1, numpy.uint32)), True,
                 twin=Twin("scan", count, "CUB")),
        Workload("compact.lisp", cover((values, 256)), {"source": floats(values)}, "kept",
                 lambda source: numpy.sort(numpy.where(source > 0.5, source, 0)).view(numpy.uint32), True,
                 {"threshold": 0.5, "total": "zeros:1"}, compared=numpy.sort),
        Workload("softmax.lisp", cover((cells, 2048)), {"source": floats(cells // 2048, 2048)}, "target",
                 answers.take_softmax, True, {"columns": 2048}, ["--fast-math"],
                 in_torch=lambda torch, source: source.softmax(1)),
        Workload("layernorm.lisp", cover((cells, 1024)),
                 {"gain": floats(1024), "bias": floats(1024), "source": floats(cells // 1024, 1024)},
                 "target", answers.normalize, True, {"columns": 1024, "epsilon": "0.00001"}, ["--fast-math"],
                 in_torch=lambda torch, gain, bias, source: torch.nn.functional.layer_norm(
                     source, (1024,), gain, bias)),
    ]


def make_grids(small: bool) -> list[Workload]:
    side, edge = (256, 36) if small else (8192, 416)
    image, tiles = floats(side, side), cover((side, 16), (side, 16))
    return [
        Workload("transpose.lisp", cover((side, 32), (side, 32)), {"source": image}, "target",
                 numpy.transpose, True, {"side": side}, twin=Twin("transpose", side, "cuBLAS")),
        Workload("stencil.lisp", tiles, {"source": image}, "target", answers.filter_clamped, True,
                 {"side": side}, twin=Twin("stencil", side, None)),
        Workload("conv-3x3.lisp", tiles, {"weights": floats(3, 3), "source": image}, "target",
                 lambda weights, source: answers.correlate(answers.widen(numpy.pad(source, 1)), weights),
                 True, {"width": side, "height": side}),
        Workload("stencil-3d.lisp", cover((edge, 32), (edge, 4), (edge, 2)),
                 {"source": floats(edge, edge, edge)}, "target", answers.spread_heat, True, {"side": edge}),
    ]


def make_workloads(small: bool) -> list[Workload]:
    return [*make_products(small), *make_others(small), *make_streams(small), *make_grids(small)]
