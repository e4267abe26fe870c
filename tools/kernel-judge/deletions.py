"""Judges the verdicts by forgetting barriers. The interpreter says which of them a kernel
needs, with its own launch. `kernelc check --races` must then find the race with none."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

from kernels import RACE_STATUS, Tools, print_columns, read_flags, read_text
from verdicts import check

# By language: a barrier, or else a comment to pass over; and what takes a barrier's place.
LISP = (r"(?i)(\(barrier\))|;.*", "(progn)")
BARRIERS = {".lisp": LISP, ".clsl": LISP,
            ".mi": (r"(kernel\.barrier\(\))|//.*", ""),
            ".mlir": (r"(kernel\.barrier workgroup <[^>]*>(?: pinned)?)|//.*", "")}


@dataclass
class Deletion:
    line: int
    # With the kernel's own launch, on the interpreter.
    races: bool
    verdict: str
    # Whether the interpreter contradicts the verdict.
    is_wrong: bool


def interpret(tools: Tools, source: Path) -> int:
    of_source, of_run = read_flags(source)
    return tools.call("kernelc", "run", source, "-O0", "--interpret", *of_source, *of_run).returncode


def judge_deletion(tools: Tools, changed: Path, line: int) -> Deletion:
    races = interpret(tools, changed) == RACE_STATUS
    verdict = check(tools, changed)
    is_shown = all(tools.call("kernelc", "run", changed, *flags.split()).returncode == RACE_STATUS
                   for flags in verdict.witnesses)
    return Deletion(line, races, verdict.kind, not is_shown or (races and verdict.kind == "race-free"))


def delete_each(tools: Tools, source: Path, scratch: Path) -> list[Deletion] | None:
    """Gives nothing for a kernel that goes wrong with all its barriers."""
    if interpret(tools, source) != 0:
        return None
    text = read_text(source)
    pattern, nothing = BARRIERS[source.suffix.lower()]
    changed = scratch / source.name
    deletions = []
    for found in re.finditer(pattern, text):
        if found[1]:
            changed.write_text(text[:found.start()] + nothing + text[found.end():], encoding="utf-8")
            deletions.append(judge_deletion(tools, changed, text.count("\n", 0, found.start()) + 1))
    return deletions


def count(name: str, deletions: list[Deletion]) -> list[str]:
    verdicts = [deletion.verdict for deletion in deletions if deletion.races]
    counts = [len(deletions), len(verdicts), *map(verdicts.count, ("race", "unknown", "race-free"))]
    return [name, *map(str, counts)]


def print_table(results: dict[str, list[Deletion]], left_out: list[str]) -> None:
    print_columns([["barriers deleted", "in all", "needed", "race", "unknown", "race-free"],
                   *(count(name, deletions) for name, deletions in results.items()),
                   count("total", [each for deletions in results.values() for each in deletions])])
    if left_out:
        print(f"The totals leave out {', '.join(left_out)}.")
    for name, deletions in results.items():
        for deletion in deletions:
            if deletion.is_wrong or (deletion.races and deletion.verdict != "race"):
                print(f"{name}:{deletion.line}: without this barrier, the verdict is {deletion.verdict}"
                      + (", which is WRONG" if deletion.is_wrong else ""))


def judge_deletions(tools: Tools, sources: list[Path], scratch: Path, as_json: bool) -> int:
    with ThreadPoolExecutor() as pool:
        found = list(pool.map(lambda source: delete_each(tools, source, scratch), sources))
    results = {source.name: deletions for source, deletions in zip(sources, found) if deletions is not None}
    if as_json:
        print(json.dumps({name: list(map(asdict, deletions)) for name, deletions in results.items()}, indent=2))
    else:
        print_table(results, [source.name for source in sources if source.name not in results])
    return int(any(each.is_wrong for deletions in results.values() for each in deletions))
