"""Figures that suit any model."""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .source import cells_of, describe, select
from .style import COLOURS, label_axes, log_axis, panels, series, title

MOST_LINES, MOST_RUNS, MOST_TICKS = 14, 50, 26
# For each measure, its axis label and what to multiply it by.
Scales = dict[str, tuple[str, int]]


def intervals(
    axes: Axes, x: pd.Series, rows: pd.DataFrame, name: str, colour: str, scale: int = 1
) -> None:
    """The program's intervals for a column, as vertical lines."""
    if f"{name}_low" in rows:
        low, high = scale * rows[f"{name}_low"], scale * rows[f"{name}_high"]
        known = low.notna().values & x.notna().values
        axes.vlines(x[known], low[known], high[known], color=colour, linewidth=0.8)


def _add_legend(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    named = dict(zip(labels, handles, strict=True))
    columns = max(1, min(len(named), 110 // (max(map(len, named)) + 6)))
    height = figure.get_figheight()
    figure.set_figheight(height + 0.16 * (len(named) // columns + 1))
    figure.get_layout_engine().set(rect=(0, 0, 1, height / figure.get_figheight()))
    figure.legend(named.values(), named.keys(), loc="upper center", ncol=columns)


def by_factor(
    table: pd.DataFrame,
    factors: list[str],
    key: str,
    scales: Scales,
    x: pd.Series | None = None,
    x_label: str = "",
) -> Figure:
    """A line for each combination of the other factors; seeds are drawn alike, as replications."""
    others = [factor for factor in factors if factor not in (key, "seed")]
    if x is None:
        numbers = pd.to_numeric(table[key], errors="coerce")
        x = table[key] if numbers.isna().any() else numbers
    ordered = pd.api.types.is_numeric_dtype(x) and key not in ("setting", "seed")
    logarithmic = ordered and key.endswith("_size") and x.min() > 0
    figure, all_axes = panels(len(scales), height=2.1)
    for axes, (measure, (label, scale)) in zip(all_axes, scales.items(), strict=True):
        for index, group in enumerate(cells_of(table, others)[:MOST_LINES]):
            rows, look = select(table, group), series(index)
            look["linestyle"] = ("-" if index < len(COLOURS) else "--") if ordered else ""
            for seed in cells_of(rows, ["seed"] if "seed" in factors and key != "seed" else []):
                line = rows.loc[x[select(rows, seed).index].sort_values().index]
                axes.plot(x[line.index], scale * line[measure], label=describe(group), **look)
                intervals(axes, x[line.index], line, measure, look["color"], scale)
        axes.set(xlabel=x_label or key.replace("_", " "), ylabel=label)
        if logarithmic:
            axes.set_xscale("log")
            log_axis(axes.xaxis, sorted(x.unique()) if x.nunique() <= 5 else None)
        elif key == "setting":
            axes.locator_params(axis="x", integer=True)
        if scale == 100:
            axes.set_ylim(-3, 103)
        elif logarithmic and table[measure].min() > 0:
            axes.set(yscale="log", ylim=(table[measure].min() / 1.5, table[measure].max() * 1.5))
            log_axis(axes.yaxis)
    if others:
        _add_legend(figure, all_axes[0])
    return figure


def by_item(cells: list[tuple[str, pd.DataFrame]], axis: str, variable: str) -> Figure:
    figure, all_axes = panels(len(cells), 2, 1.6)
    for axes, (name, rows) in zip(all_axes, cells, strict=True):
        rows = rows[rows.run.isin(rows.run.unique()[:MOST_RUNS])]
        places, items = pd.factorize(rows[axis])
        axes.plot(places, rows[variable], ".", color=COLOURS[0], alpha=0.5)
        step = max(1, math.ceil(len(items) / MOST_TICKS))
        upright = max(map(len, items), default=0) > 2
        axes.set_xticks(range(0, len(items), step), items[::step], rotation=90 * upright)
        title(axes, name)
    label_axes(figure, axis.replace("_", " "), variable.replace("_", " "))
    return figure
