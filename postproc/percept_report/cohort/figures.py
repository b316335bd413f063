"""Figures of the neural field and its decoder."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .. import figures
from ..source import Result
from ..style import COLOURS, GREY, panels, series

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


def by_factor(result: Result, key: str, measures: list[str]) -> Figure:
    table = result.finished
    x = table.word_count if key == "lexicon_size" else None
    scales = {name: MEASURES[name] for name in measures}
    return figures.by_factor(table, result.factors, key, scales, x, AXES.get(key, ""))


def mexican_hat(result: Result, cell: dict[str, str]) -> Figure | None:
    found = result.rows(cell, "example_unit")
    if not found or "example_lateral_weight" not in found[0]:
        return None
    side = int(result.value("field_size", cell))
    along_a_row = found[0].example_lateral_weight.values[:side]
    if not np.isfinite(along_a_row).all():
        return None
    reach = np.flatnonzero(along_a_row[: side // 2]).max(initial=0) + 1
    distances = np.arange(-reach, reach + 1)
    figure, (axes,) = panels(1, height=1.7)
    axes.axhline(0, color=GREY, linewidth=0.6)
    axes.plot(distances, along_a_row[distances], "o-", color=COLOURS[0])
    axes.set(xlabel="Distance (units)", ylabel="Lateral weight")
    return figure


def settling(result: Result, cell: dict[str, str]) -> Figure | None:
    found = result.rows(cell, "example_unit")
    if not found:
        return None
    rows, side = found[0], int(result.value("field_size", cell))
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
    found = result.rows(cell, "course_row")
    if not found:
        return None
    rows = found[0]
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
