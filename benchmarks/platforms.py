"""How well `twostep predict` carries over to another expression platform.

    python benchmarks/platforms.py results/gdsc NCI60_EXPRESSION.tsv

The table has NCI-60 lines as rows, in CellMiner's spelling, and gene symbols as columns. The lines that it shares
with GDSC are held out of training, and scored from either platform's values of the same genes.
"""

import argparse
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from twostep.data.cohort import Layer
from twostep.data.parts import positions
from twostep.data.store import load_drug, load_omics
from twostep.layout import Results
from twostep.models.labels import SENSITIVE, UNLABELLED, label_extremes
from twostep.models.scoring import roc_auc
from twostep.prediction.command import score_batches
from twostep.prediction.samples import Batch
from twostep.prediction.store import load_predictor

MIN_PER_CLASS = 5
PLATFORMS = ("GDSC", "NCI-60")


def bare(name):
    return re.sub(r"\W|_", "", name.split(":")[-1].replace("(TB)", "")).upper()


def shared_lines(omics, table):
    """The cohort's rows and the table's. A name that fits two cohort lines is left out."""
    rows = pd.Series(np.arange(len(omics.samples)), map(bare, omics.sample_names))
    rows = rows[~rows.index.duplicated(keep=False) & omics.layers["expression"].measured]
    table = table.rename(index=bare)
    names = rows.index.intersection(table.index)
    return rows[names].to_numpy(), table.loc[names].dropna(axis="columns")


def compare(drug, scores, rows, training, quantile):
    """`scores` are platforms × shared lines."""
    labels = label_extremes(drug.sensitivity, training, quantile)[rows]
    labelled = labels != UNLABELLED
    sensitive, calls = labels[labelled] == SENSITIVE, scores >= 0.5
    figures = {
        "Spearman between the platforms' scores": pd.DataFrame(scores.T).corr("spearman").iloc[0, 1],
        "same call": np.mean(calls[0] == calls[1]),
        "absolute shift of the mean score": abs(scores[1].mean() - scores[0].mean()),
    }
    if min(sensitive.sum(), (~sensitive).sum()) >= MIN_PER_CLASS:
        for platform, score, call in zip(PLATFORMS, scores[:, labelled], calls[:, labelled], strict=True):
            figures[f"ROC-AUC from {platform}"] = float(roc_auc(score, sensitive))
            figures[f"accuracy from {platform}"] = np.mean(call == sensitive)
    return figures


def measure(omics, drugs, predictor, table):
    rows, table = shared_lines(omics, table)
    layer = omics.layers["expression"]
    genes = layer.features[np.isin(layer.features, table.columns)]
    print(f"{len(rows)} shared lines, {len(genes)} shared genes")
    training = layer.measured.copy()
    training[rows] = False
    values = np.vstack([layer.values[np.ix_(rows, positions(genes, layer.features))], table[genes]])
    names = np.array([f"{platform} {row:05}" for platform in PLATFORMS for row in rows])
    new = Layer(layer.kind, genes, values.astype(np.float32), np.ones(len(names), dtype=bool))
    without = replace(omics, layers={"expression": replace(layer, measured=training)})
    scored = score_batches(without, [Batch(names, {"expression": new})], drugs, predictor)
    scores = scored.pivot(index="sample", columns="drug", values="score").loc[names]
    return pd.DataFrame(
        compare(drug, scores[drug.name].to_numpy().reshape(2, -1), rows, training, predictor.folds.quantile)
        for drug in drugs
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("nci60", type=Path)
    arguments = parser.parse_args()
    results = Results(arguments.results)
    predictor = load_predictor(results)
    drugs = [load_drug(results.cohort, key) for key in predictor.drugs]
    table = pd.read_csv(arguments.nci60, sep="\t", index_col=0)
    figures = measure(load_omics(results.cohort), drugs, predictor, table)
    print(figures.agg(["mean", "count"]).T.round(3).to_string())


if __name__ == "__main__":
    main()
