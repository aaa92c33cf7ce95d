"""From the settings to one cohort."""

import numpy as np
import pandas as pd

from twostep.data import kusch
from twostep.data.cohort import Cohort, Note, Omics
from twostep.data.parts import Block, Parts, texts
from twostep.data.simulation import simulate
from twostep.names import DATA_TYPES, Kind
from twostep.settings.cohort import CohortSettings


def build_cohort(settings: CohortSettings, seed: int) -> Cohort:
    notes: list[Note] = []
    if settings.source == "simulated":
        parts = simulate(settings.simulation, seed)
    else:
        lines = kusch.read_lines().set_index("cosmic")
        blocks = {name: kusch.read_block(name, notes) for name in DATA_TYPES if name != "expression"}
        rma = pd.read_csv(settings.expression, sep="\t", index_col=0).drop(columns="GENE_title")
        ids = texts(rma.columns.str.removeprefix("DATA."))
        blocks["expression"] = Block(Kind.PROFILE, ids, texts(rma.index), rma.to_numpy(np.float32).T)
        parts = Parts(blocks, kusch.read_screen(), lines["name"].to_dict(), lines["histotype"].to_dict())
    samples = np.unique(np.concatenate([block.samples for block in parts.blocks.values()]))
    omics = Omics(
        samples,
        texts(parts.sample_names.get(sample, sample) for sample in samples),
        texts(parts.histotypes.get(sample, "") for sample in samples),
        {name: block.to_layer(samples) for name, block in parts.blocks.items()},
    )
    return Cohort(omics, parts.screen.drugs_for(samples), settings.source == "simulated", notes)
