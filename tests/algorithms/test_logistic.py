import numpy as np
import pytest
from algorithms.lookalikes import awkward_problems, simulate, standardised
from hypothesis import given
from scipy.optimize import minimize
from scipy.special import expit

from twostep.models.algorithms.logistic import cross_validate, stratified_folds
from twostep.models.algorithms.registry import fit
from twostep.settings.second_step import SecondStepSettings

SETTINGS = SecondStepSettings()
MIXINGS = {"logistic_lasso": 1.0, "logistic_elastic_net": 0.5, "logistic_ridge": 0.001}
PATH = np.geomspace(1, 1e-4, 100)


def on_folds(x, y, folds, mixing, tolerance=SETTINGS.logistic_tolerance):
    return cross_validate(np.array(x.T, order="C"), y, folds, np.bincount(folds), mixing, 1e-4, 100, tolerance)


def penalties(x, y, mixing):
    return PATH * np.abs(standardised(x)[0].T @ y).max() / (len(y) * mixing)


def objective(z, y, intercept, weights, penalty, mixing):
    loss = np.logaddexp(0, (1 - 2 * y) * (intercept + z @ weights)).mean()
    return loss + penalty * (mixing * np.abs(weights).sum() + (1 - mixing) * weights @ weights / 2)


def solve_with_scipy(z, y, penalty, mixing):
    """L-BFGS-B on the weights' positive and negative parts."""
    width = z.shape[1]

    def value_and_gradient(parts):
        weights = parts[1 : width + 1] - parts[width + 1 :]
        errors = (expit(parts[0] + z @ weights) - y) / len(y)
        slopes = z.T @ errors + penalty * (1 - mixing) * weights
        overlap = penalty * mixing * (parts[1:].sum() - np.abs(weights).sum())
        gradient = np.concatenate([[errors.sum()], penalty * mixing + slopes, penalty * mixing - slopes])
        return objective(z, y, parts[0], weights, penalty, mixing) + overlap, gradient

    bounds, options = [(None, None)] + [(0, None)] * 2 * width, {"ftol": 0, "gtol": 1e-10}
    parts = np.zeros(2 * width + 1)
    for _ in range(2):  # it can stall, and a restart frees it
        parts = minimize(value_and_gradient, parts, jac=True, bounds=bounds, options=options).x
    return parts[0], parts[1 : width + 1] - parts[width + 1 :]


@pytest.mark.parametrize("mixing", MIXINGS.values())
def test_coefficients_objective_and_deviance_match_scipy(problems, mixing):
    for x, y, *_ in problems:
        folds = np.arange(len(y)) % 5
        coefficients, chosen, deviances = on_folds(x, y, folds, mixing)
        (z, deviations), penalty = standardised(x), penalties(x, y, mixing)[chosen]
        ours = coefficients[0] + x.mean(axis=0) @ coefficients[1:], coefficients[1:] * deviations
        theirs = solve_with_scipy(z, y, penalty, mixing)
        assert np.hstack(ours) == pytest.approx(np.hstack(theirs), abs=1e-6)
        assert objective(z, y, *ours, penalty, mixing) <= objective(z, y, *theirs, penalty, mixing) + 1e-12

        logits = np.empty(len(y))
        for fold in range(5):
            train = folds != fold
            z, deviations = standardised(x[train])
            intercept, weights = solve_with_scipy(z, y[train], penalty, mixing)
            weights /= np.where(deviations > 0, deviations, 1)
            logits[~train] = intercept + (x[~train] - x[train].mean(axis=0)) @ weights
        assert deviances[chosen] == pytest.approx(2 * np.logaddexp(0, (1 - 2 * y) * logits).mean(), abs=1e-6)


