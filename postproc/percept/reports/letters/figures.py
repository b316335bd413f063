"""Figures of the letter networks' times and correlations."""

import textwrap
from dataclasses import dataclass

import matplotlib
import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from .. import scatter, style, wording
from ..cells import cells_of, describe, select
from ..figures import intervals, mark_cut_intervals
from ..scatter import Named
from ..style import COLOURS, FAINT, GREY, PAGE, Figure, label_axes, panels, series, title

MOST_LABELLED_BLOCKS = 24


@dataclass
class Times:
    """Of one cell."""

    name: str
    accuracy: str
    letters: pd.DataFrame
    fit: pd.Series


def _limit_times(axes: Axes, cells: list[Times]) -> None:
    """One linear axis for all panels. A very wide interval is cut, not left to flatten the rest."""
    letters = pd.concat([cell.letters for cell in cells])
    least, most = letters.rt.min(), letters.rt.max()
    if pd.isna(least):
        axes.set_yticks([])
        return
    spare = (most - least or abs(most) or 1) / 8
    top = (
        min(letters[["rt", "rt_high"]].max().max(), most + max(2 * spare, abs(most) / 2))
        + spare / 2
    )
    axes.set_ylim(0 if least >= 0 else least - spare, top)


def _draw_times(axes: Axes, x: pd.Series, cell: Times, bars: str) -> None:
    intervals(axes, x, cell.letters, "rt", bars)
    axes.plot(x, cell.letters.rt, "o", markersize=2.2, color=COLOURS[0])
    mark_cut_intervals(axes, x, cell.letters, "rt")
    if cell.letters.rt.isna().all():
        style.say(axes, "No letter has a time")
    title(axes, cell.name, cell.accuracy)


