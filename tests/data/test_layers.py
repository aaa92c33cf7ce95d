from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from twostep.config import validate
from twostep.data.layers import read_new_samples
from twostep.errors import InputError
from twostep.names import Kind
from twostep.settings.cohort import CohortSettings


def frame(cohort, data_type):
    layer = cohort.omics.layers[data_type]
    return pd.DataFrame(layer.values, cohort.omics.samples, layer.features)


def test_ids_are_text_and_punctuation_counts(tables, build, noted):
    names = {"L-00": "TT", "L-01": "T-T", "L-02": "007", "L-03": "7", "L-04": "NA", "L-05": "tt"}
    renamed = {key: table.rename(index=names) for key, table in tables.items()}
    cohort = build(**renamed | {"response": renamed["response"].rename(index={"L-06": "L06"})})
    assert set(cohort.omics.samples) == set(renamed["tissue"].index)
    expected = renamed["response"]["Alpha"].drop("L-06").reindex(cohort.omics.samples)
    np.testing.assert_array_equal(cohort.drugs[0].response, expected)
    assert noted(cohort, "response", "no other data") == ["L06 (not merged with L-06)"]
    assert noted(cohort, "response", "not in the response table") == ["L-06"]


def test_samples_may_lack_a_data_type(tables, build, noted):
    cohort = build(expression=tables["expression"][2:], mutation=tables["mutation"][:-1], tissue=None)
    assert list(cohort.omics.layers) == ["mutation", "expression"]
    assert frame(cohort, "expression").isna().all(axis=1).tolist() == [True] * 2 + [False] * 38
    assert cohort.omics.layers["mutation"].measured.tolist() == [True] * 39 + [False]
    assert noted(cohort, "expression", "lack this") == ["L-00", "L-01"]


def test_repeated_and_empty_symbols(tables, build, noted):
    symbols = ["BRAF", "BRAF", "", "TP53"]
    cohort = build(**{key: tables[key].set_axis(symbols, axis=1) for key in ("expression", "mutation")})
    assert list(frame(cohort, "expression")) == ["BRAF", "TP53"]
    np.testing.assert_allclose(frame(cohort, "expression")["BRAF"], tables["expression"].iloc[:, :2].mean(axis=1), 1e-5)
    np.testing.assert_array_equal(frame(cohort, "mutation")["BRAF"], tables["mutation"].iloc[:, :2].any(axis=1))
    assert noted(cohort, "expression", "more than once") == ["BRAF"]
    assert noted(cohort, "expression", "without a name") == ["number 3"]


def test_counts_and_tpm_are_logged(tables, build, noted):
    tpm = 2 ** tables["expression"].abs() - 1
    cohort = build(expression=tpm)
    np.testing.assert_allclose(frame(cohort, "expression"), tables["expression"].abs(), atol=1e-5)
    noted(cohort, "expression", "log2(x + 1)")
    counts = (10 * tpm).round().astype(int)
    expected = np.log2(1e6 * counts.div(counts.sum(axis=1), axis=0) + 1)
    np.testing.assert_allclose(frame(build(expression=counts), "expression"), expected, atol=1e-5)
    ids_last = (counts + np.arange(40)[:, None] * 10_000).reset_index().iloc[:, ::-1]
    assert list(frame(build(expression=ids_last), "expression")) == list(counts)
    with pytest.raises(InputError, match="too far from 0 for log expression"):
        build(expression=tpm, expression_scale="log")


@pytest.mark.parametrize("code", [9999, -999])
def test_a_stray_code_is_not_taken_for_a_linear_scale(tables, build, code):
    table = pd.concat([tables["expression"].abs().add_suffix(k) for k in "abc"], axis=1)
    table.loc["L-05", "KRASb"] = code
    with pytest.raises(InputError, match=f"'KRASb' of sample 'L-05' is {code}"):
        build(expression=table)


def test_a_maf_keeps_what_changes_a_protein(build):
    rows = [
        "#version 2.4",
        "Hugo_Symbol\tEntrez_Gene_Id\tVariant_Classification\tTumor_Sample_Barcode",
        "TP53\t7157\tMissense_Mutation\tL-00",
        "TP53\t7157\tNonsense_Mutation\tL-00",
        "KRAS\t3845\tSilent\tL-01",
        "BRAF\t673\tSplice_Site\tL-02",
    ]
    cohort = build(mutation="\n".join(rows) + "\n")
    assert frame(cohort, "mutation")[:3].to_dict("list") == {"BRAF": [0, 0, 1], "TP53": [1, 0, 0]}
    assert cohort.omics.layers["mutation"].measured.sum() == 3


