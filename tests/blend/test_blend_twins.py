"""Each fast closed form against a slow and obvious one."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import softmax
from scipy.stats import multivariate_normal, rankdata, zscore
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel
from sklearn.preprocessing import MinMaxScaler, StandardScaler, normalize

from twostep.models.baselines import ridge_baseline, tissue_baseline
from twostep.models.blend.kernels import Factors
from twostep.models.blend.model import kernel_blend
from twostep.models.blend.process import fit_process
from twostep.models.blend.target import Target
from twostep.models.blend.views import make_view
from twostep.models.labels import label_extremes
from twostep.names import Kind
from twostep.settings.blend import BlendSettings, TuningSettings

SAMPLES, TRAINED = 50, 40
TRAINING, MEASURED = np.arange(SAMPLES) < TRAINED, np.ones(SAMPLES, dtype=bool)
UNTUNED = BlendSettings(tuning=TuningSettings(max_steps=0))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def view_of(name, kind, values):
    return make_view(name, kind, values, MEASURED, TRAINING, UNTUNED.views)


def scaled(values):
    clipped = MinMaxScaler(clip=True).fit(values[TRAINING]).transform(values)
    return StandardScaler().fit(clipped[TRAINING]).transform(clipped)


def refitted(predict, target):
    """`predict(rows, y)` gives all samples' predictions; each sample gets one from a fit without it."""
    keep = [target.training != sample for sample in range(SAMPLES)]
    return [predict(target.training[kept], target.values[kept])[sample] for sample, kept in enumerate(keep)]


def test_kernels_match_kernel_ridge_refitted_without_each_sample(rng):
    genes, pathways = rng.normal(size=(SAMPLES, 120)), rng.normal(size=(SAMPLES, 3))
    response = genes[:, 0] + pathways[:, 0]
    response[[3, 17]] = np.nan
    target, settings = Target.of(response, TRAINING), replace(UNTUNED, marker_rounds=0, other_weight=0.2)
    assert_allclose(target.values, zscore(rankdata(response[target.training])))
    profile = normalize(scaled(rankdata(genes, axis=1)))
    radial = rbf_kernel(profile, gamma=settings.decay / 2)
    kernel = settings.profile_weight * (radial + settings.linear_share * linear_kernel(profile))
    kernel += settings.other_weight * linear_kernel(scaled(pathways)) / 3

    def predict(rows, y):
        model = KernelRidge(alpha=settings.noise_weight, kernel="precomputed")
        return model.fit(kernel[np.ix_(rows, rows)], y).predict(kernel[:, rows])

    views = [view_of("expression", Kind.PROFILE, genes), view_of("pathway", Kind.SCORES, pathways)]
    assert_allclose(kernel_blend(views, target, settings).predictions, refitted(predict, target), atol=1e-4)


@pytest.mark.parametrize("rounds", [1, 2])
def test_markers_match_bayesian_averaging_refitted_without_each_sample(rng, rounds):
    events = rng.random((SAMPLES, 5)) < 0.4
    target = Target.of(2.0 * events[:, 0] - events[:, 1] + rng.normal(size=SAMPLES), TRAINING)
    view, settings = view_of("mutation", Kind.EVENTS, events), replace(UNTUNED, marker_rounds=rounds)
    kernel = settings.other_weight * linear_kernel(view.features.values.astype(float))
    features = view.candidates.values.astype(float)

    def predict(rows, y):
        covariance = kernel[np.ix_(rows, rows)] + settings.noise_weight * np.eye(len(rows))
        options = [covariance + np.outer(x, x) for x in features[:, rows]]
        log_priors = np.append(view.candidates.log_priors + np.log(settings.marker_odds), 0)
        added = np.zeros(SAMPLES)
        for _ in range(rounds):
            rest = y - added[rows]
            evidence = [multivariate_normal(cov=option).logpdf(rest) for option in [*options, covariance]]
            effects = [x[rows] @ np.linalg.solve(cov, rest) for x, cov in zip(features, options, strict=True)]
            added += (softmax(log_priors + evidence)[:-1] * effects) @ features
        return added + kernel[:, rows] @ np.linalg.solve(covariance, y - added[rows])

    assert_allclose(kernel_blend([view], target, settings).predictions, refitted(predict, target), atol=1e-4)


