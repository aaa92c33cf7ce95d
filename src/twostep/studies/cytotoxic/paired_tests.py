"""Wilcoxon signed-rank tests between selections and between methods."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

COLUMNS = ["measure", "method", "selection", "other_method", "other_selection", "drugs", "difference", "p_value"]


def wilcoxon_tests(scores: pd.DataFrame) -> pd.DataFrame:
    """For one panel: all pairs of models that share a method or a selection, and of selections by entropy.

    A drug is one pair, by its mean over the splits where both sides are available. Splits share lines, so counting
    each as a pair would overstate the evidence.
    """
    by_selection = scores.drop_duplicates(["drug", "split", "selection"]).assign(method="")
    rows = []
    for measure, table in [("spearman", scores), ("entropy", by_selection)]:
        models = table.groupby(["method", "selection"], sort=False)
        values = {model: part.set_index(["drug", "split"])[measure] for model, part in models}
        for first, second in combinations(values, 2):
            if first[0] == second[0] or first[1] == second[1]:
                differences = (values[first] - values[second]).groupby("drug").mean().dropna()
                if len(differences):
                    summary = len(differences), differences.mean(), signed_rank_p(differences)
                    rows.append((measure, *first, *second, *summary))
    return pd.DataFrame(rows, columns=COLUMNS)


def signed_rank_p(differences: pd.Series) -> float:
    """Two-sided. Zeros are dropped first: with them SciPy turns to a slow permutation test."""
    nonzero = differences[differences != 0].to_numpy()
    return float(stats.wilcoxon(nonzero).pvalue) if np.any(nonzero) else 1.0
