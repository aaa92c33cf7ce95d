"""One layer of tanh units, trained by Levenberg–Marquardt with MacKay's Bayesian regularisation.

The objective is the summed squared error plus decay · ‖weights‖², where the decay is MacKay's α/β.
The weights are one vector: each unit's bias and input weights, then the units' output weights, then the output bias.
"""

import numpy as np

from twostep.arrays import Floats
from twostep.models.algorithms.linear import predict_linear
from twostep.models.algorithms.matrices import cholesky, combine_rows, copy, dot, gram, inverse_trace, solve
from twostep.models.algorithms.model import Parameters
from twostep.models.algorithms.primitives import aligned_zeros, entry, exp, inner, padded, random_below
from twostep.settings.second_step import SecondStepSettings


@inner
def _evaluate(design: Floats, targets: Floats, weights: Floats, hidden: Floats, residuals: Floats) -> float:
    """Fill in the units' activations and the residuals, and return the summed squared error."""
    size, units = len(design), len(hidden) - 1
    for unit in range(units):
        row = hidden[unit]
        combine_rows(design, weights[unit * size : (unit + 1) * size], row)
        for i in range(len(row)):
            row[i] = 1 - 2 / (1 + exp(2 * row[i]))
    combine_rows(hidden, weights[units * size :], residuals)
    for i in range(len(residuals)):
        residuals[i] = targets[i] - residuals[i]
    return dot(residuals, residuals)


@entry
def _train(inputs: Floats, labels: Floats, units: int, tolerance: float, max_steps: int, seed: int) -> Floats:
    size, count = len(inputs) + 1, len(labels)
    total, width = units * (size + 1) + 1, padded(count)
    side = padded(total)
    design, hidden, vectors = (
        aligned_zeros(size, width),
        aligned_zeros(units + 1, width),
        aligned_zeros(3, width),
    )
    targets, residuals, slopes = vectors[0], vectors[1], vectors[2]
    for i in range(count):
        design[0, i] = hidden[units, i] = 1.0
        targets[i] = 2 * labels[i] - 1
    for row in range(1, size):
        copy(inputs[row - 1], design[row])
    jacobian, curvature = aligned_zeros(side, width), aligned_zeros(side, side)
    factor, scratch = aligned_zeros(side, side), aligned_zeros(4, side)
    weights, trial, gradient = np.zeros(total), np.zeros(total), np.zeros(total)
    for j in range(total):
        weights[j] = (random_below(1 << 30, seed, j) / (1 << 29) - 1) * (
            0.5 if j >= units * size else (3 / size) ** 0.5
        )

    error = _evaluate(design, targets, weights, hidden, residuals)
    decay, damping, fall = 0.1, 1.0, 1.0
    for iteration in range(max_steps):
        for unit in range(units):
            for i in range(width):
                slopes[i] = weights[units * size + unit] * (1 - hidden[unit, i] ** 2)
            for row in range(size):
                for i in range(width):
                    jacobian[unit * size + row, i] = slopes[i] * design[row, i]
        for unit in range(units + 1):
            copy(hidden[unit], jacobian[units * size + unit])
        gram(jacobian, jacobian, total, curvature)
        norm = dot(weights, weights)
        if iteration:
            cholesky(curvature, decay, total, factor)
            effective = total - decay * inverse_trace(factor, total, scratch)
            previous, decay = decay, max(effective * error / ((count - effective) * norm), 1e-8)
            if effective < 1e-3 or fall + abs(decay - previous) * norm < tolerance * (error + decay * norm):
                break
        for j in range(total):
            gradient[j] = dot(residuals, jacobian[j]) - decay * weights[j]
        objective = error + decay * norm
        while damping < 1e10:
            cholesky(curvature, decay + damping, total, factor)
            copy(gradient, trial)
            solve(factor, total, trial)
            expected = dot(trial, gradient) + damping * dot(trial, trial)
            for j in range(total):
                trial[j] += weights[j]
            error = _evaluate(design, targets, trial, hidden, residuals)
            fall = objective - error - decay * dot(trial, trial)
            if fall > 0:
                damping *= max(1 / 3, 1 - (2 * fall / expected - 1) ** 3)
                break
            damping = max(4 * damping, decay / 10)
        else:
            break
        copy(trial, weights)
    return weights


def fit_network(columns: Floats, labels: Floats, seed: int, settings: SecondStepSettings) -> Parameters:
    """The trained network, with the maps of inputs and label to [−1, 1] folded into its weights."""
    low, high = columns.min(axis=1), columns.max(axis=1)
    centre, scale = (low + high) / 2, 2 / np.where(high > low, high - low, np.inf)
    units = settings.network_units
    mapped = (columns - centre[:, None]) * scale[:, None]
    weights = _train(mapped, labels, units, settings.network_tolerance, settings.network_max_steps, seed)
    hidden = weights[: -units - 1].reshape(units, -1)
    hidden_weights = hidden[:, 1:] * scale
    return {
        "hidden_weights": hidden_weights,
        "hidden_biases": hidden[:, 0] - (hidden_weights * centre).sum(axis=1),
        "weights": weights[-units - 1 : -1] / 2,
        "intercept": (weights[-1:] + 1) / 2,
    }


def predict_network(parameters: Parameters, columns: Floats) -> Floats:
    """The network's output on the scale of the label."""
    sums = (parameters["hidden_weights"][:, :, None] * columns).sum(axis=1)
    return predict_linear(parameters, np.tanh(sums + parameters["hidden_biases"][:, None]))
