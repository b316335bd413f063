"""The networks' confusions and distances beside people's."""

import numpy as np
import pandas as pd

from .. import basic, figures, scatter, style
from ..page import Section
from ..source import Cell, Request, Result, select
from ..style import COLOURS, GREY, Figure, panels, title
from .pictures import letter_ticks

MOST_CELLS, NAMED_PAIRS = 5, 8
ANSWERERS = {
    "": "network",
    "template_": "template matcher",
    "naive_template_": "naive template",
    "untrained_": "untrained",
}
DISTANCES = {"hidden_correlation": "hidden distances", "pixel_correlation": "pixel distances"}
CONFUSIONS = {f"{who or 'confusion_'}correlation": name for who, name in ANSWERERS.items()}
# The columns' stem, the part's name and heading, what is correlated, and over what.
ASPECTS = [
    (
        "asymmetry",
        "asymmetry-fit",
        "The direction of errors",
        "An asymmetry is how much more often one letter is called another than the reverse.",
        "asymmetries",
    ),
    (
        "letter_accuracy",
        "letter-accuracy-fit",
        "Which letters are hard",
        "A letter's accuracy is its share of correct answers when one must be given.",
        "letters' accuracies",
    ),
]
BASELINES = (
    "The template matcher knows the degraded test images; the naive one knows only the training "
    "images, as the networks do. The 95% intervals leave out one letter at a time."
)
# A cell's name, its rows of `--table pairs`, and its row of `--table cells`.
Shown = list[tuple[str, pd.DataFrame, pd.Series]]


def _fits(
    table: pd.DataFrame, factors: list[str], fits: dict[str, str], over: str, agreement: str
) -> Figure:
    fits = {name: words for name, words in fits.items() if basic.has(table, name)}
    figure = figures.by_cell(table, factors, fits, f"r with people, over {over}")
    least, most = (table[f"{agreement}_{end}"].iloc[0] for end in ("least", "most"))
    if pd.notna(least):
        band = {"color": "#e0e0e0", "zorder": 0, "label": "one human study with the others"}
        figure.axes[0].axvspan(least, most, **band)
    style.legend(figure)
    return figure


def _add_aspects(page: Section, table: pd.DataFrame, factors: list[str]) -> None:
    for stem, name, heading, meaning, over in ASPECTS:
        fits = {f"{who}{stem}_correlation": words for who, words in ANSWERERS.items()}
        if not any(basic.has(table, fit) for fit in fits):
            continue
        leads = [f"{stem}_beats_template", f"{stem}_beats_naive_template"]
        numbers = basic.columns(table, [f"{stem}_n", *fits, *leads])
        page.add(f"{name}-table", heading, f"{meaning} {BASELINES}", numbers)
        if len(table) <= figures.MOST_ROWS:
            figure = _fits(table, factors, fits, over, f"human_{stem}_agreement")
            page.add(
                name,
                f"{heading}: model and baselines",
                "The same fits, with their intervals.",
                figure,
            )


def _matrices(shown: Shown) -> Figure:
    first = shown[0][1]
    letters = pd.Index(pd.concat([first.letter, first.other_letter]).unique())
    down, across = letters.get_indexer(first.letter), letters.get_indexer(first.other_letter)
    parts = [("People", f"{shown[0][2].human_accuracy:.0%} correct", first.human)]
    parts += [
        (name or "Networks", f"{fit.confusion_accuracy:.0%} correct if forced", pairs.confusion)
        for name, pairs, fit in shown
    ]
    most = max(100 * first.human.max(), 1)
    figure, all_axes = panels(len(parts), height=2.4 if len(parts) > 4 else 2.8)
    for axes, (name, accuracy, shares) in zip(all_axes, parts, strict=True):
        matrix = np.full((len(letters), len(letters)), np.nan)
        matrix[down, across] = matrix[across, down] = 100 * shares
        image = axes.imshow(matrix, cmap="Blues", vmin=0, vmax=most)
        letter_ticks(axes, letters)
        title(axes, name, accuracy)
    label = "Confusions of the pair (%)"
    figure.colorbar(
        image,
        ax=all_axes,
        label=label,
        extend="max",
        location="bottom",
        shrink=0.5,
        aspect=30,
        pad=0.01,
    )
    return figure


