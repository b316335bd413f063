"""A table as the page shows it, without what every row would repeat."""

from dataclasses import dataclass

import pandas as pd

from . import table_text, wording
from .cells import describe, label_columns

SCREEN_LETTERS = 112
ROWS_IN_VIEW = 18  # a longer table scrolls
LONGEST_TABLE = 60  # rows on the page; the files have them all
# Columns that say what a result rests on.
GROUNDS = (
    "runs",
    "n",
    "human_n",
    "participants",
    "controls",
    "intervals_over",
    "trials",
    "times",
    "confusion_runs",
    "confusion_pairs",
    "letter_pairs",
    "asymmetry_n",
    "letter_accuracy_n",
    "identification_tokens",
)


@dataclass
class View:
    panels: list[tuple[table_text.Panel, list[tuple[str, ...]]]]
    scrolled: int  # the rows, if they are too many to be in view
    remark: str  # for the caption


def labels_of(table: pd.DataFrame) -> list[str]:
    return label_columns(table) or list(table)[:1]


def _idle_labels(table: pd.DataFrame) -> list[str]:
    """The factors at whose every level the results are the same."""
    labels, idle = label_columns(table), []
    for key in labels:
        distinct = table.drop(columns=key).drop_duplicates()
        others = [other for other in labels if other != key and other not in idle]
        is_settled = not distinct.duplicated(others).any() if others else len(distinct) == 1
        if is_settled and len(distinct) < len(table):
            idle.append(key)
            table = distinct
    return idle


def _constant(table: pd.DataFrame, names: list[str]) -> list[str]:
    known = (name for name in names if table[name].notna().all())
    return [name for name in known if len(table) > 1 and table[name].nunique() == 1]


def _panels(rows: pd.DataFrame, labels: list[str]) -> list[table_text.Panel]:
    return table_text.panels(rows, [key for key in labels if key in rows], SCREEN_LETTERS)


def of(table: pd.DataFrame) -> View:
    labels, remark = labels_of(table), ""
    if idle := _idle_labels(table):
        table = table.drop(columns=idle).drop_duplicates()
        remark += f" These are the same at every level of {wording.keys(idle)}."
    rows, more = table[:LONGEST_TABLE], len(table) - LONGEST_TABLE
    # The labels of a large design would leave no room for its results.
    if shared := _constant(rows, label_columns(rows)[:-1] if more > 0 else []):
        remark += f" The rows shown are for {describe(dict(rows[shared].iloc[0]))}."
    if more > 0:
        remark += f" {more:,} more rows are in the files that --tables writes."
    rows = rows.drop(columns=shared)
    grounds = _constant(rows, [name for name in rows if name in GROUNDS])
    if grounds and len(_panels(rows, labels)) > 1:
        (columns,) = table_text.panels(rows[grounds].head(1), grounds)
        said = (f"{wording.within_sentence(each.heading)} {each.cells[0]}" for each in columns)
        remark += f" The same in every row: {'; '.join(said)}."
        rows = rows.drop(columns=grounds)
    panels = _panels(rows, labels)
    scrolled = len(rows) if len(rows) > ROWS_IN_VIEW else 0
    return View([(panel, table_text.rows(panel)) for panel in panels], scrolled, remark)
