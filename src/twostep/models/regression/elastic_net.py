"""The elastic net, by coordinate descent on the few genes that can enter the model."""

import numpy as np

from twostep.arrays import Floats, Ints
from twostep.models.compiled import kernel
from twostep.models.regression.problem import Problem
from twostep.settings.cytotoxic import ElasticNetSettings


def predict_elastic_net(problem: Problem, settings: ElasticNetSettings) -> Floats:
    lines = len(problem.response)
    largest = np.abs(problem.features[:, :lines] @ problem.response).max() / (lines * settings.l1_ratio)
    penalties = largest * np.geomspace(1, settings.smallest_penalty, settings.penalties + 1)[1:]
    errors = np.zeros(len(penalties))
    for fitted, judged in problem.tuning:
        predicted = penalty_path(problem, fitted, judged, penalties, settings)
        errors += ((predicted - problem.response[judged]) ** 2).sum(axis=1)
    final = penalty_path(problem, problem.training, problem.test, penalties[: errors.argmin() + 1], settings)
    return np.asarray(final[-1])


def penalty_path(
    problem: Problem, fitted: Ints, others: Ints, penalties: Floats, settings: ElasticNetSettings
) -> Floats:
    """Penalties × others: predictions along falling penalties, each scikit-learn's `alpha`."""
    genes = problem.features.take(fitted, axis=1)
    means, offset = genes.mean(axis=1, keepdims=True), problem.response[fitted].mean()
    genes -= means
    residuals = (problem.response[fitted] - offset).astype(np.float32)
    weights, pulls, predictions = np.zeros(len(genes)), np.abs(genes @ residuals), []
    for penalty in penalties * len(fitted):
        lasso, ridge = penalty * settings.l1_ratio, penalty * (1 - settings.l1_ratio)
        working = (weights != 0) | (pulls > lasso)
        while True:
            _descend(genes, np.flatnonzero(working), weights, residuals, lasso, ridge, settings.tolerance)
            pulls = np.abs(genes @ residuals)
            missed = (pulls > lasso) & ~working
            if not missed.any():
                break
            working |= missed
        used = np.flatnonzero(weights)
        predictions.append(offset + weights[used] @ (problem.features[used][:, others] - means[used]))
    return np.array(predictions)


@kernel(fastmath=True)
def _descend(
    genes: Floats, working: Ints, weights: Floats, residuals: Floats, lasso: float, ridge: float, tolerance: float
) -> None:
    largest_step = 2 * tolerance
    while largest_step > tolerance:
        largest_step = 0.0
        for gene in working:
            overlap, norm = np.float32(0), np.float32(0)
            for line in range(len(residuals)):
                overlap += genes[gene, line] * residuals[line]
                norm += genes[gene, line] * genes[gene, line]
            pull = overlap + norm * weights[gene]
            shrunk = max(pull - lasso, 0.0) + min(pull + lasso, 0.0)
            weight = shrunk / (norm + ridge) if shrunk else 0.0
            if weight != weights[gene]:
                step = np.float32(weight - weights[gene])
                for line in range(len(residuals)):
                    residuals[line] -= step * genes[gene, line]
                weights[gene], largest_step = weight, max(largest_step, abs(float(step)))
