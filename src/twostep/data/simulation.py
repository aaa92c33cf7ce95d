"""A simulated cohort whose biomarkers are known."""

from typing import NamedTuple

import numpy as np

from twostep.arrays import Floats, Ints, Texts
from twostep.data.cohort import Drug
from twostep.data.parts import Block, Parts, Screen, one_hot, texts
from twostep.names import Kind, Metric
from twostep.seeds import derive_seed
from twostep.settings.cohort import SimulationSettings


class Marker(NamedTuple):
    drug: str
    data_type: str
    feature: str
    direction: str


PLANTED = (
    Marker("Mutanib", "mutation", "GENE1", "sensitive"),
    Marker("Guardianib", "mutation", "GENE2", "resistant"),
    Marker("Guardianib", "pathway", "Pathway 1", "sensitive"),
    Marker("Amplinib", "cnv", "GENE3 gain", "sensitive"),
    Marker("Methylostat", "methylation", "GENE4", "sensitive"),
    Marker("Lineastat", "tissue", "Blood", "sensitive"),
    Marker("Signalostat", "pathway", "Pathway 2", "resistant"),
)
# Common in blood and so associated with the response, but without an effect of its own.
CONFOUNDED = Marker("Lineastat", "mutation", "GENE5", "sensitive")
EXPRESSION_DRUG = "Expressotaxel"  # follows the strongest programme of genes
NOISE_DRUG = "Noisoplatin"

CLASSES = {
    "Kinase inhibitors": ("Mutanib", "Guardianib", "Amplinib"),
    "Chromatin": ("Methylostat", "Lineastat", "Signalostat"),
    "Cytotoxic": (EXPRESSION_DRUG, NOISE_DRUG),
}
TISSUES = ("Blood", "Breast", "Colon", "Lung", "Skin")
PATHWAYS, PROGRAMMES = 5, 4
# Effects are in standard deviations of a response's noise.
EVENT_EFFECT, SCORE_EFFECT, TISSUE_SPREAD = 2.0, 0.9, 0.25
PLANTED_FREQUENCY, UNSCREENED, WITHOUT_EXPRESSION = 0.3, 0.05, 0.02


def simulate(settings: SimulationSettings, seed: int) -> Parts:
    def generator(*purpose: str) -> np.random.Generator:
        return np.random.default_rng(derive_seed(seed, "simulation", *purpose))

    samples = texts(f"SIM{number:05}" for number in range(1, settings.samples + 1))
    tissue = generator("tissue").permutation(settings.samples) % len(TISSUES)
    tissues, subtypes = texts(TISSUES)[tissue], generator("histotype").choice(["A", "B"], settings.samples)
    programmes = generator("programmes").standard_normal((settings.samples, PROGRAMMES))
    scores = generator("pathway").standard_normal((settings.samples, PATHWAYS))
    blocks = {
        name: _events(name, samples, tissues, settings.events, generator(name))
        for name in ("mutation", "cnv", "methylation")
    }
    blocks["tissue"] = one_hot(samples, tissues)
    blocks["pathway"] = Block(Kind.SCORES, samples, texts(f"Pathway {k + 1}" for k in range(PATHWAYS)), scores)
    blocks["expression"] = _expression(samples, tissue, programmes, settings.genes, generator("expression"))

    templates = [(name, drug_class) for drug_class, names in CLASSES.items() for name in names]
    drugs = []
    for index in range(settings.drugs):
        repeat, position = divmod(index, len(templates))
        template, drug_class = templates[position]
        name = f"{template}-{repeat + 1}" if repeat else template
        auc = _response(template, blocks, tissue, programmes, generator("response", name))
        targets = ", ".join(marker.feature for marker in PLANTED if marker.drug == template)
        drugs.append(Drug(name, auc, Metric.AUC, str(index + 1), drug_class, targets))
    histotypes = {str(s): f"{t} {subtype}" for s, t, subtype in zip(samples, tissues, subtypes, strict=True)}
    return Parts(blocks, Screen(samples, drugs), {sample: sample for sample in histotypes}, histotypes)


def _events(data_type: str, samples: Texts, tissues: Texts, count: int, rng: np.random.Generator) -> Block:
    changes = (" gain", " loss") if data_type == "cnv" else ("", "")
    features = texts(f"GENE{k + 1}{changes[k % 2]}" for k in range(count))
    frequency = rng.uniform(0.01, 0.2, count)
    frequency[np.isin(features, [m.feature for m in PLANTED if m.data_type == data_type])] = PLANTED_FREQUENCY
    values = rng.random((len(samples), count), dtype=np.float32) < frequency
    if data_type == CONFOUNDED.data_type:
        chance = np.where(tissues == "Blood", 0.75, 0.06)
        values[:, features.tolist().index(CONFOUNDED.feature)] = rng.random(len(samples)) < chance
    return Block(Kind.EVENTS, samples, features, values)


def _expression(samples: Texts, tissue: Ints, programmes: Floats, genes: int, rng: np.random.Generator) -> Block:
    measured = rng.random(len(samples)) >= WITHOUT_EXPRESSION
    factors = np.hstack([programmes * np.linspace(1, 0.5, PROGRAMMES), np.eye(len(TISSUES))[tissue]])
    loadings = rng.normal(0, 0.5, (factors.shape[1], genes))
    values = factors[measured].astype(np.float32) @ loadings.astype(np.float32)
    values += rng.uniform(5, 11, genes).astype(np.float32)
    for row in values:
        row += 0.6 * rng.standard_normal(genes, dtype=np.float32)
    return Block(Kind.PROFILE, samples[measured], texts(f"GENE{k + 1}" for k in range(genes)), values)


def _response(
    drug: str, blocks: dict[str, Block], tissue: Ints, programmes: Floats, rng: np.random.Generator
) -> Floats:
    sensitivity = rng.standard_normal(len(tissue))
    if drug != NOISE_DRUG:
        sensitivity += rng.normal(0, TISSUE_SPREAD, len(TISSUES))[tissue]
        sensitivity += SCORE_EFFECT * (programmes[:, 0] if drug == EXPRESSION_DRUG else programmes[:, 1] / 2)
    for marker in (marker for marker in PLANTED if marker.drug == drug):
        block = blocks[marker.data_type]
        effect = SCORE_EFFECT if block.kind is Kind.SCORES else EVENT_EFFECT
        feature = block.values[:, block.features.tolist().index(marker.feature)]
        sensitivity += (effect if marker.direction == "sensitive" else -effect) * feature
    # Like real AUCs, most are near 1 and a tail is sensitive.
    auc = np.round(1 / (1 + np.exp(0.7 * sensitivity - 1.5)), 6)
    return np.where(rng.random(len(tissue)) < UNSCREENED, np.nan, auc)
