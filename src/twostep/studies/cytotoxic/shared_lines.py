"""Whether NCI-60 and GDSC measure the same response in the lines that they share."""

import numpy as np
import pandas as pd
from scipy import stats

from twostep.data.cohort import Cohort, Drug
from twostep.data.nci60 import name_key

COLUMNS = ["drug", "nci60_drug", "lines", "spearman", "p_value"]
MIN_LINES = 4  # fewer cannot give a p-value


def shared_line_agreement(gdsc: Cohort, nci60: Cohort) -> pd.DataFrame:
    """One row per drug of both panels. A positive correlation is agreement, though GI50 runs the other way."""
    others = {name_key(drug.name): drug for drug in nci60.drugs}
    rows = []
    for drug in gdsc.drugs:
        if other := others.get(name_key(drug.name)):
            both = pd.concat([_by_name(gdsc, drug), _by_name(nci60, other)], axis=1, join="inner")
            testable = len(both) >= MIN_LINES and both.nunique().min() > 1
            rows.append((drug.name, other.name, len(both), *(stats.spearmanr(both) if testable else [np.nan] * 2)))
    return pd.DataFrame(rows, columns=COLUMNS)


def _by_name(cohort: Cohort, drug: Drug) -> pd.Series:
    """Without a name that stands for two lines."""
    sensitivity = pd.Series(drug.sensitivity, [name_key(name) for name in cohort.omics.sample_names])
    return sensitivity[~sensitivity.index.duplicated(keep=False)].dropna()
