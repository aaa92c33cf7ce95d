"""Where a run keeps each file. Rules pass wildcards such as "{drug}" where jobs pass a drug's key."""

from pathlib import Path

DOWNLOADS = Path("resources/downloads")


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
        self.record = root / "run.json"  # config, versions and input checksums
        self.plan = self.work / "plan.json"  # the drugs that run and those that are skipped
        self.partition = self.work / "partition.json"  # changes only when the folds do
        self.kernels = self.work / "kernels.compiled"

    def stamp(self, job: str) -> Path:
        return self.work / "stamps" / f"{job}.json"

    def log(self, name: str) -> Path:
        return self.root / "logs" / f"{name}.log"

    def table(self, file: str) -> Path:
        return self.root / "tables" / file

    def components(self, fold: int | str) -> Path:
        return self.work / "pca" / f"fold-{fold}.npz"

    def of_drug(self, drug: str, file: str) -> Path:
        return self.root / "drugs" / drug / file

    def first_step(self, drug: str, folds: str) -> Path:
        return self.of_drug(drug, f"first_step/folds-{folds}.npz")

    def evaluation(self, drug: str, study: str) -> Path:
        return self.of_drug(drug, f"{study}.npz")
