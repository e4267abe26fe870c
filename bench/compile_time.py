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


def stride(loop: int) -> str:
    return f"(let ((at me)) (dotimes (k n) (incf at 64)) (setf (aref tile (logand at 63)) (+ v {loop})))"


def touch(access: int) -> str:
    return "(incf v (aref tile me))" if access % 2 else f"(setf (aref tile me) (* v {access + 3}))"


def store(position: int) -> str:
    return f"(setf (aref data (+ (* (x (global-invocation-id)) {1 << 14}) {position + 1})) (+ v {position}))"


def touch_and_publish(access: int) -> str:
    return touch(access) if access else "(incf (aref other me)) (barrier) (incf v (aref other (logxor me 1)))"


def scatter(position: int) -> str:
    return f"(setf (aref data (logxor v {position + 1})) w)"


def leave(exit: int) -> str:
    return f"(when (= v (+ n {exit})) (return-from large))\n(setf v (+ (* v 3) w))"


def choose(clause: int) -> str:
    return f"((= v (+ n {clause})) (setf w (+ (* w {clause + 3}) v)))"


def carry(step: str) -> Callable[[int], str]:
    """A loop that takes `step` for each variable. That may name it as `own`, and those `before` and `after` it."""
    def make_body(count: int) -> str:
        names = [f"c{index}" for index in range(count)]
        starts = " ".join(f"({name} (+ v {index}))" for index, name in enumerate(names))
        steps = "\n".join(step.format(own=own, before=before, after=after)
                          for own, before, after in zip(names, ["k", *names], [*names[1:], names[0]]))
        return f"(let ({starts})\n(dotimes (k n) {steps})\n(incf w {names[-1]}))"
    return make_body


def repeat(make_part: Callable[[int], str], frame: str = "{}", gap: str = "\n") -> Callable[[int], str]:
    return lambda count: frame.format(gap.join(map(make_part, range(count))))


class Shape(NamedTuple):
    label: str
    size: int
    make_body: Callable[[int], str]

    def make_source(self, count: int) -> str:
        return HEAD + self.make_body(count) + TAIL


ACCUMULATE = "(setf {own} (+ (* {own} 3) {before}))"
SHAPES = [
    Shape("lines of arithmetic and branches", 1000, repeat(compute)),
    Shape("such statements on one line", 1000, repeat(compute, gap=" ")),
    Shape("lines, a tenth of them barriers and a quarter shared accesses", 1000, repeat(exchange)),
    Shape("barriers in one loop", 50, repeat(take_turns, "(dotimes (k n) {})")),
    Shape("loops with early exits", 333, repeat(search)),
    Shape("loops that each leave an index", 200, repeat(stride)),
    Shape("shared accesses with no barrier between", 1500, repeat(touch)),
    Shape("shared accesses after one barrier", 1500, repeat(touch_and_publish)),
    Shape("stores to one buffer", 400, repeat(store)),
    Shape("stores at indices from data", 400, repeat(scatter)),
    Shape("early exits from the kernel", 90, repeat(leave)),
    Shape("variables that one loop carries", 200, carry(ACCUMULATE)),
    Shape("such variables, each set under the same test", 200, carry(f"(when (< k v) {ACCUMULATE})")),
    Shape("such variables, each copied from the next", 200, carry("(setf {own} {after})")),
    Shape("clauses of one `cond`", 90, repeat(choose, "(cond {})")),
]
# Each is followed by the file.
VERBS = {
    "`check`": ["check"],
    "`--races`": ["check", "--races"],
    "`build`": ["build", "--emit=spirv", "-o", os.devnull],
    "tuned": ["build", "--emit=spirv", "--target=nvidia", "-o", os.devnull],
}


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def measure(*command: str | Path) -> Usage:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(map(str, command))} failed")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure_source(kernelc: str, source: str, runs: int) -> list[Usage]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.lisp")
        path.write_text(source)
        return [min(measure(kernelc, *verb, path) for _ in range(runs)) for verb in VERBS.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernelc", help="the compiler to time")
    parser.add_argument("--small", action="store_true", help="tiny kernels, to try the script")
    parser.add_argument("--only", default="", metavar="TEXT", help="just the kernels whose label has this")
    parser.add_argument("--runs", type=int, default=3, help="the least time of this many counts")
    options = parser.parse_args()
    print(f"| kernel | {' | '.join(VERBS)} | memory |\n{'| --- ' * (len(VERBS) + 2)}|")
    for shape in SHAPES:
        if options.only not in shape.label:
            continue
        least = max(shape.size // 50, 2) if options.small else shape.size
        small, large = (measure_source(options.kernelc, shape.make_source(count), options.runs)
                        for count in (least, least * 10))
        times = " | ".join(f"{after.seconds:.2f} ({after.seconds / before.seconds:.0f}×)"
                           for before, after in zip(small, large))
        memory = max(usage.megabytes for usage in large)
        print(f"| {least * 10:,} {shape.label} | {times} | {memory:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
