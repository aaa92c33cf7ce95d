import numpy as np
import pytest
from algorithms.lookalikes import awkward_problems, simulate, standardised
from hypothesis import given
from sklearn.linear_model import ElasticNet

from twostep.models.algorithms.registry import fit
from twostep.settings.second_step import SecondStepSettings

MIXINGS = {"linear_lasso": 1.0, "linear_elastic_net": 0.1, "linear_ridge": 0.001}


@pytest.mark.parametrize("algorithm", MIXINGS)
@pytest.mark.parametrize("path_end", [1e-4, 0.3])
def test_coefficients_and_objective_match_scikit_learn(problems, algorithm, path_end):
    mixing = MIXINGS[algorithm]
    for x, y, *_ in problems:
        z, deviations = standardised(x)
        penalty = path_end * np.abs(z.T @ y).max() / (len(y) * mixing)
        reference = ElasticNet(alpha=penalty, l1_ratio=mixing, tol=1e-13, max_iter=100_000).fit(z, y)
        fitted = fit(algorithm, x, y, 0, SecondStepSettings(path_end=path_end))
        weights = fitted.importance * deviations

        ours, theirs = (
            np.mean((y - scores) ** 2) / 2 + penalty * (mixing * np.abs(w).sum() + (1 - mixing) * w @ w / 2)
            for scores, w in [(fitted.predict(x), weights), (reference.predict(z), reference.coef_)]
        )
        assert ours == pytest.approx(theirs, abs=1e-12)
        assert weights == pytest.approx(reference.coef_, abs=1e-8)
        assert np.array_equal(weights == 0, reference.coef_ == 0)


def assert_optimal(algorithm, x, y):
    mixing = MIXINGS[algorithm]
    z, deviations = standardised(x)
    penalty = 1e-4 * np.abs(z.T @ y).max() / (len(y) * mixing)
    fitted = fit(algorithm, x, y, 0, SecondStepSettings())
    weights, residuals = fitted.importance * deviations, y - fitted.predict(x)
    slopes = z.T @ residuals / len(y) - penalty * (1 - mixing) * weights
    assert abs(residuals.mean()) < 1e-9
    assert np.all(np.abs(slopes) <= penalty * mixing + 1e-9)
    assert slopes[weights != 0] == pytest.approx(penalty * mixing * np.sign(weights[weights != 0]), abs=1e-9)


@pytest.mark.parametrize("algorithm", MIXINGS)
@given(awkward_problems())
def test_optimality_conditions_hold_on_awkward_inputs(algorithm, problem):
    assert_optimal(algorithm, *problem)


@pytest.mark.parametrize("algorithm", MIXINGS)
def test_optimality_conditions_hold_with_more_inputs_than_samples(algorithm):
    assert_optimal(algorithm, *simulate(0, 60, 150)[:2])
