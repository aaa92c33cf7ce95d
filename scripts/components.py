from twostep.studies.components import fold_components

from twostep.arrays import save_arrays
from twostep.data.store import load_omics
from twostep.job import run
from twostep.layout import Results
from twostep.studies.folds import load_partition


def main(results: Results, fold: int, count: int) -> None:
    training = load_partition(results).training(fold)
    save_arrays(results.components(fold), fold_components(load_omics(results.cohort), training, count))


run(main)
