"""The networks' confusions and distances beside people's."""

import numpy as np
import pandas as pd

from .. import basic, dots, headlines, people, scatter, style, wording
from ..cells import cells_of, describe, has, select, telling
from ..page import Section
from ..source import cell_options
from ..style import COLOURS, GREY, Figure, panels, title
from ..table_text import estimate
from . import specification
from .design import Design
from .pictures import letter_ticks

MOST_CELLS, NAMED_PAIRS = 3, 8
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
        "pair",
    ),
    (
        "letter_accuracy",
        "letter-accuracy-fit",
        "Which letters are hard",
        "A letter's accuracy is its share of correct answers when one must be given.",
        "letter",
    ),
]
BASELINES = (
    "The template matcher knows the degraded test images; the naive one knows only the training "
    "images, as the networks do."
)
INTERVALS = "The 95% intervals leave out one letter at a time."
# A cell's name, its rows of `--table pairs`, and its row of `--table cells`.
Shown = list[tuple[str, pd.DataFrame, pd.Series]]


def _of_confusions(fits: pd.DataFrame | pd.Series) -> bool:
    """Only people's confusions have asymmetries, though their columns may be empty."""
    return "asymmetry_correlation" in fits


def _numbers(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """With the runs that stored their confusions, which may be fewer than the cell's."""
    numbers = basic.columns(table, ["confusion_runs", *names])
    return numbers.drop(columns="runs") if "confusion_runs" in numbers else numbers


def _add_fits(
    page: Section,
    design: Design,
    name: str,
    heading: str,
    caption: str,
    fits: dict[str, str],
    over: str,
    agreement: str,
) -> None:
    table = design.table
    if len(table) > dots.MOST_ROWS:
        return
    fits = {name: words for name, words in fits.items() if has(table, name)}
    figure = dots.by_cell(table, design.factors, fits, f"r with people, over {over}")
    least, most = (table[f"{agreement}_{end}"].iloc[0] for end in ("least", "most"))
    if pd.notna(least):
        band = {"color": "#e0e0e0", "zorder": 0, "label": "one human study with the others"}
        figure.axes[0].axvspan(least, most, **band)
    style.legend(figure)
    page.add(name, heading, f"{caption} {INTERVALS}", figure, shows=fits)


def _add_aspects(page: Section, design: Design) -> None:
    table = design.table
    for stem, name, heading, meaning, items in ASPECTS:
        fits = {f"{who}{stem}_correlation": words for who, words in ANSWERERS.items()}
        if not any(has(table, fit) for fit in fits):
            continue
        over = wording.counted(table[f"{stem}_n"], items)
        _add_fits(page, design, name, heading, meaning, fits, over, f"human_{stem}_agreement")
        leads = [f"{stem}_beats_template", f"{stem}_beats_naive_template"]
        numbers = _numbers(table, [f"{stem}_n", *fits, *leads])
        page.add(f"{name}-table", heading, f"{meaning} {INTERVALS}", numbers, shows=fits)


def _matrix_panels(shown: Shown) -> list[tuple[str, float, pd.Series]]:
    """Each one's name, accuracy and shares. The matchers are those of the first cell."""
    cell, pairs, fit = shown[0]
    where = f", {cell}" if cell and len(shown) > 1 else ""
    found = [("People", fit.human_accuracy, pairs.human)]
    found += [
        (", ".join(filter(None, ["Networks", name])), own.confusion_accuracy, rows.confusion)
        for name, rows, own in shown
    ]
    found += [
        (ANSWERERS[f"{who}_"].capitalize() + where, fit[f"{who}_accuracy"], pairs[who])
        for who in ("template", "naive_template")
        if has(pairs, who)
    ]
    return found


def _matrices(shown: Shown) -> Figure:
    first = shown[0][1]
    letters = pd.Index(pd.concat([first.letter, first.other_letter]).unique())
    down, across = letters.get_indexer(first.letter), letters.get_indexer(first.other_letter)
    parts = _matrix_panels(shown)
    most = max(100 * first.human.max(), 1)
    figure, all_axes = panels(len(parts), height=2.9 if len(parts) in (2, 4) else 2.4)
    for axes, (name, accuracy, shares) in zip(all_axes, parts, strict=True):
        matrix = np.full((len(letters), len(letters)), np.nan)
        matrix[down, across] = matrix[across, down] = 100 * shares
        image = axes.imshow(matrix, cmap="Blues", vmin=0, vmax=most)
        letter_ticks(axes, letters)
        title(axes, name, f"{wording.percent(accuracy)} correct" if pd.notna(accuracy) else "")
    label = "Confusions of the pair (%)"
    figure.colorbar(image, ax=all_axes, label=label, extend="max", shrink=0.5, aspect=30)
    style.label_axes(all_axes, "One letter of the pair", "The other letter")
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
        label = "Human dissimilarity (z score)"
        if _of_confusions(shown[0][2]):
            label = "People's confusions (share)"
        style.label_axes(all_axes, "Distance in the top hidden layer", label)
    scatter.name_points(figure, points)
    return figure


def _add_pairs(page: Section, design: Design, stem: str) -> None:
    """For the cells that fit best."""
    measure, most = f"{stem}_correlation", style.room_for(MOST_CELLS)
    wanted = design.request.wanted
    # Keys of the read-out, such as the deadline, leave the matrices as they are.
    distinct = select(design.table, wanted).dropna(subset=measure).drop_duplicates(measure)
    best = distinct.nlargest(most, measure)
    if best.empty:
        return
    cells = cells_of(best, design.factors)
    shared = {key: level for key, level in cells[0].items() if best[key].nunique() == 1}
    pairs = design.request.correlate(design.results, "--table", "pairs", *cell_options(shared))
    shown = [
        (name, select(pairs, cell), select(best, cell).iloc[0])
        for name, cell in zip(telling(cells), cells, strict=True)
    ]
    only = f" Shown for {describe(shared)}." if shared else ""
    if len(cells) < len(design.table):
        only += " Of the cells that differ, those that fit best are shown; --cell chooses others."
    if stem == "confusion":
        page.add(
            "confusions-human",
            "Confusions beside people's",
            "All answers are forced choices. They are shares of each letter's trials, with the "
            "two orders of a pair averaged and correct answers left out. The panels share "
            "their scale." + only,
            _matrices(shown),
            shows=["confusions"],
        )
    line = " On the line, networks and people are equal." if stem == "confusion" else ""
    caption = f"A dot for each pair of letters.{line}{only}"
    page.add("letter-pairs", "Pairs of letters", caption, _pairs(shown, stem))


def _add_headline(page: Section, design: Design, stem: str, pairs: str) -> None:
    if stem == "confusion":
        subject, own, rival = "confusions", "the networks'", "a template matcher's"
        baseline = "template_correlation"
    else:
        subject, own, rival = "dissimilarities", "the hidden layer's distances", "the pixels'"
        baseline = "pixel_correlation"
    measure = f"{stem}_correlation"
    for best in headlines.best_fits(design.table, design.factors, [], measure):
        beside = ""
        if has(best.row, baseline):
            beside = f", and with {rival} at {estimate(best.row, baseline)}"
        page.headlines.append(
            f"People's {subject} of {pairs} correlate with {own} at r = "
            f"{estimate(best.row, measure)}{beside}.{best.choice}"
        )


def _methods(design: Design, stem: str, pairs: str) -> list[str]:
    table, request = design.table, design.request
    files = people.files(request, "--human-matrix") or people.files(request, "--human")
    count = table.human_matrices.iloc[0]
    kind = "confusions" if _of_confusions(table) else "dissimilarities"
    source = f"the mean of the {count} matrices {files}" if count > 1 else f"the matrix {files}"
    runs = wording.counted(table.confusion_runs, "run")
    sentences = {
        "confusion_correlation": "They were correlated with the networks' forced choices, "
        f"averaged over {runs} of each cell and over the two orders of a pair.",
        "template_correlation": "One baseline was a template matcher, which named the letter "
        "under whose mean degraded test image an image was likeliest.",
        "naive_template_correlation": "A naive template matcher did so with the training images.",
        "untrained_correlation": "The untrained baseline was the network with its first weights.",
    }
    said = [sentence for name, sentence in sentences.items() if has(table, name)]
    if stem == "hidden":
        said.append(
            "People's values were also correlated with the letters' distances in the top hidden "
            "layer and, as a baseline, between their mean test images."
            + " Few confusions counted as a great distance."
            * _of_confusions(table)
        )
    return [f"People's {kind} of {pairs} were {source}.", *said, INTERVALS]


def _about_people(table: pd.DataFrame) -> str:
    first = table.iloc[0]
    known = {
        "People's accuracy was {:.0%}.": first.human_accuracy,
        "One human study agrees with the others at r = {:.2f}.": first.human_agreement,
        "A perfect model would score {:.2f}.": first.matrix_ceiling,
    }
    return " ".join(text.format(value) for text, value in known.items() if pd.notna(value))


def add(page: Section, design: Design) -> None:
    table = design.table
    if "human_matrices" not in table:
        return
    are_confusions = _of_confusions(table) and has(table, "confusion_correlation")
    stem = "confusion" if are_confusions else "hidden"
    measure = f"{stem}_correlation"
    if not has(table, measure):
        page.notes.append(
            "The networks do not tell the letters apart, so nothing fits people's matrix."
        )
        return
    fits = CONFUSIONS if are_confusions else DISTANCES | CONFUSIONS
    count = "confusion_pairs" if are_confusions else "letter_pairs"
    pairs = wording.counted(table[count], "letter pair")
    _add_headline(page, design, stem, pairs)
    heading = "Fit to people's matrix"
    if "setting" in design.factors:
        basic.add_by_key(page, "fit", design.results[0], table, [measure])
    elif len(table) > dots.MOST_ROWS:
        figure = specification.curve(table, design.factors, measure)
        page.add("matrix-fit", heading, specification.CAPTION, figure, shows=[measure])
    caption = f"{BASELINES} {_about_people(table)}".strip()
    _add_fits(page, design, "matrix-fit", heading, caption, fits, pairs, "human_agreement")
    more = ["beats_template", "beats_naive_template", "confusion_partial_correlation"]
    page.add(
        "human-matrix",
        heading,
        f"Pearson's r over the pairs of different letters. {INTERVALS}",
        _numbers(table, [count, *fits, *more]),
        in_full=table,
        shows=fits,
    )
    _add_pairs(page, design, stem)
    _add_aspects(page, design)
    page.analysis += _methods(design, stem, pairs)
