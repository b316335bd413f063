"""The report on letter networks."""

import tempfile
from pathlib import Path

import pandas as pd
import xarray as xr

from . import letter_figures as draw
from . import letter_pictures as pictures
from . import methods
from .page import Section
from .source import Program, ReportError, Result, cells_of, describe, select

MOST_PANELS = 12
MOST_MAPPED_RUNS = 6000
MULTIVERSE_FROM_CELLS = 60


def _shown_cells(
    table: pd.DataFrame, factors: list[str], wanted: dict[str, str]
) -> tuple[list[dict[str, str]], dict[str, str]]:
    """At most a page of cells, and the levels that were fixed to get there."""
    if any(key not in factors for key in wanted) or select(table, wanted).empty:
        raise ReportError(
            f"no cell has {describe(wanted)}; the factors are {', '.join(factors) or 'none'}"
        )
    fixed = dict(wanted)
    for key in sorted(reversed(factors), key=lambda key: key in ("architecture", "frequency")):
        if len(select(table, fixed)) > MOST_PANELS:
            fixed[key] = select(table, fixed)[key].iloc[0]
    return cells_of(select(table, fixed), factors), fixed


def _table_one(table: pd.DataFrame, factors: list[str]) -> pd.DataFrame:
    names = {
        "runs": "runs",
        "internal_correlation": "internal r",
        "internal_low": "95% low",
        "internal_high": "95% high",
        "reliability": "reliability of mean",
        "letters": "letters with a time",
        "excluded_pairs": "excluded pairs",
        "human_correlation": "human r",
        "human_low": "human low",
        "human_high": "human high",
        "human_p_holm": "p (Holm)",
        "partial_correlation": "partial r",
        "noise_ceiling": "noise ceiling",
        "hidden_correlation": "hidden distance r",
        "pixel_correlation": "pixel distance r",
    }
    return table[factors + [name for name in names if name in table]].rename(columns=names)


def _add_map(
    page: Section, program: Program, paths: list[Path], table: pd.DataFrame, factors: list[str]
) -> None:
    if not 2 <= table.runs.sum() <= MOST_MAPPED_RUNS:
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "matrix.nc"
        program.table("correlate", *paths, "--matrix", path, "--csv", labels=[])
        figure = draw.run_map(xr.load_dataset(path), table, factors)
    page.add(
        "run-map",
        "Run by run",
        "Pearson's r between the letter times of every two runs, in the order of Table 1. "
        "Blocks are families of runs that agree; grey pairs were excluded. Beside it, the runs on "
        "the two leading eigenvectors.",
        figure,
    )


def section(
    results: list[Result], program: Program, human: list[str], wanted: dict[str, str]
) -> Section:
    paths, keys = (
        [result.path for result in results],
        [key for key in results[0].study if key != "runs"],
    )
    labels = [*keys, *results[0].factors, "letter", "factor"]

    def correlate(name: str) -> pd.DataFrame:
        return program.table("correlate", *paths, *human, "--csv", "--table", name, labels=labels)

    table, by_letter = correlate("cells"), correlate("letters")
    factors = list(table.columns[: list(table).index("runs")])
    cells, fixed = _shown_cells(table, factors, wanted)
    only = f" Shown for {describe(fixed)}; --cell chooses others." if fixed else ""
    names = [
        describe({key: level for key, level in cell.items() if key not in fixed}) for cell in cells
    ]
    times = [(name, select(by_letter, cell)) for name, cell in zip(names, cells, strict=True)]
    held = [
        (name, cell, next(r for r in results if r.has_cell(cell)))
        for name, cell in zip(names, cells, strict=True)
    ]

    page = Section("Letter perception", methods=methods.letters(results))
    page.add(
        "table-1",
        "Table 1",
        "The internal correlation is the mean Pearson r between the letter times of two runs, "
        "with a "
        "jackknife interval over runs. A letter has no time in a run that never named it "
        "correctly.",
        _table_one(table, factors),
    )
    if len(table) >= MULTIVERSE_FROM_CELLS:
        page.add(
            "specification-curve",
            "Specification curve",
            "Every cell, sorted by its internal correlation, with its 95% interval. "
            "The marks below show each cell's levels.",
            draw.specification_curve(table, factors),
        )
    elif factors:
        page.add(
            "internal-correlation",
            "Internal correlation",
            "With 95% intervals over runs.",
            draw.internal_correlations(table, factors),
        )
    if factors:
        page.add(
            "variance",
            "What each factor explains",
            "Shares of variance (eta squared) in the times, in their pattern over letters, "
            "and in the cells' correlations.",
            correlate("variance"),
        )
    page.add(
        "letter-times",
        "Time for each letter",
        "Mean and standard deviation over the runs that named the letter." + only,
        draw.letter_times(times),
    )
    page.add(
        "time-frequency",
        "Time against frequency",
        "Each letter's mean time against its counted frequency." + only,
        draw.against_frequency(times),
    )
    if "delayed" in by_letter:
        page.add(
            "naming",
            "Immediate against delayed naming",
            "Human times, as in the paper's figure 4. The human measure is each "
            "letter's residual from the line.",
            draw.naming(times[0][1]),
        )
    if "human" in by_letter:
        fits = [select(table, cell).iloc[0] for cell in cells]
        page.add(
            "model-human",
            "Model against human",
            "As in the paper's figure 5." + only,
            draw.against_human(times, fits),
        )
    _add_map(page, program, paths, table, factors)
    page.add(
        "learning-curves",
        "Learning curves",
        "Accuracy on unseen test images during training, a line for each run." + only,
        pictures.learning_curves(held),
    )
    page.add(
        "confusions",
        "Confusions",
        "Responses to each letter's test images in the cell's first run." + only,
        pictures.confusions(held),
    )
    page.add("stimuli", "Sample stimuli", "A test image of each letter.", pictures.stimuli(held))
    page.add(
        "features",
        "Learnt features",
        "Weights from the pixels to the first hidden units, in each cell's first run: red excites "
        "and blue inhibits." + only,
        pictures.features(held),
    )
    return page
