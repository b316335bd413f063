"""What a report can say of any model, from `summary`, `correlate` and `export`."""

import pandas as pd

from .. import program
from ..program import Error
from . import figures, methods, style, wording
from .page import Section
from .source import (
    AFTER_LABELS,
    Request,
    Result,
    describe,
    label_columns,
    read_table,
    select,
    shown_cells,
)
from .table_text import bounds

INTERVALS = "Means over runs, with 95% intervals where a cell's runs differ."
BESIDE_BASELINE = (
    "The partial r takes out the controls. The gain is what the model adds to their R² on items "
    "left out of the fit, and the gain by chance is that of its values dealt at random. Intervals "
    "are 95%."
)
MOST_LINES_TO_CHOOSE_FROM = 60  # beyond it, the first few would say nothing of the design
MOST_PANELS, MOST_MEASURES, MOST_VARIABLES = 12, 6, 4


def start(title: str, results: list[Result], request: Request, paragraph: str) -> Section:
    notes = [remark for result in results for remark in result.remarks]
    most_runs = sum(result.summary.runs.max() for result in results)
    if not most_runs:
        notes.append("There are no runs to show.")
    elif most_runs == 1:
        notes.append("Each cell has one run, so there are no intervals over runs.")
    if most_runs and request.options:
        options = [word.partition("=") for word in request.options]
        given = (f"{name} {wording.level(value)}".strip() for name, _, value in options)
        notes.append(f"Correlations use {' '.join(given)}.")
    request.remarks = notes
    return Section(title, notes=notes, methods=paragraph)


def measures(result: Result, names: list[str]) -> pd.DataFrame:
    """Those of the named measures that the result has, with their intervals."""
    table = result.finished

    def is_telling(name: str) -> bool:
        """A dash already shows that none of a cell's runs has a value."""
        return not name.startswith("runs_with_") or table[name].between(1, table.runs - 1).any()

    wanted = [name + end for name in ("runs", *names) for end in ("", "_low", "_high")]
    return table[result.labels + [name for name in wanted if name in table and is_telling(name)]]


def measure_names(result: Result) -> list[str]:
    names = list(result.summary)[len(result.labels) + 1 :]
    ends = {name + end for name in names for end in ("_low", "_high")}
    return [name for name in names if name not in ends]


def correlations(
    page: Section, results: list[Result], request: Request, *words: object
) -> pd.DataFrame:
    """A table of `correlate`. If the results allow none, it is empty and the page says why."""
    try:
        return request.correlate(results, *words)
    except Error as error:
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


