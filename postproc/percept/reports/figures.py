"""Figures that suit any model."""

import math
import textwrap

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from . import style, wording
from .cells import cells_of, describe, select
from .style import COLOURS, DASHES, FAINT, GREY, PAGE, Figure, panels, series
from .table_text import bounds

MOST_LINES, MOST_RUNS, MOST_TICKS = 14, 50, 26
POINTS_APART = 7  # from the first line to the last, so that none hides another
MOST_LEVELS = 5
COSTS = ("run_seconds", "peak_memory")


def intervals(axes: Axes, x: pd.Series, rows: pd.DataFrame, name: str, colour: str) -> None:
    """The program's intervals for a column, as vertical lines."""
    if bounds(rows, name):
        low, high = (wording.scale(name) * rows[bound] for bound in bounds(rows, name))
        known = low.notna().values & x.notna().values
        axes.vlines(x[known], low[known], high[known], color=colour, linewidth=0.8)


def as_numbers(levels: pd.Series) -> pd.Series | None:
    numbers = pd.to_numeric(levels, errors="coerce")
    return None if numbers.isna().any() else numbers


def _are_apart(places: pd.Series, parts: int) -> bool:
    """Whether each has so much of the axis to itself, for its label."""
    return all(np.diff(sorted(set(places))) >= (places.max() - places.min()) / parts)


def _mark_levels(axes: Axes, x: pd.Series, label: str) -> str:
    """Levels that span orders of magnitude get a logarithmic axis. Returns the axis label."""
    if not pd.api.types.is_numeric_dtype(x):
        axes.tick_params(axis="x", labelrotation=30 if sum(map(len, x.unique())) > 28 else 0)
        axes.set_xlim(-0.5, x.nunique() - 0.5)
    elif x.min() > 0 and x.max() >= 16 * x.min() and x.median() < x.max() / 3:
        ticks = sorted(set(x)) if x.nunique() <= 5 and _are_apart(np.log(x), 5) else None
        return style.logarithmic(axes, "x", label, ticks)
    elif x.nunique() <= 4 and _are_apart(x, 7):
        axes.set_xticks(sorted(set(x)))
    elif (x % 1 == 0).all():
        axes.locator_params(axis="x", integer=True)
    return label


