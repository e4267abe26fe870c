#!/usr/bin/env python3
"""Prints those of the given sources that a change since a commit can affect.

A source is affected if it differs from the commit, or a header does that it
included when it was last built. When in doubt a source counts as affected.
Run it in the root of the checkout, after a build.
"""

import argparse
import os
import subprocess
import sys
from pathlib import PurePath

# These decide how each source is compiled or checked, or make headers that git
# does not see.
AFFECT_EVERYTHING = (
    ".clang-tidy",
    "CMakeLists.txt",
    "CMakePresets.json",
    "*.cmake",
    "*.td",
    ".ci/run",
    "tools/affected.py",
    "tools/dev",
)


class Unknown(Exception):
    """Why any source may be affected."""


def read_output(*command: str) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise Unknown(f"'{' '.join(command)}' failed")
    return result.stdout


def find_changes(base: str) -> set[str]:
    """The files that differ from `base`, whether committed or not."""
    if not base:
        raise Unknown("there is no commit to compare with")
    commit = read_output("git", "rev-parse", "--verify", f"{base}^{{commit}}").strip()
    names = read_output("git", "diff", "--name-only", "--no-renames", "-z", commit, "--")
    names += read_output("git", "ls-files", "--others", "--exclude-standard", "-z")
    changes = set(names.split("\0")) - {""}
    if not changes:
        # More likely a wrong base than a wish to check nothing.
        raise Unknown(f"nothing differs from {base}")
    for name in sorted(changes):
        if any(PurePath(name).match(pattern) for pattern in AFFECT_EVERYTHING):
            raise Unknown(f"{name} has changed")
    return changes


def find_units(build: str) -> list[set[str]]:
    """For each object that Ninja has an up-to-date record of, the files in it."""
    records = read_output("ninja", "-C", build, "-t", "deps").split("\n\n")
    units = [
        {line.strip() for line in lines[1:]}
        for lines in map(str.splitlines, records)
        if lines and lines[0].endswith("(VALID)")
    ]
    # Thousands of paths recur in every unit, so each is resolved once.
    names = {
        path: os.path.relpath(os.path.realpath(os.path.join(build, path)))
        for path in set[str]().union(*units)
    }
    return [{names[path] for path in unit} for unit in units]


def select(sources: list[str], base: str, build: str) -> list[str]:
    changes = find_changes(base)
    built: set[str] = set()
    affected: set[str] = set()
    for unit in find_units(build):
        built |= unit
        if unit & changes:
            affected |= unit
    return [source for source in sources if source in affected or source not in built]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", default="", help="the commit to compare with")
    parser.add_argument("--build", default="build", help="Ninja's build folder")
    parser.add_argument("sources", nargs="*")
    arguments = parser.parse_args()
    try:
        chosen = select(arguments.sources, arguments.base, arguments.build)
        reason = f"the rest are as in {arguments.base}"
    except Unknown as unknown:
        chosen, reason = arguments.sources, str(unknown)
    print(f"{len(chosen)} of {len(arguments.sources)} sources: {reason}", file=sys.stderr)
    for source in chosen:
        print(source)


if __name__ == "__main__":
    main()
