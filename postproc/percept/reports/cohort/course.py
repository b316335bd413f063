"""What happens while a word is heard: the user's trials by role, and people's fixations."""

import math

import pandas as pd
from matplotlib.axes import Axes

from .. import basic, style, wording
from ..page import Section
from ..source import Cell, Request, Result, cells_of, describe, label_columns, select, shown_cells
from ..style import GREY, Figure, panels, series, title

MOST_CELLS, MOST_ROWS = 3, 8
FAINT_PROBABILITY, LEAST_DRAWN = 0.05, 1e-9
MOST_MARKERS, MOST_FIXATION_ROWS = 21, 4
LISTENERS = {
    "model": "Model",
    "ideal": "Ideal listener",
    "exact": "Exact listener",
    "no_lexicon": "No lexicon",
}


def _curve(axes: Axes, x: pd.Series, rows: pd.DataFrame, name: str, **look: object) -> None:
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
    roles, timed = list(steps.role.unique()), basic.has(steps, "time")
    contents = [(group, measure) for group in groups for measure in measures]
    for axes, (group, measure) in zip(all_axes, contents, strict=True):
        for role, line in _lines(select(steps, group)).items():
            # A band would run off the bottom of a logarithmic axis.
            drawn = line[[measure]] if logarithmic else line
            x = line.time if timed else line.position
            _curve(axes, x, drawn, measure, label=role, **series(roles.index(role)))
        if measure == "score":
            axes.axhline(0, color=GREY, linewidth=0.6)
        axes.locator_params(axis="x", integer=True)
        title(axes, measures[measure], describe(group))
    if logarithmic:
        label = style.logarithmic(all_axes[0], "y", label)
        all_axes[0].set_ylim(max(all_axes[0].get_ylim()[0], LEAST_DRAWN), 1.5)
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

    if faint := list(filter(has_faint_role, groups)):
        page.add(
            "time-course-log",
            "Weak competitors",
            "The same means on a logarithmic axis, which shows the roles that stay near 0. The "
            "intervals are in the figure above.",
            _by_role(steps, faint, measures, "Probability", logarithmic=True),
        )


def _cells(result: Result, request: Request) -> tuple[list[Cell], str]:
    most = style.room_for(MOST_CELLS)
    cells, _, note = shown_cells(result.finished, result.factors, request.wanted, most)
    return cells, note


def add_trials(page: Section, result: Result, request: Request) -> bool:
    """Returns whether the result has trials with named words."""
    if "step_row_count" not in result.data or not result.data.step_row_count.sum():
        return False
    steps = result.steps(request.steps_by)
    cells, only = _cells(result, request)
    by = [request.steps_by] if request.steps_by else []
    groups = [cell | group for cell in cells for group in cells_of(select(steps, cell), by)]
    groups = [group for group in groups if len(select(steps, group))]
    most = style.room_for(MOST_ROWS)
    if len(groups) > most:
        only += f" These are the first {most} of {len(groups)} groups."
    is_graded = [basic.has(select(steps, group), "probability") for group in groups[:most]]
    graded = [group for group, flag in zip(groups, is_graded, strict=False) if flag]
    exact = [group for group, flag in zip(groups, is_graded, strict=False) if not flag]
    step = "step" if basic.has(steps, "time") else "phone"
    caption = (
        f"Means over the trials, with 95% intervals over runs, up to the last {step} that half of "
        "the trials have."
    )
    caption += only if by else f" --steps-by keeps the values of a column apart.{only}"
    first = steps[steps.position == 1]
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


def _people(axes: Axes, line: pd.DataFrame, look: dict[str, object]) -> None:
    """Dense samples are thinned, since their markers would merge into a line."""
    marked = line.iloc[:: math.ceil(len(line) / MOST_MARKERS)]
    axes.plot(marked.time, marked.human, ls="", markersize=2.5, mfc="none", mew=0.6, **look)
    if basic.has(marked, "human_low"):
        known = marked.dropna(subset="human_low")
        axes.vlines(known.time, known.human_low, known.human_high, color=look["color"], lw=0.4)


def _fixations(curves: pd.DataFrame, groups: list[Cell]) -> Figure:
    listeners = [name for name in LISTENERS if basic.has(curves, name)]
    contents = [(group, listener) for group in groups for listener in listeners]
    figure, all_axes = panels(len(contents), len(listeners), 1.9, "xy")
    roles = sorted(curves.role.unique(), key=lambda role: str(role) != "target")
    for axes, (group, listener) in zip(all_axes, contents, strict=True):
        rows = select(curves, group)
        for role, line in rows.groupby("role", sort=False):
            look = series(roles.index(role))
            _people(axes, line, look)
            _curve(axes, line.time, line, listener, color=look["color"], label=role)
        note = "" if basic.has(rows, listener) else " (none for this decoder)"
        title(axes, LISTENERS[listener] + note, describe(group))
    all_axes[0].plot([], [], "o", mfc="none", mew=0.6, color="black", label="people")
    style.label_axes(all_axes, f"Time ({wording.time_unit(curves.time)})", "Share of fixations")
    style.legend(figure)
    return figure


def _fixation_caption(curves: pd.DataFrame) -> str:
    caption = "People's curves, and each listener's choice among the named words, fitted to them. "
    if curves.role.nunique() > 1:
        caption += "The share who look at any of these pictures is taken from people. "
    else:
        caption += "The floor and the ceiling are fitted too. "
    caption += "Bands are 95% intervals over runs"
    caption += ", and bars over participants." if basic.has(curves, "human_low") else "."
    if curves.time.nunique() > MOST_MARKERS:
        caption += " Only some of people's times are marked, but all are fitted."
    return caption


def add_fixations(page: Section, result: Result, request: Request, fits: pd.DataFrame) -> None:
    cells, only = _cells(result, request)
    by = [name for name in label_columns(fits) if name not in [*result.labels, "listener"]]
    curves = request.correlate([result], "--table", "curves").astype(dict.fromkeys(by, str))
    groups = [cell | group for cell in cells for group in cells_of(select(curves, cell), by)]
    groups = [group for group in groups if len(select(curves, group))]
    most = style.room_for(MOST_FIXATION_ROWS)
    if len(groups) > most:
        only += f" These are the first {most} of {len(groups)} groups; --where chooses others."
    figure = _fixations(curves, groups[:most])
    page.add("fixations", "Fixations", _fixation_caption(curves) + only, figure)
    measures = ["intervals_over", "n", "rms_error", "gain", "error_saved"]
    measures += [name for name in fits if name.endswith("_advantage")]
    page.add(
        "fixation-fit",
        "Fit to the fixations",
        "Each listener's constants are fitted to these same curves; the CSV has them. The "
        "gain is what a listener's differences among competitors add to the listener with no "
        "lexicon, held out by participant if the intervals are over them. The error saved is the "
        "difference of the two listeners' errors.",
        basic.gain_as(basic.columns(fits, measures), "gain_in_error"),
        in_full=fits,
    )
