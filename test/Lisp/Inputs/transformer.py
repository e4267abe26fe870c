"""Compares the logits on stdin with NumPy's, for examples/transformer."""

import sys

import numpy as np

WIDTH, HEADS, HIDDEN, VOCABULARY = 64, 4, 192, 128
HEAD_WIDTH = WIDTH // HEADS
PROMPT = b"To be, or not to"
seed = 1


def random_bytes(count):
    global seed
    result = []
    for _ in range(count):
        seed = (seed * 1664525 + 1013904223) % 2**32
        result.append((seed >> 24) - 128)
    return np.array(result, dtype=float)


def as_half(values):
    return values.astype(np.float16).astype(float)


def random_halves(count, mean):
    return as_half(mean * (1 + random_bytes(count) / 256))


def random_matrix(rows, columns):
    weights = random_bytes(rows * columns).reshape(rows, columns)
    return weights * random_halves(rows, 1 / 512)[:, None]


def quantised(values):
    blocks = values.reshape(-1, WIDTH)
    scales = np.abs(blocks).max(axis=1, keepdims=True) / 127
    return (np.round(blocks / scales) * scales).ravel()


def normalized(values, gains):
    return quantised(values * gains / np.sqrt(np.mean(values**2) + 1e-5))


def rotated(values, position):
    pairs = values.view(complex).reshape(HEADS, -1)
    angles = position * 10000.0 ** (-np.arange(0, HEAD_WIDTH, 2) / HEAD_WIDTH)
    return (pairs * np.exp(1j * angles)).view(float)


embedding = random_matrix(VOCABULARY, WIDTH)
attention_gains = random_halves(WIDTH, 1)
to_query, to_key, to_value, from_found = (random_matrix(WIDTH, WIDTH) for _ in range(4))
feed_forward_gains = random_halves(WIDTH, 1)
to_gates, to_hidden = (random_matrix(HIDDEN, WIDTH) for _ in range(2))
from_hidden = random_matrix(WIDTH, HIDDEN)
final_gains = random_halves(WIDTH, 1)

keys, values = [], []
for position, token in enumerate(PROMPT):
    state = embedding[token]
    x = normalized(state, attention_gains)
    keys.append(as_half(rotated(to_key @ x, position)))
    values.append(as_half(to_value @ x).reshape(HEADS, -1))
    scores = np.einsum("hi,thi->th", rotated(to_query @ x, position), keys)
    weights = np.exp(scores / np.sqrt(HEAD_WIDTH))
    found = np.einsum("th,thi->hi", weights / weights.sum(axis=0), values)
    state = state + from_found @ quantised(found)
    x = normalized(state, feed_forward_gains)
    gates = to_gates @ x
    state = state + from_hidden @ quantised(to_hidden @ x * gates / (1 + np.exp(-gates)))
    expected = embedding @ normalized(state, final_gains)

# An activation near a tie may round to the other byte.
logits = np.array(sys.stdin.read().split(), dtype=float)
np.testing.assert_allclose(logits, expected, rtol=0, atol=0.02 * np.abs(expected).max())
print(f"greatest error {np.abs(logits - expected).max():.5f}, in {np.abs(expected).max():.2f}")
