"""Penalised least squares, and what the other linear models share with it."""

import math

import numpy as np

from twostep.arrays import Floats, Ints
from twostep.models.algorithms.matrices import cholesky, dot, gram, solve, weighted_sum
from twostep.models.algorithms.primitives import Parameters, aligned_zeros, entry, inner, padded

# Makes a singular system solvable: a step along its flat direction is long, and ends where a weight is 0.
_JITTER = 1e-12
# A slope that beats the L1 penalty only by rounding, as at λmax or for a duplicate input, adds no weight.
_SLACK = 1e-11


@inner
def standardise(columns: Floats, samples: Ints, design: Floats, scaling: Floats) -> None:
    """Fill `design` with a row of ones and these samples' standardised inputs; a constant input becomes 0.

    `scaling` gets each input's mean in its first row and reciprocal standard deviation in its second.
    """
    count = len(samples)
    for i in range(count):
        design[0, i] = 1.0
    for column in range(len(columns)):
        row = design[column + 1, :count]
        origin = columns[column, samples[0]]  # so that a constant input is exactly 0
        for i in range(count):
            row[i] = columns[column, samples[i]] - origin
        mean = dot(row, design[0]) / count
        for i in range(count):
            row[i] -= mean
        variance = dot(row, row) / count
        scale = 1 / math.sqrt(variance) if variance > 0 else 0.0
        for i in range(count):
            row[i] *= scale
        scaling[0, column] = origin + mean
        scaling[1, column] = scale


@inner
def restore_scale(coefficients: Floats, scaling: Floats) -> None:
    """Turn an intercept and weights of standardised inputs into those of the original inputs."""
    for column in range(len(coefficients) - 1):
        coefficients[column + 1] *= scaling[1, column]
        coefficients[0] -= coefficients[column + 1] * scaling[0, column]


@inner
def largest_penalty(design: Floats, size: int, labels: Floats, mixing: float) -> float:
    """λmax, the smallest λ at which all weights are 0."""
    largest = 0.0
    for row in range(1, size):
        largest = max(largest, abs(dot(labels, design[row])))
    return largest / (len(labels) * mixing)


@inner
def minimise_quadratic(
    hessian: Floats, slope: Floats, l1: float, l2: float, coefficients: Floats, scratch: Floats, active: Ints
) -> None:
    """Move `coefficients` to the exact minimum of a quadratic plus an elastic net on all but the first.

    `slope` is the quadratic's downhill gradient at `coefficients`, and moves with them. This is an
    active-set method: solve for the non-zero weights with their signs fixed, stop where one reaches 0 and
    drop it, and at a minimum let in every weight whose slope beats `l1`.
    """
    size, side = len(coefficients), scratch.shape[1]
    system, factor, signs, step = scratch[:side], scratch[side:], scratch[-2], scratch[-1]
    for j in range(size):
        signs[j] = (coefficients[j] > 0) - (coefficients[j] < 0)
    for _ in range(100 * size):
        count = int(np.int64(0))  # a literal 0 would compile the solver a second time
        for j in range(size):
            if j == 0 or signs[j] != 0:
                active[count] = j
                for k in range(count + 1):
                    system[count, k] = hessian[j, active[k]]
                step[count] = slope[j]
                if j > 0:
                    system[count, count] += l2
                    step[count] -= l1 * signs[j] + l2 * coefficients[j]
                count += 1
        cholesky(system, _JITTER * hessian[0, 0], count, factor)
        solve(factor, count, step)

        length = 1.0
        for k in range(1, count):
            if step[k] * signs[active[k]] < 0:
                length = min(length, -coefficients[active[k]] / step[k])
        for k in range(count):
            j = active[k]
            change = length * step[k]
            if k > 0 and step[k] * signs[j] < 0 and -coefficients[j] / step[k] <= length:
                change, signs[j] = -coefficients[j], 0.0
            coefficients[j] += change
            for other in range(size):
                slope[other] -= change * hessian[max(j, other), min(j, other)]
        if length < 1:
            continue

        finished = True
        for j in range(1, size):
            if signs[j] == 0 and abs(slope[j]) > l1 + _SLACK * hessian[0, 0]:
                signs[j] = 1.0 if slope[j] > 0 else -1.0
                finished = False
        if finished:
            return


@inner
def quadratic_scratch_rows(side: int) -> int:
    """Rows of the scratch matrix of `minimise_quadratic`, which has `side` columns like the Hessian."""
    return 2 * side + 2


@entry
def _least_squares(columns: Floats, labels: Floats, mixing: float, path_end: float) -> Floats:
    size, count = len(columns) + 1, len(labels)
    side = padded(size)
    design, scaling = aligned_zeros(side, padded(count)), aligned_zeros(2, size)
    standardise(columns, np.arange(count), design, scaling)
    hessian, slope, coefficients = aligned_zeros(side, side), np.zeros(size), np.zeros(size)
    gram(design, design, size, hessian)
    coefficients[0] = dot(labels, design[0]) / count
    for row in range(1, size):
        slope[row] = dot(labels, design[row])
    penalty = count * path_end * largest_penalty(design, size, labels, mixing)
    scratch = aligned_zeros(quadratic_scratch_rows(side), side)
    minimise_quadratic(hessian, slope, penalty * mixing, penalty * (1 - mixing), coefficients, scratch, np.arange(size))
    restore_scale(coefficients, scaling)
    return coefficients


def as_parameters(coefficients: Floats) -> Parameters:
    """The stored form of an intercept followed by weights."""
    return {"intercept": coefficients[:1], "weights": coefficients[1:]}


def fit_linear(columns: Floats, labels: Floats, mixing: float, path_end: float) -> Parameters:
    """The elastic net at λ = path_end · λmax."""
    return as_parameters(_least_squares(columns, labels, float(mixing), path_end))


def predict_linear(parameters: Parameters, columns: Floats) -> Floats:
    """The intercept plus the weighted inputs."""
    scores: Floats = parameters["intercept"] + weighted_sum(parameters["weights"], columns)
    return scores
