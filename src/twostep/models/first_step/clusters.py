"""The model of a discrete data type: the mean label of each pattern of significant events."""

from dataclasses import dataclass

import numpy as np

from twostep.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Clusters:
    patterns: Mask
    """Clusters × events, the most significant event first."""
    sizes: Ints
    """Labelled training samples in each."""
    means: Floats

    @classmethod
    def fit(cls, events: Mask, labels: Ints) -> "Clusters":
        cluster = np.zeros(len(events), dtype=int)
        for column in events.T:
            cluster = _split(cluster, column)
        _, first, sizes = np.unique(cluster, return_index=True, return_counts=True)
        return cls(events[first], sizes, np.bincount(cluster, labels) / sizes)

    def predict(self, events: Mask, back_off: bool) -> Floats:
        """A pattern that was not seen drops its least significant events until it was, or else gets NaN."""
        matches = np.ones((len(self.sizes), len(events)), dtype=bool)
        exact = matches.copy()
        for column, pattern in zip(np.ascontiguousarray(events.T), self.patterns.T, strict=True):
            exact &= pattern[:, None] == column
            matches = np.where(exact.any(axis=0), exact, matches) if back_off else exact
        # Whole numbers, so that samples with the same pattern tie exactly.
        with np.errstate(invalid="ignore"):
            return np.asarray(np.rint(self.means * self.sizes) @ matches / (self.sizes.astype(float) @ matches))


def _split(cluster: Ints, column: Mask) -> Ints:
    """Cluster numbers, without gaps, after one more event."""
    halves = 2 * cluster + column
    return np.asarray((np.cumsum(np.bincount(halves) > 0) - 1)[halves])


def find_twins(events: Mask) -> Ints:
    """For each event, the first one with the same carriers: itself unless it is redundant."""
    first: dict[bytes, int] = {}
    return np.array([first.setdefault(column.tobytes(), index) for index, column in enumerate(events.T)], dtype=int)


def count_within_cap(events: Mask, max_clusters: int) -> int:
    """How many of the events, taken in order, form at most `max_clusters` clusters."""
    cluster = np.zeros(len(events), dtype=int)
    for taken, column in enumerate(events.T):
        cluster = _split(cluster, column)
        if cluster.max() >= max_clusters:
            return taken
    return int(events.shape[1])
