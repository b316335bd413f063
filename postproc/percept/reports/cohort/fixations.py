"""People's fixations, and each listener's fit to them."""

import math

import pandas as pd
from matplotlib.axes import Axes

from .. import basic, headlines, people, style, wording
from ..cells import Cell, has, label_columns, select, telling
from ..page import Section
from ..source import Request, Result
from ..style import Figure, panels, series, title
from ..table_text import estimate
from .course import curve, groups_shown

MOST_MARKERS, MOST_ROWS = 21, 4
LOW_COMPETITORS = 0.25  # of the target's peak; curves under it get an axis of their own
LISTENERS = {
    "model": "Model",
    "ideal": "Ideal listener",
    "exact": "Exact listener",
    "no_lexicon": "No lexicon",
}
BASELINES = {
    "ideal": "the ideal listener",
    "exact": "an exact listener, for which a word is active while it begins with what was heard",
    "no_lexicon": "a listener with no lexicon, which comes to know the target but nothing of its "
    "competitors",
}
TIME_CONSTANTS = ("phone_time", "delay", "lag")


def _people(axes: Axes, line: pd.DataFrame, place: float, look: dict[str, object]) -> None:
    """Dense samples are thinned, and each role's start at its own `place`, from 0 to 1."""
    step = math.ceil(len(line) / MOST_MARKERS)
    marked = line.iloc[int(place * step) :: step]
    axes.plot(marked.time, marked.human, ls="", markersize=2.5, mfc="none", mew=0.6, **look)
    if has(marked, "human_low"):
        known = marked.dropna(subset="human_low")
        axes.vlines(known.time, known.human_low, known.human_high, color=look["color"], lw=0.4)


def _has_low_competitors(curves: pd.DataFrame) -> bool:
    is_target = curves.role == "target"
    return bool(curves.human[~is_target].max() < LOW_COMPETITORS * curves.human[is_target].max())


def _tiers(count: int, columns: int, split: bool) -> tuple[Figure, list[tuple[Axes, Axes]]]:
    """For each panel, the axes of the target and of the competitors, which may be the same."""
    if not split:
        figure, all_axes = panels(count, columns, 1.9, "xy")
        return figure, [(axes, axes) for axes in all_axes]
    columns = columns if style.widest() == style.PAGE else 1
    rows = count // columns
    figure = style.blank(style.PAGE, 2.5 * rows + 0.4)
    grid = figure.subplots(
        2 * rows, columns, sharex=True, squeeze=False, height_ratios=[2, 3] * rows
    )
    for tier in (grid[0::2], grid[1::2]):
        for axes in tier.flat[1:]:
            axes.sharey(tier[0, 0])
    for axes in grid[:, 1:].flat:
        axes.tick_params(labelleft=False)
    return figure, list(zip(grid[0::2].flat, grid[1::2].flat, strict=True))


def _figure(curves: pd.DataFrame, groups: list[Cell]) -> Figure:
    listeners = [name for name in LISTENERS if has(curves, name)]
    named = zip(telling(groups), groups, strict=True)
    contents = [(*each, listener) for each in named for listener in listeners]
    figure, tiers = _tiers(len(contents), len(listeners), _has_low_competitors(curves))
    roles = sorted(curves.role.unique(), key=lambda role: str(role) != "target")
    for (upper, lower), (name, group, listener) in zip(tiers, contents, strict=True):
        rows = select(curves, group)
        for index, role in enumerate(roles):
            axes, look = upper if role == "target" else lower, series(index)
            line = select(rows, {"role": role})
            if len(line):
                _people(axes, line, index / len(roles), look)
                curve(axes, line.time, line, listener, color=look["color"], label=role, zorder=3)
        note = "" if has(rows, listener) else " (none for this decoder)"
        title(upper, LISTENERS[listener] + note, name)
    tiers[-1][1].plot([], [], "o", mfc="none", mew=0.6, color="black", label="people")
    style.label_axes(figure.axes, f"Time ({wording.time_unit(curves.time)})", "Share of fixations")
    style.legend(figure)
    return figure


def _caption(curves: pd.DataFrame, fits: pd.DataFrame) -> str:
    caption = "Markers are people's fixations, and lines are each listener's fit to them."
    if curves.role.nunique() > 2:
        caption += " Competitors that a listener does not tell apart share one line."
    if _has_low_competitors(curves):
        caption += " The competitors are drawn below the target, on a larger scale."
    if has(curves, "human_low"):
        caption += f" Bars are 95% intervals over {people.participants(fits.n)}."
    if has(curves, "model_low"):
        caption += f" Bands are 95% intervals over {wording.counted(fits.runs, 'run')}."
    if curves.time.nunique() > MOST_MARKERS:
        caption += " Only some of people's times are marked, but all are fitted."
    return caption


