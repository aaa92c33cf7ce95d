"""Each shortcut of the regression methods against scikit-learn, or against the slow obvious way."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.linear_model import ElasticNet, ElasticNetCV, LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVR

from twostep.models.regression import elastic_net, network, pcr, svr
from twostep.models.regression.methods import predict
from twostep.models.regression.problem import Problem, monte_carlo_splits
from twostep.settings.cytotoxic import ElasticNetSettings, NetworkSettings, RegressionSettings, SvrSettings

METHODS = ["rbf_svr", "linear_svr", "pcr", "ann", "elastic_net"]


def make_problem(seed, lines=60, genes=120, splits=3, test_lines=40):
    """Genes and response share three hidden factors. Also returns the test response."""
    random = np.random.default_rng(seed)
    factors = random.normal(size=(3, lines + test_lines))
    features = random.normal(size=(genes, 3)) @ factors + 2 * random.normal(size=(genes, lines + test_lines))
    features -= features[:, :lines].mean(axis=1, keepdims=True)
    features /= features[:, :lines].std(axis=1, keepdims=True)
    response = factors[0] + 0.7 * random.normal(size=lines + test_lines)
    response = (response - response[:lines].mean()) / response[:lines].std()
    tuning = monte_carlo_splits(lines, splits, 0.25, seed)
    return Problem(features.astype(np.float32), response[:lines], tuning), response[lines:]


def blocks(problem):
    return np.vsplit(problem.features.T.astype(float), [len(problem.response)])


def searched(model, grid, problem):
    training, test = blocks(problem)
    search = GridSearchCV(model, grid, cv=problem.tuning, scoring="neg_mean_squared_error")
    return search.fit(training, problem.response).predict(test)


@given(
    seed=st.integers(0, 1000),
    genes=st.sampled_from([1, 5, 200]),
    cost=st.sampled_from([0.1, 1.0, 30.0]),
    gamma=st.sampled_from([0.03, 0.5, 2.0]),
    epsilon=st.sampled_from([0.05, 0.5]),
    linear=st.booleans(),
)
def test_one_svr_matches_libsvm(seed, genes, cost, gamma, epsilon, linear):
    problem, _ = make_problem(seed, genes=genes, splits=1)
    one = SvrSettings((cost,), (cost,), (gamma,), (epsilon,), tolerance=1e-5, max_sweeps=200_000)
    ours = (svr.predict_linear_svr if linear else svr.predict_rbf_svr)(problem, one)
    training, test = (block / genes**0.5 for block in blocks(problem))
    peer = SVR(kernel="linear" if linear else "rbf", C=cost, gamma=gamma, epsilon=epsilon, tol=1e-7)
    expected = peer.fit(training, problem.response).predict(test)
    if np.isclose(np.abs(peer.dual_coef_), cost).all():  # no free weight, so a range of intercepts is optimal
        ours, expected = ours - ours.mean(), expected - expected.mean()
    np.testing.assert_allclose(ours, expected, atol=2e-3)


def test_warm_started_grid_picks_what_grid_search_picks():
    problem, _ = make_problem(1)
    grid = {"rbf_costs": (10.0, 0.1, 1.0), "gammas": (0.1, 1.0), "epsilons": (0.1, 0.5)}
    ours = svr.predict_rbf_svr(problem, SvrSettings(**grid, halving_keeps=1))
    peers = {"C": grid["rbf_costs"], "gamma": np.divide(grid["gammas"], 120), "epsilon": grid["epsilons"]}
    np.testing.assert_allclose(ours, searched(SVR(), peers, problem), atol=5e-3)


def test_halving_costs_no_accuracy():
    losses = []
    for seed in range(8):
        problem, measured = make_problem(seed, lines=200, splits=10, test_lines=200)
        halved, whole = (
            svr.predict_rbf_svr(problem, SvrSettings(halving_after=100, halving_keeps=keeps)) for keeps in (0.3, 1)
        )
        losses.append(np.corrcoef(whole, measured)[0, 1] - np.corrcoef(halved, measured)[0, 1])
    assert np.mean(losses) < 0.005


@pytest.mark.parametrize("genes", [6, 120])
def test_pcr_matches_a_tuned_pipeline(genes):
    problem, _ = make_problem(2, genes=genes)
    pipeline = make_pipeline(PCA(svd_solver="full"), LinearRegression())
    expected = searched(pipeline, {"pca__n_components": range(1, min(genes, 8) + 1)}, problem)
    np.testing.assert_allclose(pcr.predict_pcr(problem, 8), expected, atol=1e-3)


def test_pcr_stops_at_the_rank():
    problem, _ = make_problem(3, genes=4)
    repeated = replace(problem, features=np.tile(problem.features, (5, 1)))
    training, test = blocks(problem)
    expected = LinearRegression().fit(training, problem.response).predict(test)
    path = pcr.component_path(repeated, problem.training, problem.test, 20)
    np.testing.assert_allclose(path[:, -1], expected, atol=1e-3)


def test_group_means_are_least_squares_and_a_new_group_gets_the_mean():
    groups, response = np.array([0, 0, 2, 2, 2, 3, 2, 0, 3, 1]), np.array([1.0, 2, 4, 5, 9, -3])
    one_hot = np.eye(4)[groups]
    expected = LinearRegression().fit(one_hot[:6], response).predict(one_hot[6:9])
    np.testing.assert_allclose(pcr.predict_group_means(groups, response), [*expected, 3.0])


@pytest.mark.parametrize("l1_ratio", [0.5, 1.0])
def test_elastic_net_path_matches_scikit_learn(l1_ratio):
    problem, _ = make_problem(4)
    (fitted, judged), penalties = problem.tuning[0], np.array([0.5, 0.2, 0.05])
    path = elastic_net.penalty_path(problem, fitted, judged, penalties, ElasticNetSettings(l1_ratio, tolerance=1e-6))
    training, _ = blocks(problem)
    for ours, penalty in zip(path, penalties, strict=True):
        peer = ElasticNet(penalty, l1_ratio=l1_ratio, tol=1e-10, max_iter=100_000)
        peer.fit(training[fitted], problem.response[fitted])
        np.testing.assert_allclose(ours, peer.predict(training[judged]), atol=1e-3)


def test_tuned_elastic_net_matches_scikit_learn():
    problem, _ = make_problem(5)
    training, test = blocks(problem)
    peer = ElasticNetCV(alphas=17, eps=0.05, cv=problem.tuning, tol=1e-8).fit(training, problem.response)
    ours = elastic_net.predict_elastic_net(problem, ElasticNetSettings())
    np.testing.assert_allclose(ours, peer.predict(test), atol=0.02)


def test_network_from_the_gram_matrix_equals_descent_on_the_weights():
    random, settings, rates = np.random.default_rng(6), NetworkSettings(), (0.0, 0.5)
    genes, response = random.normal(size=(30, 50)) / 5, random.normal(size=20)
    first, second, draws = random.normal(size=(50, 4)), random.normal(size=4), random.random((15, 4, 20))
    arrays = [genes @ genes[:20].T, response, (genes @ first).T, second]
    ours = network.train(*(array.astype(np.float32) for array in arrays), rates, draws, settings)

    def forward(weights, lines, kept=1):
        hidden = np.tanh(lines @ weights[:200].reshape(50, 4) + weights[200:204]) * kept
        return hidden @ weights[204:208] + weights[208]

    for number, rate in enumerate(rates):
        weights, step = np.concatenate([first.ravel(), np.zeros(4), second, [0]]), 0
        for draw in draws:
            # Complex steps differentiate the loss exactly, with no backpropagation to get wrong twice.
            nudged = weights + 1e-20j * np.eye(len(weights))
            misses = [forward(each, genes[:20], (rate <= draw.T) / (1 - rate)) - response for each in nudged]
            gradient = np.mean(np.square(misses), axis=1).imag / 2e-20
            step = settings.momentum * step - settings.learning_rate * gradient
            weights = weights + step
        np.testing.assert_allclose(ours[-1, number], forward(weights, genes[20:]), atol=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_method_finds_the_signal(method):
    problem, measured = make_problem(7, lines=120, test_lines=200)
    assert np.mean((predict(method, problem, RegressionSettings(), 1) - measured) ** 2) < 0.6 * measured.var()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("constant", [False, True])
def test_method_copes_with_one_gene_and_few_lines(method, constant):
    problem, _ = make_problem(8, lines=8, genes=1)
    problem = replace(problem, response=problem.response * (not constant))
    assert np.abs(predict(method, problem, RegressionSettings(), 1)).max() < 20
