"""The cells of a design, as rows of the program's tables: their names, and which are drawn."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from ..program import Error
from . import wording

Cell = dict[str, str]
SELF_NAMING = ("architecture", "decoder", "items")  # keys whose levels need no other word
ACCURACIES = (
    "accuracy",
    "word_accuracy",
    "identification_accuracy",
    "trials_accuracy",
    "recorded_words_named",
)
AFTER_LABELS = ("runs", "run", "matched_words", "n", "folds", "confusion_runs")


def label_columns(names: Iterable[str]) -> list[str]:
    """The columns that say what a row is about, which the program puts before a count."""
    names = list(names)
    return next((names[:i] for i, name in enumerate(names) if name in AFTER_LABELS), [])


def has(table: pd.DataFrame, name: str) -> bool:
    return name in table and bool(table[name].notna().any())


def describe(cell: Cell) -> str:
    def named(key: str, level: str) -> str:
        if key == "responses":
            return f"{level} responses"
        name = "" if key in SELF_NAMING else wording.spaced(key)
        return f"{name} {wording.level(level)}".strip()

    return ", ".join(named(key, level) for key, level in cell.items())


def cells_of(table: pd.DataFrame, factors: list[str]) -> list[Cell]:
    if not factors:
        return [{}]
    return [
        dict(zip(factors, row, strict=True))
        for row in table[factors].drop_duplicates().itertuples(index=False)
    ]


def telling(cells: list[Cell]) -> list[str]:
    """Each cell's name, from the levels that tell it from the others."""
    keys = [key for key in cells[0] if len({cell[key] for cell in cells}) > 1] if cells else []
    return [describe({key: cell[key] for key in keys}) for cell in cells]


def select(table: pd.DataFrame, cell: Cell) -> pd.DataFrame:
    for key, level in cell.items():
        table = table[table[key] == level]
    return table


def _accuracy_in(cells: pd.DataFrame) -> str | None:
    return next((name for name in ACCURACIES if name in cells and cells[name].nunique() > 1), None)


def most_accurate_level(cells: pd.DataFrame, key: str) -> str:
    """By its worst cell, or else the first. A cell that fails would give figures of nothing."""
    measure = _accuracy_in(cells)
    if measure is None:
        return str(cells[key].iloc[0])
    return str(cells.groupby(key, sort=False)[measure].min().idxmax())


class Shown(NamedTuple):
    cells: list[Cell]
    fixed: Cell  # the levels that were fixed to leave so few
    note: str  # for a caption, if some cells are left out


def shown_cells(table: pd.DataFrame, factors: list[str], wanted: Cell, most: int) -> Shown:
    """At most so many cells. Factors are fixed from the last one back."""
    if any(key not in label_columns(table) for key in wanted) or select(table, wanted).empty:
        raise Error(
            f"no cell has {describe(wanted)}; the factors are {', '.join(factors) or 'none'}"
        )
    fixed = dict(wanted)
    for key in reversed(factors):
        cells = select(table, fixed)
        if len(cells) > most and cells[key].nunique() < len(cells):
            fixed[key] = most_accurate_level(cells, key)
    shown = cells_of(select(table, fixed), factors)[:most]
    which = describe(fixed) or f"the first {len(shown)} cells"
    if fixed != wanted and _accuracy_in(table):
        which += ", where the worst cell is most accurate"
    note = f" Shown for {which}; --cell chooses others." if len(shown) < len(table) else ""
    return Shown(shown, fixed, note)
