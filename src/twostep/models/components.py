"""Principal components: centred, not scaled."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils.extmath import randomized_svd

from twostep.arrays import Floats
from twostep.models.missing import centred, column_means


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
        # Enough extra vectors and iterations that the start does not show in the leading components.
        _, singular, axes = randomized_svd(
            centred(values, means), min(count, *values.shape), n_oversamples=25, n_iter=10, random_state=0
        )
        return cls(means, axes[singular > 1e-5 * singular[0]])

    def project(self, values: Floats) -> Floats:
        return centred(values, self.means) @ self.axes.T
