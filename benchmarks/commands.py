"""Wall time of the commands that users run, and what their jobs cost."""

import re
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from twostep.data.store import load_omics
from twostep.layout import Results

PROGRAMS = Path(sys.executable).parent
COST = re.compile(r"cost: ([\d.]+) CPU s, (\d+) MB")


@dataclass
class Project:
    """A folder made by `twostep init`."""

    folder: Path
    config: dict[str, Any]

    def __post_init__(self) -> None:
        if not self.folder.exists():
            subprocess.run([PROGRAMS / "twostep", "init", self.folder], check=True, capture_output=True)
        self.results = Results(self.folder / "results" / self.config.get("name", "gdsc"))

    def time(self, title: str, program: str, *arguments: str) -> None:
        """Print the wall time, and for each rule its jobs' CPU time and peak memory."""
        (self.folder / "config" / "config.yaml").write_text(yaml.safe_dump(self.config))
        started, before = time.time(), _children_seconds()
        with (self.folder / "output.log").open("a") as log:
            subprocess.run([PROGRAMS / program, *arguments], cwd=self.folder, check=True, stdout=log, stderr=log)
        wall, cpu, jobs = time.time() - started, _children_seconds() - before, self._jobs_since(started)
        print(f"\n{title}: {wall:.1f} s wall, {cpu:.1f} s CPU, {cpu - jobs['cpu_s'].sum():.1f} s of it outside jobs")
        if len(jobs):
            costs = {
                "jobs": ("mb", "size"),
                "cpu_s": ("cpu_s", "sum"),
                "longest_s": ("cpu_s", "max"),
                "mb": ("mb", "max"),
            }
            print(jobs.groupby("rule").agg(**costs).round(1).to_string())
        sys.stdout.flush()

    def snakemake(self, title: str, *arguments: str) -> None:
        self.time(title, "snakemake", "--cores", "2", *arguments)

    def predict(self, count: int = 100) -> None:
        layer = load_omics(self.results.cohort).layers["expression"]
        values = layer.values[layer.measured][:count]
        noisy = values + np.random.default_rng(0).normal(0, 0.3, values.shape)
        pd.DataFrame(noisy, columns=layer.features).rename(index="new{}".format).round(3).to_csv(
            self.folder / "new.csv"
        )
        files = ["--expression", "new.csv", "--output", "scores.tsv"]
        self.time(f"predict {count} samples", "twostep", "predict", str(self.results.root), *files)

    def _jobs_since(self, started: float) -> pd.DataFrame:
        logs = self.results.root / "logs"
        rows = [
            (log.relative_to(logs).parts[0].removesuffix(".log"), float(cost[1]), int(cost[2]))
            for log in logs.rglob("*.log")
            if log.stat().st_mtime >= started and (cost := COST.search(log.read_text()))
        ]
        return pd.DataFrame(rows, columns=["rule", "cpu_s", "mb"])


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
