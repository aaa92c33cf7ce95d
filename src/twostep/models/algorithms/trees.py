"""Ensembles of regression trees: how they are stored, and how they score samples.

An ensemble is one table of nodes, tree after tree. A sample goes to a node's `left` child if its input is at
most the threshold, and else to the node after that child. A leaf's input is −1. A score is a sum of leaves.
"""

from typing import NamedTuple

import numpy as np

from twostep.arrays import Floats, Ints
from twostep.models.algorithms.primitives import Parameters, allocating, entry, inner


class Nodes(NamedTuple):
    """An ensemble. `starts` has each tree's first node, and then the number of nodes."""

    starts: Ints
    inputs: Ints
    left: Ints
    thresholds: Floats
    values: Floats
    gains: Floats


@allocating
def empty_nodes(trees: int, capacity: int) -> Nodes:
    """Room for `capacity` nodes."""
    starts, inputs, left = (
        np.zeros(trees + 1, np.int32),
        np.zeros(capacity, np.int32),
        np.zeros(capacity, np.int32),
    )
    return Nodes(starts, inputs, left, np.zeros(capacity), np.zeros(capacity), np.zeros(capacity))


def trimmed(nodes: Nodes) -> Parameters:
    """The stored form: the nodes in use."""
    used = nodes.starts[-1]
    return {name: array if name == "starts" else array[:used].copy() for name, array in nodes._asdict().items()}


def as_nodes(parameters: Parameters) -> Nodes:
    """The stored form as kernels take it."""
    return Nodes(*[parameters[name] for name in Nodes._fields])


@inner
def midpoint(below: float, above: float) -> float:
    """A threshold that parts the two values, even if they are neighbouring floats."""
    middle = (below + above) / 2
    return middle if middle < above else below


@inner
def add_tree(nodes: Nodes, tree: int, columns: Floats, places: Ints, scores: Floats) -> None:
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
        add_tree(nodes, tree, columns, places, scores)
    return scores


def predict_trees(parameters: Parameters, columns: Floats) -> Floats:
    """The sum of the leaves that each sample reaches."""
    return _sum_trees(as_nodes(parameters), columns)


def impurity_importance(parameters: Parameters, columns: Floats) -> Floats:
    """The fall in mean squared error, summed over each input's splits."""
    gains = np.bincount(parameters["inputs"] + 1, parameters["gains"], minlength=len(columns) + 1)
    return gains[1:].astype(float)
