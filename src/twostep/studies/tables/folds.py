"""The tables with a row per fold."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from twostep.arrays import Array, Ints, Texts
from twostep.models.labels import RESISTANT, SENSITIVE, UNLABELLED
from twostep.models.scoring import METRICS
from twostep.names import ALGORITHMS
from twostep.studies.evaluation import SPLITS, Evaluation
from twostep.studies.folds import Partition


def grid(axes: Mapping[str, Any], **cells: Array) -> pd.DataFrame:
    """One row per combination of the axes. Each array of cells broadcasts to their shape."""
    shape = [len(values) for values in axes.values()]
    places = np.indices(shape).reshape(len(shape), -1)
    columns = {
        name: pd.Index(np.asarray(values)).array.take(at)
        for (name, values), at in zip(axes.items(), places, strict=True)
    }
    return pd.DataFrame(columns | {name: np.broadcast_to(array, shape).ravel() for name, array in cells.items()})


def label_counts(evaluation: Evaluation, partition: Partition) -> tuple[Ints, Ints]:
    """Folds × splits: the labelled samples, and the pairs of a sensitive and a resistant one."""
    training = np.array([partition.training(fold) for fold in partition.numbers])
    in_split = np.stack([training, ~training], axis=1)
    high, low = (((evaluation.labels == label)[:, None] & in_split).sum(axis=2) for label in (SENSITIVE, RESISTANT))
    return high + low, high * low


def out_of_fold(evaluation: Evaluation, partition: Partition) -> tuple[Array, Array, Ints]:
    """Scores and calls (models × samples) and labels, each from the fold that holds the sample out."""
    rows, samples = partition.fold - 1, np.arange(len(partition.fold))
    scores = evaluation.scores[rows, :, samples].T
    return scores, scores >= evaluation.cutoffs[rows].T, evaluation.labels[rows, samples]


def performance(evaluation: Evaluation, partition: Partition) -> pd.DataFrame:
    n, pairs = label_counts(evaluation, partition)
    return grid(
        {"fold": partition.numbers, "model": evaluation.models, "split": SPLITS},
        n=n[:, None],
        pairs=pairs[:, None],
        **dict(zip(METRICS, np.moveaxis(evaluation.metrics, -1, 0), strict=True)),
        cutoff=evaluation.cutoffs[:, :, None],
    )


def predictions(evaluation: Evaluation, partition: Partition, samples: Texts, response: Array) -> pd.DataFrame:
    scores, calls, labels = out_of_fold(evaluation, partition)
    screened = ~np.isnan(response)
    table = grid(
        {"model": evaluation.models, "sample": samples[screened]},
        fold=partition.fold[screened],
        score=scores[:, screened],
        call=calls[:, screened].astype(np.int8),
        label=np.where(labels == UNLABELLED, np.nan, labels)[screened],
        response=response[screened],
        predicted_response=evaluation.predicted[:, screened].astype(float),
    )
    return table[["fold", *table.columns.drop("fold")]]


def importance(evaluation: Evaluation, partition: Partition, data_types: list[str]) -> pd.DataFrame:
    sizes = np.abs(evaluation.importance)
    totals = np.nansum(sizes, axis=2, keepdims=True)
    table = grid(
        {"fold": partition.numbers, "model": evaluation.models, "data_type": data_types},
        value=evaluation.importance,
        relative=sizes / np.where(totals > 0, totals, 1),
    )
    return table.dropna(subset="value").reset_index(drop=True)


def ablations(stored: Mapping[str, Array]) -> pd.DataFrame:
    table = grid(
        {"ablation": np.arange(len(stored["fold"])), "model": ALGORITHMS, "split": SPLITS},
        **{name: stored["metrics"][..., METRICS.index(name)] for name in ("roc_auc", "accuracy")},
    )
    ablation = table.pop("ablation").to_numpy()
    table.insert(0, "fold", stored["fold"][ablation])
    table.insert(2, "dropped", pd.array(stored["dropped"], "str").take(ablation))
    return table
