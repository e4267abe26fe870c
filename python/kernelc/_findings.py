"""What the compiler has to say of a kernel."""

from dataclasses import dataclass
from typing import Literal

from . import _library
from ._library import decode

Verdict = Literal["race-free", "unknown", "race"]

# In the order of KernelVerdictKind.
_VERDICTS: tuple[Verdict, ...] = ("race-free", "unknown", "race")


@dataclass(frozen=True)
class MemoryVerdict:
    """Of one shared variable, buffer or image. A text that does not apply is empty."""

    name: str
    space: str
    verdict: Verdict
    #: Of "unknown": the name of its reason.
    reason: str
    #: Who races with whom, or what is in doubt and what would settle it.
    text: str
    #: A precondition under which it is proven.
    assumption: str
    #: Of a race: the flags with which `kernelc run` shows it, and the lines of its two accesses.
    witness: str
    lines: tuple[int, ...]


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    memories: tuple[MemoryVerdict, ...]
    #: The warnings and notes of `kernelc check --races`.
    report: str


@dataclass(frozen=True)
class Barrier:
    #: "barrier" or "fence".
    kind: str
    line: int
    #: Of one in a function: the lines of the calls that lead to it.
    call_lines: tuple[int, ...]
    #: "kept", "weakened", "moved", "removed" or "inserted".
    fate: str
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class Hazard:
    """Two accesses that barriers keep in order."""

    first: str
    second: str
    lines: tuple[int, ...]
    is_in_later_trip: bool
    #: The barriers between them, of which one must stay.
    barrier_lines: tuple[int, ...]


@dataclass(frozen=True)
class Tuning:
    #: As `choose=` takes them; None if the portable form is the fastest.
    choices: str | None
    #: Of a launch, with them and without.
    milliseconds: float
    former_milliseconds: float
    #: A line for each form that was tried.
    log: str


def read_judgement(verdict: _library.Verdict) -> Judgement:
    memories = (MemoryVerdict(decode(each.name), decode(each.space), _VERDICTS[each.kind], decode(each.reason),
                              decode(each.text), decode(each.assumption), decode(each.witness),
                              tuple(each.lines) if each.witness else ())
                for each in verdict.memories[:verdict.memory_count])
    return Judgement(_VERDICTS[verdict.kind], tuple(memories), decode(verdict.report))


def read_hazard(hazard: _library.Hazard) -> Hazard:
    return Hazard(decode(hazard.accesses[0]), decode(hazard.accesses[1]), tuple(hazard.lines), hazard.is_in_later_trip,
                  tuple(hazard.barrier_lines[:hazard.barrier_count]))


def read_tuning(tuning: _library.Tuning) -> Tuning:
    return Tuning(None if tuning.choices is None else decode(tuning.choices), tuning.milliseconds,
                  tuning.former_milliseconds, decode(tuning.log))
