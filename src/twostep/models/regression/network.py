"""A network with one hidden layer and dropout, trained without touching the genes.

Gradient descent moves the input weights only within the span of the training lines. So each step changes the hidden
units' inputs by the Gram matrix times the gradient with respect to those inputs, and the weights are never formed.
"""

from collections.abc import Sequence

import numpy as np

from twostep.arrays import Floats, Ints
from twostep.models.regression.problem import Problem
from twostep.settings.cytotoxic import NetworkSettings


def predict_network(problem: Problem, settings: NetworkSettings, seed: int) -> Floats:
    random, units, lines = np.random.default_rng(seed), settings.hidden_units, len(problem.response)
    # The Frobenius norm bounds the curvature, so that one learning rate suits any set of genes.
    gram = problem.gram * np.float32(lines / np.linalg.norm(problem.gram[:lines]))
    input_weights = random.standard_normal((units, len(problem.features)), dtype=np.float32)
    inputs = input_weights @ problem.features * (settings.initial_scale / problem.total_variance**0.5)
    output_weights = random.standard_normal(units, dtype=np.float32) / units**0.5
    draws = random.random((settings.max_epochs, units, lines), dtype=np.float32)

    def run(fitted: Ints, others: Ints, dropouts: Sequence[float], epochs: int) -> Floats:
        both = np.concatenate([fitted, others])
        return train(
            gram[both][:, fitted],
            problem.response[fitted],
            inputs[:, both],
            output_weights,
            dropouts,
            draws[:epochs, :, : len(fitted)],
            settings,
        )

    errors = np.zeros((settings.max_epochs, len(settings.dropouts)))
    for fitted, judged in problem.tuning:
        predicted = run(fitted, judged, settings.dropouts, settings.max_epochs)
        errors += ((predicted - problem.response[judged]) ** 2).sum(axis=-1)
    last_epoch, best = np.unravel_index(errors.argmin(), errors.shape)
    final = run(problem.training, problem.test, [settings.dropouts[best]], int(last_epoch) + 1)
    return np.asarray(final[-1, 0])


def train(
    gram: Floats,
    response: Floats,
    inputs: Floats,
    output_weights: Floats,
    dropouts: Sequence[float],
    draws: Floats,
    settings: NetworkSettings,
) -> Floats:
    """Epochs × dropout rates × other lines: the predictions after each step, for all rates at once.

    `gram` is (fitted, then other lines) × fitted lines, and `inputs` is units × the same lines, before training.
    In an epoch, a unit is dropped for a line when its draw (epochs × units × fitted lines) is below the rate.
    """
    lines, target = len(response), response.astype(np.float32)
    rates = np.array(dropouts, dtype=np.float32)[:, None, None]
    spread = np.ascontiguousarray(gram.T + 1)  # the 1 trains the hidden units' biases
    inputs = np.tile(inputs, (len(rates), 1, 1))
    weights = np.tile(output_weights, (len(rates), 1, 1))
    bias = np.zeros((len(rates), 1, 1), dtype=np.float32)
    input_step = np.zeros((*inputs.shape[:2], lines), dtype=np.float32)
    weight_step, bias_step = np.zeros_like(weights), np.zeros_like(bias)
    activity, predictions = np.tanh(inputs), []
    for draw in draws:
        kept = (draw >= rates) * (1 / (1 - rates))
        passed = activity[..., :lines] * kept
        descent = (target - weights @ passed - bias) * (settings.learning_rate / lines)
        slopes = kept - passed * activity[..., :lines]
        input_step = settings.momentum * input_step + slopes * descent * weights.mT
        weight_step = settings.momentum * weight_step + descent @ passed.mT
        bias_step = settings.momentum * bias_step + descent.sum(axis=-1, keepdims=True)
        inputs += (input_step.reshape(-1, lines) @ spread).reshape(inputs.shape)
        weights += weight_step
        bias += bias_step
        activity = np.tanh(inputs)
        predictions.append((weights @ activity[..., lines:] + bias)[:, 0])
    return np.array(predictions)
