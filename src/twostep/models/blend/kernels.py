"""Similarities between samples. Each kernel is scaled so that a typical sample has about 1 with itself."""

from dataclasses import dataclass

import numpy as np

from twostep.arrays import Floats, Ints


@dataclass(frozen=True)
class Factors:
    """A data type with few features, whose products are cheap to form again and again."""

    values: Floats
    """Samples × features."""

    def products(self, rows: Ints, columns: Ints) -> Floats:
        return self.values[rows] @ self.values[columns].T


@dataclass(frozen=True)
class Gram:
    """A data type with many features, kept as the products of all samples with the training samples."""

    values: Floats
    training: Ints
    norms: Floats
    """Each sample's product with itself; infinite for a sample that was not measured."""

    def products(self, rows: Ints, columns: Ints) -> Floats:
        return self.values[rows].take(np.searchsorted(self.training, columns), axis=1)


@dataclass(frozen=True)
class ProfileKernel:
    """Radial plus linear. A sample that was not measured resembles itself alone."""

    gram: Gram
    decay: float
    linear_share: float

    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        products, norms = self.gram.products(rows, columns), self.gram.norms
        kernel = products - norms[rows, None] / 2
        kernel -= norms[columns] / 2
        kernel *= self.decay
        np.exp(kernel, out=kernel)
        products *= self.linear_share
        kernel += products
        unmeasured = np.flatnonzero(np.isinf(norms[rows]))
        row, column = np.nonzero(rows[unmeasured, None] == columns)
        kernel[unmeasured[row], column] = 1 + self.linear_share
        return kernel
