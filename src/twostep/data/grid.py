"""A table of numbers with names on both axes, and which way round it is."""

import re
from dataclasses import dataclass
from itertools import compress

import numpy as np

from twostep.arrays import Floats, Mask
from twostep.data import headers
from twostep.data.cells import MISSING, NumberReader, is_number, text
from twostep.data.matching import Known
from twostep.data.reader import Table
from twostep.errors import InputError
from twostep.settings.cohort import MAX_FEATURES, MAX_SAMPLES, MAX_VALUES

MAX_REPORTED_CELLS = 5
NEARLY = 0.9
GDSC_ARRAY = re.compile(r"^DATA\.(\d+)(\.\d)?$", re.IGNORECASE)  # `.1` marks a line's second array


@dataclass
class Grid:
    table: Table
    labels: dict[int, list[str]]
    """The columns of ids and annotation, by position."""
    columns: list[str]
    """The names of the columns of values."""
    values: Floats
    totals: list[str]
    """Rows and columns that were left out as totals."""

    @property
    def axes(self) -> list[list[str]]:
        """Every list of names that could be the samples."""
        return [*self.labels.values(), self.columns]

    @property
    def is_list(self) -> bool:
        """Whether a row is a pair, such as sample and drug, so that no column identifies it."""
        distinct = sorted(len(set(labels)) for labels in self.labels.values())
        if len(distinct) < 2 or 2 * distinct[-1] > len(self.values):
            return False
        return len(set(zip(*self.labels.values(), strict=True))) >= 1.5 * distinct[-1]

    def label_column(self, preferred: tuple[str, ...]) -> int:
        return next(k for k in [*self.table.find(preferred), *self.labels] if k in self.labels)

    def locate(self, known: Known, names: tuple[str, ...], others: tuple[str, ...]) -> int | None:
        """The label column that holds the known names, or None if the header does.

        Where both do, it helps if that column is headed by one of `names`, or by one of `others`.
        """
        counts = {k: known.count(labels) for k, labels in self.labels.items()}
        # Ids come before names, and are the safer of the two.
        best = next(k for k, count in counts.items() if count >= NEARLY * max(counts.values()))
        in_rows, in_header = counts[best], known.count(self.columns)
        if known.names and not in_rows + in_header:
            raise known.mismatch(self.table.path, self.axes)
        if 2 * min(in_rows, in_header) < max(in_rows, in_header):
            return best if in_rows > in_header else None
        corner = headers.plain(self.table.header[best])
        if corner in names or corner in others or not known.names:
            return None if corner in others else best
        raise InputError(
            f"{self.table.path} could be read either way round: {in_rows} row names and {in_header} column names "
            f"match {known.what}. Head its first column `sample`, `gene` or `drug`, whichever the rows are."
        )

    def check_text_columns(self, known: Known) -> None:
        """A column that is named like a measured one is not annotation."""
        for k in list(self.labels)[1:]:
            if self.table.header[k] in known and k not in self.table.find(headers.IDENTIFIER):
                row, cell = next(
                    ((row, cell) for row in self.table.head if not is_number(cell := text(row.cells[k]))),
                    (None, ""),
                )
                if row and cell:
                    raise InputError(f"{self.table.place(row.number, k)}: {cell!r} is not a number.")

    def ignored(self, *used: int) -> list[str]:
        return [self.table.header[k] or f"column {k + 1}" for k in self.labels if k not in used] + self.totals


def read_grid(table: Table, dtype: type = np.float32, words: dict[str, float] = MISSING) -> Grid:
    """`words` are the cells other than numbers that stand for a value."""
    positions, is_value, totals = _sort_columns(table, words)
    value_columns = np.flatnonzero(is_value).tolist()
    columns = [GDSC_ARRAY.sub(r"\1", table.header[k]) for k in value_columns]
    _check_header(table, columns)
    mask = is_value.tolist()
    head = (cell for row in table.head for cell in compress(row.cells, mask))
    numbers = NumberReader(head, table.header_row.separator, words)
    labels: dict[int, list[str]] = {k: [] for k in positions}
    rows, faults = list[Floats](), []
    for row in table.rows():
        names = [text(row.cells[k]) for k in positions]
        if headers.TOTAL.fullmatch(headers.plain(name := next(filter(None, names), text(row.cells[0])))):
            totals.append(name)
            continue
        cells = list(compress(row.cells, mask))
        values, bad = numbers.read(cells)
        for k in bad[:MAX_REPORTED_CELLS]:
            faults.append(f"{table.place(row.number, value_columns[k], names[0])}: {numbers.fault(cells[k])}")
        if len(faults) >= MAX_REPORTED_CELLS:
            break
        if not faults:
            rows.append(values.astype(dtype))
            check_size(table, len(rows), len(columns))
            for column, name in zip(labels.values(), names, strict=True):
                column.append(GDSC_ARRAY.sub(r"\1", name))
    if faults or not rows:
        raise InputError("\n".join(faults[:MAX_REPORTED_CELLS]) or f"{table.path} has no data rows.")
    return Grid(table, labels, columns, np.stack(rows), totals)


def check_size(table: Table, rows: int, columns: int) -> None:
    if min(rows, columns) > MAX_SAMPLES or max(rows, columns) > MAX_FEATURES or rows * columns > MAX_VALUES:
        raise InputError(
            f"{table.path} is over the limit of {MAX_SAMPLES:,} samples, {MAX_FEATURES:,} features or "
            f"{MAX_VALUES:,} values. Leave out some features or samples."
        )


def _sort_columns(table: Table, words: dict[str, float]) -> tuple[list[int], Mask, list[str]]:
    """The positions of the label columns, which columns hold values, and the names of totals."""
    names = list(map(headers.plain, table.header))
    labels = {*table.text_columns(words), *table.find(headers.IDENTIFIER)}
    first = table.examples[0]
    numbered = all(map(str.isdecimal, first)) and len(set(first)) == len(first) > 4  # as counts may be too
    if not labels or not names[0] or (numbered and (1 in labels or not table.find(headers.IDENTIFIER))):
        labels.add(0)
    labels |= {k for k, name in enumerate(names) if headers.ANNOTATION.fullmatch(name)}
    totals = [k for k, name in enumerate(names) if headers.TOTAL.fullmatch(name)]
    is_value = np.isin(np.arange(len(names)), list(set(table.used_columns()) - labels - set(totals)))
    # pandas and R write row numbers before the ids.
    counts = first in ([str(k + start) for k in range(len(first))] for start in (0, 1))
    if counts and names[0] in ("", "unnamed0", "index", "x") and len(labels) > 1 and 1 in labels:
        labels.remove(0)
    return sorted(labels), is_value, [table.header[k] for k in totals]


def _check_header(table: Table, columns: list[str]) -> None:
    named = list(filter(None, columns))
    if not columns:
        cell = f"{table.place(table.head[0].number, len(table.header) - 1)} is {table.examples[-1][0]!r}"
        raise InputError(f"{table.path} has no column of numbers: {cell}. {table.describe()}")
    numeric = list(filter(is_number, named))
    # Ids may be whole numbers, but hardly repeat.
    measured = 2 * sum(not name.isdecimal() for name in numeric) > len(named) or (
        2 * len(numeric) > len(named) and 2 * len(set(numeric)) <= len(numeric)
    )
    if measured or 2 * len(named) < len(columns):
        raise InputError(f"{table.path} needs one header row that names every column. {table.describe()}")
