"""The lines that a drug is modelled on, and their splits into training and test lines."""

import numpy as np

from twostep.arrays import Floats, Ints, Mask
from twostep.data.cohort import Drug, Omics


def modelled_lines(omics: Omics, drug: Drug) -> Ints:
    return np.flatnonzero(omics.layers["expression"].measured & ~np.isnan(drug.response))


def log_response(drug: Drug) -> Floats:
    """What is regressed: the response in its own direction and units, except that an IC50 is logged."""
    return drug.sensitivity if drug.metric.sensitive_end == "high" else -drug.sensitivity


def hold_out(strata: Ints, share: float, seed: int) -> Mask:
    """The test lines. The whole and each stratum, however small, are within one line of their share."""
    random = np.random.default_rng(seed)
    shuffled_strata = random.permutation(strata.max() + 1)[strata]
    queue = np.lexsort((random.random(len(strata)), shuffled_strata))
    # Evenly spaced picks along a queue in which each stratum's lines stand together.
    picks_so_far = np.floor(np.arange(len(strata) + 1) * share + random.random())
    test = np.empty(len(strata), dtype=bool)
    test[queue] = np.diff(picks_so_far) > 0
    return test
