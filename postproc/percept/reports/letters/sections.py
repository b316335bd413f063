"""What the report on letter networks shows, in order."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import xarray as xr

from .. import basic, style, wording
from ..page import Section
from ..source import (
    Cell,
    Request,
    Result,
    cells_of,
    describe,
    file_names,
    label_columns,
    select,
    shown_cells,
)
from . import confusions, decision, pictures
from . import figures as draw
from .methods import methods

MOST_MAPPED_RUNS = 6000
MULTIVERSE_FROM_CELLS = 60
FITS = ["confusion_correlation", "human_correlation", "hidden_correlation", "internal_correlation"]
MOST_CURVES = 4
Named = list[tuple[str, Cell]]


def _table_one_in_full(table: pd.DataFrame) -> pd.DataFrame:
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
        "accuracy": "accuracy",
    }
    shown = label_columns(table) + [name for name in names if name in table]
    return table[shown].rename(columns=names)


def _factors(table: pd.DataFrame, results: list[Result]) -> list[str]:
    """The columns that tell the cells apart; `setting` stands for its keys if it can."""
    labels = label_columns(table)
    implied = set(results[0].labels) - set(results[0].factors)
    fewer = [key for key in labels if key not in implied]
    return labels if implied and (not fewer or table.duplicated(fewer).any()) else fewer


def _measures(results: list[Result]) -> pd.DataFrame:
    tables = [basic.measures(result, basic.measure_names(result)) for result in results]
    if len(results) > 1:
        for name, table in zip(file_names(results).values(), tables, strict=True):
            table.insert(0, "file", name)
    table = pd.concat(tables, ignore_index=True)
    labels = dict.fromkeys(name for each in tables for name in label_columns(each))
    return table[[*labels, *(name for name in table if name not in labels)]]


def _with_accuracy(table: pd.DataFrame, results: list[Result]) -> pd.DataFrame:
    """`summary` has it for each file, so a cell that pools files gets the lowest."""
    names = ["accuracy", "accuracy_low", "accuracy_high"]
    unpooled = set(file_names(results).values()) == set(table.get("input_files", ()))
    files = []
    for result, name in zip(results, file_names(results).values(), strict=True):
        fixed = [key for key in label_columns(table) if key not in result.labels]
        levels = {key: level for key in fixed for level in result.levels(key)}
        files.append(result.finished.assign(**levels, **{"input_files": name} if unpooled else {}))
    keys = [key for key in label_columns(table) if all(key in file for file in files)]
    lowest = pd.concat(files).assign(one=1).sort_values("accuracy").drop_duplicates([*keys, "one"])
    return table.assign(one=1).merge(lowest[[*keys, "one", *names]], "left").drop(columns="one")


def _add_accuracy(
    page: Section, results: list[Result], request: Request, table: pd.DataFrame, factors: list[str]
) -> None:
    measures = _measures(results)
    page.headline = basic.headline(
        measures, label_columns(measures), "accuracy", "Test images named correctly"
    )
    page.headline += " Silence counts as an error."
    for name, subject in (("silent_share", "Silent"), ("forced_accuracy", "Right if forced")):
        page.headline += f" {basic.headline(measures, [], name, subject)}"
    page.headline = page.headline.strip()
    if basic.has(measures, "silent_share"):
        page.add(
            "answers",
            "Right, silent and forced",
            f"When forced, the unit driven hardest answers, spike or not. {basic.INTERVALS}",
            basic.columns(measures, ["accuracy", "silent_share", "forced_accuracy"]),
        )
    if "setting" in factors:
        basic.add_by_key(page, "accuracy", results[0], table, ["accuracy"])
    elif factors:
        basic.add_by_cell(page, "accuracy", table, factors, {"accuracy": ""}, "Accuracy (%)")
    result = results[0]
    for key in basic.graded_factors(result)[:MOST_CURVES] if len(results) == 1 else []:
        wanted = {
            name: level
            for name, level in request.wanted.items()
            if name != key and name in result.labels
        }
        rows = select(result.finished, wanted)
        chance = 1 / result.data.sizes["letter"]
        name = f"by-{key.replace('_', '-')}"
        basic.add_curve(
            page, name, rows, result.factors, key, ["accuracy", "forced_accuracy", "rt"], chance
        )


def _add_map(
    page: Section, results: list[Result], request: Request, table: pd.DataFrame, factors: list[str]
) -> None:
    if not 2 <= table.runs.sum() <= MOST_MAPPED_RUNS:
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "matrix.nc"
        request.correlate(results, "--matrix", path)
        matrix = xr.load_dataset(path)
    has_pair = matrix.correlation.count("other_run") > 1  # besides the run itself
    if not has_pair.any():
        return
    page.add(
        "run-map",
        "Run by run",
        "Pearson's r between the letter times of every two runs, in the order of Table 1. "
        "Blocks are families of runs that agree; grey pairs were excluded. With it, the runs on "
        "the two leading eigenvectors.",
        draw.run_map(matrix, table, factors),
    )


def _add_correlations(
    page: Section, results: list[Result], table: pd.DataFrame, factors: list[str]
) -> None:
    pooled = " Where files are pooled, accuracy is the lowest file's." if len(results) > 1 else ""
    page.add(
        "table-1",
        "Table 1",
        "The internal r is the mean Pearson r between the letter times of two runs. Brackets hold "
        "95% intervals. A letter has no time in a run that never named it correctly." + pooled,
        basic.columns(table, ["accuracy", "internal_correlation", "human_correlation"]),
        in_full=_table_one_in_full(table),
    )
    basic.add_by_key(page, "fit", results[0], table, FITS)
    if table.internal_correlation.isna().all():
        page.notes.append("No cell has an internal correlation, which takes two runs with times.")
    elif "setting" in factors:
        return
    elif len(table) >= MULTIVERSE_FROM_CELLS:
        page.add(
            "specification-curve",
            "Specification curve",
            "Every cell, sorted by its internal correlation, with its 95% interval. "
            "The marks below show each cell's levels; where the cells are many, a stronger shade "
            "means that more of them have the level.",
            draw.specification_curve(table, factors),
        )
    elif factors:
        shown = {"internal_correlation": ""}
        basic.add_by_cell(
            page, "internal-correlation", table, factors, shown, "Internal correlation (r)"
        )


def _add_times(
    page: Section,
    results: list[Result],
    request: Request,
    fits: pd.DataFrame,
    cells: Named,
    only: str,
) -> None:
    """`fits` has a row for each cell and group of people."""
    by_letter = request.correlate(results, "--table", "items")
    measure = by_letter.columns[list(by_letter).index("runs") + 1]
    label = "Model time (steps)" if measure == "rt" else wording.heading(measure)
    if request.value("--transform") in ("log", "rank"):
        label = f"{request.value('--transform').capitalize()} of {label[0].lower()}{label[1:]}"
    by_letter = by_letter.rename(
        columns={measure + end: f"rt{end}" for end in ("", "_low", "_high")}
    )

    def panel(name: str, cell: Cell) -> draw.Times:
        fit = select(fits, cell).iloc[0]
        accuracy = f"{wording.percent(fit.accuracy)} correct"
        return draw.Times(name, accuracy, select(by_letter, cell), fit)

    groups = cells_of(fits, request.group_columns(by_letter))
    times = [panel(name, cell | groups[0]) for name, cell in cells]
    page.add(
        "letter-times",
        "Time for each letter",
        "Mean and 95% interval over the runs that named the letter, for correct trials. An "
        "arrowhead marks an interval that goes on. With --transform log, times are drawn and "
        "correlated as logarithms." + only,
        draw.letter_times(times, label),
    )
    page.add(
        "time-frequency",
        "Time against frequency",
        "Each letter's mean time, with its 95% interval, against its counted frequency." + only,
        draw.against_frequency(times, label),
    )
    if "human" not in by_letter:
        return
    by_group = [
        panel(", ".join(filter(None, [name, describe(group)])), cell | group)
        for name, cell in cells
        for group in groups
    ]
    most = style.room_for(basic.MOST_PANELS)
    only += f" These are the first {most} of {len(by_group)}." if len(by_group) > most else ""
    if "delayed" in by_letter:
        page.add(
            "naming",
            "Immediate against delayed naming",
            "Human times, as in the paper's figure 4. The human measure is each letter's residual "
            "from the line." + (f" Shown for {describe(groups[0])}." if groups[0] else ""),
            draw.naming(times[0].letters),
        )
    page.add(
        "model-human",
        "Model against human",
        "With the least-squares line, and Pearson's r with its 95% interval." + only,
        draw.against_human(by_group[:most], label),
    )
    names = ["human_n", "human_correlation", "human_by_participant", "human_p_holm"]
    names += ["rarity_correlation", "controls", "partial_correlation", "gain", "null_gain"]
    page.add(
        "human",
        "Fit to human times",
        basic.BESIDE_BASELINE,
        basic.columns(
            fits, [*names, "human_n_common", "human_correlation_common", "noise_ceiling"]
        ),
    )


def _without_groups(fits: pd.DataFrame, groups: list[str]) -> pd.DataFrame:
    """A row for each cell, without the fits to times, which differ between the groups."""
    if not groups:
        return fits
    names = list(fits)
    of_times = names[names.index("human_n") : names.index("null_gain_high") + 1]
    return select(fits, cells_of(fits, groups)[0]).drop(columns=groups + of_times)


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
        "Responses to each letter's test images in the cell's first run. What a row lacks of 100% "
        "was silence." + only,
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


def _add_responses(page: Section, results: list[Result], request: Request) -> Request:
    """Returns the request for the rest of the page, to which a table of responses adds nothing."""
    if not request.has("--human") or request.has("--cross-validate"):
        return request
    fits = request.correlate(results)
    if "responses" not in fits:
        return request
    basic.add_responses(page, fits)
    return replace(request, options=[])


def sections(results: list[Result], request: Request) -> list[Section]:
    page = basic.start("Letter perception", results, request, methods(results))
    results = [result for result in results if not result.finished.empty]
    if not results:
        return [page]
    request = _add_responses(page, results, request)
    fits = request.correlate(results, "--table", "cells")
    groups = request.group_columns(fits)
    fits = _with_accuracy(fits, results)
    table = _without_groups(fits, groups)
    factors = _factors(table, results)
    # The paper's two factors are the last to be fixed.
    by_interest = sorted(factors, key=lambda key: key not in ("architecture", "frequency"))
    shown, fixed, only = shown_cells(
        table[table.runs > 0], by_interest, request.wanted, style.room_for(basic.MOST_PANELS)
    )
    cells = [
        (describe({key: cell[key] for key in factors if key not in fixed}), cell) for cell in shown
    ]

    _add_accuracy(page, results, request, table, factors)
    if len(results) == 1:
        decision.add(page, results[0], cells, only)
    _add_correlations(page, results, table, factors)
    confusions.add(page, results, request, table, factors, cells)
    basic.add_validation(page, results, request)
    measures = _measures(results)
    unrepeated = measures.filter(regex=f"^(?!internal_correlation|{decision.QUANTILES})")
    page.add("measures", "Measures", basic.INTERVALS, unrepeated, in_full=measures)
    if len(table) > 1:
        basic.add_variance(page, results, request)
    _add_times(page, results, request, fits, cells, only)
    _add_map(page, results, request, table, factors)
    _add_pictures(page, results, cells, only)
    return [page]
