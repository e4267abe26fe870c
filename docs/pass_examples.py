"""Adds an example to each pass of the reference, by running a case of its test.

A line `// EXAMPLE` in a lit test marks the paragraph that it stands in, from
one blank line to the next. The paragraph's comments become the caption and its
IR the input, less what speaks to FileCheck and --verify-diagnostics. The pass
and its options are those of the file's first RUN line, which must name just
one. So the page shows only what the suite checks, and a pass that has no such
test stops the build.
"""

import argparse
import re
import shlex
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

MARK = "// EXAMPLE"
INTRODUCTION = f"Each example is the case marked `{MARK}` in the pass's test, and what `kernel-opt` makes of it."
HEADING = re.compile(r"^#+ `-([a-z0-9-]+)`$", re.M)
DIRECTIVE = re.compile(r"// ([A-Z][A-Z0-9-]*:|expected-)")
ALIAS = re.compile(r"^([!#]\w+) = .*$", re.M)


class Fault(Exception):
    pass


@dataclass
class Example:
    test: Path
    flag: str
    caption: str
    source: str
    expects_error: bool

    @property
    def name(self) -> str:
        return get_pass_name(self.flag)


def get_pass_name(flag: str) -> str:
    return flag.removeprefix("--").partition("=")[0]


def find_flag(text: str, passes: list[str]) -> str:
    """Gives the pass that the first RUN line names, with its options."""
    run = re.search(r"^// RUN: kernel-opt ([^|\\\n]*)", text, re.M)
    words = shlex.split(run[1]) if run else []
    flags = [word for word in words if get_pass_name(word) in passes]
    if len(flags) != 1:
        raise Fault("the first RUN line of kernel-opt must name exactly one pass")
    return flags[0]


def prepend_aliases(source: str, before: str) -> str:
    """Adds the aliases that `source` needs, from the text `before` it."""
    needed: list[str] = []
    section = before.rpartition("// -----")[2]
    for alias in reversed(list(ALIAS.finditer(section))):
        if re.search(rf"{alias[1]}(?![\w.])", "\n".join([*needed, source])):
            needed.insert(0, alias[0])
    return "\n".join([*needed, source])


def read_example(test: Path, text: str, passes: list[str]) -> Example:
    marked = [part for part in text.split("\n\n") if MARK in part.splitlines()]
    if len(marked) != 1:
        raise Fault("a file holds one example")
    caption, code = [], []
    for line in marked[0].splitlines():
        if line in (MARK, "// -----") or DIRECTIVE.match(line.lstrip()):
            continue
        if line.startswith("// "):
            caption.append(line.removeprefix("// "))
        else:
            code.append(line)
    source = prepend_aliases("\n".join(code), text.partition(marked[0])[0])
    return Example(test, find_flag(text, passes), "\n".join(caption), source, "expected-error" in marked[0])


def find_examples(tests: Path, passes: list[str]) -> dict[str, Example]:
    examples: dict[str, Example] = {}
    for test in sorted(tests.rglob("*.mlir")):
        text = test.read_text(encoding="utf-8")
        if MARK not in text.splitlines():
            continue
        try:
            example = read_example(test, text, passes)
            if example.name in examples:
                raise Fault(f"--{example.name} has its example in {examples[example.name].test}")
        except Fault as fault:
            raise Fault(f"{test}: {fault}") from None
        examples[example.name] = example
    if missing := [f"--{name}" for name in passes if name not in examples]:
        raise Fault(f"no test under {tests} has a case marked `{MARK}` for {', '.join(missing)}")
    return examples


def run(kernel_opt: Path, source: str, *flags: str) -> subprocess.CompletedProcess[str]:
    command = [str(kernel_opt), "--mlir-print-op-on-diagnostic=false", *flags]
    return subprocess.run(command, input=source, capture_output=True, encoding="utf-8", check=False)


def fence(title: str, language: str, text: str) -> str:
    return f"{title}\n\n```{language}\n{text.strip()}\n```"


def strip_module(printed: str) -> str:
    body = re.fullmatch(r"module \{\n(.*)\n\}", printed.strip(), re.S)
    return textwrap.dedent(body[1]) if body else printed


def render(example: Example, kernel_opt: Path, tests: Path) -> str:
    plain = run(kernel_opt, example.source)
    if plain.returncode != 0:
        raise Fault(f"{example.test}: the example does not stand alone:\n{plain.stderr}")
    done = run(kernel_opt, example.source, example.flag)
    if done.returncode != (1 if example.expects_error else 0):
        raise Fault(f"{example.test}: {example.flag} ends with status {done.returncode}:\n{done.stderr}")
    changes = not example.expects_error and done.stdout != plain.stdout
    if not changes and not done.stderr:
        raise Fault(f"{example.test}: {example.flag} does nothing to the example")

    path = f"{tests.name}/{example.test.relative_to(tests).as_posix()}"
    flag = shlex.quote(example.flag)
    parts = ["##### Example", example.caption, fence(f"From [{path}](../{path}):", "mlir", example.source)]
    if changes:
        parts.append(fence(f"After `{flag}`:", "mlir", strip_module(done.stdout)))
    if done.stderr:
        parts.append(fence("It reports:" if changes else f"`{flag}` reports:", "text", done.stderr))
    return "\n\n".join(part for part in parts if part)


def add_examples(page: str, kernel_opt: Path, tests: Path) -> str:
    headings = list(HEADING.finditer(page))
    examples = find_examples(tests, [heading[1] for heading in headings])
    starts = [heading.start() for heading in headings]
    parts = [page[: starts[0]], INTRODUCTION]
    for heading, end in zip(headings, [*starts[1:], len(page)]):
        parts += [page[heading.start() : end], render(examples[heading[1]], kernel_opt, tests)]
    return "\n\n".join(part.strip() for part in parts) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, help="the passes as mlir-tblgen describes them")
    parser.add_argument("--kernel-opt", type=Path, required=True)
    parser.add_argument("--tests", type=Path, required=True, help="the folder of the lit tests")
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    try:
        page = add_examples(options.page.read_text(encoding="utf-8"), options.kernel_opt, options.tests)
    except Fault as fault:
        sys.exit(f"error: {fault}")
    options.output.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
