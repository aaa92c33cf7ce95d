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
from twostep.models.algorithms.matrices import combine_rows, dot, weighted_gram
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


class _Problem(NamedTuple):
    """Standardised training samples, and room to solve for them."""

    design: Floats
    labels: Floats
    per_sample: Floats
    per_coefficient: Floats
    weighted: Floats
    hessian: Floats
    quadratic: Floats
    active: Ints


@allocating
def _split(columns: Floats, labels: Floats, folds: Ints, fold: int) -> tuple[_Problem, Floats, Floats]:
    """A fold's training samples, their scaling, and its held-out samples times the sign of their label."""
    size, count = len(columns) + 1, len(labels)
    samples, kept = np.arange(count), 0
    for i in range(count):
        samples[kept] = i
        kept += folds[i] != fold
    side, width = padded(size), padded(kept)
    problem = _Problem(
        design=aligned_zeros(side, width),
        labels=np.zeros(width),
        per_sample=aligned_zeros(3, width),
        per_coefficient=aligned_zeros(2, size),
        weighted=aligned_zeros(side, width),
        hessian=aligned_zeros(side, side),
        quadratic=aligned_zeros(quadratic_scratch_rows(side), side),
        active=np.arange(size),
    )
    scaling, held_out = aligned_zeros(2, size), aligned_zeros(size, count - kept)
    standardise(columns, samples[:kept], problem.design, scaling)
    for i in range(kept):
        problem.labels[i] = labels[samples[i]]
    left_out = 0
    for i in range(count):
        if folds[i] == fold:
            sign = held_out[0, left_out] = 2 * labels[i] - 1
            for j in range(len(columns)):
                held_out[j + 1, left_out] = sign * (columns[j, i] - scaling[0, j]) * scaling[1, j]
            left_out += 1
    return problem, scaling, held_out


@inner
def _newton(problem: _Problem, l1: float, l2: float, tolerance: float, coefficients: Floats) -> None:
    """Move `coefficients` to the minimum of the summed log loss plus the elastic net."""
    size, design, labels = len(coefficients), problem.design, problem.labels
    logits, residuals, variances = problem.per_sample[0], problem.per_sample[1], problem.per_sample[2]
    slope, step = problem.per_coefficient[0], problem.per_coefficient[1]
    for _ in range(_MAX_NEWTON_STEPS):
        combine_rows(design, coefficients, logits)
        for i in range(len(logits)):
            odds_against = exp(-logits[i])
            probability = 1 / (1 + odds_against)
            residuals[i] = labels[i] - probability
            variances[i] = probability * probability * odds_against
        weighted_gram(design, variances, size, problem.weighted, problem.hessian)
        for j in range(size):
            slope[j] = dot(residuals, design[j])
            step[j] = coefficients[j]
        minimise_quadratic(problem.hessian, slope, l1, l2, coefficients, problem.quadratic, problem.active)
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
def _extrapolate(solutions: Floats, place: int, ratio: float) -> None:
    """Guess a solution by the parabola in λ through the last three, so that one Newton step mostly does."""
    for j in range(solutions.shape[1]):
        last, second, third = (
            solutions[max(place - 1, 0), j],
            solutions[max(place - 2, 0), j],
            solutions[max(place - 3, 0), j],
        )
        change = (ratio + ratio**2) * (last - second) - ratio**3 * (second - third)
        solutions[place, j] = last + change if last != 0 else 0.0


@inner
def _within_one_standard_error(deviances: Floats, sizes: Ints, count: int, means: Floats) -> int:
    """Fill in each λ's mean deviance, and return the first within one standard error of the least."""
    best = 0
    for place in range(len(means)):
        for fold in range(len(sizes)):
            means[place] += deviances[fold, place] / count
        if means[place] < means[best]:
            best = place
    variance = 0.0
    for fold in range(len(sizes)):
        variance += sizes[fold] * (deviances[fold, best] / sizes[fold] - means[best]) ** 2 / count
    chosen = 0
    while means[chosen] > means[best] + math.sqrt(variance / (len(sizes) - 1)):
        chosen += 1
    return chosen


@entry
def cross_validate(
    columns: Floats,
    labels: Floats,
    folds: Ints,
    sizes: Ints,
    mixing: float,
    path_end: float,
    path_length: int,
    tolerance: float,
) -> tuple[Floats, int, Floats]:
    """The coefficients, the chosen place on the path, and each λ's mean held-out deviance.

    `folds` has each sample's fold, and `sizes` each fold's number of samples.
    """
    size, count = len(columns) + 1, len(labels)
    whole, whole_scaling, _ = _split(columns, labels, folds, len(sizes))
    largest, ratio = largest_penalty(whole.design, size, labels, mixing), path_end ** (1 / (path_length - 1))
    solutions, deviances = aligned_zeros(path_length, size), aligned_zeros(len(sizes), path_length)
    for fold in range(len(sizes)):
        problem, _, held_out = _split(columns, labels, folds, fold)
        margins, penalty = np.zeros(sizes[fold]), (count - sizes[fold]) * largest
        for place in range(path_length):
            _extrapolate(solutions, place, ratio)
            _newton(problem, penalty * mixing, penalty * (1 - mixing), tolerance, solutions[place])
            combine_rows(held_out, solutions[place], margins)
            deviances[fold, place] = _deviance(margins)
            penalty *= ratio

    means = np.zeros(path_length)
    chosen = _within_one_standard_error(deviances, sizes, count, means)
    coefficients, penalty = solutions[chosen], count * largest * ratio ** float(chosen)
    _newton(whole, penalty * mixing, penalty * (1 - mixing), tolerance**2, coefficients)
    restore_scale(coefficients, whole_scaling)
    return coefficients, chosen, means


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
    folds = stratified_folds(labels, fold_count, seed)
    path = settings.path_end, settings.path_length
    coefficients, chosen, _ = cross_validate(
        columns, labels, folds, np.bincount(folds), float(mixing), *path, settings.logistic_tolerance
    )
    return as_parameters(coefficients if chosen else null_model)


def predict_logistic(parameters: Parameters, columns: Floats) -> Floats:
    """The probability of label 1."""
    return np.exp(-np.logaddexp(0, -predict_linear(parameters, columns)))
