"""The specification curve, for designs with too many cells to give each a row."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from numpy.typing import NDArray

from .. import style, wording
from ..cells import describe
from ..figures import intervals
from ..style import COLOURS, FAINT, PAGE, Figure

FROM_CELLS, MOST_MARKS = 60, 200
CAPTION = (
    "Every cell, sorted by the top panel's measure, with its 95% interval. The marks below show "
    "each cell's levels; where the cells are many, a stronger shade means that more of them have "
    "the level."
)


def _mark_cells(axes: Axes, row: int, marked: NDArray[np.bool_], colour: str) -> None:
    """Marks that would overlap are blended, or else every row would be one solid bar."""
    strip = np.tile(to_rgba(colour), (1, min(len(marked), MOST_MARKS), 1))
    strip[0, :, 3] = [part.mean() for part in np.array_split(marked, strip.shape[1])]
    axes.imshow(strip, aspect="auto", extent=(-0.5, len(marked) - 0.5, row + 0.35, row - 0.35))


def curve(table: pd.DataFrame, factors: list[str], fit: str) -> Figure:
    levels = [(key, level) for key in factors for level in table[key].unique()[:12]]
    ordered = table.dropna(subset=fit).sort_values(fit)
    figure = style.blank(PAGE, 3.2 + 0.14 * len(levels))
    measures = list(dict.fromkeys([fit, "accuracy"]))
    heights = [1.8, 1][: len(measures)] + [0.14 * len(levels)]
    *upper, bottom = figure.subplots(len(heights), sharex=True, height_ratios=heights)
    x = np.arange(len(ordered))
    for axes, measure in zip(upper, measures, strict=True):
        intervals(axes, pd.Series(x), ordered, measure, FAINT)
        values, size = wording.scale(measure) * ordered[measure], 2 if len(x) < 2000 else 0.7
        axes.plot(x, values, ".", color="black", markersize=size, markeredgewidth=size / 2)
        axes.set_ylabel(wording.heading(measure))
    upper[-1].set_ylim(-3, 103)
    for row, (key, level) in enumerate(levels):
        _mark_cells(bottom, row, (ordered[key] == level).values, COLOURS[factors.index(key) % 3])
    bottom.set_yticks(range(len(levels)), [describe({key: level})[:40] for key, level in levels])
    bottom.set(xlabel="Cells, in order of the top panel", ylim=(len(levels) - 0.5, -0.5))
    return figure
