"""From a source to its kernels."""

import os
import shutil
import tempfile
import textwrap
import uuid
import weakref
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from ._compilation import Compilation
from ._device import Device, Interpreter, as_device
from ._errors import UsageError
from ._kernel import Kernel
from ._names import Names

PathLike = str | os.PathLike[str]
Constant = bool | int | float | str

# The compiler tells a language by a file's extension.
_EXTENSIONS = {"miri": (".mi",), "clsl": (".lisp", ".clsl"), "glsl": (".comp", ".glsl"), "hlsl": (".hlsl",),
               "spirv": (".spv",), "mlir": (".mlir",)}
_MAX_SOURCE_BYTES = 64 << 20


class Program:
    """The result of `compile`. `kernels` has each by its name."""

    def __init__(self, compilation: Compilation, kernels: Iterable[Kernel]) -> None:
        self._compilation = compilation
        self.kernels: Mapping[str, Kernel] = Names({kernel.name: kernel for kernel in kernels})

    def __repr__(self) -> str:
        return f"<kernelc.Program {self._compilation.file_name!r}: {', '.join(self.kernels) or 'no kernels'}>"

    @property
    def report(self) -> str:
        """The compiler's warnings so far."""
        return self._compilation.report


def compile(path: PathLike | None = None, *, source: str | bytes | None = None, language: str | None = None,
            threads: int | Sequence[int] | None = None, defines: Mapping[str, Constant] = {},
            spec: Mapping[str | int, Constant] = {}, include: PathLike | Iterable[PathLike] = (),
            kernel: str | None = None, optimize: bool = True, fast_math: bool = False, fix_barriers: bool = False,
            assume_no_wrap: bool = False, debug_info: bool = False, werror: bool = False,
            target: PathLike | None = None, passes: str | None = None, merge: int | Sequence[int] | None = None,
            choose: str | None = None, tuning: PathLike | None = None, time_limit: int | None = None,
            glslang: PathLike | None = None, subgroup_size: int | None = None, interpret: bool = False,
            device: Device | str | int | None = None) -> Program:
    """Reads and checks the file `path`, or the text `source` in a `language`: "miri", "clsl", "glsl", "hlsl", "spirv"
    or "mlir". Each option is the flag of `kernelc` with a like name; `defines` is -D and `include` is -I.

    Raises CompileError if the program is refused, and gives its warnings as a KernelWarning.
    """
    if (path is None) == (source is None) or (path is None and language is None):
        raise TypeError("compile takes a path, or else source= with language=")
    if interpret and device is not None:
        raise TypeError("compile takes interpret= or device=, and not both")
    name = _name_file("source" if path is None else os.fspath(path), language)
    # A text has no file for its tunings to lie beside.
    own_tuning = Path(tempfile.gettempdir(), f"kernelc-{uuid.uuid4()}.tune") if path is None and not tuning else None

    switches = {"-O0": not optimize, "--fast-math": fast_math, "--fix-barriers": fix_barriers,
                "--assume-no-wrap": assume_no_wrap, "-g": debug_info, "--Werror": werror}
    values = {"--threads": _join(threads), "--kernel": kernel, "--target": target, "--passes": passes,
              "--merge": _join(merge), "--choose": choose,
              "--tuning": os.path.abspath(tuning or own_tuning or name + ".tune"),
              "--glslang": glslang or shutil.which("glslangValidator", path=Path(__file__).parent)}
    flags = [flag for flag, is_set in switches.items() if is_set]
    flags += [f"{flag}={os.fspath(value)}" for flag, value in values.items() if value is not None]
    flags += [f"-D={key}={_spell_constant(value, _get_truths(name))}" for key, value in defines.items()]
    flags += [f"--spec={key}={_spell_constant(value, ('false', 'true'))}" for key, value in spec.items()]
    folders = [include] if isinstance(include, (str, os.PathLike)) else include
    flags += [f"-I={os.fspath(folder)}" for folder in folders]

    compilation = Compilation(name, _read(path, source), flags)
    if own_tuning:
        weakref.finalize(compilation, own_tuning.unlink, missing_ok=True)
    compilation.warn(stacklevel=2)
    chosen = Interpreter(subgroup_size=subgroup_size) if interpret else None if device is None else as_device(device)
    return Program(compilation, (Kernel(compilation, each, chosen, subgroup_size, time_limit)
                                 for each in compilation.kernel_names))


def _name_file(name: str, language: str | None) -> str:
    if language is None:
        return name
    wanted = language.lower().replace("-", "").lstrip(".")
    for known, extensions in _EXTENSIONS.items():
        if wanted == known or f".{wanted}" in extensions:
            return name if name.lower().endswith(extensions) else name + extensions[0]
    raise UsageError(f"the language is one of {', '.join(_EXTENSIONS)}; not {language!r}")


def _read(path: PathLike | None, source: str | bytes | None) -> bytes:
    if path is not None:
        with open(path, "rb") as file:
            source = file.read(_MAX_SOURCE_BYTES + 1)
    # A text between triple quotes is indented as the Python around it is.
    text = textwrap.dedent(source).encode() if isinstance(source, str) else bytes(memoryview(source or b""))
    if len(text) > _MAX_SOURCE_BYTES:
        raise UsageError(f"a source has at most {_MAX_SOURCE_BYTES >> 20} MiB")
    return text


def _join(numbers: int | Sequence[int] | None) -> str | None:
    return None if numbers is None else ",".join(map(str, np.ravel(numbers)))


def _get_truths(file_name: str) -> tuple[str, str]:
    """A preprocessor would take `true` for a name that is not defined, and so for 0."""
    if file_name.lower().endswith(_EXTENSIONS["clsl"]):
        return "nil", "t"
    return ("false", "true") if file_name.lower().endswith(_EXTENSIONS["miri"]) else ("0", "1")


def _spell_constant(value: Constant, truths: tuple[str, str]) -> str:
    return truths[int(value)] if isinstance(value, (bool, np.bool_)) else str(value)
