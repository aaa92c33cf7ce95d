"""What the models regress on, and the ways back from it to a response and to a probability."""

from dataclasses import dataclass

import numpy as np

from twostep.arrays import Floats, Ints, Mask
from twostep.models.labels import SENSITIVE, UNLABELLED
from twostep.models.ranks import midranks

CUTOFF = 0.5  # a probability of at least this calls a sample sensitive


@dataclass(frozen=True)
class Target:
    training: Ints
    """The training samples that have a response."""
    others: Ints
    sensitivity: Floats
    values: Floats
    """The ranks of `sensitivity`, with mean 0 and variance 1."""

    @classmethod
    def of(cls, sensitivity: Floats, training: Mask) -> "Target":
        known = training & ~np.isnan(sensitivity)
        ranks = midranks(sensitivity[known]) - (np.count_nonzero(known) + 1) / 2
        return cls(np.flatnonzero(known), np.flatnonzero(~known), sensitivity[known], ranks / (ranks.std() or 1))

    def join(self, left_out: Floats, others: Floats) -> Floats:
        """One prediction per sample, from those of the training samples and those of the rest."""
        joined = np.empty(len(self.training) + len(self.others))
        joined[self.training], joined[self.others] = left_out, others
        return joined

    def to_sensitivity(self, predictions: Floats) -> Floats:
        """The training sensitivity at the predicted rank."""
        return np.asarray(np.interp(predictions, np.sort(self.values), np.sort(self.sensitivity)))

    def to_probability(self, predictions: Floats, labels: Ints, min_slope: float) -> Floats:
        """Of being sensitive rather than resistant: Platt's scaling on the training samples' predictions."""
        labelled = self.training[labels[self.training] != UNLABELLED]
        intercept, slope = _platt(predictions[labelled], labels[labelled] == SENSITIVE, min_slope)
        return _logistic(intercept + slope * predictions)


def _logistic(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def _platt(predictions: Floats, sensitive: Mask, min_slope: float) -> tuple[float, float]:
    positives, negatives = sensitive.sum(), (~sensitive).sum()
    # Softened labels keep the slope finite when the classes do not overlap.
    soft = np.where(sensitive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    design = np.column_stack([np.ones(len(predictions)), predictions])
    intercept, slope = _logistic_regression(design, soft, offset=0 * predictions)
    if slope >= min_slope:
        return intercept, slope
    return _logistic_regression(design[:, :1], soft, offset=min_slope * predictions)[0], min_slope


def _logistic_regression(design: Floats, outcomes: Floats, offset: Floats) -> Floats:
    """Newton's method from zero, where the curvature is largest, so that the steps fall short."""
    weights = np.zeros(design.shape[1])
    for _ in range(100):
        fitted = _logistic(offset + design @ weights)
        hessian = design.T * (fitted * (1 - fitted)) @ design
        step = np.linalg.lstsq(hessian, design.T @ (outcomes - fitted))[0]
        weights += step
        if abs(step).max() < 1e-8:
            break
    return weights
