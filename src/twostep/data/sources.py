"""The table of downloads, and which of them a cohort needs."""

import csv
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from twostep.layout import DOWNLOADS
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


def source_path(name: str) -> Path:
    return SOURCES[name].path


def cohort_sources(settings: CohortSettings) -> list[str]:
    """The names of the downloads that `build_cohort` reads."""
    names = [f"progeny_{settings.progeny}"] if settings.progeny else []
    if settings.source not in GDSC_SOURCES:
        return names
    names += ["kusch_lines", "kusch_genes", "kusch_drugs", "iorio_drugs", "kusch_response", "kusch_tissues"]
    names += ["kusch_tissue", "kusch_pathways", "kusch_pathway", "kusch_mutation", "kusch_cnv"]
    return [*names, "kusch_methylation"] + ([] if settings.expression else ["gdsc_expression"])
