"""`kernel_blend`, from views and a target to a prediction for every sample."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from twostep.arrays import Floats
from twostep.models.blend.kernels import Gram, ProfileKernel
from twostep.models.blend.markers import Markers, shortlist
from twostep.models.blend.process import Kernel, fit_process
from twostep.models.blend.target import Target
from twostep.models.blend.views import View
from twostep.names import Kind
from twostep.settings.blend import BlendSettings


@dataclass(frozen=True)
class Blend:
    predictions: Floats
    """On the target's scale. A training sample's is made without its own response."""
    contributions: dict[str, float]
    """For each data type, the standard deviation of its part of the training samples' predictions."""


def kernel_blend(views: Sequence[View], target: Target, settings: BlendSettings) -> Blend:
    training, others = target.training, target.others
    if not views:
        return Blend(np.zeros(len(training) + len(others)), {})
    kernels = [_kernel(view, settings) for view in views]
    weights = {Kind.PROFILE: settings.profile_weight, Kind.GROUPS: settings.tissue_weight}
    prior = np.array([*(weights.get(view.kind, settings.other_weight) for view in views), settings.noise_weight])
    process = fit_process(kernels, prior, training, target.values, settings.tuning)

    listed = shortlist([view.candidates for view in views], process, training, settings.marker_shortlist)
    log_odds = listed.log_priors + np.log(settings.marker_odds)
    markers = Markers.fit(listed.values[training], log_odds, process, settings.marker_rounds)

    parts: dict[str, Floats] = defaultdict(lambda: np.zeros(len(training)))
    for source, (view, part) in enumerate(zip(views, process.left_out_parts(), strict=True)):
        parts[view.data_type] += part + markers.left_out_parts[:, listed.sources == source].sum(axis=1)
    covariance = process.covariance(kernels, others, training)
    predictions = target.join(
        np.sum(list(parts.values()), axis=0),
        covariance @ process.coefficients + markers.predict(listed.values[others], covariance),
    )
    return Blend(predictions, {data_type: float(part.std()) for data_type, part in parts.items()})


def _kernel(view: View, settings: BlendSettings) -> Kernel:
    if isinstance(view.features, Gram):
        return ProfileKernel(view.features, settings.decay, settings.linear_share)
    return view.features.products
