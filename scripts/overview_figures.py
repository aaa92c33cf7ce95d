import shutil

import pandas as pd

from twostep.files import read_json
from twostep.job import run
from twostep.layout import Results
from twostep.report.overview.charts import overview_charts
from twostep.report.overview.results import StudyResults
from twostep.report.section import publish
from twostep.settings.figures import FigureSettings


def main(results: Results, split: str, settings: FigureSettings) -> None:
    plan = read_json(results.plan)
    for folder in results.figures.glob("drugs/*/"):
        if folder.name not in plan["drugs"]:
            shutil.rmtree(folder)
    tables = {
        name: pd.read_parquet(results.table(f"{name}.parquet")) for name in ("summary", "models", "ablation_summary")
    }
    charts, omissions = overview_charts(StudyResults(**tables, folds=plan["folds"], split=split, settings=settings))
    publish(results.figures / "overview", "Across drugs", omissions, charts, simulated="simulated" in tables["summary"])


run(main)
