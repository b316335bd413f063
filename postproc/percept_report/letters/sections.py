"""What the report on letter networks shows, in order."""

import tempfile
from pathlib import Path

import pandas as pd
import xarray as xr

from .. import basic
from ..page import Section
from ..source import Cell, Request, Result, describe, label_columns, select, shown_cells
from . import figures as draw
from . import pictures
from .methods import methods

MOST_MAPPED_RUNS = 6000
MULTIVERSE_FROM_CELLS = 60
Named = list[tuple[str, Cell]]


def _table_one(table: pd.DataFrame) -> pd.DataFrame:
    names = {
        "runs": "runs",
        "internal_correlation": "internal r",
        "internal_low": "95% low",
        "internal_high": "95% high",
        "reliability": "reliability of mean",
        "letters": "letters with a time",
        "excluded_pairs": "excluded pairs",
        "human_n": "human n",
        "human_correlation": "human r",
        "human_low": "human low",
        "human_high": "human high",
        "human_p_holm": "p (Holm)",
        "human_n_common": "common letters",
        "human_correlation_common": "human r on those",
        "partial_correlation": "partial r",
        "noise_ceiling": "noise ceiling",
        "hidden_correlation": "hidden distance r",
        "pixel_correlation": "pixel distance r",
    }
    shown = label_columns(table) + [name for name in names if name in table]
    return table[shown].rename(columns=names)


def _factors(table: pd.DataFrame, results: list[Result]) -> list[str]:
    """The columns that tell the cells apart; `setting` stands for its keys if it can."""
    labels = label_columns(table)
    implied = set(results[0].labels) - set(results[0].factors)
    fewer = [key for key in labels if key not in implied]
    return labels if implied and (not fewer or table.duplicated(fewer).any()) else fewer


def _add_measures(page: Section, results: list[Result]) -> None:
    tables = [basic.measures(result, basic.measure_names(result)) for result in results]
    if len(results) > 1:
        for result, table in zip(results, tables, strict=True):
            table.insert(0, "file", result.path.name)
    table = pd.concat(tables, ignore_index=True)
    labels = dict.fromkeys(name for each in tables for name in label_columns(each))
    ordered = [*labels, *(name for name in table if name not in labels)]
    page.add("measures", "Measures", basic.INTERVALS, table[ordered])


def _add_map(
    page: Section, results: list[Result], request: Request, table: pd.DataFrame, factors: list[str]
) -> None:
    if not 2 <= table.runs.sum() <= MOST_MAPPED_RUNS:
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "matrix.nc"
        request.correlate(results, "--matrix", path)
        figure = draw.run_map(xr.load_dataset(path), table, factors)
    page.add(
        "run-map",
        "Run by run",
        "Pearson's r between the letter times of every two runs, in the order of Table 1. "
        "Blocks are families of runs that agree; grey pairs were excluded. Beside it, the runs on "
        "the two leading eigenvectors.",
        figure,
    )


def _add_correlations(page: Section, table: pd.DataFrame, factors: list[str]) -> None:
    page.add(
        "table-1",
        "Table 1",
        "The internal correlation is the mean Pearson r between the letter times of two runs, "
        "with a jackknife interval over runs. A letter has no time in a run that never named it "
        "correctly.",
        _table_one(table),
    )
    if table.internal_correlation.isna().all():
        page.notes.append("No cell has an internal correlation, which takes two runs with times.")
    elif len(table) >= MULTIVERSE_FROM_CELLS:
        page.add(
            "specification-curve",
            "Specification curve",
            "Every cell, sorted by its internal correlation, with its 95% interval. "
            "The marks below show each cell's levels.",
            draw.specification_curve(table, factors),
        )
    elif factors:
        page.add(
            "internal-correlation",
            "Internal correlation",
            "With 95% intervals over runs.",
            draw.internal_correlations(table, factors),
        )


