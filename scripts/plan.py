from twostep.data.store import load_cohort
from twostep.files import update_json, write_json
from twostep.job import run
from twostep.layout import Results
from twostep.settings.study import FoldSettings
from twostep.studies.plan import make_plan


def main(results: Results, settings: FoldSettings, drugs: tuple[str, ...] | None, seed: int) -> None:
    partition, runnable, skipped = make_plan(load_cohort(results.cohort), drugs, settings, seed)
    update_json(results.partition, {"fold": partition.fold.tolist(), "quantile": partition.quantile})
    keys = [drug.key for drug in runnable]
    write_json(results.plan, {"folds": len(partition.numbers), "drugs": keys, "skipped": skipped})


run(main)
