"""What a released version stored must open in every later one. The archives are never rewritten."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from twostep.prediction.command import predict


@pytest.mark.parametrize("archive", sorted(Path(__file__).parent.glob("stored/*.zip")), ids=lambda path: path.stem)
def test_a_stored_run_still_predicts(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path / "run")
    (tmp_path / "new.csv").write_text("sample,GENE1,GENE2,GENE3\ncarrier,1,0,0\nother,0,0,1\n")
    predict(tmp_path / "run", {"mutation": tmp_path / "new.csv"}, None, tmp_path / "scores.tsv")
    table = pd.read_csv(tmp_path / "scores.tsv", sep="\t", index_col="sample")
    assert table.call.to_dict() == {"carrier": 1, "other": 0}
    assert set(table.drug) == {"Mutanib"}
    assert table.simulated.all()
