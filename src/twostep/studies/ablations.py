"""Ablations: the second step again, without one, two or three of its inputs."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from twostep.arrays import Array, Mask
from twostep.data.cohort import Drug
from twostep.models.algorithms.registry import score_subsets
from twostep.models.scoring import METRICS, scale
from twostep.names import ALGORITHMS
from twostep.settings.second_step import SecondStepSettings
from twostep.studies.evaluation import SPLITS, labelled_samples, measure_fold
from twostep.studies.first_step import SavedFirstStep
from twostep.studies.folds import Partition
from twostep.studies.second_step import algorithm_seed


def kept_subsets(inputs: int, max_dropped: int) -> Mask:
    """Subsets × inputs: every way to drop up to `max_dropped` inputs that leaves one."""
    sizes = range(1, min(max_dropped, inputs - 1) + 1)
    dropped = [chosen for size in sizes for chosen in combinations(range(inputs), size)]
    kept = np.ones((len(dropped), inputs), dtype=bool)
    for row, chosen in zip(kept, dropped, strict=True):
        row[list(chosen)] = False
    return kept


def run_drug(
    drug: Drug,
    firsts: Sequence[SavedFirstStep],
    partition: Partition,
    seed: int,
    settings: SecondStepSettings,
    max_dropped: int,
) -> dict[str, Array]:
    """One entry per ablation: its `fold`, what it `dropped`, and algorithms × splits × `metrics`."""
    folds, dropped = [], []
    metrics = [np.empty((0, len(ALGORITHMS), len(SPLITS), len(METRICS)))]
    for fold, first in zip(partition.numbers, firsts, strict=True):
        names = first.data_types[first.active]
        subsets = kept_subsets(len(names), max_dropped)
        if len(subsets) == 0:
            continue
        labels = partition.labels(drug.sensitivity, fold)
        training, test = labelled_samples(labels, partition, fold)
        samples, cut = np.concatenate([training, test]), len(training)
        inputs, labels = first.scores[first.active].T[samples], labels[samples]
        measured, places = [], np.arange(len(samples))
        for algorithm in ALGORITHMS:
            seeds = [algorithm_seed((seed, drug.name, fold), algorithm, names[kept]) for kept in subsets]
            raw = score_subsets(algorithm, inputs[:cut], labels[:cut].astype(float), subsets, seeds, inputs, settings)
            _, of_subsets = measure_fold(scale(raw, raw[:, :cut]), labels, places[:cut], places[cut:])
            measured.append(of_subsets)
        metrics.append(np.stack(measured, axis=1))
        folds += [fold] * len(subsets)
        dropped += ["+".join(names[~kept]) for kept in subsets]
    return {"fold": np.array(folds, int), "dropped": np.array(dropped, str), "metrics": np.concatenate(metrics)}
