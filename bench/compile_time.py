#!/usr/bin/env python3
"""Times kernelc on generated kernels of two sizes, to show how compile time grows."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HEAD = """(define-shader large (:compute :workgroup-size (64))
    (&uniform (n :uint) (data (:array :uint) :storage :read-write)
     &shared (tile (:array :uint 64)) (other (:array :uint 64)))
  (let* ((me (local-invocation-index)) (v (aref data (x (global-invocation-id)))) (w me))
"""
TAIL = "\n    (setf (aref data (x (global-invocation-id))) (+ v w))))\n"
RUNS = 3


def compute(line: int) -> str:
    if line % 3 == 0:
        return f"(when (< v w) (incf w (logxor v {line})))"
    return f"(setf v (+ (* v {2 * line + 1}) (ash w -{line % 7 + 1})))"


def exchange(line: int) -> str:
    step = line % 20
    if step in (0, 3):
        return "(incf (aref tile me) v)"
    if step in (9, 19):
        return "(barrier)"
    if step in (11, 14, 17):
        return f"(incf v (aref tile (logxor me {line % 63 + 1})))"
    return compute(line)


def take_turns(turn: int) -> str:
    written, read = ("tile", "other") if turn % 2 else ("other", "tile")
    return f"(setf (aref {written} me) (aref {read} (logxor me {turn % 63 + 1}))) (barrier)"


def search(loop: int) -> str:
    return f"(dotimes (k n)\n (when (> v (+ k {loop})) (return))\n (incf w (* v k)))"


def touch(access: int) -> str:
    return "(incf v (aref tile me))" if access % 2 else f"(setf (aref tile me) (* v {access + 3}))"


class Shape(NamedTuple):
    label: str
    size: int
    make_part: Callable[[int], str]
    frame: str = "{}"

    def make_source(self, count: int) -> str:
        return HEAD + self.frame.format("\n".join(map(self.make_part, range(count)))) + TAIL


SHAPES = [
    Shape("lines of arithmetic and branches", 1000, compute),
    Shape("lines, a tenth of them barriers and a quarter shared accesses", 1000, exchange),
    Shape("barriers in one loop", 50, take_turns, "(dotimes (k n) {})"),
    Shape("loops with early exits", 333, search),
    Shape("shared accesses with no barrier between", 1500, touch),
]


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def measure(*command: str | Path) -> Usage:
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure_source(kernelc: str, source: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.lisp")
        path.write_text(source)
        check = min(measure(kernelc, "check", path) for _ in range(RUNS))
        build = min(measure(kernelc, "build", path, "--emit=spirv", "-o", path.with_suffix(".spv"))
                    for _ in range(RUNS))
    return f"{check.seconds:.2f} | {build.seconds:.2f} | {build.megabytes:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernelc", help="the compiler to time")
    parser.add_argument("--small", action="store_true", help="tiny kernels, to try the script")
    options = parser.parse_args()
    print("| kernel | `check` | `build` | memory |\n| --- | --- | --- | --- |")
    for shape in SHAPES:
        least = shape.size // 50 if options.small else shape.size
        for count, label in (least, shape.label), (least * 10, "of them"):
            figures = measure_source(options.kernelc, shape.make_source(count))
            print(f"| {count:,} {label} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
