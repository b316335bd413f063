"""The report on a model that has none of its own, from `summary`, `correlate` and `export`."""

from .. import program
from . import basic, effects, figures, methods, people, style
from .cells import describe, select, shown_cells
from .page import Section
from .source import Request, Result, read_table

MOST_MEASURES, MOST_VARIABLES = 6, 4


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
    most = style.room_for(basic.MOST_PANELS)
    cells, _, only = shown_cells(result.finished, result.factors, request.wanted, most)
    for name, axis in variables[:MOST_VARIABLES]:
        rows = read_table(program.call("export", result.path, name).text, [axis])
        page.add(
            f"{name}-by-{axis}".replace("_", "-"),
            f"{name} by {axis}".replace("_", " ").capitalize(),
            f"A dot for each of up to {figures.MOST_RUNS} runs.{only}",
            figures.by_item([(describe(cell), select(rows, cell)) for cell in cells], axis, name),
        )


def _section(result: Result, request: Request) -> Section:
    page = basic.start(f"Model {result.model}: {result.path.name}", [result], request)
    page.simulation = methods.of_any_model(result)
    if result.finished.empty:
        return page
    effects.add(page, [result], request)
    names = basic.measure_names(result)
    if result.factors and names:
        key = result.factors[0]
        drawn = names[:MOST_MEASURES]
        basic.add_curve(page, basic.curve_name(key), result.finished, result.factors, key, drawn)
    caption = basic.over_runs(result.finished)
    page.add("measures", "Measures", caption, basic.measures(result, names), shows=names)
    table = basic.correlations(page, [result], request, "--table", "cells")
    fits = ["human_correlation", "internal_correlation"]
    basic.add_by_key(page, "fit", result, table, fits)
    page.add(
        "correlations",
        "Correlations",
        "The internal correlation is the mean Pearson r between two runs' values for the items.",
        table.dropna(axis="columns", how="all"),
    )
    if len(table) > 1:
        basic.add_variance(page, [result], request)
    people.add_validation(page, [result], request)
    _add_items(page, result, request)
    return page


def sections(results: list[Result], request: Request) -> list[Section]:
    return [_section(result, request) for result in results]
