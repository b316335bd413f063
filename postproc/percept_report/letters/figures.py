"""Figures of the letter networks' times and correlations."""

import textwrap

import matplotlib
import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.figure import Figure

from ..figures import intervals
from ..source import cells_of, describe, select
from ..style import COLOURS, COLUMN, GREY, PAGE, label_axes, log_axis, panels, series, title

FAINT = "#cccccc"
Times = list[tuple[str, pd.DataFrame]]


def internal_correlations(table: pd.DataFrame, factors: list[str]) -> Figure:
    """The last factor has the colours, if it has few levels, and the others make the rows."""
    colouring = factors[-1] if len(factors) > 1 and table[factors[-1]].nunique() <= 6 else None
    rows = cells_of(table, [key for key in factors if key != colouring])
    groups = cells_of(table, [colouring] if colouring else [])
    figure = Figure(
        figsize=(COLUMN if len(factors) <= 2 else 5, 1 + 0.11 * (len(table) + len(rows))),
        layout="constrained",
    )
    axes = figure.subplots()
    for index, group in enumerate(groups):
        for row, cell in enumerate(rows):
            one, y = (
                select(table, cell | group),
                row + (index - (len(groups) - 1) / 2) * 0.7 / len(groups),
            )
            for low, high in one[["internal_low", "internal_high"]].dropna().values:
                axes.hlines(y, low, high, color=COLOURS[index], linewidth=1)
            axes.plot(
                one.internal_correlation,
                [y] * len(one),
                linestyle="",
                label=None if row else describe(group),
                **series(index),
            )
    axes.set_yticks(range(len(rows)), [describe(cell) for cell in rows])
    axes.set(
        xlabel="Internal correlation (r)",
        xlim=(min(0, axes.get_xlim()[0]), 1.02),
        ylim=(len(rows) - 0.5, -0.5),
    )
    axes.grid(axis="x", color="#e5e5e5")
    if colouring:
        axes.legend(
            handles=axes.get_legend_handles_labels()[0],
            labels=[group[colouring] for group in groups],
            title=colouring.replace("_", " "),
            ncol=3,
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
        )
    return figure


def specification_curve(table: pd.DataFrame, factors: list[str]) -> Figure:
    levels = [(key, level) for key in factors for level in table[key].unique()[:12]]
    ordered = table.dropna(subset="internal_correlation").sort_values("internal_correlation")
    figure = Figure(figsize=(PAGE, 2.3 + 0.14 * len(levels)), layout="constrained")
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[2, 0.14 * len(levels)])
    x = np.arange(len(ordered))
    intervals(top, pd.Series(x), ordered, "internal", FAINT)
    top.plot(x, ordered.internal_correlation, ".", color="black", markersize=2)
    top.set_ylabel("Internal correlation (r)")
    for row, (key, level) in enumerate(levels):
        bottom.vlines(
            x[ordered[key] == level],
            row - 0.35,
            row + 0.35,
            color=COLOURS[factors.index(key) % 3],
            linewidth=0.6,
        )
    bottom.set_yticks(
        range(len(levels)), [f"{key.replace('_', ' ')}: {level[:32]}" for key, level in levels]
    )
    bottom.set(xlabel="Cells, in order of internal correlation", ylim=(len(levels) - 0.5, -0.5))
    return figure


def _scale_times(axes: matplotlib.axes.Axes, times: pd.Series) -> None:
    """A few slow letters would flatten the rest on a linear axis."""
    if times.isna().all():
        axes.set_yticks([])
        axes.text(
            0.5, 0.5, "No letter has a time", ha="center", color=GREY, transform=axes.transAxes
        )
    elif times.min() > 0 and times.max() > 4 * times.min():
        axes.set(yscale="log", ylim=(times.min() / 1.5, times.max() * 2))
        log_axis(axes.yaxis)


def letter_times(times: Times, label: str) -> Figure:
    figure, all_axes = panels(
        len(times), 3 if len(times[0][1]) <= 26 and len(times) % 3 == 0 else 2, 1.5
    )
    for axes, (name, letters) in zip(all_axes, times, strict=True):
        places = pd.Series(range(len(letters)))
        axes.plot(places, letters.rt, "o", markersize=2.5, color=COLOURS[0])
        intervals(axes, places, letters, "rt", COLOURS[0])
        axes.set_xticks(range(len(letters)), letters.letter, fontsize=6)
        axes.tick_params(axis="x", length=0)
        axes.set(xlim=(-1, len(letters)), ylim=(0 if letters.rt.min() >= 0 else None, None))
        _scale_times(axes, letters.rt)
        title(axes, name)
    label_axes(figure, "Letter", label)
    return figure