def test_tuning_reaches_the_mode_of_the_posterior(rng):
    factors = [rng.normal(size=(SAMPLES, width)) / np.sqrt(width) for width in (4, 30)]
    y, prior = zscore(factors[0].sum(axis=1) + rng.normal(size=SAMPLES)), np.array([0.05, 0.4, 0.4])
    settings = TuningSettings(max_steps=50, tolerance=1e-8)

    def loss(logs):
        covariance = np.tensordot(np.exp(logs), [*map(linear_kernel, factors), np.eye(SAMPLES)], 1)
        penalty = np.square((logs - np.log(prior)) / settings.prior_spread).sum() / 2
        return penalty - multivariate_normal(cov=covariance).logpdf(y)

    process = fit_process([Factors(x).products for x in factors], prior, np.arange(SAMPLES), y, settings)
    assert_allclose(process.weights, np.exp(minimize(loss, np.log(prior)).x), rtol=5e-3)


def test_a_large_cohort_is_tuned_on_a_part_and_fitted_on_all(rng):
    x, y = rng.normal(size=(SAMPLES, 4)), zscore(rng.normal(size=SAMPLES))
    settings = TuningSettings(max_samples=20)
    process = fit_process([Factors(x).products], np.array([0.3, 0.7]), np.arange(SAMPLES), y, settings)
    ridge = Ridge(alpha=process.weights[1] / process.weights[0], fit_intercept=False).fit(x, y)
    assert_allclose(process.weights[0] * x.T @ process.coefficients, ridge.coef_, atol=1e-4)


def test_the_ridge_baseline_is_ridge(rng):
    genes = rng.normal(size=(SAMPLES, 30))
    target, x = Target.of(genes[:, 0], TRAINING), scaled(genes) / np.sqrt(30)
    model = Ridge(alpha=1 / UNTUNED.ridge_weight - 1, fit_intercept=False)
    expected = refitted(lambda rows, y: model.fit(x[rows], y).predict(x), target)
    views = [view_of("expression", Kind.PROFILE, genes)]
    assert_allclose(ridge_baseline(views, target, UNTUNED), expected, atol=1e-4)


@pytest.mark.parametrize(("spread", "added"), [(0, 32), (10, 1)])
def test_the_tissue_baseline_shrinks_more_when_tissues_differ_less(rng, spread, added):
    tissue = np.append(rng.integers(4, size=SAMPLES - 1), 4)
    histotype = np.array(["", "a", "b", "c", "unseen"])[tissue]
    target = Target.of(spread * tissue + rng.normal(size=SAMPLES), TRAINING)

    def predict(rows, y):
        groups = pd.Series(y).groupby(histotype[rows])
        return (groups.sum() / (groups.size() + added)).drop("").reindex(histotype, fill_value=0).to_numpy()

    settings = replace(UNTUNED, tissue_shrinkage=(1, 32))
    assert_allclose(tissue_baseline(histotype, target, settings), refitted(predict, target), atol=1e-12)


@pytest.mark.parametrize("noise", [0, 1])
def test_probabilities_are_a_penalised_logistic_regression(rng, noise):
    response = rng.normal(size=SAMPLES)
    predictions, labels = response + noise * rng.normal(size=SAMPLES), label_extremes(response, TRAINING, 0.25)
    used = TRAINING & (labels >= 0)
    model = LogisticRegression(C=UNTUNED.slope_spread**2, tol=1e-10).fit(predictions[used, None], labels[used])
    target = Target.of(response, TRAINING)
    expected = model.predict_proba(predictions[:, None])[:, 1]
    assert_allclose(target.to_probability(predictions, labels, UNTUNED), expected, atol=1e-5)
    reversed_scores = target.to_probability(-predictions, labels, UNTUNED)
    assert np.array_equal(np.argsort(reversed_scores), np.argsort(-predictions))
