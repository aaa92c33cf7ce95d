"""Box plots and heatmaps, as the figures across drugs draw them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from twostep.report.style import FONT_SIZE, INK, fit

GOLDEN_RATIO = (1 + 5**0.5) / 2
FEWEST_IN_BOX = 4


def class_label(name: str, drugs: int) -> str:
    return f"{fit(name, 2.1)} ({drugs:,})"


def box_rows(axes: Axes, labels: Sequence[str], groups: Sequence[pd.Series], colours: Sequence[str]) -> None:
    """One row for each group, from the top: its values as dots, under a box of their quartiles."""
    size, opacity = (2.6, 0.5) if max(map(len, groups)) > 80 else (3.8, 0.8)
    for row, (group, colour) in enumerate(zip(groups, colours, strict=True)):
        values = group.dropna().to_numpy(dtype=float)
        # An even spread that needs no random draw.
        jitter = 0.5 * ((0.5 + np.arange(len(values)) * GOLDEN_RATIO) % 1 - 0.5)
        axes.plot(values, row + jitter, "o", color=colour, markersize=size, markeredgewidth=0, alpha=opacity)
        if len(values) >= FEWEST_IN_BOX:
            low, median, high = np.quantile(values, [0.25, 0.5, 0.75])
            outline = row + np.array([-0.33, -0.33, 0.33, 0.33, -0.33])
            axes.plot([low, high, high, low, low], outline, color=INK, linewidth=0.6)
            axes.plot([median, median], outline[1:3], color=INK, linewidth=1.6, solid_capstyle="butt")
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.locator_params(axis="x", nbins=6, steps=[1, 2, 5, 10])
    axes.grid(axis="x")


def heatmap(axes: Axes, table: pd.DataFrame, unit: str, *, slanted: bool = True, **style: Any) -> None:
    """The table's own index and columns are its labels."""
    # Seaborn would draw the whole figure to see whether labels of its own overlap.
    unlabelled = {"xticklabels": False, "yticklabels": False}
    bar = {"label": unit, "fraction": 0.04, "aspect": 18, "pad": 0.02}
    cells = {"linewidths": 0.6, "annot_kws": {"size": FONT_SIZE - 1.5}}
    sns.heatmap(table.to_numpy(dtype=float), ax=axes, cbar_kws=bar, **unlabelled, **cells, **style)
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    axes.set_xticks(np.arange(table.shape[1]) + 0.5, table.columns, **slant)
    axes.set_yticks(np.arange(len(table)) + 0.5, table.index, rotation=0)
    axes.tick_params(length=0)
