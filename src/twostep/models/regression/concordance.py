"""The probabilistic concordance index of the NCI-DREAM challenge (Costello et al. 2014)."""

import math

import numpy as np
from scipy.special import ndtr

from twostep.arrays import Floats


class Concordance:
    """For one set of lines, measured with standard deviation `noise`. wpc is the mean of `score` by `weight`."""

    def __init__(self, measured: Floats, noise: float) -> None:
        self.measured, self.noise = measured, noise

    def _advantages(self) -> Floats:
        """Lines × lines: the chance that one is truly above the other, less a half. Too large to keep."""
        return np.asarray(ndtr((self.measured[:, None] - self.measured) / self.noise) - 0.5)

    def score(self, predicted: Floats) -> Floats:
        """The mean chance that a pair is truly in the predicted order, for each row. A tie counts half."""
        total = np.zeros(predicted.shape[:-1])
        for line, advantage in enumerate(self._advantages()):
            total += (predicted[..., line, None] > predicted) @ advantage
        return 0.5 + total / math.comb(len(self.measured), 2)

    @property
    def weight(self) -> float:
        """The z-score of the true order among random orders, whose variance is exact here, not simulated."""
        advantages = self._advantages()
        variance = ((advantages**2).sum() / 2 + (advantages.sum(axis=1) ** 2).sum()) / 3
        return float(np.abs(advantages).sum() / 2 / np.sqrt(variance)) if variance else 0.0
