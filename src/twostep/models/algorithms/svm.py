"""Linear support vector regression by a primal-dual interior-point method.

The ε-insensitive loss of r is (|r − ε| + |r + ε|)/2 − ε, and an L1 penalty is the absolute error of one
made-up sample per input. So both SVMs minimise Σ |target − row · coefficients| + ridge/2 · ‖weights‖².
"""

import numpy as np

from twostep.arrays import Floats
from twostep.models.algorithms.linear import as_parameters, restore_scale, standardise
from twostep.models.algorithms.matrices import cholesky, combine_rows, dot, solve, weighted_gram
from twostep.models.algorithms.primitives import Parameters, aligned_zeros, allocating, entry, inner, padded
from twostep.settings.second_step import SecondStepSettings

_MAX_STEPS = 100
_TO_BOUNDARY = 0.995
# The iterates only approach 0. Left in, such a weight would rank samples that the optimum ties.
_ZERO_WEIGHT = 1e-7


@inner
def _longest_step(values: Floats, changes: Floats) -> float:
    """The largest share of the changes, up to all, that leaves the values positive."""
    length = 1.0
    for row in range(len(values)):
        for i in range(values.shape[1]):
            if values[row, i] + length * changes[row, i] < 0:
                length = -values[row, i] / changes[row, i]
    return length


@allocating
def _least_absolute_errors(design: Floats, targets: Floats, ridge: Floats, tolerance: float) -> Floats:
    """Mehrotra's predictor-corrector method.

    A residual is `over` − `under`. Its multiplier lies in [−1, 1], `to_upper` and `to_lower` away from
    the ends. At the optimum, over · to_upper = under · to_lower = 0.
    """
    size, side, count = len(ridge), len(design), len(targets)
    state, changes, work = aligned_zeros(4, count), aligned_zeros(4, count), aligned_zeros(8, count)
    over, under, to_upper, to_lower = state[0], state[1], state[2], state[3]
    weights, pull, fitted, forces = work[0], work[1], work[2], work[3]
    over_goal, under_goal, per_upper, per_lower = work[4], work[5], work[6], work[7]
    weighted, system, factor = (
        aligned_zeros(side, count),
        aligned_zeros(side, side),
        aligned_zeros(side, side),
    )
    coefficients, step = np.zeros(size), np.zeros(size)
    for i in range(count):
        over[i], under[i] = max(targets[i], 0.0) + 0.1, max(-targets[i], 0.0) + 0.1
        to_upper[i] = to_lower[i] = 1.0

    for _ in range(_MAX_STEPS):
        gap = dot(over, to_upper) + dot(under, to_lower)
        if gap < tolerance * count:
            break
        for i in range(count):
            per_upper[i], per_lower[i] = 1 / to_upper[i], 1 / to_lower[i]
        for i in range(count):
            weights[i] = 1 / (over[i] * per_upper[i] + under[i] * per_lower[i])
            over_goal[i] = under_goal[i] = 0.0
        weighted_gram(design, weights, size, weighted, system)
        for j in range(size):
            system[j, j] += ridge[j]
        cholesky(system, 0.0, size, factor)

        length = 0.0
        for corrector in range(2):
            if corrector:
                centre = (1 - length) ** 2 * gap / (2 * count)
                for i in range(count):
                    over_goal[i] = (centre - changes[0, i] * changes[2, i]) * per_upper[i]
                for i in range(count):
                    under_goal[i] = (centre - changes[1, i] * changes[3, i]) * per_lower[i]
            for i in range(count):
                pull[i] = weights[i] * (over[i] - under[i] - over_goal[i] + under_goal[i])
            for i in range(count):
                forces[i] = pull[i] + (to_lower[i] - to_upper[i]) / 2
            for j in range(size):
                step[j] = dot(forces, design[j]) - ridge[j] * coefficients[j]
            solve(factor, size, step)
            combine_rows(design, step, fitted)
            for i in range(count):
                changes[3, i] = pull[i] - weights[i] * fitted[i]
                changes[2, i] = -changes[3, i]
            for i in range(count):
                changes[0, i] = over_goal[i] - over[i] * (1 + changes[2, i] * per_upper[i])
            for i in range(count):
                changes[1, i] = under_goal[i] - under[i] * (1 + changes[3, i] * per_lower[i])
            length = _TO_BOUNDARY * _longest_step(state, changes)

        for row in range(4):
            for i in range(count):
                state[row, i] += length * changes[row, i]
        for j in range(size):
            coefficients[j] += length * step[j]
    return coefficients


@entry
def _support_vector_regression(
    columns: Floats, labels: Floats, epsilon: float, l1: float, l2: float, tolerance: float
) -> Floats:
    size, count = len(columns) + 1, len(labels)
    width = padded(2 * count + size)
    design, scaling = aligned_zeros(padded(size), width), aligned_zeros(2, size)
    # Standardising only conditions the systems: the penalties below are those of the original scale.
    standardise(columns, np.arange(count), design, scaling)
    targets, ridge = np.zeros(width), np.zeros(size)
    prevalence = dot(labels, labels) / count
    for i in range(count):
        targets[i], targets[count + i] = labels[i] - prevalence - epsilon, labels[i] - prevalence + epsilon
    for j in range(size):
        for i in range(count):
            design[j, count + i] = design[j, i]
        if j > 0:
            design[j, 2 * count + j] = 2 * l1 * scaling[1, j - 1]
            ridge[j] = 2 * l2 * scaling[1, j - 1] ** 2
    coefficients = _least_absolute_errors(design, targets, ridge, tolerance)
    for j in range(1, size):
        if abs(coefficients[j]) < _ZERO_WEIGHT:
            coefficients[j] = 0.0
    coefficients[0] += prevalence
    restore_scale(coefficients, scaling)
    return coefficients


def _interquartile_range(labels: Floats) -> float:
    """By Hazen's definition, which for 0/1 labels needs only their count."""
    count, zeros = len(labels), len(labels) - int(np.count_nonzero(labels))
    lower, upper = (min(max(share * count + 0.5 - zeros, 0.0), 1.0) for share in (0.25, 0.75))
    return upper - lower if 0 < zeros < count else 0.0


def fit_svm(columns: Floats, labels: Floats, mixing: float, settings: SecondStepSettings) -> Parameters:
    """The SVM with an L1 penalty if `mixing` is 1, and with an L2 penalty if it is 0."""
    epsilon = _interquartile_range(labels) / settings.svm_epsilon_divisor
    l1, l2 = settings.svm_penalty * mixing, settings.svm_penalty * (1 - mixing)
    return as_parameters(_support_vector_regression(columns, labels, epsilon, l1, l2, settings.svm_tolerance))
