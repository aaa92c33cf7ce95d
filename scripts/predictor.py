from twostep.files import read_json
from twostep.job import run
from twostep.layout import Results
from twostep.prediction.store import Predictor, save_predictor
from twostep.settings.blend import BlendSettings
from twostep.settings.study import FoldSettings


def main(results: Results, settings: BlendSettings, folds: FoldSettings) -> None:
    save_predictor(Predictor(tuple(read_json(results.plan)["drugs"]), folds, settings), results)


run(main)
