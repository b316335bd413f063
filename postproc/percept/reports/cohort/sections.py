"""What the report on the cohort model shows, in order."""

import contextlib
from dataclasses import replace

import pandas as pd

from ...program import Error
from .. import basic, style
from ..figures import COSTS
from ..page import Section
from ..source import Cell, Request, Result, cells_of, describe, select, shown_cells
from . import course, hearing, identification
from . import figures as draw
from .methods import methods

MEASURES = [
    "word_count",
    "prefix_count",
    "word_accuracy",
    "word_recognition",
    "active_share",
    "state_collisions",
]
ACCURACIES = ["word_accuracy", "word_recognition", "boundary_detection"]
NO_PART_IN_ACCURACY = ("frequency_weight", "response_criterion", *hearing.KEYS)
DEFINITIONS = (
    " A word is exact if the active set equals its true cohort after every phone. False boundaries "
    "are the share of phones within words at which the rule fires."
)
AGREEMENT = ["internal_correlation", "internal_partial_correlation", "reliability", "words"]
GAINS = ["gain", "null_gain"]
MOST_FAILURES, MOST_CURVES, MOST_CELLS = 20, 3, 4


def _failures(result: Result, cell: dict[str, str]) -> pd.DataFrame | None:
    found = result.rows(cell, "word_row")
    if not found or "first_error" not in found[0]:
        return None
    rows = found[0]
    failed = (rows.first_error.values > 0).nonzero()[0][:MOST_FAILURES]
    columns = ("word", "pronunciation", "first_error", "intruders", "missed")
    return (
        pd.DataFrame({name: rows[name].values[failed] for name in columns}) if len(failed) else None
    )


def _add_measures(page: Section, result: Result) -> None:
    names = basic.measure_names(result)
    speech = [name for name in names if name.startswith(("speech_", "exact_listener_"))]
    boundaries = [name for name in names if "boundar" in name and name not in speech]
    page.add(
        "measures",
        "Measures",
        basic.INTERVALS + (DEFINITIONS if basic.has(result.finished, "word_accuracy") else ""),
        basic.measures(result, MEASURES + boundaries),
    )
    hearing.add_tables(page, result)
    identification.add_tables(page, result)
    if len(speech) > 1:
        page.add(
            "running-speech",
            "Running speech",
            "Boundaries found in whole utterances, beside a listener that uses the same rule "
            f"with the true cohorts. {basic.INTERVALS}",
            basic.measures(result, speech),
        )


def _add_correlations(page: Section, result: Result, request: Request) -> None:
    if result.summary.runs.max() < 2 or "recognition_point" not in result.data:
        return
    # Human data have tables of their own.
    options = [word for word in request.options if word.startswith(("--measure", "--transform"))]
    table = basic.correlations(
        page, [result], replace(request, options=options), "--table", "cells"
    )
    if not table.empty and table.internal_correlation.notna().any():
        page.add(
            "internal-correlation",
            "Agreement between runs",
            "The mean Pearson r between two runs over their common words, with a 95% interval. "
            "Much of it is the lexicon's own, so the partial r takes out the uniqueness point.",
            basic.columns(table, AGREEMENT),
            in_full=table,
        )
    elif not table.empty:
        page.notes.append(
            "No cell has an internal correlation, which takes two runs with three words in common "
            "whose values differ."
        )


def _add_word_times(page: Section, result: Result, request: Request, fits: pd.DataFrame) -> None:
    page.add(
        "human",
        "Human reaction times",
        basic.BESIDE_BASELINE,
        basic.columns(
            fits, ["n", "human_correlation", "p", "controls", "partial_correlation", *GAINS]
        ),
        in_full=fits,
    )
    matched = request.correlate([result], "--table", "matched")
    cells, _, only = shown_cells(
        result.finished, result.factors, request.wanted, style.room_for(MOST_CELLS)
    )
    groups = cells_of(fits, request.group_columns(fits))
    cells = [cell | group for cell in cells for group in groups][: style.room_for(MOST_CELLS)]
    if not matched.empty:
        page.add(
            "model-human",
            "Model against human",
            "A dot for each word, with the least-squares line, and Pearson's r with its 95% "
            "interval. The controls are not taken out here." + only,
            draw.against_human(matched, fits, cells),
        )
    last = select(fits, {"predictor": fits.predictor.iloc[min(1, fits.predictor.nunique() - 1)]})
    basic.add_by_key(page, "fit", result, last, ["human_correlation"])


