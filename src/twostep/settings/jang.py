"""Settings under the config key `jang`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from annotated_types import Ge, Gt, Le, Lt

from twostep.settings.base import Count, Fraction, Positive, Section

# The GDSC ids of the drugs of Jang et al. 2014, but for metformin and BI-D1870, which the paper's cohort lacks.
# fmt: off
JANG_DRUG_IDS = frozenset(map(str, (
    1, 3, 5, 6, 9, 11, 17, 29, 30, 32, 34, 35, 37, 38, 41, 45, 51, 52, 53, 54, 55, 56, 59, 60, 62, 63, 64,
    71, 83, 86, 87, 88, 89, 91, 104, 106, 110, 111, 119, 127, 133, 134, 135, 136, 140, 147, 150, 151, 153,
    154, 155, 156, 157, 158, 165, 166, 170, 171, 172, 173, 175, 176, 177, 178, 180, 182, 184, 185, 186, 190,
    192, 194, 197, 199, 201, 204, 207, 1001, 1003, 1004, 1005, 1006, 1007, 1008, 1009, 1010, 1011, 1012,
    1013, 1014, 1015, 1016, 1017, 1018, 1019, 1020, 1021, 1022, 1023, 1024, 1025, 1026, 1028, 1029, 1030,
    1031, 1032, 1033, 1036, 1037, 1038, 1039, 1042, 1043, 1046, 1047, 1049, 1050, 1052, 1053, 1054, 1057,
    1058, 1059, 1060, 1061, 1062, 1066, 1067, 1069, 1072, 1129, 1133, 1149, 1170, 1175,
)))
# fmt: on


@dataclass(frozen=True)
class WideSettings(Section):
    """The one-step models of Jang et al., which take thousands of features at once."""

    quantile: Annotated[float, Gt(0), Lt(0.5)] = 1 / 3
    """Share of the training samples at each end that these models learn as sensitive or resistant."""
    min_variance: Annotated[float, Ge(0)] = 0.01
    """A feature is kept if its variance in the training samples is above this."""
    max_p_value: Annotated[float, Gt(0), Le(1)] = 0.1
    """A feature is kept if its correlation with the training responses has a p-value below this."""
    inner_folds: Annotated[int, Ge(2)] = 5
    """Cross-validation folds that choose λ. Each filters the features anew."""
    elastic_net_mixing: Annotated[float, Gt(0), Le(1)] = 0.5
    """Share of the L1 penalty in the elastic net."""
    path_length: Annotated[int, Ge(2)] = 17
    """Values of λ on a path."""
    path_end: Fraction = 0.01
    """Smallest λ over the largest, for the lasso and the elastic net."""
    ridge_path_end: Fraction = 1e-6
    """Smallest λ over the largest, for ridge."""
    patience: Count = 2
    """A path ends after this many values of λ in a row that do not lower the cross-validated deviance."""
    tolerance: Fraction = 0.5
    """A logistic fit ends after a Newton step that moves no log-odds by more than this; far less is left."""
    trees: Count = 200
    """Trees in the random forest. Jang et al. grew 500."""
    svm_cost: Positive = 1.0
    """The SVM's C."""


@dataclass(frozen=True)
class JangSettings(Section):
    """The comparison with the one-step models of Jang et al. 2014."""

    grid: Literal["default", "full"] = "default"
    """`default` fits 15 models per drug, on three feature sets; `full` fits all 60, on twelve."""
    table: Path | None = None
    """Your copy of Jang et al.'s results (columns `DrugName`, `AUCclassification`), in place of the rerun."""
    folds: Annotated[int, Ge(2)] = 5
    """The run's folds are merged into this many."""
    max_events: Count = 50
    """Most significant events per data type that the one-step model on the same inputs takes."""
    models: WideSettings = field(default_factory=WideSettings)