def test_a_short_list_of_carriers_alone_is_ambiguous(build):
    carriers = "sample,gene\nL-00,TP53\nL-01,TP53\n"
    with pytest.raises(InputError, match="lists only carriers"):
        build(mutation=carriers)
    assert build(mutation=carriers + "L-02,\n").omics.layers["mutation"].measured.sum() == 3


def test_events_may_be_words_blanks_or_a_list_with_a_status(tables, build, content):
    table = tables["mutation"]
    listed = table.melt(var_name="gene", value_name="mutated", ignore_index=False).reset_index()
    for form in (table == 1, table.map(["WT", "MUT"].__getitem__), table.where(table == 1), listed):
        assert content(build(mutation=form)) == content(build())


def test_gains_and_losses_are_separate_events(tables, build):
    calls = tables["mutation"][["EGFR"]].assign(PTEN=np.arange(40) % 3 - 1)
    found = frame(build(cnv=calls), "cnv")
    assert list(found) == ["EGFR gain", "PTEN gain", "PTEN loss"]
    np.testing.assert_array_equal(found["PTEN loss"], calls["PTEN"] < 0)
    for key, table in [("cnv", calls + 2), ("cnv", 2 - calls.clip(0)), ("cnv", calls / 3), ("methylation", calls / 3)]:
        with pytest.raises(InputError, match=f"`{key}` takes"):
            build(**{key: table})


def test_a_tissue_file_gives_tissue_and_histotype(tables, build):
    tissue = tables["tissue"]["tissue"]
    assert build().omics.histotype.tolist() == tissue.tolist()
    cohort = build(tissue=tables["tissue"].assign(histotype=tissue + " NOS"))
    assert cohort.omics.histotype.tolist() == (tissue + " NOS").tolist()
    assert frame(cohort, "tissue").idxmax(axis=1).tolist() == tissue.tolist()
    with pytest.raises(InputError, match="rows 2 and 3: 'L-00' has two tissues"):
        build(tissue="sample,tissue\nL-00,Lung\nL-00,Skin\n")


def test_extra_data_types_need_config_only(tables, build):
    tables["expression"].mul(1000).to_csv("rppa.csv")
    extra = {"rppa": {"file": "rppa.csv", "kind": "profile"}, "fusion": {"file": "mutation.csv", "kind": "events"}}
    cohort = build(extra=extra)
    kinds = [(name, layer.kind) for name, layer in cohort.omics.layers.items()]
    assert kinds[3:] == [("fusion", Kind.EVENTS), ("rppa", Kind.PROFILE)]
    np.testing.assert_allclose(frame(cohort, "rppa"), tables["expression"] * 1000, 1e-6)


@pytest.mark.parametrize("name", ["../up", "a+b", "Expression", "tissue", "random_forest"])
def test_extra_names_are_safe_and_free(name):
    with pytest.raises(InputError, match="rename"):
        validate({"cohort": {"extra": {name: {"file": "a.csv", "kind": "events"}}}})


def test_new_samples_are_oriented_by_their_features(tables):
    table, known = tables["expression"].rename(columns={"BRAF": "braf (673)"}), ["TP53", "MYC", "BRAF"]
    for rows in (table, table[:1]):
        for form in (rows, rows.T):
            form.to_csv("new.csv")
            samples, layer, _ = read_new_samples(Path("new.csv"), "expression", Kind.PROFILE, known, CohortSettings())
            assert (samples.tolist(), layer.features.tolist()) == (rows.index.tolist(), ["TP53", "BRAF"])
            np.testing.assert_allclose(layer.values, rows[["TP53", "braf (673)"]], 1e-6)
    with pytest.raises(InputError, match=r"0 of its names match.*'EGFR'.*'ENSG01'"):
        read_new_samples(Path("new.csv"), "expression", Kind.PROFILE, ["ENSG01"], CohortSettings())


@pytest.mark.parametrize(
    ("data_type", "kind", "text", "known"),
    [
        ("mutation", Kind.EVENTS, "sample,gene\nb,kras\na,\n", ["TP53", "KRAS"]),
        ("cnv", Kind.EVENTS, "gene,b,a\nMYC,0,0\nPTEN,-1,0\n", ["MYC gain", "PTEN loss"]),
        ("tissue", Kind.GROUPS, "sample,tissue\nb,skin\na,Eye\n", ["Lung", "Skin"]),
    ],
)
def test_new_samples_keep_events_that_none_of_them_has(data_type, kind, text, known):
    Path("new.csv").write_text(text)
    samples, layer, _ = read_new_samples(Path("new.csv"), data_type, kind, known, CohortSettings())
    assert (samples.tolist(), layer.features.tolist()) == (["a", "b"], known)
    assert layer.values.tolist() == [[False, False], [False, True]]
