"""Ranks. Importing `scipy.stats` for them would take longer than a whole first-step job."""

import numpy as np

from twostep.arrays import Floats


def midranks(values: Floats) -> Floats:
    """From 1; tied values share the mean of their ranks."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((sizes.cumsum() - (sizes - 1) / 2)[group])
