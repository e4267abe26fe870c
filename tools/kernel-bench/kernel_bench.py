"""Times textbook kernels beside the best library, or beside a copy where memory is
the limit, and some beside their twins in GLSL and CUDA. It uses nvcc and PyTorch
where they are present. Every result is checked against NumPy."""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import numpy

from answers import Array, is_right
from commands import Failure, call, read_first_launch, read_median, time_laps, time_process
from pytorch import find_torch, time_torch
from report import Cost, Times, make_chart, make_cost_table, make_share_table, make_twin_table
from workloads import Twin, Workload, make_workloads

Command = list[str | Path]


class Bench:
    def __init__(self, prefix: Path, scratch: Path, device: list[str]) -> None:
        self.kernelc = prefix / "bin" / "kernelc"
        self.sources = prefix / "share" / "kernelc" / "bench"
        self.scratch = scratch
        self.device_flags = device
        self.device_name = ""
        self.peers: Path | None = None
        self.torch = find_torch()

    def build_peers(self) -> None:
        if shutil.which("nvcc") and "NVIDIA" in call(self.kernelc, "devices"):
            print("compiling the CUDA peers", file=sys.stderr)
            self.peers = self.scratch / "peers"
            call("nvcc", "-std=c++17", "-O3", "-arch=native", self.sources / "twins" / "peers.cu",
                 "-lcublas", "-o", self.peers)

    def find_twin(self, name: str) -> Path:
        return self.sources / "twins" / f"{name}.comp"

    def build_twin(self, name: str, flags: list[str], described: Command) -> Path:
        """glslang's module, with the layout that kernelc gives `described`."""
        twin = self.scratch / "twin.spv"
        call("glslangValidator", "--target-env", "vulkan1.2", *flags, self.find_twin(name), "-o", twin)
        layout = json.loads(call(self.kernelc, "build", *described, "--emit=layout", "-o", "-"))
        layout["kernels"][0]["variants"][0]["entry_point"] = "main"
        twin.with_suffix(".json").write_text(json.dumps(layout))
        return twin

    def make_twin_commands(self, workload: Workload, twin: Twin, source: Command,
                           launch: list[str], size: int) -> dict[str, Command]:
        commands: dict[str, Command] = {
            "GLSL": [self.kernelc, "run", self.build_twin(twin.name, twin.flags, source), *launch],
            "imported": [self.kernelc, "run", self.find_twin(twin.name), *twin.flags, *launch],
        }
        for contestant, peer in (("CUDA", "cuda"), (twin.library, "library")):
            if self.peers and contestant:
                commands[contestant] = [self.peers, peer, workload.name, str(twin.size), str(size),
                                        *(self.scratch / name for name in ["result", *workload.inputs])]
        return commands

    def make_commands(self, workload: Workload, size: int) -> dict[str, Command]:
        source: Command = [self.sources / "kernels" / workload.source, *workload.flags]
        launch = ["--groups", workload.groups, *self.device_flags, "--benchmark", "11",
                  "--save", f"{workload.output}={self.scratch / 'result'}"]
        arguments = {**workload.arguments, workload.output: f"zeros:{size}",
                     **{name: f"@{self.scratch / name}" for name in workload.inputs}}
        for name, value in arguments.items():
            launch += ["--arg", f"{name}={value}"]
        ours: Command = [self.kernelc, "run", *source, *launch]
        commands: dict[str, Command] = {"portable": [*ours, "--target", "portable"], "kernelc": ours}
        if workload.twin:
            commands |= self.make_twin_commands(workload, workload.twin, source, launch, size)
        return commands

    def time_copy(self, moved_bytes: int) -> float:
        """Half of the bytes are read, and half are written."""
        groups = max(1, moved_bytes // 2 // 4096)
        return read_median(call(
            self.kernelc, "run", self.build_twin("copy", [], [self.find_twin("copy")]),
            "--groups", str(groups), *self.device_flags, "--benchmark", "11",
            "--arg", f"source=iota:{1024 * groups}", "--arg", f"target=zeros:{1024 * groups}"))

    def measure(self, workload: Workload) -> dict[str, float]:
        random = numpy.random.default_rng(1)
        inputs = [make(random) for make in workload.inputs.values()]
        for name, data in zip(workload.inputs, inputs):
            data.tofile(self.scratch / name)
        answer = workload.answer(*inputs)
        size = workload.output_size or answer.size
        times = {}

        def record(contestant: str, milliseconds: float, result: Array) -> None:
            if not is_right(workload.compared(result), answer):
                raise Failure(f"{workload.name}: {contestant} gave a wrong result")
            times[contestant] = milliseconds
            print(f"  {contestant:18}{milliseconds:10.4f} ms, right", file=sys.stderr)

        for contestant, command in self.make_commands(workload, size).items():
            printed = call(*command)
            self.device_name = "".join(re.findall(r" on (.*)\)", printed)) or self.device_name
            kind = numpy.float32 if answer.dtype.kind == "f" else numpy.uint32
            record(contestant, read_median(printed), numpy.fromfile(self.scratch / "result", kind))
            if contestant == "kernelc":
                times["first launch"] = read_first_launch(printed)
        if self.torch and workload.in_torch:
            record("PyTorch", *time_torch(self.torch, workload.in_torch, inputs))
        if workload.is_bound_by_memory:
            times["copy"] = self.time_copy(sum(data.nbytes for data in inputs) + 4 * size)
        return times

    def measure_host(self, name: str, label: str, count: int) -> Cost:
        ours = time_laps(self.kernelc, "run", self.sources / "host" / f"{name}.mi",
                         "-D", f"N={count}", *self.device_flags)
        return Cost(label, ours, "CUDA", read_median(call(self.peers, name)) if self.peers else None)

    def measure_costs(self, small: bool) -> list[Cost]:
        launches, mebibytes = (100, 1) if small else (10000, 256)
        if small:
            self.peers = None  # They have the full size alone.
        output = self.scratch / "result"
        return [
            self.measure_host("launch", f"{launches:,} dependent launches", launches),
            self.measure_host("upload", f"uploading {mebibytes} MiB", mebibytes << 18),
            self.measure_host("readback", f"reading {mebibytes} MiB back", mebibytes << 18),
            Cost("compiling the matmul",
                 time_process(self.kernelc, "build", self.sources / "kernels" / "matmul.mi",
                              "--threads", "16,16", "--emit=spirv", "-o", output),
                 "glslangValidator",
                 time_process("glslangValidator", "-V", "-DSIZE=4096",
                              self.sources / "twins" / "matmul.comp", "-o", output)),
        ]


def parse_arguments(version: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="kernel-bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="KERNEL",
                        help="with none, all of them and then the fixed costs")
    parser.add_argument("--small", action="store_true", help="sizes that suit a CPU driver")
    parser.add_argument("--device", help="as for kernelc")
    parser.add_argument("--chart", type=Path, default=Path("kernel-bench.svg"), metavar="FILE",
                        help="where to write the chart (default: %(default)s)")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version}")
    options = parser.parse_args()
    known = [workload.name for workload in make_workloads(small=True)]
    if not set(options.names) <= set(known):
        parser.error(f"the kernels are {', '.join(known)}")
    return options


def main(prefix: Path, version: str) -> int:
    options = parse_arguments(version)
    workloads = [workload for workload in make_workloads(options.small)
                 if workload.name in options.names or not options.names]
    # With its cache, a driver would compile nothing in the first launch.
    os.environ.update(__GL_SHADER_DISK_CACHE="0", MESA_SHADER_CACHE_DISABLE="true")
    times: Times = {}
    try:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(prefix, Path(scratch), ["--device", options.device] if options.device else [])
            bench.build_peers()
            for number, workload in enumerate(workloads, 1):
                print(f"[{number}/{len(workloads)}] {workload.name}", file=sys.stderr)
                times[workload.name] = bench.measure(workload)
            print(f"On {bench.device_name}:\n\n{make_share_table(times)}{make_twin_table(times)}",
                  end="", flush=True)
            if not options.names:
                print(f"\n{make_cost_table(bench.measure_costs(options.small))}", end="")
        options.chart.write_text(make_chart(times, bench.device_name), encoding="utf-8")
    except (Failure, OSError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 3
    return 0
