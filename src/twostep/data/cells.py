"""A table's cells as text and as numbers."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from twostep.arrays import Floats

Cell: TypeAlias = Any  # text in a text file; also a number, truth value, date or None in other formats

MISSING = dict.fromkeys(["", "na", "n/a", "nan", "null", "none", "#n/a", "<na>", "-", "."], np.nan)
FLAGS = {
    **MISSING,
    **dict.fromkeys(["true", "yes", "mut", "mutant", "mutated"], 1.0),
    **dict.fromkeys(["false", "no", "wt", "wildtype", "wild type", "wild-type"], 0.0),
}

# Wider than a number: `>10` or `3 µM` in a column of values is a fault to report, not a name.
NUMBER_LIKE = re.compile(r"[<>≤≥~=(\s]*[-+−]?[.,]?\d[\d.,\s]*([eE][-+]?\d+)?[-)*%\s]*([nuµμm]M)?|[-+]?[Ii]nf")
DECIMAL_COMMA = re.compile(r"[-+−]?\d*,\d+([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[,.]\d{3}")


def text(cell: Cell) -> str:
    """Without the differences that nobody can see: spaces, and the ways to encode an accent."""
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return " ".join(unicodedata.normalize("NFC", str(cell)).replace("\u200b", "").replace("\ufeff", "").split())


def is_missing(label: str) -> bool:
    return label.casefold() in MISSING


def is_number(label: str) -> bool:
    return NUMBER_LIKE.fullmatch(label) is not None


def _points_group(written: list[str], points: list[str]) -> bool:
    """Counts such as `1.836` beside `412`."""
    hundreds = (len(cell) == 3 and cell.isdecimal() for cell in written)
    return bool(points) and all(map(THOUSANDS.fullmatch, points)) and any(hundreds)


class NumberReader:
    """Reads numbers with the decimal mark that `examples` use. `words` are the other cells that it accepts."""

    def __init__(self, examples: Iterable[Cell], separator: str, words: dict[str, float] = MISSING) -> None:
        written = [cell.strip() for cell in examples if isinstance(cell, str)]
        commas = [cell for cell in written if "," in cell and DECIMAL_COMMA.fullmatch(cell)]
        points = [cell for cell in written if "." in cell]
        certain = separator == ";" or not all(map(THOUSANDS.fullmatch, commas))
        self.comma = (certain and len(commas) > len(points)) or (separator != "," and _points_group(written, points))
        # Swapped, so that a point among decimal commas is refused: it may group thousands.
        self.marks = str.maketrans(",.−", ".,-") if self.comma else str.maketrans("−", "-")
        self.words = words

    def read(self, cells: Sequence[Cell]) -> tuple[Floats, list[int]]:
        """The values, and the positions of the cells that are neither a finite number nor missing."""
        try:
            values = np.array([self._number(cell) for cell in cells] if self.comma else cells, dtype=float)
        except (ValueError, TypeError):
            values = np.array([self._number(cell) for cell in cells])
        return values, np.flatnonzero(np.abs(values) > np.finfo(np.float32).max).tolist()

    def _number(self, cell: Cell) -> float:
        try:
            return float(cell.translate(self.marks) if isinstance(cell, str) else cell)
        except (ValueError, TypeError):
            return self.words.get(text(cell).casefold(), np.inf)

    def fault(self, cell: Cell) -> str:
        label = text(cell)
        if is_number(label) and ("." if self.comma else ",") in label:
            remedy = "Use one decimal mark throughout, best a point, and do not group thousands."
            return f"{label[:40]!r} is ambiguous. {remedy}"
        return f"{label[:40]!r} is not a finite number. Give a number, or leave the cell empty."
