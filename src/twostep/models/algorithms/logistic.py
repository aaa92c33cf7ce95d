"""Penalised logistic regression, with λ chosen by cross-validation and the one-standard-error rule."""

import math
from typing import NamedTuple

import numpy as np

from twostep.arrays import Floats, Ints
from twostep.models.algorithms.linear import (
    as_parameters,
    largest_penalty,
    minimise_quadratic,
    predict_linear,
    quadratic_scratch_rows,
    restore_scale,
    standardise,
)
from twostep.models.algorithms.matrices import combine_rows, copy, dot, weighted_gram
from twostep.models.algorithms.primitives import (
    EXP_LIMIT,
    Parameters,
    aligned_zeros,
    allocating,
    entry,
    exp,
    inner,
    padded,
    random_below,
    summing,
)
from twostep.settings.second_step import SecondStepSettings

_MAX_NEWTON_STEPS = 200


class _Scratch(NamedTuple):
    per_sample: Floats
    per_coefficient: Floats
    weighted: Floats
    hessian: Floats
    quadratic: Floats
    active: Ints


@allocating
def _make_scratch(size: int, width: int) -> _Scratch:
    side = padded(size)
    return _Scratch(
        per_sample=aligned_zeros(3, width),
        per_coefficient=aligned_zeros(2, size),
        weighted=aligned_zeros(side, width),
        hessian=aligned_zeros(side, side),
        quadratic=aligned_zeros(quadratic_scratch_rows(side), side),
        active=np.arange(size),
    )


@inner
def _split(
    columns: Floats,
    labels: Floats,
    folds: Ints,
    fold: int,
    samples: Ints,
    scaling: Floats,
    design: Floats,
    targets: Floats,
    held_out: Floats,
) -> None:
    """Fill in a fold's training samples, and its held-out ones times the sign of their label."""
    kept = left_out = 0
    for i in range(len(labels)):
        samples[kept] = i
        kept += folds[i] != fold
    standardise(columns, samples[:kept], design, scaling)
    for i in range(kept):
        targets[i] = labels[samples[i]]
    for i in range(len(labels)):
        if folds[i] == fold:
            sign = held_out[0, left_out] = 2 * labels[i] - 1
            for j in range(len(columns)):
                held_out[j + 1, left_out] = sign * (columns[j, i] - scaling[0, j]) * scaling[1, j]
            left_out += 1


@inner
def _newton(
    design: Floats,
    labels: Floats,
    l1: float,
    l2: float,
    tolerance: float,
    coefficients: Floats,
    scratch: _Scratch,
) -> None:
    """Move `coefficients` to the minimum of the summed log loss plus the elastic net."""
    size = len(coefficients)
    logits, residuals, variances = scratch.per_sample[0], scratch.per_sample[1], scratch.per_sample[2]
    slope, step = scratch.per_coefficient[0], scratch.per_coefficient[1]
    for _ in range(_MAX_NEWTON_STEPS):
        combine_rows(design, coefficients, logits)
        for i in range(len(logits)):
            odds_against = exp(-logits[i])
            probability = 1 / (1 + odds_against)
            residuals[i] = labels[i] - probability
            variances[i] = probability * probability * odds_against
        weighted_gram(design, variances, size, scratch.weighted, scratch.hessian)
        for j in range(size):
            slope[j] = dot(residuals, design[j])
            step[j] = coefficients[j]
        minimise_quadratic(scratch.hessian, slope, l1, l2, coefficients, scratch.quadratic, scratch.active)
        for j in range(size):
            step[j] = coefficients[j] - step[j]
        length = math.sqrt(dot(step, step))
        if length < tolerance:
            return
        if length > 0.5:
            # Shortened like this, a step is sure to go downhill (generalised self-concordance).
            combine_rows(design, step, logits)
            reach = 1.0
            for i in range(len(logits)):
                reach = max(reach, abs(logits[i]))
            if reach > 1:
                for j in range(size):
                    coefficients[j] -= step[j] * (1 - math.log(1 + reach) / reach)


@summing
def _deviance(margins: Floats) -> float:
    """2 Σ log(1 + e^−margin), with one logarithm for as many factors below 2 as cannot overflow."""
    total = 0.0
    for start in range(0, len(margins), 1000):
        chunk = margins[start : start + 1000]
        product = 1.0
        for i in range(len(chunk)):
            product *= 1 + exp(-abs(chunk[i]))
            total += (abs(chunk[i]) - chunk[i]) / 2
        total += math.log(product)
    return 2 * total


@inner
def _next_on_path(means: Floats, errors: Floats, stride: int) -> tuple[int, int, int]:
    """The λ to try next, and the two tried ones to start from; or the chosen λ, which has been tried, thrice.

    An untried λ has an infinite mean deviance.
    """
    best = last = before_last = 0
    for index in range(1, len(means)):
        if means[index] < math.inf:
            before_last, last = last, index
            if means[index] < means[best]:
                best = index
    if last < len(means) - 1:
        return min(last + stride, len(means) - 1), before_last, last
    chosen = 0
    while means[chosen] > means[best] + errors[best]:
        chosen += 1
    left = 0
    for right in range(1, len(means)):
        if means[right] < math.inf:
            if right - left > 1 and (left == best or right in (best, chosen)):
                return (left + right) // 2, left, right
            left = right
    return chosen, chosen, chosen


