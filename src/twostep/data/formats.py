"""The rows of a text file, workbook or Parquet file, compressed or not, one at a time."""

import bz2
import codecs
import csv
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet
from python_calamine import CalamineError

from twostep.data.cells import Cell
from twostep.errors import InputError
from twostep.settings.cohort import MAX_FEATURES, MAX_VALUES

MAX_FILE_BYTES, MAX_WORKBOOK_BYTES, MAX_LINE_LENGTH = 8 * 10**9, 10**8, 50 * MAX_FEATURES
HEAD_ROWS, BATCH_CELLS = 60, 5_000_000
DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# RuntimeError is how zipfile refuses a password or an unknown method.
DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class Row(NamedTuple):
    number: int
    cells: list[Cell]
    separator: str = ""
    """Empty outside a text file."""


def read_rows(path: Path) -> Iterator[Row]:
    if not path.is_file():
        cause = "is a folder, not a file" if path.is_dir() else "does not exist"
        raise InputError(f"{path} {cause}. A relative path starts at the working folder, {Path.cwd()}.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES / 1e9:.0f} GB. Leave out some features.")
    try:
        with unpacked(path) as (file, suffix):
            if suffix in WORKBOOKS:
                yield from _workbook_rows(file, path)
            elif suffix in (".parquet", ".pq"):
                yield from _parquet_rows(file, path)
            else:
                yield from _text_rows(file, path)
    except InputError:
        raise
    except UnicodeDecodeError as error:
        near = error.object[max(0, error.start - 20) : error.end + 20].decode("ascii", "replace")
        raise InputError(
            f"{path} is not in the UTF-8 encoding, near {near!r}. In a spreadsheet, save it as "
            "'CSV UTF-8' or xlsx. If it is not text, its name must end as its format does."
        ) from None
    except (*DAMAGE, CalamineError, pa.ArrowException) as error:
        raise InputError(
            f"{path} cannot be read ({str(error)[:200]}). Check that it is whole, and of the format that its name says."
        ) from None


@contextmanager
def unpacked(path: Path) -> Iterator[tuple[IO[bytes], str]]:
    """The content, and the suffix that tells its format."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        with zipfile.ZipFile(path) as archive, archive.open(name := _member(archive, path)) as file:
            yield file, PurePosixPath(name).suffix.lower()
    elif suffix in DECOMPRESSORS:
        with DECOMPRESSORS[suffix](path) as file:
            yield file, Path(path.stem).suffix.lower()
    else:
        with path.open("rb") as file:
            yield file, suffix


def _member(archive: zipfile.ZipFile, path: Path) -> str:
    files = {name: PurePosixPath(name).name for name in archive.namelist() if not name.endswith("/")}
    names = [name for name, file in files.items() if not file.startswith(".")]
    # Iorio's event matrices come as one file per cancer type and one for all of them.
    names = [name for name in names if files[name].startswith("PANCAN")] or names
    if len(names) != 1:
        raise InputError(f"{path} holds {len(names)} files, such as {names[:3]}. Unpack it and name one table.")
    return names[0]


def _text_rows(file: IO[bytes], path: Path) -> Iterator[Row]:
    encoding = "utf-16" if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"
    file.seek(0)
    with io.TextIOWrapper(file, encoding) as decoded:
        yield from _split(_lines(decoded, path), path)


def _split(lines: Iterator[str], path: Path) -> Iterator[Row]:
    head = list(islice(lines, HEAD_ROWS))
    separator = _separator(head)
    reader = csv.reader(chain(head, lines), delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield Row(number, cells, separator)
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, row {number}: a quotation mark seems to be unmatched ({error}).") from None


def _lines(file: IO[str], path: Path) -> Iterator[str]:
    while line := file.readline(MAX_LINE_LENGTH):
        if len(line) == MAX_LINE_LENGTH:
            raise InputError(f"{path} has a line over the limit of {MAX_LINE_LENGTH:,} characters.")
        if "\0" in line:
            raise InputError(f"{path} holds NUL bytes, so its encoding is not UTF-8. Save it as 'CSV UTF-8'.")
        yield line.rstrip(" \n") + "\n"


def _separator(lines: list[str]) -> str:
    """The one that splits most lines into the same number of cells; spaces only if no other occurs."""
    unquoted = re.sub(r'"[^"]*"', "", "".join(lines)).split("\n")

    def agreement(separator: str) -> int:
        return max(Counter(filter(None, (line.count(separator) for line in unquoted))).values(), default=0)

    best = max("\t;|,", key=agreement)
    return best if agreement(best) else " "


def _workbook_rows(file: IO[bytes], path: Path) -> Iterator[Row]:
    """Of the first sheet that holds a table."""
    content = file.read(MAX_WORKBOOK_BYTES + 1)
    if len(content) > MAX_WORKBOOK_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_WORKBOOK_BYTES / 1e6:.0f} MB for a workbook. Use CSV.")
    with pd.ExcelFile(io.BytesIO(content), engine="calamine") as book:
        sheets = (pd.read_excel(book, name, header=None, dtype=object, na_filter=False) for name in book.sheet_names)
        sheet = next((sheet for sheet in sheets if min(sheet.shape) > 1), pd.DataFrame())
    for number, cells in enumerate(sheet.to_numpy(), start=1):
        yield Row(number, cells.tolist())


def _parquet_rows(file: IO[bytes], path: Path) -> Iterator[Row]:
    """Numbered as in a text file, where the header is row 1."""
    table = parquet.ParquetFile(file, pre_buffer=False)
    schema = table.schema_arrow
    if table.metadata.num_rows * len(schema) > MAX_VALUES + table.metadata.num_rows:
        raise InputError(f"{path} is over the limit of {MAX_VALUES:,} values. Leave out some features.")
    # pandas stores its index, which holds the ids, last.
    index, names = (schema.pandas_metadata or {}).get("index_columns", []), schema.names
    order = sorted(range(len(names)), key=lambda k: names[k] not in index)
    yield Row(1, [re.sub(r"^__index_level_\d+__$", "", names[k]) for k in order])
    number = 2
    for batch in table.iter_batches(BATCH_CELLS // max(len(names), 100), use_threads=False):
        cells = np.empty((batch.num_rows, len(names)), dtype=object)
        for position, k in enumerate(order):
            cells[:, position] = batch.column(k).to_numpy(zero_copy_only=False)
        for row in cells:
            yield Row(number, row.tolist())
            number += 1
