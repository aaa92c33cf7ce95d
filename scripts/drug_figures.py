from twostep.data.store import is_simulated
from twostep.job import run
from twostep.layout import Results
from twostep.report.drug.charts import drug_charts
from twostep.report.drug.results import DrugResults
from twostep.report.section import publish
from twostep.settings.figures import FigureSettings
from twostep.settings.study import SummarySettings
from twostep.studies.drug_tables import drug_tables


def main(results: Results, drug: str, split: str, summary: SummarySettings, settings: FigureSettings) -> None:
    found = DrugResults(drug_tables(results, drug, summary), split, summary, settings)
    charts, omissions = drug_charts(found)
    folder = results.figures / "drugs" / drug
    publish(folder, found.summary["drug"], omissions, charts, simulated=is_simulated(results.cohort))


run(main)
