"""Tries tools/affected.py on a small checkout that Ninja has built."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "tools" / "affected.py"
SOURCES = ["alone.c", "direct.c", "indirect.c"]
FILES = {
    ".gitignore": "/build/\n",
    "CMakeLists.txt": "",
    "README.md": "",
    "inner.h": "",
    "outer.h": '#include "inner.h"\n',
    "alone.c": "",
    "direct.c": '#include "inner.h"\n',
    "indirect.c": '#include "outer.h"\n',
    "build/build.ninja": f"""
rule compile
  command = {os.environ.get("CC", "cc")} -MD -MF $out.d -c $in -o $out
  depfile = $out.d
  deps = gcc
"""
    + "".join(f"build {source}.o: compile ../{source}\n" for source in SOURCES),
}


class AffectedTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        for name, text in FILES.items():
            self.append(name, text)
        self.call("git", "init")
        self.commit()

    def call(self, *command: str) -> str:
        # A hook that runs the tests would point git at the real repository.
        variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        variables["GIT_CONFIG_GLOBAL"] = os.devnull
        return subprocess.run(
            command, cwd=self.root, env=variables, capture_output=True, text=True, check=True
        ).stdout

    def append(self, name: str, text: str = "\n") -> None:
        (self.root / name).parent.mkdir(exist_ok=True)
        with open(self.root / name, "a", encoding="utf-8") as file:
            file.write(text)

    def commit(self) -> None:
        self.call("git", "add", ".")
        self.call("git", "-c", "user.name=Test", "-c", "user.email=test@invalid", "commit", "-m", "Change")

    def select(self, base: str = "HEAD", *more: str) -> list[str]:
        self.call("ninja", "-C", "build")
        return self.call(sys.executable, str(SCRIPT), "--base", base, *more, *SOURCES).split()

    def test_other_files_affect_nothing(self) -> None:
        self.append("README.md")
        self.assertEqual(self.select(), [])

    def test_a_source_affects_itself(self) -> None:
        self.append("direct.c")
        self.assertEqual(self.select(), ["direct.c"])

    def test_a_header_affects_all_that_include_it(self) -> None:
        self.append("outer.h")
        self.assertEqual(self.select(), ["indirect.c"])
        self.append("inner.h")
        self.assertEqual(self.select(), ["direct.c", "indirect.c"])

    def test_commits_since_the_base_count(self) -> None:
        self.append("alone.c")
        self.commit()
        self.assertEqual(self.select("HEAD~"), ["alone.c"])

    def test_a_source_that_was_not_built_is_affected(self) -> None:
        self.append("README.md")
        self.assertEqual(self.select("HEAD", "unbuilt.c"), ["unbuilt.c"])

    def test_configuration_affects_everything(self) -> None:
        for name in ("lib/.clang-tidy", "CMakeLists.txt", "cmake/Add.cmake", "lib/Ops.td", "tools/dev"):
            with self.subTest(name):
                self.append(name)
                self.assertEqual(self.select(), SOURCES)
                self.commit()

    def test_everything_is_affected_when_nothing_differs(self) -> None:
        self.assertEqual(self.select("HEAD"), SOURCES)

    def test_everything_is_affected_when_the_change_is_unknown(self) -> None:
        self.append("README.md")
        self.assertEqual(self.select(""), SOURCES)
        self.assertEqual(self.select("absent"), SOURCES)
        self.assertEqual(self.select("HEAD", "--build", "absent"), SOURCES)


if __name__ == "__main__":
    unittest.main()
