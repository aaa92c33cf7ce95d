"""From the settings to one cohort: the source, then the user's files in place of its parts."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from twostep.data.cohort import Cohort
from twostep.data.drug_info import annotate, read_drug_info
from twostep.data.gdsc import read_gdsc
from twostep.data.grid import Grid
from twostep.data.join import join
from twostep.data.layers import grid_block, read_data_file
from twostep.data.lists import Listing, event_block, tissue_block
from twostep.data.matching import Known
from twostep.data.parts import Parts, texts
from twostep.data.progeny import pathway_scores, read_weights
from twostep.data.responses import read_screen
from twostep.data.simulation import simulate
from twostep.data.sources import source_path
from twostep.errors import InputError
from twostep.names import DATA_TYPES, Kind
from twostep.settings.cohort import GDSC_SOURCES, CohortSettings

FEW_GENES = 100


class Problems:
    """Gathers faults, so that the user sees all of them at once."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    @contextmanager
    def gather(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.messages.append(str(error))

    def raise_all(self) -> None:
        if len(self.messages) > 1:
            listed = "".join("\n- " + message.replace("\n", "\n  ") for message in self.messages)
            raise InputError(f"{len(self.messages)} problems:{listed}")
        if self.messages:
            raise InputError(self.messages[0])


def build_cohort(settings: CohortSettings, seed: int) -> Cohort:
    problems = Problems()
    parts = read_parts(settings, seed, DATA_TYPES, problems)
    problems.raise_all()
    return join_parts(parts, settings)


def join_parts(parts: Parts, settings: CohortSettings) -> Cohort:
    assert parts.screen, "a response table that could not be read is among the problems"
    # Beside the source's own screen, a sample that the source lacks can never have a response.
    only = None if settings.response else texts(parts.sample_names)
    return join(parts, parts.screen, only, settings.source == "simulated")


def read_parts(settings: CohortSettings, seed: int, data_types: Collection[str], problems: Problems) -> Parts:
    """All that can be read. Of a GDSC source's own data types, only `data_types` are."""
    parts, aliases = Parts(), dict[str, str]()
    if settings.source in GDSC_SOURCES:
        parts, aliases = read_gdsc(settings, data_types)
    elif settings.source == "simulated":
        parts = simulate(settings.simulation, seed)
        aliases = parts.sample_names
    _add_files(parts, aliases, settings, problems)
    if settings.progeny and "expression" in parts.blocks:
        with problems.gather():
            weights, notes = read_weights(settings.progeny), parts.notes_on("pathway")
            parts.blocks["pathway"] = pathway_scores(
                parts.blocks["expression"], weights, settings.min_pathway_share, notes
            )
    compounds = source_path("gdsc_compounds") if settings.source in ("gdsc1", "gdsc2") else None
    for path in filter(None, [compounds, settings.drug_info]):
        with problems.gather():
            _add_drug_info(parts, path)
    return parts


def _add_files(parts: Parts, aliases: dict[str, str], settings: CohortSettings, problems: Problems) -> None:
    """The names that the response table shares with the other files are the samples, which orient those."""
    files: dict[str, Grid | Listing] = {}
    for name, (path, kind) in settings.data_files.items():
        with problems.gather():
            files[name] = read_data_file(path, name, kind)
    screened: list[str] = []
    if settings.response:
        parts.screen = None
        labels = (label for file in files.values() for axis in file.axes for label in axis)
        known = Known("the samples of the other data", aliases, labels)
        with problems.gather():
            parts.screen = read_screen(settings.response, known, settings, parts.notes_on("response"))
            screened = parts.screen.samples.tolist()
    known = Known("the samples of the screen", aliases, screened)
    for name in list(files):
        with problems.gather():
            _add_file(parts, name, files.pop(name), known, settings)


def _add_file(parts: Parts, name: str, file: Grid | Listing, known: Known, settings: CohortSettings) -> None:
    kind, notes = settings.data_files[name][1], parts.notes_on(name)
    if isinstance(file, Grid):
        parts.blocks[name] = grid_block(file, name, kind, known, settings, notes)
    elif kind is Kind.GROUPS:
        parts.blocks[name], parts.histotypes = tissue_block(file, known, notes)
    else:
        parts.blocks[name] = block = event_block(file, known, notes)
        # In a list of a few genes, samples without a row are probably wild types, and not unsequenced.
        absent = np.setdiff1d(parts.screen.samples, block.samples) if parts.screen else texts([])
        if len(absent) and len(block.features) < FEW_GENES and block.values.any(axis=1).all():
            raise InputError(
                f"{file.table.path} lists only carriers, of {len(block.features)} genes, so it does not say whether "
                f"{len(absent)} screened samples such as {str(absent[0])!r} have no event or were not tested. Give "
                "each tested sample without an event a row with an empty gene, or give a 0/1 matrix."
            )


def _add_drug_info(parts: Parts, path: Path) -> None:
    info = read_drug_info(path)
    if parts.screen:
        drugs = annotate(parts.screen.drugs, info, path, parts.notes_on("drug_info"))
        parts.screen = replace(parts.screen, drugs=drugs)
