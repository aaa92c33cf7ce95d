"""Gaussian naive Bayes. It is a few sums, which NumPy does as fast as a kernel would load."""

import numpy as np

from twostep.arrays import Floats
from twostep.models.algorithms.model import Parameters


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
        "means": means[:, used],
        "deviations": np.sqrt(variances[:, used]),
    }


def predict_naive_bayes(parameters: Parameters, columns: Floats) -> Floats:
    """The posterior probability of label 1."""
    deviations = parameters["deviations"][:, :, None]
    distances = (columns[parameters["inputs"]] - parameters["means"][:, :, None]) / deviations
    surprise = (np.square(distances) / 2 + np.log(deviations)).sum(axis=1)
    joint = parameters["priors"][:, None] * np.exp(surprise.min(axis=0) - surprise)
    posterior: Floats = joint[1] / (joint[0] + joint[1])
    return posterior
