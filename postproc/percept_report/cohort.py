"""The report on the cohort model."""

import pandas as pd

from . import cohort_figures as draw
from . import methods
from .page import Section
from .source import Program, Result, cells_of, describe

MOST_FAILURES = 20


def _failures(result: Result, cell: dict[str, str]) -> pd.DataFrame | None:
    if not (rows := result.rows(cell, "word_row")):
        return None
    failed = rows.first_error.values.nonzero()[0][:MOST_FAILURES]
    columns = ("word", "pronunciation", "first_error", "intruders", "missed")
    return (
        pd.DataFrame({name: rows[name].values[failed] for name in columns}) if len(failed) else None
    )


def section(result: Result, program: Program, human: list[str]) -> Section:
    factors = result.factors
    table = program.table("summary", result.path, "--csv", "--all", labels=factors)
    finished = table[table.runs > 0]
    cells = cells_of(finished, factors)
    best = (
        cells_of(finished.sort_values(["word_accuracy", "word_count"]).tail(1), factors)[0]
        if cells
        else {}
    )
    where = f" Shown for {describe(best)}." if best else ""
    shown = [
        "runs",
        "word_count",
        "prefix_count",
        "word_accuracy",
        "boundary_detection",
        "boundary_ceiling",
        "boundary_detection_literal",
        "state_collisions",
    ]
    speech = [name for name in table if name.startswith(("speech_", "exact_listener_"))]

    page = Section(f"Spoken words: {result.path.name}", methods=methods.cohort(result))
    page.add(
        "measures",
        "Measures",
        "Means over runs. A word is accurate if the active set equals its true cohort after every "
        "phone. "
        "Only the literal boundary test is the paper's.",
        table[factors + [name for name in shown if name in table]],
    )
    if len(speech) > 1:
        page.add(
            "running-speech",
            "Running speech",
            "Boundaries found in whole utterances, beside a listener that uses the same rule "
            "with the true cohorts.",
            table[factors + speech],
        )
    if human:
        page.add(
            "human",
            "Human reaction times",
            "Correlations over words, plain and with the controls partialled out.",
            program.table("correlate", result.path, *human, "--csv", labels=factors),
        )
    for key in _axes(result):
        if key == "test_noise":
            page.add(
                "noise",
                "Noise curve",
                "Noise is Gaussian, on the field's input, and fresh at every test.",
                draw.by_factor(finished, factors, key, ["word_accuracy", "word_recognition"]),
            )
        else:
            page.add(
                f"by-{key.replace('_', '-')}",
                f"Accuracy, time and memory by {key.replace('_', ' ')}",
                "Means over runs. Memory is the most that one rank held alone; runs may differ in "
                "their number of ranks.",
                draw.by_factor(
                    finished, factors, key, ["word_accuracy", "run_seconds", "peak_memory"]
                ),
            )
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
    return page


def _axes(result: Result) -> list[str]:
    """The factors to draw along x: sizes and noise if there are any, and otherwise the first."""
    known = [key for key in ("lexicon_size", "field_size", "test_noise") if key in result.factors]
    return known or result.factors[:1]
