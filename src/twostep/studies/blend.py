"""Cross-validation of `kernel_blend` and the two baselines for one drug."""

from collections.abc import Callable, Mapping

import numpy as np

from twostep.arrays import Floats, Mask, Texts
from twostep.data.cohort import Drug, Layer, Omics, to_response
from twostep.models.baselines import ridge_baseline, tissue_baseline
from twostep.models.blend.model import kernel_blend
from twostep.models.blend.target import CUTOFF, Target
from twostep.models.blend.views import View
from twostep.names import RECOMMENDED, RIDGE_BASELINE, TISSUE_BASELINE
from twostep.settings.blend import BlendSettings
from twostep.studies.blend_views import make_views
from twostep.studies.evaluation import Evaluation, evaluate
from twostep.studies.folds import Partition

MODELS = (RECOMMENDED, TISSUE_BASELINE, RIDGE_BASELINE)


def blend_study(
    omics: Omics, drug: Drug, partition: Partition, views_of: Callable[[int], list[View]], settings: BlendSettings
) -> Evaluation:
    """`views_of(fold)` gives the views of that fold's training samples."""
    sensitivity, folds = drug.sensitivity, len(partition.numbers)
    scores = np.empty((folds, len(MODELS), len(sensitivity)))
    predicted = np.empty(scores.shape[1:])
    importance = np.full((folds, len(MODELS), len(omics.layers)), np.nan)
    for row, fold in enumerate(partition.numbers):
        training, labels, views = partition.training(fold), partition.labels(sensitivity, fold), views_of(fold)
        target = Target.of(sensitivity, training)
        blend = kernel_blend(views, target, settings)
        baselines = tissue_baseline(omics.histotype, target, settings), ridge_baseline(views, target, settings)
        for model, predictions in enumerate([blend.predictions, *baselines]):
            scores[row, model] = target.to_probability(predictions, labels, settings)
            predicted[model, ~training] = target.to_sensitivity(predictions[~training])
        importance[row, 0] = [blend.contributions.get(name, 0) for name in omics.layers]
    return evaluate(
        MODELS,
        scores,
        sensitivity,
        partition,
        importance=importance,
        cutoffs=np.full(scores.shape[:2], CUTOFF),
        predicted=to_response(predicted, drug.metric),
    )


def predict_sensitivity(
    layers: Mapping[str, Layer], histotype: Texts, training: Mask, sensitivity: Floats, settings: BlendSettings
) -> Floats:
    """The regression of `kernel_blend` on any split: for every sample, in the units of `sensitivity`."""
    target = Target.of(sensitivity, training)
    views = make_views(layers, histotype, training, settings.views)
    return target.to_sensitivity(kernel_blend(views, target, settings).predictions)
