"""Where a run keeps each file. Rules pass wildcards such as "{drug}" where jobs pass a drug's key."""

from pathlib import Path

DOWNLOADS = Path("resources/downloads")

# The two-step study's tables. The small ones are TSV, and have a Parquet twin.
TABLES = {
    name: f"{name}.tsv" for name in ("summary", "models", "biomarkers", "genes", "samples", "skipped", "notes")
} | {
    name: f"{name}.parquet"
    for name in ("performance", "predictions", "ablations", "features", "terms", "importance", "ablation_summary")
}


def folds_in(name: str) -> range:
    """The folds that a first-step file is named after."""
    numbers = [int(number) for number in name.split("-")]
    return range(numbers[0], numbers[-1] + 1)


class CohortFolder:
    """Only the manifest is a rule's output. The other files change date only when their content changes."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.manifest = root / "manifest.json"
        self.omics = root / "omics.json"  # changes with any data type
        self.profiles = root / "profiles.json"  # changes with expression and other profiles alone

    def array(self, data_type: str, part: str) -> Path:
        return self.root / "arrays" / f"{data_type}.{part}.npy"

    def drug(self, drug: str) -> Path:
        return self.root / "drugs" / f"{drug}.json"


class Results:
    """The folder results/<name>."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.work = root / "work"
        self.figures = root / "figures"
        self.report = root / "report"
        self.cohort = CohortFolder(root / "cohort")
        self.plan = self.work / "plan.json"  # the drugs that run and those that are skipped
        self.partition = self.work / "partition.json"  # changes only when the folds do
        self.kernels = self.work / "kernels.compiled"

    def stamp(self, job: str) -> Path:
        return self.work / "stamps" / f"{job}.json"

    def record(self, target: str) -> Path:
        """The config, versions and input checksums behind a target's tables."""
        return self.root / "records" / f"{target}.json"

    def log(self, name: str) -> Path:
        return self.root / "logs" / f"{name}.log"

    def table(self, file: str) -> Path:
        return self.root / "tables" / file

    def tables(self) -> list[Path]:
        files = [self.table(file) for file in TABLES.values()]
        return list(dict.fromkeys([*files, *(file.with_suffix(".parquet") for file in files)]))

    def components(self, fold: int | str) -> Path:
        return self.root / "components" / f"fold-{fold}.scores.npz"

    def axes(self, fold: int | str) -> Path:
        return self.root / "components" / f"fold-{fold}.axes.npz"

    def of_drug(self, drug: str, file: str) -> Path:
        return self.root / "drugs" / drug / file

    def first_step(self, drug: str, folds: str) -> Path:
        return self.of_drug(drug, f"first_step/fold-{folds}.npz")

    def first_steps(self, drug: str, fold_count: int, folds_per_job: int) -> list[Path]:
        """A drug's first-step files, named by their fold or range of folds: `3`, or `1-10`."""
        starts = range(1, fold_count + 1, folds_per_job)
        ends = [min(start + folds_per_job - 1, fold_count) for start in starts]
        return [self.first_step(drug, f"{a}" if a == b else f"{a}-{b}") for a, b in zip(starts, ends, strict=True)]

    def evaluation(self, drug: str, study: str) -> Path:
        return self.of_drug(drug, f"{study}.npz")

    def first_step_models(self, drug: str) -> Path:
        return self.of_drug(drug, "first_step_models.json")

    def second_step_models(self, drug: str) -> Path:
        return self.of_drug(drug, "second_step_models.npz")

    def ablations(self, drug: str) -> Path:
        return self.of_drug(drug, "ablations.npz")
