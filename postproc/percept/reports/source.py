"""Result files, and the tables that the percept program makes of them."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
import yaml

from .. import program, tables
from ..program import Error
from . import wording
from .cells import Cell, label_columns, select

# Those of the notes of `correlate` that belong with the methods, besides how it read each file.
READINGS = re.compile(r"The choice is |\d+ responses are fitted|The model's trials have no|Each '")
# Its advice, which is for the command line.
ADVICE = re.compile(r"The fit is to the trials|A single curve's floor")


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

    def contrasts(self, request: "Request") -> pd.DataFrame:
        words = [f"--contrasts={request.contrasts}", *request.only("--encoding").options]
        done = program.call("summary", self.path, "--csv", *words)
        return tables.from_csv(done.text, [*self.labels, "effect"])

    def counts(self, name: str) -> list[float]:
        """The different values of a variable that counts something; empty if there is none."""
        return list(np.unique(self.data[name].values)) if name in self.data else []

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


def stacked(results: list[Result], parts: list[pd.DataFrame]) -> pd.DataFrame:
    """A table of each result, as one. Several are told apart by their files' names."""
    if len(results) == 1:
        return parts[0].reset_index(drop=True)
    names = file_names(results).values()
    table = pd.concat(
        [part.assign(file=name) for name, part in zip(names, parts, strict=True)], ignore_index=True
    )
    labels = dict.fromkeys(["file", *(key for result in results for key in result.labels)])
    return table[[*labels, *(name for name in table if name not in labels)]]


@dataclass
class Request:
    """What the user asks of the results of one model."""

    options: list[str] = field(default_factory=list)  # for `correlate`
    wanted: Cell = field(default_factory=dict)
    steps_by: str | None = None
    contrasts: str = ""  # a file, for `summary`
    # Those of the section being written.
    notes: list[str] = field(default_factory=list)
    readings: list[str] = field(default_factory=list)

    def correlate(self, results: list[Result], *words: object) -> pd.DataFrame:
        paths = [result.path for result in results]
        done = program.call("correlate", *paths, *self.options, "--csv", *words)
        given = [word.partition("=")[2] for word in self.options]
        files = [f"{path}: " for path in self.values("--human", "--human-matrix")]
        for line in done.notes.splitlines():
            is_reading = READINGS.match(line) or any(name in line for name in files)
            is_reading = is_reading and not line.startswith("Warning")
            if not ADVICE.match(line):
                kept = self.readings if is_reading else self.notes
                kept.append(without_folders(line, [*paths, *given]))
        table = read_table(done.text, ["factor", *results[0].labels])
        return table.replace({"input_files": file_names(results)})

    def values(self, *names: str) -> list[str]:
        return [word.partition("=")[2] for word in self.only(*names).options]

    def value(self, name: str) -> str:
        return "".join(self.values(name)[-1:])

    def has(self, *names: str) -> bool:
        return bool(self.values(*names))

    def only(self, *names: str) -> "Request":
        kept = [word for word in self.options if word.partition("=")[0] in names]
        return replace(self, options=kept)

    def without(self, *names: str) -> "Request":
        dropped = self.only(*names).options
        return replace(self, options=[word for word in self.options if word not in dropped])

    def without_people(self) -> "Request":
        return self.only("--measure", "--transform")

    def group_columns(self, table: pd.DataFrame) -> list[str]:
        """Those of --group-column, which follow the labels of the cell."""
        own = ("predictor", "letter", "items", "responses", "listener")
        labels = [name for name in label_columns(table) if name not in own]
        return labels[len(labels) - len(self.values("--group-column")) :]


def cell_options(cell: Cell) -> list[str]:
    """For `correlate`, which knows input files by their whole paths and so is left to keep all."""
    known = {key: level for key, level in cell.items() if key != "input_files" and pd.notna(level)}
    return [f"--cell={key}={level}" for key, level in known.items()]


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