def gain_as(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Renames a gain that is not one in R², so that it gets its own heading."""
    return table.rename(columns={f"gain{end}": name + end for end in ("", "_low", "_high")})


def add_responses(page: Section, fits: pd.DataFrame) -> None:
    page.add(
        "responses",
        "Fit to people's responses",
        "Each predictor is a conditional logit, judged on items that were left out of its fit. "
        "Fewer bits are better, and the gain is the baseline's bits less the row's. A model adds "
        "something if the gain of baseline+model lies above 0. Intervals are 95%.",
        gain_as(columns(fits, ["n", "top_1", "top_10", "bits", "gain"]), "gain_in_bits"),
        in_full=fits,
    )


def has(table: pd.DataFrame, name: str) -> bool:
    return name in table and bool(table[name].notna().any())


def columns(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The labels, and those of the named columns that have a value, with their intervals."""
    chosen = [each for name in names if has(table, name) for each in (name, *bounds(table, name))]
    counts = [name for name in AFTER_LABELS if name in table][:1]
    return table[list(dict.fromkeys([*label_columns(table), *counts, *chosen]))]


def headline(table: pd.DataFrame, factors: list[str], measure: str, subject: str) -> str:
    """The range of a share over the cells, with the worst cell named."""
    if not has(table, measure):
        return ""
    worst, best = table.loc[table[measure].idxmin()], table[measure].max()
    if wording.percent(worst[measure]) == wording.percent(best):
        measured = table[measure].count()
        scope = " where it was measured"
        if measured == len(table):
            scope = " in every cell" if measured > 1 else ""
        return f"{subject}: {wording.percent(best)}{scope}."
    where = describe({key: worst[key] for key in factors if pd.notna(worst[key])})
    lowest = wording.percent(worst[measure]) + (f" ({where})" if where else "")
    return f"{subject}: from {lowest} to {wording.percent(best)}."


def graded_factors(result: Result) -> list[str]:
    """Those that make a curve: numbers with three levels or more, or two for a test key."""
    return [
        key
        for key in result.factors
        if key not in ("seed", "setting")
        and figures.as_numbers(result.finished[key]) is not None
        and result.finished[key].nunique() >= (2 if key.startswith("test_") else 3)
    ]


def add_by_cell(
    page: Section,
    name: str,
    table: pd.DataFrame,
    factors: list[str],
    shown: dict[str, str],
    label: str,
) -> None:
    if len(table) <= figures.MOST_ROWS:
        figure = figures.by_cell(table, factors, shown, label)
        style.legend(figure)
        page.add(name, label.partition(" (")[0], INTERVALS, figure)


def add_curve(
    page: Section,
    name: str,
    table: pd.DataFrame,
    factors: list[str],
    key: str,
    names: list[str],
    chance: float | None = None,
) -> None:
    """Those of the measures that the table has, against a factor."""
    names = [measure for measure in names if has(table, measure)]
    lines = len(figures.line_groups(table, factors, key))
    if not names or lines > MOST_LINES_TO_CHOOSE_FROM:
        return
    is_cost = names[0] in figures.COSTS
    caption = "Memory is the most that one rank held alone." if is_cost else INTERVALS
    if "seed" in factors and key != "seed":
        caption += " Each seed has a line of its own."
    if lines > figures.MOST_LINES:
        caption += (
            f" These are the first {figures.MOST_LINES} of {lines} lines; --cell chooses others."
        )
    fixed = {name: table[name].iloc[0] for name in factors if table[name].nunique() == 1}
    caption += f" Shown for {describe(fixed)}." if fixed else ""
    title = f"{'Computing cost' if is_cost else 'Results'} by {key.replace('_', ' ')}"
    page.add(name, title, caption, figures.by_factor(table, factors, key, names, chance))


def add_by_key(
    page: Section, name: str, result: Result, table: pd.DataFrame, names: list[str]
) -> None:
    """For a design with settings: the first of the measures that the table has, by each key."""
    keys = [key for key in result.labels if key not in result.factors and key in table]
    measure = next((measure for measure in names if has(table, measure)), None)
    if keys and measure:
        crossed = [key for key in result.factors if key != "setting" and key in table]
        page.add(
            f"{name}-by-key",
            f"{name.capitalize()} against each key",
            "A dot for each cell, with its 95% interval. The other keys vary within each panel.",
            figures.by_key(table, keys, crossed, measure),
        )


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
    most = style.room_for(MOST_PANELS)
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
    title = f"Model {result.model}: {result.path.name}"
    page = start(title, [result], request, methods.of_any_model(result))
    if result.finished.empty:
        return page
    names = measure_names(result)
    page.add("measures", "Measures", INTERVALS, measures(result, names))
    if result.factors and names:
        key = result.factors[0]
        name = f"by-{key.replace('_', '-')}"
        add_curve(page, name, result.finished, result.factors, key, names[:MOST_MEASURES])
    table = correlations(page, [result], request, "--table", "cells")
    page.add(
        "correlations",
        "Correlations",
        "The internal correlation is the mean Pearson r between two runs' values for the items.",
        table.dropna(axis="columns", how="all"),
    )
    add_by_key(page, "fit", result, table, ["human_correlation", "internal_correlation"])
    if len(table) > 1:
        add_variance(page, [result], request)
    add_validation(page, [result], request)
    _add_items(page, result, request)
    return page


def sections(results: list[Result], request: Request) -> list[Section]:
    return [_section(result, request) for result in results]
