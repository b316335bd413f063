"""How the figures look: journal sizes, and Okabe and Ito's colour-blind safe palette."""

import io
import math
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import matplotlib.figure
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis

COLUMN, PAGE = 3.4, 7.0  # inches
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
MARKERS = "osD^vP"
DASHES = ["-", "--", ":", "-."]
GREY, FAINT = "#777777", "#cccccc"
LETTERS_IN_AN_INCH = 16

SETTINGS: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 8,
    "axes.titlesize": 7.5,
    "axes.titley": 1.0,  # the search for a free place would measure every tick again
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "image.interpolation": "nearest",
    "pdf.fonttype": 42,
    "svg.hashsalt": "percept",
    "savefig.dpi": 300,
    "text.parse_math": False,  # a label such as $x$ stays text
    "text.usetex": False,
}


@contextmanager
def applied(widest: float = PAGE) -> Iterator[None]:
    """The style holds only within this context, so that a notebook keeps its own."""
    with matplotlib.rc_context(SETTINGS | {"figure.figsize": (widest, widest)}):
        yield


def widest() -> float:
    return float(matplotlib.rcParams["figure.figsize"][0])


def room_for(cells: int) -> int:
    """Of so many that fit a page's width, those that fit one above another in a column."""
    return cells if widest() == PAGE else max(1, round(cells / 3))


class Figure(matplotlib.figure.Figure):
    """A figure that keeps the style wherever it is saved, and shows itself in a notebook."""

    def savefig(self, *arguments: Any, **options: Any) -> None:  # noqa: ANN401
        with applied():
            super().savefig(*arguments, **options)

    def rendered(self, kind: str, dpi: int = 300) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format=kind, dpi=dpi)
        return buffer.getvalue()

    def _repr_png_(self) -> bytes:
        return self.rendered("png", 130)


def blank(width: float, height: float) -> Figure:
    return Figure(figsize=(min(width, widest()), height), layout="constrained")


def series(index: int) -> dict[str, Any]:
    """A colour, and a marker so that the series can also be told apart in grey."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def panels(
    count: int, columns: int = 3, height: float = 2.0, share: str = "", in_a_column: int = 1
) -> tuple[Figure, list[Axes]]:
    """`share` has the axes, x or y, that are the same in all panels."""
    columns = 2 if count == 4 and columns == 3 else min(count, columns)
    if widest() < PAGE:
        columns = min(count, in_a_column)
    rows = math.ceil(count / columns)
    figure = blank(COLUMN if columns == 1 else PAGE, rows * height + 0.4)
    grid = figure.subplots(rows, columns, sharex="x" in share, sharey="y" in share, squeeze=False)
    axes = list(grid.flat)
    for spare in axes[count:]:
        spare.remove()
    for lowest in axes[:count][-columns:]:
        lowest.tick_params(labelbottom=True)
    return figure, axes[:count]


def title(axes: Axes, *lines: str) -> None:
    inches = (axes.figure.get_figwidth() - 0.4) / axes.get_gridspec().ncols
    width = round(LETTERS_IN_AN_INCH * (inches - 0.1))
    axes.set_title("\n".join(textwrap.fill(line, width) for line in lines if line), loc="left")


def label_axes(all_axes: list[Axes], x: str, y: str) -> None:
    if len(all_axes) == 1:
        all_axes[0].set(xlabel=x, ylabel=y)
    else:
        all_axes[0].figure.supxlabel(x, fontsize=8)
        all_axes[0].figure.supylabel(y, fontsize=8)


def legend(figure: Figure) -> None:
    """One for all panels, in a strip that is added above them."""
    named: dict[str, object] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        named |= dict(zip(labels, handles, strict=True))
    if not named:
        return
    room = round(LETTERS_IN_AN_INCH * figure.get_figwidth() * 1.1)
    columns = max(1, min(len(named), room // (max(map(len, named)) + 7)))
    labels = [textwrap.fill(label, room - 7) for label in named]
    lines = math.ceil(len(named) / columns) + sum(label.count("\n") for label in labels)
    height = figure.get_figheight()
    figure.set_figheight(height + 0.15 * lines + 0.08)
    figure.get_layout_engine().set(rect=(0, 0, 1, height / figure.get_figheight()))
    figure.legend(
        named.values(), labels, loc="upper center", ncol=columns, columnspacing=1.2, borderpad=0
    )


def logarithmic(axes: Axes, which: str, label: str, ticks: list[float] | None = None) -> str:
    """Makes an axis logarithmic, with plain numbers, and returns the label that says so."""
    axes.set(**{f"{which}scale": "log"})
    axis: Axis = getattr(axes, f"{which}axis")
    low, high = axis.get_view_interval()
    steps = range(1, 10) if high < 4 * low else (1, 2, 5) if high < 60 * low else (1,)
    axis.set_major_locator(ticker.FixedLocator(ticks) if ticks else ticker.LogLocator(subs=steps))
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: f"{value:,g}"))
    axis.set_minor_locator(ticker.NullLocator())
    return f"{label[:-1]}, log scale)" if label.endswith(")") else f"{label} (log scale)"


def say(axes: Axes, text: str) -> None:
    """In a panel that has nothing to draw."""
    axes.text(0.5, 0.5, text, ha="center", color=GREY, fontsize=7, transform=axes.transAxes)
