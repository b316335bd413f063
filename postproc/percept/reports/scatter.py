"""Scatter plots whose points have names."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .style import COLOURS, GREY, Figure

MOST_NAMED = 60
FONT_SIZE = 6.5  # points, as are these distances from a dot to its name
DISTANCES = (1, 4, 8, 12, 17, 23, 30, 38)
ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)


@dataclass
class Named:
    axes: Axes
    x: pd.Series
    y: pd.Series
    names: pd.Series


def fitted_line(axes: Axes, x: pd.Series, fit: pd.Series) -> None:
    """The program's least-squares line, over the range of the points."""
    ends = np.array([x.min(), x.max()])
    axes.plot(ends, fit.human_intercept + fit.human_slope * ends, color=COLOURS[1], linewidth=1)


def correlation_text(fit: pd.Series, stem: str, n: float) -> str:
    r, low, high = (fit[f"{stem}_{end}"] for end in ("correlation", "low", "high"))
    if pd.isna(r):
        return "no r"
    interval = "" if pd.isna(low) else f" [{low:.2f}, {high:.2f}]"
    return f"r = {r:.2f}{interval}, n = {n:,.0f}".replace("-", "−")


def _place_names(points: Named) -> None:
    """Each name takes the nearest place that is free of dots and of other names."""
    axes = points.axes
    known = (points.x.notna() & points.y.notna()).values
    values = np.column_stack([points.x[known], points.y[known]])
    if not 0 < len(values) <= MOST_NAMED:
        return
    in_points = 72 / axes.figure.dpi
    dots = axes.transData.transform(values) * in_points
    corners = axes.bbox.get_points() * in_points
    centres, reaches = dots, np.full(dots.shape, 1.8)
    directions = np.tile(np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]), (len(DISTANCES), 1))
    distances = np.repeat(DISTANCES, len(ANGLES))[:, None]
    for value, dot, name in zip(values, dots, points.names[known], strict=True):
        breadth = sum(0.72 if character < "\u2e80" else 1.05 for character in name)
        reach = FONT_SIZE * np.array([breadth, 0.95]) / 2
        places = dot + directions * (reach + 1.5 + distances)
        overlaps = (reaches + reach - np.abs(places[:, None] - centres)).clip(0).prod(axis=2)
        outside = ((places - reach < corners[0]) | (places + reach > corners[1] + 3)).any(axis=1)
        best = np.argmin(50 * overlaps.sum(axis=1) + 1000 * outside + distances[:, 0])
        leader = {"arrowstyle": "-", "color": GREY, "linewidth": 0.3, "shrinkA": 0, "shrinkB": 1.5}
        axes.annotate(
            name,
            value,
            places[best] - dot,
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize=FONT_SIZE,
            bbox={"pad": 0, "facecolor": "none", "edgecolor": "none"},
            arrowprops=leader if distances[best] > DISTANCES[0] else None,
            in_layout=False,
        )
        centres, reaches = np.vstack([centres, places[best]]), np.vstack([reaches, reach])


def name_points(figure: Figure, all_points: list[Named]) -> None:
    """The last step of a figure, since names are placed on the finished layout."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # fonts are chosen later
        figure.get_layout_engine().execute(figure)
    for points in all_points:
        _place_names(points)
