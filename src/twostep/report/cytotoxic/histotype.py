"""The paper's Fig. 5: the drugs in which histotype matters least and most."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from twostep.report import style
from twostep.report.cytotoxic.drawing import predicted_against_measured, shared_legend
from twostep.report.cytotoxic.view import LABELS, PanelView
from twostep.report.section import Chart

MARKED_HISTOTYPES = 12
DARKEST = 4  # −log10 p


def histotype_charts(view: PanelView) -> Iterator[Chart]:
    shares = view.drugs.set_index("drug")["differing_pairs"].dropna()
    if shares.empty:
        return
    drugs = list(dict.fromkeys([shares.idxmin(), shares.idxmax()]))
    models = [(method, s) for method in view.main_methods[:1] for s in view.selections(method, ("deg", "histotype"))]
    predictions = {model: view.predicted(*model) for model in models}
    tested = view.predictions[view.predictions["drug"].isin(drugs) & (view.predictions["histotype"] != "")]
    common = list(tested.drop_duplicates("sample")["histotype"].value_counts().index[:MARKED_HISTOTYPES])

    figure = style.new_figure(0.8 + 2.7 * len(drugs), constrained=True)
    grid = figure.subplots(len(drugs), 1 + len(models), squeeze=False)
    shown = []
    for drug, (first, *others) in zip(drugs, grid, strict=True):
        shown.append(view.histotypes[view.histotypes["drug"] == drug])
        figure.colorbar(_draw_f_tests(first, shown[-1]), ax=first, shrink=0.7, label="−log10 p", extend="max")
        first.set_title(f"{style.shorten(drug, 18)}: {shares[drug]:.0%} of pairs differ")
        for axes, (model, rows) in zip(others, predictions.items(), strict=True):
            if len(own := rows[rows["drug"] == drug]):
                predicted_against_measured(axes, own, "histotype", common, size=4.5)
                shown.append(own)
            axes.sharey(others[0])
            axes.set(
                title=f"{LABELS[model[0]]}, {LABELS[model[1]]}", xlabel=f"Measured {view.unit}", ylabel="Predicted"
            )
    if models:
        shared_legend(list(grid.ravel()), columns=4)
    caption = (
        "After the paper's Fig. 5, for the drugs with the smallest and the largest share of differing pairs. Left: "
        "F-test of the response per pair of histotypes, on all lines, uncorrected. Right: test lines of one split; "
        f"the commonest histotypes are marked and any others are grey. {view.scope}."
    )
    title = f"{view.label}: histotype and response"
    yield Chart(f"{view.name}-histotype", title, caption, figure, pd.concat(shown))


def p_value_matrix(tests: pd.DataFrame) -> pd.DataFrame:
    upper = tests.pivot(index="histotype", columns="other", values="p_value")
    return upper.combine_first(upper.T).sort_index().sort_index(axis=1)


def _draw_f_tests(axes: Axes, tests: pd.DataFrame) -> AxesImage:
    p_values = p_value_matrix(tests)
    strength = -np.log10(p_values.clip(lower=10.0**-DARKEST).to_numpy(float))
    axes.set(xticks=[], yticks=[], xlabel=f"{len(p_values)} histotypes, by name")
    return axes.imshow(strength, cmap=style.SEQUENTIAL, vmin=0, vmax=DARKEST, interpolation="nearest", aspect="auto")
