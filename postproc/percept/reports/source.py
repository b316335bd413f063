"""Result files, and the tables that the percept program makes of them."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
import yaml

from .. import program, tables
from ..program import Error
from . import wording

Cell = dict[str, str]
SELF_NAMING = ("architecture", "decoder")  # keys whose levels need no other word
ACCURACIES = ("accuracy", "word_accuracy", "identification_accuracy")
AFTER_LABELS = ("runs", "run", "matched_words", "n", "folds")


def label_columns(names: Iterable[str]) -> list[str]:
    """The columns that say what a row is about, which the program puts before a count."""
    names = list(names)
    return next((names[:i] for i, name in enumerate(names) if name in AFTER_LABELS), [])


def read_table(text: str, labels: Iterable[str] = ()) -> pd.DataFrame:
    """The label columns and `labels` are text, even a level such as NA or 1."""
    return tables.from_csv(text, [*label_columns(tables.header(text)), *labels])


def without_folders(text: str, paths: Iterable[object] = ()) -> str:
    """A page is for others to read, so files go by their names. `paths` may have spaces."""
    for path in map(str, paths):
        text = text.replace(path, wording.level(path))
    return re.sub(r"(?<![^\s=(])/(?:[^\s/]+/)+(?=[^\s/])", "", text)


def _is_level(coordinate: xr.DataArray, level: str) -> Any:  # noqa: ANN401
    if coordinate.dtype.kind not in "iuf":
        return coordinate.values == level
    return np.isclose(coordinate.values, pd.to_numeric(level, errors="coerce"), 1e-12, 0)


@dataclass
class Result:
    path: Path
    data: xr.Dataset
    study: dict[str, Any]
    summary: pd.DataFrame  # a row for each cell
    remarks: list[str]  # what the program says on opening it

    @classmethod
    def open(cls, path: Path) -> "Result":
        done = program.call("summary", path, "--csv", "--all")
        said = done.notes.replace(str(path), "\0")
        if re.search(r"^\0 is (part \S+, )?unfinished", said, re.M):
            raise Error(done.notes.strip().replace("\n", " "))
        data = xr.open_dataset(path, decode_times=False, decode_timedelta=False)
        study = yaml.load(data.attrs["study"], yaml.BaseLoader)
        remarks = said.replace("\0", path.name).splitlines()
        return cls(path, data, study, read_table(done.text), remarks)

    @property
    def model(self) -> str:
        return str(self.study["model"])

    @property
    def labels(self) -> list[str]:
        """The factors, and the keys that `setting` stands for."""
        return label_columns(self.summary)

    @property
    def factors(self) -> list[str]:
        return [key for key in self.labels if key in self.data.dims]

    @property
    def finished(self) -> pd.DataFrame:
        return self.summary[self.summary.runs > 0]

    def steps(self, by: str | None) -> pd.DataFrame:
        done = program.call(
            "summary", self.path, "--steps", "--csv", *([f"--by={by}"] if by else [])
        )
        labels = [*self.labels, *([by] if by else [])]
        return tables.from_csv(done.text, labels).fillna({by: ""} if by else {})

    def trials_by(self, column: str) -> pd.DataFrame:
        """Empty if the trials have no such column."""
        try:
            done = program.call("summary", self.path, "--csv", f"--by={column}")
        except Error:
            return pd.DataFrame()
        return tables.from_csv(done.text, [*self.labels, column])

    def levels(self, key: str) -> list[str]:
        """Empty for a key that the release which made the file did not have."""
        if key in self.labels:
            return list(self.summary[key].unique())
        stated = self.study.get(key)
        return [stated] if isinstance(stated, str) else []

    def _row(self, cell: Cell) -> pd.DataFrame:
        return select(self.finished, {key: cell[key] for key in self.labels if key in cell}).head(1)

    def has_runs(self, cell: Cell) -> bool:
        """False also if the cell has a label, such as its input files, that no key states."""
        fixed = [key for key in cell if key not in self.labels]
        return len(self._row(cell)) > 0 and all([cell[key]] == self.levels(key) for key in fixed)

    def value(self, key: str, cell: Cell) -> str:
        return str(self._row(cell)[key].iloc[0]) if key in self.labels else self.levels(key)[0]

    def at(self, cell: Cell) -> xr.Dataset:
        """The finished runs of a cell that has some, in order, wherever the file has put them."""
        places = {
            key: np.flatnonzero(_is_level(self.data[key], self.value(key, cell)))[0]
            for key in self.factors
        }
        one = self.data.isel(places)
        order = np.argsort(one.run.values)
        return one.isel(run=order[one.finished.values[order] != 0])

    def rows(self, cell: Cell, axis: str, most: int = 1) -> list[xr.Dataset]:
        """The parts of a ragged axis of the first runs that have one."""
        if f"{axis}_count" not in self.data:
            return []
        runs = self.at(cell)
        starts, counts = runs[f"{axis}_start"].values, runs[f"{axis}_count"].values
        return [
            runs.isel({"run": run, axis: slice(starts[run], starts[run] + counts[run])})
            for run in np.flatnonzero(counts)[:most]
        ]


def file_names(results: list[Result]) -> dict[str, str]:
    """For each path, as much of it as tells it from the others."""
    shared = os.path.commonpath([result.path.parent for result in results])
    return {str(result.path): os.path.relpath(result.path, shared) for result in results}


@dataclass
class Request:
    """What the user asks of the results of one model."""

    options: list[str] = field(default_factory=list)  # for `correlate`
    wanted: Cell = field(default_factory=dict)
    steps_by: str | None = None
    remarks: list[str] = field(default_factory=list)  # the notes of the section being written

    def correlate(self, results: list[Result], *words: object) -> pd.DataFrame:
        paths = [result.path for result in results]
        done = program.call("correlate", *paths, *self.options, "--csv", *words)
        given = [word.partition("=")[2] for word in self.options]
        self.remarks += without_folders(done.notes, [*paths, *given]).splitlines()
        table = read_table(done.text, ["factor", *results[0].labels])
        return table.replace({"input_files": file_names(results)})

    def value(self, option: str) -> str:
        given = dict(word.partition("=")[::2] for word in self.options)
        return given.get(option, "")

    def group_columns(self, table: pd.DataFrame) -> list[str]:
        """Those of --group-column, which follow the labels of the cell."""
        count = sum(word.partition("=")[0] == "--group-column" for word in self.options)
        labels = [name for name in label_columns(table) if name not in ("predictor", "letter")]
        return labels[len(labels) - count :]

    def has(self, option: str) -> bool:
        return any(word.partition("=")[0] == option for word in self.options)


def describe(cell: Cell) -> str:
    def named(key: str, level: str) -> str:
        name = "" if key in SELF_NAMING else key.replace("_", " ")
        return f"{name} {wording.level(level)}".strip()

    return ", ".join(named(key, level) for key, level in cell.items())


def cells_of(table: pd.DataFrame, factors: list[str]) -> list[Cell]:
    if not factors:
        return [{}]
    return [
        dict(zip(factors, row, strict=True))
        for row in table[factors].drop_duplicates().itertuples(index=False)
    ]


def select(table: pd.DataFrame, cell: Cell) -> pd.DataFrame:
    for key, level in cell.items():
        table = table[table[key] == level]
    return table


def _accuracy_in(cells: pd.DataFrame) -> str | None:
    return next((name for name in ACCURACIES if name in cells and cells[name].count()), None)


def _most_accurate_level(cells: pd.DataFrame, key: str) -> str:
    """By its worst cell, or else the first. A cell that fails would give figures of nothing."""
    measure = _accuracy_in(cells)
    if measure is None:
        return str(cells[key].iloc[0])
    return str(cells.groupby(key, sort=False)[measure].min().idxmax())


def level_named(results: list[Result], key: str, typed: str) -> str:
    """The only level that was typed so, that reads so on the page, or that is the same number."""
    levels = {level for result in results for level in result.levels(key)}
    number = pd.to_numeric(typed, errors="coerce")
    alike = [
        level
        for level in levels
        if wording.level(level) == typed or pd.to_numeric(level, errors="coerce") == number
    ]
    return alike[0] if len(alike) == 1 and typed not in levels else typed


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
            fixed[key] = _most_accurate_level(cells, key)
    shown = cells_of(select(table, fixed), factors)[:most]
    which = describe(fixed) or f"the first {len(shown)} cells"
    if fixed != wanted and _accuracy_in(table):
        which += ", where the worst cell is most accurate"
    note = f" Shown for {which}; --cell chooses others." if len(shown) < len(table) else ""
    return Shown(shown, fixed, note)
