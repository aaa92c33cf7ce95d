"""The table of downloads, and which of them a cohort needs."""

import csv
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from twostep.layout import DOWNLOADS
from twostep.names import DATA_TYPES, Metric
from twostep.settings.cohort import GDSC_SOURCES, CohortSettings


@dataclass(frozen=True)
class Source:
    name: str
    url: str
    checksum: str
    """`sha256:…`, or `git-blob:…` where only git's id of the file is known."""
    bytes: str
    """Empty where the size is not known."""
    terms: str

    @property
    def path(self) -> Path:
        """Holds the start of the checksum, so that a changed pin is a new download."""
        return DOWNLOADS / self.checksum.partition(":")[2][:12] / PurePosixPath(self.url).name


with Path(__file__).with_name("sources.tsv").open(encoding="utf-8") as _table:
    SOURCES = {row["name"]: Source(**row) for row in csv.DictReader(_table, delimiter="\t")}


# What else is needed to read a download.
COMPANIONS = {
    "kusch_response": ["kusch_drugs", "iorio_drugs"],
    "kusch_mutation": ["kusch_genes"],
    "kusch_cnv": ["kusch_genes"],
    "kusch_methylation": ["kusch_genes"],
    "kusch_tissue": ["kusch_tissues"],
    "kusch_pathway": ["kusch_pathways"],
    "kusch_expression": ["kusch_genes", "kusch_pathway", "kusch_pathways", "progeny_11"],
    "iorio_ic50": ["kusch_response", "kusch_drugs", "iorio_drugs"],
    "iorio_methylation": ["iorio_islands", "kusch_genes"],
}


def source_path(name: str) -> Path:
    return SOURCES[name].path


def stock_sources(settings: CohortSettings, data_types: Collection[str] = DATA_TYPES) -> dict[str, str]:
    """The download that gives the responses and each data type of a GDSC source, unless the user replaces it."""
    if settings.source not in GDSC_SOURCES:
        return {}
    events = "kusch" if settings.events_from == "authors" else "iorio"
    stock = {name: f"{events}_{name}" for name in ("mutation", "cnv", "methylation")}
    stock |= {"tissue": "kusch_tissue"} | ({} if settings.progeny else {"pathway": "kusch_pathway"})
    stock["expression"] = "gdsc_expression" if settings.expression_from == "gdsc" else "kusch_expression"
    stock = {name: stock[name] for name in stock if name in data_types and name not in settings.data_files}
    if settings.response:
        return stock
    if settings.source != "gdsc":
        return stock | {"response": f"{settings.source}_{settings.workbook_from}"}
    return stock | {"response": "iorio_ic50" if settings.response_metric == Metric.LN_IC50 else "kusch_response"}


def cohort_sources(settings: CohortSettings, data_types: Collection[str] = DATA_TYPES) -> list[str]:
    """The names of the downloads that the import reads, if it takes only `data_types` from the source."""
    names = [f"progeny_{settings.progeny}"] if settings.progeny else []
    if settings.source in GDSC_SOURCES:
        names += ["kusch_lines"] + ["gdsc_models"] * needs_model_list(settings)
        names += ["gdsc_compounds"] * (settings.source != "gdsc")
    for name in stock_sources(settings, data_types).values():
        names += [name, *COMPANIONS.get(name, [])]
    return list(dict.fromkeys(names))


def needs_model_list(settings: CohortSettings) -> bool:
    """Whether lines may be named by SIDM id."""
    return bool(settings.response or settings.data_files or settings.source != "gdsc")


def import_megabytes(settings: CohortSettings) -> int:
    """Memory to ask for. A compressed table unpacks to many times its size, but never beyond the size limits."""
    unpacked = 20 * sum(file.stat().st_size for file in settings.files if file.is_file())
    simulated = 10 * settings.simulation.samples * (settings.simulation.genes + settings.simulation.events)
    return 1500 + min(4500, (unpacked + simulated) // 10**6)
