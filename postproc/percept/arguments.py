"""Python's values as the program's studies, options and input files."""

import hashlib
import itertools
import os
import re
import tempfile
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard

import numpy as np
import pandas as pd
import xarray as xr
import yaml

from . import arrays, tables
from .program import Error, PathLike, path_word
from .threads import sole_use_of_libraries

Study = Mapping[str, object] | PathLike
Table: TypeAlias = pd.DataFrame | pd.Series | PathLike
Stored: TypeAlias = xr.Dataset | PathLike

# The program looks for the files that such a table names from the working directory.
PATHS_FROM_WORKING_DIRECTORY = ".dataframe.csv"
TABLES_OF_PATHS = ("settings", "recordings", "test_corpus", "images", "test_folder")
KEYS_OF_PICTURES = ("images", "test_folder")
KEYS_WITHOUT_ARRAYS = ("trials", "test_masker")
# The program looks for such a file beside the table that names it.
ARRAY_PREFIX = "percept-array-"
PATH_COLUMNS = "image|audio|posteriors|masker"


def _checksum(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:12]


class Folder:
    """Holds DataFrames and their arrays as files. They are named by their contents, so that a
    study which is given the same table again resumes, and one which is given another is refused.
    """

    largest_stack = 128e6  # well under the program's limit for a file

    def __init__(self, path: Path, encoding: object = None) -> None:
        """`encoding` is the one in which the program will read the files, if that is not UTF-8."""
        self.path = path
        self.encoding = str(encoding or "utf-8")
        self.arrays: dict[str, object] = {}  # by the names that they were given

    def store(self, key: str, table: pd.DataFrame) -> str:
        if table.columns.nlevels > 1:
            raise Error(f"{key} has several rows of column names; give each column one name")
        return self._store_plain(key, self._with_names_for_arrays(table))

    def _with_names_for_arrays(self, table: pd.DataFrame) -> pd.DataFrame:
        for name, cells in arrays.keep_columns(table, self).items():
            self.arrays.update(zip(map(str, cells), table[name], strict=True))
            table = table.copy(deep=False)
            table[name] = cells
        return table

    def _store_plain(self, key: str, table: pd.DataFrame) -> str:
        return self._write(*self._file_for(key, table))

    def keep(self, name: str, suffix: str, contents: arrays.Contents) -> str:
        whole = b"".join(contents)
        path = self.path / f"{ARRAY_PREFIX}{_checksum(whole)}{suffix}"
        self._write(path, whole)
        return path.name

    def _write(self, path: Path, contents: bytes) -> str:
        try:
            self.path.mkdir(exist_ok=True)
            if not path.exists() or path.read_bytes() != contents:
                # Other jobs and threads may be storing the same table.
                partial = path.with_suffix(f".{uuid.uuid4().hex}")
                partial.write_bytes(contents)
                partial.replace(path)
        except OSError as error:
            raise Error(f"{path}: cannot write: {error.strerror}", 1) from None
        return str(path)

    def _file_for(self, key: str, table: pd.DataFrame) -> tuple[Path, bytes]:
        # The results of release 1.1.0 know a table by a plain CSV whose images start from here.
        rewritten = table
        if key == "trials" and list(table).count("image") == 1:
            rewritten = table.assign(image=table["image"].map(self._from_here, na_action="ignore"))
        path, contents = self._named_by_contents(key, rewritten, ".csv")
        names = " ".join(map(str, [*table.columns, *table.index.names])).lower()
        has_paths = key in TABLES_OF_PATHS or (key == "trials" and re.search(PATH_COLUMNS, names))
        if has_paths and not path.exists():
            return self._named_by_contents(key, table, PATHS_FROM_WORKING_DIRECTORY)
        return path, contents

    def _named_by_contents(self, key: str, table: pd.DataFrame, suffix: str) -> tuple[Path, bytes]:
        contents = self.encoded(key, tables.to_csv(table))
        return self.path / f"{key}-{_checksum(contents)}{suffix}", contents

    def encoded(self, key: str, text: str) -> bytes:
        try:
            return text.encode(self.encoding)
        except (LookupError, UnicodeError) as error:
            raise Error(
                f"{key} cannot be written in the encoding {self.encoding}: {error}"
            ) from None

    def store_dataset(self, dataset: xr.Dataset) -> str:
        """As it is now, since it may be a part of the file whose name it keeps."""
        name = Path(dataset.encoding.get("source", "results.nc")).name
        path = self.path / name
        for copy in itertools.count(2):
            if not path.exists():
                break
            path = self.path / f"{copy}-{name}"
        with sole_use_of_libraries():
            dataset.to_netcdf(path, engine="netcdf4")
        return str(path)

    def _from_here(self, image: object) -> str:
        return os.path.join(os.path.relpath(Path.cwd(), self.path.resolve()), str(image))

    def named_by_argument(self, text: str) -> str:
        """Calls each file in a message by the argument that it came from."""
        text = re.sub(
            re.escape(str(self.path)) + r"/(\w+)-[0-9a-f]+(\.dataframe)?\.csv", r"<\1>", text
        )
        return text.replace(f"{self.path}/", "")


