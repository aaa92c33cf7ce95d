from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from twostep.models.regression.concordance import Concordance
from twostep.models.regression.entropy import cluster_entropy, mean_entropy
from twostep.report.cytotoxic.histotype import p_value_matrix
from twostep.settings.cytotoxic import AnalysisSettings
from twostep.studies.cytotoxic.f_tests import pairwise_f_tests
from twostep.studies.cytotoxic.paired_tests import wilcoxon_tests
from twostep.studies.cytotoxic.splits import hold_out
from twostep.studies.cytotoxic.wpc import wpc_table


@given(st.lists(st.integers(0, 8), min_size=1, max_size=80), st.integers(0, 1000))
def test_every_stratum_gives_its_share(strata, seed):
    strata = np.array(strata)
    test = hold_out(strata, 0.25, seed)
    assert abs(test.sum() - len(strata) / 4) < 1
    assert np.all(np.abs(np.bincount(strata, test) - np.bincount(strata) / 4) < 1)


def test_every_line_is_as_likely_to_be_held_out():
    strata = np.array([0, 1, 1, 2, 2, 2, 2, 2, 3])
    np.testing.assert_allclose(np.mean([hold_out(strata, 0.25, seed) for seed in range(1500)], axis=0), 0.25, atol=0.04)


def test_entropy_of_a_worked_example():
    assert mean_entropy(np.array([0, 0, 0, 0, 5, 5]), np.array([1, 1, 2, 2, 2, 2])) == pytest.approx(np.log(2) * 4 / 6)


def test_clusters_from_the_gram_matrix_find_separate_histotypes():
    random, histotype = np.random.default_rng(0), np.arange(60) % 4
    points = (random.normal(size=(4, 3))[histotype] + 0.01 * random.normal(size=(60, 3))).astype(np.float32)
    assert cluster_entropy(points @ points.T, histotype, 1) == 0
    assert cluster_entropy(points @ points.T, random.permutation(histotype), 1) > 1


def test_f_tests_match_scipy():
    response = np.random.default_rng(0).normal(size=15)
    histotype = np.array([*"aaabbbbccccd", "", "", ""])
    table = pairwise_f_tests(response, histotype, 2)
    pairs = list(combinations("abc", 2))
    assert list(zip(table["histotype"], table["other"], strict=True)) == pairs
    expected = [stats.f_oneway(response[histotype == a], response[histotype == b]).pvalue for a, b in pairs]
    np.testing.assert_allclose(table["p_value"], expected)
    drawn = p_value_matrix(table).to_numpy()
    np.testing.assert_array_equal(drawn, drawn.T)
    assert pairwise_f_tests(np.array([1.0, 1, 1, 1, 2, 2]), np.array([*"aabbcc"]), 2)["p_value"].tolist() == [1, 0, 0]


def test_wilcoxon_pairs_drugs_on_the_splits_that_both_sides_have():
    values = np.random.default_rng(0).normal(size=(8, 3, 2))
    values[0, 1, 1] = values[1, :, 1] = np.nan
    index = pd.MultiIndex.from_product([range(8), range(3), ["none", "deg"]], names=["drug", "split", "selection"])
    scores = pd.DataFrame({"spearman": values.ravel(), "entropy": np.nan, "method": "pcr"}, index).reset_index()
    (row,) = wilcoxon_tests(scores).itertuples()
    differences = np.nanmean(np.delete(values[..., 0] - values[..., 1], 1, axis=0), axis=1)
    assert (row.selection, row.other_selection, row.drugs) == ("none", "deg", 7)
    assert (row.difference, row.p_value) == pytest.approx((differences.mean(), stats.wilcoxon(differences).pvalue))


def test_concordance_weight_is_the_z_score_over_all_orders():
    measured = np.array([0.1, 0.5, 0.5, 2.0, 3.5])
    concordance = Concordance(measured, 0.8)
    null = concordance.score(np.array(list(permutations(range(5)))))
    assert concordance.weight == pytest.approx((null.max() - null.mean()) / null.std())
    assert concordance.score(np.zeros(5)) == 0.5
    pairs = [stats.norm.cdf((high - low) / 0.8) for low, high in combinations(measured, 2)]
    assert concordance.score(np.arange(5)) == pytest.approx(np.mean(pairs))


def test_wpc_matches_the_dream_challenge(shared_data):
    def read(name, **options):
        return pd.read_csv(shared_data / "dream7" / name, index_col=0, comment="#", **options)

    measured, ranks = read("DREAM7_DrugSensitivity1_test_data.txt"), read("D7C4_template.csv")
    noise = read("DREAM7_DrugSensitivity1_Pooled_SD.txt", sep="\t")["pooledSD"]
    published = read("DREAM7_DrugSensitivity1_drug_zscores.txt", sep="\t", header=None).loc[measured.columns]
    scores, weights = [], []
    for drug, column in measured.items():
        known = column.dropna()
        concordance = Concordance(known.to_numpy(), noise[drug])
        scores.append(concordance.score(-ranks.loc[known.index, drug].to_numpy()))
        weights.append(concordance.weight)
    assert np.mean(scores) == pytest.approx(0.578443, abs=1e-6)
    assert np.average(scores, weights=published[2]) == pytest.approx(0.583173, abs=1e-6)
    scored = published[2].to_numpy() > 0
    # The organisers simulated their z-scores from 10,000 random orders.
    np.testing.assert_allclose(np.array(weights)[scored], published[1][scored], rtol=0.03)


def predictions_for(seed, signal):
    """Six splits that test the same 12 lines of a histotype, with the same predictions."""
    random = np.random.default_rng(seed)
    measured = random.normal(size=12)
    lines = {"sample": list("abcdefghijkl"), "histotype": "lung", "measured": measured}
    rows = pd.DataFrame(lines | {"predicted": signal * measured + random.normal(size=12)})
    return pd.concat(rows.assign(drug="d", split=n, method="pcr", selection="none") for n in range(6))


def test_permutation_test_finds_a_signal_and_does_not_count_shared_lines_twice():
    settings = AnalysisSettings(permutations=300)
    (strong,) = wpc_table(predictions_for(0, 5), {"d": 1.0}, settings, 1).itertuples()
    assert (strong.histotype, strong.test_sets, strong.p_within) == ("lung", 6, 1 / 301)
    assert strong.wpc == strong.wpc_within > 0.7
    null = pd.concat(wpc_table(predictions_for(seed, 0), {"d": 1.0}, settings, 1) for seed in range(20))
    assert stats.kstest(null["p_within"], "uniform").pvalue > 0.05
    assert (null["p_within_independent"] < 0.05).sum() > (null["p_within"] < 0.05).sum()
