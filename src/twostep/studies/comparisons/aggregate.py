"""Writing the comparisons' tables for all drugs."""

import pandas as pd

from twostep.data.store import is_simulated, load_drug, load_omics
from twostep.files import read_json, write_json
from twostep.layout import Results
from twostep.settings.jang import JangSettings
from twostep.studies.comparisons.design import LETTERS, JangFiles, OutOfFold, compared_drugs, feature_sets, model_name
from twostep.studies.comparisons.published import read_published
from twostep.studies.comparisons.tables import compare_drugs, compare_same_inputs, published_models, score_models
from twostep.studies.comparisons.wins import class_enrichment, count_wins
from twostep.studies.evaluation import Evaluation
from twostep.studies.folds import load_partition, merge_folds
from twostep.tables import write_table


def write_jang_tables(results: Results, settings: JangSettings, papers_screen: bool) -> None:
    planned, partition = read_json(results.plan)["drugs"], load_partition(results)
    drugs = [load_drug(results.cohort, key) for key in compared_drugs(results.cohort, planned, papers_screen)]
    data_types = list(load_omics(results.cohort).layers)
    sets = list(feature_sets(data_types, settings.grid, papers_screen))
    fixed_model = model_name("elastic_net", sets[-1])

    def scored(side: str) -> pd.DataFrame:
        tested = [OutOfFold.load(results.evaluation(drug.key, f"jang_{side}")) for drug in drugs]
        return score_models(drugs, side, tested, (partition.quantile, settings.models.quantile))

    one_step = published_models(read_published(settings.table, drugs)) if settings.table else scored("one_step")
    models = pd.concat([scored("two_step"), one_step], ignore_index=True)
    table = compare_drugs(drugs, models, fixed_model)
    tables = {
        "jang": table,
        "jang_models": models,
        "jang_wins": count_wins(table),
        "jang_enrichment": class_enrichment(table),
    }
    simulated = is_simulated(results.cohort)
    for name, rows in tables.items():
        write_table(rows, results.table(f"{name}.tsv"), simulated=simulated)
    facts = {
        "simulated": simulated,
        "drugs": len(planned),
        "compared": len(drugs),
        "unscored": table.loc[table[["two_step", "one_step"]].isna().any(axis=1), "drug"].tolist(),
        "papers_screen": papers_screen,
        "published": settings.table is not None,
        "feature_sets": sets,
        "lacking": [name for name in LETTERS if name not in data_types],
        "models": one_step["model"].nunique(),
        "fixed_model": fixed_model,
        "folds": len(merge_folds(partition, settings.folds).numbers),
        "study_folds": len(partition.numbers),
        "quantile": partition.quantile,
        "jang_quantile": settings.models.quantile,
    }
    write_json(JangFiles(results).facts, facts)


def write_same_inputs_table(results: Results, full_weight_pairs: int) -> None:
    omics, partition, parts = load_omics(results.cohort), load_partition(results), []
    for key in read_json(results.plan)["drugs"]:
        two_step, blend = (Evaluation.load(results.evaluation(key, study)) for study in ("two_step", "blend"))
        drug, one_step = load_drug(results.cohort, key), OutOfFold.load(results.evaluation(key, "same_inputs"))
        parts.append(compare_same_inputs(omics, drug, two_step.join(blend), one_step, partition, full_weight_pairs))
    table = pd.concat(parts, ignore_index=True)
    write_table(table, results.table("one_step.tsv"), simulated=is_simulated(results.cohort))
