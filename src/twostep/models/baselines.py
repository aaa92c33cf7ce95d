"""What `kernel_blend` has to beat. As there, a training sample is predicted without its own response."""

from collections.abc import Sequence

import numpy as np

from twostep.arrays import Floats, Texts
from twostep.models.blend.process import fit_process
from twostep.models.blend.target import Target
from twostep.models.blend.views import View
from twostep.settings.blend import BlendSettings


def tissue_baseline(histotype: Texts, target: Target, settings: BlendSettings) -> Floats:
    """The mean of a sample's tissue, shrunk towards the mean of all. Without a tissue it is the latter."""
    names, tissue = np.unique(histotype, return_inverse=True)
    own, values = tissue[target.training], np.where(histotype[target.training] == "", 0, target.values)
    sums, sizes = np.bincount(own, values, len(names)), np.bincount(own, minlength=len(names))
    added = np.array(settings.tissue_shrinkage)
    left_out = (sums[own] - values) / (sizes[own] - 1 + added[:, None])
    best = np.square(left_out - target.values).sum(axis=1).argmin()
    return target.join(left_out[best], (sums / (sizes + added[best]))[tissue[target.others]])


def ridge_baseline(views: Sequence[View], target: Target, settings: BlendSettings) -> Floats:
    """Ridge regression on all genes, with its penalty tuned by marginal likelihood."""
    kernels = [view.features.products for view in views if view.data_type == "expression"]
    if not kernels:
        return np.zeros(len(target.training) + len(target.others))
    prior = np.array([settings.ridge_weight, 1 - settings.ridge_weight])
    process = fit_process(kernels, prior, target.training, target.values, settings.tuning)
    others = process.covariance(kernels, target.others, target.training) @ process.coefficients
    return target.join(target.values - process.left_out_errors(), others)