def _pairs(shown: Shown, stem: str) -> Figure:
    are_confusions = stem == "confusion"
    figure, all_axes = panels(len(shown), height=2.4, share="xy")
    points = []
    for axes, (name, pairs, fit) in zip(all_axes, shown, strict=True):
        x, y = (pairs[column] * (100 if are_confusions else 1) for column in (stem, "human"))
        axes.plot(x, y, "o", markersize=2, markeredgewidth=0, alpha=0.6, color=COLOURS[0])
        axes.margins(0.08)
        if are_confusions:
            axes.axline((0, 0), slope=1, color=GREY, linewidth=0.6)
        pick = pd.Series.nlargest if are_confusions else pd.Series.nsmallest
        named = pick(x, NAMED_PAIRS // 2).index.union(pick(y, NAMED_PAIRS).index)
        joint = "" if pairs.letter.str.len().max() == 1 else "/"
        names = pairs.letter + joint + pairs.other_letter
        points.append(scatter.Named(axes, x[named], y[named], names[named]))
        title(axes, name, scatter.correlation_text(fit, stem, (x.notna() & y.notna()).sum()))
    if are_confusions:
        style.label_axes(all_axes, "Networks' confusions (%)", "People's confusions (%)")
    else:
        style.label_axes(
            all_axes, "Distance in the top hidden layer", "Human dissimilarity (z score)"
        )
    scatter.name_points(figure, points)
    return figure


def add(
    page: Section,
    results: list[Result],
    request: Request,
    table: pd.DataFrame,
    factors: list[str],
    cells: list[tuple[str, Cell]],
) -> None:
    # Only confusions have asymmetries, though their columns may be empty.
    are_confusions = "asymmetry_correlation" in table and basic.has(table, "confusion_correlation")
    stem = "confusion" if are_confusions else "hidden"
    if not basic.has(table, f"{stem}_correlation"):
        return
    fits = CONFUSIONS if are_confusions else CONFUSIONS | DISTANCES
    more = ["beats_template", "beats_naive_template", "confusion_partial_correlation"]
    first = table.iloc[0]
    people = {
        "People's accuracy was {:.0%}.": first.human_accuracy,
        "One human study agrees with the others at r = {:.2f}.": first.human_agreement,
        "A perfect model would score {:.2f}.": first.matrix_ceiling,
    }
    known = [sentence.format(value) for sentence, value in people.items() if pd.notna(value)]
    page.add(
        "human-matrix",
        "Fit to the human matrix",
        f"Pearson r over the pairs of different letters. {BASELINES} {' '.join(known)}",
        basic.columns(table, ["confusion_accuracy", *fits, *more]),
        in_full=table,
    )
    if len(table) <= figures.MOST_ROWS:
        caption = "The same fits, with their intervals."
        figure = _fits(table, factors, fits, "letter pairs", "human_agreement")
        page.add("matrix-fit", "Model and baselines", caption, figure)
    pairs = request.correlate(results, "--table", "pairs")
    shown = [(name, select(pairs, cell), select(table, cell).iloc[0]) for name, cell in cells]
    shown = [each for each in shown if pd.notna(each[2][f"{stem}_correlation"])]
    only = ""
    most = style.room_for(MOST_CELLS)
    if len(table) > min(len(shown), most):
        shown = sorted(shown, key=lambda each: -float(each[2][f"{stem}_correlation"]))[:most]
        only = " Shown for the best fits among the cells drawn below; --cell chooses others."
    if shown and stem == "confusion":
        page.add(
            "confusions-human",
            "Confusions beside people's",
            "Forced choices, as shares of each letter's trials, with the two orders of a pair "
            "averaged and correct answers left out. The panels share their scale." + only,
            _matrices(shown),
        )
    if shown:
        line = " On the line, networks and people are equal." if stem == "confusion" else ""
        caption = f"A dot for each pair of letters.{line}{only}"
        page.add("letter-pairs", "Pairs of letters", caption, _pairs(shown, stem))
    _add_aspects(page, table, factors)
