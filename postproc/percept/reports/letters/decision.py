"""Speed against accuracy, and the distributions of right and wrong times."""

import pandas as pd

from .. import basic, figures, style
from ..cells import Cell, describe, has, select
from ..page import Section
from ..style import Figure, label_axes, panels, series, title
from .design import Design

PERCENTS = (10, 30, 50, 70, 90)
KINDS = {"correct": "right", "error": "wrong"}
QUANTILES = "(runs_with_)?(correct|error)_rt_"
THRESHOLD = "spike_threshold"
ACCURACIES = {"answered_accuracy": "Of the answers given", "accuracy": "Silence counts as an error"}


def _trade_off(table: pd.DataFrame, groups: list[Cell]) -> Figure:
    figure, all_axes = panels(len(ACCURACIES), height=2.4, share="xy")
    for axes, (name, counted) in zip(all_axes, ACCURACIES.items(), strict=True):
        for index, group in enumerate(groups):
            rows = select(table, group).sort_values(THRESHOLD, key=pd.to_numeric)
            look = series(index)
            axes.plot(rows.correct_rt_50, 100 * rows[name], label=describe(group), **look)
            figures.intervals(axes, rows.correct_rt_50, rows, name, look["color"])
        axes.set(ylim=(-3, 103))
        title(axes, counted)
    label_axes(all_axes, "Median right time (steps)", "Accuracy (%)")
    style.legend(figure)
    return figure


def _quantiles(cells: list[tuple[str, pd.Series]]) -> Figure:
    figure, all_axes = panels(len(cells), height=1.7, share="xy", in_a_column=2)
    for axes, (name, row) in zip(all_axes, cells, strict=True):
        for index, (kind, label) in enumerate(KINDS.items()):
            times, low, high = (
                [row.get(f"{kind}_rt_{percent}{end}", float("nan")) for percent in PERCENTS]
                for end in ("", "_low", "_high")
            )
            axes.plot(times, PERCENTS, label=label, **series(index))
            axes.hlines(PERCENTS, low, high, color=series(index)["color"], linewidth=0.8)
        axes.set(ylim=(0, 100), yticks=PERCENTS)
        title(axes, name)
    label_axes(all_axes, "Time (steps)", "Responses made (%)")
    style.legend(figure)
    return figure


def _has_wrong_times(design: Design) -> bool:
    result = design.results[0]
    is_noisy = result.levels("decision_noise") != ["0"]
    return len(design.results) == 1 and is_noisy and has(result.finished, "correct_rt_50")


def add_trade_off(page: Section, design: Design) -> None:
    table, factors = design.results[0].finished, design.results[0].factors
    if not _has_wrong_times(design) or THRESHOLD not in factors:
        return
    groups = figures.line_groups(table, factors, THRESHOLD)
    most = len(style.COLOURS)
    first = f" These are the first {most} of {len(groups)} lines." * (len(groups) > most)
    caption = f"A point for each spike threshold.{first} {basic.over_runs(table)}"
    figure = _trade_off(table, groups[:most])
    page.add("trade-off", "Speed against accuracy", caption, figure, shows=ACCURACIES)


def add_quantiles(page: Section, design: Design) -> None:
    if not _has_wrong_times(design):
        return
    table = design.results[0].finished
    rows = [(name, select(table, cell).iloc[0]) for name, cell in design.panels]
    caption = f"Five quantiles of each run's times, over all letters. {basic.over_runs(table)}"
    page.add(
        "time-quantiles", "Right and wrong times", caption + design.shown.note, _quantiles(rows)
    )
