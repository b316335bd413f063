"""The networks' time for each letter, beside frequency and people's times."""

from dataclasses import dataclass

import pandas as pd

from .. import basic, headlines, people, style, wording
from ..cells import Cell, cells_of, describe, has, select
from ..methods import Settings
from ..page import Section
from ..source import cell_options
from ..table_text import estimate
from . import figures as draw
from . import specification
from .design import Design
from .methods import LANGUAGES, frequency_source

FIT = "human_correlation"
COLUMNS = [
    "human_n",
    FIT,
    "participants",
    "human_by_participant",
    "human_p_holm",
    "rarity_correlation",
    "controls",
    "partial_correlation",
    "gain",
    "null_gain",
    "human_n_common",
    "human_correlation_common",
    "noise_ceiling",
    *people.LINE,
]


@dataclass
class LetterTimes:
    design: Design
    letters: pd.DataFrame  # the measure is called rt
    label: str
    groups: list[Cell]  # of people

    @classmethod
    def of(cls, design: Design) -> "LetterTimes":
        request = design.request
        if "human_n" not in design.fits:
            request = request.only("--measure", "--transform", "--frequency-table")
        words = ["--table", "items", *cell_options(design.shown.fixed)]
        letters = request.correlate(design.results, *words)
        measure = letters.columns[list(letters).index("runs") + 1]
        label = "Model time (steps)" if measure == "rt" else wording.heading(measure)
        if request.value("--transform") in ("log", "rank"):
            label = (
                f"{request.value('--transform').capitalize()} of {wording.within_sentence(label)}"
            )
        renamed = {measure + end: f"rt{end}" for end in ("", "_low", "_high")}
        groups = cells_of(design.fits, request.group_columns(letters))
        return cls(design, letters.rename(columns=renamed), label, groups)

    def panel(self, name: str, cell: Cell) -> draw.Times:
        fit = select(self.design.fits, cell).iloc[0]
        accuracy = f"{wording.percent(fit.accuracy)} correct"
        return draw.Times(name, accuracy, select(self.letters, cell), fit)


def _add_fits(page: Section, design: Design, groups: list[str]) -> None:
    fits, factors = design.fits, [*design.factors, *groups]
    for best in headlines.best_fits(fits, design.factors, groups, FIT):
        gain = f" The gain in R² over the baseline is {estimate(best.row, 'gain')}."
        page.headlines.append(
            f"People's {people.measure_of(fits)} for {best.row.human_n.iloc[0]:.0f} letters"
            f"{best.group} correlate with the networks' at r = {estimate(best.row, FIT)}."
            f"{gain if has(best.row, 'gain') else ''}{best.choice}"
        )
    title = "Fit to people, by cell"
    if "setting" in factors and not design.request.has("--human-matrix"):
        basic.add_by_key(page, "fit", design.results[0], fits, [FIT])
    elif len(fits) > specification.FROM_CELLS and has(fits, FIT):
        figure = specification.curve(fits, factors, FIT)
        page.add("human-fit", title, specification.CAPTION, figure, shows=[FIT])
    elif len(fits) > 1:
        letters = wording.counted(fits.human_n, "letter")
        caption = f"Pearson's r over {letters}, with the networks' 95% interval."
        shown = {FIT: "networks", "rarity_correlation": "frequency alone"}
        basic.add_by_cell(page, "human-fit", title, caption, fits, factors, shown, "r with people")


def add_people(page: Section, times: LetterTimes) -> None:
    design, groups = times.design, times.groups
    if "human" not in times.letters:
        return
    _add_fits(page, design, list(groups[0]))
    panels = [
        times.panel(", ".join(filter(None, [name, describe(group)])), cell | group)
        for name, cell in design.panels
        for group in groups
    ]
    most = style.room_for(basic.MOST_PANELS)
    only = design.shown.note
    only += f" These are the first {most} of {len(panels)}." if len(panels) > most else ""
    page.add(
        "model-human",
        "Model against human",
        "With the least-squares line, and Pearson's r with its 95% interval." + only,
        draw.against_human(panels[:most], times.label),
    )
    page.add(
        "human",
        "Fit to people's times",
        people.BESIDE_BASELINE + people.OF_LINE,
        basic.columns(design.fits, COLUMNS),
        shows=[FIT],
    )
    if "delayed" in times.letters:
        page.add(
            "naming",
            "Immediate against delayed naming",
            "Human times, as in the paper's figure 4. The human measure is each letter's residual "
            "from the line." + (f" Shown for {describe(groups[0])}." if groups[0] else ""),
            draw.naming(panels[0].letters),
        )
    letters = wording.counted(design.fits.human_n, "letter")
    measure = wording.within_sentence(times.label.partition(" (")[0])
    page.analysis.append(
        people.times_methods(design.request, design.fits, letters, f"each letter's {measure}")
    )


def add_letters(page: Section, times: LetterTimes) -> None:
    """Against frequency if training followed it, and otherwise in the order of the alphabet."""
    design, settings = times.design, Settings(times.design.results)
    panels = [times.panel(name, cell | times.groups[0]) for name, cell in design.panels]
    runs = [panel.fit.runs for panel in panels]
    caption = "Means over the correct trials of one run."
    if max(runs) > 1:
        caption = (
            "Means over correct trials, with 95% intervals over those of the "
            f"{wording.counted(runs, 'run')} that named the letter. An arrowhead marks an interval "
            "that goes on."
        )
    caption += design.shown.note
    table = design.request.value("--frequency-table")
    tables = [table] if table else settings.levels("frequency_table")
    is_known = len(tables) == 1 and (table or not settings.uses("frequency_text", "none"))
    language = LANGUAGES.get(tables[0]) if is_known else None
    across = f"Letter frequency in {language} (%)" if language else "Letter frequency (%)"
    figure = draw.against_frequency(panels, times.label, across)
    by_frequency = figure is not None and settings.uses("frequency", "none")
    page.add(
        "letter-times",
        "Time for each letter",
        caption,
        draw.letter_times(panels, times.label),
        on_page=not by_frequency,
    )
    page.add("time-frequency", "Time against frequency", caption, figure, on_page=by_frequency)
    if table:
        page.analysis.append(f"In the analysis, letter frequencies were {frequency_source(table)}.")
