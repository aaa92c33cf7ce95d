"""Regression trees: bagged stumps, boosted stumps and the random forest.

An ensemble is one table of nodes, a tree after the other. A sample goes to a node's `left` child if its input is
at most the threshold, and else to the node after that child. A leaf's input is −1. A score is a sum of leaves.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from twostep.arrays import Floats, Ints
from twostep.models.algorithms.model import Parameters
from twostep.models.algorithms.primitives import allocating, entry, inner, random_below
from twostep.settings.second_step import SecondStepSettings

# A tally holds a number of samples in its low half and how many have label 1 in its high half: one sum for both.
_HALF = 32
_LOW = (1 << _HALF) - 1
# Gains closer than this share are tied, and the first split wins whatever the rounding.
_TIE = 1 + 1e-12


class Nodes(NamedTuple):
    """An ensemble. `starts` has each tree's first node, and then the number of nodes."""

    starts: Ints
    inputs: Ints
    left: Ints
    thresholds: Floats
    values: Floats
    gains: Floats


@allocating
def _empty_nodes(trees: int, capacity: int) -> Nodes:
    starts, inputs, left = (
        np.zeros(trees + 1, np.int32),
        np.zeros(capacity, np.int32),
        np.zeros(capacity, np.int32),
    )
    return Nodes(starts, inputs, left, np.zeros(capacity), np.zeros(capacity), np.zeros(capacity))


@inner
def _midpoint(below: float, above: float) -> float:
    middle = (below + above) / 2
    return middle if middle < above else below


@allocating
def _rank(columns: Floats, order: Ints) -> tuple[Ints, Floats]:
    """Each sample's rank among the distinct values of each input, and those values."""
    ranks, levels = np.zeros(columns.shape, np.uint32), np.zeros(columns.shape)
    for column in range(len(columns)):
        rank = 0
        levels[column, 0] = columns[column, order[column, 0]]
        for i in range(columns.shape[1]):
            value = columns[column, order[column, i]]
            rank += value > levels[column, rank]
            ranks[column, order[column, i]], levels[column, rank] = rank, value
    return ranks, levels


@entry
def draw_bootstraps(trees: int, count: int, seed: int) -> Ints:
    """How often each tree draws each sample."""
    draws, chosen = np.zeros((trees, count), np.uint32), np.zeros(count, np.uint32)
    for tree in range(trees):
        for i in range(count):
            chosen[i] = random_below(count, seed, tree * count + i)
        for i in range(count):
            draws[tree, chosen[i]] += 1
    return draws


@inner
def _best_split(
    ranks: Ints, members: Ints, tallies: Ints, total: int, min_leaf: int, histogram: Ints, occupied: Ints
) -> tuple[float, int, int, int]:
    """The gain (−1 for a constant input), the ranks on both sides of the cut, and the left side's tally.

    `occupied` has a bit per rank, so that a small node need not visit the whole histogram. Both are left as zeros.
    """
    for sample in members:
        rank = ranks[sample]
        histogram[rank] += tallies[sample]
        occupied[rank >> 6] |= 1 << (rank & 63)
    count, positives = total & _LOW, total >> _HALF
    best_contrast, best_balance = 0.0, 1.0
    best_below = best_above = best_tally = tally = below = levels = 0
    for word in range(len(occupied)):
        bits, occupied[word] = occupied[word], 0
        while bits:
            above = 64 * word + trailing_zeros(bits)
            bits &= bits - 1
            left = tally & _LOW
            contrast = float((tally >> _HALF) * count - positives * left) ** 2
            balance = float(left * (count - left))
            if contrast * best_balance > best_contrast * balance and min_leaf <= left <= count - min_leaf:
                best_contrast, best_balance = contrast, balance
                best_below, best_above, best_tally = below, above, tally
            tally += histogram[np.uint64(above)]
            histogram[np.uint64(above)] = 0
            below = above
            levels += 1
    gain = best_contrast / (best_balance * count) if levels > 1 else -1.0
    return gain, best_below, best_above, best_tally


