"""Judges a pass pipeline on a folder of kernels: for each, the barriers passed and
the device time before and after, and whether it is still right and race-free.
A kernel gives its flags for `kernelc run` in comment lines that start `args:`."""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

WRITTEN = "written"
UPSTREAM_PASS = "kernel-eliminate-barriers-upstream"
# These flags are about the source, and mean nothing for its IR.
SOURCE_FLAGS = ("-D", "--threads")
TIME_LIMIT_SECONDS = 120


@dataclass
class Outcome:
    barriers: int | None = None
    milliseconds: float | None = None
    # One of ok, wrong, race and failed.
    status: str = "ok"
    detail: str = ""


def read_flags(source: Path) -> tuple[list[str], list[str]]:
    """Gives the flags for compiling the source, and those for running it."""
    text = source.read_text(encoding="utf-8-sig", errors="replace")
    words = iter(shlex.split(" ".join(re.findall(r"^(?:;+|//) args:(.*)$", text, re.M))))
    of_source: list[str] = []
    of_run: list[str] = []
    for word in words:
        if word in SOURCE_FLAGS:
            of_source += [word, next(words, "")]
        else:
            (of_source if word.startswith(SOURCE_FLAGS) else of_run).append(word)
    return of_source, of_run


class Judge:
    def __init__(self, tools: Path, options: argparse.Namespace, scratch: Path) -> None:
        self.tools = tools
        self.options = options
        self.scratch = scratch

    def call(self, tool: str, *words: str | Path) -> subprocess.CompletedProcess[str]:
        command = [self.tools / tool, *words]
        try:
            return subprocess.run(command, capture_output=True, text=True, errors="replace",
                                  timeout=TIME_LIMIT_SECONDS, check=False)
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(command, 1, "", f"{tool} ran out of time")

    def transform(self, passes: str, *words: str | Path) -> subprocess.CompletedProcess[str]:
        """The passes may be on kernels, or on the module."""
        plugins = [f"--load-pass-plugin={plugin.resolve()}" for plugin in self.options.plugin]
        for pipeline in (f"kernel.func({passes})", passes):
            done = self.call("kernel-opt", *plugins, f"--pass-pipeline=builtin.module({pipeline})",
                             "--mlir-print-debuginfo", *words)
            if "Can't add pass" not in done.stderr:
                break
        return done

    def find_fault_in_passes(self) -> str:
        empty = self.scratch / "empty.mlir"
        empty.write_text("")
        for passes in self.options.passes:
            done = self.transform(passes, empty)
            if done.returncode != 0 or done.stderr:
                return done.stderr
        return ""

    def prepare(self, source: Path, row: str, code: Path) -> subprocess.CompletedProcess[str]:
        done = self.call("kernelc", "build", source, *read_flags(source)[0], "-g",
                         "-O2" if row == "-O2" else "-O0", "--emit=kernel", "-o", code)
        if done.returncode != 0 or row in (WRITTEN, "-O2"):
            return done
        written = code.replace(code.with_suffix(".written"))
        return self.transform(UPSTREAM_PASS if row == "upstream" else row, written, "-o", code)

    def get_code(self, source: Path, column: int) -> Path:
        return self.scratch / f"{source.name}.{column}.mlir"

    def interpret(self, source: Path, rows: list[str]) -> list[Outcome]:
        """The first row, which is the kernel as written, says what is right."""
        outcomes, right = [], None
        for column, row in enumerate(rows):
            code = self.get_code(source, column)
            done = self.prepare(source, row, code)
            if done.returncode == 0:
                done = self.call("kernelc", "run", code, "-O0", "--interpret", "--stats",
                                 *read_flags(source)[1])
            right = done.stdout if right is None else right
            counts = re.findall(r"^workgroup-barriers: (\d+)$", done.stderr, re.M)
            outcome = Outcome(int(counts[0]) if counts else None)
            if done.returncode != 0:
                outcome.status = "race" if done.returncode == 4 else "failed"
                outcome.detail = done.stderr
            elif done.stdout != right:
                outcome.status = "wrong"
            outcomes.append(outcome)
        return outcomes

    def time(self, source: Path, outcomes: list[Outcome]) -> None:
        """What went wrong on the interpreter is kept from the device, which it could hang."""
        right = None
        device = ["--device", self.options.device] if self.options.device else []
        for column, outcome in enumerate(outcomes):
            if outcome.status != "ok":
                continue
            done = self.call("kernelc", "run", self.get_code(source, column), "-O0", *device,
                             "--benchmark", "11", *read_flags(source)[1])
            times = re.findall(r"median ([\d.]+) ms", done.stdout)
            printed = [line for line in done.stdout.splitlines() if " median " not in line]
            right = printed if right is None else right
            if done.returncode != 0 or not times:
                outcome.status, outcome.detail = "failed", done.stderr
                continue
            outcome.milliseconds = float(times[0])
            if printed != right:
                outcome.status = "wrong"


