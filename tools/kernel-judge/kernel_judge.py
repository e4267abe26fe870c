"""Judges a pass pipeline on a folder of kernels: for each, the barriers passed and
the device time before and after, and whether it is still right and race-free; and
beside those its verdict, for any launch and for its own. A kernel gives its flags for
`kernelc run` in comment lines that start `args:`."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

from deletions import judge_deletions
from kernels import RACE_STATUS, Tools, find_sources, is_known_to_race, print_columns, read_flags
from verdicts import Verdicts, count_verdicts, judge_verdicts

WRITTEN = "written"
UPSTREAM_PASS = "kernel-eliminate-barriers-upstream"


@dataclass
class Outcome:
    barriers: int | None = None
    milliseconds: float | None = None
    # One of ok, wrong, race and failed.
    status: str = "ok"
    detail: str = ""


class Judge:
    def __init__(self, tools: Tools, options: argparse.Namespace, scratch: Path) -> None:
        self.tools = tools
        self.options = options
        self.scratch = scratch

    def transform(self, passes: str, *words: str | Path) -> subprocess.CompletedProcess[str]:
        """The passes may be on kernels, or on the module."""
        plugins = [f"--load-pass-plugin={plugin.resolve()}" for plugin in self.options.plugin]
        for pipeline in (f"kernel.func({passes})", passes):
            done = self.tools.call("kernel-opt", *plugins, f"--pass-pipeline=builtin.module({pipeline})",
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
        done = self.tools.call("kernelc", "build", source, *read_flags(source)[0], "-g",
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
                done = self.tools.call("kernelc", "run", code, "-O0", "--interpret", "--stats",
                                       *read_flags(source)[1])
            right = done.stdout if right is None else right
            counts = re.findall(r"^workgroup-barriers: (\d+)$", done.stderr, re.M)
            outcome = Outcome(int(counts[0]) if counts else None)
            if done.returncode != 0:
                outcome.status = "race" if done.returncode == RACE_STATUS else "failed"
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
            done = self.tools.call("kernelc", "run", self.get_code(source, column), "-O0", *device,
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


def print_table(rows: list[str], results: dict[str, list[Outcome]], verdicts: dict[str, Verdicts],
                is_at_fault: bool) -> None:
    lines = [["barriers passed", *rows, "verdict", "with launch"]]
    lines += [[name, *map(format_cell, outcomes), verdicts[name].any_launch, verdicts[name].own_launch]
              for name, outcomes in results.items()]
    # Totals can be compared only if they are of the same kernels.
    sound = {name: outcomes for name, outcomes in results.items()
             if all(outcome.status == "ok" for outcome in outcomes)}
    lines.append(["total", *(str(sum(outcomes[column].barriers or 0 for outcomes in sound.values()))
                             for column in range(len(rows)))])
    if is_at_fault:
        lines.append(["at fault", *(str(sum(outcome.status != "ok" for outcome in of_row))
                                    for of_row in zip(*results.values()))])
    print_columns(lines)
    if left_out := [name for name in results if name not in sound]:
        print(f"The totals leave out {', '.join(left_out)}.")
    print(f"Verdicts: {count_verdicts(each.any_launch for each in verdicts.values())}.")
    print(f"With the launch: {count_verdicts(each.own_launch for each in verdicts.values())}.")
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
    parser.add_argument("--delete-barriers", action="store_true",
                        help="judge the verdicts instead: delete each barrier in turn, and count those "
                             "of the races that `check --races` finds")
    parser.add_argument("--device", help="as for kernelc; 'none' leaves the times out")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version}")
    return parser.parse_args()


def excuse_known_race(source: Path, outcomes: list[Outcome]) -> bool:
    """No pass is to blame for what becomes of a kernel that says that it races, and does."""
    if not is_known_to_race(source) or outcomes[0].status != "race":
        return False
    for outcome in outcomes:
        outcome.detail = ""
    return True


def judge_barriers(judge: Judge, sources: list[Path]) -> int:
    rows = [WRITTEN, "upstream", "-O2", *judge.options.passes]
    with ThreadPoolExecutor() as pool:
        outcomes = list(pool.map(lambda source: judge.interpret(source, rows), sources))
        verdicts = dict(zip((source.name for source in sources),
                            pool.map(lambda source: judge_verdicts(judge.tools, source), sources)))
    is_at_fault = False
    for source, of_source in zip(sources, outcomes):
        if excuse_known_race(source, of_source):
            continue
        if judge.options.device != "none":
            judge.time(source, of_source)
        is_at_fault |= any(outcome.status != "ok" for outcome in of_source)
    results = {source.name: of_source for source, of_source in zip(sources, outcomes)}
    if judge.options.format == "json":
        table = {name: dict(zip(rows, map(asdict, of_source))) for name, of_source in results.items()}
        for name, own in verdicts.items():
            table[name][WRITTEN]["verdicts"] = asdict(own)
        print(json.dumps(table, indent=2))
    else:
        print_table(rows, results, verdicts, is_at_fault)
    return int(is_at_fault)


def main(prefix: Path, version: str) -> int:
    options = parse_arguments(prefix, version)
    tools = Tools(prefix / "bin")
    sources = find_sources(options.kernels)
    with tempfile.TemporaryDirectory() as scratch:
        judge = Judge(tools, options, Path(scratch))
        fault = judge.find_fault_in_passes() if sources else f"'{options.kernels}' has no kernels"
        if options.delete_barriers and options.passes:
            fault = "--delete-barriers judges verdicts, so it takes no --passes"
        if fault:
            print(f"error: {fault.strip()}", file=sys.stderr)
            return 2
        if options.delete_barriers:
            return judge_deletions(tools, sources, Path(scratch), options.format == "json")
        return judge_barriers(judge, sources)
