"""How the figures look: journal sizes, and Okabe and Ito's colour-blind safe palette."""

import math
import textwrap
from typing import Any

import matplotlib
from matplotlib.figure import Figure

COLUMN, PAGE = 3.4, 7.0  # inches
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
MARKERS = "osD^vP"
GREY = "#777777"

matplotlib.rcParams.update(
    {
        "font.size": 8,
        "axes.titlesize": 8,
        "xtick.labelsize": 7,
        "ytick.labelsize": 7,
        "legend.fontsize": 7,
        "legend.frameon": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "lines.linewidth": 1.2,
        "lines.markersize": 3.5,
        "errorbar.capsize": 0,
        "image.interpolation": "nearest",
        "pdf.fonttype": 42,
        "svg.hashsalt": "percept",
        "savefig.dpi": 300,
        "text.parse_math": False,  # a label such as $x$ stays text
    }
)


def series(index: int) -> dict[str, Any]:
    """A colour, and a marker so that the series can also be told apart in grey."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def panels(
    count: int, columns: int = 3, height: float = 2.0, share: bool = False
) -> tuple[Figure, list[Any]]:
    columns = min(count, columns)
    rows = math.ceil(count / columns)
    figure = Figure(
        figsize=(COLUMN if columns == 1 else PAGE, rows * height + 0.4), layout="constrained"
    )
    axes = list(figure.subplots(rows, columns, sharey=share, squeeze=False).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def title(axes: Any, text: str, width: int = 38) -> None:  # noqa: ANN401
    axes.set_title(textwrap.fill(text, width), loc="left")


def label_axes(figure: Figure, x: str, y: str) -> None:
    figure.supxlabel(x, fontsize=8)
    figure.supylabel(y, fontsize=8)


def log_axis(axis: Any, ticks: list[float] | None = None) -> None:  # noqa: ANN401
    """Plain numbers on a logarithmic axis."""
    low, high = axis.get_view_interval()
    narrow = 0 < high < 60 * low
    axis.set_major_locator(
        matplotlib.ticker.FixedLocator(ticks)
        if ticks
        else matplotlib.ticker.LogLocator(subs=(1, 2, 5) if narrow else (1,))
    )
    axis.set_major_formatter(matplotlib.ticker.FuncFormatter(lambda value, _: f"{value:,g}"))
    axis.set_minor_locator(matplotlib.ticker.NullLocator())
