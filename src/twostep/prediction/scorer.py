"""`kernel_blend` on the data types and features that a batch of new samples has."""

import numpy as np
import pandas as pd

from twostep.arrays import Floats, Ints
from twostep.data.cohort import Drug, Omics, to_response
from twostep.data.parts import positions
from twostep.models.blend.model import kernel_blend
from twostep.models.blend.target import CUTOFF, Target
from twostep.models.blend.views import make_view
from twostep.models.labels import SENSITIVE, UNLABELLED, label_extremes
from twostep.models.scoring import roc_auc
from twostep.prediction.samples import Batch
from twostep.prediction.store import Predictor


class Scorer:
    """The new samples follow the cohort's as samples without a response."""

    def __init__(self, omics: Omics, batch: Batch, predictor: Predictor) -> None:
        self.batch, self.predictor = batch, predictor
        self.new = slice(len(omics.samples), None)
        usable = np.any([omics.layers[name].measured for name in batch.layers], axis=0)
        self.training = np.pad(usable, (0, len(batch.samples)))
        views = []
        for name, layer in batch.layers.items():
            known = omics.layers[name]
            values = np.vstack([known.values[:, positions(layer.features, known.features)], layer.values])
            measured = np.concatenate([known.measured, layer.measured])
            # In single precision, the last printed digit would depend on the size of the batch.
            views.append(
                make_view(name, layer.kind, values, measured, self.training, predictor.settings.views, np.float64)
            )
        self.views = [view for view in views if view]

    def score(self, drug: Drug) -> pd.DataFrame:
        """A row per sample. It has no prediction if too few screened samples have these data types."""
        settings, folds = self.predictor.settings, self.predictor.folds
        sensitivity = np.pad(drug.sensitivity, (0, len(self.batch.samples)), constant_values=np.nan)
        labels = label_extremes(sensitivity, self.training, folds.quantile)
        screened = np.count_nonzero(self.training & ~np.isnan(sensitivity))
        scores = response = np.full(len(sensitivity), np.nan)
        cv_roc_auc = np.nan
        if screened >= folds.min_samples and SENSITIVE in labels:
            target = Target.of(sensitivity, self.training)
            partition = np.array(self.predictor.partition)[target.training]
            blend = kernel_blend(self.views, target, settings, partition)
            scores = target.to_probability(blend.predictions, labels, settings)
            response = to_response(target.to_sensitivity(blend.predictions), drug.metric)
            cv_roc_auc = _roc_auc_within_folds(blend.cross_validated, labels[target.training], partition)
        expression = self.batch.layers.get("expression")
        return pd.DataFrame(
            {
                "sample": self.batch.samples,
                "drug": drug.name,
                "score": scores[self.new],
                "call": pd.array(np.where(np.isnan(scores), np.nan, scores >= CUTOFF)[self.new], dtype="Int8"),
                "predicted_response": response[self.new],
                "metric": drug.metric.value,
                "sensitive_end": drug.metric.sensitive_end,
                "cv_roc_auc": cv_roc_auc,
                "n": screened,
                "data_types": "+".join(self.batch.layers),
                "genes": len(expression.features) if expression else 0,
            }
        )


def _roc_auc_within_folds(scores: Floats, labels: Ints, folds: Ints) -> float:
    """Over all pairs that were held out together, so that neither sample informs the other's score."""
    right, pairs = 0.0, 0
    for fold in np.unique(folds):
        used = (folds == fold) & (labels != UNLABELLED)
        sensitive = labels[used] == SENSITIVE
        if count := int(sensitive.sum() * (~sensitive).sum()):
            right, pairs = right + count * float(roc_auc(scores[used], sensitive)), pairs + count
    return right / pairs if pairs else np.nan
