"""The paper's Fig. 6: scores and cluster entropy against the number of genes."""

from collections.abc import Iterator

from matplotlib.ticker import NullLocator

from twostep.report import style
from twostep.report.cytotoxic.drawing import SPEARMAN, shared_legend
from twostep.report.cytotoxic.view import COLOURS, LABELS, PanelView
from twostep.report.section import Chart


def sweep_charts(view: PanelView) -> Iterator[Chart]:
    keys, measures = ["method", "selection", "size"], ["n_features", "spearman", "entropy"]
    by_drug = view.sweep.dropna(subset="spearman").groupby([*keys, "drug"], sort=False)[measures].mean()
    if by_drug.empty:
        return
    means, by_drug = by_drug.groupby(keys).mean(), by_drug.reset_index()
    methods, selections, sizes = (list(by_drug[key].unique()) for key in keys)
    figure = style.new_figure(0.5 + 2.3 * len(methods), constrained=True)
    grid = figure.subplots(len(methods), len(selections) + 1, sharey=True, squeeze=False)
    for method, (*by_size, by_entropy) in zip(methods, grid, strict=True):
        for axes, selection in zip(by_size, selections, strict=True):
            own = by_drug[(by_drug["method"] == method) & (by_drug["selection"] == selection)]
            mean, colour = means.loc[method, selection], COLOURS[selection]
            axes.plot(own.pivot(index="size", columns="drug", values="spearman"), color=style.GREY, lw=0.5)
            axes.plot(mean["spearman"], "o-", ms=4, lw=1.8, color=colour, label=LABELS[selection])
            axes.set(xscale="log", xlabel="Genes", title=f"{LABELS[method]}, {LABELS[selection]}")
            axes.set_xticks(sizes, [str(size) for size in sizes], rotation=90)
            axes.xaxis.set_minor_locator(NullLocator())
            by_entropy.plot(mean["entropy"], mean["spearman"], color=colour, lw=0.8)
            by_entropy.scatter(mean["entropy"], mean["spearman"], 8 + 40 * (mean.index / max(sizes)), colour)
        by_size[0].set_ylabel(SPEARMAN)
        by_entropy.set(xlabel="Cluster entropy", title=LABELS[method])
    shared_legend(list(grid.ravel()))
    caption = (
        "After the paper's Fig. 6. Genes are drawn at random from a selection; one with too few gives all that it has. "
        "A grey line is a drug's mean over the splits, the coloured line the mean over drugs. On the right, "
        f"a larger dot has more genes. {view.scope}."
    )
    yield Chart(f"{view.name}-sweep", f"{view.label}: scores by number of genes", caption, figure, by_drug)
