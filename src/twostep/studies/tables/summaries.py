"""The tables that sum a drug up over its folds."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from twostep.arrays import Array
from twostep.data.cohort import Drug, Omics
from twostep.models.labels import UNLABELLED
from twostep.models.scoring import METRICS
from twostep.names import (
    ALGORITHMS,
    RANKED_ALGORITHMS,
    RECOMMENDED,
    RIDGE_BASELINE,
    TISSUE_BASELINE,
    TWO_STEP_DEFAULT,
    Verdict,
)
from twostep.settings.study import SummarySettings
from twostep.studies.evaluation import SPLITS, Evaluation
from twostep.studies.folds import Partition
from twostep.studies.scores import PairedScores, fold_weights, spearman_by_fold, weighted_mean
from twostep.studies.tables.folds import grid, label_counts, out_of_fold

TRAIN, TEST = SPLITS.index("train"), SPLITS.index("test")
ROC_AUC, ACCURACY = METRICS.index("roc_auc"), METRICS.index("accuracy")
FAMILIES = dict.fromkeys(ALGORITHMS, "second_step") | {
    RECOMMENDED: "recommended",
    TISSUE_BASELINE: "baseline",
    RIDGE_BASELINE: "baseline",
}
HEADLINE = ["roc_auc", "ci_low", "ci_high", "within_tissue_roc_auc", "spearman", "gain", "gain_p"]
LISTED_BIOMARKERS = 5


def models(
    evaluation: Evaluation, partition: Partition, drug: Drug, omics: Omics, settings: SummarySettings
) -> pd.DataFrame:
    names = evaluation.models.tolist()
    scores, _, labels = out_of_fold(evaluation, partition)
    paired = PairedScores.of(scores, labels, partition.fold, omics.histotype, settings.full_weight_pairs)
    ci_low, ci_high = paired.interval(settings.confidence)
    gain, gain_p = paired.gain_over(names.index(TISSUE_BASELINE))
    weights = fold_weights(label_counts(evaluation, partition)[1][:, TEST], settings.full_weight_pairs)
    means = weighted_mean(evaluation.metrics, weights)
    screened = ~np.isnan(drug.response)
    return pd.DataFrame(
        {
            "drug_class": drug.drug_class,
            "n": screened.sum(),
            "model": names,
            "family": [FAMILIES.get(name, "first_step") for name in names],
            "roc_auc": paired.roc_auc,
            "ci_low": ci_low,
            "ci_high": ci_high,
            "accuracy": means[:, TEST, ACCURACY],
            "train_roc_auc": means[:, TRAIN, ROC_AUC],
            "within_tissue_roc_auc": paired.within_tissue
            if paired.tissue_pairs >= settings.min_tissue_pairs
            else np.nan,
            "spearman": spearman_by_fold(scores, drug.sensitivity, partition.fold),
            "gain": gain,
            "gain_p": gain_p,
            "pairs": paired.pairs,
            "within_tissue_pairs": paired.tissue_pairs,
            "constant_folds": (np.ptp(evaluation.scores[:, :, screened], axis=2) == 0).sum(axis=0),
        }
    )


def ablation_summary(
    stored: Mapping[str, Array], evaluation: Evaluation, partition: Partition, settings: SummarySettings
) -> pd.DataFrame:
    weights = fold_weights(label_counts(evaluation, partition)[1][:, TEST], settings.full_weight_pairs)
    algorithms = np.arange(len(ALGORITHMS))
    metric = [ROC_AUC if name in RANKED_ALGORITHMS else ACCURACY for name in ALGORITHMS]
    full = evaluation.metrics[:, [evaluation.models.tolist().index(name) for name in ALGORITHMS], TEST, metric]
    ablated = stored["metrics"][:, algorithms, TEST, metric]
    sets, counts = np.unique(stored["dropped"], return_counts=True)
    frequent = counts / len(partition.numbers) >= settings.ablation_share
    relative = np.empty((len(ALGORITHMS), frequent.sum()))
    for column, dropped in enumerate(sets[frequent]):
        chosen = stored["dropped"] == dropped
        rows = stored["fold"][chosen] - 1
        reference = weighted_mean(full[rows], weights[rows])
        relative[:, column] = weighted_mean(ablated[chosen], weights[rows]) / np.where(reference > 0, reference, np.nan)
    return grid({"model": ALGORITHMS, "dropped": sets[frequent]}, folds=counts[frequent], relative=relative)


def summary(
    models: pd.DataFrame, biomarkers: pd.DataFrame, evaluation: Evaluation, partition: Partition, drug: Drug
) -> pd.DataFrame:
    by_model = models.set_index("model")
    roc_auc = by_model["roc_auc"]
    first_step = by_model[by_model["family"] == "first_step"]
    best = roc_auc[list(RANKED_ALGORITHMS)].idxmax()
    constant = first_step["constant_folds"] == len(partition.numbers)
    holding = biomarkers[biomarkers["stable"] & (biomarkers["verdict"] == Verdict.HOLDS)]
    strongest = holding.nsmallest(LISTED_BIOMARKERS, "p_within_tissue").itertuples()
    row = {
        "drug_class": drug.drug_class,
        "n": by_model["n"].iloc[0],
        **by_model.loc[RECOMMENDED, HEADLINE],
        "tissue_roc_auc": roc_auc[TISSUE_BASELINE],
        "ridge_roc_auc": roc_auc[RIDGE_BASELINE],
        "two_step_roc_auc": roc_auc[TWO_STEP_DEFAULT],
        "best_model_optimistic": best,
        "best_roc_auc_optimistic": roc_auc[best],
        "best_data_type": "" if constant.all() else first_step.loc[~constant, "roc_auc"].idxmax(),
        "constant_models": ", ".join(first_step.index[constant]),
        "biomarkers": "; ".join(f"{marker.feature} ({marker.data_type}, {marker.direction})" for marker in strongest),
        "n_labelled": np.count_nonzero(out_of_fold(evaluation, partition)[2] != UNLABELLED),
        **by_model.loc[RECOMMENDED, ["pairs", "within_tissue_pairs"]],
        "metric": drug.metric.value,
        "sensitive_end": drug.metric.sensitive_end,
        "drug_id": drug.id,
        "targets": drug.targets,
        "drug_key": drug.key,
    }
    return pd.DataFrame([row])
