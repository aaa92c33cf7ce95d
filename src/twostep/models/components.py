"""Principal components: centred, not scaled."""

from dataclasses import dataclass

import numpy as np

from twostep.arrays import Floats
from twostep.models.missing import centred, column_means

# Enough that the random start does not show in the leading components.
EXTRA_VECTORS, ITERATIONS = 25, 11


@dataclass(frozen=True)
class Components:
    means: Floats
    axes: Floats
    """Components × features; fewer than asked for when the samples span fewer."""

    @classmethod
    def fit(cls, values: Floats, count: int) -> "Components":
        means = column_means(values).astype(np.float32)
        if len(values) < 2:
            return cls(means, np.empty((0, len(means)), np.float32))
        # Subspace iteration. scikit-learn has it too, but takes five times as long to import as this takes to run.
        deviations = centred(values, means)
        basis = np.random.default_rng(0).standard_normal((len(means), count + EXTRA_VECTORS), np.float32)
        for _ in range(ITERATIONS):
            basis = deviations.T @ np.linalg.qr(deviations @ basis)[0]
        _, singular, axes = np.linalg.svd(basis.T, full_matrices=False)
        axes = axes[singular > 1e-5 * singular[0]][:count]
        largest = np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], axis=1)
        return cls(means, axes * np.sign(largest))  # a fixed sign lets a component's weight be compared across folds

    def project(self, values: Floats) -> Floats:
        return centred(values, self.means) @ self.axes.T
