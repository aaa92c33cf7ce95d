"""Which files the study reads, and where it keeps its own. The workflow imports this, so it stays light."""

from pathlib import Path

from twostep.files import read_json
from twostep.layout import CohortFolder, Results
from twostep.settings.cohort import GDSC_SOURCES, CohortSettings
from twostep.settings.cytotoxic import CytotoxicSettings, PanelName, PanelSettings

TABLE_FILES = {
    "scores": "cytotoxic.parquet",
    "sweep": "cytotoxic_sweep.parquet",
    "plain_splits": "cytotoxic_plain_splits.parquet",
    "predictions": "cytotoxic_predictions.parquet",
    "histotypes": "cytotoxic_histotypes.parquet",
    "drugs": "cytotoxic_drugs.tsv",
    "tests": "cytotoxic_tests.tsv",
    "wpc": "cytotoxic_wpc.tsv",
    "shared_lines": "cytotoxic_shared_lines.tsv",
    "notes": "cytotoxic_notes.tsv",
}


def panel_names(settings: CytotoxicSettings, cohort: CohortSettings) -> tuple[PanelName, ...]:
    if settings.panels:
        return tuple(dict.fromkeys(settings.panels))
    return ("gdsc", "nci60") if cohort.source in GDSC_SOURCES and not cohort.response else ("cohort",)


def panel_sources(panels: tuple[PanelName, ...], settings: PanelSettings) -> list[str]:
    """The downloads that the panels need beside the cohort's."""
    nci60_expression = "nci60" in panels and not settings.nci60_expression and "nci60" not in settings.arrays
    needed = {
        "iorio_ic50": "gdsc" in panels,
        "nci60_expression_1": nci60_expression,
        "nci60_expression_2": nci60_expression,
        "nci60_gi50": "nci60" in panels and not settings.nci60_response,
    }
    return [name for name, is_needed in needed.items() if is_needed]


class StudyFolder:
    def __init__(self, results: Results) -> None:
        self.root = results.work / "cytotoxic"
        self.plan = self.root / "plan.json"  # each panel's drugs, with their counts of lines
        self.figures = results.figures / "cytotoxic"
        self.tables = {name: results.table(file) for name, file in TABLE_FILES.items()}
        twins = [path.with_suffix(".parquet") for path in self.tables.values()]
        self.table_files = sorted({*self.tables.values(), *twins})

    def panel(self, panel: str) -> CohortFolder:
        return CohortFolder(self.root / "panels" / panel)

    def scores(self, panel: str, drug: str) -> Path:
        return self.root / "fits" / panel / f"{drug}.scores.parquet"

    def predictions(self, panel: str, drug: str) -> Path:
        return self.root / "fits" / panel / f"{drug}.predictions.parquet"

    def fits(self, plan: str) -> list[Path]:
        """What the jobs of all drugs in that plan write."""
        drugs = [(panel, drug) for panel, keys in read_json(Path(plan))["panels"].items() for drug in keys]
        return [path(*drug) for drug in drugs for path in (self.scores, self.predictions)]
