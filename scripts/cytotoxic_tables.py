from twostep.files import read_json
from twostep.job import run
from twostep.layout import Results
from twostep.settings.cytotoxic import AnalysisSettings
from twostep.studies.cytotoxic.layout import StudyFolder
from twostep.studies.cytotoxic.tables import study_tables
from twostep.tables import write_table


def main(results: Results, settings: AnalysisSettings, seed: int) -> None:
    folder = StudyFolder(results)
    simulated = read_json(folder.plan)["simulated"]
    for name, table in study_tables(folder, settings, seed).items():
        write_table(table, folder.tables[name], simulated=simulated)


run(main)
