"""What a run keeps for `twostep predict`: a record that, with the stored cohort, fixes every model.

No fitted model is kept, because the fit depends on which data types and genes the new samples have.
"""

from dataclasses import asdict, dataclass
from pathlib import Path

from twostep.errors import InputError
from twostep.files import read_json, write_json
from twostep.job import restore
from twostep.layout import Results
from twostep.settings.blend import BlendSettings
from twostep.settings.study import FoldSettings

FORMAT = 1  # of the record and of the stored cohort


@dataclass(frozen=True)
class Predictor:
    drugs: tuple[str, ...]
    """The keys of the drugs that ran."""
    partition: tuple[int, ...]
    """The fold of each sample of the cohort."""
    folds: FoldSettings
    settings: BlendSettings


def predictor_path(results: Results) -> Path:
    return results.root / "predictor.json"


def save_predictor(predictor: Predictor, results: Results) -> None:
    write_json(predictor_path(results), {"format": FORMAT, **asdict(predictor)})


def load_predictor(results: Results) -> Predictor:
    path = predictor_path(results)
    if not (path.is_file() and results.cohort.omics.is_file()):
        raise InputError(
            f"{results.root} has no {path.name} or no cohort. Give the folder results/<name> of a run that "
            "made at least `tables`."
        )
    stored = read_json(path)
    if (version := stored.pop("format")) != FORMAT:
        raise InputError(
            f"{path} has format {version}, and this version of twostep reads format {FORMAT}. "
            "Use the version that wrote it, or run `snakemake tables` again."
        )
    predictor: Predictor = restore(Predictor, stored)
    return predictor
