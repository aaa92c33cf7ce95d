from twostep.job import run
from twostep.layout import Results
from twostep.report.jang import publish_comparisons


def main(results: Results, alpha: float) -> None:
    publish_comparisons(results, alpha)


run(main)
