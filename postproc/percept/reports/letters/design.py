"""A study of letters as `correlate` pools it, and the cells that get a panel each."""

from dataclasses import dataclass

import pandas as pd

from .. import basic, style
from ..cells import Cell, Shown, cells_of, describe, label_columns, select, shown_cells
from ..source import Request, Result, file_names

PAPERS_FACTORS = ("architecture", "frequency")


@dataclass
class Design:
    results: list[Result]
    request: Request
    fits: pd.DataFrame  # a row for each cell and group of people
    table: pd.DataFrame  # a row for each cell
    factors: list[str]
    shown: Shown

    @classmethod
    def of(cls, results: list[Result], request: Request, cells: pd.DataFrame) -> "Design":
        """`cells` is the table of that name."""
        fits = _with_accuracy(cells, results)
        table = _without_groups(fits, request.group_columns(cells))
        factors = _factors(table, results)
        # The paper's two factors are the last to be fixed.
        by_interest = sorted(factors, key=lambda key: key not in PAPERS_FACTORS)
        most = style.room_for(basic.MOST_PANELS)
        shown = shown_cells(table[table.runs > 0], by_interest, request.wanted, most)
        return cls(results, request, fits, table, factors, shown)

    @property
    def panels(self) -> list[tuple[str, Cell]]:
        """The cells that are shown, with their names."""
        free = [key for key in self.factors if key not in self.shown.fixed]
        return [(describe({key: cell[key] for key in free}), cell) for cell in self.shown.cells]

    @property
    def is_the_papers(self) -> bool:
        return set(PAPERS_FACTORS) <= set(self.factors)


def _factors(table: pd.DataFrame, results: list[Result]) -> list[str]:
    """The columns that tell the cells apart; `setting` stands for its keys if it can."""
    labels = label_columns(table)
    implied = set(results[0].labels) - set(results[0].factors)
    fewer = [key for key in labels if key not in implied]
    return labels if implied and (not fewer or table.duplicated(fewer).any()) else fewer


def _with_accuracy(table: pd.DataFrame, results: list[Result]) -> pd.DataFrame:
    """`summary` has it for each file, so a cell that pools files gets the lowest."""
    names = ["accuracy", "accuracy_low", "accuracy_high"]
    unpooled = set(file_names(results).values()) == set(table.get("input_files", ()))
    files = []
    for result, name in zip(results, file_names(results).values(), strict=True):
        fixed = [key for key in label_columns(table) if key not in result.labels]
        levels = {key: level for key in fixed for level in result.levels(key)}
        files.append(result.finished.assign(**levels, **{"input_files": name} if unpooled else {}))
    keys = [key for key in label_columns(table) if all(key in file for file in files)]
    lowest = pd.concat(files).assign(one=1).sort_values("accuracy").drop_duplicates([*keys, "one"])
    return table.assign(one=1).merge(lowest[[*keys, "one", *names]], "left").drop(columns="one")


def _without_groups(fits: pd.DataFrame, groups: list[str]) -> pd.DataFrame:
    """A row for each cell, without the fits to times, which differ between the groups."""
    if not groups:
        return fits
    names = list(fits)
    of_times = names[names.index("human_n") : names.index("null_gain_high") + 1]
    return select(fits, cells_of(fits, groups)[0]).drop(columns=groups + of_times)
