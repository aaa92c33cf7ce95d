"""Which side wins on how many drugs, and in which drug classes."""

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

# The columns of jang.tsv that are set against each other: the project's side, then the one-step side.
COMPARISONS = {
    "best": ("two_step", "one_step"),
    "paper": ("two_step", "one_step_tertiles"),
    "fixed": ("two_step_fixed", "one_step_fixed"),
    "blend_best": ("kernel_blend", "one_step"),
    "blend_fixed": ("kernel_blend", "one_step_fixed"),
}
ENRICHMENT_COLUMNS = ["comparison", "drug_class", "drugs", "wins", "expected", "p_value", "p_bonferroni"]


def count_wins(table: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for name, (ours, theirs) in COMPARISONS.items():
        pairs = table[[ours, theirs]].dropna()
        margin = pairs[ours] - pairs[theirs]
        rows.append((name, ours, theirs, len(pairs), (margin > 0).sum(), (margin < 0).sum(), *pairs.mean()))
    columns = ["comparison", "ours", "theirs", "drugs", "wins", "losses", "ours_mean", "theirs_mean"]
    return pd.DataFrame(rows, columns=columns)


def class_enrichment(table: pd.DataFrame) -> pd.DataFrame:
    """The chance of at least so many wins in a class, were the wins dealt out among all drugs at random."""
    rows = []
    for name, (ours, theirs) in COMPARISONS.items():
        pairs = table.dropna(subset=[ours, theirs])
        won = pairs[ours] > pairs[theirs]
        classes = won[pairs["drug_class"] != ""].groupby(pairs["drug_class"]).agg(["size", "sum"])
        for drug_class, drugs, wins in classes.itertuples():
            p_value = hypergeom.sf(wins - 1, len(won), won.sum(), drugs)
            rows.append((name, drug_class, drugs, wins, drugs * won.mean(), p_value, p_value * len(classes)))
    enrichment = pd.DataFrame(rows, columns=ENRICHMENT_COLUMNS)
    return enrichment.assign(p_bonferroni=np.minimum(enrichment["p_bonferroni"].astype(float), 1))
