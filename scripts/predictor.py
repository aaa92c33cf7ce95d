from twostep.files import read_json
from twostep.job import run
from twostep.layout import Results
from twostep.prediction.store import Predictor, save_predictor
from twostep.settings.blend import BlendSettings


def main(results: Results, settings: BlendSettings, quantile: float) -> None:
    save_predictor(Predictor(tuple(read_json(results.plan)["drugs"]), quantile, settings), results)


run(main)
