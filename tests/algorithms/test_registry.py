import gc
import subprocess
import sys

import numpy as np
import pytest
from algorithms.lookalikes import awkward_problems, simulate
from hypothesis import given
from numba.core.dispatcher import Dispatcher
from sklearn.metrics import roc_auc_score

from twostep.models.algorithms.registry import Fitted, compile_kernels, fit, score_subsets
from twostep.names import ALGORITHMS
from twostep.settings.second_step import SecondStepSettings

SETTINGS = SecondStepSettings()
each_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)


@each_algorithm
def test_subsets_score_exactly_like_single_fits(algorithm):
    x, y, x_test, _ = simulate(0, width=4)
    subsets = (np.arange(16)[:, None] >> np.arange(4)) % 2 == 1
    seeds = [2**63 - 1 - row for row in range(16)]
    scores = score_subsets(algorithm, x, y, subsets, seeds, x_test, SETTINGS)
    for subset, seed, row in zip(subsets, seeds, scores, strict=True):
        assert np.array_equal(row, fit(algorithm, x[:, subset], y, seed, SETTINGS).predict(x_test[:, subset]))


@each_algorithm
def test_a_saved_model_scores_each_sample_the_same_in_any_company(algorithm, tmp_path):
    x, y, x_test, _ = simulate(1, width=11)
    fitted = fit(algorithm, x, y, 0, SETTINGS)
    np.savez(tmp_path / "model.npz", **fitted.parameters)
    with np.load(tmp_path / "model.npz") as stored:
        loaded = Fitted(algorithm, dict(stored), None)
    one_by_one = [loaded.predict(row[None])[0] for row in x_test[:40]]
    assert np.array_equal(one_by_one, fitted.predict(x_test)[:40])


@each_algorithm
def test_inputs_of_another_width_are_refused(algorithm):
    x, y, *_ = simulate(0, width=3)
    fitted = fit(algorithm, x, y, 0, SETTINGS)
    for wrong in (x[:, :1], np.tile(x, 2)):
        with pytest.raises(ValueError, match="3 inputs"):
            fitted.predict(wrong)


@pytest.mark.parametrize(
    ("x", "y"),
    [([[0], [np.nan]], [0, 1]), ([0, 1], [0, 1]), ([[0], [1]], [0, 2]), ([[0], [1]], [0]), (np.zeros((0, 1)), [])],
)
def test_malformed_training_data_is_refused(x, y):
    with pytest.raises(ValueError, match="second step"):
        fit("random_forest", x, y, 0, SETTINGS)


@each_algorithm
@given(awkward_problems())
def test_awkward_inputs_give_finite_results(algorithm, problem):
    x, y = problem
    fitted = fit(algorithm, x, y, 0, SETTINGS)
    assert np.isfinite(fitted.predict(np.vstack([x, 100 * x - 50]))).all()
    if algorithm in ("neural_network", "naive_bayes"):
        assert fitted.importance is None
    else:
        assert np.isfinite(fitted.importance).all()
        assert np.all(fitted.importance[np.ptp(x, axis=0) == 0] == 0)


@each_algorithm
@pytest.mark.parametrize("case", ["no input", "constant inputs", "only 0", "only 1"])
def test_with_nothing_to_learn_the_score_is_constant(algorithm, case):
    x, y, x_test, _ = simulate(0, width=3)
    x, y = {
        "no input": (x[:, :0], y),
        "constant inputs": (np.full_like(x, 0.1), y),
        "only 0": (x, 0 * y),
        "only 1": (x, 0 * y + 1),
    }[case]
    scores = fit(algorithm, x, y, 0, SETTINGS).predict(100 * x_test[:, : x.shape[1]])
    assert np.ptp(scores) == 0
    assert scores[0] == pytest.approx(y.mean(), abs=0.5 if algorithm.startswith("svm") else 0.02)


@each_algorithm
@pytest.mark.parametrize("copies", [1, 3])
def test_separable_classes_are_separated(algorithm, copies):
    y = np.arange(200.0) % 2
    x = np.tile((0.6 * y + 0.4 * np.random.default_rng(0).random(200))[:, None], copies)
    assert roc_auc_score(y, fit(algorithm, x, y, 0, SETTINGS).predict(x)) == 1


@each_algorithm
@pytest.mark.parametrize(("samples", "width"), [(5000, 6), (700, 150)])
def test_long_and_wide_inputs_are_learned(algorithm, samples, width):
    x, y, x_test, y_test = simulate(4, samples, width)
    assert roc_auc_score(y_test, fit(algorithm, x, y, 0, SETTINGS).predict(x_test)) > 0.7


def test_no_other_kind_of_array_or_number_compiles_again():
    compile_kernels()
    x, y, *_ = simulate(0, 60, 3)
    x = np.asfortranarray(x, dtype=np.float32)
    x.flags.writeable = False
    settings = SecondStepSettings(boosting_rate=1, ridge_mixing=1, svm_penalty=2, network_first_decay=1)
    for algorithm in ALGORITHMS:
        fit(algorithm, x, y == 1, np.uint32(1), settings).predict(x[::2])
    kernels = [item for item in gc.get_objects() if type(item).__base__ is Dispatcher]
    entries = [k for k in kernels if ".algorithms." in k.__module__ and "no_cpython_wrapper" not in k.targetoptions]
    assert entries
    assert [entry for entry in entries if len(entry.signatures) != 1] == []


OTHER_PROCESS = """
import sys, numpy as np
from twostep.models.algorithms.registry import ALGORITHMS, SecondStepSettings, fit
data = np.load(sys.argv[1])
np.save(sys.argv[2], [fit(a, data["x"], data["y"], 5, SecondStepSettings()).predict(data["x"]) for a in ALGORITHMS])
"""


def test_results_depend_on_neither_memory_addresses_nor_the_process(tmp_path):
    x, y, *_ = simulate(0, 93, 5)
    compile_kernels()
    np.savez(tmp_path / "data.npz", x=x, y=y)
    subprocess.run([sys.executable, "-c", OTHER_PROCESS, tmp_path / "data.npz", tmp_path / "out.npy"], check=True)
    clutter = []
    for size in range(1, 9):
        clutter += [np.empty(size * length) for length in range(1, 200, 3)]
        scores = [fit(algorithm, x, y, 5, SETTINGS).predict(x) for algorithm in ALGORITHMS]
        assert np.array_equal(scores, np.load(tmp_path / "out.npy"))