@entry
def cross_validate(
    columns: Floats,
    labels: Floats,
    folds: Ints,
    sizes: Ints,
    mixing: float,
    path: Floats,
    stride: int,
    tolerance: float,
) -> tuple[Floats, int, Floats]:
    """The coefficients, the chosen place on `path` (of λ/λmax), and each λ's deviance: infinite if not tried.

    `folds` has each sample's fold, and `sizes` each fold's number of samples.
    """
    size, count = len(columns) + 1, len(labels)
    side, fold_count = padded(size), len(sizes)
    width = 0
    for fold in range(fold_count):
        width = max(width, padded(count - sizes[fold]))
    designs, targets = aligned_zeros(fold_count * side, width), aligned_zeros(fold_count, width)
    held_out, scaling = aligned_zeros(fold_count * size, count), aligned_zeros(2, size)
    samples = np.arange(count)
    for fold in range(fold_count):
        _split(
            columns,
            labels,
            folds,
            fold,
            samples,
            scaling,
            designs[fold * side :],
            targets[fold],
            held_out[fold * size :],
        )
    design, target = aligned_zeros(side, padded(count)), np.zeros(padded(count))
    _split(columns, labels, folds, fold_count, samples, scaling, design, target, held_out)
    largest = largest_penalty(design, size, labels, mixing)

    solutions, scratch = aligned_zeros(len(path) * fold_count, size), _make_scratch(size, width)
    means, errors, deviances = np.zeros(len(path)), np.zeros(len(path)), np.zeros(fold_count)
    for index in range(len(path)):
        means[index] = math.inf
    margins, coefficients = np.zeros(count), np.zeros(size)
    index = left = right = 0
    while means[index] == math.inf:
        for fold in range(fold_count):
            solution = solutions[index * fold_count + fold]
            share = (index - left) / max(right - left, 1)
            for j in range(size):
                start, end = solutions[left * fold_count + fold, j], solutions[right * fold_count + fold, j]
                solution[j] = start + share * (end - start)
            penalty = (count - sizes[fold]) * largest * path[index]
            l1, l2 = penalty * mixing, penalty * (1 - mixing)
            _newton(designs[fold * side :], targets[fold], l1, l2, tolerance, solution, scratch)
            combine_rows(held_out[fold * size :], solution, margins[: sizes[fold]])
            deviances[fold] = _deviance(margins[: sizes[fold]])
        mean = spread = 0.0
        for fold in range(fold_count):
            mean += deviances[fold] / count
        for fold in range(fold_count):
            spread += sizes[fold] * (deviances[fold] / sizes[fold] - mean) ** 2 / count
        means[index], errors[index] = mean, math.sqrt(spread / (fold_count - 1))
        index, left, right = _next_on_path(means, errors, stride)

    copy(solutions[index * fold_count], coefficients)
    penalty = count * largest * path[index]
    l1, l2 = penalty * mixing, penalty * (1 - mixing)
    _newton(design, target, l1, l2, tolerance**2, coefficients, _make_scratch(size, padded(count)))
    restore_scale(coefficients, scaling)
    return coefficients, index, means


@entry
def stratified_folds(labels: Floats, fold_count: int, seed: int) -> Ints:
    """Each sample's fold: shuffle the samples, then deal out one class after the other."""
    order, folds = np.arange(len(labels)), np.arange(len(labels))
    for i in range(1, len(labels)):
        other = random_below(i + 1, seed, i)
        order[i], order[other] = order[other], order[i]
    fold = 0
    for label in range(2):
        for sample in order:
            if labels[sample] == label:
                folds[sample] = fold
                fold = fold + 1 if fold + 1 < fold_count else 0
    return folds


def fit_logistic(columns: Floats, labels: Floats, seed: int, settings: SecondStepSettings, mixing: float) -> Parameters:
    """The model at the largest λ within one standard error of the best."""
    positives = int(np.count_nonzero(labels))
    negatives = len(labels) - positives
    null_model = np.zeros(len(columns) + 1)
    null_model[0] = (
        math.log(positives / negatives) if positives and negatives else math.copysign(EXP_LIMIT, positives - negatives)
    )
    fold_count = min(settings.logistic_folds, positives, negatives)
    if fold_count < 2:  # nothing can be validated, so nothing speaks against λmax
        return as_parameters(null_model)
    path = settings.path_end ** (np.arange(settings.path_length) / (settings.path_length - 1))
    folds = stratified_folds(labels, fold_count, seed)
    stride, tolerance = settings.path_stride, settings.logistic_tolerance
    coefficients, chosen, _ = cross_validate(
        columns, labels, folds, np.bincount(folds), float(mixing), path, stride, tolerance
    )
    return as_parameters(coefficients if chosen else null_model)


def predict_logistic(parameters: Parameters, columns: Floats) -> Floats:
    """The probability of label 1."""
    return np.exp(-np.logaddexp(0, -predict_linear(parameters, columns)))
