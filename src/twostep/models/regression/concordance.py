"""The probabilistic concordance index of the NCI-DREAM challenge (Costello et al. 2014)."""

import numpy as np
from scipy.special import ndtr

from twostep.arrays import Floats


class Concordance:
    """For one set of lines, measured with standard deviation `noise`. wpc is the mean of `score` by `weight`."""

    def __init__(self, measured: Floats, noise: float) -> None:
        self.pairs = len(measured) * (len(measured) - 1) / 2
        self.advantage = ndtr((measured[:, None] - measured) / noise) - 0.5

    def score(self, predicted: Floats) -> Floats:
        """The mean chance that a pair is truly in the predicted order, for each row. A tie counts half."""
        total = np.zeros(predicted.shape[:-1])
        for line, advantage in enumerate(self.advantage):
            total += (predicted[..., line, None] > predicted) @ advantage
        return 0.5 + total / self.pairs

    @property
    def weight(self) -> float:
        """The z-score of the true order among random orders, whose variance is exact here, not simulated."""
        variance = ((self.advantage**2).sum() / 2 + (self.advantage.sum(axis=1) ** 2).sum()) / 3
        return float(np.abs(self.advantage).sum() / 2 / np.sqrt(variance)) if variance else 0.0
