"""The paper's Figs 3 and 4: scores by method, by selection and for the controls."""

from collections.abc import Iterator

import pandas as pd

from twostep.report import style
from twostep.report.cytotoxic.drawing import (
    MAX_DRUG_ROWS,
    dot_rows,
    predicted_against_measured,
    rows_shown,
    shared_legend,
)
from twostep.report.cytotoxic.view import COLOURS, LABELS, PanelView
from twostep.report.section import Chart
from twostep.settings.cytotoxic import COMMON_SELECTIONS, SELECTIONS

MAX_MARKED_DRUGS = 15
MARKS = (
    "A dot is the mean test Spearman correlation over the splits, and its line is their range. A hollow mean lacks "
    "the drugs for which the selection found no genes, so it cannot be compared with the others."
)
GROUPS = {
    "selections": ("4a–b", ("none", "deg", "bonferroni", "bootstrap", "bootstrap_histotype", "mrmr")),
    "controls": ("4c–d", ("deg", "random_genes", "non_deg", "histotype", "shuffled")),
}


def score_charts(view: PanelView) -> Iterator[Chart]:
    yield from _methods(view)
    yield from _predictions(view)
    for name, (number, selections) in GROUPS.items():
        columns = {method: view.selections(method, selections) for method in view.main_methods}
        caption = f"After the paper's Fig. {number}."
        yield from _dot_chart(view, name, f"scores of the {name}", caption, "method", "selection", columns)
    yield from _entropy(view)


def _methods(view: PanelView) -> Iterator[Chart]:
    columns: dict[str, list[str]] = {
        selection: [method for method in view.methods if (method, selection) in view.spearman]
        for selection in COMMON_SELECTIONS
    }
    caption = "After the paper's Fig. 3a."
    yield from _dot_chart(view, "methods", "scores of the methods", caption, "selection", "method", columns)


def _dot_chart(
    view: PanelView, name: str, title: str, caption: str, column: str, series: str, columns: dict[str, list[str]]
) -> Iterator[Chart]:
    """`columns` has the series that each column of the figure shows."""
    columns = {key: names for key, names in columns.items() if names}
    if not columns:
        return
    drugs, shown = view.ranked_drugs(MAX_DRUG_ROWS), []
    figure = style.new_figure(1.4 + 0.3 * (len(drugs) + 1), constrained=True)
    all_axes = list(figure.subplots(1, len(columns), sharex=True, sharey=True, squeeze=False)[0])
    for axes, (key, names) in zip(all_axes, columns.items(), strict=True):
        shown.append(view.scores[(view.scores[column] == key) & view.scores[series].isin(names)])
        dot_rows(axes, shown[-1], series, names, drugs)
        axes.set_title(LABELS[key])
    shared_legend(all_axes)
    numbers = pd.concat(shown).groupby(["drug", "method", "selection"])["spearman"].agg(["mean", "min", "max"])
    caption = f"{caption} {MARKS} {view.scope}.{rows_shown(view)}"
    yield Chart(f"{view.name}-{name}", f"{view.label}: {title}", caption, figure, numbers.reset_index())


def _predictions(view: PanelView) -> Iterator[Chart]:
    methods = [method for method in view.methods if (method, "deg") in view.spearman][:4]
    if not methods:
        return
    figure = style.new_figure(3.6, constrained=True)
    all_axes = list(figure.subplots(1, len(methods), sharex=True, sharey=True, squeeze=False)[0])
    drugs = view.ranked_drugs(MAX_MARKED_DRUGS)
    shown = [rows[rows["drug"].isin(drugs)] for rows in (view.predicted(method, "deg") for method in methods)]
    for axes, method, rows in zip(all_axes, methods, shown, strict=True):
        predicted_against_measured(axes, rows, "drug", drugs, size=2.6)
        axes.set(title=LABELS[method], xlabel=f"Measured {view.unit}")
    all_axes[0].set_ylabel(f"Predicted {view.unit}")
    shared_legend(all_axes, columns=5, marker_scale=2)
    caption = (
        f"After the paper's Fig. 3b–e. Test lines of one split, on DEG genes, for {len(drugs)} of {view.scope}. "
        "Drugs differ in potency, so a correlation across drugs would be high whatever the model."
    )
    numbers = pd.concat(shown)[["drug", "method", "split", "sample", "measured", "predicted"]]
    yield Chart(f"{view.name}-predictions", f"{view.label}: predicted against measured", caption, figure, numbers)


def _entropy(view: PanelView) -> Iterator[Chart]:
    rows = view.scores[view.scores["selection"] != "histotype"].dropna(subset="entropy")
    means = rows.groupby(["selection", "drug"], sort=False)["entropy"].mean().reset_index()
    if means.empty:
        return
    selections = [selection for selection in SELECTIONS if selection in set(means["selection"])]
    figure = style.new_figure(0.7 + 0.26 * len(selections), constrained=True)
    axes = figure.subplots()
    for row, selection in enumerate(selections):
        values = means.loc[means["selection"] == selection, "entropy"]
        axes.plot(values, [row] * len(values), "o", ms=4, mew=0, alpha=0.5, color=COLOURS[selection])
        axes.plot(values.mean(), row, "|", ms=14, mew=1.6, color=style.INK)
    axes.set_yticks(range(len(selections)), [LABELS[selection] for selection in selections])
    axes.set(ylim=(len(selections) - 0.5, -0.5), xlim=(0, None), xlabel="Cluster entropy, relative to shuffled genes")
    caption = (
        "After the paper's Fig. 4e. Entropy of histotype within k-means clusters of the training lines: 0 if the genes "
        f"sort the lines perfectly, 1 if no better than noise. A dot is a drug, the bar their mean. {view.scope}."
    )
    yield Chart(
        f"{view.name}-entropy", f"{view.label}: how well the genes tell histotypes apart", caption, figure, means
    )
