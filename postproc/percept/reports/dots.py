"""Figures with a row for each cell or predictor, and a dot with its interval for each estimate."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from . import style, wording
from .cells import Cell, cells_of, describe, select
from .style import COLUMN, GREY, PAGE, Figure, series
from .table_text import bounds

MOST_ROWS, MOST_COLOURED = 60, 6
# The rows of the table that a series takes, its column, and its name in the legend.
Series = tuple[Cell, str, str]


def _series(table: pd.DataFrame, colours: list[str], measures: dict[str, str]) -> list[Series]:
    return [
        (group, measure, describe(group) or name)
        for group in cells_of(table, colours)
        for measure, name in measures.items()
    ]


def _row_names(table: pd.DataFrame, factors: list[str]) -> list[str]:
    names = (
        ", ".join(wording.label(key, level) for key, level in cell.items())
        for cell in cells_of(table, factors)
    )
    return [name if len(name) <= 44 else f"{name[:43]}…" for name in names]


def _height(rows: int, drawn: list[Series]) -> float:
    return rows * (0.07 + 0.08 * len(drawn))


def _draw(axes: Axes, table: pd.DataFrame, factors: list[str], drawn: list[Series]) -> None:
    names = _row_names(table, factors)
    rows = table.groupby(factors, sort=False, dropna=False).ngroup() if factors else 0
    table = table.assign(_row=rows)
    offsets = (np.arange(len(drawn)) - (len(drawn) - 1) / 2) * 0.7 / len(drawn)
    for index, (group, measure, name) in enumerate(drawn):
        own, scale, look = select(table, group), wording.scale(measure), series(index)
        y = own["_row"] + offsets[index]
        if bounds(own, measure):
            ends = scale * own[bounds(own, measure)].dropna()
            axes.hlines(y[ends.index], *ends.values.T, color=look["color"], linewidth=1)
        axes.plot(scale * own[measure], y, linestyle="", label=name if factors else "", **look)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="#e5e5e5")
    axes.set_ylim(len(names) - 0.5, -0.5)
    if not factors:
        axes.set_yticks(offsets, [name for _, _, name in drawn])
        return
    axes.set_yticks(range(len(names)), names)
    for row in range(1, len(names), 2) if len(drawn) > 1 else []:
        axes.axhspan(row - 0.5, row + 0.5, color="#f4f4f4", linewidth=0, zorder=-1)


def _limit(axes: Axes, measure: str) -> None:
    """Shares and correlations go up to their greatest possible value. Others stand beside 0."""
    lowest = axes.get_xlim()[0]
    axes.locator_params(axis="x", nbins=5, steps=[1, 2, 5, 10])
    if measure in wording.SHARES:
        least, most = min(90, 10 * (lowest // 10)) if lowest > 60 else 0, 100
    elif measure.endswith("correlation"):
        least, most = max(-1, min(0, lowest)), 1
    else:
        axes.axvline(0, color=GREY, linewidth=0.6)
        return
    spare = 0.02 * (most - least)
    axes.set_xlim(least - spare, most + spare)


def _name_factors(axes: Axes, factors: list[str]) -> None:
    heading = textwrap.fill(", ".join(map(wording.spaced, factors)), 24)
    axes.annotate(heading, (0, 1), (0, 3), "axes fraction", "offset points", ha="right", size=7)


def by_cell(
    table: pd.DataFrame, factors: list[str], measures: dict[str, str], label: str
) -> Figure:
    """`measures` has each one's name in the legend. Where there is one measure, the last factor
    has the colours if its levels are few."""
    factors = [key for key in factors if table[key].nunique(dropna=False) > 1]
    colouring = len(measures) == 1 and len(factors) > 1
    colouring = colouring and table[factors[-1]].nunique() <= MOST_COLOURED
    row_factors = factors[:-1] if colouring else factors
    drawn = _series(table, factors[len(row_factors) :], measures)
    names = _row_names(table, row_factors)
    height = _height(len(names), drawn) if factors else 0.22 * len(drawn)
    figure = style.blank(COLUMN if max(map(len, names)) < 24 else PAGE, 0.75 + height)
    axes = figure.subplots()
    _draw(axes, table, row_factors, drawn)
    _limit(axes, next(iter(measures)))
    axes.set_xlabel(textwrap.fill(label, 36 if figure.get_figwidth() < PAGE else 70))
    _name_factors(axes, row_factors)
    return figure


def by_unit(parts: dict[str, pd.DataFrame], factors: list[str], measures: dict[str, str]) -> Figure:
    """A panel for each part, whose key names its unit. The first factor has the rows."""
    varied = [key for key in factors[1:] if pd.concat(parts.values())[key].nunique() > 1]
    row_factors = factors[:1] + varied
    drawn = _series(pd.DataFrame(), [], measures)
    heights = [_height(len(part), drawn) for part in parts.values()]
    figure = style.blank(PAGE, sum(heights) + 0.55 * len(parts) + 0.2)
    grid = figure.subplots(len(parts), squeeze=False, height_ratios=heights)
    for (axes,), (unit, part) in zip(grid, parts.items(), strict=True):
        _draw(axes, part, row_factors, drawn)
        _limit(axes, drawn[0][1])
        axes.set_xlabel(textwrap.fill(unit, 24 if style.widest() < PAGE else 70))
    _name_factors(grid[0, 0], row_factors)
    return figure
