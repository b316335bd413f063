"""Figures of the neural field and its decoder."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import NDArray

from .source import Result, cells_of, describe, select
from .style import COLOURS, GREY, log_axis, panels, series

MEASURES = {
    "word_accuracy": ("Words exact (%)", 100),
    "word_recognition": ("Words recognised (%)", 100),
    "run_seconds": ("Time (s)", 1),
    "peak_memory": ("Memory of a rank (MB)", 1),
}
AXES = {
    "lexicon_size": "Lexicon (words)",
    "field_size": "Field (units a side)",
    "test_noise": "Test noise (standard deviation)",
}
MOST_LINES = 14


def by_factor(
    table: pd.DataFrame, factors: list[str], key: str, measures: list[str]
) -> Figure | None:
    """A line for each combination of the other factors; seeds are drawn alike, as replications."""
    others = [factor for factor in factors if factor not in (key, "seed")]
    groups = cells_of(table, others)[:MOST_LINES]
    if table.empty:
        return None
    x = table.word_count if key == "lexicon_size" else pd.to_numeric(table[key], errors="coerce")
    x = table[key] if x.isna().any() else x
    figure, all_axes = panels(len(measures), height=2.1)
    for axes, measure in zip(all_axes, measures, strict=True):
        label, scale = MEASURES[measure]
        for index, group in enumerate(groups):
            rows = select(table, group)
            for seed in cells_of(rows, ["seed"] if "seed" in factors and key != "seed" else []):
                order = x[select(rows, seed).index].sort_values().index
                axes.plot(
                    x[order],
                    scale * rows[measure][order],
                    label=describe(group),
                    linestyle="-" if index < len(COLOURS) else "--",
                    **series(index),
                )
        axes.set(xlabel=AXES.get(key, key.replace("_", " ")), ylabel=label)
        if key.endswith("_size"):
            axes.set_xscale("log")
            log_axis(axes.xaxis, sorted(x.unique()) if key == "field_size" else None)
        if scale == 100:
            axes.set_ylim(-3, 103)
        elif key.endswith("_size"):
            axes.set_yscale("log")
            log_axis(axes.yaxis)
    if others:
        handles, labels = all_axes[0].get_legend_handles_labels()
        named = dict(zip(labels, handles, strict=True))
        columns = max(1, min(len(named), 110 // (max(map(len, named)) + 6)))
        figure.set_figheight(figure.get_figheight() + 0.16 * (len(named) // columns + 1))
        figure.get_layout_engine().set(rect=(0, 0, 1, 2.5 / figure.get_figheight()))
        figure.legend(named.values(), named.keys(), loc="upper center", ncol=columns)
    return figure


def mexican_hat(result: Result, cell: dict[str, str]) -> Figure:
    def gaussian(part: str, distance: NDArray[np.float64]) -> NDArray[np.float64]:
        strength, width = (float(result.setting(key, cell)) for key in (part, f"{part}_width"))
        radius = int(3.72 * width)
        total = np.exp(-(np.arange(-radius, radius + 1) ** 2) / (2 * width**2)).sum()
        return np.asarray(strength * np.exp(-(distance**2) / (2 * width**2)) / total**2)

    reach = int(3.72 * float(result.setting("inhibition_width", cell))) + 1
    figure, (axes,) = panels(1, height=1.7)
    axes.axhline(0, color=GREY, linewidth=0.6)
    for distance, form in (
        (np.linspace(-reach, reach, 401), "-"),
        (np.linspace(-reach, reach, 2 * reach + 1), "o"),
    ):
        axes.plot(
            distance,
            gaussian("excitation", distance) - gaussian("inhibition", distance),
            form,
            color=COLOURS[0],
        )
    axes.set(xlabel="Distance (units)", ylabel="Lateral weight")
    return figure


def settling(result: Result, cell: dict[str, str]) -> Figure | None:
    if not (rows := result.rows(cell, "example_unit")):
        return None
    side = int(result.setting("field_size", cell))
    figure, all_axes = panels(3, height=1.9)
    parts = {
        "example_previous": "Previous state",
        "example_input": "+ input",
        "example_settled": "→ settled state",
    }
    for axes, (name, label) in zip(all_axes, parts.items(), strict=True):
        image = axes.imshow(rows[name].values.reshape(side, side), cmap="viridis", vmin=0, vmax=1)
        axes.set(title=label, xticks=[], yticks=[])
    figure.colorbar(image, ax=all_axes, label="Activation", shrink=0.85)
    return figure


def time_course(result: Result, cell: dict[str, str]) -> Figure | None:
    if not (rows := result.rows(cell, "course_row")):
        return None
    course = pd.DataFrame(
        {
            name: rows[f"course_{name}"].values
            for name in ("word", "kind", "position", "phone", "score")
        }
    )
    figure, (axes,) = panels(1, height=2.3)
    axes.axhline(0, color=GREY, linewidth=0.6)
    for index, (kind, line) in enumerate(course.groupby("kind", sort=False)):
        axes.plot(line.position, line.score, label=kind, **series(index))
    axes.set_xticks(line.position, line.phone)
    axes.set(xlabel=f"Phones heard of “{course.word[0]}”", ylabel="Decoder's score")
    axes.legend(ncol=2, loc="lower center", bbox_to_anchor=(0.5, 1))
    return figure
