"""Builds the wheel, for pip (PEP 517) and for `tools/dev wheel`.

The package is plain Python over two C libraries, so one wheel serves every Python 3, and building it needs nothing
from an index of packages.
"""

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "package"
LIBRARIES = {"KernelCompilerShared": "libkernelc.so.0", "KernelRuntimeShared": "libkernel-runtime.so.0"}
GLSLANG_LICENSE = Path("/usr/share/doc/glslang-tools/copyright")


def read_project(key: str) -> str:
    """A value in CMake's `project`."""
    return str(re.findall(rf'^  {key} "?([^"\n]+)', (ROOT / "CMakeLists.txt").read_text(), re.MULTILINE)[0])


def build_libraries() -> None:
    if not (BUILD / "cmake_install.cmake").exists():
        own_compiler = ["-B", str(BUILD), "-DCMAKE_BUILD_TYPE=Release", "-DKERNEL_BUILD_TESTS=OFF"]
        has_preset_tools = all(map(shutil.which, ["clang++-22", "ld.lld-22", "ninja"]))
        subprocess.run(["cmake", "-S", ROOT, *(["--preset", "package"] if has_preset_tools else own_compiler)],
                       check=True)
    subprocess.run(["cmake", "--build", BUILD, "--parallel", str(len(os.sched_getaffinity(0))), "--target", *LIBRARIES],
                   check=True)


def gather_package(folder: Path) -> None:
    shutil.copytree(ROOT / "python" / "kernelc", folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in LIBRARIES.values():
        subprocess.run(["strip", "-o", folder / name, BUILD / "lib" / name], check=True)
    # GLSL and HLSL then need no other package. Debian's is linked statically, and says under what terms.
    if GLSLANG_LICENSE.exists():
        shutil.copy("/usr/bin/glslangValidator", folder)
        shutil.copy(GLSLANG_LICENSE, folder / "glslangValidator.copyright")


def describe_package(folder: Path, tag: str) -> None:
    folder.mkdir()
    (folder / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: kernelc\nVersion: {read_project('VERSION')}\n"
        f"Summary: {read_project('DESCRIPTION')}\nRequires-Python: >=3.10\nRequires-Dist: numpy>=1.24\n")
    (folder / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: kernelc\nRoot-Is-Purelib: false\nTag: {tag}\n")


def pack(folder: Path, record: str, wheel: Path) -> None:
    lines = [f"{record},,"]
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_bytes()).digest()).decode().rstrip("=")
            lines.append(f"{file.relative_to(folder)},sha256={digest},{file.stat().st_size}")
            archive.write(file, file.relative_to(folder))
        archive.writestr(record, "\n".join(lines) + "\n")


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    build_libraries()
    release = f"kernelc-{read_project('VERSION')}"
    tag = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())
    wheel = Path(wheel_directory, f"{release}-{tag}.whl")
    wheel.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        gather_package(Path(folder, "kernelc"))
        describe_package(Path(folder, f"{release}.dist-info"), tag)
        pack(Path(folder), f"{release}.dist-info/RECORD", wheel)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    release = f"kernelc-{read_project('VERSION')}"
    with tempfile.TemporaryDirectory() as folder:
        describe_package(Path(folder, "info"), "")
        metadata = Path(folder, "info", "METADATA").rename(Path(folder, "PKG-INFO"))
        subprocess.run(["git", "-C", ROOT, "archive", f"--prefix={release}/", f"--add-file={metadata}", "HEAD",
                        "-o", Path(sdist_directory, f"{release}.tar.gz").resolve()], check=True)
    return f"{release}.tar.gz"


if __name__ == "__main__":
    print(Path(sys.argv[1], build_wheel(sys.argv[1])))
