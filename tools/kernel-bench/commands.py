"""Runs other programs, and times them."""

import re
import statistics
import subprocess
import time
from itertools import pairwise
from pathlib import Path


class Failure(Exception):
    pass


def call(*command: str | Path) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise Failure(f"{command[0]} failed:\n{done.stderr or done.stdout}")
    return done.stdout


def read_median(printed: str) -> float:
    return float(re.findall(r"median ([\d.]+) ms", printed)[0])


def read_first_launch(printed: str) -> float:
    return float(re.findall(r"first launch took ([\d.]+) ms", printed)[0])


def get_median_gap(moments: list[float]) -> float:
    """In milliseconds. What comes before the first moment is the warm-up."""
    return 1000 * statistics.median(end - start for start, end in pairwise(moments))


def time_process(*command: str | Path) -> float:
    moments = []
    for _ in range(12):
        call(*command)
        moments.append(time.perf_counter())
    return get_median_gap(moments)


def time_laps(*command: str | Path) -> float:
    """For a program that ends each lap with a line on stderr."""
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        lines = [(time.perf_counter(), line) for line in process.stderr or []]
    if process.returncode != 0:
        raise Failure(f"{command[0]} failed:\n{''.join(line for _, line in lines)}")
    return get_median_gap([moment for moment, _ in lines])
