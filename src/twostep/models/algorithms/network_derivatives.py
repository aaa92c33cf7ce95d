"""The neural network's outputs, gradient and Gauss–Newton system.

The weights are one vector: each unit's bias and input weights, then the units' output weights, then the
output bias. With more weights than samples, J.T @ J of the Jacobian J gives way to the smaller J @ J.T.
"""

from typing import NamedTuple

from twostep.arrays import Floats
from twostep.models.algorithms.matrices import (
    add_scaled,
    cholesky,
    combine_rows,
    copy,
    dot,
    gram,
    inverse_trace,
    multiply,
    solve,
)
from twostep.models.algorithms.primitives import aligned_zeros, allocating, exp, inner, padded


class Pass(NamedTuple):
    """The training samples, one per column, on their way through the network."""

    design: Floats  # ones, then the inputs
    targets: Floats
    hidden: Floats  # the units' activations, then ones
    residuals: Floats
    slopes: Floats  # of the output, by each unit's weighted sum
    spare: Floats


class System(NamedTuple):
    """The Gauss–Newton matrix at some weights, and its factor."""

    weight_count: int
    sample_count: int
    jacobian: Floats  # weights × samples
    overlaps: Floats  # the inner products of the samples, only for J @ J.T
    matrix: Floats
    factor: Floats
    spare: Floats


@allocating
def prepare(inputs: Floats, labels: Floats, units: int) -> tuple[Pass, System]:
    """All arrays that training needs. Padding columns stay 0 throughout."""
    size, count = len(inputs) + 1, len(labels)
    total, width = units * (size + 1) + 1, padded(count)
    design, hidden = aligned_zeros(size, width), aligned_zeros(units + 1, width)
    vectors = aligned_zeros(3, width)
    for i in range(count):
        design[0, i] = hidden[units, i] = 1.0
        vectors[0, i] = 2 * labels[i] - 1
    for row in range(1, size):
        copy(inputs[row - 1], design[row])
    overlaps = aligned_zeros(count * (total > count), width)
    for sample in range(len(overlaps)):
        for row in range(size):
            add_scaled(design[row, sample], design[row], overlaps[sample, : sample + 1])
    side = padded(min(total, count))
    matrix, factor = aligned_zeros(side, side), aligned_zeros(side, side)
    return (
        Pass(design, vectors[0], hidden, vectors[1], aligned_zeros(units, width), vectors[2]),
        System(total, count, aligned_zeros(padded(total), width), overlaps, matrix, factor, aligned_zeros(4, side)),
    )


@inner
def evaluate(weights: Floats, state: Pass) -> float:
    """Run the samples through the network, and return the summed squared error."""
    size, units, residuals = len(state.design), len(state.slopes), state.residuals
    for unit in range(units):
        hidden, slopes, output_weight = state.hidden[unit], state.slopes[unit], weights[units * size + unit]
        combine_rows(state.design, weights[unit * size : (unit + 1) * size], hidden)
        for i in range(len(hidden)):
            activation = 1 - 2 / (1 + exp(2 * hidden[i]))
            hidden[i], slopes[i] = activation, output_weight * (1 - activation * activation)
    combine_rows(state.hidden, weights[units * size :], residuals)
    for i in range(len(residuals)):
        residuals[i] = state.targets[i] - residuals[i]
    return dot(residuals, residuals)


@inner
def find_downhill(weights: Floats, decay: float, state: Pass, downhill: Floats) -> None:
    """Minus half the objective's gradient, at the weights last evaluated."""
    size, units = len(state.design), len(state.slopes)
    for unit in range(units):
        multiply(state.slopes[unit], state.residuals, state.spare)
        for row in range(size):
            downhill[unit * size + row] = dot(state.spare, state.design[row])
    for unit in range(units + 1):
        downhill[units * size + unit] = dot(state.residuals, state.hidden[unit])
    add_scaled(-decay, weights, downhill)


@inner
def linearise(state: Pass, system: System) -> None:
    """Fill in the Jacobian and the matrix, at the weights last evaluated."""
    size, units = len(state.design), len(state.slopes)
    for unit in range(units):
        for row in range(size):
            multiply(state.slopes[unit], state.design[row], system.jacobian[unit * size + row])
    for unit in range(units + 1):
        copy(state.hidden[unit], system.jacobian[units * size + unit])
    if system.weight_count <= system.sample_count:
        gram(system.jacobian, system.jacobian, system.weight_count, system.matrix)
    for sample in range(len(system.overlaps)):
        products = system.matrix[sample, : sample + 1]
        for i in range(len(products)):
            products[i] = 0.0
        for unit in range(units):
            add_scaled(state.slopes[unit, sample], state.slopes[unit], products)
        multiply(products, system.overlaps[sample], products)
        for unit in range(units + 1):
            add_scaled(state.hidden[unit, sample], state.hidden[unit], products)


@inner
def factorise(system: System, shift: float) -> None:
    """Factor the matrix plus shift·I."""
    cholesky(system.matrix, shift, min(system.weight_count, system.sample_count), system.factor)


@inner
def effective_weights(system: System, decay: float) -> float:
    """MacKay's γ, the number of weights that the data determine, once factorised with this decay."""
    size = min(system.weight_count, system.sample_count)
    return size - decay * inverse_trace(system.factor, size, system.spare)


@inner
def divide(system: System, shift: float, vector: Floats) -> None:
    """Multiply the vector by the inverse of J.T @ J + shift·I, once factorised with this shift."""
    if system.weight_count <= system.sample_count:
        solve(system.factor, system.weight_count, vector)
        return
    image = system.spare[0]  # Woodbury's identity
    combine_rows(system.jacobian, vector, image)
    solve(system.factor, system.sample_count, image)
    for j in range(len(vector)):
        vector[j] = (vector[j] - dot(image, system.jacobian[j])) / shift
