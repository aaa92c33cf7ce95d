import pandas as pd

from twostep.job import run
from twostep.layout import Results
from twostep.report.cytotoxic.section import publish_study
from twostep.studies.cytotoxic.layout import StudyFolder


def main(results: Results, alpha: float) -> None:
    folder = StudyFolder(results)
    tables = {name: pd.read_parquet(path.with_suffix(".parquet")) for name, path in folder.tables.items()}
    publish_study(tables, folder.figures, alpha)


run(main)
