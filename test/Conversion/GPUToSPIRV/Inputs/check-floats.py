"""Holds every float op to the table in docs/floats.md.

usage: check-floats.py f16|f32|f64 FLAG...

Runs one kernel, with `kernelc run FLAG...`, on every pair of some awkward
numbers and on random pairs, and compares its results with the C library's.
"""

import ctypes
import ctypes.util
import math
import random
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from math import copysign, inf, isfinite, isnan, nan
from pathlib import Path

LIBM = ctypes.CDLL(ctypes.util.find_library("m"))
Binary = Callable[[float, float], float]
Bound = Callable[[float, float, float], float]


@dataclass
class Format:
    name: str
    code: str
    precision: int
    greatest_exponent: int

    def round(self, number: float) -> float:
        try:
            return float(struct.unpack("<" + self.code, struct.pack("<" + self.code, number))[0])
        except OverflowError:
            return copysign(inf, number)

    def is_subnormal(self, number: float) -> bool:
        return 0 < abs(number) < 2.0 ** (1 - self.greatest_exponent)

    def get_ulp(self, number: float) -> float:
        exponent = max(math.frexp(number)[1], 2 - self.greatest_exponent)
        return 2.0 ** (exponent - self.precision)

    def spell(self, number: float) -> str:
        return "0x" + struct.pack(">" + self.code, number).hex()


F16, F32, F64 = Format("f16", "e", 11, 15), Format("f32", "f", 24, 127), Format("f64", "d", 53, 1023)


@dataclass
class Check:
    # Ops on %x and %y, with T for their type. The last defines %r.
    code: str
    answer: Binary
    # The error allowed, given x, y and the answer. With none, the bits must match.
    bound: Bound | None = None


def from_c(name: str) -> Binary:
    """A function of one operand pays no heed to the second."""
    function = getattr(LIBM, name)
    function.restype, function.argtypes = ctypes.c_double, [ctypes.c_double] * 2
    return lambda x, y: float(function(x, y))


def order(number: float) -> tuple[float, float]:
    return number, copysign(1, number)


def make_extreme(pick: Callable[..., float], keeps_nan: bool) -> Binary:
    def extreme(x: float, y: float) -> float:
        if isnan(x) or isnan(y):
            return nan if keeps_nan else y if isnan(x) else x
        return pick(x, y, key=order)
    return extreme


def list_forms(real: Format, op: str, answer: Binary, bound: Bound | None = None) -> list[Check]:
    """A binary op on two operands, and on those that tempt a compiler to simplify it."""
    def make(code: str, pick: Callable[[float, float], tuple[float, float]]) -> Check:
        check = Check(code, lambda x, y: answer(*pick(x, y)))
        if bound:
            check.bound = lambda x, y, exact: bound(*pick(x, y), exact)
        return check

    def on_either_side(constant: float) -> list[Check]:
        start = f"%c = arith.constant {real.spell(constant)} : T; %r = {op}"
        return [make(f"{start} %x, %c : T", lambda x, y: (x, constant)),
                make(f"{start} %c, %x : T", lambda x, y: (constant, x))]

    return [make(f"%r = {op} %x, %y : T", lambda x, y: (x, y)), make(f"%r = {op} %x, %x : T", lambda x, y: (x, x)),
            *(check for constant in (0.0, -0.0, 1.0, inf, -inf, nan) for check in on_either_side(constant))]


