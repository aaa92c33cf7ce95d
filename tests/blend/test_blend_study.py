from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import spearmanr

from twostep.data.cohort import Drug, Layer, Omics
from twostep.data.simulation import NOISE_DRUG, PLANTED
from twostep.names import Kind, Metric
from twostep.settings.blend import BlendSettings
from twostep.studies.blend import blend_study, predict_sensitivity
from twostep.studies.blend_views import load_views, make_views, save_views
from twostep.studies.folds import Partition, split_samples

SETTINGS = BlendSettings()
BLEND, TISSUE, RIDGE = range(3)


def partition_of(omics):
    return Partition(split_samples(omics.samples, 3, 1), 0.25)


def viewer(omics):
    partition = partition_of(omics)
    return cache(lambda fold: make_views(omics.layers, omics.histotype, partition.training(fold), SETTINGS.views))


def study(omics, drug, views_of=None):
    return blend_study(omics, drug, partition_of(omics), views_of or viewer(omics), SETTINGS)


def roc_aucs(evaluation):
    """Models × (train, test)."""
    return evaluation.metrics[..., 0].mean(axis=0)


@pytest.fixture(scope="module")
def evaluations(cohort):
    views_of = viewer(cohort.omics)
    return {drug.name: study(cohort.omics, drug, views_of) for drug in cohort.drugs}


@pytest.mark.parametrize("marker", [m for m in PLANTED if m.data_type != "tissue"], ids=str)
def test_a_planted_marker_beats_the_baselines_and_its_data_type_gets_the_credit(cohort, evaluations, marker):
    evaluation = evaluations[marker.drug]
    test = roc_aucs(evaluation)[:, 1]
    assert test[BLEND] > max(0.85, test[TISSUE] + 0.1, test[RIDGE] + 0.1)
    shares = dict(zip(cohort.omics.layers, evaluation.importance[:, BLEND].mean(axis=0), strict=True))
    planted = {m.data_type for m in PLANTED if m.drug == marker.drug}
    assert shares[marker.data_type] > max(share for name, share in shares.items() if name not in planted)
    assert np.isnan(evaluation.importance[:, [TISSUE, RIDGE]]).all()


def test_test_responses_change_nothing_in_their_fold(cohort, evaluations):
    drug, test = cohort.drugs[0], partition_of(cohort.omics).fold == 1
    response = np.where(test, np.resize([np.nan, 0.01, 1], len(test)), drug.response)
    before, after = evaluations[drug.name], study(cohort.omics, replace(drug, response=response))
    assert_array_equal(after.scores[0], before.scores[0])
    assert_array_equal(after.importance[0], before.importance[0])
    assert_array_equal(after.predicted[:, test], before.predicted[:, test])
    assert not np.allclose(after.scores[1], before.scores[1], atol=0.01)


def test_a_test_samples_omics_change_no_other_score(cohort, evaluations):
    omics, drug = cohort.omics, cohort.drugs[0]
    changed = (partition_of(omics).fold == 1) & (np.arange(len(omics.samples)) % 2 == 0)

    def altered(layer):
        values = layer.values.copy()
        values[changed] = ~values[changed] if values.dtype == bool else -50 * values[changed]
        return replace(layer, values=values)

    layers = {name: altered(layer) for name, layer in omics.layers.items()}
    histotype = np.where(changed, "Another", omics.histotype)
    before, after = evaluations[drug.name], study(replace(omics, layers=layers, histotype=histotype), drug)
    assert_array_equal(after.scores[0][:, ~changed], before.scores[0][:, ~changed])
    assert_array_equal(after.importance[0], before.importance[0])
    assert (after.scores[0][:, changed] != before.scores[0][:, changed]).any(axis=1).all()


def test_shuffled_responses_are_at_chance_in_test_and_in_leave_one_out(cohort):
    rng, views_of, drug = np.random.default_rng(0), viewer(cohort.omics), cohort.drugs[0]
    shuffled = [replace(drug, response=rng.permutation(drug.response)) for _ in range(30)]
    scores = np.array([roc_aucs(study(cohort.omics, drug, views_of)) for drug in shuffled])
    error = 3 * scores.std(axis=0) / np.sqrt(len(scores))
    assert (abs(scores.mean(axis=0) - 0.5) < error)[:, 1].all()
    assert (scores.mean(axis=0) < 0.5 + error)[:, 0].all()


