"""However a table is saved, it gives the clean result or a message that names the cause."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from twostep.data import formats, grid
from twostep.data.grid import read_grid
from twostep.data.reader import read_table
from twostep.errors import InputError


def long(frame, names=("sample", "drug"), value="auc"):
    return frame.stack().rename_axis(list(names)).rename(value).reset_index()


def csv(frame, **options):
    return frame.to_csv(index=not isinstance(frame.index, pd.RangeIndex), **options)


def excel(frame, path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Made today"]}).to_excel(book, sheet_name="cover", index=False)
        frame.to_excel(book, sheet_name="data", startrow=2, startcol=1, index=frame.index.name is not None)
        book.sheets["data"]["B1"] = "Table 1"


TEXT_FORMS = {
    "tabs": lambda t: csv(t, sep="\t"),
    "decimal commas": lambda t: csv(t, sep=";", decimal=","),
    "BOM and CRLF": lambda t: "\ufeff" + csv(t, lineterminator="\r\n"),
    "CR": lambda t: csv(t, lineterminator="\r") + "\n",
    "titles": lambda t: "Screen 7\nExported:,2024-01-31\n\n" + csv(t),
    "empty rows and spaces": lambda t: csv(t).replace("\n", " \n\n,\n").replace(",", ", "),
    "quotes": lambda t: csv(t, quoting=1),
    "footnote": lambda t: csv(t) + "\nValues are made up\n",
    "trailing separators": lambda t: csv(t).replace("\n", ",\n"),
    "row numbers": lambda t: t.reset_index(drop=t.index.name is None).to_csv(),
    "reversed": lambda t: t.reset_index(drop=t.index.name is None).iloc[::-1, ::-1].to_csv(index=False),
    "comments column": lambda t: csv(t.assign(comments="checked")),
}
FILE_FORMS = {
    "table.xlsx": excel,
    "table.parquet": lambda t, path: t.to_parquet(path),
    "table.tsv.gz": lambda t, path: t.to_csv(path, sep="\t", index=t.index.name is not None),
    "table.csv.zip": lambda t, path: t.to_csv(path, index=t.index.name is not None),
    "unicode.TXT": lambda t, path: Path(path).write_text(csv(t, sep="\t"), encoding="utf-16"),
}


@pytest.fixture(params=["response", "long response", "transposed expression", "mutation list", "tissue"])
def layout(request, tables):
    key = next(key for key in tables if key in request.param)
    table = tables[key]
    if request.param == "mutation list":
        table = long(table, ("sample", "gene")).query("auc == 1")[["sample", "gene"]].reset_index(drop=True)
    elif request.param == "long response":
        table = long(table)
    elif request.param == "transposed expression":
        table = table.T.rename_axis("gene")
    return key, table


def test_every_way_to_save_a_table_gives_the_clean_cohort(layout, build, content):
    (key, table), clean = layout, content(build())
    for name, form in TEXT_FORMS.items():
        assert content(build(**{key: form(table)})) == clean, name
    for name, save in FILE_FORMS.items():
        save(table, name)
        assert content(build(**{key: name})) == clean, name


def test_orientation_order_and_letter_case_do_not_matter(tables, build, content):
    shuffled = {
        key: tables[key].sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2) for key in tables
    }
    turned = {key: table.T for key, table in shuffled.items() if key != "tissue"}
    turned["response"] = turned["response"].rename(columns=str.lower)
    assert content(build(**shuffled | turned)) == content(build())


def test_r_leaves_out_the_corner_and_separates_by_spaces(tables, build, content):
    text = tables["expression"].to_csv(sep=" ", index_label=False, quoting=2)
    assert content(build(expression=text)) == content(build())


def test_lists_without_a_header_keep_their_first_row(tables, build, content):
    assert content(build(tissue=tables["tissue"].to_csv(header=False))) == content(build())


def test_the_header_is_not_taken_from_the_data_or_the_comments(tables, build, content):
    typed = tables["expression"].rename_axis("code").assign(kind="cell line")
    tissue = "#Identifier,Site,Age\n#STRING,STRING,NUMBER\n" + tables["tissue"].assign(age=50).to_csv()
    hashed = "#" + tables["mutation"].rename_axis("code").to_csv()
    assert content(build(expression=typed, tissue=tissue, mutation=hashed)) == content(build())


def test_totals_are_no_samples_or_genes(tables, build, content):
    table = tables["expression"].assign(Total=tables["expression"].sum(axis=1))
    table.loc["TOTAL:"] = table.sum()
    assert content(build(expression=table)) == content(build())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "is empty"),
        ("sample,A,B\n", "no data rows"),
        ("sample\nL-00\nL-01\n", "only one column"),
        ("sample,A,B\nL-00,1,2\nL-01,3,failed\nL-02,4,5\n", r"row 3 \(L-01\), column 'B': 'failed'"),
        ("sample,A,B\nL-00,1,>10\nL-01,3,>10\n", r"row 2 \(L-00\), column 'B': '>10'"),
        ("sample,A,B\nL-00,1,-inf\n", "not a finite number"),
        ("gene,L-00,L-01\nA,1,failed\nB,2,failed\n", "row 2, column 'L-01': 'failed'"),
        ("sample,A,B\nL-00,1,2\nL-01,3\n", "row 3 has 2 cells"),
        ("sample,A,B\nL-00,1,5,2,5\nL-01,3,5,4,5\n", "decimal comma"),
        ("sample,A\nL-00,1,5\nL-01,3,5\n", "decimal comma"),
        ("sample\tA\tB\nL-00\t1,234\t412\nL-01\t7\t2,001\n", "'1,234' is ambiguous"),
        ("sample;A;B\nL-00;1.234;412\nL-01;7;2.001\n", "'1.234' is ambiguous"),
        ("sample;A;B\nL-00;1,5;2,5\nL-01;1.234;3,5\n", "'1.234' is ambiguous"),
        ('sample,A,B\nL-00,1,2\n"L-01,3,4\nL-02,5,6\n', "row 3: a quotation mark"),
        ("L-00,1.5,2.5\nL-01,3.5,4.5\n", "needs one header row"),
        ("sample,gene,level\nL-00,A,1\nL-01,A,2\n", "as a matrix"),
        ("sample,A\nX1,1\nX2,2\n", "0 of its names match.*'X1', 'X2'.*'L-00'"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(build, text, message):
    with pytest.raises(InputError, match=rf"expression\.csv.*{message}"):
        build(expression=text)


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls", "a.parquet", "a.csv.gz", "a.csv.bz2", "a.csv.xz", "a.zip"])
def test_a_file_that_is_not_what_its_name_says_is_refused(name):
    Path(name).write_text("sample,A\nL-00,1\n")
    with pytest.raises(InputError, match=f"{name} cannot be read"):
        read_table(Path(name))


def test_a_legacy_encoding_is_not_guessed():
    Path("a.csv").write_text("sample,IC50 µM\nL-00,1\n", encoding="cp1252")
    with pytest.raises(InputError, match=r"not in the UTF-8 encoding, near .*IC50.*'CSV UTF-8'"):
        read_table(Path("a.csv"))


def test_an_archive_of_several_tables_is_ambiguous():
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name in ("one.csv", "two.csv", "__MACOSX/._one.csv"):
            archive.writestr(name, "sample,A\nL-00,1\n")
    with pytest.raises(InputError, match="holds 2 files"):
        read_table(Path("a.zip"))


def test_a_table_that_only_starts_like_table_s4a_is_an_ordinary_one(build):
    assert build(response="Cell line cosmic identifiers,X\nL-00,0.5\n").drugs[0].response[0] == 0.5


def test_ids_that_fit_both_axes_need_a_corner(build):
    numbers = pd.Index([str(k) for k in range(1, 31)], name="sample")
    square = pd.DataFrame(np.linspace(0.4, 1, 900).reshape(30, 30), numbers, numbers.rename(None))
    given = {"expression": square[["1", "2"]].add_prefix("G"), "mutation": None, "tissue": None}
    with pytest.raises(InputError, match="either way round"):
        build(response=square.rename_axis("id"), **given)
    for table in (square, square.T.rename_axis("drug")):
        cohort = build(response=table, **given)
        np.testing.assert_array_equal(cohort.drugs[0].response, square["1"][cohort.omics.samples])


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_size_limits_are_enforced(tables, monkeypatch, name):
    for module in (grid, formats):
        monkeypatch.setattr(module, "MAX_VALUES", 100)
    getattr(tables["expression"], f"to_{name[2:]}")(name)
    with pytest.raises(InputError, match=r"over the limit of .*100 values"):
        read_grid(read_table(Path(name)))


def test_a_cellminer_workbook_has_titles_and_numeric_annotation(shared_data):
    found = read_grid(read_table(shared_data / "nci60" / "Protein__Lysate_Array_log2.xls"))
    assert found.values.shape == (162, 60)
    assert (found.columns[0], found.labels[1][0], found.values[0, 0]) == ("BR:MCF7", "JAK1", np.float32(0.809))


def test_no_real_gene_or_cell_line_is_taken_for_annotation(shared_data):
    annotation = shared_data / "kusch2020" / "Annotation"
    files = [annotation / f"{name}Order.csv" for name in ("Gene", "Cellline", "Drug")]
    names = [name for file in files for name in pd.read_csv(file, header=None, na_filter=False)[0] if name]
    names += pd.read_csv(shared_data / "nci60" / "expression.tsv.gz", sep="\t", index_col=0, nrows=0).columns.tolist()
    names = sorted(set(names))
    Path("a.csv").write_text(",".join(["sample", *(f'"{name}"' for name in names)]) + "\ns" + ",0.5" * len(names))
    assert read_grid(read_table(Path("a.csv"))).columns == [" ".join(name.split()) for name in names]


CELLS = st.sampled_from(
    ["", "sample", "drug", "gene", "tissue", "auc", "L-00", "L-01", "A", "0", "1", "0.5", "NA", "Total"]
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(["response", "expression", "mutation", "cnv", "tissue", "drug_info"]),
    st.integers(1, 4).flatmap(lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width), max_size=5)),
)
def test_any_table_gives_a_cohort_or_a_message(build, key, rows):
    try:
        cohort = build(**{key: "\n".join(map(",".join, rows)) + "\n"})
    except InputError as error:
        assert f"{key}.csv" in str(error) or f"`{key}`" in str(error)
    else:
        assert cohort.drugs
        assert all(len(layer.values) == len(cohort.omics.samples) for layer in cohort.omics.layers.values())
