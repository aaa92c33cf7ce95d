import numpy as np
import pytest
from algorithms.lookalikes import awkward_problems, simulate
from hypothesis import given
from scipy import sparse
from scipy.optimize import linprog
from sklearn.svm import SVR

from twostep.models.algorithms.registry import fit
from twostep.settings.second_step import SecondStepSettings

SETTINGS = SecondStepSettings()


def epsilon(y):
    return np.ptp(np.quantile(y, [0.25, 0.75], method="hazen")) / 13.49


def loss(y, scores):
    return np.maximum(np.abs(y - scores) - epsilon(y), 0).sum()


def assert_ridge_matches_libsvm(x, y):
    fitted = fit("svm_ridge", x, y, 0, SETTINGS)
    reference = SVR(kernel="linear", C=1, epsilon=epsilon(y), tol=1e-7).fit(x, y)
    ours, theirs = (
        loss(y, model.predict(x)) + weights @ weights / 2
        for model, weights in [(fitted, fitted.importance), (reference, reference.coef_[0])]
    )
    assert ours <= theirs + 1e-7 * len(y)
    assert ours == pytest.approx(theirs, abs=1e-5 * len(y))
    assert fitted.importance == pytest.approx(reference.coef_[0], abs=1e-3)  # libsvm's kernel is float32


def solve_with_highs(x, y, tilt=0.0):
    """The lasso SVM's objective and weights. A tilt picks a corner where the minimum is not unique."""
    count, width = x.shape
    signed, slack = np.column_stack([np.ones(count), x, -x]), -sparse.eye(count)
    tilts = tilt * np.random.default_rng(0).normal(size=width)
    solution = linprog(
        np.r_[0, 1 + tilts, 1 - tilts, np.ones(count)],
        A_ub=sparse.bmat([[signed, slack], [-signed, slack]]),
        b_ub=np.r_[y, -y] + epsilon(y),
        bounds=[(None, None)] + [(0, None)] * (2 * width + count),
    )
    return solution.fun, solution.x[1 : width + 1] - solution.x[width + 1 : 2 * width + 1]


def assert_lasso_matches_highs(x, y):
    fitted = fit("svm_lasso", x, y, 0, SETTINGS)
    objective = loss(y, fitted.predict(x)) + np.abs(fitted.importance).sum()
    assert objective == pytest.approx(solve_with_highs(x, y)[0], abs=1e-7 * len(y))


def test_ridge_matches_libsvm(problems):
    for x, y, *_ in problems:
        assert_ridge_matches_libsvm(x, y)


def test_lasso_matches_highs(problems):
    for x, y, *_ in problems:
        assert_lasso_matches_highs(x, y)
        ours = fit("svm_lasso", x, y, 0, SETTINGS).importance
        one, other = solve_with_highs(x, y, 1e-5)[1], solve_with_highs(x, y, -1e-5)[1]
        assert np.all(np.abs(ours - one) <= np.abs(other - one) + 1e-4)
        assert np.all(ours[(one == 0) & (other == 0)] == 0)


@given(awkward_problems())
def test_both_reach_the_minimum_on_awkward_inputs(problem):
    assert_ridge_matches_libsvm(*problem)
    assert_lasso_matches_highs(*problem)


def test_both_reach_the_minimum_with_more_inputs_than_samples():
    x, y, *_ = simulate(0, 60, 150)
    assert_ridge_matches_libsvm(x, y)
    assert_lasso_matches_highs(x, y)