def _add_human(page: Section, result: Result, request: Request) -> None:
    if not request.options:
        return
    # Without --cross-validate, the program picks the table that suits the human data.
    options = [word for word in request.options if not word.startswith("--cross-validate")]
    fits = replace(request, options=options).correlate([result])
    if "listener" in fits:
        course.add_fixations(page, result, request, fits)
    elif "responses" in fits:
        basic.add_responses(page, fits)
    elif "items" in fits:
        page.add(
            "human-trials",
            "Human times for the trials",
            "Held-out R² is that of each predictor alone. " + basic.BESIDE_BASELINE,
            basic.columns(fits, ["human_correlation", "held_out_r2", *GAINS, "controls"]),
            in_full=fits,
        )
        # The learnt words have a fit of their own, unless people heard only pseudowords.
        with contextlib.suppress(Error):
            words = request.correlate([result], "--table", "predictors")
            _add_word_times(page, result, request, words)
    elif "predictor" in fits:
        _add_word_times(page, result, request, fits)
    basic.add_validation(page, [result], request)


def _curves(result: Result) -> list[str]:
    """The factors to draw along x: sizes and noise, and then any other numbers."""
    known = [key for key in ("lexicon_size", "field_size", "test_noise") if key in result.factors]
    others = [key for key in basic.graded_factors(result) if key not in NO_PART_IN_ACCURACY]
    return list(dict.fromkeys([*known, *others]))[:MOST_CURVES]


def _add_accuracy(page: Section, result: Result, request: Request) -> None:
    table, factors = result.finished, result.factors
    lines = [
        basic.headline(table, result.labels, "word_accuracy", "Words with exact cohorts"),
        *hearing.headlines(result),
        *identification.headlines(result),
    ]
    page.headline = " ".join(filter(None, lines))
    hearing.add_curves(page, result, request)
    for key in _curves(result):
        name = "noise" if key == "test_noise" else f"by-{key.replace('_', '-')}"
        rows = select(
            table, {other: level for other, level in request.wanted.items() if other != key}
        )
        basic.add_curve(page, name, rows, factors, key, ACCURACIES + identification.CURVES)
    basic.add_by_key(page, "accuracy", result, table, ["word_accuracy", *identification.CURVES])
    identification.add_figure(page, result)
    if basic.has(table, "word_accuracy") and factors and not _curves(result):
        exact = table.dropna(subset="word_accuracy")
        basic.add_by_cell(
            page, "accuracy", exact, factors, {"word_accuracy": ""}, "Words exact (%)"
        )


def _add_cost(page: Section, result: Result) -> None:
    sizes = [key for key in ("lexicon_size", "field_size") if key in result.factors]
    if sizes:
        basic.add_curve(page, "cost", result.finished, result.factors, sizes[0], list(COSTS))


def _best_cell(result: Result, wanted: Cell) -> Cell:
    order = [
        name
        for name in ("word_accuracy", *identification.CURVES, "word_count", "trials_accuracy")
        if name in result.summary
    ]
    ranked = select(result.finished, wanted).sort_values(order, na_position="first")
    return cells_of(ranked.tail(1), result.factors)[0]


def _add_examples(page: Section, result: Result, best: Cell, has_trials: bool) -> None:
    where = f" Shown for {describe(best)}." if best else ""
    page.add(
        "mexican-hat",
        "The Mexican hat",
        "The lateral weight between two units by their distance." + where,
        draw.mexican_hat(result, best),
    )
    page.add(
        "settling",
        "One step of the field",
        "The previous state plus a phone's input, and the state to which the field then moves, as "
        "in the paper's figure 2." + where,
        draw.settling(result, best),
    )
    page.add(
        "time-course",
        "While one word is heard",
        "An example that percept chose; the keys trials and trial_roles give the time course of "
        "your own items. Mean output for the target, for words with its first two phones (cohort "
        "competitors), for words with its last three and another onset (rhymes), and for the other "
        "words with another onset. These are the decoder's scores, not a prediction of fixations."
        + where,
        None if has_trials else draw.example_course(result, best),
    )
    page.add(
        "failures",
        "Words that failed",
        f"Up to {MOST_FAILURES} of the first run, with what was active instead." + where,
        _failures(result, best),
    )


def sections(results: list[Result], request: Request) -> list[Section]:
    pages = []
    for result in map(identification.as_counted, results):
        page = basic.start(f"Spoken words: {result.path.name}", [result], request, methods(result))
        pages.append(page)
        if result.finished.empty:
            continue
        shown_cells(result.finished, result.factors, request.wanted, 1)  # words a wrong --cell
        _add_accuracy(page, result, request)
        _add_measures(page, result)
        best = _best_cell(result, request.wanted)
        hearing.add_portraits(page, result, best)
        has_trials = course.add_trials(page, result, request)
        _add_human(page, result, request)
        _add_correlations(page, result, request)
        _add_examples(page, result, best, has_trials)
        _add_cost(page, result)
    return pages