def list_exact_checks(real: Format) -> list[Check]:
    rounded = real.round
    binary: dict[str, Binary] = {
        "arith.addf": lambda x, y: x + y, "arith.subf": lambda x, y: x - y,
        "arith.mulf": lambda x, y: x * y, "arith.remf": from_c("fmod"), "math.copysign": copysign,
        "arith.minnumf": make_extreme(min, False), "arith.maxnumf": make_extreme(max, False),
        "arith.minimumf": make_extreme(min, True), "arith.maximumf": make_extreme(max, True)}
    checks = [check for op, answer in binary.items() for check in list_forms(real, op, answer)]
    checks += [Check(f"%r = math.{op} %x : T", from_c(name)) for op, name in
               {"absf": "fabs", "floor": "floor", "ceil": "ceil", "trunc": "trunc",
                "round": "round", "roundeven": "rint"}.items()]

    # What a compiler is tempted to simplify.
    checks += [
        Check("%r = arith.negf %x : T", lambda x, y: -x),
        Check("%d = arith.subf %x, %y : T; %r = arith.negf %d : T", lambda x, y: -(x - y)),
        Check("%s = arith.addf %x, %y : T; %r = arith.subf %s, %x : T", lambda x, y: rounded(x + y) - x),
        Check("%p = arith.mulf %x, %y : T; %q = arith.mulf %y, %x : T; %r = arith.subf %p, %q : T",
              lambda x, y: rounded(x * y) - rounded(x * y)),
        Check("%p = arith.mulf %x, %y : T; %d = arith.subf %p, %x : T; %r = arith.subf %p, %d : T",
              lambda x, y: rounded(x * y) - rounded(rounded(x * y) - x))]

    def count(test: Callable[[float, float], bool], same: bool) -> Binary:
        return lambda x, y: float(test(x, x if same else y))

    tests: dict[str, Callable[[float, float], bool]] = {
        "oeq": lambda x, y: x == y, "une": lambda x, y: x != y, "olt": lambda x, y: x < y,
        "oge": lambda x, y: x >= y, "uge": lambda x, y: not x < y, "ult": lambda x, y: not x >= y,
        "one": lambda x, y: x < y or x > y, "ueq": lambda x, y: not (x < y or x > y),
        "uno": lambda x, y: isnan(x) or isnan(y), "ord": lambda x, y: not (isnan(x) or isnan(y)),
        "true": lambda x, y: True, "false": lambda x, y: False}
    checks += [Check(f"%t = arith.cmpf {name}, %x, %{other} : T; %r = arith.uitofp %t : i1 to T",
                     count(test, other == "x")) for name, test in tests.items() for other in "xy"]
    return checks


def list_round_trips(real: Format) -> list[Check]:
    def saturate(x: float) -> float:
        return 0.0 if isnan(x) else float(int(max(-2**31, min(2**31 - 1, x))))

    def through(narrow: Format) -> list[Check]:
        back = f"%r = arith.extf %n : {narrow.name} to T"
        return [
            Check(f"%n = arith.truncf %x : T to {narrow.name}; {back}", lambda x, y: narrow.round(x)),
            Check(f"%i = kernel.fptosi %x : T to i32; %n = arith.sitofp %i : i32 to {narrow.name}; {back}",
                  lambda x, y: narrow.round(saturate(x)))]

    return [Check("%i = kernel.fptosi %x : T to i32; %r = arith.sitofp %i : i32 to T", lambda x, y: saturate(x)),
            *(check for narrow in (F16, F32) if narrow.precision < real.precision for check in through(narrow))]


def list_bounded_checks(real: Format) -> list[Check]:
    ulp = F32.get_ulp

    def ulps(count: float) -> Bound:
        return lambda x, y, answer: count * ulp(answer)

    def of_exponential(x: float, y: float, answer: float) -> float:
        return (3 + 2 * abs(x)) * ulp(answer)

    def of_logarithm(x: float, y: float, answer: float) -> float:
        return 2**-21 if 0.5 <= x <= 2 else 3 * ulp(answer)

    def of_power(x: float, y: float, answer: float) -> float:
        if not isfinite(x * y) or x == 0:
            return 0
        return (3 + 8 * abs(y) * max(1, abs(math.log2(abs(x))))) * ulp(answer)

    def of_quotient(x: float, y: float, answer: float) -> float:
        return inf if 2**126 < abs(y) < inf else 2.5 * ulp(answer)

    checks = [*list_forms(real, "arith.divf", divide, of_quotient),
              Check("%r = math.sqrt %x : T", from_c("sqrt"), ulps(5))]
    if real is F64:
        return checks
    bounds = {"exp": of_exponential, "exp2": of_exponential, "log": of_logarithm, "log2": of_logarithm,
              "sin": lambda x, y, answer: 2**-10, "cos": lambda x, y, answer: 2**-10,
              "tan": lambda x, y, answer: 2**-9 * (1 + answer * answer),
              "asin": lambda x, y, answer: 2**-10, "acos": lambda x, y, answer: 2**-10,
              "atan": ulps(4096), "tanh": ulps(64)}
    inverse_root = Check("%r = math.rsqrt %x : T", lambda x, y: x**-0.5 if 0 < x < inf else 1.0,
                         lambda x, y, answer: 2 * ulp(answer) if 2**-126 <= x < inf else inf)
    return [*checks, inverse_root,
            *(Check(f"%r = math.{name} %x : T", from_c(name), bound) for name, bound in bounds.items()),
            *list_forms(real, "math.atan2", from_c("atan2"), ulps(4096)),
            *list_forms(real, "math.powf", from_c("pow"), of_power)]


def divide(x: float, y: float) -> float:
    return x / y if y != 0 else x * copysign(inf, y)


