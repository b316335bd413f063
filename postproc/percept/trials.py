"""The arguments of a live network's calls, as one table of trials."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from . import arrays
from .arguments import Table, one_table
from .program import Error, PathLike


def _cells(name: str, given: object, side: int | None) -> list[Any]:
    if name in ("images", arrays.PICTURE_COLUMN):
        return arrays.each_picture(name, given, side)
    if name in arrays.SOUND_COLUMNS:
        return arrays.each_sound(name, given)
    if isinstance(given, np.ndarray) and given.ndim == 0:
        return [given.item()]
    if not isinstance(given, Iterable) or isinstance(given, str | os.PathLike):
        return [given]
    cells = list(given.values if isinstance(given, xr.DataArray) else given)
    if cells and arrays.is_array(cells[0]):
        raise Error(f"{name} must have one value for each trial, not a list or an array for each")
    return cells


def _filled(cells: list[Any], rows: int) -> object:
    cells = cells * rows if len(cells) == 1 else cells
    has_arrays = any(map(arrays.is_array, cells))
    return np.fromiter(cells, object, rows) if has_arrays else cells


def _count_rows(table: pd.DataFrame | None, columns: Mapping[str, list[Any]]) -> int:
    lengths = {name: len(cells) for name, cells in columns.items() if len(cells) != 1}
    if table is not None:
        lengths = {"trials": len(table)} | lengths
    if 0 in lengths.values():
        raise Error(f"{min(lengths, key=lengths.__getitem__)} is empty")
    if len({*lengths.values()}) > 1:
        told = " and ".join(f"{name} has {length}" for name, length in lengths.items())
        raise Error(f"each column needs one value, or one for each trial, but {told}")
    return max(lengths.values(), default=1)


def gather_trials(
    trials: Table | Mapping[str, object] | None, keywords: Mapping[str, object], side: int | None
) -> tuple[pd.DataFrame | PathLike, list[str]]:
    """Also returns the columns that need not come back, since they were arguments of arrays.

    `side` is that of a letter network's images, and None for any other network.
    """
    if isinstance(trials, Mapping):
        return gather_trials(None, {**trials, **keywords}, side)
    if isinstance(trials, np.ndarray | list):
        raise Error("name the stimuli, as in images=..., audio=... or word=...")
    table = one_table("trials", trials)
    given = {name: _cells(name, part, side) for name, part in keywords.items() if part is not None}
    if isinstance(table, str | os.PathLike):
        if given:
            raise Error(f"{min(given)} cannot be added to a file of trials; give a DataFrame")
        return table, []
    if table is None and not given:
        raise Error("there is nothing to present; give trials, images, audio, word or phones")
    rows = _count_rows(table, given)
    usual = {"images": arrays.PICTURE_COLUMN, "labels": "item" if side else "word"}
    columns = {usual.get(name, name): _filled(cells, rows) for name, cells in given.items()}
    names = [*map(arrays.column_kind, [*(() if table is None else table.columns), *columns])]
    if len(columns) < len(given) or any(names.count(arrays.column_kind(c)) > 1 for c in columns):
        raise Error(f"a column is given twice, among {', '.join(map(str, given))} and the trials")
    _check_kind(names, side)
    if side and "item" not in names and (table is None or "item" not in table.index.names):
        columns["item"] = [""] * rows
    left_out = [name for name, cells in columns.items() if isinstance(cells, np.ndarray)]
    if table is None:
        _check_rows(columns)
        return pd.DataFrame(columns), left_out
    return (table.assign(**columns) if columns else table), left_out


def _is_missing(cell: object) -> bool:
    return not cell.strip() if isinstance(cell, str) else pd.isna(cell) is True


def _check_rows(columns: Mapping[str, Any]) -> None:
    """The program would pass over a blank row, and its answers would then be out of step."""
    for row, cells in enumerate(zip(*columns.values(), strict=True)):
        if all(not isinstance(cell, np.ndarray) and _is_missing(cell) for cell in cells):
            raise Error(f"trial {row + 1} is empty")


def _check_kind(names: list[str], side: int | None) -> None:
    if side and arrays.PICTURE_COLUMN not in names:
        raise Error("a letter network is shown pictures; give images=..., or a column image")
