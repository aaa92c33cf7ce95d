"""Centring of tables with missing cells."""

import numpy as np

from twostep.arrays import Floats


def column_means(values: Floats) -> Floats:
    """Over the cells that are known; 0 for a column without any."""
    known = ~np.isnan(values)
    return np.asarray(values.sum(axis=0, where=known, dtype=float) / np.maximum(known.sum(axis=0), 1))


def centred(values: Floats, means: Floats) -> Floats:
    """A missing cell counts as the mean."""
    deviations = values - means
    deviations[np.isnan(deviations)] = 0
    return deviations
