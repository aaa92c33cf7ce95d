"""What every regression method is given."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from twostep.arrays import Floats, Ints

TuningSplit: TypeAlias = tuple[Ints, Ints]
"""The training lines on which a candidate is fitted, and those on which it is judged."""


@dataclass(frozen=True)
class Problem:
    features: Floats
    """float32, features × lines, centred on the training lines. These come first, and the test lines follow."""
    response: Floats
    """Of the training lines alone, standardised."""
    tuning: list[TuningSplit]

    @property
    def training(self) -> Ints:
        return np.arange(len(self.response))

    @property
    def test(self) -> Ints:
        return np.arange(len(self.response), self.features.shape[1])

    @cached_property
    def total_variance(self) -> float:
        training = self.features[:, : len(self.response)]
        return float(np.einsum("ij,ij->j", training, training).mean())

    @cached_property
    def gram(self) -> Floats:
        """All lines × training lines, with a mean diagonal of 1: the one pass over the genes that methods share."""
        training, test = np.hsplit(self.features, [len(self.response)])
        return np.vstack([training.T @ training, test.T @ training]) / np.float32(self.total_variance)

    @cached_property
    def squared_distances(self) -> Floats:
        """All lines × training lines, on the scale of `gram`."""
        test = self.features[:, len(self.response) :]
        training_norms = self.gram.diagonal()
        norms = np.concatenate([training_norms, np.einsum("ij,ij->j", test, test) / self.total_variance])
        return np.asarray(np.maximum(norms[:, None] + training_norms - 2 * self.gram, 0))


def monte_carlo_splits(lines: int, count: int, held_out: float, seed: int) -> list[TuningSplit]:
    random, cut = np.random.default_rng(seed), max(1, round(lines * held_out))
    orders = [random.permutation(lines) for _ in range(count)]
    return [(np.sort(order[cut:]), np.sort(order[:cut])) for order in orders]


def centred_blocks(kernel: Floats, fitted: Ints, others: Ints) -> tuple[Floats, Floats]:
    """Fitted × fitted and others × fitted, with the origin moved to the mean of the fitted lines."""
    block = kernel.take(np.concatenate([fitted, others]), axis=0).take(fitted, axis=1)
    block -= block[: len(fitted)].mean(axis=0)
    block -= block.mean(axis=1, keepdims=True)
    return block[: len(fitted)], block[len(fitted) :]