@entry
def grow_trees(
    columns: Floats,
    order: Ints,
    labels: Floats,
    draws: Ints,
    tries: int,
    min_leaf: int,
    max_nodes: int,
    seed: int,
) -> Nodes:
    """One tree for each row of `draws`, breadth first. `order` sorts each input."""
    (width, count), trees = columns.shape, len(draws)
    ranks, levels = _rank(columns, order)
    nodes = _empty_nodes(trees, trees * max_nodes)
    members, spare = np.zeros(count, np.uint32), np.zeros(count, np.uint32)
    tallies, histogram, occupied = (
        np.zeros(count, np.int64),
        np.zeros(count, np.int64),
        np.zeros(count // 64 + 1, np.int64),
    )
    firsts, ends, totals = (
        np.zeros(max_nodes, np.int64),
        np.zeros(max_nodes, np.int64),
        np.zeros(max_nodes, np.int64),
    )
    candidates = np.arange(width)
    position = trees * count  # in the random stream, after the bootstraps

    for tree in range(trees):
        root, made = nodes.starts[tree], 1
        total = size = 0
        for i in range(count):
            tallies[i] = draws[tree, i] * (1 + (np.int64(labels[i]) << _HALF))
            total += tallies[i]
        for i in range(count):
            members[np.uint64(size)] = i
            size += tallies[i] > 0
        ends[0], totals[0] = size, total
        for node in range(max_nodes):
            if node == made:
                break
            total, own = totals[node], members[firsts[node] : ends[node]]
            size, positives = total & _LOW, total >> _HALF
            nodes.inputs[root + node], nodes.values[root + node] = -1, positives / (size * trees)
            if made + 2 > max_nodes or size < 2 * min_leaf or positives == 0 or positives == size:
                continue
            best, best_column = (-1.0, 0, 0, 0), 0
            for tried in range(width):
                if tried >= tries and best[0] >= 0:  # go on while all inputs tried were constant
                    break
                other = tried + random_below(width - tried, seed, position)
                position += 1
                candidates[tried], candidates[other] = candidates[other], candidates[tried]
                split = _best_split(
                    ranks[candidates[tried]], own, tallies, total, min_leaf, histogram, occupied
                )
                if split[0] > best[0]:
                    best, best_column = split, candidates[tried]
            gain, below, above, left_total = best
            if gain <= 0:
                continue
            nodes.inputs[root + node], nodes.left[root + node] = best_column, root + made
            nodes.thresholds[root + node] = _midpoint(levels[best_column, below], levels[best_column, above])
            nodes.gains[root + node] = gain / (count * trees)
            totals[made], totals[made + 1] = left_total, total - left_total
            if made + 4 <= max_nodes:
                middle = firsts[node] + _partition(own, ranks[best_column], below, spare)
                firsts[made], ends[made], firsts[made + 1], ends[made + 1] = (
                    firsts[node],
                    middle,
                    middle,
                    ends[node],
                )
            made += 2
        nodes.starts[tree + 1] = root + made
    return nodes


@inner
def _partition(members: Ints, ranks: Ints, last_left: int, spare: Ints) -> int:
    """Move the members that go left to the front, and count them. There is no branch to mispredict."""
    left = 0
    for i in range(len(members)):
        sample = members[i]
        members[np.uint64(left)] = spare[np.uint64(i - left)] = sample
        left += ranks[sample] <= last_left
    right = members[left:]
    for i in range(len(right)):
        right[i] = spare[i]
    return left


@entry
def _boost(columns: Floats, order: Ints, labels: Floats, stumps: int, rate: float, min_leaf: int) -> Nodes:
    width, count = columns.shape
    nodes = _empty_nodes(stumps + 1, 3 * stumps + 1)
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
        threshold = _midpoint(values[order[best_column, left - 1]], values[order[best_column, left]])
        low, high = rate * best_sum / left, -rate * best_sum / (count - left)
        for i in range(count):
            residuals[i] -= low if values[i] <= threshold else high
        nodes.left[root], nodes.thresholds[root], nodes.gains[root] = root + 1, threshold, to_beat / count
        nodes.inputs[root + 1] = nodes.inputs[root + 2] = -1
        nodes.values[root + 1], nodes.values[root + 2] = low, high
        nodes.starts[stump + 1] = root + 3
    return nodes


@inner
def _add_tree(nodes: Nodes, tree: int, columns: Floats, places: Ints, scores: Floats) -> None:
    """Add a tree's leaves to the scores. All samples pass each node together, which vectorises."""
    for i in range(len(scores)):
        places[i] = nodes.starts[tree]
    for node in range(nodes.starts[tree], nodes.starts[tree + 1]):
        if nodes.inputs[node] >= 0:
            values, threshold, jump = (
                columns[nodes.inputs[node]],
                nodes.thresholds[node],
                nodes.left[node] - node,
            )
            for i in range(len(scores)):
                places[i] += (places[i] == node) * (jump + (values[i] > threshold))
    for i in range(len(scores)):
        scores[i] += nodes.values[np.uint64(places[i])]


@entry
def _sum_trees(nodes: Nodes, columns: Floats) -> Floats:
    scores, places = np.zeros(columns.shape[1]), np.zeros(columns.shape[1], np.int64)
    for tree in range(len(nodes.starts) - 1):
        _add_tree(nodes, tree, columns, places, scores)
    return scores


@entry
def _permutation_errors(nodes: Nodes, columns: Floats, labels: Floats, draws: Ints, seed: int) -> Floats:
    (width, count), trees = columns.shape, len(draws)
    increases, unseen, places = np.zeros(width), np.zeros(count, np.int64), np.zeros(count, np.int64)
    shuffled, scores = np.zeros(columns.shape), np.zeros(count)
    position = -1  # backwards in the random stream, away from the draws that grew the trees
    for tree in range(trees):
        size = 0
        for i in range(count):
            unseen[size] = i
            size += draws[tree, i] == 0
        used = np.zeros(width, np.int64)
        for node in range(nodes.starts[tree], nodes.starts[tree + 1]):
            if nodes.inputs[node] >= 0:
                used[nodes.inputs[node]] = 1
        for column in range(width):
            for i in range(size * used[column]):
                shuffled[column, i] = columns[column, unseen[i]]
        intact = 0.0
        for column in range(-1, width):
            if column >= 0:
                if not used[column]:
                    continue
                for i in range(1, size):
                    position -= 1
                    other = random_below(i + 1, seed, position)
                    shuffled[column, i], shuffled[column, other] = (
                        shuffled[column, other],
                        shuffled[column, i],
                    )
            _add_tree(nodes, tree, shuffled, places, scores[:size])
            error = 0.0
            for i in range(size):
                error += (trees * scores[i] - labels[unseen[i]]) ** 2 / size
                scores[i] = 0.0
            if column < 0:
                intact = error
            else:
                increases[column] += (error - intact) / trees
                for i in range(size):
                    shuffled[column, i] = columns[column, unseen[i]]
    return increases


def _trimmed(nodes: Nodes) -> Parameters:
    used = nodes.starts[-1]
    return {
        name: array if name == "starts" else array[:used].copy() for name, array in nodes._asdict().items()
    }


def _fit_on_bootstraps(
    columns: Floats, labels: Floats, seed: int, trees: int, min_leaf: int, max_leaves: int, divisor: int
) -> Parameters:
    draws = draw_bootstraps(trees, len(labels), seed)
    tries = -(-len(columns) // divisor)
    return _trimmed(
        grow_trees(columns, columns.argsort(), labels, draws, tries, min_leaf, 2 * max_leaves - 1, seed)
    )


def fit_bagged_trees(columns: Floats, labels: Floats, seed: int, settings: SecondStepSettings) -> Parameters:
    """The mean of stumps on bootstrap samples."""
    return _fit_on_bootstraps(
        columns, labels, seed, settings.bagged_stumps, settings.stump_min_leaf, 2, settings.tree_input_divisor
    )


def fit_forest(columns: Floats, labels: Floats, seed: int, settings: SecondStepSettings) -> Parameters:
    """The mean of fully grown trees on bootstrap samples."""
    min_leaf = settings.forest_min_leaf
    max_leaves = max(len(labels) // min_leaf, 1)
    return _fit_on_bootstraps(
        columns, labels, seed, settings.forest_trees, min_leaf, max_leaves, settings.tree_input_divisor
    )


def fit_boosted_trees(columns: Floats, labels: Floats, settings: SecondStepSettings) -> Parameters:
    """The mean label as a first tree, then stumps that each fit the residuals of the trees before them."""
    order = columns.argsort(kind="stable")  # ties decide the order of sums
    rate = float(settings.boosting_rate)
    return _trimmed(_boost(columns, order, labels, settings.boosted_stumps, rate, settings.stump_min_leaf))


def predict_trees(parameters: Parameters, columns: Floats) -> Floats:
    """The sum of the leaves that each sample reaches."""
    return _sum_trees(Nodes(**parameters), columns)


def impurity_importance(parameters: Parameters, columns: Floats) -> Floats:
    """The fall in mean squared error, summed over each input's splits."""
    gains = np.bincount(parameters["inputs"] + 1, parameters["gains"], minlength=len(columns) + 1)
    return gains[1:].astype(float)


def permutation_importance(parameters: Parameters, columns: Floats, labels: Floats, seed: int) -> Floats:
    """The mean rise in a tree's out-of-bag squared error when an input is shuffled."""
    draws = draw_bootstraps(len(parameters["starts"]) - 1, len(labels), seed)
    return _permutation_errors(Nodes(**parameters), columns, labels, draws, seed)
