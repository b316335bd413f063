"""What the report on the cohort model shows, in order."""

import pandas as pd

from .. import basic
from ..page import Section
from ..source import Cell, Request, Result, cells_of, describe, select, shown_cells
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
MOST_FAILURES = 20


def _failures(result: Result, cell: dict[str, str]) -> pd.DataFrame | None:
    found = result.rows(cell, "word_row")
    if not found:
        return None
    rows = found[0]
    failed = rows.first_error.values.nonzero()[0][:MOST_FAILURES]
    columns = ("word", "pronunciation", "first_error", "intruders", "missed")
    return (
        pd.DataFrame({name: rows[name].values[failed] for name in columns}) if len(failed) else None
    )


def _add_measures(page: Section, result: Result) -> None:
    names = basic.measure_names(result)
    speech = [name for name in names if name.startswith(("speech_", "exact_listener_"))]
    boundaries = [name for name in names if "boundar" in name and name not in speech]
    identification = [name for name in names if "identification" in name]
    page.add(
        "measures",
        "Measures",
        f"{basic.INTERVALS} A word is accurate if the active set equals its true cohort after "
        "every phone. False boundaries are the share of phones within words at which the rule "
        "fires. Only the literal boundary test is the paper's.",
        basic.measures(result, MEASURES + boundaries),
    )
    if identification:
        page.add(
            "identification",
            "Identification",
            f"Words named at their end, among those of their length. {basic.INTERVALS}",
            basic.measures(result, identification),
        )
    if len(speech) > 1:
        page.add(
            "running-speech",
            "Running speech",
            "Boundaries found in whole utterances, beside a listener that uses the same rule "
            f"with the true cohorts. {basic.INTERVALS}",
            basic.measures(result, speech),
        )


def _add_correlations(page: Section, result: Result, request: Request) -> None:
    if result.summary.runs.max() < 2 and not request.options:
        return
    table = basic.correlations(page, [result], request, "--table", "cells")
    if not table.empty and table.internal_correlation.notna().any():
        page.add(
            "internal-correlation",
            "Agreement between runs",
            "The mean Pearson r between two runs over their common words, with a 95% interval. "
            "Much of it is the lexicon's own, so the partial r takes out the uniqueness point.",
            basic.columns(table, "internal_", "reliability", "words", "excluded_pairs"),
        )
    elif not table.empty:
        page.notes.append(
            "No cell has an internal correlation, which takes two runs with three words in common "
            "whose values differ."
        )
    if request.has("--human"):
        page.add(
            "human",
            "Human reaction times",
            "Correlations over words, plain and with the controls partialled out.",
            request.correlate([result], "--table", "predictors"),
        )
    basic.add_validation(page, [result], request)


def _add_curves(page: Section, result: Result) -> None:
    for key in _axes(result):
        if key == "test_noise":
            page.add(
                "noise",
                "Noise curve",
                "Noise is Gaussian, on the field's input, and fresh at every test. "
                + basic.INTERVALS,
                draw.by_factor(result, key, ["word_accuracy", "word_recognition"]),
            )
        else:
            page.add(
                f"by-{key.replace('_', '-')}",
                f"Accuracy, time and memory by {key.replace('_', ' ')}",
                f"{basic.INTERVALS} Memory is the most that one rank held alone; runs may differ "
                "in their number of ranks.",
                draw.by_factor(result, key, ["word_accuracy", "run_seconds", "peak_memory"]),
            )


def _best_cell(result: Result, wanted: Cell) -> Cell:
    shown_cells(result.finished, result.factors, wanted, 1)  # words a wrong --cell
    ranked = select(result.finished, wanted).sort_values(["word_accuracy", "word_count"])
    return cells_of(ranked.tail(1), result.factors)[0]


def _add_examples(page: Section, result: Result, best: Cell) -> None:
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
        "The previous state plus a phone's input settles to a new state, as in the paper's figure "
        "2." + where,
        draw.settling(result, best),
    )
    page.add(
        "time-course",
        "While a word is heard",
        "Mean output for the target, for words with its first two phones (cohort competitors), "
        "for words "
        "with its last three and another onset (rhymes), and for the other words with another "
        "onset. These are the decoder's scores, "
        "not a prediction of fixations." + where,
        draw.time_course(result, best),
    )
    page.add(
        "failures",
        "Words that failed",
        f"Up to {MOST_FAILURES} of the first run, with what was active instead." + where,
        _failures(result, best),
    )


def _axes(result: Result) -> list[str]:
    """The factors to draw along x: sizes and noise if there are any, and otherwise the first."""
    known = [key for key in ("lexicon_size", "field_size", "test_noise") if key in result.factors]
    return known or result.factors[:1]


def sections(results: list[Result], request: Request) -> list[Section]:
    pages = []
    for result in results:
        page = basic.start(
            f"Spoken words: {result.path.name}", [result], request, methods(result, request.program)
        )
        pages.append(page)
        if result.finished.empty:
            continue
        _add_measures(page, result)
        _add_correlations(page, result, request)
        _add_curves(page, result)
        _add_examples(page, result, _best_cell(result, request.wanted))
    return pages
