"""Single strong features, which a kernel over thousands of features dilutes.

Each round asks which one candidate, if any, explains what the kernels and the earlier rounds leave, and adds
every candidate's effect weighted by its posterior probability. With the process's inverse covariance this is
closed-form, and so is the same choice without any one training sample.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from twostep.arrays import Floats, Ints
from twostep.models.blend.process import Process
from twostep.models.blend.views import Candidates


@dataclass(frozen=True)
class Shortlist:
    values: Floats
    """Samples × features."""
    log_priors: Floats
    sources: Ints
    """For each feature, the position of the candidates that it came from."""


def shortlist(candidates: Sequence[Candidates], process: Process, training: Ints, count: int) -> Shortlist:
    """The likeliest markers, if the inverse covariance treated all features alike."""
    evidence = []
    for group in candidates:
        scores = group.values @ _scattered(process.coefficients, training, group.values.shape[1])
        evidence.append(group.log_priors + _log_bayes_factors(scores, group.variances * process.inverse.trace()))
    sources = np.repeat(np.arange(len(candidates)), [len(part) for part in evidence])
    features = np.concatenate([np.arange(len(part)) for part in evidence])
    best = np.sort(np.argsort(-np.concatenate(evidence), kind="stable")[:count])
    picks = [(group, features[best[sources[best] == source]]) for source, group in enumerate(candidates)]
    return Shortlist(
        np.vstack([group.values[rows] for group, rows in picks]).T,
        np.concatenate([group.log_priors[rows] for group, rows in picks]),
        sources[best],
    )


def _scattered(values: Floats, positions: Ints, length: int) -> Floats:
    scattered = np.zeros(length, values.dtype)
    scattered[positions] = values
    return scattered


def _log_bayes_factors(scores: Floats, information: Floats) -> Floats:
    """Of a standard normal effect against none."""
    return np.asarray((scores**2 / (1 + information) - np.log1p(information)) / 2)


@dataclass(frozen=True)
class Markers:
    effects: Floats
    coefficients: Floats
    """Training samples × features: with these the process predicts the features themselves."""
    left_out_parts: Floats
    """Training samples × features: what each adds to a sample's prediction, chosen and fitted without it."""

    @classmethod
    def fit(cls, features: Floats, log_odds: Floats, process: Process, rounds: int) -> "Markers":
        features = features.astype(np.float32)
        coefficients = process.inverse @ features
        cross = features.T @ coefficients
        # Leaving a sample out is a rank-one downdate. The last row leaves out nobody.
        root = np.sqrt(process.inverse.diagonal())[:, None]
        downdates = np.pad(coefficients / root, ((0, 1), (0, 0)))
        errors = np.pad(process.coefficients[:, None] / root, ((0, 1), (0, 0)))
        scores = process.coefficients @ features - downdates * errors
        information = np.maximum(cross.diagonal() - downdates**2, 0)
        effects = np.zeros_like(scores)
        for _ in range(rounds):
            explained = effects @ cross - (effects * downdates).sum(axis=1, keepdims=True) * downdates
            effects += _single_effect(scores - explained, information, log_odds.astype(np.float32))
        return cls(effects[-1], coefficients, effects[:-1] * downdates[:-1] / root)

    def predict(self, features: Floats, covariance: Floats) -> Floats:
        """The effect of the part of other samples' features that the process does not already expect."""
        return features @ self.effects - covariance @ (self.coefficients @ self.effects)


def _single_effect(scores: Floats, information: Floats, log_odds: Floats) -> Floats:
    """For each row, the posterior mean of the effects if at most one of them is not zero."""
    logits = log_odds + _log_bayes_factors(scores, information)
    highest = logits.max(axis=1, keepdims=True, initial=0)
    odds = np.exp(logits - highest)
    probabilities = odds / (odds.sum(axis=1, keepdims=True) + np.exp(-highest))
    return np.asarray(probabilities * scores / (1 + information))