def letter_times(cells: list[Times], label: str) -> Figure:
    count = len(cells[0].letters)
    figure, all_axes = panels(len(cells), 3 if count <= 26 and len(cells) % 3 == 0 else 2, 1.6, "y")
    _limit_times(all_axes[0], cells)
    for axes, cell in zip(all_axes, cells, strict=True):
        places, names = pd.Series(range(len(cell.letters))), cell.letters.letter
        _draw_times(axes, places, cell, COLOURS[0])
        step = -(-count // 40)
        upright = 90 * (names.str.len().max() > 2)
        axes.set_xticks(
            places[::step], names[::step], fontsize=6 if count > 15 else 8, rotation=upright
        )
        axes.tick_params(axis="x", length=0)
        axes.set_xlim(-1, len(places))
    label_axes(all_axes, "Letter", label)
    return figure


def against_frequency(cells: list[Times], label: str, across: str) -> Figure | None:
    counted = [
        Times(cell.name, cell.accuracy, cell.letters[cell.letters.letter_frequency > 0], cell.fit)
        for cell in cells
    ]
    counted = [cell for cell in counted if not cell.letters.empty]
    if not counted:
        return None
    figure, all_axes = panels(len(counted), height=1.9, share="xy")
    _limit_times(all_axes[0], counted)
    percents = [100 * cell.letters.letter_frequency for cell in counted]
    all_axes[0].set_xlim(0.6 * pd.concat(percents).min(), 2 * pd.concat(percents).max())
    across = style.logarithmic(all_axes[0], "x", across)
    points = []
    for axes, cell, percent in zip(all_axes, counted, percents, strict=True):
        _draw_times(axes, percent, cell, FAINT)
        points.append(Named(axes, percent, cell.letters.rt, cell.letters.letter))
    label_axes(all_axes, across, label)
    scatter.name_points(figure, points)
    return figure


def naming(letters: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(1, height=2.4)
    ordered = letters.sort_values("delayed")
    axes.plot(ordered.delayed, ordered.immediate - ordered.human, color=COLOURS[1], linewidth=1)
    axes.plot(letters.delayed, letters.immediate, "o", markersize=2.2, color=COLOURS[0])
    axes.margins(0.08)
    axes.set(
        xlabel=f"Delayed naming time ({wording.time_unit(letters.delayed)})",
        ylabel=f"Immediate naming time ({wording.time_unit(letters.immediate)})",
    )
    scatter.name_points(figure, [Named(axes, letters.delayed, letters.immediate, letters.letter)])
    return figure


def against_human(cells: list[Times], label: str) -> Figure:
    figure, all_axes = panels(len(cells), height=2.2, share="xy")
    points = []
    for axes, cell in zip(all_axes, cells, strict=True):
        letters = cell.letters.dropna(subset=["rt", "human"])
        scatter.fitted_line(axes, letters.rt, cell.fit)
        axes.plot(letters.rt, letters.human, "o", markersize=2.2, color=COLOURS[0])
        axes.margins(0.1)
        points.append(Named(axes, letters.rt, letters.human, letters.letter))
        r = scatter.correlation_text(cell.fit, "human", cell.fit.human_n)
        title(axes, cell.name, cell.accuracy, r)
    first = cells[0].letters
    people = (
        f"Residual naming time ({wording.time_unit(first.immediate)})"
        if "immediate" in first
        else f"Human time ({wording.time_unit(first.human)})"
    )
    of_accuracy = cells[0].fit.human_measure == "accuracy"
    label_axes(all_axes, label, "Human accuracy" if of_accuracy else people)
    scatter.name_points(figure, points)
    return figure


def _label_blocks(axes: Axes, runs: pd.DataFrame, factors: list[str]) -> None:
    """`runs` has each run's levels. Blocks are cells or, if those are many, groups of them."""
    for count in range(len(factors), 0, -1):
        levels = runs[factors[:count]]
        starts = np.flatnonzero((levels != levels.shift()).any(axis="columns"))
        if len(starts) <= MOST_LABELLED_BLOCKS:
            break
    else:
        axes.set(xlabel="Run", ylabel="Run")
        axes.locator_params(integer=True)
        return
    middles = (starts + np.append(starts[1:], len(runs)) - 1) / 2
    names = [", ".join(map(wording.level, row))[:32] for row in levels.values[starts]]
    axes.set_yticks(middles, names, fontsize=6)
    axes.set_xticks(middles, names, fontsize=6, rotation=90)
    axes.tick_params(length=0)
    axes.set(xlabel=textwrap.fill(f"Runs by {wording.keys(levels)}", 44), ylabel="The same runs")
    for edge in starts[1:] - 0.5:
        axes.axhline(edge, color="white", linewidth=0.5)
        axes.axvline(edge, color="white", linewidth=0.5)


def run_map(matrix: xr.Dataset, table: pd.DataFrame, factors: list[str]) -> Figure:
    if style.widest() < PAGE:
        figure = style.blank(PAGE, 5.6)
        left, right = (half.subplots() for half in figure.subfigures(2, height_ratios=[1.1, 1]))
    else:
        figure = style.blank(PAGE, 3.9 if factors else 2.8)
        left, right = figure.subplots(1, 2, width_ratios=[1.6, 1])
    colours = matplotlib.colormaps["RdBu_r"].with_extremes(bad="#bbbbbb")
    values = matrix.correlation.values.astype("float32")
    image = left.imshow(values, cmap=colours, vmin=-1, vmax=1, interpolation="antialiased")
    left.figure.colorbar(image, ax=left, label="Correlation (r)", shrink=0.7)
    _label_blocks(left, table.iloc[matrix.cell.values], factors)
    groups = cells_of(table, factors[:1])
    for index, group in enumerate(groups if len(groups) <= 6 else [{}]):
        members = np.isin(matrix.cell.values, select(table, group).index)
        look = series(index) | {
            "linestyle": "",
            "markersize": 2 if len(values) > 50 else 3,
            "alpha": 0.7,
        }
        right.plot(*matrix.eigenvector.values[:2, members], label=describe(group), **look)
    right.locator_params(axis="x", nbins=4)
    right.axhline(0, color=GREY, linewidth=0.4)
    right.set(xlabel="Loading on eigenvector 1", ylabel="Loading on eigenvector 2", box_aspect=1)
    if 1 < len(groups) <= 6:
        right.legend(markerscale=2, loc="lower center", bbox_to_anchor=(0.5, 1))
    return figure
