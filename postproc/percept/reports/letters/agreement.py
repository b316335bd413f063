"""How far the networks agree with each other on the letters' times."""

import tempfile
from pathlib import Path

import pandas as pd
import xarray as xr

from .. import basic, headlines, methods, wording
from ..cells import Cell, describe, has, label_columns, most_accurate_level, select
from ..page import Section
from ..source import cell_options
from . import figures as draw
from . import specification
from .design import Design

MOST_MAPPED_RUNS = 6000
MEASURE = "internal_correlation"
DEFINITION = "The internal r is the mean Pearson r between the letter times of two runs."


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


def _add_figure(page: Section, design: Design) -> None:
    table, factors = design.table, design.factors
    if table.runs.max() < 2:
        return
    if not has(table, MEASURE):
        page.notes.append("No two runs of a cell have times for enough letters to be correlated.")
    elif "setting" in factors:
        name = "agreement" if design.request.has("--human", "--human-matrix") else "fit"
        basic.add_by_key(page, name, design.results[0], table, [MEASURE])
    elif len(table) >= specification.FROM_CELLS:
        page.add(
            "specification-curve",
            "Specification curve",
            f"{DEFINITION} {specification.CAPTION}",
            specification.curve(table, factors, MEASURE),
            shows=[MEASURE, "accuracy"],
        )
    elif factors:
        runs = wording.counted(table.runs, "run")
        caption = f"{DEFINITION} Its 95% interval leaves out each of {runs} in turn."
        caption += " This is the measure of the paper's first table." * design.is_the_papers
        title, label = "Agreement between runs", "Internal correlation (r)"
        shown = {MEASURE: ""}
        basic.add_by_cell(
            page, "internal-correlation", title, caption, table, factors, shown, label
        )


def add(page: Section, design: Design) -> None:
    table = design.table
    if design.is_the_papers:
        subject = "The mean r between two networks' times for the letters"
        page.headlines.append(headlines.of_range(table, design.factors, MEASURE, subject))
    _add_figure(page, design)
    caption = f"{DEFINITION} Brackets hold 95% intervals over runs."
    if has(table, MEASURE):
        page.add(
            "agreement",
            "Agreement between runs",
            f"{caption} The reliability is the r to expect between these runs' mean times and "
            "those of as many others.",
            basic.columns(table, [MEASURE, "reliability"]),
            shows=[MEASURE],
        )
    page.add(
        "table-1",
        "Accuracy and correlations",
        caption,
        basic.columns(table, ["accuracy", MEASURE, "human_correlation"]),
        in_full=_table_one_in_full(table),
        on_page=False,
    )


def _one_test_each(design: Design) -> Cell:
    """The levels of test keys that leave each network in one cell."""
    cells = design.table[design.table.runs > 0]
    trained = methods.training_keys(design.results, cells)
    fixed: Cell = {}
    # Crossed keys come first, since a sampled key's level may be that of a single setting.
    tested = methods.test_keys(design.results, cells)
    for key in sorted(tested, key=lambda key: key not in design.factors):
        levels = cells.groupby(trained, dropna=False)[key].nunique() if trained else pd.Series([2])
        if levels.max() > 1:
            wanted = design.shown.fixed.get(key, "")
            fixed[key] = wanted if wanted in set(cells[key]) else most_accurate_level(cells, key)
            cells = select(cells, fixed)
    return fixed


def add_map(page: Section, design: Design) -> None:
    fixed = _one_test_each(design)
    networks = select(design.table, fixed).runs.sum()
    if not 2 <= networks <= MOST_MAPPED_RUNS:
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "matrix.nc"
        words = ["--matrix", path, *cell_options(fixed)]
        cells = design.request.without_people().correlate(design.results, *words)
        matrix = xr.load_dataset(path)
    has_pair = matrix.correlation.count("other_run") > 1  # besides the run itself
    if not has_pair.any():
        return
    caption = (
        f"Pearson's r between the letter times of every two of the {networks:,} networks; grey "
        "pairs have none. Networks that lie close on the two leading eigenvectors find the same "
        "letters slow."
    )
    if fixed:
        caption += f" Each network appears once, as tested at {describe(fixed)}."
    factors = [key for key in design.factors if cells[key].nunique() > 1]
    if factors:
        caption += " Networks with the same run number share random draws."
    page.add("run-map", "Run by run", caption, draw.run_map(matrix, cells, factors))