@contextmanager
def temporary_folder() -> Iterator[Folder]:
    with tempfile.TemporaryDirectory(prefix="percept-") as name:
        folder = Folder(Path(name))
        try:
            yield folder
        except Error as error:
            raise type(error)(folder.named_by_argument(str(error)), error.status) from None


def _is_list(value: object) -> TypeGuard[Iterable[Any]]:
    return isinstance(value, Iterable) and not isinstance(value, str | pd.DataFrame | Mapping)


def listed(given: object) -> list[Any]:
    """Of an argument that takes none, one or several."""
    if _is_list(given):
        return list(given)
    return [] if given is None else [given]


def one_table(name: str, table: Table | None) -> pd.DataFrame | PathLike | None:
    """For an argument that takes one table, where a list would be taken for several files."""
    if isinstance(table, pd.Series):
        return table.to_frame()
    if table is None or isinstance(table, pd.DataFrame | str | os.PathLike):
        return table
    raise TypeError(f"{name} must be a DataFrame, a Series or a path, not a {type(table).__name__}")


def _text(key: str, value: object, folder: Folder) -> str:
    if isinstance(value, pd.DataFrame):
        return folder.store(key, value)
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, os.PathLike):
        return str(os.path.expanduser(value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # 1e5 presentations
    return "none" if value is None else str(value)


def _plain(key: str, value: object, folder: Folder) -> object:
    """Only texts, lists and mappings, as YAML has."""
    if key in KEYS_OF_PICTURES and (pictures := arrays.labelled_pictures(key, value)) is not None:
        value = pictures
    if isinstance(value, np.ndarray) and value.dtype.kind in "buif" and key in KEYS_WITHOUT_ARRAYS:
        raise Error(f"{key} cannot be an array; put that in a column of a DataFrame of trials")
    if isinstance(value, Mapping):
        return {str(name): _plain(str(name), part, folder) for name, part in value.items()}
    if _is_list(value):
        return [_plain(key, part, folder) for part in value]
    return _text(key, value, folder)


def _encoding_of(study: Study, fixed: object) -> object:
    if isinstance(fixed, Mapping) and "encoding" in fixed:
        return fixed["encoding"]
    if isinstance(study, Mapping):
        return study.get("encoding")
    with suppress(OSError, yaml.YAMLError, AttributeError):  # the program says what is wrong
        return yaml.safe_load(Path(path_word(study)).read_bytes()).get("encoding")
    return None


def study_arguments(
    study: Study, options: Mapping[str, object], tables_in: Path
) -> tuple[list[str], str]:
    """The arguments for a study and its options, and the standard input that goes with them."""
    _check_levels(options.get("vary"))
    folder = Folder(tables_in, _encoding_of(study, options.get("set")))
    words = option_words(options, folder)
    if not isinstance(study, Mapping):
        return [path_word(study), *words], ""
    text = yaml.safe_dump(_plain("", study, folder), sort_keys=False, allow_unicode=True)
    return ["-", *words], text


def _list_item(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if "," in text else text


def _check_levels(vary: object) -> None:
    """The option --vary parts levels at every comma."""
    for key, levels in vary.items() if isinstance(vary, Mapping) else ():
        written = levels if isinstance(levels, list | tuple) and key not in KEYS_OF_PICTURES else ()
        if any(_is_list(level) or (isinstance(level, str) and "," in level) for level in written):
            raise Error(f"a level of {key} is a list or has a comma; put it in the study's vary")


def value_text(key: str, value: object, folder: Folder) -> str:
    plain = _plain(key, value, folder)
    return ",".join(map(_list_item, plain)) if isinstance(plain, list) else str(plain)


def check_settings(settings: object) -> None:
    """The program would read [1, 5] as 1,5 with a decimal comma."""
    for key, value in settings.items() if isinstance(settings, Mapping) else ():
        levels = value if isinstance(value, list | tuple | range | np.ndarray) else ()
        is_numbers = np.iterable(levels) and all(isinstance(level, Real) for level in levels)
        if is_numbers and len(levels) > 1 and key not in KEYS_WITHOUT_ARRAYS:
            raise Error(f"set gives {key} several numbers, but a key has one value at a time")


def option_words(options: Mapping[str, object], folder: Folder) -> list[str]:
    """True is a flag, a list repeats the option, and a mapping gives it for each KEY=VALUE."""
    check_settings(options.get("set"))
    words = []
    for key, value in options.items():
        name = f"--{key.replace('_', '-')}"
        if isinstance(value, bool | np.bool_) or value is None:
            words += [name] if value else []
        elif isinstance(value, Mapping):
            words += [
                f"{name}={inner}={value_text(inner, part, folder)}" for inner, part in value.items()
            ]
        elif _is_list(value) and key != "by":
            words += [f"{name}={value_text(key, part, folder)}" for part in value]
        else:
            words.append(f"{name}={value_text(key, value, folder)}")
    return words


def _file_word(key: str, file: Stored | pd.DataFrame, folder: Folder) -> str:
    if isinstance(file, xr.Dataset):
        return folder.store_dataset(file)
    return folder.store(key, file) if isinstance(file, pd.DataFrame) else path_word(file)


def file_words(key: str, files: object, folder: Folder) -> list[str]:
    """Paths, DataFrames and Datasets, alone or in a list."""
    words = [_file_word(key, file, folder) for file in listed(files)]
    if not words:
        raise Error("the list of files is empty")
    return words
