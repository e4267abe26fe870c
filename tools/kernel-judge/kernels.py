"""The kernels to judge, and the tools that are run on them."""

import re
import shlex
import subprocess
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

# These flags are about the source, and mean nothing for its IR.
SOURCE_FLAGS = ("-D", "--threads")
TIME_LIMIT_SECONDS = 120
# The exit status of a run that races on the interpreter.
RACE_STATUS = 4


@dataclass
class Tools:
    folder: Path

    def call(self, tool: str, *words: str | Path) -> subprocess.CompletedProcess[str]:
        command = [self.folder / tool, *words]
        try:
            return subprocess.run(command, capture_output=True, text=True, errors="replace",
                                  timeout=TIME_LIMIT_SECONDS, check=False)
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(command, 1, "", f"{tool} ran out of time")


def find_sources(place: Path) -> list[Path]:
    paths = sorted(place.iterdir()) if place.is_dir() else [place]
    return [path for path in paths
            if path.suffix.lower() in (".mi", ".lisp", ".clsl", ".mlir") and path.is_file()]


def read_text(source: Path) -> str:
    return source.read_text(encoding="utf-8-sig", errors="replace")


def read_comments(source: Path, key: str) -> list[str]:
    return shlex.split(" ".join(re.findall(rf"^(?:;+|//) {key}:(.*)$", read_text(source), re.M)))


def read_flags(source: Path) -> tuple[list[str], list[str]]:
    """Gives the flags for compiling the source, and those for running it."""
    words = iter(read_comments(source, "args"))
    of_source: list[str] = []
    of_run: list[str] = []
    for word in words:
        if word in SOURCE_FLAGS:
            of_source += [word, next(words, "")]
        else:
            (of_source if word.startswith(SOURCE_FLAGS) else of_run).append(word)
    return of_source, of_run


def is_known_to_race(source: Path) -> bool:
    return "race" in read_comments(source, "expect")


def print_columns(lines: list[list[str]]) -> None:
    """Names are to the left, and all else to the right. A line may end early."""
    widths = [max(map(len, column)) for column in zip_longest(*lines, fillvalue="")]
    for name, *cells in lines:
        print(name.ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(cells, widths[1:])),
              sep="  ")
