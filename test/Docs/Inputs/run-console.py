"""Usage: run-console.py SOURCE_ROOT BINARY_ROOT SCRATCH PAGE...

Runs each `$ command` of the pages' console blocks, in a copy of the source root
made of links. What it prints must be the lines that follow it, where a line of
`...` stands for any lines, and `...` within a line for any text."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

source_root, binary_root, scratch, *pages = map(Path, sys.argv[1:])
shutil.rmtree(scratch, ignore_errors=True)
(scratch / "build").mkdir(parents=True)
for name in ("bench", "docs", "examples"):
    (scratch / name).symlink_to(source_root / name)
for name in ("bin", "lib", "share", "cmake_install.cmake"):
    (scratch / "build" / name).symlink_to(binary_root / name)


def make_pattern(lines):
    return "".join("(?:.*\n)*" if line == "..." else re.escape(line).replace(r"\.\.\.", ".*") + "\n"
                   for line in lines)


commands = failures = 0
for page in pages:
    for block in re.findall(r"^```console\n(.*?)^```$", page.read_text(), re.M | re.S):
        for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
            command, *expected = step.splitlines()
            done = subprocess.run(["bash", "-c", command], cwd=scratch, text=True,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            printed = "".join(line.rstrip() + "\n" for line in done.stdout.splitlines())
            commands += 1
            may_fail = any("error" in line for line in expected)
            if not re.fullmatch(make_pattern(expected), printed) or done.returncode and not may_fail:
                failures += 1
                print(f"{page.name}: $ {command}\nexited with {done.returncode}, and printed:\n{printed}")
sys.exit(failures != 0 or commands == 0)
