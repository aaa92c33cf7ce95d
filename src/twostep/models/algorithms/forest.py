"""Trees on bootstrap samples: bagged stumps and the random forest."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from twostep.arrays import Floats, Ints
from twostep.models.algorithms.primitives import Parameters, allocating, entry, inner, random_below
from twostep.models.algorithms.trees import Nodes, add_tree, as_nodes, empty_nodes, midpoint, trimmed
from twostep.settings.second_step import SecondStepSettings

# A tally counts samples in its low half and those with label 1 in its high half: one sum for both.
_HALF = 32
_LOW = (1 << _HALF) - 1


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
    """The gain (−1 for a constant input), the ranks on both sides of the cut, and the left tally.

    `occupied` has a bit per rank, so a small node skips most of the histogram. Both are left as zeros.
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
            above = 64 * word + trailing_zeros(bits)  # type: ignore[call-arg]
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
def _grow_trees(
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
    nodes = empty_nodes(trees, trees * max_nodes)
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
                split = _best_split(ranks[candidates[tried]], own, tallies, total, min_leaf, histogram, occupied)
                if split[0] > best[0]:
                    best, best_column = split, candidates[tried]
            gain, below, above, left_total = best
            if gain <= 0:
                continue
            nodes.inputs[root + node], nodes.left[root + node] = best_column, root + made
            nodes.thresholds[root + node] = midpoint(levels[best_column, below], levels[best_column, above])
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
            add_tree(nodes, tree, shuffled, places, scores[:size])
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


def _fit_on_bootstraps(
    columns: Floats, labels: Floats, seed: int, trees: int, min_leaf: int, max_leaves: int, divisor: int
) -> Parameters:
    draws = draw_bootstraps(trees, len(labels), seed)
    tries = -(-len(columns) // divisor)
    return trimmed(_grow_trees(columns, columns.argsort(), labels, draws, tries, min_leaf, 2 * max_leaves - 1, seed))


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


def permutation_importance(parameters: Parameters, columns: Floats, labels: Floats, seed: int) -> Floats:
    """The mean rise in a tree's out-of-bag squared error when an input is shuffled."""
    draws = draw_bootstraps(len(parameters["starts"]) - 1, len(labels), seed)
    return _permutation_errors(as_nodes(parameters), columns, labels, draws, seed)
