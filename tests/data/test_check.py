from pathlib import Path

import numpy as np
import pytest

from twostep import check
from twostep.check import check_project
from twostep.config import validate
from twostep.data.build import build_cohort
from twostep.data.simulation import CONFOUNDED
from twostep.errors import InputError
from twostep.names import DATA_TYPES
from twostep.settings.cohort import CohortSettings, SimulationSettings


def test_the_summary_says_what_will_run(tables, cohort_config):
    cohort = cohort_config(response=tables["response"].assign(Flat=1), expression=tables["expression"][1:])
    summary = check_project(validate({"cohort": cohort, "folds": {"count": 2}}))
    for words in ("40 samples", "expression: 4 features in 39", "auc, low is sensitive", "3 of the 4 drugs", "L-00"):
        assert words in summary
    assert "skipped Flat: all responses are equal" in summary


def test_all_problems_are_reported_at_once(tables, cohort_config):
    cohort = cohort_config(expression="sample,A\nL-00,1\nL-01,x\nL-02,2\n", cnv=tables["expression"], tissue="no.csv")
    with pytest.raises(InputError, match="4 problems") as error:
        check_project(validate({"cohort": cohort, "drugs": ["Alfa"]}))
    for words in ("row 3 (L-01), column 'A'", "`cnv` takes", "no.csv does not exist", "Did you mean 'Alpha'"):
        assert words in str(error.value)


def test_a_config_that_names_nothing_needs_no_download(monkeypatch):
    monkeypatch.setattr(check, "fetch", lambda *_: pytest.fail("downloaded"))
    assert "A run will download 13 files" in check_project(validate({}))


def test_only_small_files_are_fetched_to_check_drugs(real_config):
    config = real_config | {"drugs": ["docetaxel"]}
    Path("own.csv").write_text("sample,A\n906826,7.5\n")
    config["cohort"] = {"expression": "own.csv"}
    assert "1 of the 265 drugs will run" in check_project(validate(config))
    assert not list(Path("resources").rglob("*.zip"))


def simulated(seed=1, **sizes):
    return build_cohort(CohortSettings(source="simulated", simulation=SimulationSettings(**sizes)), seed)


def test_a_simulated_drug_depends_on_the_seed_alone(content):
    few, many = content(simulated(drugs=2)), content(simulated(drugs=11))
    assert few[:2] == many[:2] and few[2].items() < many[2].items()
    assert few != content(simulated(2, drugs=2))
    assert list(few[1]) == list(DATA_TYPES) and simulated().simulated


def test_the_confounded_marker_has_no_effect_within_a_tissue():
    cohort = simulated(samples=4000, genes=20)
    mutation, tissue = cohort.omics.layers["mutation"], cohort.omics.layers["tissue"]
    (drug,) = [drug for drug in cohort.drugs if drug.name == CONFOUNDED.drug]
    marker, screened = mutation.values[:, mutation.features == CONFOUNDED.feature], ~np.isnan(drug.response)
    alone, adjusted = (
        np.linalg.lstsq(np.hstack([marker, others])[screened], drug.sensitivity[screened])[0][0]
        for others in (np.ones((4000, 1)), tissue.values * 1.0)
    )
    assert alone > 0.1 and abs(adjusted) < 0.02