def format_cell(outcome: Outcome) -> str:
    if outcome.status != "ok":
        return outcome.status.upper()
    time = "" if outcome.milliseconds is None else f" ({outcome.milliseconds:.3f} ms)"
    return f"{outcome.barriers}{time}"


def print_table(rows: list[str], results: dict[str, list[Outcome]]) -> None:
    lines = [["barriers passed", *rows]]
    lines += [[name, *map(format_cell, outcomes)] for name, outcomes in results.items()]
    # Totals can be compared only if they are of the same kernels.
    sound = {name: outcomes for name, outcomes in results.items()
             if all(outcome.status == "ok" for outcome in outcomes)}
    lines.append(["total", *(str(sum(outcomes[column].barriers or 0 for outcomes in sound.values()))
                             for column in range(len(rows)))])
    if len(sound) < len(results):
        lines.append(["at fault", *(str(sum(outcome.status != "ok" for outcome in of_row))
                                    for of_row in zip(*results.values()))])
    widths = [max(map(len, column)) for column in zip(*lines)]
    for name, *cells in lines:
        print(name.ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(cells, widths[1:])),
              sep="  ")
    if left_out := [name for name in results if name not in sound]:
        print(f"The totals leave out {', '.join(left_out)}.")
    for name, outcomes in results.items():
        for row, outcome in zip(rows, outcomes):
            if outcome.detail:
                print(f"\n{name}, {row}:\n{outcome.detail}", end="", file=sys.stderr)


def parse_arguments(prefix: Path, version: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="kernel-judge", description=__doc__)
    parser.add_argument("kernels", nargs="?", type=Path, metavar="FOLDER",
                        default=prefix / "share" / "kernelc" / "bench" / "barriers",
                        help="or one file; by default, the kernels that come with kernelc")
    parser.add_argument("--passes", action="append", default=[], metavar="PIPELINE",
                        help="a pipeline to judge; may repeat")
    parser.add_argument("--plugin", action="append", default=[], type=Path, metavar="FILE",
                        help="a pass plugin for kernel-opt; may repeat")
    parser.add_argument("--device", help="as for kernelc; 'none' leaves the times out")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version}")
    return parser.parse_args()


def main(prefix: Path, version: str) -> int:
    options = parse_arguments(prefix, version)
    paths = sorted(options.kernels.iterdir()) if options.kernels.is_dir() else [options.kernels]
    sources = [path for path in paths
               if path.suffix.lower() in (".mi", ".lisp", ".clsl", ".mlir") and path.is_file()]
    rows = [WRITTEN, "upstream", "-O2", *options.passes]
    with tempfile.TemporaryDirectory() as scratch:
        judge = Judge(prefix / "bin", options, Path(scratch))
        fault = judge.find_fault_in_passes() if sources else f"'{options.kernels}' has no kernels"
        if fault:
            print(f"error: {fault.strip()}", file=sys.stderr)
            return 2
        with ThreadPoolExecutor() as pool:
            outcomes = list(pool.map(lambda source: judge.interpret(source, rows), sources))
        if options.device != "none":
            for source, of_source in zip(sources, outcomes):
                judge.time(source, of_source)
    results = {source.name: of_source for source, of_source in zip(sources, outcomes)}
    if options.format == "json":
        print(json.dumps({name: dict(zip(rows, map(asdict, of_source)))
                          for name, of_source in results.items()}, indent=2))
    else:
        print_table(rows, results)
    return int(any(outcome.status != "ok" for of_source in outcomes for outcome in of_source))
