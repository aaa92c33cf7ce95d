"""One layer of tanh units, trained by Levenberg–Marquardt with MacKay's Bayesian regularisation.

The objective is the summed squared error plus decay · ‖weights‖², where the decay is MacKay's α/β.
"""

import math

import numpy as np

from twostep.arrays import Floats
from twostep.models.algorithms.linear import predict_linear
from twostep.models.algorithms.matrices import add_scaled, copy, dot, weighted_sum
from twostep.models.algorithms.network_derivatives import (
    Pass,
    System,
    divide,
    effective_weights,
    evaluate,
    factorise,
    find_downhill,
    linearise,
    prepare,
)
from twostep.models.algorithms.primitives import Parameters, aligned_zeros, entry, inner, random_below
from twostep.settings.second_step import SecondStepSettings

_MAX_DAMPING = 1e10
_MIN_DECAY = 1e-8  # keeps the system solvable when the labels can be fitted exactly
_MAX_REFINEMENTS = 24


@inner
def _refine(
    weights: Floats,
    decay: float,
    damping: float,
    objective: float,
    enough: float,
    limit: int,
    state: Pass,
    system: System,
    vectors: Floats,
    history: Floats,
) -> float:
    """Follow a Levenberg–Marquardt step with L-BFGS steps that reuse its factor, and return the objective.

    Labels are noisy, so the Gauss–Newton matrix misses much of the curvature, and alone needs ten times
    the factorisations to reach the same minimum. On entry `vectors` holds that step and its gradient.
    A row of `history` is a past step or the gradient's turn over it, then one number: their inner product,
    or the step's share in the direction being built. It ends when a step gains less than `enough`.
    """
    step, downhill, trial = vectors[0], vectors[1], vectors[2]
    total = len(weights)
    moves, turns = history[:_MAX_REFINEMENTS], history[_MAX_REFINEMENTS:]
    kept = 0
    for _ in range(limit):
        copy(step, moves[kept])
        copy(downhill, turns[kept])
        find_downhill(weights, decay, state, downhill)
        add_scaled(-1.0, downhill, turns[kept, :total])
        moves[kept, total] = dot(step, turns[kept])
        kept += moves[kept, total] > 0

        copy(downhill, step)
        for past in range(kept - 1, -1, -1):
            turns[past, total] = dot(step, moves[past]) / moves[past, total]
            add_scaled(-turns[past, total], turns[past], step)
        divide(system, decay + damping, step)
        for past in range(kept):
            add_scaled(turns[past, total] - dot(step, turns[past]) / moves[past, total], moves[past], step)

        while True:
            copy(weights, trial)
            add_scaled(1.0, step, trial)
            fall = objective - evaluate(trial, state) - decay * dot(trial, trial)
            if fall >= 0 or not dot(step, downhill) > enough:
                break
            for j in range(total):
                step[j] *= 0.3
        if not fall >= 0:
            evaluate(weights, state)
            break
        copy(trial, weights)
        objective -= fall
        if fall < enough:
            break
        enough += fall / 100
    return objective


@entry
def train(
    inputs: Floats, labels: Floats, units: int, decay: float, tolerance: float, max_steps: int, seed: int
) -> tuple[Floats, float, int]:
    """The weights for inputs in [−1, 1], the final decay, and the number of steps taken."""
    state, system = prepare(inputs, labels, units)
    size, count, total = len(state.design), len(labels), system.weight_count
    weights, vectors, history = np.zeros(total), aligned_zeros(3, total), aligned_zeros(2 * _MAX_REFINEMENTS, total + 1)
    step, downhill, trial = vectors[0], vectors[1], vectors[2]
    for j in range(total):  # weighted sums start where tanh is neither linear nor flat
        reach = math.sqrt(3 / size) if j < units * size else 0.5
        weights[j] = reach * (random_below(1 << 30, seed, j) / (1 << 29) - 1)

    evaluate(weights, state)
    damping, fall, steps = 1.0, 0.0, 0
    while steps < max_steps:
        linearise(state, system)
        error, norm = dot(state.residuals, state.residuals), dot(weights, weights)
        if steps:
            factorise(system, decay)
            effective = effective_weights(system, decay)
            if error < tolerance * count or not tolerance < effective < count:
                break  # the labels are fitted exactly, or not at all
            previous, decay = decay, max(effective * error / ((count - effective) * norm), _MIN_DECAY)
            if fall + abs(decay - previous) * norm < tolerance * (error + decay * norm):
                break
        objective = error + decay * norm
        find_downhill(weights, decay, state, downhill)
        while True:
            factorise(system, decay + damping)
            copy(downhill, step)
            divide(system, decay + damping, step)
            copy(weights, trial)
            add_scaled(1.0, step, trial)
            fall = objective - evaluate(trial, state) - decay * dot(trial, trial)
            if fall > 0:
                break
            damping = max(4 * damping, decay / 10)
            if damping > _MAX_DAMPING:
                return weights, decay, steps
        copy(trial, weights)
        expected = dot(step, downhill) + damping * dot(step, step)
        # Few refinements at first: the decay must settle before the weights fit the noise.
        limit, enough = min(4 * steps, _MAX_REFINEMENTS), max(fall, tolerance * objective) / 100
        reached = _refine(weights, decay, damping, objective - fall, enough, limit, state, system, vectors, history)
        damping *= max(1 / 3, 1 - (2 * fall / expected - 1) ** 3)  # Nielsen's rule
        fall = objective - reached
        steps += 1
    return weights, decay, steps


def fit_network(columns: Floats, labels: Floats, seed: int, settings: SecondStepSettings) -> Parameters:
    """The trained network, with the maps of inputs and label to [−1, 1] folded into its weights."""
    low, high = columns.min(axis=1), columns.max(axis=1)
    centre, scale = (low + high) / 2, 2 / np.where(high > low, high - low, np.inf)
    units, tolerance = settings.network_units, settings.network_tolerance
    mapped = (columns - centre[:, None]) * scale[:, None]
    decay = float(settings.network_first_decay)
    weights = train(mapped, labels, units, decay, tolerance, settings.network_max_steps, seed)[0]
    hidden, output = weights[: -units - 1].reshape(units, -1), weights[-units - 1 : -1]
    parameters = {
        "hidden_weights": hidden[:, 1:] * scale,
        "hidden_biases": hidden[:, 0] - (hidden[:, 1:] * scale * centre).sum(axis=1),
        "weights": output / 2,
        "intercept": (weights[-1:] + 1) / 2,
    }
    # Without a signal the weights only approach 0, and scaling the scores would blow up what is left.
    if np.abs(output[:, None] * hidden[:, 1:]).sum() < math.sqrt(tolerance) or labels.min() == labels.max():
        parameters |= {"weights": np.zeros(units), "intercept": labels.mean(keepdims=True)}
    return parameters


def predict_network(parameters: Parameters, columns: Floats) -> Floats:
    """The network's output on the scale of the label."""
    sums = np.array([weighted_sum(weights, columns) for weights in parameters["hidden_weights"]])
    return predict_linear(parameters, np.tanh(sums + parameters["hidden_biases"][:, None]))
