"""The numbers behind the figures, and how they are saved."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from report.made_up import as_drug, as_study, drug_tables, study_tables

from twostep.files import read_json
from twostep.report.drug.ablations import ablation_chart, cluster
from twostep.report.drug.biomarkers import biomarker_chart
from twostep.report.overview.best_models import split_columns
from twostep.report.overview.classes import ablation_costs
from twostep.report.overview.overfitting import training_score_chart
from twostep.report.overview.statistics import pairwise_tests
from twostep.report.section import publish
from twostep.report.style import DIVERGING, SEQUENTIAL, data_type_colours, fit, text_width

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")

GROUPS = {"a": [0.71, 0.78, 0.66, 0.83, 0.74], "b": [0.69, 0.75, 0.65, 0.79, 0.72], "c": [0.55, 0.61, 0.58, 0.6, 0.52]}


@pytest.mark.parametrize(
    ("paired", "expected"), [(False, [1, 0.002657084, 0.002914992]), (True, [0.02778509, 0.008989178, 0.009158521])]
)
def test_pairwise_tests_agree_with_r(paired, expected):
    # R 4.2.2:
    # p.adjust(combn(groups, 2, \(g) t.test(g[[1]], g[[2]], paired = paired, var.equal = TRUE)$p.value), "bonf")
    tests = pairwise_tests({name: pd.Series(values) for name, values in GROUPS.items()}, paired=paired)
    assert tests["p_adjusted"].tolist() == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("paired", [False, True])
def test_groups_without_spread_are_not_tested(paired):
    groups = {"a": pd.Series([0.5, 0.5]), "b": pd.Series([0.6, 0.6])}
    assert pairwise_tests(groups, paired=paired)["p_adjusted"].isna().all()


def test_classes_are_compared_on_one_value_per_drug_and_small_ones_are_pooled():
    tables = study_tables(list("ABCDEFG"), classes=["x", "x", "x", "y", "y", "z", ""])
    scores = as_study(tables, classes_shown=3).class_scores
    assert {name: set(values.index) for name, values in scores.items()} == {
        "x": set("ABC"),
        "y": set("DE"),
        "(smaller classes)": set("FG"),
    }
    ranked = tables["models"].query("drug == 'A' and family == 'second_step' and model != 'naive_bayes'")
    assert scores["x"]["A"] == pytest.approx(ranked["roc_auc"].mean())


def test_dropping_a_data_type_that_is_no_input_costs_nothing():
    tables = study_tables(["A", "B"], data_types=("mutation", "cnv", "tissue"))
    tables["ablation_summary"] = pd.DataFrame(
        [
            ("A", "svm_ridge", "cnv", 0.9),
            ("A", "svm_lasso", "cnv", 0.8),
            ("A", "naive_bayes", "cnv", 0.1),
            ("A", "svm_ridge", "cnv+tissue", 0.5),
        ],
        columns=["drug", "model", "dropped", "relative"],
    )
    costs = ablation_costs(as_study(tables))
    assert costs.round(9).to_dict("index") == {"A": {"mutation": 0, "cnv": -15, "tissue": 0}}


def test_a_biomarkers_importance_is_the_second_steps_alone():
    tables = drug_tables("A", data_types=("mutation", "cnv"))
    rows = [
        ("svm_ridge", "mutation", 1.0),
        ("svm_ridge", "mutation", 0.5),
        ("svm_ridge", "cnv", 0.5),
        ("kernel_blend", "cnv", 1),
    ]
    tables["importance"] = pd.DataFrame(rows, columns=["model", "data_type", "relative"])
    numbers = biomarker_chart(as_drug(tables)).numbers
    assert dict(zip(numbers.data_type, numbers.importance, strict=True)) == {"mutation": 0.75, "cnv": 0.25}


def test_training_scores_on_a_bins_edge():
    tables = study_tables(["A", "B"])
    tables["models"]["train_roc_auc"] = tables["models"]["drug"].map({"A": 0.7, "B": 1.0})
    numbers = training_score_chart(as_study(tables)).numbers
    assert dict(zip(numbers.drug, numbers.group, strict=True)) == {
        "A": "Training 0.7 to 0.75",
        "B": "Training 0.95 to 1",
    }


def test_clustering_puts_similar_rows_together():
    kinds = np.array([0, 5, 0, 9, 5, 0, 9])
    order, _ = cluster(kinds[:, None] + np.random.default_rng(0).normal(0, 0.1, (7, 4)))
    assert kinds[order].tolist() in (sorted(kinds), sorted(kinds, reverse=True))


@given(st.lists(st.integers(1, 40), min_size=23, max_size=40))
def test_columns_keep_every_drug_under_its_class(sizes):
    lines = [(str(name), row) for name, size in enumerate(sizes) for row in (None, *range(size))]
    drugs = []
    for column in split_columns(lines):
        assert column[0][1] is None and column[-1][1] is not None
        for name, row in column:
            if row is None:
                heading = name
            else:
                drugs.append((heading, row))
    assert drugs == [line for line in lines if line[1] is not None]


@given(st.text() | st.text("Wi薬 ", min_size=30), st.floats(0.8, 3))
def test_a_fitted_name_is_one_printable_line(name, inches):
    assert fit(name, inches).isprintable()


@pytest.mark.parametrize("name", ["W" * 14, "i" * 99, "薬" * 40, "Upper aerodigestive tract"])
def test_a_name_is_cut_only_to_fit(name):
    assert text_width([fit(name, 1.2)]) <= 1.2
    assert fit(name, 12) == name


def test_a_data_type_keeps_its_colour():
    colours = data_type_colours(["protein", "tissue", "mutation", "crispr"])
    assert list(colours) == ["mutation", "tissue", "crispr", "protein"] and len(set(colours.values())) == 4
    assert colours["tissue"] == data_type_colours(["tissue"])["tissue"]


@pytest.mark.parametrize("shades", [SEQUENTIAL, DIVERGING])
def test_no_shade_is_merged_with_the_background(shades):
    # The palette keeps four bits of each channel.
    assert (shades(np.arange(shades.N), bytes=True)[:, :3].min(axis=1) < 0xF0).all()


def test_a_section_is_reproducible_marked_and_replaces_the_last(tmp_path, publish_section):
    def files(folder, simulated):
        publish(tmp_path / folder, "Title", [], [ablation_chart(as_drug(drug_tables("$x_$")))], simulated=simulated)
        return {path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()}

    publish_section(tmp_path / "first", "earlier")
    first, real = files("first", True), files("real", False)
    assert sorted(first) == ["ablations.pdf", "ablations.png", "ablations.tsv", "section.json"]
    assert first == files("second", True) and b"CreationDate" not in first["ablations.pdf"]
    assert all(first[name] != real[name] for name in first)
    with Image.open(tmp_path / "real" / "ablations.png") as image:
        assert list(image.size) == read_json(tmp_path / "real" / "section.json")["figures"][0]["pixels"]
        assert image.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
