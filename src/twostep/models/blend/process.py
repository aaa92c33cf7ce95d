"""Gaussian-process regression on a weighted sum of kernels. The weights maximise the marginal posterior."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.linalg import lapack

from twostep.arrays import Floats, Ints
from twostep.settings.blend import TuningSettings

Kernel: TypeAlias = Callable[[Ints, Ints], Floats]


@dataclass(frozen=True)
class Process:
    weights: Floats
    """One per kernel, then the noise."""
    blocks: Floats
    """Kernels × training samples × training samples."""
    inverse: Floats
    """Of the training samples' covariance, noise included."""
    coefficients: Floats
    """`inverse` times the target."""

    @classmethod
    def solve(cls, blocks: Floats, weights: Floats, target: Floats) -> "Process":
        weights = weights.astype(np.float32)
        covariance = np.tensordot(weights[:-1], blocks, axes=1)
        covariance[np.diag_indices(len(target))] += weights[-1]
        inverse = _invert(covariance)
        return cls(weights, blocks, inverse, inverse @ target.astype(np.float32))

    def left_out_errors(self) -> Floats:
        """Each training sample's target, minus its prediction from all the others."""
        return self.coefficients / self.inverse.diagonal()

    def left_out_parts(self) -> Floats:
        """Kernels × training samples: each kernel's part of those predictions."""
        own = np.einsum("kij,ij->ki", self.blocks, self.inverse) * self.left_out_errors()
        return np.asarray(self.weights[:-1, None] * (self.blocks @ self.coefficients - own))

    def covariance(self, kernels: Sequence[Kernel], others: Ints, training: Ints) -> Floats:
        """Times `coefficients`, it predicts the other samples."""
        pairs = zip(self.weights[:-1], kernels, strict=True)
        return np.asarray(sum(weight * kernel(others, training) for weight, kernel in pairs))


def _invert(covariance: Floats) -> Floats:
    # The transpose is the same matrix in Fortran's order, which LAPACK overwrites without a copy.
    factor, failed = lapack.spotrf(covariance.T, lower=True, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The covariance is singular; raise `blend.tuning.min_noise`.")
    triangle, _ = lapack.spotri(factor, lower=True, overwrite_c=True)
    triangle[np.diag_indices(len(triangle))] /= 2
    return np.asarray(np.add(triangle.T, triangle, order="C"))


def fit_process(
    kernels: Sequence[Kernel], prior: Floats, training: Ints, target: Floats, settings: TuningSettings
) -> Process:
    """`prior` holds the likeliest weight of each kernel and of the noise. The target has mean 0, variance 1."""
    if len(training) <= settings.max_samples:
        return _tune(_blocks(kernels, training), prior, target, settings)
    spaced = np.linspace(0, len(training) - 1, settings.max_samples).astype(int)
    weights = _tune(_blocks(kernels, training[spaced]), prior, target[spaced], settings).weights
    return Process.solve(_blocks(kernels, training), weights, target)


def _blocks(kernels: Sequence[Kernel], samples: Ints) -> Floats:
    blocks = np.empty((len(kernels), len(samples), len(samples)), np.float32)
    for block, kernel in zip(blocks, kernels, strict=True):
        block[:] = kernel(samples, samples)
    return blocks


def _tune(blocks: Floats, prior: Floats, target: Floats, settings: TuningSettings) -> Process:
    """Newton steps on the log weights, with the average information in place of the Hessian."""
    lowest = np.append(np.full(len(blocks), -np.inf), np.log(settings.min_noise))
    precision = settings.prior_spread**-2
    process = Process.solve(blocks, prior, target)
    for _ in range(settings.max_steps):
        logs = np.log(process.weights)
        gradient, information = _likelihood_derivatives(process)
        gradient -= precision * (logs - np.log(prior))
        step = np.linalg.solve(information + precision * np.eye(len(prior)), gradient)
        if gradient @ step / 2 < settings.tolerance:
            break
        logs = np.maximum(logs + np.clip(step, -settings.max_step, settings.max_step), lowest)
        process = Process.solve(blocks, np.exp(logs), target)
    return process


def _likelihood_derivatives(process: Process) -> tuple[Floats, Floats]:
    blocks, inverse, coefficients = process.blocks, process.inverse, process.coefficients
    fitted = process.weights[:, None] * np.vstack([blocks @ coefficients, coefficients])
    traces = np.append(blocks.reshape(len(blocks), -1) @ inverse.ravel(), inverse.trace())
    gradient = (fitted @ coefficients - process.weights * traces) / 2
    return gradient.astype(float), (fitted @ inverse @ fitted.T / 2).astype(float)
