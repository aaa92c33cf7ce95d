"""Sensitive and resistant labels from responses."""

import numpy as np

from twostep.arrays import Floats, Ints, Mask

SENSITIVE, RESISTANT, UNLABELLED = 1, 0, -1


def label_extremes(sensitivity: Floats, training: Mask, quantile: float) -> Ints:
    """Label every sample by Hazen's quantiles of the training samples; none if the two are equal."""
    labels = np.full(len(sensitivity), UNLABELLED, dtype=np.int8)
    known = np.sort(sensitivity[training & ~np.isnan(sensitivity)])
    if len(known) == 0:
        return labels
    low, high = np.interp([quantile, 1 - quantile], (np.arange(len(known)) + 0.5) / len(known), known)
    # Ties at a threshold are in, also when a change of units moved them by a rounding error.
    slack = 1e-9 * (known[-1] - known[0])
    if high - low > 2 * slack:
        labels[sensitivity <= low + slack] = RESISTANT
        labels[sensitivity >= high - slack] = SENSITIVE
    return labels
