"""The dual of ε-support vector regression on a centred kernel K, by coordinate descent.

    minimise ½ βᵀKβ − yᵀβ + ε‖β‖₁   subject to   |βᵢ| ≤ C and Σβ = 0

The equality is kept by an augmented Lagrangian, whose multiplier is the intercept. So a step moves one weight
and needs no search for a pair, unlike libsvm's, and the solution is the same.
"""

import math

import numpy as np

from twostep.arrays import Floats
from twostep.models.compiled import kernel


@kernel(fastmath=True)
def solve_path(
    gram: Floats, response: Floats, costs: Floats, epsilons: Floats, tolerance: float, max_sweeps: int
) -> tuple[Floats, Floats]:
    """Weights (models × lines) and intercepts. A model starts from the one before if that has its ε and a lower C."""
    lines = len(response)
    weights, intercepts = np.zeros((len(costs), lines)), np.zeros(len(costs))
    residuals = np.empty(lines, dtype=np.float32)
    for model in range(len(costs)):
        if model and epsilons[model] == epsilons[model - 1] and costs[model] >= costs[model - 1]:
            start = intercepts[model - 1]
            for line in range(lines):
                weights[model, line] = weights[model - 1, line]
        else:
            start = 0.0
            for line in range(lines):
                residuals[line] = response[line]
        intercepts[model] = _descend(
            gram, residuals, weights[model], start, costs[model], epsilons[model], tolerance, max_sweeps
        )
    return weights, intercepts


@kernel(fastmath=True)
def _descend(
    gram: Floats,
    residuals: Floats,
    weights: Floats,
    intercept: float,
    cost: float,
    epsilon: float,
    tolerance: float,
    max_sweeps: int,
) -> float:
    """Updates `weights` and `residuals` (y − Kβ) in place, and returns the intercept."""
    lines = len(weights)
    total, trace = 0.0, 0.0
    for line in range(lines):
        total += weights[line]
        trace += gram[line, line]
    # The penalty on Σβ sets only the pace. It must be felt when few weights are free, or when C is tiny.
    stiffness = max(0.1 * trace, 1 / cost) / lines
    line, stride = 0, 0
    for _ in range(max_sweeps):
        stride = _next_stride(stride, lines)
        violation = 0.0
        for _ in range(lines):
            line = line + stride - (lines if line + stride >= lines else 0)
            curvature = gram[line, line] + stiffness
            pull = residuals[line] - intercept - stiffness * total + curvature * weights[line]
            unbounded = (max(pull - epsilon, 0.0) + min(pull + epsilon, 0.0)) / curvature
            step = min(max(unbounded, -cost), cost) - weights[line]
            if abs(step) > 1e-9 * cost:
                violation = max(violation, curvature * abs(unbounded - weights[line]))
                weights[line] += step
                total += step
                short_step = np.float32(step)
                for other in range(lines):
                    residuals[other] -= short_step * gram[line, other]
        intercept += stiffness * total
        if max(violation, stiffness * abs(total)) < tolerance:
            break
    return intercept


@kernel()
def _next_stride(stride: int, lines: int) -> int:
    """A stride that visits every line. A new order in each sweep converges far faster than a fixed one."""
    stride = (stride + int(0.618 * lines)) % lines
    while math.gcd(stride, lines) != 1:
        stride = (stride + 1) % lines
    return stride
