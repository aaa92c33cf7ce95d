"""What importers return: pieces of a cohort that each have their own samples."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from twostep.arrays import Array, Floats, Ints, Texts
from twostep.data.cohort import Drug, Layer
from twostep.names import Kind


def texts(items: Iterable[object]) -> Texts:
    return np.array(list(items), dtype=str)


def positions(wanted: Texts, among: Texts) -> Ints:
    """Where each of `wanted` is in `among`, whose items are unique; -1 where it is absent."""
    return np.asarray(pd.Index(among).get_indexer(pd.Index(wanted)))


@dataclass(frozen=True)
class Block:
    """One data type for the samples that were measured. Samples and features are unique, in any order."""

    kind: Kind
    samples: Texts
    features: Texts
    values: Array

    def to_layer(self, samples: Texts) -> Layer:
        """With a row for each of `samples`, features sorted, and no event that nobody has."""
        binary = self.kind in (Kind.EVENTS, Kind.GROUPS)
        rows, columns = positions(samples, self.samples), np.argsort(self.features)
        if binary:
            columns = columns[self.values.any(axis=0)[columns]]
        values = np.full((len(samples), len(columns)), 0 if binary else np.nan, bool if binary else np.float32)
        for sample in np.flatnonzero(rows >= 0):  # row by row, so that there is no third copy
            values[sample] = self.values[rows[sample], columns]
        return Layer(self.kind, texts(self.features[columns]), values, rows >= 0)


def one_hot(samples: Texts, groups: Texts) -> Block:
    names = np.unique(groups)
    return Block(Kind.GROUPS, samples, names, groups[:, None] == names)


def gains_and_losses(samples: Texts, genes: Texts, calls: Array) -> Block:
    features = texts(f"{gene} {change}" for change in ("gain", "loss") for gene in genes)
    return Block(Kind.EVENTS, samples, features, np.hstack([calls > 0, calls < 0]))


@dataclass(frozen=True)
class Screen:
    """Drugs whose responses follow `samples`."""

    samples: Texts
    drugs: list[Drug]

    def drugs_for(self, samples: Texts) -> list[Drug]:
        rows = positions(samples, self.samples)

        def aligned(response: Floats) -> Floats:
            return np.append(response, np.nan)[rows]  # an absent sample's -1 points at the NaN

        return [replace(drug, response=aligned(drug.response)) for drug in self.drugs]


@dataclass
class Parts:
    """A cohort before its pieces are joined on sample ids."""

    blocks: dict[str, Block] = field(default_factory=dict)
    screen: Screen | None = None
    sample_names: dict[str, str] = field(default_factory=dict)
    histotypes: dict[str, str] = field(default_factory=dict)
