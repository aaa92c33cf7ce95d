"""The model of a continuous data type: least squares of the label, scaled by its training range."""

from dataclasses import dataclass

import numpy as np

from twostep.arrays import Floats, Ints
from twostep.models.first_step.student import two_sided_p
from twostep.models.missing import centred, column_means
from twostep.models.scoring import scale


@dataclass(frozen=True)
class Regression:
    means: Floats
    intercept: float
    """The fit is intercept + (values − means) · weights."""
    weights: Floats
    p_values: Floats
    """NaN when no degree of freedom is left, and for a constant term."""
    training_range: Floats

    @classmethod
    def fit(cls, values: Floats, labels: Ints) -> "Regression":
        means, intercept = column_means(values), float(labels.mean())
        design = centred(values, means)
        norms = np.linalg.norm(design, axis=0)
        norms[norms <= 1e-12 * np.abs(means)] = np.inf
        left, singular, right = np.linalg.svd(design / norms, full_matrices=False)
        kept = singular > 1e-6 * singular.max(initial=0)  # values are stored as float32
        inverse = right[kept].T / singular[kept] / norms[:, None]
        weights = inverse @ (left[:, kept].T @ (labels - intercept))
        fitted, degrees = intercept + design @ weights, len(labels) - np.count_nonzero(kept) - 1
        with np.errstate(divide="ignore", invalid="ignore"):
            errors = np.sqrt(np.sum((labels - fitted) ** 2) / degrees * np.sum(inverse**2, axis=1))
            p_values = np.array([two_sided_p(t, int(degrees)) for t in (weights / errors).tolist()])
        return cls(means, intercept, weights, p_values, np.array([fitted.min(), fitted.max()]))

    def predict(self, values: Floats) -> Floats:
        return scale(self.intercept + centred(values, self.means) @ self.weights, self.training_range)
