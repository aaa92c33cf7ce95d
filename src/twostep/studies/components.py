"""One fold's principal components, which all drugs share."""

from twostep.arrays import Floats, Mask
from twostep.data.cohort import Omics
from twostep.models.components import Components
from twostep.names import Kind


def fit_components(omics: Omics, training: Mask, count: int) -> dict[str, Components]:
    profiles = {name: layer for name, layer in omics.layers.items() if layer.kind is Kind.PROFILE}
    return {name: Components.fit(layer.values[training & layer.measured], count) for name, layer in profiles.items()}


def project(omics: Omics, components: dict[str, Components]) -> dict[str, Floats]:
    return {name: fitted.project(omics.layers[name].values) for name, fitted in components.items()}


def fold_components(omics: Omics, training: Mask, count: int) -> dict[str, Floats]:
    """For each profile, all samples × the components of the training samples."""
    return project(omics, fit_components(omics, training, count))
