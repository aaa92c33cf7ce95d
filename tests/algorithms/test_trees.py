import numpy as np
import pytest
from algorithms.lookalikes import simulate
from scipy.stats import chisquare
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from twostep.models.algorithms.forest import draw_bootstraps
from twostep.models.algorithms.registry import fit
from twostep.settings.second_step import SecondStepSettings


def as_scikit_learn_sees(x):
    """Its trees round to float32, and take values within 1e-7 for equal."""
    return x.round(5).astype(np.float32).astype(float)


def best_stump(x, y, min_leaf):
    """scikit-learn's (gain, threshold); a gain of 0 if there is no split."""
    tree = DecisionTreeRegressor(max_depth=1, min_samples_leaf=min_leaf, random_state=0).fit(x, y).tree_
    errors = tree.impurity * tree.n_node_samples
    return (errors[0] - errors[1:].sum() if tree.node_count > 1 else 0), tree.threshold[0]


def walk(nodes, node, x, y, depth=0):
    """Each node with the samples that reach it."""
    yield node, x, y, depth
    if nodes["inputs"][node] >= 0:
        left = x[:, nodes["inputs"][node]] <= nodes["thresholds"][node]
        yield from walk(nodes, nodes["left"][node], x[left], y[left], depth + 1)
        yield from walk(nodes, nodes["left"][node] + 1, x[~left], y[~left], depth + 1)


def tree_scores(nodes, tree, x):
    scores = np.empty(len(x))
    for node, _, rows, _ in walk(nodes, nodes["starts"][tree], x, np.arange(len(x))):
        scores[rows] = nodes["values"][node]
    return scores


@pytest.mark.parametrize(("algorithm", "min_leaf", "max_depth"), [("bagged_trees", 5, 1), ("random_forest", 20, 99)])
@pytest.mark.parametrize("divisor", [1, 3])
def test_every_split_is_scikit_learns_on_the_same_samples(problems, algorithm, min_leaf, max_depth, divisor):
    trees = 4
    settings = SecondStepSettings(bagged_stumps=trees, forest_trees=trees, tree_input_divisor=divisor)
    for x, y, x_test, _ in problems:
        x = as_scikit_learn_sees(x)
        fitted = fit(algorithm, x, y, 7, settings)
        nodes = fitted.parameters
        for root, draws in zip(nodes["starts"], draw_bootstraps(trees, len(y), 7), strict=False):
            for node, own_x, own_y, depth in walk(nodes, root, x.repeat(draws, axis=0), y.repeat(draws)):
                assert trees * nodes["values"][node] == pytest.approx(own_y.mean())
                gain = nodes["gains"][node] * trees * len(y)
                if divisor == 1 and depth < max_depth:
                    assert gain == pytest.approx(best_stump(own_x, own_y, min_leaf)[0], abs=1e-9)
                if nodes["inputs"][node] >= 0:
                    assert depth < max_depth
                    expected = best_stump(own_x[:, [nodes["inputs"][node]]], own_y, min_leaf)
                    assert (gain, nodes["thresholds"][node]) == pytest.approx(expected)
        expected = sum(tree_scores(nodes, tree, x_test) for tree in range(trees))
        assert fitted.predict(x_test) == pytest.approx(expected)


@pytest.mark.parametrize("rate", [1.0, 0.3])
def test_boosting_matches_scikit_learn(problems, rate):
    for x, y, *_ in problems:
        x = as_scikit_learn_sees(x)
        reference = GradientBoostingRegressor(learning_rate=rate, max_depth=1, min_samples_leaf=5, random_state=0).fit(
            x, y
        )
        fitted = fit("boosted_trees", x, y, 0, SecondStepSettings(boosting_rate=rate))
        roots = fitted.parameters["starts"][1:-1]
        stumps = [stump.tree_ for stump in reference.estimators_[:, 0]]
        assert list(fitted.parameters["inputs"][roots]) == [stump.feature[0] for stump in stumps]
        assert fitted.parameters["thresholds"][roots] == pytest.approx([stump.threshold[0] for stump in stumps])
        assert fitted.predict(x) == pytest.approx(reference.predict(x), abs=1e-10)
        assert fitted.importance / fitted.importance.sum() == pytest.approx(reference.feature_importances_)


def test_a_forest_predicts_like_scikit_learns():
    x, y, x_test, _ = simulate(0)
    ours = fit("random_forest", x, y, 0, SecondStepSettings(forest_trees=400)).predict(x_test)
    # Its leaves count distinct samples, and 13 of those are about 20 draws.
    reference = RandomForestRegressor(200, max_features=2, min_samples_leaf=13, random_state=0).fit(x, y)
    assert np.abs(ours - reference.predict(x_test)).mean() < 0.02


def test_permutation_importance_is_near_its_exact_expectation():
    x, y, *_ = simulate(0, 150, 3)
    trees = 200
    fitted = fit("random_forest", x, y, 3, SecondStepSettings(forest_trees=trees))
    expected = np.zeros(3)
    for tree, draws in enumerate(draw_bootstraps(trees, len(y), 3)):
        unseen, labels = x[draws == 0], y[draws == 0]
        intact = np.mean((trees * tree_scores(fitted.parameters, tree, unseen) - labels) ** 2)
        for column in range(3):
            pairs = unseen.repeat(len(labels), axis=0)
            pairs[:, column] = np.tile(unseen[:, column], len(labels))
            errors = trees * tree_scores(fitted.parameters, tree, pairs) - labels.repeat(len(labels))
            expected[column] += (np.mean(errors**2) - intact) / trees
    assert expected.max() > 0.03
    assert fitted.importance == pytest.approx(expected, abs=0.006)


def test_bootstraps_and_inputs_are_drawn_evenly():
    draws = draw_bootstraps(300, 100, 2**63 - 1)
    assert np.all(draws.sum(axis=1) == 100)
    assert chisquare(draws.sum(axis=0)).pvalue > 0.001
    assert np.mean(draws == 0) == pytest.approx(0.99**100, abs=0.01)
    nodes = fit("bagged_trees", *simulate(0, width=3)[:2], 0, SecondStepSettings(bagged_stumps=900)).parameters
    assert chisquare(np.bincount(nodes["inputs"][nodes["starts"][:-1]], minlength=3)).pvalue > 0.001


def test_constant_inputs_do_not_end_a_tree():
    x, y, *_ = simulate(0, width=1)
    nodes = fit("bagged_trees", np.column_stack([x, 0 * x, 0 * x]), y, 0, SecondStepSettings()).parameters
    assert np.all(nodes["inputs"][nodes["starts"][:-1]] == 0)


@pytest.mark.parametrize("algorithm", ["bagged_trees", "boosted_trees", "random_forest"])
def test_neighbouring_floats_are_told_apart(algorithm):
    y = np.arange(200.0) % 2
    x = np.where(y == 1, 1.0, np.nextafter(1.0, 0))[:, None]
    assert fit(algorithm, x, y, 0, SecondStepSettings()).predict(x) == pytest.approx(y)
