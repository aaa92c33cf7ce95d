"""A user's copy of Jang et al.'s own results."""

import re
from collections.abc import Sequence
from pathlib import Path

from twostep.data.cells import NumberReader
from twostep.data.cohort import Drug
from twostep.data.headers import plain
from twostep.data.reader import read_table
from twostep.errors import InputError

COLUMNS = ("drugname", "aucclassification")
# Their names for the two drugs that GDSC has renamed without keeping a synonym.
FORMER_NAMES = {"crizotinib": "PF-02341066", "selumetinib": "AZD6244"}


def _comparable(name: str) -> str:
    """R writes `17-AAG` as `X17.AAG`."""
    return plain(re.sub(r"^X(?=\d)", "", name))


def _best_by_name(path: Path) -> dict[str, float]:
    table = read_table(path, COLUMNS)
    found = [table.find((name,)) for name in COLUMNS]
    if not all(found):
        raise InputError(f"{path} needs the columns `DrugName` and `AUCclassification`. {table.describe()}")
    name_column, score_column = (positions[0] for positions in found)
    rows = table.columns([name_column, score_column])
    cells = rows[score_column].tolist()
    scores, _ = NumberReader(cells, table.header_row.separator).read(cells)
    for row, cell, score in zip(rows.index, cells, scores, strict=True):
        if score < 0 or score > 1:
            raise InputError(
                f"{table.place(row, score_column)}: {cell[:40]!r} is no ROC-AUC. "
                "Give a number from 0 to 1, or leave the cell empty."
            )
    best = rows.assign(score=scores).groupby(rows[name_column].map(_comparable))["score"].max().dropna()
    return {name: score for name, score in best.items() if name}


def read_published(path: Path, drugs: Sequence[Drug]) -> dict[str, float]:
    """The best ROC-AUC of each of the drugs that the table has."""
    best, by_drug = _best_by_name(path), {}
    for drug in drugs:
        compound = re.sub(r"_2$", "", drug.name)  # GDSC's second screen of a compound
        names = (drug.name, *drug.synonyms, compound, FORMER_NAMES.get(plain(compound), ""))
        if matches := [name for name in map(_comparable, names) if name in best]:
            by_drug[drug.name] = best[matches[0]]
    return by_drug
