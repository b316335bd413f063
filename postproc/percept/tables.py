"""DataFrames to and from the program's CSV, with text kept as text."""

import csv
import io
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# Columns of letters, words and phones, which are text even if all of them are digits.
TEXT_COLUMNS = frozenset(
    {"letter", "other_letter", "item", "image", "role", "candidate", "cohort"}
    | {"response", "forced_response", "ideal_response"}
    | {"word", "homophones", "intruders", "missed", "phone", "phones", "pronunciation", "heard"}
)
# Numbers as they are printed. 007, +44 and a long serial number would not come back as they were.
NUMBER = re.compile(r"-?((0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+]?[0-9]+)?|inf)")
FORMULA = r"'*[=+\-@\t\r]"
GUARD = re.compile(f"^'(?={FORMULA})")
Columns = list[tuple[object, pd.Series]]
# From this length of text on, pandas reads it sooner than the standard library does.
LONG_TEXT = 50_000
PLAIN_TYPES = frozenset(map(np.dtype, (object, bool, np.int64, np.float64)))


def _objects(values: Iterable[object], count: int) -> NDArray[Any]:
    return np.fromiter(values, object, count)


def _column(cells: Sequence[str], is_text: bool) -> NDArray[Any]:
    distinct = dict.fromkeys(cells)
    if is_text or not all(map(NUMBER.fullmatch, filter(None, distinct))):
        meanings = {text: GUARD.sub("", text) or None for text in distinct}
        return _objects(map(meanings.get, cells), len(cells))
    whole = all(text.lstrip("-").isdigit() for text in distinct)
    values = {text: float(text or "nan") for text in distinct}
    return np.fromiter(map(values.get, cells), np.int64 if whole else float, len(cells))


def header(text: str) -> list[str]:
    return [GUARD.sub("", name) for name in next(csv.reader(io.StringIO(text)), [])]


def _cells(text: str) -> dict[str, Sequence[str]]:
    names = header(text)
    if len(text) < LONG_TEXT:
        _, *rows = [*csv.reader(io.StringIO(text))] or [[]]
        columns = list(zip(*(row or [""] for row in rows), strict=True)) or [()] * len(names)
    else:
        table = pd.read_csv(
            io.StringIO(text), dtype=object, na_filter=False, skip_blank_lines=False
        )
        columns = table.to_numpy().T.tolist()
    return dict(zip(names, columns, strict=True))


def from_csv(text: str, text_columns: Iterable[str] = ()) -> pd.DataFrame:
    """Only an empty cell is missing. The apostrophes that guard formulas are taken off."""
    as_text = TEXT_COLUMNS.union(text_columns)
    return pd.DataFrame(
        {name: _column(cells, name in as_text) for name, cells in _cells(text).items()}
    )


def with_index_as_columns(table: pd.DataFrame) -> pd.DataFrame:
    """An index counts if it has a name, holds labels, or repeats the header as a matrix's does."""
    index, names = table.index, table.index.names
    is_matrix = len(index) == len(table.columns) > 3 and (
        {*map(str, index)} == {*map(str, table.columns)}
    )
    if names == [None] and pd.api.types.is_numeric_dtype(index) and not is_matrix:
        return table
    named = table.rename_axis(index=["" if name is None else name for name in names])
    return named.set_axis(list(table.columns), axis="columns").reset_index(allow_duplicates=True)


def columns_of(table: pd.DataFrame) -> Columns:
    return [*with_index_as_columns(table).items()]


def to_csv(table: pd.DataFrame) -> str:
    """For the program. Every cell is quoted, so that text stays text; a missing one is empty."""
    columns = columns_of(table)
    if not all(type(name) is str and column.dtype in PLAIN_TYPES for name, column in columns):
        return str(with_index_as_columns(table).to_csv(index=False, quoting=csv.QUOTE_ALL))
    # The same text, without the time that pandas takes to start.
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow([name for name, _ in columns])
    arrays = [column.to_numpy(object) for _, column in columns]
    writer.writerows(zip(*(np.where(pd.isna(cells), "", cells) for cells in arrays), strict=True))
    return text.getvalue()


def _with_type_of(given: pd.Series, cells: NDArray[Any], arrays: Mapping[str, object]) -> object:
    is_numpys = isinstance(given.dtype, np.dtype)
    if given.dtype.kind not in "bO":
        is_number = is_numpys and given.dtype.kind in "iuf"
        return cells.astype(given.dtype) if is_number else pd.Series(cells).astype(given.dtype)
    if any(text in arrays for text in cells):
        return _objects((arrays.get(text, text) for text in cells), len(cells))
    # The text of a flag or a category does not tell what it stands for.
    meanings = {str(value).strip(): value for value in given.tolist()}
    values = _objects((meanings.get(text, text) for text in cells), len(cells))
    is_text = given.dtype == object and all(isinstance(value, str) for value in values)
    return values if is_text else pd.Series(values, dtype=given.dtype)


def from_csv_of_trials(
    text: str, trials: Columns, arrays: Mapping[str, object], left_out: Container[object] = ()
) -> pd.DataFrame:
    """As `from_csv`, but the columns that were carried from `trials` have the types they had.

    They end each row, in their order. One that has the name of a result is printed with `_given`.
    `arrays` has what the names of files stand for.
    """
    cells = _cells(text)
    printed, carried = list(cells), {}
    for name, column in reversed(trials):
        if printed and re.fullmatch(f"{re.escape(str(name).strip())}(_given)*", printed[-1]):
            carried[printed.pop()] = None if name in left_out else column
    rows: dict[str, object] = {name: _column(cells[name], name in TEXT_COLUMNS) for name in printed}
    for name, column in reversed(carried.items()):
        if column is not None:
            rows[name] = _with_type_of(column, _column(cells[name], True), arrays)
    return pd.DataFrame(rows, copy=False)


def to_spreadsheet(table: pd.DataFrame) -> str:
    """CSV in which text that would be taken for a formula has a leading apostrophe."""

    def guarded(cell: object) -> object:
        is_formula = (
            isinstance(cell, str) and re.match(FORMULA, cell) and not NUMBER.fullmatch(cell)
        )
        return f"'{cell}" if is_formula else cell

    return str(table.apply(lambda column: column.map(guarded)).to_csv(index=False))
