"""A cohort on disk, in pieces that keep their date until their content changes."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from twostep.data.cohort import Cohort, Drug, Layer, Note, Omics
from twostep.files import read_json, update, update_json, write_json
from twostep.layout import CohortFolder
from twostep.names import Kind, Metric

ANNOTATION = ("samples", "sample_names", "histotype")
LAYER_ARRAYS = ("features", "values", "measured")


def save_cohort(cohort: Cohort, folder: CohortFolder) -> None:
    omics = cohort.omics
    annotation = {name: getattr(omics, name).tolist() for name in ANNOTATION}
    layers = {name: _save_layer(name, layer, folder) for name, layer in omics.layers.items()}
    profiles = {name: layer for name, layer in layers.items() if layer["kind"] is Kind.PROFILE}
    update_json(folder.profiles, {"samples": annotation["samples"], "layers": profiles})
    update_json(folder.omics, {**annotation, "layers": layers, "simulated": cohort.simulated})
    for drug in cohort.drugs:
        response = [None if value != value else value for value in drug.response.tolist()]
        update_json(folder.drug(drug.key), {**vars(drug), "response": response})
    notes = [asdict(note) for note in cohort.notes]
    write_json(folder.manifest, {"drugs": [drug.key for drug in cohort.drugs], "notes": notes})


def _save_layer(name: str, layer: Layer, folder: CohortFolder) -> dict[str, Any]:
    arrays = {part: getattr(layer, part) for part in LAYER_ARRAYS}
    if layer.values.dtype == bool:
        arrays["values"] = np.asfortranarray(layer.values)  # events are read one feature at a time
    checksums = {
        part: update(folder.array(name, part), partial(np.save, arr=array, allow_pickle=False))
        for part, array in arrays.items()
    }
    return {"kind": layer.kind, "sha256": checksums}


def load_omics(folder: CohortFolder) -> Omics:
    """Memory-mapped: a job pays only for what it reads."""
    stored = read_json(folder.omics)
    layers = {
        name: Layer(Kind(layer["kind"]), *(_map(folder.array(name, part)) for part in LAYER_ARRAYS))
        for name, layer in stored["layers"].items()
    }
    samples, sample_names, histotype = (np.array(stored[name], dtype=str) for name in ANNOTATION)
    return Omics(samples, sample_names, histotype, layers)


def _map(path: Path) -> Any:
    return np.asarray(np.load(path, mmap_mode="r"))


def load_drug(folder: CohortFolder, key: str) -> Drug:
    stored = read_json(folder.drug(key))
    stored["response"] = np.array(stored["response"], dtype=float)
    return Drug(**stored | {"metric": Metric(stored["metric"]), "synonyms": tuple(stored["synonyms"])})


def is_simulated(folder: CohortFolder) -> bool:
    return bool(read_json(folder.omics)["simulated"])


def load_cohort(folder: CohortFolder) -> Cohort:
    manifest = read_json(folder.manifest)
    return Cohort(
        load_omics(folder),
        [load_drug(folder, key) for key in manifest["drugs"]],
        is_simulated(folder),
        [Note(note["subject"], note["message"], tuple(note["items"])) for note in manifest["notes"]],
    )
