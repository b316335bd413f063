"""The fits of the word model to people's data."""

import contextlib

import pandas as pd

from ...program import Error
from .. import basic, headlines, people, style, wording
from ..cells import cells_of, select, shown_cells
from ..page import Section
from ..source import Request, Result, cell_options
from ..table_text import estimate
from . import figures as draw
from . import fixations

GAINS = {"gain": "gain", "null_gain": "gain by chance"}
MOST_CELLS = 4
FREQUENCIES = "Word frequencies were those of people's table if it had any, or else the study's."


def _add_headlines(
    page: Section, result: Result, fits: pd.DataFrame, groups: list[str], subject: str
) -> None:
    for best in headlines.best_fits(fits, result.factors, groups, "gain"):
        page.headlines.append(
            f"For people's {people.measure_of(fits)} on {best.row.n.iloc[0]:,.0f} items"
            f"{best.group}, the gain in held-out R² from {subject} is {estimate(best.row, 'gain')}"
            f", over a baseline that explains {estimate(best.row, 'baseline_r2')}.{best.choice}"
        )


def _add_methods(page: Section, request: Request, fits: pd.DataFrame, noun: str) -> None:
    own = fits.dropna(subset="gain").predictor.unique()
    names = [name for name in own if name != "model" and not name.startswith("ideal")]
    predictors = f"the model's {wording.keys(names) or 'results'}"
    predictors += ", and with the ideal listener's" * any(name.startswith("ideal") for name in own)
    items = wording.counted(fits.n, noun)
    page.analysis.append(people.times_methods(request, fits, items, predictors))
    if fits.controls.str.contains("frequency").any():
        page.analysis.append(FREQUENCIES)


def _add_word_times(page: Section, result: Result, request: Request, fits: pd.DataFrame) -> None:
    groups, most = request.group_columns(fits), style.room_for(MOST_CELLS)
    name = fits.predictor.iloc[min(1, fits.predictor.nunique() - 1)]
    own = select(fits, {"predictor": name})
    # A decoder may lack a predictor altogether.
    valued = fits[fits.predictor.isin(fits.predictor[fits.n > 0])]
    if not page.headlines:
        _add_headlines(page, result, own, groups, f"the model's {wording.spaced(name)}")
    basic.add_by_key(page, "fit", result, own, ["human_correlation"])
    cells, fixed, only = shown_cells(result.finished, result.factors, request.wanted, most)
    matched = request.correlate([result], "--table", "matched", *cell_options(fixed))
    cells = [cell | group for cell in cells for group in cells_of(fits, groups)][:most]
    if len(matched) and len(valued):
        page.add(
            "model-human",
            "Model against human, for the learnt words",
            "A dot for each word, with the least-squares line, and Pearson's r with its 95% "
            "interval. The controls are not taken out here." + only,
            draw.against_human(matched, valued, cells),
        )
    names = ["n", "participants", "human_correlation", "p", "controls", "partial_correlation"]
    page.add(
        "human",
        "Fit to people's times, for the learnt words",
        people.BESIDE_BASELINE + people.OF_LINE,
        basic.columns(valued if len(valued) else fits, [*names, *GAINS, *people.LINE]),
        in_full=fits,
    )
    _add_methods(page, request, fits, "learnt word")


def _add_trial_times(page: Section, result: Result, request: Request, fits: pd.DataFrame) -> None:
    groups = [*request.group_columns(fits), "items"]
    added = fits.dropna(subset="gain")
    own = added[~added.predictor.str.startswith("ideal")]
    if len(own):
        name = own.predictor.iloc[-1]
        subject = "the model" if name == "model" else f"the model's {wording.spaced(name)}"
        _add_headlines(page, result, select(own, {"predictor": name}), groups, subject)
    cells, _, only = shown_cells(result.finished, result.factors, request.wanted, 1)
    basic.add_by_cell(
        page,
        "human-gain",
        "What the model adds to the baseline",
        f"The gain over {wording.listed(list(fits.controls.unique()), 'or')}, on "
        f"{wording.counted(fits.n, 'item')} left out of the fit in turn, with its 95% interval, "
        "which is stretched to hold a negative estimate. "
        "The rows model and ideal take a listener's predictors together. The bar for chance holds "
        "95% of random deals." + only,
        select(added, cells[0]),
        [*groups, "predictor"],
        GAINS,
        "Gain in held-out R²",
    )
    names = ["participants", "human_correlation", "held_out_r2", *GAINS, "controls"]
    page.add(
        "human-trials",
        "Fit to people's times, for the trials",
        "Held-out R² is that of each predictor alone. " + people.BESIDE_BASELINE,
        basic.columns(fits, names),
        in_full=fits,
        shows=GAINS,
    )
    _add_methods(page, request, fits, "item")
    # The learnt words have a fit of their own, unless people heard only pseudowords.
    with contextlib.suppress(Error):
        _add_word_times(page, result, request, request.correlate([result], "--table", "predictors"))


def add(page: Section, result: Result, request: Request) -> None:
    if not request.options:
        return
    # Without --cross-validate, the program picks the table that suits the human data.
    fits = request.without("--cross-validate").correlate([result])
    if "listener" in fits:
        fixations.add(page, result, request, fits)
    elif "responses" in fits:
        people.add_responses(page, request, fits)
    elif "items" in fits:
        _add_trial_times(page, result, request, fits)
    elif "predictor" in fits:
        _add_word_times(page, result, request, fits)
    people.add_validation(page, [result], request)
