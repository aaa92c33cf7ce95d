"""Tables of any size and shape with random numbers, in the columns of docs/tables.md."""

from collections import defaultdict
from itertools import combinations, product

import numpy as np
import pandas as pd

from twostep.data.cohort import Drug
from twostep.names import ALGORITHMS, DATA_TYPES, RANKED_ALGORITHMS, Metric
from twostep.report.drug.results import DrugResults
from twostep.report.overview.results import StudyResults
from twostep.settings.figures import FigureSettings
from twostep.settings.study import SummarySettings
from twostep.studies.tables.features import BIOMARKERS, TERMS
from twostep.studies.tables.summaries import FAMILIES, HEADLINE

AWKWARD = ['<b>&"', "=1+1", "$x_$", "薬\n\tname", "AN EXCEEDINGLY WIDE NAME " * 8, "<script>alert(1)</script>"]
FOLDS = 10


def drug_tables(name, *, drug_class="", data_types=tuple(DATA_TYPES), features=("TP53", "EGFR gain"), seed=0):
    rng = np.random.default_rng(seed)
    names = [*data_types, *FAMILIES]
    score = np.clip(rng.uniform(0.5, 0.9) + rng.normal(0, 0.03, len(names)), 0, 1)
    models = pd.DataFrame({"model": names, "family": [FAMILIES.get(model, "first_step") for model in names]}).assign(
        drug_class=drug_class,
        n=rng.choice([400, 900]),
        roc_auc=score,
        ci_low=score - 0.05,
        ci_high=np.minimum(score + 0.05, 1),
        accuracy=score,
        train_roc_auc=np.minimum(score + rng.uniform(0, 0.15, len(names)), 1),
        within_tissue_roc_auc=score - 0.08 if "tissue" in data_types else np.nan,
        spearman=score - 0.5,
        gain=score - score[names.index("baseline_tissue")],
        gain_p=rng.uniform(0, 0.1),
        gain_fdr=rng.uniform(0, 0.1),
        constant_folds=0,
    )
    by_model = models.set_index("model")
    summary = {
        **by_model.loc["kernel_blend", ["drug_class", "n", "gain_fdr", *HEADLINE]],
        "tissue_roc_auc": by_model["roc_auc"]["baseline_tissue"],
        "two_step_roc_auc": by_model["roc_auc"]["logistic_elastic_net"],
        "best_model_optimistic": by_model["roc_auc"][list(RANKED_ALGORITHMS)].idxmax(),
        "best_roc_auc_optimistic": by_model["roc_auc"][list(RANKED_ALGORITHMS)].max(),
        **{"best_data_type": data_types[-1], "n_labelled": 200, "metric": "auc", "sensitive_end": "low"},
        **{"pairs": 100, "within_tissue_pairs": 20},
        **{"drug_id": "7", "targets": name, "drug_key": Drug(name, np.empty(0), Metric.AUC).key},
    }
    sizes = range(1, min(4, len(data_types)))
    dropped = ["+".join(types) for size in sizes for types in combinations(data_types, size)]
    ablations = pd.DataFrame(product(ALGORITHMS, dropped), columns=["model", "dropped"])
    importance = pd.DataFrame(product(RANKED_ALGORITHMS[1:], data_types), columns=["model", "data_type"])
    continuous = [kind for kind in data_types if kind in ("pathway", "expression")]
    terms = [
        (fold, kind, term, rng.normal(), 10 ** -rng.uniform(0, 9))
        for fold, kind, term in product(range(FOLDS), continuous, ["PC1", *features])
    ]
    verdict = "holds within tissue" if "tissue" in data_types else "no tissue data"
    markers = [
        (kind, feature, "sensitive", 9, 9, True, 40, 0.7, 1e-9, 0.6, 1e-6, "skin", 0.3, verdict)
        for kind, feature in product([kind for kind in data_types if kind not in continuous], features)
    ]
    tables = {
        "summary": pd.DataFrame([summary]),
        "models": models,
        "performance": pd.DataFrame({"fold": range(FOLDS)}),
        "ablation_summary": ablations.assign(folds=FOLDS, relative=rng.uniform(0.7, 1.05, len(ablations))),
        "importance": importance.assign(relative=rng.random(len(importance))),
        "terms": pd.DataFrame(terms, columns=list(TERMS)).astype(TERMS),
        "biomarkers": pd.DataFrame(markers, columns=list(BIOMARKERS)).astype(BIOMARKERS),
    }
    return {key: table.assign(drug=name) for key, table in tables.items()}


def study_tables(names, classes=("",), **options):
    parts = defaultdict(list)
    for seed, name in enumerate(names):
        for key, table in drug_tables(name, drug_class=classes[seed % len(classes)], seed=seed, **options).items():
            parts[key].append(table)
    return {key: pd.concat(part, ignore_index=True) for key, part in parts.items()}


def as_drug(tables):
    return DrugResults(tables, "samples", SummarySettings(), FigureSettings())


def as_study(tables, **settings):
    used = [tables[name] for name in ("summary", "models", "ablation_summary")]
    return StudyResults(*used, FOLDS, "samples", FigureSettings(**settings))