def _looks(groups: list[dict[str, str]]) -> list[dict[str, str]]:
    """The first factor has the colours and the others the dashes, where there are enough."""
    firsts = list(dict.fromkeys(tuple(group.values())[:1] for group in groups))
    rests = list(dict.fromkeys(tuple(group.values())[1:] for group in groups))
    if len(firsts) > len(COLOURS) or len(rests) > len(DASHES):
        return [series(i) | {"linestyle": DASHES[i // len(COLOURS)]} for i in range(len(groups))]
    places = [
        (firsts.index(own[:1]), rests.index(own[1:])) for own in (tuple(g.values()) for g in groups)
    ]
    return [
        series(first if len(rests) == 1 else rest)
        | {"color": COLOURS[first], "linestyle": DASHES[rest]}
        for first, rest in places
    ]


def line_groups(table: pd.DataFrame, factors: list[str], key: str) -> list[dict[str, str]]:
    """Seeds are drawn alike, as replications. A factor that --cell has fixed tells none apart."""
    others = [factor for factor in factors if factor not in (key, "seed")]
    return cells_of(table, [factor for factor in others if table[factor].nunique() > 1])


def _shift(axes: Axes, artists: list[Artist], points: float) -> None:
    for artist in artists:
        artist.set_transform(offset_copy(axes.transData, axes.figure, points, units="points"))


def by_factor(
    table: pd.DataFrame,
    factors: list[str],
    key: str,
    measures: list[str],
    chance: float | None = None,
) -> Figure:
    """A panel for each measure, with a line for each combination of the other factors."""
    x = as_numbers(table[key])
    if key == "lexicon_size" and "word_count" in table and x is None:
        x = table.word_count
    ordered = x is not None and key not in ("setting", "seed")
    x = table[key].map(wording.level) if x is None else x
    groups = line_groups(table, factors, key)[:MOST_LINES]
    figure, all_axes = panels(len(measures), height=1.9)
    reach = min(POINTS_APART, 2 * len(groups) - 2) / 2
    shifts = np.linspace(-reach, reach, len(groups))
    for axes, measure in zip(all_axes, measures, strict=True):
        for group, look, shift in zip(groups, _looks(groups), shifts, strict=True):
            rows, before = select(table, group), axes.get_children()
            for seed in cells_of(rows, ["seed"] if "seed" in factors and key != "seed" else []):
                line = select(rows, seed)
                line = line.loc[x[line.index].sort_values().index] if ordered else line
                values = wording.scale(measure) * line[measure]
                joined = {} if ordered else {"linestyle": ""}
                axes.plot(x[line.index], values, label=describe(group), **look | joined)
                if measure not in COSTS:
                    intervals(axes, x[line.index], line, measure, look["color"])
            _shift(axes, [each for each in axes.get_children() if each not in before], shift)
        label = wording.heading(measure)
        if measure in wording.SHARES:
            axes.set_ylim(-3, 103)
        elif measure in COSTS and table[measure].max() > 16 * table[measure].min() > 0:
            label = style.logarithmic(axes, "y", label)
        elif table[measure].min() >= 0:
            axes.set_ylim(0, min(1.05 * axes.get_ylim()[1], 1.5 * table[measure].max()) or 1)
            mark_cut_intervals(axes, x, table, measure)
        if chance and measure in wording.SHARES:
            axes.axhline(100 * chance, color=GREY, linewidth=0.6, linestyle=":", label="chance")
        axes.set(
            xlabel=_mark_levels(axes, x, wording.heading(key)), ylabel=textwrap.fill(label, 34)
        )
    style.legend(figure)
    return figure


def mark_cut_intervals(axes: Axes, x: pd.Series, rows: pd.DataFrame, name: str) -> None:
    """An arrowhead where an interval goes on beyond the axis, whose limits must be final."""
    if not bounds(rows, name):
        return
    (low, high), (bottom, top) = bounds(rows, name), axes.get_ylim()
    for cut, edge, marker in ((rows[low] < bottom, bottom, 7), (rows[high] > top, top, 6)):
        places = x[cut.values]
        if len(places):
            axes.plot(places, [edge] * len(places), ls="", marker=marker, color=GREY, scaley=False)


def _side_by_side(axes: Axes, levels: pd.Series, numbers: pd.Series | None) -> pd.Series:
    """A place for each cell near its level's tick, so that the intervals can be told apart."""
    order = list((levels if numbers is None else levels[numbers.sort_values().index]).unique())
    names = [wording.level(level)[:20] for level in order]
    axes.set_xticks(range(len(order)), names, rotation=30 * (len("".join(names)) > 24))
    within = levels.groupby(levels)
    return levels.map(order.index) + 0.6 * (
        (within.cumcount() + 0.5) / within.transform("size") - 0.5
    )


def by_key(table: pd.DataFrame, keys: list[str], crossed: list[str], measure: str) -> Figure:
    """A sampled design: a panel for each key, with a dot for each cell."""
    figure, all_axes = panels(len(keys), height=1.6, share="y", in_a_column=2)
    groups = cells_of(table, crossed)
    groups = groups if len(groups) <= len(COLOURS) else [{}]
    for axes, key in zip(all_axes, keys, strict=True):
        numbers = as_numbers(table[key])
        few = numbers is None or table[key].nunique() <= MOST_LEVELS
        x = _side_by_side(axes, table[key], numbers) if numbers is None or few else numbers
        for index, group in enumerate(groups):
            rows = select(table, group)
            values = wording.scale(measure) * rows[measure]
            look = series(index) | {"linestyle": "", "markersize": 2.5, "alpha": 0.8}
            axes.plot(x[rows.index], values, label=describe(group), **look)
            intervals(axes, x[rows.index], rows, measure, FAINT)
        label = wording.heading(key)
        label = label if few else _mark_levels(axes, x, label)
        axes.set_xlabel(textwrap.fill(label, 20 if style.widest() < PAGE else 32))
    for lines in (lines for axes in all_axes for lines in axes.collections):
        lines.set_zorder(1)
    figure.supylabel(wording.heading(measure), fontsize=8)
    style.legend(figure)
    return figure


def by_item(cells: list[tuple[str, pd.DataFrame]], axis: str, variable: str) -> Figure:
    figure, all_axes = panels(len(cells), 2, 1.6, share="y")
    for axes, (name, rows) in zip(all_axes, cells, strict=True):
        rows = rows[rows.run.isin(rows.run.unique()[:MOST_RUNS])]
        places, items = pd.factorize(rows[axis])
        axes.plot(places, rows[variable], ".", color=COLOURS[0], alpha=0.5)
        step = max(1, math.ceil(len(items) / MOST_TICKS))
        upright = max(map(len, items), default=0) > 2
        axes.set_xticks(range(0, len(items), step), items[::step], rotation=90 * upright)
        style.title(axes, name)
    style.label_axes(all_axes, wording.heading(axis), wording.heading(variable))
    return figure
