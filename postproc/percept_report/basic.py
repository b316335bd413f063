"""What a report can say of any model, from `summary`, `correlate` and `export`."""

import pandas as pd

from . import figures, methods
from .page import Section
from .program import ReportError
from .source import Request, Result, describe, label_columns, read_table, select, shown_cells

INTERVALS = "Means over runs, with 95% intervals where a cell's runs differ."
MOST_PANELS, MOST_MEASURES, MOST_VARIABLES = 12, 6, 4


def start(title: str, results: list[Result], request: Request, paragraph: str) -> Section:
    notes = [remark for result in results for remark in result.remarks]
    if all(result.finished.empty for result in results):
        notes.append("There are no runs to show.")
    elif request.options:
        notes.append(f"Correlations use {' '.join(request.options)}.")
    request.remarks = notes
    return Section(title, notes=notes, methods=paragraph)


def measures(result: Result, names: list[str]) -> pd.DataFrame:
    """Those of the named measures that the result has, with their intervals."""
    wanted = [name + end for name in ("runs", *names) for end in ("", "_low", "_high")]
    return result.finished[result.labels + [name for name in wanted if name in result.summary]]


def measure_names(result: Result) -> list[str]:
    names = list(result.summary)[len(result.labels) + 1 :]
    bounds = {name + end for name in names for end in ("_low", "_high")}
    return [name for name in names if name not in bounds]


def correlations(
    page: Section, results: list[Result], request: Request, *words: object
) -> pd.DataFrame:
    """A table of `correlate`. If the results allow none, it is empty and the page says why."""
    try:
        return request.correlate(results, *words)
    except ReportError as error:
        if request.options:
            raise
        page.notes.append(f"The runs were not correlated: {error}.")
        return pd.DataFrame()


def add_variance(page: Section, results: list[Result], request: Request) -> None:
    page.add(
        "variance",
        "What each factor explains",
        "Shares of variance (eta squared) in the values, in their pattern over items, and in the "
        "cells' correlations.",
        correlations(page, results, request, "--table", "variance").dropna(axis=1, how="all"),
    )


def add_validation(page: Section, results: list[Result], request: Request) -> None:
    if request.has("--cross-validate"):
        page.add(
            "cross-validation",
            "Cross-validation",
            "The best cell is chosen on some items, and its fit is measured on the others.",
            request.correlate(results, "--table", "cross-validation"),
        )


def columns(table: pd.DataFrame, *starts: str) -> pd.DataFrame:
    """The labels and runs, and those columns that begin in these ways and have a value."""
    chosen = [name for name in table if name.startswith(starts) and table[name].notna().any()]
    return table[[*label_columns(table), "runs", *chosen]] if chosen else pd.DataFrame()


def _add_items(page: Section, result: Result, request: Request) -> None:
    """A figure for each of the first variables that have a value for each run and item."""
    leading = {*result.factors, "run"}
    variables = [
        (str(name), str(axis))
        for name, values in result.data.data_vars.items()
        if leading < set(values.dims) and values.ndim == len(leading) + 1
        for axis in set(values.dims) - leading
        if values.dtype.kind in "iuf"
    ]
    cells, _ = shown_cells(result.finished, result.factors, request.wanted, MOST_PANELS)
    for name, axis in variables[:MOST_VARIABLES]:
        rows = read_table(request.program.call("export", result.path, name).stdout, [axis])
        page.add(
            f"{name}-by-{axis}".replace("_", "-"),
            f"{name} by {axis}".replace("_", " ").capitalize(),
            f"A dot for each of up to {figures.MOST_RUNS} runs, in up to {MOST_PANELS} cells, "
            "which --cell chooses.",
            figures.by_item([(describe(cell), select(rows, cell)) for cell in cells], axis, name),
        )


def _section(result: Result, request: Request) -> Section:
    title = f"Model {result.model}: {result.path.name}"
    page = start(title, [result], request, methods.of_any_model(result, request.program))
    if result.finished.empty:
        return page
    names = measure_names(result)
    page.add("measures", "Measures", INTERVALS, measures(result, names))
    if result.factors and names:
        key = result.factors[0]
        scales = {name: (name.replace("_", " "), 1) for name in names[:MOST_MEASURES]}
        page.add(
            f"by-{key.replace('_', '-')}",
            f"Measures by {key.replace('_', ' ')}",
            INTERVALS,
            figures.by_factor(result.finished, result.factors, key, scales),
        )
    table = correlations(page, [result], request, "--table", "cells")
    page.add(
        "correlations",
        "Correlations",
        "The internal correlation is the mean Pearson r between two runs' values for the items.",
        table.dropna(axis="columns", how="all"),
    )
    if len(table) > 1:
        add_variance(page, [result], request)
    add_validation(page, [result], request)
    _add_items(page, result, request)
    return page


def sections(results: list[Result], request: Request) -> list[Section]:
    return [_section(result, request) for result in results]
