"""The sentences that open a section. Each estimate has its interval, and what it rests on."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from . import wording
from .cells import Cell, cells_of, describe, has, select
from .table_text import estimate

MOST_NAMED_FACTORS, MOST_GROUPS = 3, 3


def _where(row: pd.DataFrame, factors: list[str]) -> str:
    cell = {key: row[key].iloc[0] for key in factors if has(row, key)}
    return f" ({describe(cell)})" if 0 < len(cell) <= MOST_NAMED_FACTORS else ""


def of_range(table: pd.DataFrame, factors: list[str], measure: str, subject: str) -> str:
    """A measure's range over the cells."""
    if not has(table, measure):
        return ""
    measured = table.dropna(subset=measure)
    worst, best = (measured.loc[[row]] for row in measured[measure].agg(["idxmin", "idxmax"]))
    runs = wording.counted(measured.runs, "run")
    if worst[measure].iloc[0] == best[measure].iloc[0]:
        scope = " in every cell" if len(table) > 1 else ""
        scope = scope if len(measured) == len(table) else " where it was measured"
        return f"{subject}: {estimate(best, measure)}{scope}, over {runs}."
    least, most = (estimate(row, measure) + _where(row, factors) for row in (worst, best))
    return f"{subject}: from {least} to {most}, over {runs} in each cell."


class Best(NamedTuple):
    row: pd.DataFrame  # of one row
    group: str  # of people, as a phrase to put after them
    choice: str  # a sentence on the cell, if there were several


def best_fits(
    fits: pd.DataFrame, factors: list[str], groups: list[str], measure: str, lowest: bool = False
) -> Iterator[Best]:
    """For each of the first groups of people, the cell that fits them best.

    As in cross-validation, a cell with under half as many items as another does not compete.
    """
    fits = fits.dropna(subset=measure)
    found: list[Cell] = cells_of(fits, groups) if len(fits) else []
    for group in found[:MOST_GROUPS]:
        rows = select(fits, group)
        for count in {"n", "human_n"} & set(rows):
            rows = rows[rows[count] >= rows[count].max() / 2]
        row = rows.sort_values(measure, ascending=lowest).head(1)
        choice = (
            f" This is the best of {len(rows):,} cells{_where(row, factors)}, and was chosen on "
            "the same data."
        )
        yield Best(row, f" ({describe(group)})" if group else "", choice if len(rows) > 1 else "")
