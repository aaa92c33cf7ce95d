"""The t-tests behind the figures."""

import warnings
from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind, ttest_rel


def t_test(first: pd.Series, second: pd.Series, *, paired: bool = False) -> float:
    """The two-sided p-value, with pooled variance unless paired. NaN for a group of one or without any spread."""
    if min(len(first), len(second)) < 2:
        return np.nan
    spread = np.ptp(first.to_numpy() - second.to_numpy()) if paired else np.ptp(first) + np.ptp(second)
    if spread < 1e-12:
        return np.nan
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # one of the groups may be constant
        return float((ttest_rel if paired else ttest_ind)(first.to_numpy(), second.to_numpy()).pvalue)


def pairwise_tests(groups: Mapping[str, pd.Series], *, paired: bool = False) -> pd.DataFrame:
    """One row for each pair of groups, with Bonferroni's correction over all pairs."""
    rows = [
        (
            first,
            second,
            groups[first].mean() - groups[second].mean(),
            t_test(groups[first], groups[second], paired=paired),
        )
        for first, second in combinations(groups, 2)
    ]
    tests = pd.DataFrame(rows, columns=["first", "second", "difference", "p_value"])
    return tests.assign(p_adjusted=(tests["p_value"] * len(tests)).clip(upper=1))