def _scatter_letters(
    axes: matplotlib.axes.Axes, x: pd.Series, y: pd.Series, letters: pd.Series
) -> None:
    axes.plot(x, y, linestyle="")
    axes.margins(0.08)
    for across, up, letter in zip(x, y, letters, strict=True):
        if np.isfinite(across) and np.isfinite(up):
            axes.text(across, up, letter, ha="center", va="center", color=COLOURS[0], fontsize=7)


def against_frequency(times: Times, label: str) -> Figure | None:
    times = [(name, letters[letters.letter_frequency > 0]) for name, letters in times]
    times = [(name, letters) for name, letters in times if not letters.empty]
    if not times:
        return None
    figure, all_axes = panels(len(times), height=1.7)
    for axes, (name, letters) in zip(all_axes, times, strict=True):
        percent = 100 * letters.letter_frequency
        axes.set(xscale="log", xlim=(0.6 * percent.min(), 1.6 * percent.max()))
        intervals(axes, percent, letters, "rt", FAINT)
        _scatter_letters(axes, percent, letters.rt, letters.letter)
        log_axis(axes.xaxis)
        _scale_times(axes, letters.rt)
        title(axes, name)
    label_axes(figure, "Letter frequency (%)", label)
    return figure


def naming(letters: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(1, height=2.4)
    ordered = letters.sort_values("delayed")
    axes.plot(ordered.delayed, ordered.immediate - ordered.human, color=GREY, linewidth=0.8)
    _scatter_letters(axes, letters.delayed, letters.immediate, letters.letter)
    axes.set(
        xlabel=f"Delayed naming time ({_unit(letters.delayed)})",
        ylabel=f"Immediate naming time ({_unit(letters.immediate)})",
    )
    return figure


def _unit(times: pd.Series) -> str:
    """Nobody names a letter in 20 ms, or takes 20 s."""
    return "ms" if times.abs().max() > 20 else "s"


def against_human(times: Times, fits: list[pd.Series], label: str) -> Figure:
    figure, all_axes = panels(len(times), height=1.9)
    for axes, (name, letters), fit in zip(all_axes, times, fits, strict=True):
        intervals(axes, letters.human, letters, "rt", FAINT)
        _scatter_letters(axes, letters.human, letters.rt, letters.letter)
        _scale_times(axes, letters.rt)
        r = "–" if pd.isna(fit.human_correlation) else f"{fit.human_correlation:.2f}"
        axes.set_title(
            f"{textwrap.fill(name, 38)}\nr = {r}, n = {fit.human_n:.0f}".strip(), loc="left"
        )
    first = times[0][1]
    measure = (
        f"Residual naming time ({_unit(first.immediate)})"
        if "immediate" in first
        else f"Human time ({_unit(first.human)})"
    )
    label_axes(figure, measure, label)
    return figure


def run_map(matrix: xr.Dataset, table: pd.DataFrame, factors: list[str]) -> Figure:
    figure = Figure(figsize=(PAGE, 3.6), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=[1.45, 1])
    colours = matplotlib.colormaps["RdBu_r"].with_extremes(bad="#bbbbbb")
    image = left.imshow(
        matrix.correlation.values.astype("float32"),
        cmap=colours,
        vmin=-1,
        vmax=1,
        interpolation="antialiased",
    )
    figure.colorbar(image, ax=left, label="Correlation (r)", shrink=0.75)
    left.set(xlabel="Run", ylabel="Run")
    groups = cells_of(table, factors[:1])
    for index, group in enumerate(groups if len(groups) <= 6 else [{}]):
        members = np.isin(matrix.cell.values, select(table, group).index)
        right.plot(
            *matrix.eigenvector.values[:2, members],
            linestyle="",
            markersize=2,
            alpha=0.7,
            label=describe(group),
            **series(index),
        )
    right.set(xlabel="Loading on eigenvector 1", ylabel="Loading on eigenvector 2", box_aspect=1)
    if 1 < len(groups) <= 6:
        right.legend(markerscale=2, ncol=2, loc="lower center", bbox_to_anchor=(0.5, 1))
    return figure
