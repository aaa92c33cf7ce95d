import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import KFold, cross_val_score

from twostep.data.store import load_cohort
from twostep.errors import InputError
from twostep.estimator import TwoStepClassifier
from twostep.studies.folds import load_partition


@pytest.fixture(scope="module")
def data(demo_run):
    cohort = load_cohort(demo_run.cohort)
    samples = cohort.omics.samples
    tables = {
        name: pd.DataFrame(layer.values.astype(float), samples, layer.features)[layer.measured]
        for name, layer in cohort.omics.layers.items()
    }
    drug = cohort.drugs[0]
    return pd.concat(tables, axis=1).loc[samples], pd.Series(drug.response, samples, name=drug.name)


def test_the_estimator_gives_the_workflows_scores(data, demo_run):
    X, y = data
    training = load_partition(demo_run).training(4)
    model = TwoStepClassifier("linear_lasso").fit(X[training], y[training])
    table = pd.read_parquet(demo_run.table("predictions.parquet"))
    rows = table[(table.drug == y.name) & (table.model == "linear_lasso") & (table.fold == 4)]
    np.testing.assert_allclose(model.decision_function(X.loc[rows["sample"]]), rows.score, atol=1e-4)
    np.testing.assert_array_equal(model.predict(X.loc[rows["sample"]]), rows.call)


def test_cross_validation_and_an_ablation_by_parameter(data):
    X, y = data
    model, folds = TwoStepClassifier(), KFold(3, shuffle=True, random_state=0)
    ablated = clone(model).set_params(drop=["mutation", "pathway", "expression"])
    assert cross_val_score(model, X, y, cv=folds).mean() > max(0.8, cross_val_score(ablated, X, y, cv=folds).mean())


def test_features_and_responses_are_matched_by_name(data):
    X, y = data
    model = TwoStepClassifier().fit(X, y)
    shuffled = TwoStepClassifier().fit(X, y[::-1])
    np.testing.assert_array_equal(shuffled.decision_function(X[X.columns[::-1]]), model.decision_function(X))
    with pytest.raises(InputError, match="expression lacks 1 of the features"):
        model.predict(X.iloc[:, :-1])
    with pytest.raises(InputError, match="Unknown data types"):
        TwoStepClassifier().fit({"mutations": X["mutation"]}, y)
