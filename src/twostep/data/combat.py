"""Batch correction by parametric ComBat (Johnson, Li & Rabinovic 2007, Biostatistics 8:118)."""

import numpy as np

from twostep.arrays import Array, Floats

TOLERANCE = 1e-8


def combat(values: Floats, batch: Array) -> Floats:
    """For arrays × genes, with at least two arrays a batch. A gene that is constant in a batch is left as it is."""
    members = [batch == name for name in np.unique(batch)]
    varies = np.all([np.fmax.reduce(values[rows]) > np.fmin.reduce(values[rows]) for rows in members], axis=0)
    corrected = values.copy()
    if len(members) < 2 or not varies.any():
        return corrected
    genes = values[:, varies].astype(float)
    squares = sum(np.nansum((genes[rows] - np.nanmean(genes[rows], axis=0)) ** 2, axis=0) for rows in members)
    mean, spread = np.nanmean(genes, axis=0), np.sqrt(squares / np.sum(~np.isnan(genes), axis=0))
    for rows in members:
        standardised = (genes[rows] - mean) / spread
        shift, variance = _batch_effects(standardised)
        corrected[np.ix_(rows, varies)] = (standardised - shift) / np.sqrt(variance) * spread + mean
    return corrected


def _batch_effects(standardised: Floats) -> tuple[Floats, Floats]:
    """Each gene's posterior shift and variance, under normal and inverse gamma priors fitted to all genes."""
    arrays = np.sum(~np.isnan(standardised), axis=0)
    own_shift, own_variance = np.nanmean(standardised, axis=0), np.nanvar(standardised, axis=0, ddof=1)
    if not np.ptp(own_variance):  # too few genes for a prior
        return own_shift, own_variance
    prior_shift, shift_variance = own_shift.mean(), own_shift.var(ddof=1)
    shape = 2 + own_variance.mean() ** 2 / own_variance.var(ddof=1)
    scale = own_variance.mean() * (shape - 1)
    variance, change = own_variance, np.inf
    while change > TOLERANCE:
        trust = arrays * shift_variance
        shift = (trust * own_shift + variance * prior_shift) / (trust + variance)
        squares = (arrays - 1) * own_variance + arrays * (own_shift - shift) ** 2
        updated = (squares / 2 + scale) / (arrays / 2 + shape - 1)
        variance, change = updated, np.abs(updated / variance - 1).max()
    return shift, variance
