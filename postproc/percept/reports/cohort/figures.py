"""Figures of the neural field and its decoder."""

import numpy as np
import pandas as pd

from .. import scatter, style, wording
from ..cells import Cell, describe, select
from ..source import Result
from ..style import COLOURS, GREY, PAGE, Figure, panels, series


def against_human(matched: pd.DataFrame, fits: pd.DataFrame, cells: list[Cell]) -> Figure:
    """A row of panels for each cell, and a column for each predictor."""
    predictors = list(fits.predictor.unique())
    contents = [(cell, predictor) for cell in cells for predictor in predictors]
    figure, all_axes = panels(len(contents), max(len(predictors), 2), 2.1, "y")
    for place, (axes, (cell, predictor)) in enumerate(zip(all_axes, contents, strict=True)):
        words = select(matched, cell)
        fit = select(fits, cell | {"predictor": predictor}).iloc[0]
        look = {"markersize": 2, "markeredgewidth": 0, "color": COLOURS[0]}
        alpha = min(0.8, 8 / (fit.n + 1) ** 0.5)
        axes.plot(words[predictor], words.human, "o", alpha=alpha, rasterized=fit.n > 5000, **look)
        scatter.fitted_line(axes, words[predictor], fit)
        if place >= len(predictors):
            axes.sharex(all_axes[place % len(predictors)])
        axes.set_xlabel(wording.heading(predictor))
        style.title(axes, describe(cell), scatter.correlation_text(fit, "human", fit.n))
    of_accuracy = fits.human_measure.iloc[0] == "accuracy"
    label = "Human accuracy" if of_accuracy else f"Human time ({wording.time_unit(matched.human)})"
    figure.supylabel(label, fontsize=8)
    return figure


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
    figure, all_axes = panels(3, height=1.9 if style.widest() == PAGE else 0.8, in_a_column=3)
    parts = {
        "example_previous": "Previous",
        "example_input": "+ input",
        "example_settled": "→ next state",
    }
    for axes, (name, label) in zip(all_axes, parts.items(), strict=True):
        image = axes.imshow(rows[name].values.reshape(side, side), cmap="viridis", vmin=0, vmax=1)
        axes.set(title=label, xticks=[], yticks=[])
    figure.colorbar(image, ax=all_axes, label="Activation", shrink=0.85)
    return figure


def example_course(result: Result, cell: dict[str, str]) -> Figure | None:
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
