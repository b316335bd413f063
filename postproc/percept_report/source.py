"""Result files, and the tables that the percept program makes of them."""

import io
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import xarray as xr
import yaml


class ReportError(Exception):
    """A fault in the user's input, with the message to show."""


@dataclass
class Program:
    path: str

    @classmethod
    def find(cls, near: Path) -> "Program":
        """PERCEPT, or the program installed or built beside this script, or the one on PATH."""
        places = [
            os.environ.get("PERCEPT"),
            near / "percept",
            near.parent / "build" / "percept",
            "percept",
        ]
        for place in places:
            if place and (found := shutil.which(place)):
                return cls(str(found))
        raise ReportError("cannot find the percept program; put it on PATH or name it in PERCEPT")

    def table(self, *words: object, labels: list[str]) -> pd.DataFrame:
        """A command's CSV. The columns in `labels` are text, even a level such as NA or 1."""
        done = subprocess.run(
            [self.path, *map(str, words)],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if done.returncode:
            raise ReportError(done.stderr.strip().rpartition("percept: ")[2])
        if not done.stdout:
            return pd.DataFrame()
        return pd.read_csv(
            io.StringIO(done.stdout),
            converters=dict.fromkeys(labels, _unguard),
            keep_default_na=False,
            na_values=[""],
        )


def _unguard(text: str) -> str:
    """Undoes the apostrophe that keeps a spreadsheet from running text as a formula."""
    return text[1:] if text[:2] in ("'=", "'+", "'-", "'@") else text


@dataclass
class Result:
    path: Path
    data: xr.Dataset
    study: dict[str, Any]

    @classmethod
    def open(cls, path: Path, program: Program) -> "Result":
        program.table("summary", path, "--csv", labels=[])  # words any fault in the file
        if Path(f"{path}.journal").exists():
            raise ReportError(f"{path} is unfinished; `percept summary` shows how far it is")
        data = xr.open_dataset(path, decode_times=False, decode_timedelta=False)
        return cls(path, data, yaml.load(data.attrs["study"], yaml.BaseLoader))

    @property
    def factors(self) -> list[str]:
        return list(self.study.get("vary", {}))

    def levels(self, key: str) -> list[str]:
        return list(self.study.get("vary", {}).get(key) or [self.study[key]])

    def setting(self, key: str, cell: dict[str, str]) -> str:
        return cell.get(key, self.levels(key)[0])

    def has_cell(self, cell: dict[str, str]) -> bool:
        return all(level in self.levels(key) for key, level in cell.items())

    def at(self, cell: dict[str, str]) -> xr.Dataset:
        return self.data.isel(
            {key: self.levels(key).index(self.setting(key, cell)) for key in self.factors}
        )

    def rows(self, cell: dict[str, str], axis: str, run: int = 0) -> xr.Dataset | None:
        """One run's part of a ragged axis, or None if it has none."""
        if f"{axis}_count" not in self.data:
            return None
        one = self.at(cell).isel(run=run)
        start, count = int(one[f"{axis}_start"]), int(one[f"{axis}_count"])
        return one.isel({axis: slice(start, start + count)}) if count else None


def describe(cell: dict[str, str], joint: str = ", ") -> str:
    """A cell's levels, naming the key where the level alone would not be clear."""
    return joint.join(
        level if key in ("architecture", "decoder") else f"{key.replace('_', ' ')} {level}"
        for key, level in cell.items()
    )


def cells_of(table: pd.DataFrame, factors: list[str]) -> list[dict[str, str]]:
    if not factors:
        return [{}]
    return [
        dict(zip(factors, row, strict=True))
        for row in table[factors].drop_duplicates().itertuples(index=False)
    ]


def select(table: pd.DataFrame, cell: dict[str, str]) -> pd.DataFrame:
    for key, level in cell.items():
        table = table[table[key] == level]
    return table
