"""Gaussian naive Bayes."""

import numpy as np

from twostep.arrays import Floats
from twostep.models.algorithms.matrices import weighted_sum
from twostep.models.algorithms.primitives import Parameters


def fit_naive_bayes(columns: Floats, labels: Floats) -> Parameters:
    """Each class's share, and its means and standard deviations of the inputs that vary in both classes."""
    counts = np.zeros(2)
    means, variances = np.zeros((2, 2, len(columns)))
    for label in range(2):
        members = columns.compress(labels == label, axis=1)
        counts[label] = count = members.shape[1]
        if count > 1:
            shifted = members - members[:, :1]  # so that a constant input has a variance of exactly 0
            mean = shifted.sum(axis=1) / count
            means[label] = members[:, 0] + mean
            variances[label] = np.square(shifted - mean[:, None]).sum(axis=1) / (count - 1)
    used = np.flatnonzero(variances.all(axis=0))
    return {
        "priors": counts / len(labels),
        "inputs": used,
        "means": means.take(used, axis=1),
        "deviations": np.sqrt(variances.take(used, axis=1)),
    }


def predict_naive_bayes(parameters: Parameters, columns: Floats) -> Floats:
    """The posterior probability of label 1."""
    means, deviations = parameters["means"], parameters["deviations"]
    squares = np.square(columns[parameters["inputs"]] - means[:, :, None])
    surprise = np.array([weighted_sum(0.5 / deviations[label] ** 2, squares[label]) for label in range(2)])
    surprise += np.log(deviations).sum(axis=1, keepdims=True)
    joint = parameters["priors"][:, None] * np.exp(surprise.min(axis=0) - surprise)
    posterior: Floats = joint[1] / (joint[0] + joint[1])
    return posterior