def _add_times(
    page: Section,
    results: list[Result],
    request: Request,
    table: pd.DataFrame,
    cells: Named,
    only: str,
) -> None:
    by_letter = request.correlate(results, "--table", "items")
    measure = by_letter.columns[list(by_letter).index("runs") + 1]
    label = "Model time (time steps)" if measure == "rt" else measure.replace("_", " ")
    if request.has("--transform"):
        label = f"{measure.replace('_', ' ')}, transformed"
    by_letter = by_letter.rename(
        columns={measure + end: f"rt{end}" for end in ("", "_low", "_high")}
    )
    times = [(name, select(by_letter, cell)) for name, cell in cells]
    page.add(
        "letter-times",
        "Time for each letter",
        "Mean and 95% interval over the runs that named the letter." + only,
        draw.letter_times(times, label),
    )
    page.add(
        "time-frequency",
        "Time against frequency",
        "Each letter's mean time, with its 95% interval, against its counted frequency." + only,
        draw.against_frequency(times, label),
    )
    if "delayed" in by_letter:
        page.add(
            "naming",
            "Immediate against delayed naming",
            "Human times, as in the paper's figure 4. The human measure is each "
            "letter's residual from the line.",
            draw.naming(times[0][1]),
        )
    if "human" in by_letter:
        fits = [select(table, cell).iloc[0] for _, cell in cells]
        page.add(
            "model-human",
            "Model against human",
            "As in the paper's figure 5." + only,
            draw.against_human(times, fits, label),
        )


def _add_pictures(page: Section, results: list[Result], cells: Named, only: str) -> None:
    holders = [
        next((result for result in results if result.has_runs(cell)), None) for _, cell in cells
    ]
    held = [(*named, result) for named, result in zip(cells, holders, strict=True) if result]
    page.add(
        "learning-curves",
        "Learning curves",
        "Accuracy during training, under the cell's test condition, a line for each run." + only,
        pictures.learning_curves(held),
    )
    page.add(
        "confusions",
        "Confusions",
        "Responses to each letter's test images in the cell's first run." + only,
        pictures.confusions(held),
    )
    page.add("stimuli", "Sample stimuli", "A test image of each letter.", pictures.stimuli(held))
    page.add(
        "features",
        "Learnt features",
        "Weights from the pixels to the first hidden units, in each cell's first run: red excites "
        "and blue inhibits." + only,
        pictures.features(held),
    )


def sections(results: list[Result], request: Request) -> list[Section]:
    page = basic.start("Letter perception", results, request, methods(results, request.program))
    results = [result for result in results if not result.finished.empty]
    if not results:
        return [page]
    table = request.correlate(results, "--table", "cells")
    factors = _factors(table, results)
    # The paper's two factors are the last to be fixed.
    by_interest = sorted(factors, key=lambda key: key not in ("architecture", "frequency"))
    shown, fixed = shown_cells(
        table[table.runs > 0], by_interest, request.wanted, basic.MOST_PANELS
    )
    cells = [
        (describe({key: cell[key] for key in factors if key not in fixed}), cell) for cell in shown
    ]
    only = ""
    if len(cells) < (table.runs > 0).sum():
        which = describe(fixed) or f"the first {len(cells)} cells"
        only = f" Shown for {which}; --cell chooses others."

    _add_correlations(page, table, factors)
    page.add(
        "human-matrix",
        "Confusions against people's",
        "Pearson r over the pairs of different letters, beside the same for the baselines.",
        basic.columns(
            table,
            "confusion_",
            "template_",
            "untrained_",
            "beats_template",
            "human_agreement",
            "matrix_",
        ),
    )
    basic.add_validation(page, results, request)
    _add_measures(page, results)
    if len(table) > 1:
        basic.add_variance(page, results, request)
    _add_times(page, results, request, table, cells, only)
    _add_map(page, results, request, table, factors)
    _add_pictures(page, results, cells, only)
    return [page]
