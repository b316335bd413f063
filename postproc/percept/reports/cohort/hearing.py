"""Trials that are recordings: what was heard, and accuracy against the ratio to a masker."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .. import basic, figures, style, wording
from ..cells import Cell, describe, has, select, shown_cells
from ..headlines import of_range
from ..page import Section
from ..source import Request, Result
from ..style import GREY, Figure, series
from .identification import has_ear

ACCURACIES = ["trials_accuracy", "ideal_trials_accuracy"]
BY_TALKER = [
    "heard_talkers_accuracy",
    "ideal_heard_talkers_accuracy",
    "trials_of_heard_talkers",
    "unheard_talkers_accuracy",
    "ideal_unheard_talkers_accuracy",
    "trials_of_unheard_talkers",
    "trials_trained_on",
]
UTTERANCES = [
    "recorded_words",
    "recorded_words_named",
    "recorded_word_errors",
    "heard_talkers_words_named",
    "unheard_talkers_words_named",
]
HEADLINES = {
    "unheard_talkers_accuracy": "Recorded words named, of talkers who are new to the ear",
    "heard_talkers_accuracy": "New recordings named, of talkers whom it learnt from",
    "trials_accuracy": "Recorded words named",
}
KEYS = ("test_snr", "test_channels")
FRAME_MS, MOST_PHONES, MOST_WORDS, MOST_RATIOS = 10, 12, 5, 15
ROWS = ("Frequency (kHz)", "Phone", "Word's probability")
HERTZ_TICKS = (250, 1000, 2500, 6000)


def _table(result: Result, cell: Cell, part: str, names: list[str]) -> pd.DataFrame:
    found = result.rows(cell, f"{part}_row")
    columns = ["trial", "time", *names]
    return pd.DataFrame(
        {name: found[0][f"{part}_{name}"].values if found else [] for name in columns}
    )


def _picture(axes: Axes, values: pd.DataFrame, **look: object) -> None:
    """Of a column for each frame."""
    extent = (values.columns[0] - FRAME_MS / 2, values.columns[-1] + FRAME_MS / 2)
    axes.imshow(values, aspect="auto", extent=(*extent, len(values) - 0.5, -0.5), **look)


def _spectrogram(axes: Axes, played: pd.DataFrame) -> None:
    if played.empty:
        axes.set_yticks([])
        style.say(axes, "No sound: the trial gave posteriors")
        return
    levels = played.pivot(index="frequency", columns="time", values="level")
    _picture(axes, levels, cmap="Greys")
    axes.invert_yaxis()
    places = np.interp(HERTZ_TICKS, levels.index, range(len(levels)))
    axes.set_yticks(places, [f"{hertz / 1000:g}" for hertz in HERTZ_TICKS])


def _phones(axes: Axes, heard: pd.DataFrame) -> None:
    """The likeliest, from the top down in the order of their peaks."""
    if heard.empty:
        axes.set_yticks([])
        style.say(axes, "Only silence")
        return
    frames = ((heard.time - heard.time.min()) / FRAME_MS).round().astype(int)
    chances = heard.assign(frame=frames).pivot(index="phone", columns="frame", values="probability")
    chances = chances.reindex(columns=range(frames.max() + 1)).fillna(0)
    chances = chances.loc[chances.max(axis=1).nlargest(MOST_PHONES).index]
    chances = chances.loc[chances.idxmax(axis=1).sort_values().index]
    chances.columns = heard.time.min() + FRAME_MS * chances.columns
    _picture(axes, chances, cmap="Blues", vmin=0, vmax=1)
    axes.set_yticks(range(len(chances)), chances.index, fontsize=6)
    axes.tick_params(axis="y", length=0)


def _words(axes: Axes, rivals: pd.DataFrame) -> None:
    chances = rivals.pivot_table("probability", "time", "word", "max", fill_value=0)
    chances = chances.drop(columns="", errors="ignore")
    for index, word in enumerate(chances.max().nlargest(MOST_WORDS).index):
        axes.plot(
            chances[word], drawstyle="steps-post", label=word, markersize=2.5, **series(index)
        )
    axes.set(ylim=(-0.03, 1.03), xlabel="Time from the word's onset (ms)")
    if len(chances.columns):
        compact = {"handlelength": 1.2, "labelspacing": 0.2, "borderaxespad": 0.2}
        axes.legend(loc="upper left", frameon=True, edgecolor="none", framealpha=0.9, **compact)


def _portraits(result: Result, cell: Cell) -> Figure | None:
    rivals = _table(result, cell, "rival", ["word", "probability"])
    if rivals.empty:
        return None
    played = _table(result, cell, "played", ["frequency", "level"])
    heard = _table(result, cell, "ear", ["phone", "probability"])
    (trials,) = result.rows(cell, "trial_row")
    numbers = rivals.trial.unique()[: 2 if style.widest() == style.PAGE else 1]
    figure = style.blank(style.PAGE if len(numbers) > 1 else style.COLUMN, 4.6)
    grid = figure.subplots(3, len(numbers), sharex="col", squeeze=False)
    for (top, middle, bottom), number in zip(grid.T, numbers, strict=True):
        _spectrogram(top, played[played.trial == number])
        _phones(middle, heard[heard.trial == number])
        _words(bottom, rivals[rivals.trial == number])
        item, response = (
            trials[name].values[number - 1] for name in ("trial_item", "trial_response")
        )
        style.title(
            top, f"Trial {number}, {item}: " + (f"“{response}”" if response else "no response")
        )
        for axes, label in zip((top, middle, bottom), ROWS, strict=True):
            axes.set_ylabel(label)
            axes.axvline(0, color=GREY, linewidth=0.6)
            axes.use_sticky_edges = axes is not bottom
        bottom.autoscale(axis="x")
    return figure


def was_tested(result: Result) -> bool:
    names = ("trials_accuracy", "recorded_words_named")
    return has_ear(result) and any(has(result.finished, name) for name in names)


def _by_talker(result: Result) -> list[str]:
    """Empty unless there were talkers of both kinds."""
    names = [name for name in BY_TALKER if name.endswith("accuracy")]
    apart = [name for name in names if has(result.finished, name)]
    return apart if len(apart) > 2 else []


def measures(result: Result) -> list[str]:
    return [*(_by_talker(result) or ACCURACIES), "recorded_words_named"]


def add_figures(page: Section, result: Result, cell: Cell) -> None:
    table = result.finished
    if was_tested(result) and result.factors:
        shown = {name: wording.within_sentence(wording.SHARES[name]) for name in measures(result)}
        title, caption = "Recorded words named", basic.over_runs(table)
        basic.add_by_cell(
            page, "heard", title, caption, table, result.factors, shown, "Words named (%)"
        )
    page.add(
        "recordings",
        "From sound to words",
        "The first trials of the first run, with the response to each. At the top is the sound as "
        "it was played, in the ear's bands. Below it are the ear's likeliest phones, darker as "
        "they are likelier, and then the words that came nearest to winning. A word's point stands "
        "at the last sound that the step depended on, and the last point follows the closing "
        "silence. A word that is far behind the leader is drawn as 0."
        + (f" Shown for {describe(cell)}." if cell else ""),
        _portraits(result, cell),
    )


def add_own_ratios(page: Section, result: Result, request: Request) -> None:
    """For trials that give their own ratios."""
    by_ratio = result.trials_by("snr") if has_ear(result) else pd.DataFrame()
    if by_ratio.empty or not 2 <= by_ratio.snr.nunique() <= MOST_RATIOS:
        return
    factors = result.factors
    by_ratio = select(by_ratio, shown_cells(result.finished, factors, request.wanted, 4).fixed)
    names = [name for name in ("accuracy", "ideal_accuracy") if has(by_ratio, name)]
    if names:
        figure = figures.by_factor(by_ratio, [*factors, "snr"], "snr", names)
        page.add("by-snr", "Results by the trials' own ratios", basic.over_runs(by_ratio), figure)


def headlines(result: Result) -> list[str]:
    """Empty if no recording was scored."""
    if not was_tested(result):
        return []
    table, factors = result.finished, result.factors
    names = [name for name in HEADLINES if has(table, name)]
    lines = [of_range(table, factors, name, HEADLINES[name]) for name in names[:-1] or names]
    utterances = "Words named in recorded utterances"
    return [*lines, of_range(table, factors, "recorded_words_named", utterances)]


def add_tables(page: Section, result: Result) -> None:
    over_runs = basic.over_runs(result.finished)
    if any(has(result.finished, name) for name in BY_TALKER):
        counts = [name for name in BY_TALKER if name.startswith("trials")]
        page.add(
            "talkers",
            "Heard and unheard talkers",
            "A talker is heard if the ear learnt from other recordings of theirs. A recording that "
            "it learnt from counts in no accuracy. " + over_runs,
            basic.measures(result, BY_TALKER if _by_talker(result) else counts),
            in_full=basic.measures(result, BY_TALKER),
            shows=measures(result),
        )
    if has(result.finished, "recorded_words"):
        page.add(
            "recorded-utterances",
            "Recorded utterances",
            "A word is named if the best parse has it in its order. The errors are the words that "
            "the parse changed, dropped or added, for each that was spoken. " + over_runs,
            basic.measures(result, UTTERANCES),
            shows=UTTERANCES,
        )