def test_scores_are_calibrated(cohort, evaluations):
    row, sample = partition_of(cohort.omics).fold - 1, np.arange(len(cohort.omics.samples))
    scores = np.hstack([evaluation.scores[row, BLEND, sample] for evaluation in evaluations.values()])
    labels = np.hstack([evaluation.labels[row, sample] for evaluation in evaluations.values()])
    scores, labels = scores[labels >= 0], labels[labels >= 0]
    for part in np.array_split(np.argsort(scores), 5):
        assert labels[part].mean() == pytest.approx(scores[part].mean(), abs=0.08)
    assert abs(evaluations[NOISE_DRUG].scores[:, BLEND] - 0.5).mean() < 0.1


def test_the_tissue_baseline_ties_exactly_within_a_tissue_and_fold(cohort, evaluations):
    fold, scores = partition_of(cohort.omics).fold, evaluations["Lineastat"].scores
    for name in np.unique(cohort.omics.histotype):
        assert len(set(scores[0, TISSUE, (fold == 1) & (cohort.omics.histotype == name)])) == 1
    assert roc_aucs(evaluations["Lineastat"])[TISSUE, 1] > 0.7


def test_forms_of_one_response_give_the_same_scores_in_their_own_units(cohort, evaluations):
    drug = cohort.drugs[0]
    original = evaluations[drug.name]
    assert spearmanr(original.predicted[BLEND], drug.response, nan_policy="omit").statistic > 0.6
    for metric, convert in {Metric.AAC: lambda auc: 1 - auc, Metric.IC50: np.exp}.items():
        converted = study(cohort.omics, replace(drug, response=convert(drug.response), metric=metric))
        assert_array_equal(converted.scores, original.scores)
        assert_allclose(converted.predicted, convert(original.predicted))


def test_stored_views_and_the_array_interface_give_the_same_predictions(cohort, evaluations, tmp_path):
    omics, drug, index = cohort.omics, cohort.drugs[0], tmp_path / "views" / "views.json"
    expected, views_of = evaluations[drug.name], viewer(omics)

    def stored(fold):
        save_views(views_of(fold), index)
        return load_views(index)

    assert_array_equal(study(omics, drug, stored).scores, expected.scores)
    training = partition_of(omics).training(1)
    direct = predict_sensitivity(omics.layers, omics.histotype, training, drug.sensitivity, SETTINGS)
    assert_array_equal(-direct[~training], expected.predicted[BLEND, ~training])


KINDS = {"mutation": Kind.EVENTS, "pathway": Kind.SCORES, "expression": Kind.PROFILE, "protein": Kind.PROFILE}


@pytest.mark.filterwarnings("error")
@given(
    names=st.lists(st.sampled_from(list(KINDS)), min_size=1, unique=True),
    width=st.sampled_from([1, 3, 120]),
    absent=st.sampled_from([0, 0.3, 0.97]),
    flaw=st.sampled_from(["none", "holes", "constant", "twins", "outlier"]),
    seed=st.integers(0, 100),
)
def test_any_small_or_patchy_cohort_gets_valid_scores(names, width, absent, flaw, seed):
    rng, count, layers = np.random.default_rng(seed), 20, {}
    for name in names:
        values, measured = rng.normal(size=(count, width)).astype(np.float32), rng.random(count) >= absent
        if flaw == "holes":
            values[rng.random(values.shape) < 0.4] = np.nan
        values[10:] = values[:10] if flaw == "twins" else values[10:]
        values[:] = 0.1 if flaw == "constant" else values
        values[0, 0] = 1e12 if flaw == "outlier" else values[0, 0]
        values[~measured] = np.nan
        values = values > 0 if KINDS[name] is Kind.EVENTS else values
        layers[name] = Layer(KINDS[name], np.arange(width).astype(str), values, measured)
    samples, response = np.arange(count).astype(str), rng.random(count)
    evaluation = study(Omics(samples, samples, np.full(count, ""), layers), Drug("d", response, Metric.AUC))
    assert ((evaluation.scores >= 0) & (evaluation.scores <= 1)).all()
    assert ((evaluation.predicted >= response.min()) & (evaluation.predicted <= response.max())).all()
    assert np.isfinite(evaluation.importance[:, BLEND]).all()
    constant = [TISSUE] if "expression" in names else [TISSUE, RIDGE]
    assert (np.ptp(evaluation.scores[:, constant], axis=2) == 0).all()
