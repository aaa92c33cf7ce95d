from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from twostep.config import validate
from twostep.data.build import build_cohort
from twostep.data.download import fetch
from twostep.data.sources import SOURCES, cohort_sources


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tables():
    """A clean cohort of 40 samples, as a frame for each config key."""
    rng, samples = np.random.default_rng(0), pd.Index([f"L-{k:02}" for k in range(40)], name="sample")
    genes = ["BRAF", "EGFR", "KRAS", "TP53"]
    mutation = (rng.random((40, 4)) < 0.4) | (np.arange(40)[:, None] % 4 == np.arange(4))
    return {
        "response": pd.DataFrame(rng.uniform(0.3, 1, (40, 3)).round(4), samples, ["Alpha", "Beta", "Gamma"]),
        "expression": pd.DataFrame(rng.normal(4, 3, (40, 4)).round(3), samples, genes),
        "mutation": pd.DataFrame(mutation.astype(int), samples, genes),
        "tissue": pd.DataFrame({"tissue": rng.choice(["Lung", "Skin", "Large intestine"], 40)}, samples),
    }


@pytest.fixture
def cohort_config(tables):
    """Writes the clean tables, and those given as frames or text in their place. None leaves a key out."""

    def write(**given):
        config = {"source": "files"}
        for key, value in (tables | given).items():
            if isinstance(value, pd.DataFrame):
                value = value.to_csv(index=not isinstance(value.index, pd.RangeIndex))
            if isinstance(value, str) and "\n" in value:
                Path(f"{key}.csv").write_bytes(value.encode())
                value = f"{key}.csv"
            config[key] = value
        return config

    return write


@pytest.fixture
def build(cohort_config):
    return lambda **given: build_cohort(validate({"cohort": cohort_config(**given)}).cohort, 1)


@pytest.fixture
def build_real(shared_data):
    """Builds from the mirror. Downloads that are already in place stay."""

    def build(**config):
        settings = validate({"cohort": config}).cohort
        for source in map(SOURCES.get, cohort_sources(settings)):
            if not source.path.exists():
                fetch(source, shared_data)
        return build_cohort(settings, 1)

    return build


@pytest.fixture
def content():
    """A cohort as plain values, to compare."""

    def plain(cohort):
        layers = {
            name: (layer.features.tolist(), layer.values.tobytes(), layer.measured.tolist())
            for name, layer in cohort.omics.layers.items()
        }
        return cohort.omics.samples.tolist(), layers, {drug.name: drug.response.tobytes() for drug in cohort.drugs}

    return plain


@pytest.fixture
def noted():
    """The items of the one note that holds these words."""

    def items(cohort, subject, words):
        (note,) = [note for note in cohort.notes if note.subject == subject and words in note.message]
        return list(note.items)

    return items
