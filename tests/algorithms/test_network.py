import numpy as np
import pytest
from algorithms.lookalikes import simulate
from sklearn.neural_network import MLPRegressor

from twostep.models.algorithms.network import train
from twostep.models.algorithms.registry import fit
from twostep.settings.second_step import SecondStepSettings

SETTINGS = SecondStepSettings()


def outputs(weights, z):
    hidden = weights[:-6].reshape(5, -1)
    return np.tanh(hidden[:, 0] + z @ hidden[:, 1:].T) @ weights[-6:-1] + weights[-1]


def assert_at_mackays_fixed_point(x, y):
    z = 2 * (x - x.min(axis=0)) / np.ptp(x, axis=0) - 1
    weights, decay, steps = train(np.array(z.T, order="C"), y, 5, 0.1, SETTINGS.network_tolerance, 1000, 0)
    assert steps < 1000
    assert fit("neural_network", x, y, 0, SETTINGS).predict(x) == pytest.approx((outputs(weights, z) + 1) / 2, abs=1e-3)

    residuals = 2 * y - 1 - outputs(weights, z)
    jacobian = np.array([outputs(weights + 1e-20j * unit, z).imag * 1e20 for unit in np.eye(len(weights))])
    curvature = jacobian @ jacobian.T + decay * np.eye(len(weights))
    downhill = jacobian @ residuals - decay * weights
    error, norm = residuals @ residuals, weights @ weights
    assert downhill @ np.linalg.solve(curvature, downhill) < 1e-5 * (error + decay * norm)
    effective = len(weights) - decay * np.trace(np.linalg.inv(curvature))
    assert decay == pytest.approx(effective * error / ((len(y) - effective) * norm), rel=1e-3)


def test_training_ends_at_mackays_fixed_point(problems):
    for x, y, *_ in problems:
        assert_at_mackays_fixed_point(x, y)


def test_so_it_does_with_more_weights_than_samples():
    x, y, *_ = simulate(0, 200, 2)
    assert_at_mackays_fixed_point(np.tile(x, 25), y)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_held_out_error_is_as_low_as_scikit_learns(problems):
    ours, theirs = [], []
    for x, y, x_test, y_test in problems:
        reference = MLPRegressor(hidden_layer_sizes=5, activation="tanh", solver="lbfgs", alpha=2, random_state=0)
        reference.fit(2 * x - 1, 2 * y - 1)
        theirs.append(np.mean(((reference.predict(2 * x_test - 1) + 1) / 2 - y_test) ** 2))
        ours.append(np.mean((fit("neural_network", x, y, 0, SETTINGS).predict(x_test) - y_test) ** 2))
    assert np.mean(ours) < 1.02 * np.mean(theirs)


@pytest.mark.parametrize("seed", range(5))
def test_it_learns_an_interaction_that_no_linear_model_sees(seed):
    x = np.random.default_rng(seed).random((800, 2))
    y = ((x[:, 0] > 0.5) != (x[:, 1] > 0.5)).astype(float)
    scores = fit("neural_network", x[:400], y[:400], seed, SETTINGS).predict(x[400:])
    assert np.mean((scores > 0.5) == y[400:]) > 0.9


def test_without_a_signal_the_score_is_exactly_constant():
    x, y = np.repeat(np.linspace(0, 1, 50), 2)[:, None], np.arange(100.0) % 2
    assert np.ptp(fit("neural_network", x, y, 0, SETTINGS).predict(x)) == 0
