from twostep.files import read_json
from twostep.job import run
from twostep.layout import Results
from twostep.prediction.store import save_predictor
from twostep.settings.blend import BlendSettings
from twostep.settings.cohort import CohortSettings
from twostep.settings.study import FoldSettings
from twostep.studies.folds import load_partition


def main(results: Results, settings: BlendSettings, folds: FoldSettings, cohort: CohortSettings) -> None:
    drugs, partition = read_json(results.plan)["drugs"], load_partition(results).fold.tolist()
    save_predictor(results, drugs, partition, folds, settings, cohort)


run(main)
