"""The five algorithms of Jang et al., each giving scores for a design's new samples."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit
from sklearn.svm import SVC

from twostep.arrays import Floats
from twostep.models.algorithms.registry import score_subsets
from twostep.models.wide.logistic import logistic_scores
from twostep.models.wide.screening import Design
from twostep.settings.jang import WideSettings
from twostep.settings.second_step import SecondStepSettings

WIDE_ALGORITHMS = ("lasso", "elastic_net", "ridge", "random_forest", "svm")


def forest_scores(design: Design, seed: int, settings: WideSettings) -> Floats:
    """The second step's forest, trying √p features per split. On 0/1 labels its splits are Gini's."""
    forest = SecondStepSettings(
        forest_trees=settings.trees,
        forest_min_leaf=1,
        tree_input_divisor=round(math.sqrt(len(design.fitting))),
    )
    every = np.ones((1, len(design.fitting)), bool)
    # Unlike `fit`, this spares the permutation importance of thousands of features.
    scores = score_subsets("random_forest", design.fitting.T, design.labels, every, [seed], design.new.T, forest)
    return scores.ravel()


def svm_scores(design: Design, settings: WideSettings) -> Floats:
    """An RBF kernel with γ = 1/p. The margin is squashed into (0, 1), which keeps its order."""
    gamma = 1 / len(design.fitting)
    gram, new_gram = design.grams
    norms, new_norms = gram.diagonal(), np.square(design.new).sum(axis=0)
    svm = SVC(C=settings.svm_cost, kernel="precomputed")
    svm.fit(np.exp(gamma * (2 * gram - norms - norms[:, None])), design.labels)
    return np.asarray(expit(svm.decision_function(np.exp(gamma * (2 * new_gram - norms - new_norms[:, None])))))


def score_design(design: Design, inner: Sequence[tuple[Design, Floats]], seed: int, settings: WideSettings) -> Floats:
    """`WIDE_ALGORITHMS` × new samples. `inner` has each inner fold's design and held-out labels."""
    if not design.fitting.size or not design.new.size:
        return np.full((len(WIDE_ALGORITHMS), design.new.shape[1]), design.labels.mean())
    logistic = [logistic_scores(design, inner, mixing, settings) for mixing in (1, settings.elastic_net_mixing, 0)]
    return np.stack([*logistic, forest_scores(design, seed, settings), svm_scores(design, settings)])
