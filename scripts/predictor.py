from twostep.files import read_json
from twostep.job import run
from twostep.layout import Results
from twostep.prediction.store import Predictor, save_predictor
from twostep.settings.blend import BlendSettings
from twostep.settings.study import FoldSettings
from twostep.studies.folds import load_partition


def main(results: Results, settings: BlendSettings, folds: FoldSettings) -> None:
    drugs, partition = read_json(results.plan)["drugs"], load_partition(results).fold.tolist()
    save_predictor(Predictor(tuple(drugs), tuple(partition), folds, settings), results)


run(main)
