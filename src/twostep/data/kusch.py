"""Kusch & Schuppert's processed GDSC matrices. They have no headers: separate files give their orders."""

import re

import numpy as np
import pandas as pd

from twostep.arrays import Array, Texts
from twostep.data.cohort import Drug, Note
from twostep.data.parts import Block, Screen, gains_and_losses, one_hot, texts
from twostep.data.sources import source_path
from twostep.names import Kind, Metric


def _annotation(name: str) -> pd.DataFrame:
    return pd.read_csv(source_path(name), header=None, dtype=str, na_filter=False, skip_blank_lines=False)


def _matrix(name: str, dtype: type) -> Array:
    with pd.io.common.get_handle(source_path(name), "r", compression="infer") as file:
        return np.loadtxt(file.handle, delimiter=",", dtype=dtype)


def read_lines() -> pd.DataFrame:
    return _annotation("kusch_lines").set_axis(["name", "cosmic", "site", "histotype"], axis=1)


def read_genes() -> Texts:
    return texts(_annotation("kusch_genes")[0])


def read_block(data_type: str, notes: list[Note]) -> Block:
    """Any data type but expression."""
    samples = texts(read_lines()["cosmic"])
    if data_type == "pathway":
        return Block(Kind.SCORES, samples, texts(_annotation("kusch_pathways")[0]), _matrix("kusch_pathway", float))
    values = _matrix(f"kusch_{data_type}", np.int8)
    if data_type == "tissue":
        return one_hot(samples, texts(_annotation("kusch_tissues")[0])[values.argmax(axis=1)])
    genes = read_genes()
    if nameless := np.count_nonzero(values[:, genes == ""].any(axis=0)):
        notes.append(Note(data_type, f"Dropped {nameless} genes without a symbol."))
    genes, values = genes[genes != ""], values[:, genes != ""]
    if data_type == "cnv":
        return gains_and_losses(samples, genes, values)
    return Block(Kind.EVENTS, samples, genes, values != 0)


def read_screen() -> Screen:
    """The AUCs. Drug k is row k of Iorio's Table S1F, which has its GDSC id."""
    ids = pd.read_excel(source_path("iorio_drugs"), header=2, dtype=str, engine="calamine")["Identifier"]
    rows = _annotation("kusch_drugs").itertuples(index=False)
    drugs = [
        Drug(name.strip(), auc, Metric.AUC, drug_id, _tidy_class(drug_class), targets, split_synonyms(synonyms))
        for (name, synonyms, targets, drug_class, _), drug_id, auc in zip(
            rows, ids, _matrix("kusch_response", float).T, strict=True
        )
    ]
    return Screen(texts(read_lines()["cosmic"]), drugs)


def _tidy_class(name: str) -> str:
    name = " ".join(name.replace("chromain", "chromatin").split())
    return name if name.startswith("p53") else name[0].upper() + name[1:]


def split_synonyms(text: str) -> tuple[str, ...]:
    """A comma between digits is part of a chemical name."""
    return tuple(filter(None, map(str.strip, re.split(r";|(?<!\d),|,(?!\d)", text))))
