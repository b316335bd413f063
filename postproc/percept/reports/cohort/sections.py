"""What the report on the cohort model shows, in order: people's data, the design, the details."""

import pandas as pd

from .. import basic, effects, headlines
from ..cells import Cell, cells_of, describe, has, select, shown_cells
from ..figures import COSTS
from ..page import Section
from ..source import Request, Result
from . import course, fits, hearing, identification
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
OF_RESPONSES = ("frequency_weight", "response_criterion")  # keys with no part in identification
DEFINITIONS = (
    " A word is exact if the active set equals its true cohort after every phone. False boundaries "
    "are the share of phones within words at which the rule fires."
)
AGREEMENT = ["internal_correlation", "internal_partial_correlation", "reliability", "words"]
MOST_FAILURES, MOST_CURVES = 20, 4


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
    names, over_runs = basic.measure_names(result), basic.over_runs(result.finished)
    speech = [name for name in names if name.startswith(("speech_", "exact_listener_"))]
    boundaries = [name for name in names if "boundar" in name and name not in speech]
    is_exact = has(result.finished, "word_accuracy")
    hearing.add_tables(page, result)
    identification.add_tables(page, result)
    page.add(
        "measures",
        "Words and boundaries" if is_exact else "The lexicon",
        over_runs + DEFINITIONS * is_exact,
        basic.measures(result, MEASURES + boundaries),
        shows=ACCURACIES,
    )
    if len(speech) > 1:
        page.add(
            "running-speech",
            "Running speech",
            "Boundaries found in whole utterances, beside a listener that uses the same rule "
            f"with the true cohorts. {over_runs}",
            basic.measures(result, speech),
        )


def _add_correlations(page: Section, result: Result, request: Request) -> None:
    if result.summary.runs.max() < 2 or "recognition_point" not in result.data:
        return
    table = basic.correlations(page, [result], request.without_people(), "--table", "cells")
    if not table.empty and table.internal_correlation.notna().any():
        page.add(
            "internal-correlation",
            "Agreement between runs",
            "The mean Pearson r between two runs over their common words, with a 95% interval "
            "if there are more runs than two. Much of it is the lexicon's own, so the partial r "
            "takes out the uniqueness point.",
            basic.columns(table, AGREEMENT),
            in_full=table,
        )
    elif not table.empty:
        page.notes.append(
            "No cell has an internal correlation, which takes two runs with three words in common "
            "whose values differ."
        )


def _curves(result: Result) -> list[str]:
    """The factors to draw along x: noise and sizes, and then any other numbers."""
    known = (*hearing.KEYS, "lexicon_size", "field_size", "test_noise")
    keys = [*(key for key in known if key in result.factors), *basic.graded_factors(result)]
    return list(dict.fromkeys(keys))[:MOST_CURVES]


def _add_curves(page: Section, result: Result, request: Request) -> None:
    for key in _curves(result):
        if key in hearing.KEYS or hearing.was_tested(result):
            names = hearing.measures(result)
        elif key in OF_RESPONSES:
            names = identification.RESPONSE_CURVES
        else:
            names = ACCURACIES + identification.CURVES
        name = "noise" if key == "test_noise" else basic.curve_name(key)
        basic.add_curve(page, name, basic.along(result, request, key), result.factors, key, names)
    hearing.add_own_ratios(page, result, request)
    names = hearing.measures(result) if hearing.was_tested(result) else []
    names += ["word_accuracy", *identification.CURVES]
    basic.add_by_key(page, "accuracy", result, result.finished, names)


def _add_accuracy(page: Section, result: Result) -> None:
    table, factors = result.finished, result.factors
    exact = headlines.of_range(table, factors, "word_accuracy", "Words with exact cohorts")
    page.headlines += [exact, *(hearing.headlines(result) or identification.headlines(result))]
    identification.add_figure(page, result)
    if has(table, "word_accuracy") and factors and not _curves(result):
        basic.add_by_cell(
            page,
            "accuracy",
            "Words exact",
            basic.over_runs(table),
            table.dropna(subset="word_accuracy"),
            factors,
            {"word_accuracy": ""},
            "Words exact (%)",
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


def _section(result: Result, request: Request) -> Section:
    page = basic.start(f"Spoken words: {result.path.name}", [result], request)
    page.simulation = methods(result)
    if result.finished.empty:
        return page
    shown_cells(result.finished, result.factors, request.wanted, 1)  # words a wrong --cell
    best = _best_cell(result, request.wanted)
    fits.add(page, result, request)
    effects.add(page, [result], request)
    _add_curves(page, result, request)
    hearing.add_figures(page, result, best)
    has_trials = course.add_trials(page, result, request)
    _add_accuracy(page, result)
    _add_measures(page, result)
    _add_correlations(page, result, request)
    _add_examples(page, result, best, has_trials)
    _add_cost(page, result)
    return page


def sections(results: list[Result], request: Request) -> list[Section]:
    return [_section(identification.as_counted(result), request) for result in results]
