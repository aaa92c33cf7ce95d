"""What the models regress on, and the ways back from it to a response and to a probability."""

from dataclasses import dataclass

import numpy as np

from twostep.arrays import Floats, Ints, Mask
from twostep.models.labels import SENSITIVE, UNLABELLED
from twostep.models.ranks import midranks
from twostep.settings.blend import BlendSettings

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

    def to_probability(self, predictions: Floats, labels: Ints, settings: BlendSettings) -> Floats:
        """Of being sensitive rather than resistant, by logistic regression on the training samples."""
        labelled = self.training[labels[self.training] != UNLABELLED]
        design = np.column_stack([np.ones(len(labelled)), predictions[labelled]])
        sensitive, penalties = labels[labelled] == SENSITIVE, np.array([0, settings.slope_spread**-2])
        intercept, slope = _logistic_regression(design, sensitive, penalties, np.zeros(len(labelled)))
        if slope < settings.min_slope:
            slope = settings.min_slope
            (intercept,) = _logistic_regression(design[:, :1], sensitive, penalties[:1], slope * design[:, 1])
        return _logistic(intercept + slope * predictions)


def _logistic(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def _logistic_regression(design: Floats, outcomes: Mask, penalties: Floats, offset: Floats) -> Floats:
    """Newton's method from zero, where the curvature is largest, so that the steps fall short."""
    weights = np.zeros(design.shape[1])
    for _ in range(100):
        fitted = _logistic(offset + design @ weights)
        hessian = design.T * (fitted * (1 - fitted)) @ design + np.diag(penalties)
        step = np.linalg.solve(hessian, design.T @ (outcomes - fitted) - penalties * weights)
        weights += step
        if abs(step).max() < 1e-10:
            break
    return weights
