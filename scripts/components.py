from twostep.arrays import save_arrays
from twostep.data.store import load_omics
from twostep.job import run
from twostep.layout import Results
from twostep.studies.components import fit_components, project
from twostep.studies.folds import load_partition


def main(results: Results, fold: int, count: int) -> None:
    omics = load_omics(results.cohort)
    components = fit_components(omics, load_partition(results).training(fold), count)
    axes = {f"{name}/{part}": array for name, fitted in components.items() for part, array in vars(fitted).items()}
    save_arrays(results.axes(fold), axes)
    save_arrays(results.components(fold), project(omics, components))


run(main)
