"""The command `twostep predict`."""

import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from twostep.data.cohort import Drug, Omics
from twostep.data.selection import select_drugs
from twostep.data.store import is_simulated, load_drug, load_omics
from twostep.errors import InputError
from twostep.layout import Results
from twostep.prediction.samples import Batch, read_samples
from twostep.prediction.scorer import Scorer
from twostep.prediction.store import Predictor, load_predictor
from twostep.report.wording import count
from twostep.tables import write_tsv

MATRIX_CELLS = 50_000_000


def predict(results: Path, files: dict[str, Path], drugs: Sequence[str] | None, output: Path) -> None:
    """Score the samples in `files`, by data type, for these drugs (None: all of the run)."""
    run = Results(results)
    predictor, omics = load_predictor(run), load_omics(run.cohort)
    chosen = select_drugs([load_drug(run.cohort, key) for key in predictor.drugs], drugs, among="this run's drugs")
    _check_output(output, files)
    batches, notes = read_samples(omics, files, predictor)
    for note in notes:
        examples = ", ".join(note.items[:3]) + (", …" if len(note.items) > 3 else "")
        _say(f"{note.subject}: {note.message} {examples}".strip())
    known = {*omics.samples, *omics.sample_names}
    if trained := [sample for batch in batches for sample in batch.samples if sample in known]:
        _say(
            f"The cohort has samples of the same name, such as {trained[0]}. If they are the same, their scores partly "
            "repeat their measured responses; their held-out scores are in tables/predictions.parquet."
        )
    if len(batches) > 1:
        _say(f"The samples have {len(batches)} different sets of data types and features; each needs its own fit.")
    table = score_batches(omics, batches, chosen, predictor)
    write_tsv(table, output, simulated=is_simulated(run.cohort))
    if empty := table["score"].isna().sum():
        _say(f"{empty:,} rows have no score: too few screened samples of the cohort have their data types.")
    _say(f"Wrote {count(table['sample'].nunique(), 'sample')} × {count(len(chosen), 'drug')} to {output}.")


def score_batches(omics: Omics, batches: Sequence[Batch], drugs: Sequence[Drug], predictor: Predictor) -> pd.DataFrame:
    """By sample, then in the order of the drugs."""
    tables = []
    # One thread per model gives the same digits on any number of cores.
    with (
        threadpool_limits(1),
        ThreadPoolExecutor(_workers(len(omics.samples))) as pool,
        tqdm(total=len(batches) * len(drugs), desc="Predicting", unit="model") as progress,
    ):
        for batch in batches:
            scorer = Scorer(omics, batch, predictor)
            for table in pool.map(scorer.score, drugs):
                tables.append(table)
                progress.update()
    return pd.concat(tables).sort_values("sample", kind="stable", ignore_index=True)


def _workers(samples: int) -> int:
    """A model holds several samples × samples matrices, so those of a large cohort are fitted one at a time."""
    return max(1, min(os.cpu_count() or 1, 4, MATRIX_CELLS // samples**2))


def _check_output(output: Path, files: dict[str, Path]) -> None:
    if output.is_dir():
        raise InputError(f"`--output` {output} is a folder. Give the name of a file, such as predictions.tsv.")
    if output.exists() and any(file.exists() and output.samefile(file) for file in files.values()):
        raise InputError(f"`--output` {output} is one of the input files. Give another name.")
    if output.suffix.lower() in (".xlsx", ".xls", ".csv", ".parquet"):
        raise InputError(f"`--output` is written as tab-separated text. Name it {output.with_suffix('.tsv')}.")


def _say(message: str) -> None:
    print(message, file=sys.stderr)
