"""The paper's Table 5: wpc over all lines, and within one histotype against a permutation null."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from twostep.arrays import Floats
from twostep.models.regression.concordance import Concordance
from twostep.settings.cytotoxic import AnalysisSettings

MODEL, TEST_SET = ["method", "selection"], ["drug", "split"]


@dataclass(frozen=True)
class ScoredSet:
    lines: pd.Index
    concordance: Concordance
    scores: pd.Series
    """By model."""


def wpc_table(
    predictions: pd.DataFrame, spreads: dict[str, float], settings: AnalysisSettings, seed: int
) -> pd.DataFrame:
    """For one panel. `spreads` has each drug's standard deviation across its lines."""
    noise = {drug: spread * settings.wpc_noise for drug, spread in spreads.items()}
    table = predictions.groupby(MODEL, sort=False).agg(drugs=("drug", "nunique"))
    whole_sets = _test_sets(predictions, noise, min_lines=2)
    table["wpc"] = _weighted_means(whole_sets) if whole_sets else np.nan

    sizes = predictions[predictions["histotype"] != ""].groupby("histotype")["sample"].nunique()
    commonest = sizes.idxmax() if len(sizes) else None
    histotype = settings.wpc_histotype if settings.wpc_histotype in sizes else commonest
    inside = predictions[predictions["histotype"] == histotype]
    sets = _test_sets(inside, noise, settings.wpc_min_lines)
    table = table.assign(histotype=histotype or "", test_sets=0, wpc_within=np.nan)
    table = table.assign(p_within=np.nan, p_within_independent=np.nan)
    if not sets:
        return table.reset_index()

    scores, weights = _scores_and_weights(sets)
    table["test_sets"] = scores.notna().sum(axis=1).reindex(table.index, fill_value=0)
    table["wpc_within"] = observed = _weighted_means(sets)
    for column, null in _null_scores(sets, settings.permutations, seed).items():
        as_high = (weights.to_numpy() @ null >= observed.to_numpy()[:, None] - 1e-12).sum(axis=1)
        table[column] = pd.Series((as_high + 1) / (settings.permutations + 1), index=observed.index)
    return table.reset_index()


def _test_sets(predictions: pd.DataFrame, noise: dict[str, float], min_lines: int) -> list[ScoredSet]:
    sets = []
    for (drug, _), rows in predictions.groupby(TEST_SET, sort=False):
        measured = rows.groupby("sample")["measured"].first()
        if len(measured) >= min_lines and measured.nunique() > 1:
            predicted = rows.pivot(index=MODEL, columns="sample", values="predicted")[measured.index]
            concordance = Concordance(measured.to_numpy(), noise[drug])
            scores = pd.Series(concordance.score(predicted.to_numpy()), index=predicted.index)
            sets.append(ScoredSet(measured.index, concordance, scores))
    return sets


def _scores_and_weights(sets: list[ScoredSet]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Models × test sets. A model's weights sum to 1 over the sets in which it is available."""
    scores = pd.concat([test_set.scores for test_set in sets], axis=1)
    weights = scores.notna() * [test_set.concordance.weight for test_set in sets]
    return scores, weights.div(weights.sum(axis=1), axis=0)


def _weighted_means(sets: list[ScoredSet]) -> pd.Series:
    scores, weights = _scores_and_weights(sets)
    return (scores * weights).sum(axis=1)


def _null_scores(sets: list[ScoredSet], permutations: int, seed: int) -> dict[str, Floats]:
    """Test sets × permutations, under two nulls.

    Splits and drugs share lines, so their scores rise and fall together. One random order of the lines for all sets
    keeps that dependence. A fresh order for each set ignores it, and so gives p-values that are too small.
    """
    random = np.random.default_rng(seed)
    lines = pd.Index(sorted({line for test_set in sets for line in test_set.lines}))
    orders = random.random((permutations, len(lines)))
    shared = [each.concordance.score(orders[:, lines.get_indexer(each.lines)]) for each in sets]
    fresh = [each.concordance.score(random.random((permutations, len(each.lines)))) for each in sets]
    return {"p_within": np.array(shared), "p_within_independent": np.array(fresh)}