# R 4.2.2, glmnet 4.1-6, on simulate(seed, 203, 4):
#   m <- cv.glmnet(x, y, family = "binomial", alpha = mixing, lambda = penalties(x, y, mixing),
#                  foldid = (seq_along(y) - 1) %% 5 + 1, thresh = 1e-14)
#   m$index["1se", ] - 1; min(m$cvm); coef(m, s = "lambda.1se")
GLMNET = [
    (0, 1.0, 5, 1.268789, [-0.975706, 1.263535, 0.0, 0.0, 0.329625]),
    (0, 0.5, 8, 1.266253, [-1.137351, 1.28854, 0.0, 0.231131, 0.495549]),
    (0, 0.001, 58, 1.256684, [-1.062383, 0.80244, 0.224835, 0.596444, 0.423483]),
    (1, 1.0, 6, 1.312739, [-0.80268, 0.0, 0.0, 1.619417, 0.0]),
    (1, 0.5, 10, 1.311304, [-0.930864, 0.0, 0.0, 1.818053, 0.106147]),
    (1, 0.001, 62, 1.308516, [-0.925408, 0.44341, 0.094794, 1.182045, 0.289068]),
    (2, 1.0, 7, 1.321053, [-0.870796, 0.0, 0.518759, 1.041677, 0.035063]),
    (2, 0.5, 8, 1.319595, [-0.848926, 0.0, 0.463681, 0.985653, 0.100664]),
    (2, 0.001, 57, 1.317575, [-0.812483, 0.063159, 0.350858, 0.827972, 0.243338]),
]


@pytest.mark.parametrize(("seed", "mixing", "place", "best_deviance", "expected"), GLMNET)
def test_cross_validation_matches_glmnet(seed, mixing, place, best_deviance, expected):
    x, y, *_ = simulate(seed, 203, 4)
    coefficients, chosen, deviances = on_folds(x, y, np.arange(len(y)) % 5, mixing)
    assert chosen == place
    assert deviances.min() == pytest.approx(best_deviance, abs=2e-6)
    assert coefficients == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("algorithm", "mixing"), MIXINGS.items())
def test_a_far_tighter_tolerance_changes_nothing(problems, algorithm, mixing):
    for seed, (x, y, *_) in enumerate(problems):
        coefficients = on_folds(x, y, stratified_folds(y, 5, seed), mixing, tolerance=1e-6)[0]
        assert fit(algorithm, x, y, seed, SETTINGS).importance == pytest.approx(coefficients[1:], abs=1e-8)


@pytest.mark.parametrize("mixing", MIXINGS.values())
@given(awkward_problems().filter(lambda problem: 2 <= problem[1].sum() <= len(problem[1]) - 2))
def test_optimality_conditions_hold_on_awkward_inputs(mixing, problem):
    x, y = problem
    coefficients, chosen, _ = on_folds(x, y, stratified_folds(y, 2, 0), mixing)
    (z, deviations), penalty = standardised(x), penalties(x, y, mixing)[chosen]
    weights, residuals = coefficients[1:] * deviations, y - expit(coefficients[0] + x @ coefficients[1:])
    slopes = z.T @ residuals / len(y) - penalty * (1 - mixing) * weights
    assert abs(residuals.mean()) < 1e-8
    assert np.all(np.abs(slopes) <= penalty * mixing + 1e-8)
    assert slopes[weights != 0] == pytest.approx(penalty * mixing * np.sign(weights[weights != 0]), abs=1e-8)


def test_folds_are_stratified_and_follow_the_seed():
    y = (np.arange(103) < 17).astype(float)
    folds = stratified_folds(y, 5, 1)
    for members in (folds, folds[y == 0], folds[y == 1]):
        assert np.ptp(np.bincount(members, minlength=5)) <= 1
    assert np.mean(folds == stratified_folds(y, 5, 2)) < 0.4


def test_a_class_of_one_gives_the_prevalence():
    x, y = np.arange(10.0)[:, None], (np.arange(10) == 9).astype(float)
    assert fit("logistic_lasso", x, y, 0, SETTINGS).predict(x) == pytest.approx(np.full(10, 0.1))
