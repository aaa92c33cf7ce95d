"""Whether histotypes differ in their response to a drug."""

import numpy as np
import pandas as pd
from scipy import stats

from twostep.arrays import Floats, Texts


def pairwise_f_tests(response: Floats, histotype: Texts, min_lines: int) -> pd.DataFrame:
    """One-way analysis of variance for each pair of histotypes. Two equal constant groups have p = 1."""
    known = histotype != ""
    groups = pd.Series(response[known]).groupby(histotype[known]).agg(["size", "mean", "var"])
    groups = groups[groups["size"] >= min_lines]
    first, second = np.triu_indices(len(groups), 1)
    size, mean, variance = groups.to_numpy(float).T
    freedom, squares = size[first] + size[second] - 2, (size - 1) * variance
    error = (squares[first] + squares[second]) / freedom * (1 / size[first] + 1 / size[second])
    with np.errstate(divide="ignore", invalid="ignore"):
        f = np.nan_to_num((mean[first] - mean[second]) ** 2 / error, posinf=np.inf)
    names = groups.index.astype("str")
    return pd.DataFrame({"histotype": names[first], "other": names[second], "p_value": stats.f.sf(f, 1, freedom)})
