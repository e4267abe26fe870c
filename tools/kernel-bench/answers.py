"""The right answers, by NumPy in double precision."""

from typing import Any

import numpy
from numpy.typing import NDArray

Array = NDArray[Any]


def is_right(result: Array, answer: Array) -> bool:
    """Integers must be exact; floats within 1e-4 of the answer's root mean square."""
    if result.size != answer.size:
        return False
    if answer.dtype.kind != "f":
        return bool(numpy.array_equal(result.ravel(), answer.ravel()))
    error = numpy.abs(result.ravel() - answer.ravel()).max()
    return bool(error <= 1e-4 * numpy.sqrt(numpy.mean(numpy.square(answer))))


def widen(numbers: Array) -> Array:
    return numbers.astype(numpy.float64)


def multiply(a: Array, b: Array) -> Array:
    return numpy.asarray(widen(a) @ widen(b))


def correlate(padded: Array, weights: Array) -> Array:
    side = len(padded) - len(weights) + 1
    total: Array = numpy.zeros((side, side))
    for (row, column), weight in numpy.ndenumerate(weights):
        total += weight * padded[row : row + side, column : column + side]
    return total


def filter_clamped(image: Array) -> Array:
    weights = (1 + numpy.arange(25) * 7 % 11).reshape(5, 5) / 128
    return correlate(widen(numpy.pad(image, 2, mode="edge")), weights)


def spread_heat(cube: Array) -> Array:
    cells = widen(cube)
    inside = slice(1, -1)
    result: Array = numpy.zeros(cube.shape)
    result[inside, inside, inside] = 0.25 * cells[inside, inside, inside]
    for axis in range(3):
        for beside in (slice(None, -2), slice(2, None)):
            place = tuple(beside if each == axis else inside for each in range(3))
            result[inside, inside, inside] += 0.125 * cells[place]
    return result


def take_softmax(rows: Array) -> Array:
    powers = numpy.exp(widen(rows) - rows.max(1, keepdims=True))
    return numpy.asarray(powers / powers.sum(1, keepdims=True))


def normalize(gain: Array, bias: Array, rows: Array) -> Array:
    gaps = widen(rows) - widen(rows).mean(1, keepdims=True)
    return numpy.asarray(gaps / numpy.sqrt(gaps.var(1, keepdims=True) + 1e-5) * gain + bias)


def attend(q: Array, k: Array, v: Array) -> Array:
    return multiply(take_softmax(multiply(q, k.T) / numpy.sqrt(q.shape[1])), v)


def transform(signals: Array) -> Array:
    return numpy.asarray(numpy.fft.fft(widen(signals).view(numpy.complex128)).view(numpy.float64))


def pull(on: Array, bodies: Array) -> Array:
    gaps = widen(bodies)[None, :, :3] - on[:, None, :3]
    strengths = bodies[:, 3] / (numpy.square(gaps).sum(2) + 0.01) ** 1.5
    return numpy.pad((gaps * strengths[:, :, None]).sum(1), ((0, 0), (0, 1)))