def make_pairs(real: Format) -> list[tuple[float, float]]:
    greatest = (2 - 2.0 ** (1 - real.precision)) * 2.0 ** real.greatest_exponent
    sizes = [0, 1e-30, 1e-4, 0.1, 0.5, 0.7, 1, 1.0001, 1.5, 2, 2.5, 3, math.pi, 7, 33, 200, 2049, 2051,
             65519, 65520, 2**real.precision - 1, 1e10, 1e30, greatest, inf]
    awkward = [real.round(sign * size) for size in sizes for sign in (1.0, -1.0)] + [nan]
    chance = random.Random(1)

    def draw() -> float:
        span = chance.choice([3, 16, real.greatest_exponent - 2])
        return real.round(chance.uniform(-2, 2) * 2.0 ** chance.randint(-span, span))

    pairs = [*product(awkward, awkward), *((draw(), draw()) for _ in range(1000))]
    return [pair for pair in pairs if not any(map(real.is_subnormal, pair))]


def write_kernel(real: Format, checks: list[Check]) -> str:
    lines = ["!in = !kernel.ref<array<? x array<2 x T>>, storage, read>",
             f"!out = !kernel.ref<array<? x array<{len(checks)} x T>>, storage>",
             "kernel.func @floats(%in: !in, %out: !out) workgroup_size [8, 1, 1] {",
             "%me = kernel.id global x"]
    for position, name in enumerate("xy"):
        lines += [f"%at_{name} = arith.constant {position} : i32",
                  f"%{name} = kernel.load %in[%me, %at_{name}] : !in"]
    for position, check in enumerate(checks):
        lines += ["kernel.scope %label {", *check.code.split("; "), f"%at = arith.constant {position} : i32",
                  "kernel.store %r, %out[%me, %at] : T, !out", "}"]
    return "\n".join([*lines, "kernel.return", "}"]).replace("T", real.name)


def run(real: Format, checks: list[Check], pairs: list[tuple[float, float]], flags: list[str]) -> list[float]:
    count = len(pairs) * len(checks)
    with tempfile.TemporaryDirectory() as folder:
        source, operands, results = (Path(folder) / name for name in ("floats.mlir", "in", "out"))
        source.write_text(write_kernel(real, checks))
        if "--interpret" not in flags:
            subprocess.run(["kernelc", "build", str(source), *flags, "--emit=spirv", "-o", str(results)], check=True)
            subprocess.run(["spirv-val", "--target-env", "vulkan1.3", str(results)], check=True)
        operands.write_bytes(b"".join(struct.pack("<2" + real.code, *pair) for pair in pairs))
        subprocess.run(["kernelc", "run", str(source), *flags, "--groups", str(len(pairs) // 8),
                        "--arg", f"in=@{operands}", "--arg", f"out=zeros:{count}", "--save", f"out={results}"],
                       check=True)
        return list(struct.unpack(f"<{count}{real.code}", results.read_bytes()))


def is_right(real: Format, check: Check, x: float, y: float, result: float) -> bool:
    exact = check.answer(x, y)
    answer = real.round(exact)
    if repr(result) == repr(answer):
        return True
    # A device may flush what is subnormal, in any type that the check passes through.
    if any(each.is_subnormal(result - answer) and abs(answer) < 2.0 ** (3 - each.greatest_exponent)
           for each in (F16, F32, F64) if each is real or each.name in check.code):
        return True
    if not check.bound or isnan(exact):
        return False
    allowed = check.bound(x, y, exact)
    if allowed == inf:
        return True
    if not isfinite(exact) or exact == 0 == result:
        return False
    return real.round(exact - allowed) <= result <= real.round(exact + allowed)


def main() -> int:
    real = {each.name: each for each in (F16, F32, F64)}[sys.argv[1]]
    checks = list_exact_checks(real) + list_round_trips(real) + list_bounded_checks(real)
    pairs = make_pairs(real)
    pairs += pairs[: -len(pairs) % 8]
    results = run(real, checks, pairs, sys.argv[2:])
    failures = 0
    for position, check in enumerate(checks):
        seen = list(zip(pairs, results[position :: len(checks)]))
        # Where y has no say, a sample has every awkward x.
        wrong = [(x, y, result) for (x, y), result in seen[:: 1 if "%y" in check.code else 5]
                 if not is_right(real, check, x, y, result)]
        failures += bool(wrong)
        if wrong:
            print(f"{check.code}: {len(wrong)} wrong")
        for x, y, result in wrong[:: max(1, len(wrong) // 2)][:3]:
            print(f"  x = {x}, y = {y}: {result}, not {check.answer(x, y)}")
    print(f"{real.name}: {len(checks) - failures} of {len(checks)} right, on {len(pairs)} pairs")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
