"""Scaling, cutoffs and metrics, for many models at once: scores are models × samples."""

import numpy as np

from twostep.arrays import Floats, Mask

METRICS = ("roc_auc", "accuracy", "precision", "recall", "f1", "fdr")
CUTOFFS = (np.arange(101) / 100).astype(np.float32)
CONSTANT_SCORE = 0.5


def scale(scores: Floats, reference: Floats) -> Floats:
    """Map each model's range on the reference samples to [0, 1].

    The result is float32, as it is stored, so that metrics recomputed from the tables agree.
    """
    low, high = reference.min(axis=-1, keepdims=True), reference.max(axis=-1, keepdims=True)
    varies = high - low > 1e-12 * np.maximum(abs(low), abs(high))
    scaled = (scores - low) / np.where(varies, high - low, 1)
    return np.where(varies, scaled, CONSTANT_SCORE).astype(np.float32)


def best_cutoffs(scores: Floats, sensitive: Mask) -> Floats:
    """The first of 0, 0.01, …, 1 with the best accuracy, where a score at or above it calls sensitive."""
    nearest = np.clip(np.rint(scores * 100), 0, 100).astype(np.intp)
    cutoffs_passed = nearest + (scores >= CUTOFFS[nearest])
    width = len(CUTOFFS) + 1
    cells = cutoffs_passed + width * np.arange(len(scores))[:, None]
    worth = np.broadcast_to(np.where(sensitive, -1.0, 1.0), scores.shape)
    gained = np.bincount(cells.ravel(), worth.ravel(), minlength=width * len(scores)).reshape(-1, width)
    return np.asarray(CUTOFFS[gained.cumsum(axis=1)[:, :-1].argmax(axis=1)])


def roc_auc(scores: Floats, sensitive: Mask) -> Floats:
    """The share of sensitive–resistant pairs in the right order, a tie counting half. NaN without a pair."""
    positives, negatives = int(sensitive.sum()), int((~sensitive).sum())
    if not positives or not negatives:
        return np.full(scores.shape[:-1], np.nan)
    # Integers that order as the scores do, with the label in the last bit: a plain sort is far faster than
    # argsort. Sorting with ties broken each way and averaging gives mid-ranks.
    bits = (scores.astype(np.float32) + np.float32(0)).view(np.int32).astype(np.int64)
    keys = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits) * 2
    places = np.arange(len(sensitive))
    ties_won = (np.sort(keys + sensitive, axis=-1) & 1) @ places
    ties_lost = (~np.sort(keys + ~sensitive, axis=-1) & 1) @ places
    return np.asarray((ties_won + ties_lost - positives * (positives - 1)) / (2 * positives * negatives))


def measure(scores: Floats, cutoffs: Floats, sensitive: Mask) -> Floats:
    """Models × `METRICS`. A ratio without a denominator is NaN."""
    calls = scores >= cutoffs[:, None]
    hits, called, positives = (calls & sensitive).sum(axis=1), calls.sum(axis=1), sensitive.sum()
    with np.errstate(invalid="ignore"):
        accuracy = (calls == sensitive).sum(axis=1) / len(sensitive)
        ratios = [hits / called, hits / positives, 2 * hits / (called + positives), (called - hits) / called]
    return np.column_stack([roc_auc(scores, sensitive), accuracy, *ratios])
