"""What both sides of the comparison with Jang et al. share: drugs, folds, feature sets and files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from twostep.arrays import Floats, Texts, load_arrays, save_arrays
from twostep.data.store import load_drug
from twostep.layout import CohortFolder, Results
from twostep.settings.jang import JANG_DRUG_IDS

FeatureSets: TypeAlias = dict[str, tuple[str, ...]]
"""The data types of each feature set, by its name. The widest set is the last."""

TABLES = ("jang", "jang_models", "jang_wins", "jang_enrichment")
LETTERS = {"expression": "E", "cnv": "C", "mutation": "M", "tissue": "L"}
GRIDS = {
    "default": ("E", "CML", "ECML"),
    "full": tuple(letters + tissue for letters in ("E", "C", "EC", "CM", "EM", "ECM") for tissue in ("", "L")),
}


def compared_drugs(cohort: CohortFolder, keys: Sequence[str], papers_screen: bool) -> list[str]:
    """Jang's drugs on the paper's GDSC screen, and all drugs on any other."""
    return [key for key in keys if not papers_screen or load_drug(cohort, key).id in JANG_DRUG_IDS]


def feature_sets(data_types: Iterable[str], grid: str, papers_screen: bool) -> FeatureSets:
    """The grid's sets, less what the cohort lacks. Off the paper's screen, the widest has every data type."""
    present = list(data_types)
    sets = [tuple(name for name in LETTERS if LETTERS[name] in letters and name in present) for letters in GRIDS[grid]]
    if not papers_screen:
        sets[-1] += tuple(name for name in present if name not in LETTERS)
    return {_set_name(names): names for names in sorted(filter(None, sets), key=len)}


def _set_name(data_types: Sequence[str]) -> str:
    letters = "".join(LETTERS.get(name, "") for name in data_types)
    return "+".join(filter(None, [letters, *(name for name in data_types if name not in LETTERS)]))


def model_name(algorithm: str, feature_set: str) -> str:
    return f"{algorithm} on {feature_set}"


@dataclass(frozen=True)
class OutOfFold:
    models: Texts
    scores: Floats
    """Models × samples; NaN where a sample was not tested."""

    @classmethod
    def empty(cls, models: Sequence[str], samples: int) -> "OutOfFold":
        return cls(np.array(models), np.full((len(models), samples), np.nan, np.float32))

    def save(self, path: Path) -> None:
        save_arrays(path, vars(self))

    @classmethod
    def load(cls, path: Path) -> "OutOfFold":
        return cls(**load_arrays(path))


class JangFiles:
    """Where a run keeps what all drugs of the comparison share."""

    def __init__(self, results: Results) -> None:
        self.work = results.work / "jang"
        self.facts = self.work / "facts.json"  # what the report says of the run, beside the tables
        self.tables = [results.table(f"{name}.{suffix}") for name in TABLES for suffix in ("tsv", "parquet")]

    def components(self, fold: int | str) -> Path:
        return self.work / f"fold-{fold}.components.npz"

    def views(self, fold: int | str) -> Path:
        return self.work / f"fold-{fold}.views" / "views.json"
