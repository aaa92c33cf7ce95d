import numpy as np
import pandas as pd
import pytest

from twostep.data.download import fetch
from twostep.data.parts import Block, Notes, texts
from twostep.data.progeny import pathway_scores, read_weights
from twostep.data.sources import SOURCES
from twostep.errors import InputError
from twostep.names import Kind

WEIGHTS = pd.DataFrame({"One": [2.0, -1, 0], "Absent": [0, 0, 3.0]}, ["A", "B", "Z"])


def scores(expression, weights, notes=None):
    block = Block(Kind.PROFILE, texts(expression.index), texts(expression.columns), expression.to_numpy())
    found = pathway_scores(block, weights, 0.1, Notes("pathway", [] if notes is None else notes))
    return pd.DataFrame(found.values, found.samples, found.features)


def test_scores_match_the_package_s_test_pair(shared_data):
    folder = shared_data / "progeny"
    weights = pd.read_csv(folder / "progeny_top10_test_weights.csv").pivot(index="gene", columns="pathway")["weight"]
    found = scores(pd.read_csv(folder / "human_input.csv", index_col=0).T, weights.fillna(0))
    expected = pd.read_csv(folder / "human_def_expected.csv", index_col=0)
    np.testing.assert_allclose(((found - found.mean()) / found.std())[expected.columns], expected, atol=1e-8)


@pytest.mark.parametrize(
    ("count", "file"), [(11, "progeny_2018_11pathways.csv"), (14, "progeny_14pathways_top100.csv")]
)
def test_the_weights_are_read_as_r_reads_them(shared_data, count, file):
    fetch(SOURCES[f"progeny_{count}"], shared_data)
    weights, expected = read_weights(count), pd.read_csv(shared_data / "progeny" / file, index_col=0)
    assert weights.index.tolist() == expected.index.tolist()
    np.testing.assert_allclose(weights, expected)


def test_a_pathway_without_genes_is_left_out_and_a_sample_stands_alone():
    expression, notes = pd.DataFrame({"a": [1, 5.0], "B (12)": [3, np.nan], "C": [0, 7.0]}, ["s", "t"]), []
    assert scores(expression, WEIGHTS, notes).to_dict() == {"One": {"s": -1, "t": 4}}
    assert scores(expression[1:], WEIGHTS).to_dict() == {"One": {"t": 4}}
    assert [note.items for note in notes] == [("One: 2 of 2 genes",), ("Absent: 0 of 1 genes",), ("t",)]


def test_ensembl_ids_are_refused_with_examples_from_both_sides():
    with pytest.raises(InputError, match=r"only 0 of PROGENy's 3 genes.*'ENSG00000141510'.*'A', 'B'"):
        scores(pd.DataFrame({"ENSG00000141510": [1.0]}, ["s"]), WEIGHTS)
