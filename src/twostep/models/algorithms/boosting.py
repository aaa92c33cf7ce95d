"""Least-squares boosting of stumps."""

import numpy as np

from twostep.arrays import Floats, Ints
from twostep.models.algorithms.primitives import Parameters, entry
from twostep.models.algorithms.trees import Nodes, empty_nodes, midpoint, trimmed
from twostep.settings.second_step import SecondStepSettings

# Gains closer than this factor are tied, and the first split wins whatever the rounding.
_TIE = 1 + 1e-12


@entry
def _boost(columns: Floats, order: Ints, labels: Floats, stumps: int, rate: float, min_leaf: int) -> Nodes:
    width, count = columns.shape
    nodes = empty_nodes(stumps + 1, 3 * stumps + 1)
    # The gain of a cut is its weight times the squared sum of the residuals to its left; 0 forbids the cut.
    weights, residuals = np.zeros(columns.shape), np.zeros(count)
    for column in range(width):
        for left in range(min_leaf, count - min_leaf + 1):
            if columns[column, order[column, left - 1]] < columns[column, order[column, left]]:
                weights[column, left - 1] = count / (left * (count - left))
    mean = 0.0
    for i in range(count):
        mean += labels[i]
    mean /= count
    for i in range(count):
        residuals[i] = labels[i] - mean
    nodes.inputs[0], nodes.values[0], nodes.starts[1] = -1, mean, 1

    for stump in range(1, stumps + 1):
        root = nodes.starts[stump]
        to_beat, best_sum, best_column, left = 1e-20, 0.0, -1, 0
        for column in range(width):
            total = 0.0
            for i in range(count):
                total += residuals[np.uint64(order[column, i])]
                if total * total * weights[column, i] > to_beat:
                    to_beat = total * total * weights[column, i] * _TIE
                    best_sum, best_column, left = total, column, i + 1
        nodes.inputs[root], nodes.starts[stump + 1] = best_column, root + 1
        if best_column < 0:
            continue
        values = columns[best_column]
        threshold = midpoint(values[order[best_column, left - 1]], values[order[best_column, left]])
        low, high = rate * best_sum / left, -rate * best_sum / (count - left)
        for i in range(count):
            residuals[i] -= low if values[i] <= threshold else high
        nodes.left[root], nodes.thresholds[root], nodes.gains[root] = root + 1, threshold, to_beat / count
        nodes.inputs[root + 1] = nodes.inputs[root + 2] = -1
        nodes.values[root + 1], nodes.values[root + 2] = low, high
        nodes.starts[stump + 1] = root + 3
    return nodes


def fit_boosted_trees(columns: Floats, labels: Floats, settings: SecondStepSettings) -> Parameters:
    """The mean label as a first tree, then stumps that each fit the residuals of the trees before them."""
    order = columns.argsort(kind="stable")  # ties decide the order of sums
    rate = float(settings.boosting_rate)
    return trimmed(_boost(columns, order, labels, settings.boosted_stumps, rate, settings.stump_min_leaf))