def _add_headlines(page: Section, result: Result, fits: pd.DataFrame, groups: list[str]) -> None:
    own = select(fits, {"listener": "model"})
    for best in headlines.best_fits(own, result.factors, groups, "rms_error", lowest=True):
        first = best.row.iloc[0]
        null = select(fits, dict(first[result.factors + groups]) | {"listener": "no_lexicon"})
        whose = f"{first.n} people's" if first.intervals_over == "participants" else "people's"
        page.headlines.append(
            f"The model fits {whose} fixations{best.group} at {first.times:,} times with an RMS "
            f"error of {estimate(best.row, 'rms_error')}, and a listener with no lexicon with "
            f"{estimate(null, 'rms_error')}.{best.choice}"
        )


def _advantages(fits: pd.DataFrame) -> pd.DataFrame | None:
    """With a row for people before each group's listeners."""
    names = [name for name in fits if name.endswith("_advantage") and f"human_{name}" in fits]
    if not names:
        return None
    listeners = basic.columns(fits, names).drop(columns="runs")
    listeners.insert(len(label_columns(fits)), "n", fits.n)
    columns = {f"human_{name}": name for name in listeners if f"human_{name}" in fits}
    first = select(fits, {"listener": "model"})
    human = first[[*label_columns(fits), *columns]].rename(columns=columns)
    human = human.assign(listener="people", n=first.n.where(first.intervals_over == "participants"))
    return pd.concat([human, listeners]).sort_index(kind="stable")[list(listeners)]


def _add_tables(page: Section, fits: pd.DataFrame, unit: str) -> None:
    names = ["intervals_over", "n", "times", "trials", "rms_error", "gain", "error_saved"]
    page.add(
        "fixation-fit",
        "Fit to the fixations",
        "The gain is what a listener's differences among competitors add to the listener with no "
        "lexicon, held out by participant if the intervals are over them. The error saved is the "
        "difference of the two listeners' errors. Brackets hold 95% intervals.",
        people.gain_as(basic.columns(fits, names), "gain_in_error"),
        in_full=fits,
    )
    page.add(
        "fixation-advantages",
        "Competitors' advantages",
        "A competitor's greatest lead over the unrelated picture. The 95% interval is over n "
        f"{wording.listed(list(fits.intervals_over.unique()), 'or')}, for the lead at that time.",
        _advantages(fits),
        under="fixations",
    )
    constants = basic.columns(fits, ["sharpness", *TIME_CONSTANTS, "floor", "ceiling"])
    page.add(
        "fixation-constants",
        "Fitted constants",
        "These link each listener to the gaze, and were fitted to the same curves. Quite different "
        "constants can give nearly the same curves, so they are no measurements.",
        constants.rename(columns={name: f"{name} ({unit})" for name in TIME_CONSTANTS}),
    )


def _methods(request: Request, fits: pd.DataFrame, curves: pd.DataFrame) -> list[str]:
    roles = list(curves.role.unique())
    source = f"{wording.counted(fits.times, 'time')} in {people.files(request, '--human')}"
    of_people = select(fits, {"intervals_over": "participants"})
    if len(of_people):
        source += f", from {people.participants(of_people.n)}"
    clock = "The listener heard one phone in each phone time, after a delay"
    if not has(fits, "phone_time"):
        clock = "The listener followed the recording's own time, after a delay"
    scaling = (
        "At each time, the curves were scaled to the share of people who looked at any of them."
    )
    if len(roles) == 1:
        scaling = "The curve's floor and ceiling were fitted too."
    baselines = [text for name, text in BASELINES.items() if name in set(fits.listener)]
    return [
        f"People's fixations to the {wording.listed(roles)} were those at {source}.",
        f"They were set beside {wording.counted(fits.trials, 'trial')} of the model.",
        "To link a listener to the gaze, each word on the display was chosen in proportion to the "
        "exponential of a sharpness times its strength, which was its log probability or an exact "
        f"decoder's score. {clock}, and the gaze approached its choice with an exponential lag.",
        "These constants were fitted by least squares to the same curves on which the fit is "
        f"reported, for each listener apart. {scaling}",
        f"The baselines were {wording.listed(baselines)}.",
        "Intervals left out each participant in turn, and fitted the constants again."
        if len(of_people)
        else "Intervals were over runs, and say nothing of how people vary.",
    ]


def add(page: Section, result: Result, request: Request, fits: pd.DataFrame) -> None:
    by = request.group_columns(fits)
    curves = request.correlate([result], "--table", "curves").astype(dict.fromkeys(by, str))
    groups, only = groups_shown(curves, result, request, by, MOST_ROWS)
    _add_headlines(page, result, fits, by)
    page.add("fixations", "Fixations", _caption(curves, fits) + only, _figure(curves, groups))
    _add_tables(page, fits, wording.time_unit(curves.time))
    page.analysis += _methods(request, fits, curves)
