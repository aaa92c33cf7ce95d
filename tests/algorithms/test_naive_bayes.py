import numpy as np
import pytest
from algorithms.lookalikes import simulate
from sklearn.naive_bayes import GaussianNB

from twostep.models.algorithms.registry import fit
from twostep.settings.second_step import SecondStepSettings

SETTINGS = SecondStepSettings()


def test_posterior_matches_scikit_learn_with_unbiased_variances(problems):
    for x, y, x_test, _ in problems:
        varies = (np.ptp(x[y == 0], axis=0) > 0) & (np.ptp(x[y == 1], axis=0) > 0)
        reference = GaussianNB(var_smoothing=0).fit(x[:, varies], y)
        reference.var_ *= (reference.class_count_ / (reference.class_count_ - 1))[:, None]
        expected = reference.predict_proba(x_test[:, varies])[:, 1]
        assert fit("naive_bayes", x, y, 0, SETTINGS).predict(x_test) == pytest.approx(expected, abs=1e-10)


def test_an_input_that_is_constant_in_one_class_is_dropped():
    x, y, *_ = simulate(0, width=3)
    x[y == 1, 1] = 0.1
    with_it = fit("naive_bayes", x, y, 0, SETTINGS).predict(x)
    assert with_it == pytest.approx(fit("naive_bayes", x[:, ::2], y, 0, SETTINGS).predict(x[:, ::2]))
