"""The moderated t-test of Smyth 2004 (Stat Appl Genet Mol Biol 3:3), for two groups."""

import numpy as np
from scipy import optimize, special

from twostep.arrays import Floats

VARIANCE_FLOOR = 1e-5  # of the median: keeps a gene that is constant in both groups out of the logarithm


def moderated_t_test(first: Floats, second: Floats) -> Floats:
    """Two-sided p-values for genes × lines of two groups."""
    first, second = first.astype(float), second.astype(float)
    sizes = np.array([first.shape[1], second.shape[1]])
    freedom = sizes.sum() - 2
    variances = (sizes[0] * first.var(axis=1) + sizes[1] * second.var(axis=1)) / freedom
    prior_freedom, prior_variance = _fit_prior(variances, freedom)
    own_share = freedom / (freedom + prior_freedom)
    posterior = own_share * variances + (1 - own_share) * prior_variance
    t = (first.mean(axis=1) - second.mean(axis=1)) / np.sqrt(posterior * (1 / sizes).sum())
    total_freedom = min(freedom + prior_freedom, freedom * len(variances))
    return np.asarray(2 * special.stdtr(total_freedom, -np.abs(t)))


def _fit_prior(variances: Floats, freedom: float) -> tuple[float, float]:
    """Degrees of freedom and scale of the variances' prior, from the moments of their logarithms."""
    floored = np.maximum(variances, VARIANCE_FLOOR * (np.median(variances) or 1))
    logs = np.log(floored) - special.digamma(freedom / 2) + np.log(freedom / 2)
    excess = logs.var(ddof=1) - special.polygamma(1, freedom / 2) if len(logs) > 1 else 0
    if excess <= 0:
        return np.inf, float(floored.mean())
    # 1/x < trigamma(x) < 1/x + 1/x² brackets the root.
    half = optimize.brentq(lambda x: special.polygamma(1, x) - excess, 0.5 / excess, 2 / excess + 2)
    return 2 * half, float(np.exp(logs.mean() + special.digamma(half) - np.log(half)))
