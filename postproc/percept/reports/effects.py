"""The differences between conditions that a table of contrasts asks for."""

import pandas as pd

from . import basic, dots, style, wording
from .cells import has, select, shown_cells
from .page import Section
from .source import Request, Result, stacked
from .table_text import bounds

LISTENERS = {"model": "model", "ideal": "ideal listener"}


def _unit(result: Result, measure: str) -> str:
    if measure == "rt":
        return f"Time ({result.data.trial_rt.units})"
    return "Share correct" if measure == "correct" else wording.heading(measure)


def _headline(table: pd.DataFrame) -> str:
    differences = table.dropna(subset="second")
    if not has(differences, "model_low"):
        return ""
    above, below = (differences.model_low > 0).sum(), (differences.model_high < 0).sum()
    scope = " in all cells" if differences.effect.duplicated().any() else ""
    return (
        f"Of the model's {wording.counted([len(differences)], 'difference')} between conditions"
        f"{scope}, the 95% interval over runs lies above 0 for {above} and below 0 for {below}."
    )


def _add_figure(
    page: Section, result: Result, table: pd.DataFrame, labels: list[str], note: str
) -> None:
    if len(table) > dots.MOST_ROWS:
        return
    parts = {_unit(result, name): part for name, part in table.groupby("measure", sort=False)}
    listeners = {name: words for name, words in LISTENERS.items() if has(table, name)}
    figure = dots.by_unit(parts, ["effect", *labels], listeners or LISTENERS)
    style.legend(figure)
    caption = (
        "Each effect is the difference between its two conditions, or the mean of its only one. "
        f"{basic.over_runs(table)}{note}"
    )
    page.add("effects", "Effects", caption, figure, shows=["effects"])


def add(page: Section, results: list[Result], request: Request) -> None:
    if not request.contrasts:
        return
    table = stacked(results, [result.contrasts(request) for result in results])
    labels = list(table)[: list(table).index("effect")]
    first, effects = results[0], table.effect.nunique()
    most = max(1, dots.MOST_ROWS // effects // len(results))
    wanted = {key: level for key, level in request.wanted.items() if key in first.labels}
    shown = shown_cells(first.finished, first.factors, wanted, most)
    page.headlines.append(_headline(table))
    _add_figure(page, first, select(table, shown.fixed), labels, shown.note)
    numbers = [each for name in LISTENERS if name in table for each in (name, *bounds(table, name))]
    page.add(
        "effect-sizes",
        "Sizes of the effects",
        f"Rows are the trials or steps on both sides in a run. {basic.over_runs(table)}",
        table[[*labels, "effect", "measure", "runs", "rows", *numbers, "share_missing"]],
        in_full=table,
        shows=["effects"],
    )
    page.analysis.append(
        f"The {wording.counted([effects], 'contrast')} of {wording.level(request.contrasts)} "
        "compared conditions within each run. Their intervals take the items as given."
    )
