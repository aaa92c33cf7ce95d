"""Linear and RBF support vector regression, tuned by successive halving of a grid."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from twostep.arrays import Array, Floats, Ints
from twostep.models.regression.problem import Problem, centred_blocks
from twostep.models.regression.svr_solver import solve_path
from twostep.settings.cytotoxic import SvrSettings

GRID_POINT = np.dtype([("kernel", int), ("epsilon", float), ("cost", float)])


def predict_linear_svr(problem: Problem, settings: SvrSettings) -> Floats:
    return _tune_and_predict(problem, [problem.gram], settings.linear_costs, settings)


def predict_rbf_svr(problem: Problem, settings: SvrSettings) -> Floats:
    kernels = [np.exp(-gamma * problem.squared_distances) for gamma in settings.gammas]
    return _tune_and_predict(problem, kernels, settings.rbf_costs, settings)


def _tune_and_predict(problem: Problem, kernels: list[Floats], costs: Sequence[float], settings: SvrSettings) -> Floats:
    # C rises fastest, so that the solver can start each model from its neighbour.
    grid = np.array(list(product(range(len(kernels)), settings.epsilons, sorted(costs))), dtype=GRID_POINT)
    rough, exact = (settings.tuning_tolerance, settings.tuning_sweeps), (settings.tolerance, settings.max_sweeps)
    errors, predictions_made, next_cut = np.zeros(len(grid)), 0, settings.halving_after
    for fitted, judged in problem.tuning:
        if predictions_made >= next_cut:
            survivors = math.ceil(settings.halving_keeps * len(grid))
            best = np.sort(np.argsort(errors, kind="stable")[:survivors])
            grid, errors, next_cut = grid[best], errors[best], 2 * predictions_made
        for number in np.unique(grid["kernel"]):
            chosen = grid["kernel"] == number
            predicted = _predict(kernels[number], problem, fitted, judged, grid[chosen], rough)
            errors[chosen] += ((predicted - problem.response[judged]) ** 2).sum(axis=1)
        predictions_made += len(judged)
    winner = grid[[errors.argmin()]]
    kernel = kernels[winner["kernel"][0]]
    final = _predict(kernel, problem, problem.training, problem.test, winner, exact)
    return np.asarray(final[0])


def _predict(
    kernel: Floats, problem: Problem, fitted: Ints, others: Ints, grid: Array, stop: tuple[float, int]
) -> Floats:
    """Grid points × others. `stop` has the solver's tolerance and its most sweeps."""
    within, across = centred_blocks(kernel, fitted, others)
    costs, epsilons = grid["cost"].copy(), grid["epsilon"].copy()
    weights, intercepts = solve_path(within, problem.response[fitted], costs, epsilons, *stop)
    return np.asarray(weights @ across.T + intercepts[:, None])
