"""The parts from which the report on any model is put together."""

import pandas as pd

from ..program import Error
from . import dots, figures, methods, style, wording
from .cells import AFTER_LABELS, describe, has, label_columns, select
from .page import Section
from .source import Request, Result
from .table_text import bounds

MOST_LINES_TO_CHOOSE_FROM = 60  # beyond it, the first few would say nothing of the design
MOST_PANELS = 12


def start(title: str, results: list[Result], request: Request) -> Section:
    """From now on, what the program says in answer to the request goes to this section."""
    notes = [remark for result in results for remark in result.remarks]
    page = Section(title, notes=notes, readings=methods.readings(results))
    most_runs = sum(result.summary.runs.max() for result in results)
    if not most_runs:
        notes.append("There are no runs to show.")
    elif most_runs == 1:
        notes.append("Each cell has one run, so there are no intervals over runs.")
    options = [word.partition("=") for word in request.without("--human", "--human-matrix").options]
    if most_runs and options:
        given = (f"{name} {wording.level(value)}".strip() for name, _, value in options)
        page.readings.append(f"The options of percept correlate were {' '.join(given)}.")
    request.notes, request.readings = page.notes, page.readings
    return page


def over_runs(table: pd.DataFrame) -> str:
    """For a caption."""
    if table.runs.max() <= 1:
        return "Each value is that of one run."
    runs = wording.counted(table.runs, "run")
    return f"Means over {runs}, with 95% intervals where the runs differ."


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
    table = correlations(page, results, request, "--table", "variance").dropna(axis=1, how="all")

    def heading(name: str) -> str:
        measure, _, item = name.partition("_with_")
        words = wording.within_sentence(wording.heading(measure).partition(" (")[0])
        return f"share of {words}{item and ' by '}{item}"

    shares = table.select_dtypes("number")
    page.add(
        "variance",
        "What each factor explains",
        "Shares of variance (eta squared) in the values, in their pattern over items, and in the "
        "cells' correlations. They describe these runs, and have no intervals.",
        table.rename(columns={name: heading(name) for name in shares}),
        in_full=table,
    )


def columns(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The labels, and those of the named columns that have a value, with their intervals."""
    chosen = [each for name in names if has(table, name) for each in (name, *bounds(table, name))]
    counts = [name for name in AFTER_LABELS if name in table][:1]
    return table[list(dict.fromkeys([*label_columns(table), *counts, *chosen]))]


def graded_factors(result: Result) -> list[str]:
    """Those that make a curve: numbers with three levels or more, or two for a test key.

    The one with most levels comes first, since its curve has fewest lines.
    """
    graded = [
        key
        for key in result.factors
        if key not in ("seed", "setting")
        and figures.as_numbers(result.finished[key]) is not None
        and result.finished[key].nunique() >= (2 if key.startswith("test_") else 3)
    ]
    return sorted(graded, key=lambda key: -int(result.finished[key].nunique()))


def add_by_cell(
    page: Section,
    name: str,
    title: str,
    caption: str,
    table: pd.DataFrame,
    factors: list[str],
    shown: dict[str, str],
    label: str,
    shows: list[str] | None = None,
) -> None:
    """`shown` has each column's name in the legend. Those columns are the default of `shows`."""
    shown = {column: words for column, words in shown.items() if has(table, column)}
    if shown and len(table) <= dots.MOST_ROWS:
        figure = dots.by_cell(table, factors, shown, label)
        style.legend(figure)
        page.add(name, title, caption, figure, shows=shows or shown)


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
    lines = figures.line_groups(table, factors, key)
    if not names or len(lines) > MOST_LINES_TO_CHOOSE_FROM:
        return
    is_cost, is_whole = names[0] in figures.COSTS, len(lines) <= figures.MOST_LINES
    caption = "Memory is the most that one rank held alone." if is_cost else over_runs(table)
    if len(lines) > 1:
        caption += " The series are set slightly apart."
    if "seed" in factors and key != "seed":
        caption += " Each seed has a line of its own."
    if not is_whole:
        caption += (
            f" These are the first {figures.MOST_LINES} of {len(lines)} lines; --cell chooses "
            "others."
        )
    fixed = {name: table[name].iloc[0] for name in factors if table[name].nunique() == 1}
    caption += f" Shown for {describe(fixed)}." if fixed else ""
    title = f"{'Computing cost' if is_cost else 'Results'} by {wording.spaced(key)}"
    figure = figures.by_factor(table, factors, key, names, chance)
    page.add(name, title, caption, figure, shows=names)


def along(result: Result, request: Request, key: str) -> pd.DataFrame:
    """The cells that --cell leaves for a curve over the key."""
    others = [name for name in request.wanted if name != key and name in result.labels]
    return select(result.finished, {name: request.wanted[name] for name in others})


def curve_name(key: str) -> str:
    return f"by-{key.replace('_', '-')}"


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
            shows=[measure],
        )
