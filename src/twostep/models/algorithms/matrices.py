"""Dense linear algebra for kernels. Numba's own goes through SciPy, and is slow on small matrices.

Symmetric matrices are held in their lower triangle, in arrays whose sides are `padded`.
"""

import math
from typing import TypeAlias

import numpy as np

from twostep.arrays import Floats
from twostep.models.algorithms.primitives import entry, inner, summing

Four: TypeAlias = tuple[float, float, float, float]


@summing
def dot(left: Floats, right: Floats) -> float:
    """The inner product over the length of `left`."""
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@inner
def copy(source: Floats, target: Floats) -> None:
    """`target[:len(source)] = source`, which takes Numba seconds to compile."""
    for i in range(len(source)):
        target[i] = source[i]


@inner
def add_scaled(scale: float, source: Floats, target: Floats) -> None:
    """target += scale · source, over the length of `target`."""
    for i in range(len(target)):
        target[i] += scale * source[i]


@inner
def multiply(left: Floats, right: Floats, result: Floats) -> None:
    """result = left · right, over the length of `result`."""
    for i in range(len(result)):
        result[i] = left[i] * right[i]


@inner
def combine_rows(rows: Floats, weights: Floats, result: Floats) -> None:
    """result = weights @ rows."""
    for i in range(len(result)):
        result[i] = 0.0
    for row in range(len(weights)):
        add_scaled(weights[row], rows[row], result)


@entry
def weighted_sum(weights: Floats, rows: Floats) -> Floats:
    """weights @ rows. BLAS and NumPy round equal columns differently by their place, which would break ties."""
    result = np.zeros(rows.shape[1])
    combine_rows(rows, weights, result)
    return result


@summing
def _accumulate(sums: Four, scale: float, terms: Four) -> Four:
    return (
        sums[0] + scale * terms[0],
        sums[1] + scale * terms[1],
        sums[2] + scale * terms[2],
        sums[3] + scale * terms[3],
    )


@summing
def _tile(left: Floats, top: int, right: Floats, side: int, length: int) -> tuple[Four, Four, Four, Four]:
    """The inner products of four rows of `left` with four of `right`, loading each number once."""
    first = second = third = fourth = (0.0, 0.0, 0.0, 0.0)
    for i in range(length):
        terms = (right[side, i], right[side + 1, i], right[side + 2, i], right[side + 3, i])
        first = _accumulate(first, left[top, i], terms)
        second = _accumulate(second, left[top + 1, i], terms)
        third = _accumulate(third, left[top + 2, i], terms)
        fourth = _accumulate(fourth, left[top + 3, i], terms)
    return first, second, third, fourth


@inner
def gram(left: Floats, right: Floats, size: int, result: Floats) -> None:
    """The lower triangle of left[:size] @ right[:size].T. The number of rows must be `padded`."""
    for top in range(0, size, 4):
        for side in range(0, top + 1, 4):
            tile = _tile(left, top, right, side, left.shape[1])
            for row in range(4):
                for column in range(4):
                    result[top + row, side + column] = tile[row][column]


@inner
def weighted_gram(rows: Floats, weights: Floats, size: int, scratch: Floats, result: Floats) -> None:
    """The lower triangle of rows[:size] @ diag(weights) @ rows[:size].T."""
    for row in range(size):
        multiply(rows[row], weights, scratch[row])
    gram(scratch, rows, size, result)


@inner
def cholesky(matrix: Floats, shift: float, size: int, factor: Floats) -> None:
    """Factor matrix + shift·I as L @ L.T. The diagonal of `factor` holds the reciprocals of L's.

    A row that depends on the earlier ones, to rounding, gets a reciprocal of 0: solutions leave it at 0.
    """
    for side in range(0, size, 4):
        for top in range(side, size, 4):
            tile = _tile(factor, top, factor, side, side)
            for row in range(top, min(top + 4, size)):
                sums = tile[row - top]
                for column in range(side, min(side + 4, row + 1)):
                    rest = matrix[row, column] - sums[column - side]
                    for earlier in range(side, column):
                        rest -= factor[row, earlier] * factor[column, earlier]
                    if column < row:
                        factor[row, column] = rest * factor[column, column]
                    elif rest + shift > 1e-15 * matrix[row, row]:
                        factor[row, row] = 1 / math.sqrt(rest + shift)
                    else:
                        factor[row, row] = 0.0


@inner
def solve(factor: Floats, size: int, vector: Floats) -> None:
    """Replace `vector` by the solution of the system that `cholesky` factored."""
    for row in range(size):
        vector[row] = (vector[row] - dot(vector[:row], factor[row])) * factor[row, row]
    for row in range(size - 1, -1, -1):
        value = vector[row] * factor[row, row]
        vector[row] = value
        for column in range(row):
            vector[column] -= value * factor[row, column]


@inner
def inverse_trace(factor: Floats, size: int, scratch: Floats) -> float:
    """The trace of the inverse of the factored matrix: the sum of squares of L's inverse."""
    total = 0.0
    for top in range(0, size, 4):
        for row in range(4):
            for column in range(size):
                scratch[row, column] = 0.0
        for side in range(top, size, 4):
            tile = _tile(scratch, 0, factor, side, side)
            for row in range(min(4, size - top)):
                sums = tile[row]
                for column in range(side, min(side + 4, size)):
                    rest = (column == top + row) - sums[column - side]
                    for earlier in range(side, column):
                        rest -= scratch[row, earlier] * factor[column, earlier]
                    scratch[row, column] = rest * factor[column, column]
        for row in range(4):
            total += dot(scratch[row, :size], scratch[row])
    return total
