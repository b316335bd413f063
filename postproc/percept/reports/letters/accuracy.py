"""How often the networks name their letters, by what the design varied."""

from .. import basic, dots, headlines
from ..cells import has, label_columns
from ..page import Section
from ..source import stacked
from . import decision, specification
from .design import Design

MOST_CURVES = 4
CURVES = ["accuracy", "forced_accuracy", "rt"]


def _add_figures(page: Section, design: Design) -> None:
    result, table = design.results[0], design.table
    chance = 1 / result.data.sizes["letter"]
    for key in basic.graded_factors(result)[:MOST_CURVES] if len(design.results) == 1 else []:
        rows = basic.along(result, design.request, key)
        basic.add_curve(page, basic.curve_name(key), rows, result.factors, key, CURVES, chance)
    if "setting" in design.factors:
        basic.add_by_key(page, "accuracy", result, table, ["accuracy"])
    elif len(table) > dots.MOST_ROWS and not has(table, "internal_correlation"):
        figure = specification.curve(table, design.factors, "accuracy")
        page.add("accuracy", "Accuracy", specification.CAPTION, figure, shows=["accuracy"])
    elif design.factors:
        caption = basic.over_runs(table)
        if len(design.results) > 1:
            caption = "Means with 95% intervals over runs. Pooled files have the lowest file's."
        shown = {"accuracy": ""}
        basic.add_by_cell(
            page, "accuracy", "Accuracy", caption, table, design.factors, shown, "Accuracy (%)"
        )


def add(page: Section, design: Design) -> None:
    results = design.results
    measures = stacked(results, [basic.measures(one, basic.measure_names(one)) for one in results])
    factors = results[0].factors if len(results) == 1 else label_columns(measures)
    subject = "Test images named correctly, with silence as an error"
    page.headlines.append(headlines.of_range(measures, factors, "accuracy", subject))
    decision.add_trade_off(page, design)
    _add_figures(page, design)
    page.add(
        "measures",
        "Accuracy and time",
        "Silence counts as an error. When forced, the unit driven hardest answers, spike or not. "
        f"Times are those of correct answers. {basic.over_runs(measures)}",
        measures.filter(regex=f"^(?!internal_correlation|{decision.QUANTILES})"),
        in_full=measures,
        shows=["accuracy"],
    )
    decision.add_quantiles(page, design)
