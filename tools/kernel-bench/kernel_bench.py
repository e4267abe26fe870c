"""Times textbook kernels beside their GLSL twins, and beside CUDA, cuBLAS and CUB
where nvcc is present. Every result is checked against NumPy."""

import argparse
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

import numpy

from commands import Failure, call, read_median, time_laps, time_process
from report import Cost, Times, make_chart, make_cost_table, make_import_table, make_table
from workloads import Workload, is_right, make_workloads


class Bench:
    def __init__(self, prefix: Path, scratch: Path, device: list[str]) -> None:
        self.kernelc = prefix / "bin" / "kernelc"
        self.sources = prefix / "share" / "kernelc" / "bench"
        self.scratch = scratch
        self.device_flags = device
        self.device_name = ""
        self.peers: Path | None = None

    def build_peers(self) -> None:
        if shutil.which("nvcc") and "NVIDIA" in call(self.kernelc, "devices"):
            print("compiling the CUDA peers", file=sys.stderr)
            self.peers = self.scratch / "peers"
            call("nvcc", "-std=c++17", "-O3", "-arch=native", self.sources / "twins" / "peers.cu",
                 "-lcublas", "-o", self.peers)

    def find_twin(self, workload: Workload) -> Path:
        return self.sources / "twins" / f"{workload.twin}.comp"

    def build_twin(self, workload: Workload, source: Path) -> Path:
        """The twin binds what the kernel does, so it takes the kernel's layout."""
        twin = self.scratch / "twin.spv"
        call("glslangValidator", "--target-env", "vulkan1.2", *workload.twin_flags,
             self.find_twin(workload), "-o", twin)
        layout = json.loads(call(self.kernelc, "build", source, *workload.source_flags,
                                 "--emit=layout", "-o", "-"))
        layout["kernels"][0]["variants"][0]["entry_point"] = "main"
        twin.with_suffix(".json").write_text(json.dumps(layout))
        return twin

    def make_commands(self, workload: Workload, words: int) -> dict[str, list[str | Path]]:
        source = self.sources / "kernels" / workload.source
        result = self.scratch / "result"
        launch = ["--groups", workload.groups, *workload.run_flags, *self.device_flags,
                  "--arg", f"{workload.output}=zeros:{words}",
                  "--save", f"{workload.output}={result}", "--benchmark", "11"]
        for name in workload.inputs:
            launch += ["--arg", f"{name}=@{self.scratch / name}"]
        ours: list[str | Path] = [self.kernelc, "run", source, *workload.source_flags, *launch]
        imported: list[str | Path] = [self.kernelc, "run", self.find_twin(workload),
                                      *workload.twin_flags, *launch]
        commands: dict[str, list[str | Path]] = {
            "glsl": [self.kernelc, "run", self.build_twin(workload, source), *launch],
            "portable": [*ours, "--target", "portable"],
            "kernelc": ours,
            "imported, portable": [*imported, "--target", "portable"],
            "imported": imported,
        }
        for peer in ["cuda", "library"] if workload.library else ["cuda"]:
            if self.peers:
                commands[peer] = [self.peers, peer, workload.name, str(workload.size), str(words),
                                  result, *(self.scratch / name for name in workload.inputs)]
        return commands

    def measure(self, workload: Workload) -> dict[str, float]:
        random = numpy.random.default_rng(1)
        inputs = [workload.generate(random) for _ in workload.inputs]
        for name, data in zip(workload.inputs, inputs):
            data.tofile(self.scratch / name)
        answer = workload.answer(*inputs)
        times = {}
        for contestant, command in self.make_commands(workload, answer.size).items():
            printed = call(*command)
            if not is_right(numpy.fromfile(self.scratch / "result", inputs[0].dtype), answer):
                raise Failure(f"{workload.name}: {contestant} gave a wrong result")
            times[contestant] = read_median(printed)
            self.device_name = "".join(re.findall(r" on (.*)\)", printed)) or self.device_name
            print(f"  {contestant:18}{times[contestant]:10.4f} ms, right", file=sys.stderr)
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
    times: Times = {}
    try:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(prefix, Path(scratch), ["--device", options.device] if options.device else [])
            bench.build_peers()
            for number, workload in enumerate(workloads, 1):
                print(f"[{number}/{len(workloads)}] {workload.name}", file=sys.stderr)
                times[workload.name] = bench.measure(workload)
            print(f"On {bench.device_name}:\n\n{make_table(times)}\n{make_import_table(times)}",
                  end="", flush=True)
            if not options.names:
                print(f"\n{make_cost_table(bench.measure_costs(options.small))}", end="")
        options.chart.write_text(make_chart(times, bench.device_name), encoding="utf-8")
    except (Failure, OSError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 3
    return 0
