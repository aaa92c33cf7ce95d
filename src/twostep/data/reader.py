"""The one reader: finds the table in a file. `grid.py` takes it as a matrix, `Table.columns` as a list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from twostep.data import headers
from twostep.data.cells import MISSING, Cell, is_number, text
from twostep.data.formats import HEAD_ROWS, Row, read_rows
from twostep.errors import InputError
from twostep.settings.cohort import MAX_FEATURES

MAX_LIST_ROWS = 10_000_000
# Some names in a header may be empty, as gene symbols are.
FULL_HEADER = 0.85


@dataclass
class Table:
    """A header and the rows below it, which can be read once."""

    path: Path
    header: list[str]
    header_row: Row
    head: list[Row]
    """The first rows, which show what each column holds."""
    rest: Iterator[Row]

    def rows(self) -> Iterator[Row]:
        return chain(self.head, self.rest)

    @cached_property
    def examples(self) -> list[list[str]]:
        """For each column, its cells in the first rows."""
        return [list(map(text, cells)) for cells in zip(*(row.cells for row in self.head), strict=True)]

    def find(self, names: tuple[str, ...]) -> list[int]:
        return headers.find(self.header, names)

    def text_columns(self, words: dict[str, float] = MISSING) -> list[int]:
        """Those that hold more text than numbers. `words` stand for values."""

        def is_text(cells: list[str]) -> bool:
            filled = [cell for cell in cells if cell.casefold() not in words]
            return 2 * sum(map(is_number, filled)) < len(filled)

        return [k for k, cells in enumerate(self.examples) if is_text(cells)]

    def used_columns(self) -> list[int]:
        return [k for k, cells in enumerate(self.examples) if self.header[k] or any(cells)]

    def columns(self, wanted: Iterable[int]) -> pd.DataFrame:
        """These columns as text, labelled by their positions and indexed by row number."""
        positions, clean = list(dict.fromkeys(wanted)), cache(text)
        numbers, cells = [], list[str]()
        for row in self.rows():
            numbers.append(row.number)
            cells += [clean(row.cells[k]) for k in positions]
            if len(numbers) > MAX_LIST_ROWS:
                raise InputError(f"{self.path} is over the limit of {MAX_LIST_ROWS:,} rows. Use a matrix.")
        by_position = {k: cells[offset :: len(positions)] for offset, k in enumerate(positions)}
        return pd.DataFrame(by_position, index=numbers, dtype=object)

    def place(self, row: int, column: int, label: str = "") -> str:
        name = repr(self.header[column]) if self.header[column] else column + 1
        return f"{self.path}, row {row}{f' ({label})' if label else ''}, column {name}"

    def describe(self) -> str:
        names = ", ".join(repr(name) for name in self.header[:20]) + (", …" if len(self.header) > 20 else "")
        return f"Its header (row {self.header_row.number}) has {names}."


def read_table(path: Path, header_names: tuple[str, ...] = ()) -> Table:
    """Skips titles and empty rows. A row with one of `header_names` is preferred as the header."""
    rows = (row for row in read_rows(path) if any(map(text, row.cells)))
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        raise InputError(f"{path} is empty, or has no table of at least two rows and two columns.")
    if max(len(row.cells) for row in head) > MAX_FEATURES + HEAD_ROWS:
        raise InputError(f"{path} is over the limit of {MAX_FEATURES:,} columns. Leave out some features.")
    if _lacks_corner(head):
        head[0].cells.insert(0, "")
    labels = [list(map(text, row.cells)) for row in head]
    margin = min(next(k for k, label in enumerate(row) if label) for row in labels)
    start = _header_position([row[margin:] for row in labels], header_names)
    header = labels[start][margin:]
    body = _body(path, chain(head[start + 1 :], rows), head[start], margin)
    table = Table(path, header, head[start], list(islice(body, HEAD_ROWS)), body)
    if _extent(header) < 2:
        raise InputError(f"{path} has only one column. Separate columns by commas, semicolons or tabs.")
    if not table.head:
        raise InputError(f"{path} has no data rows. {table.describe()}")
    return table


def _extent(cells: list[Cell]) -> int:
    return next((k for k in range(len(cells), 0, -1) if text(cells[k - 1])), 0)


def _lacks_corner(head: list[Row]) -> bool:
    """R's `write.table` leaves out the header of the row names."""
    first, *others = head
    names = list(map(text, first.cells))
    if len(names) < 2 or not others or others[0].number != first.number + 1:
        return False
    if first.separator == "," and headers.plain(names[0]) in headers.IDENTIFIER:
        return False  # the extra cell comes from a decimal comma
    return all(len(row.cells) == _extent(row.cells) == len(names) + 1 for row in others) and (
        bool(names[-1]) and not headers.find(list(map(text, others[0].cells)), headers.IDENTIFIER)
    )


def _header_position(rows: list[list[str]], header_names: tuple[str, ...]) -> int:
    """The first row that is about as wide as the table."""
    width = sorted(map(_extent, rows))[len(rows) * 3 // 4]
    filled = [1 + sum(map(bool, row[1:])) for row in rows]  # the corner may be empty
    full = [k for k, count in enumerate(filled) if count >= FULL_HEADER * width]
    start = next((k for k in full if not rows[k][0].startswith("#")), 0)
    # Beside a table of two columns, a line such as `Date,today` is as wide as the header.
    for k in range(len(rows) if width == 2 else start + 1):
        if 2 * filled[k] > width and _extent(rows[k]) >= FULL_HEADER * width and headers.find(rows[k], header_names):
            return k
    # A narrow or patchy row of names right above rows of numbers is no title.
    above, numbers = rows[start - 1], sum(map(is_number, rows[start]))
    if start and numbers and filled[start - 1] > max(1, 0.6 * len(above)):
        return start - bool(headers.find(above, headers.IDENTIFIER) or (len(above) > 2 and numbers > 1))
    return start


def _body(path: Path, rows: Iterator[Row], header: Row, margin: int) -> Iterator[Row]:
    """Rows as wide as the header."""
    width, named = len(header.cells), _extent(header.cells)
    for row in rows:
        cells = row.cells
        if len(cells) == 1 or cells == header.cells:  # a footnote, or files that were joined end to end
            continue
        if len(cells) != width:
            if _extent(cells) > width or len(cells) < named:
                raise InputError(
                    f"{path}, row {row.number} has {len(cells)} cells, but the header (row {header.number}) has "
                    f"{width}. Check for a cut-off file, or for a separator or decimal comma in an unquoted cell."
                )
            cells = (cells + [""] * width)[:width]
        yield row._replace(cells=cells[margin:] if margin else cells)
