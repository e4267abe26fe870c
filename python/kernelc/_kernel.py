"""A kernel, to run and to study."""

import copy
import ctypes
import functools
import json
import statistics
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from . import _library
from ._array import Array
from ._compilation import Compilation
from ._device import Device, Interpreter, as_device, default_device
from ._errors import UsageError
from ._findings import Barrier, Hazard, Judgement, Tuning, Verdict, read_hazard, read_judgement, read_tuning
from ._launcher import Groups, Launcher, Signature, read_counts
from ._library import as_flags, compiler, decode
from ._parameters import Parameter

# Each in the order of its C enum.
_FORMATS = ("text", "json", "html")
_STAGES = ("checked", "optimized", "gpu", "spirv")
_OUTPUTS = ("spirv", "layout", "bundle")


def _choose(what: str, choice: str, choices: Sequence[str]) -> int:
    if choice not in choices:
        raise UsageError(f"the {what} is one of {', '.join(choices)}; not {choice!r}")
    return choices.index(choice)


class Kernel:
    """Where a method takes `groups` and `arguments`, those are as `launch` takes them."""

    def __init__(self, compilation: Compilation, name: bytes, device: Device | None, subgroup_size: int | None,
                 time_limit: int | None) -> None:
        self.name = decode(name)
        self._compilation = compilation
        self._name = name
        self._device = device
        self._subgroup_size = subgroup_size
        self._time_limit = time_limit
        self._launchers: "weakref.WeakKeyDictionary[Device, Launcher]" = weakref.WeakKeyDictionary()

    def __repr__(self) -> str:
        return f"<kernelc.Kernel {self.name}({', '.join(self.parameters)})>"

    @functools.cached_property
    def _signature(self) -> Signature:
        layout = json.loads(self._compilation.get_text(compiler.kernelCompilationGetSignature, self._name))
        return Signature(layout["kernels"][0])

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return self._signature.parameters

    @property
    def workgroup_size(self) -> tuple[int, ...]:
        return self._signature.workgroup_size

    # Running

    def launch(self, groups: Groups, /, **arguments: Any) -> None:
        """Runs `groups` workgroups: a count, up to three of them, or an `Array` that will hold three.

        A NumPy array, or what converts to one, is uploaded, and copied back if the kernel writes it. With only
        `Array`s to write, the launch is queued and does not wait.
        """
        device = self._device or _find_device(arguments)
        (self._launchers.get(device) or self._load(device)).launch(device, groups, arguments)

    def on(self, device: Device | str | int) -> "Kernel":
        """The same kernel, which runs on `device`."""
        moved = copy.copy(self)
        moved._device = as_device(device)
        return moved

    def interpret(self, groups: Groups, /, **arguments: Any) -> dict[str, int]:
        """Launches it on the interpreter, and gives that launch's counters, such as "workgroup_barriers"."""
        device = self._device if isinstance(self._device, Interpreter) else Interpreter(
            subgroup_size=self._subgroup_size, bank_conflicts=True)
        before = device.counters
        (self._launchers.get(device) or self._load(device)).launch(device, groups, arguments)
        return {name: count - before[name] for name, count in device.counters.items()}

    def time(self, groups: Groups, /, **arguments: Any) -> float:
        """The median milliseconds of a launch, on the device's clock. It runs for half a second, so that a GPU reaches
        its full speed, and counts the later half. Nothing is copied back."""
        device = self._device or _find_device(arguments)
        times = (self._launchers.get(device) or self._load(device)).time(device, groups, arguments, seconds=0.5)
        return statistics.median(times[len(times) // 2:])

    def tune(self, groups: Groups, /, **arguments: Any) -> Tuning:
        """Finds the fastest form for such a launch, as `kernelc tune` does. Later launches take it."""
        device = self._device or _find_device(arguments)
        if isinstance(device, Interpreter):
            raise UsageError("tuning needs a Vulkan device, and this kernel runs on the interpreter")
        # Work that is queued would be timed too.
        device.wait()
        flags = [f"--device={device._selector}"]
        flags += [] if self._time_limit is None else [f"--time-limit={self._time_limit}"]
        tuning = _library.Tuning()
        with tempfile.TemporaryDirectory() as folder:
            flags += self._spell_launch(groups, arguments, Path(folder))
            self._compilation.call(compiler.kernelCompilationTune, self._name, as_flags(flags), ctypes.byref(tuning))
        self._launchers.clear()
        return read_tuning(tuning)

    def _load(self, device: Device) -> Launcher:
        bundle = _library.Bytes()
        with device._guard.lock:
            self._compilation.call(compiler.kernelCompilationEmitForDevice, device._guard.enter(), self._name,
                                   ctypes.byref(bundle))
        self._compilation.warn(stacklevel=3)
        launcher = self._launchers[device] = Launcher(self._signature, device, bundle)
        return launcher

    def _spell_launch(self, groups: Groups | None, arguments: Mapping[str, Any], folder: Path | None) -> list[str]:
        if isinstance(groups, Array):
            groups = groups.numpy().ravel().tolist()
        flags = [] if groups is None else ["--groups=" + ",".join(map(str, read_counts(groups)))]
        for index, (name, value) in enumerate(arguments.items()):
            parameter = self._signature.find(name)
            flags.append(f"--arg={parameter.name}={parameter._spell(value, folder and folder / f'{index}.bin')}")
        return flags

    # Studying

    @functools.cached_property
    def verdict(self) -> Verdict:
        """"race-free", "race" or "unknown", for all launches and inputs. `judge` says why."""
        return self.judge().verdict

    def judge(self, groups: Groups | None = None, /, **arguments: Any) -> Judgement:
        """The verdict on each memory, for the launches that have these `groups` and `arguments`. Any may be left out,
        and of an array only the size counts."""
        flags = self._spell_launch(groups, arguments, None)
        flags += [] if self._subgroup_size is None else [f"--subgroup-size={self._subgroup_size}"]
        verdict = _library.Verdict()
        self._compilation.call(compiler.kernelCompilationJudge, self._name, as_flags(flags), ctypes.byref(verdict))
        return read_judgement(verdict)

    def explain(self, format: Literal["text", "json", "html"] = "text") -> str:
        """What `kernelc explain` prints."""
        return self._compilation.get_text(compiler.kernelCompilationExplain, self._name,
                                          _choose("format", format, _FORMATS))

    @property
    def barriers(self) -> list[Barrier]:
        """What became of each, and why."""
        return [Barrier(each["kind"], each["line"], tuple(each["call_lines"]), each["fate"],
                        tuple(reason["text"] for reason in each["reasons"]))
                for each in json.loads(self.explain("json"))["kernels"][0]["barriers"]]

    @property
    def hazards(self) -> list[Hazard]:
        """What the barriers keep in order, as they were written."""
        hazards, count = ctypes.POINTER(_library.Hazard)(), ctypes.c_size_t()
        self._compilation.call(compiler.kernelCompilationFindHazards, self._name, ctypes.byref(hazards),
                               ctypes.byref(count))
        return [read_hazard(hazard) for hazard in hazards[:count.value]]

    def ir(self, stage: Literal["checked", "optimized", "gpu", "spirv"] = "optimized") -> str:
        """Its text at a stage. Up to "gpu", `compile` reads that as the language "mlir"."""
        return self._compilation.get_text(compiler.kernelCompilationGetIR, self._name, _choose("stage", stage, _STAGES))

    def run_passes(self, pipeline: str) -> str:
        """The text that `pipeline`, as `kernelc --passes` takes it, makes of the checked IR."""
        return self._compilation.get_text(compiler.kernelCompilationRunPasses, self._name, pipeline.encode())

    def emit(self, output: Literal["spirv", "layout", "bundle"] = "spirv") -> bytes:
        """What `kernelc build --emit` writes."""
        return self._compilation.emit(_choose("output", output, _OUTPUTS), self._name)

    def _repr_html_(self) -> str:
        """The page has a frame of its own, which keeps its style from the notebook."""
        page = self.explain("html").replace("&", "&amp;").replace('"', "&quot;")
        return (f'<iframe sandbox title="kernelc explain" srcdoc="{page}" '
                'style="width: 100%; height: 40em; border: 0; resize: vertical"></iframe>')


def _find_device(arguments: Mapping[str, Any]) -> Device:
    for value in arguments.values():
        if isinstance(value, Array):
            return value.device
    return default_device()
