"""CPU time of the 13 second-step algorithms, beside scikit-learn and the fastest library for each."""

import io
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linprog
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import ElasticNet, LogisticRegressionCV, QuantileRegressor
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVR, LinearSVR

from twostep.arrays import Floats
from twostep.models.algorithms.registry import compile_kernels, fit
from twostep.names import ALGORITHMS
from twostep.settings.second_step import SecondStepSettings

PRODUCT, SCIKIT_LEARN = "twostep", "scikit-learn"
SETTINGS = SecondStepSettings()
MIN_SECONDS = 0.02  # a fit is repeated for this long
NETWORK_DECAY = 2.0  # no peer estimates the decay; this is about what the product finds on real inputs

Fits = dict[tuple[str, str], Callable[[], object]]


def _path_fits(x: Floats, y: Floats) -> Fits:
    z = (x - x.mean(axis=0)) / np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1)
    path = np.geomspace(1, SETTINGS.path_end, SETTINGS.path_length) * np.abs(z.T @ y).max() / len(y)
    training_size = len(y) * (1 - 1 / SETTINGS.logistic_folds)
    fits: Fits = {}
    for name, linear_mixing, mixing in [
        ("lasso", 1.0, 1.0),
        ("elastic_net", SETTINGS.linear_elastic_net_mixing, SETTINGS.logistic_elastic_net_mixing),
        ("ridge", SETTINGS.ridge_mixing, SETTINGS.ridge_mixing),
    ]:
        linear = ElasticNet(alpha=path[-1] / linear_mixing, l1_ratio=linear_mixing)
        logistic = LogisticRegressionCV(
            Cs=mixing / (path * training_size),
            l1_ratios=[mixing],
            cv=SETTINGS.logistic_folds,
            solver="saga",  # its only solver for an elastic net
            scoring="neg_log_loss",
            random_state=0,
            use_legacy_attributes=False,
        )
        fits[f"linear_{name}", SCIKIT_LEARN] = partial(linear.fit, z, y)
        fits[f"logistic_{name}", SCIKIT_LEARN] = partial(logistic.fit, z, y)
    return fits


def _svm_fits(x: Floats, y: Floats) -> Fits:
    epsilon = np.ptp(np.quantile(y, [0.25, 0.75], method="hazen")) / SETTINGS.svm_epsilon_divisor
    # The ε-insensitive loss is that of a median regression on each sample at y − ε and at y + ε.
    doubled, shifted = np.vstack([x, x]), np.r_[y - epsilon, y + epsilon]
    median = QuantileRegressor(alpha=SETTINGS.svm_penalty / len(shifted))
    signed = np.hstack([x.T, -x.T])
    dual = partial(
        linprog,
        np.r_[epsilon - y, epsilon + y],
        A_ub=np.vstack([signed, -signed]),
        b_ub=np.full(2 * len(signed), SETTINGS.svm_penalty),
        A_eq=np.repeat([[1, -1]], len(y), axis=1),
        b_eq=[0],
        bounds=(0, 1),
        options={"presolve": False},
    )
    cost = 1 / SETTINGS.svm_penalty
    return {
        ("svm_ridge", SCIKIT_LEARN): partial(SVR(kernel="linear", C=cost, epsilon=epsilon).fit, x, y),
        ("svm_ridge", "liblinear"): partial(LinearSVR(C=cost, epsilon=epsilon, random_state=0).fit, x, y),
        ("svm_lasso", SCIKIT_LEARN): partial(median.fit, doubled, shifted),
        ("svm_lasso", "HiGHS"): dual,
    }


def _other_fits(x: Floats, y: Floats) -> Fits:
    forest = partial(RandomForestRegressor, max_features=-(-x.shape[1] // SETTINGS.tree_input_divisor), random_state=0)
    stumps = {"max_depth": 1, "min_samples_leaf": SETTINGS.stump_min_leaf}
    models = {
        "naive_bayes": GaussianNB(),
        "bagged_trees": forest(SETTINGS.bagged_stumps, **stumps),
        "boosted_trees": GradientBoostingRegressor(
            n_estimators=SETTINGS.boosted_stumps, learning_rate=SETTINGS.boosting_rate, **stumps
        ),
        "random_forest": forest(SETTINGS.forest_trees, min_samples_leaf=SETTINGS.forest_min_leaf),
    }
    network = MLPRegressor(
        hidden_layer_sizes=SETTINGS.network_units,
        activation="tanh",
        solver="lbfgs",
        alpha=NETWORK_DECAY,
        max_iter=SETTINGS.network_max_steps,
        random_state=0,
    )
    fits: Fits = {(name, SCIKIT_LEARN): partial(model.fit, x, y) for name, model in models.items()}
    return fits | {("neural_network", SCIKIT_LEARN): partial(network.fit, 2 * x - 1, 2 * y - 1)}


def _milliseconds(run: Callable[[], object]) -> float:
    start, repeats = time.process_time(), 0
    while (elapsed := time.process_time() - start) < MIN_SECONDS:
        run()
        repeats += 1
    return 1000 * elapsed / repeats


def _measure_r(problems: list[tuple[Floats, Floats]]) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        for number, (x, y) in enumerate(problems):
            np.savetxt(Path(folder) / f"{number}.txt", np.column_stack([y, x]))
        numbers = vars(SETTINGS) | {"network_decay": NETWORK_DECAY, "min_seconds": MIN_SECONDS}
        command = ["Rscript", str(Path(__file__).with_suffix(".R")), folder]
        command += [f"{name}={value}" for name, value in numbers.items()]
        return pd.read_csv(io.StringIO(subprocess.check_output(command, text=True)))


def measure(problems: list[tuple[Floats, Floats]]) -> pd.DataFrame:
    """The mean CPU `milliseconds` per fit on these (inputs, labels), by `algorithm` and `implementation`.

    Each algorithm has three rows: PRODUCT, SCIKIT_LEARN and a peer. The fastest library may be either of
    the last two. Only the product's time includes preparing the inputs. The caller limits the threads.
    """
    compile_kernels()
    rows = []
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for x, y in problems:
            fits: Fits = {(name, PRODUCT): partial(fit, name, x, y, 0, SETTINGS) for name in ALGORITHMS}
            fits |= _path_fits(x, y) | _svm_fits(x, y) | _other_fits(x, y)
            rows += [(*names, _milliseconds(run)) for names, run in fits.items()]
    python = pd.DataFrame(rows, columns=["algorithm", "implementation", "milliseconds"])
    times = pd.concat([python, _measure_r(problems)])
    return times.groupby(["algorithm", "implementation"], sort=False, as_index=False).mean()
