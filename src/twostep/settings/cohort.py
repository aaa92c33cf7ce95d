"""Settings under the config key `cohort`."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from annotated_types import Ge, Le

from twostep.names import ALGORITHMS, DATA_TYPES, RECOMMENDED, RIDGE_BASELINE, TISSUE_BASELINE, Kind, Metric
from twostep.settings.base import Fraction, Positive, Section

MAX_SAMPLES, MAX_FEATURES, MAX_VALUES, MAX_DRUGS = 20_000, 100_000, 250_000_000, 5_000
GDSC_SOURCES = ("gdsc", "gdsc1", "gdsc2")
TAKEN_NAMES = {*DATA_TYPES, *ALGORITHMS, RECOMMENDED, RIDGE_BASELINE, TISSUE_BASELINE}
TAKEN_NAMES |= {"response", "drug_info", "none", "output"}


@dataclass(frozen=True)
class ExtraType(Section):
    file: Path
    """The table."""
    kind: Literal["events", "profile"]
    """`events` are 0/1 and modelled like mutations; a `profile` is continuous and modelled like expression."""


@dataclass(frozen=True)
class SimulationSettings(Section):
    samples: Annotated[int, Ge(40), Le(MAX_SAMPLES)] = 300
    """Number of simulated samples."""
    genes: Annotated[int, Ge(20), Le(MAX_FEATURES)] = 500
    """Genes with simulated expression."""
    events: Annotated[int, Ge(10), Le(MAX_FEATURES)] = 60
    """Simulated mutations, and as many copy-number and methylation events."""
    drugs: Annotated[int, Ge(1), Le(MAX_DRUGS)] = 8
    """Simulated drugs. Beyond eight, the planted mechanisms repeat."""

    def __post_init__(self) -> None:
        if self.samples * max(self.genes, self.events) > MAX_VALUES:
            raise ValueError(f"samples × genes and samples × events may be at most {MAX_VALUES:,}")


@dataclass(frozen=True)
class CohortSettings(Section):
    source: Literal["gdsc", "gdsc1", "gdsc2", "simulated", "files"] = "gdsc"
    """`gdsc` is the paper's screen, `gdsc1` and `gdsc2` are release 8.5. A file below replaces that data type."""
    response: Path | None = None
    """Drug responses: samples × drugs, the transpose, or one row per sample and drug."""
    response_metric: Metric | None = None
    """What the responses are, which fixes the sensitive end. Unset: what the column's name says, or `auc`."""
    response_column: str | None = None
    """The column of responses, in a long table that has several."""
    max_auc: Annotated[float, Ge(1)] = 1.5
    """A larger `auc` or `aac` is refused. Raise it for areas that are not fractions of 1."""
    drug_info: Path | None = None
    """A table of drugs with any of the columns `class`, `targets`, `synonyms` and `id`."""
    mutation: Path | None = None
    """A 0/1 table, or a list of sample and gene such as a MAF file."""
    cnv: Path | None = None
    """A table of calls: negative for a loss, 0, positive for a gain."""
    methylation: Path | None = None
    """A 0/1 table of hypermethylation."""
    tissue: Path | None = None
    """Two columns, sample and tissue, and optionally a third named `histotype`."""
    pathway: Path | None = None
    """A table of pathway scores."""
    expression: Path | None = None
    """A table of gene expression."""
    expression_scale: Literal["auto", "log", "linear", "counts"] = "auto"
    """`linear` (TPM) becomes log2(x + 1) and `counts` log2(CPM + 1). `auto` tells them apart by the values."""
    max_log_value: Positive = 50
    """Expression above this is taken not to be on a log scale."""
    extra: dict[str, ExtraType] = field(default_factory=dict)
    """Further data types by name, such as `{proteomics: {file: rppa.csv, kind: profile}}`."""
    progeny: Literal[11, 14] | None = None
    """Compute the pathway scores from expression, with PROGENy's 11 or 14 pathways."""
    min_pathway_share: Fraction = 0.1
    """A PROGENy pathway is left out when expression has less than this share of its genes."""
    expression_from: Literal["gdsc", "authors"] = "gdsc"
    """Whose expression file a GDSC source downloads: GDSC's raw one, or Kusch & Schuppert's."""
    events_from: Literal["authors", "iorio"] = "authors"
    """Mutations, CNV and methylation of a GDSC source: Kusch & Schuppert's, or Iorio's binary event matrices."""
    workbook_from: Literal["release", "passports"] = "release"
    """Where `gdsc1` and `gdsc2` get their workbook: GDSC's release folder, or Cell Model Passports."""
    simulation: SimulationSettings = field(default_factory=SimulationSettings)

    def __post_init__(self) -> None:
        if problems := [problem for problem, found in self._conflicts().items() if found]:
            raise ValueError("; ".join(problems))

    def _conflicts(self) -> dict[str, object]:
        own, stock_response = self.source == "files", self.response is None
        metrics = (None, Metric.AUC) if self.source == "simulated" else (None, Metric.AUC, Metric.LN_IC50)
        bad_names = [n for n in self.extra if n in TAKEN_NAMES or not re.fullmatch(r"[a-z][a-z0-9_]{0,29}", n)]
        return {
            "`source: files` needs `response`": own and stock_response,
            "`source: files` needs at least one data type, such as `expression`": own and not self.data_files,
            "`progeny` needs `expression`": own and self.progeny and not self.expression,
            "give `pathway` or `progeny`, not both": self.progeny and self.pathway,
            "`response_column` needs `response`; to choose GDSC's column, set `response_metric`": (
                stock_response and self.response_column
            ),
            f"`source: {self.source}` has the `response_metric` {' or '.join(filter(None, metrics))}": (
                stock_response and not own and self.response_metric not in metrics
            ),
            f"rename {bad_names} in `extra`: a name has up to 30 lower-case letters, digits and underscores, "
            "and is not that of a built-in data type or model": bad_names,
        }

    @property
    def data_files(self) -> dict[str, tuple[Path, Kind]]:
        """The user's file and its kind, by data type."""
        given = {name: (path, kind) for name, kind in DATA_TYPES.items() if (path := getattr(self, name))}
        return given | {name: (extra.file, Kind(extra.kind)) for name, extra in sorted(self.extra.items())}

    @property
    def files(self) -> list[Path]:
        """Every file of the user's."""
        paths = [self.response, self.drug_info, *(path for path, _ in self.data_files.values())]
        return [path for path in paths if path]
