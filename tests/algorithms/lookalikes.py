"""Simulated inputs that look like the first step's outputs."""

import numpy as np
from hypothesis import strategies as st


def simulate(seed, samples=370, width=6, held_out=200):
    """(x, y, x_test, y_test): correlated inputs in [0, 1], of which every second has few distinct values."""
    random = np.random.default_rng(seed)
    count = samples + held_out
    y = (random.random(count) < 0.5).astype(float)
    shared = random.uniform(0.5, 1.5) * y + 0.6 * random.normal(size=count)
    x = shared[:, None] * random.uniform(0.2, 1, width) + 0.7 * random.normal(size=(count, width))
    for column in range(1, width, 2):
        x[:, column] = np.digitize(x[:, column], np.sort(random.uniform(-0.5, 1.5, random.integers(1, 12))))
    x = (x - x.min(axis=0)) / np.ptp(x, axis=0)
    return x[:samples], y[:samples], x[samples:], y[samples:]


@st.composite
def awkward_problems(draw):
    """(x, y) with few samples, ties, and constant, repeated or separating inputs."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    count = draw(st.integers(4, 70))
    y = (random.permutation(count) < draw(st.integers(1, count - 1))).astype(float)
    noisy = random.random(count) + y / 2
    makers = {
        "noise": lambda: random.random(count),
        "event": lambda: random.random(count) < 0.2,
        "constant": lambda: np.full(count, 0.3),
        "repeated": lambda: noisy,
        "label": lambda: y,
        "separating": lambda: y + random.random(count) / 2,
    }
    kinds = draw(st.lists(st.sampled_from(list(makers)), min_size=1, max_size=12))
    return np.column_stack([makers[kind]() for kind in kinds]).astype(float), y


def standardised(x):
    """The inputs with mean 0 and variance 1 (0 if constant), and their standard deviations."""
    deviations = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 0)
    return (x - x.mean(axis=0)) / np.where(deviations > 0, deviations, np.inf), deviations
