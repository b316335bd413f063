"""What happens while a word is heard, for the user's trials by role."""

import pandas as pd
from matplotlib.axes import Axes

from .. import basic, style, wording
from ..cells import Cell, cells_of, has, select, shown_cells, telling
from ..page import Section
from ..source import Request, Result
from ..style import GREY, Figure, panels, series, title

MOST_CELLS, MOST_ROWS = 3, 8
FAINT_PROBABILITY, LEAST_DRAWN = 0.05, 1e-9


def curve(axes: Axes, x: pd.Series, rows: pd.DataFrame, name: str, **look: object) -> None:
    axes.plot(x, rows[name], **look)
    if f"{name}_low" in rows:
        low, high = rows[f"{name}_low"], rows[f"{name}_high"]
        axes.fill_between(x, low, high, color=look["color"], alpha=0.2, linewidth=0)


def _lines(steps: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each role. Further on, a mean would be that of a few long words."""
    return {
        role: line[line.trials >= line.trials.max() / 2].sort_values("position")
        for role, line in steps.groupby("role", sort=False)
    }


def _by_role(
    steps: pd.DataFrame,
    groups: list[Cell],
    measures: dict[str, str],
    label: str,
    logarithmic: bool = False,
) -> Figure:
    columns = 2 if len(measures) > 1 else 3
    figure, all_axes = panels(len(groups) * len(measures), columns, 2, "xy", len(measures))
    roles, timed = list(steps.role.unique()), has(steps, "time")
    named = zip(telling(groups), groups, strict=True)
    contents = [(*each, measure) for each in named for measure in measures]
    for axes, (name, group, measure) in zip(all_axes, contents, strict=True):
        for role, line in _lines(select(steps, group)).items():
            # A band would run off the bottom of a logarithmic axis.
            drawn = line[[measure]] if logarithmic else line
            x = line.time if timed else line.position
            curve(axes, x, drawn, measure, label=role, **series(roles.index(role)))
        if measure == "score":
            axes.axhline(0, color=GREY, linewidth=0.6)
        axes.locator_params(axis="x", integer=True)
        title(axes, measures[measure], name)
    if logarithmic:
        all_axes[0].set_yscale("log")
        all_axes[0].set_ylim(max(all_axes[0].get_ylim()[0], LEAST_DRAWN), 1.5)
        label = style.logarithmic(all_axes[0], "y", label)
    elif "score" not in measures:
        all_axes[0].set_ylim(-0.03, 1.03)
    style.label_axes(all_axes, "Mean time of the step (ms)" if timed else "Phones heard", label)
    style.legend(figure)
    return figure


def _add_graded(page: Section, steps: pd.DataFrame, groups: list[Cell], caption: str) -> None:
    measures = {"probability": "Model", "ideal_probability": "Ideal listener"}
    figure = _by_role(steps, groups, measures, "Probability")
    page.add("time-course", "Time course, beside the ideal listener", caption, figure)

    def has_faint_role(group: Cell) -> bool:
        lines = _lines(select(steps, group)).values()
        return any(0 < line.probability.max() < FAINT_PROBABILITY for line in lines)

    if steps.role.nunique() > 1 and any(map(has_faint_role, groups)):
        page.add(
            "time-course-log",
            "Weak competitors, on a logarithmic axis",
            "The same means, for the roles that stay near 0. The intervals are drawn above.",
            _by_role(steps, groups, measures, "Probability", logarithmic=True),
            under="time-course",
        )


def groups_shown(
    table: pd.DataFrame, result: Result, request: Request, by: list[str], most: int
) -> tuple[list[Cell], str]:
    """The first groups of the cells that are drawn, and a note on the others."""
    room = style.room_for(MOST_CELLS)
    cells, _, note = shown_cells(result.finished, result.factors, request.wanted, room)
    groups = [cell | group for cell in cells for group in cells_of(select(table, cell), by)]
    groups = [group for group in groups if len(select(table, group))]
    most = style.room_for(most)
    if len(groups) > most:
        note += f" These are the first {most} of {len(groups)} groups."
    return groups[:most], note


def add_trials(page: Section, result: Result, request: Request) -> bool:
    """Returns whether the result has trials with named words."""
    if "step_row_count" not in result.data or not result.data.step_row_count.sum():
        return False
    steps = result.steps(request.steps_by)
    by = [request.steps_by] if request.steps_by else []
    groups, only = groups_shown(steps, result, request, by, MOST_ROWS)
    is_graded = [has(select(steps, group), "probability") for group in groups]
    graded = [group for group, flag in zip(groups, is_graded, strict=True) if flag]
    exact = [group for group, flag in zip(groups, is_graded, strict=True) if not flag]
    step = "step" if has(steps, "time") else "phone"
    first = steps[steps.position == 1]
    trials = wording.counted(
        [count for group in groups for count in select(first, group).trials], "trial"
    )
    caption = (
        f"Each line averages {trials}, up to the last {step} that half of them have. "
        f"{basic.over_runs(first)}"
    )
    caption += only if by else f" --steps-by keeps the values of a column apart.{only}"
    if any(select(first, group).trials.nunique() > 1 for group in groups):
        caption += " Not every trial has every role, so the lines are means of different trials."
    if graded:
        _add_graded(page, steps, graded, caption)
    if exact:
        page.add(
            "time-course-scores" if graded else "time-course",
            "Time course",
            "A word is active while its score is above 0. These are the decoder's scores, not a "
            f"prediction of fixations. {caption}",
            _by_role(steps, exact, {"score": ""}, "Score less threshold"),
        )
    return True
