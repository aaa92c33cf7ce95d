"""How well a set of features sorts lines by histotype."""

import numpy as np
from scipy import linalg, stats
from sklearn.cluster import KMeans

from twostep.arrays import Floats, Ints

JITTER = 1e-4  # makes a float32 Gram matrix positive definite, and adds the same to every squared distance


def cluster_entropy(gram: Floats, histotype: Ints, seed: int) -> float:
    """The entropy of histotype within k-means clusters, with k the number of histotypes."""
    # The Cholesky factor keeps all distances between lines, in as many dimensions as there are lines.
    points = linalg.cholesky(gram + JITTER * np.eye(len(gram)), lower=True).astype(np.float32)
    k_means = KMeans(len(np.unique(histotype)), n_init=1, random_state=seed % 2**32)
    return mean_entropy(k_means.fit_predict(points), histotype)


def mean_entropy(cluster: Ints, histotype: Ints) -> float:
    """The size-weighted mean over clusters of the Shannon entropy of histotype, in nats."""
    counts = stats.contingency.crosstab(cluster, histotype).count
    return float(np.average(stats.entropy(counts, axis=1), weights=counts.sum(axis=1)))
