"""Figures of what single letter networks saw and learnt, where the study stored it."""

import math
from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .. import style
from ..page import Section
from ..source import Result
from ..style import COLOURS, PAGE, Figure, label_axes, panels, title
from .design import Design

Held = list[tuple[str, dict[str, str], Result]]
MOST_CURVES, MOST_FEATURES, MOST_STIMULI = 10, 24, 52


def _learning_curves(held: Held) -> Figure | None:
    held = [(name, cell, result) for name, cell, result in held if result.rows(cell, "curve_point")]
    if not held:
        return None
    figure, all_axes = panels(len(held), height=1.4, share="xy", in_a_column=2)
    for axes, (name, cell, result) in zip(all_axes, held, strict=True):
        for rows in result.rows(cell, "curve_point", MOST_CURVES):
            axes.plot(
                rows.curve_presentations / 1000,
                100 * rows.curve_accuracy,
                color=COLOURS[0],
                alpha=0.5,
                linewidth=0.8,
            )
        axes.set(ylim=(0, 102))
        title(axes, name)
    label_axes(all_axes, "Training images (thousands)", "Accuracy (%)")
    return figure


def letter_ticks(axes: Axes, letters: Sequence[str]) -> None:
    step = math.ceil(len(letters) / 26)
    size = 5.5 if len(letters) > 15 else 7
    places, names = range(0, len(letters), step), letters[::step]
    axes.set_xticks(places, names, fontsize=size, rotation=90 * (max(map(len, names)) > 2))
    axes.set_yticks(places, names, fontsize=size)
    axes.tick_params(length=0, pad=1)


def _first_confusions(result: Result, cell: dict[str, str]) -> xr.DataArray | None:
    """With the letters shown down, and the responses across in the same order."""
    if "confusion" not in result.data:
        return None
    runs = result.at(cell)
    detailed = np.intersect1d(runs.run, runs.detail_run)
    if not detailed.size:
        return None
    matrix = runs.confusion.sel(detail_run=detailed[0]).transpose("letter", ...)
    ordered: xr.DataArray = matrix.sel({matrix.dims[1]: matrix.letter.values})
    return ordered


def _confusions(held: Held) -> Figure | None:
    matrices = [(name, _first_confusions(result, cell)) for name, cell, result in held]
    found = [(name, matrix) for name, matrix in matrices if matrix is not None]
    if not found:
        return None
    figure, all_axes = panels(len(found), height=2.2 if len(found) > 1 else 2.6)
    for axes, (name, matrix) in zip(all_axes, found, strict=True):
        image = axes.imshow(100 * matrix.values, cmap="Greys", vmin=0, vmax=100)
        letter_ticks(axes, matrix.letter.values)
        title(axes, name)
    figure.colorbar(
        image,
        ax=all_axes,
        label="Test images (%)",
        shrink=min(0.8, 2 / len(found) + 0.15),
        aspect=25,
    )
    label_axes(all_axes, "Response", "Letter shown")
    return figure


def _tiles(values: NDArray[np.float64], side: int, most: int, columns: int) -> NDArray[np.float64]:
    """Square pictures side by side, with a gap of NaN between them."""
    squares = values.reshape(-1, side, side)[:most]
    rows = math.ceil(len(squares) / columns)
    padded = np.pad(
        squares, ((0, rows * columns - len(squares)), (1, 1), (1, 1)), constant_values=np.nan
    )
    return np.asarray(
        padded.reshape(rows, columns, side + 2, side + 2)
        .transpose(0, 2, 1, 3)
        .reshape(rows * (side + 2), -1)
    )


def _stimuli(held: Held) -> Figure | None:
    for _, cell, result in held:
        for rows in result.rows(cell, "stimulus_pixel"):
            tiles = _tiles(
                rows.stimuli.values, int(result.value("image_size", cell)), MOST_STIMULI, 13
            )
            figure = style.blank(PAGE, style.widest() * tiles.shape[0] / tiles.shape[1] + 0.1)
            figure.subplots().imshow(tiles, cmap="Greys", vmin=-0.15, vmax=1).axes.set_axis_off()
            return figure
    return None


def _features(held: Held) -> Figure | None:
    found = [
        (name, int(result.value("image_size", cell)), rows)
        for name, cell, result in held
        for rows in result.rows(cell, "feature_pixel")
    ]
    if not found:
        return None
    figure, all_axes = panels(len(found), height=1.55 if len(found) > 2 else 2.2, in_a_column=2)
    for axes, (name, side, rows) in zip(all_axes, found, strict=True):
        tiles = _tiles(rows.features.values, side, MOST_FEATURES, 6)
        finite = np.abs(tiles[np.isfinite(tiles)])
        limit = np.quantile(finite, 0.995) if finite.size else 1
        axes.imshow(tiles, cmap="RdBu_r", vmin=-limit, vmax=limit)
        axes.set_axis_off()
        title(axes, name)
    return figure


def add(page: Section, design: Design) -> None:
    results, cells, only = design.results, design.panels, design.shown.note
    holders = [
        next((result for result in results if result.has_runs(cell)), None) for _, cell in cells
    ]
    held = [(*named, result) for named, result in zip(cells, holders, strict=True) if result]
    page.add(
        "learning-curves",
        "Learning curves",
        "Accuracy during training, under the cell's test condition, with a line for each of "
        f"up to {MOST_CURVES} runs.{only}",
        _learning_curves(held),
    )
    page.add(
        "confusions",
        "Confusions",
        "Responses to each letter's test images in the cell's first run. What a row lacks of 100% "
        "was silence." + only,
        _confusions(held),
        shows=["confusions"],
    )
    page.add("stimuli", "Sample stimuli", "A test image of each letter.", _stimuli(held))
    page.add(
        "features",
        "Learnt features",
        "Weights from the pixels to the first hidden units, in each cell's first run: red excites "
        "and blue inhibits." + only,
        _features(held),
    )
