"""What `kernelc check --races` says of a kernel."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from kernels import Tools, read_flags

# From the best to the worst. A file that is refused has `failed`.
KINDS = ("race-free", "unknown", "race", "failed")


@dataclass
class Verdict:
    kind: str
    # The flags of `kernelc run` that show each race.
    witnesses: list[str] = field(default_factory=list)


@dataclass
class Verdicts:
    any_launch: str
    own_launch: str


def select_flags(words: list[str], names: tuple[str, ...]) -> list[str]:
    """Each of `names` takes a value."""
    selected = []
    for word, following in zip(words, [*words[1:], ""]):
        if word in names:
            selected += [word, following]
        elif word.partition("=")[0] in names:
            selected.append(word)
    return selected


def check(tools: Tools, source: Path, with_launch: bool = False) -> Verdict:
    """Of several kernels, it gives the worst."""
    of_source, of_run = read_flags(source)
    names = ("--kernel", "--groups", "--arg", "--subgroup-size") if with_launch else ("--kernel",)
    done = tools.call("kernelc", "check", "--races", "--format=json", source, *of_source,
                      *select_flags(of_run, names))
    if done.returncode != 0:
        return Verdict("failed")
    kernels = json.loads(done.stdout)["kernels"]
    return Verdict(max((kernel["verdict"] for kernel in kernels), key=KINDS.index, default="failed"),
                   [memory["race"]["flags"] for kernel in kernels for memory in kernel["memories"]
                    if "race" in memory])


def judge_verdicts(tools: Tools, source: Path) -> Verdicts:
    return Verdicts(check(tools, source).kind, check(tools, source, with_launch=True).kind)


def count_verdicts(kinds: Iterable[str]) -> str:
    counts = Counter(kinds)
    return ", ".join(f"{counts[kind]} {kind}" for kind in KINDS if counts[kind])
