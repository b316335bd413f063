"""Reading results and testing saved models."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
import xarray as xr
import yaml

from . import program, tables
from .arguments import (
    Folder,
    Stored,
    Table,
    file_words,
    listed,
    one_table,
    option_words,
    temporary_folder,
    value_text,
)
from .program import Error, PathLike
from .threads import sole_use_of_libraries

if TYPE_CHECKING:
    from .reports.page import Report


def _csv(
    command: str,
    files: object,
    options: Mapping[str, object],
    quiet: bool,
    ranks: int = 1,
    encoding: object = None,
) -> str:
    """`encoding` is the one in which the program will read the tables among the options."""
    with temporary_folder() as folder:
        words = file_words("runs", files, Folder(folder.path, options.get("runs_encoding")))
        words += option_words(options, Folder(folder.path, encoding))
        return _call(folder, quiet, command, *words, "--csv", ranks=ranks)


def _call(folder: Folder, quiet: bool, *words: str, ranks: int = 1) -> str:
    output = program.call(*words, ranks=ranks)
    program.pass_on(folder.named_by_argument(output.notes), quiet)
    return output.text.replace(f"{folder.path}/", "")


def load(path: PathLike) -> xr.Dataset:
    """Reads a finished result, a model, a trace or a matrix into memory, and closes the file."""
    word = program.path_word(path)
    try:
        with sole_use_of_libraries():
            return xr.load_dataset(
                word, engine="netcdf4", decode_times=False, decode_timedelta=False
            )
    except OSError as error:
        raise Error(f"{path}: cannot read: {error.strerror}") from None


def summary(
    results: Stored,
    *,
    all: bool = False,
    steps: bool = False,
    by: str | Sequence[str] | None = None,
    contrasts: Table | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """A row for each cell: each measure's mean over runs, and its 95% interval.

    Args:
        results: A Dataset, or a result file, whose study may still be running.
        all: Every measure, not only the main ones.
        steps: In their place, the time course: a row for each cell, role and position.
        by: Columns of the trials. Their means are given for each of these columns' values or,
            with `steps`, their time course.
        contrasts: A table of differences between conditions of the trials, to give in their place.
        quiet: Show only warnings.
    """
    options = {"all": all, "steps": steps, "by": by, "contrasts": one_table("contrasts", contrasts)}
    return tables.from_csv(_csv("summary", [results], options, quiet))


def export(results: Stored, variable: str) -> pd.DataFrame:
    """One variable as a tidy table, with a column for each factor and for the run.

    Args:
        results: As for `summary`.
        variable: One that `percept help MODEL` lists; or "trials", for a row for each trial of each
            run; or "steps", for a row for each phone and named word of those.
    """
    with temporary_folder() as folder:
        words = file_words("runs", [results], folder)
        return tables.from_csv(_call(folder, False, "export", *words, variable))


def _people(human: Table | None, matrices: Table | Iterable[Table] | None) -> dict[str, object]:
    return {
        "human": one_table("human", human),
        "human_matrix": [one_table("human_matrix", matrix) for matrix in listed(matrices)],
    }


def correlate(
    results: Stored | pd.DataFrame | Iterable[Stored | pd.DataFrame],
    *,
    human: Table | None = None,
    human_matrix: Table | Iterable[Table] | None = None,
    table: str | None = None,
    measure: str | None = None,
    transform: str | None = None,
    cross_validate: int | None = None,
    ranks: int = 1,
    quiet: bool = False,
    **options: object,
) -> pd.DataFrame:
    """Correlates runs with each other and with human data.

    Args:
        results: One or more result files or Datasets, or tables of runs such as `export` gives.
        human: People's times for letters or words, as means or trials.
        human_matrix: One or more matrices of people's confusions or dissimilarities. A DataFrame
            has the letters shown as its index.
        table: The table to return, such as "cells", "items", "between" or "variance". By default
            it is the one that the other arguments ask for.
        measure: A result for each run and item, in place of the model's usual one.
        transform: "log" or "rank", applied to each run's values first.
        cross_validate: Choose the best cell on some items and fit it on the others, in so many
            folds.
        ranks: How many processes share the pairs of runs.
        quiet: Show only warnings, and not how the tables were read.
        options: Other options of `percept correlate`, such as `time_column="RT"`,
            `covariate=["duration", "length"]` or `where={"task": "naming"}`.
    """
    named = _people(human, human_matrix) | {
        "table": table,
        "measure": measure,
        "transform": transform,
        "cross_validate": cross_validate,
    }
    text = _csv("correlate", results, named | options, quiet, ranks, options.get("encoding"))
    return tables.from_csv(text)


def decode(
    models: Stored | Iterable[Stored],
    *,
    trials: Table | None = None,
    steps: bool = False,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    quiet: bool = False,
    **options: object,
) -> pd.DataFrame:
    """Tests saved models on new input.

    Args:
        models: One or more files that `run` saved with `save_model`, or Datasets of them.
        trials: A table of stimuli, or a folder of images. Letters need the columns `item` and
            `image`; words need `word`, `phones` or `audio`. Paths start from the working
            directory. Other columns are carried along. `image`, `audio` and `masker` may hold
            arrays, and sound then needs a column `rate`.
        steps: Return a row for each phone and named word, not one for each trial.
        seed: For the random draws of the test.
        set: Test keys to change, such as {"test_blur": 2} or {"trial_roles": ["rhyme"]}.
        quiet: Show only warnings.
        options: Other options of `percept decode`, such as `phones="K AE T"` or `image="A.png"`.
    """
    trials = one_table("trials", trials)
    named = {"trials": trials, "steps": steps, "seed": seed, "set": set}
    models, changed = listed(models), set or {}
    encoding = changed.get("encoding")
    has_frame = any(isinstance(table, pd.DataFrame) for table in (trials, *changed.values()))
    if has_frame and models and not encoding:
        encoding = _encoding_of_model(models[0])
    with temporary_folder() as folder:
        inputs = Folder(folder.path, encoding)
        words = [*file_words("runs", models, folder), *option_words(named | options, inputs)]
        text = _call(folder, quiet, "decode", *words, "--csv")
    has_own_columns = options.get("variable") in (None, "trials", "steps", "scores")
    if isinstance(trials, pd.DataFrame) and has_own_columns:
        return tables.from_csv_of_trials(text, tables.columns_of(trials), inputs.arrays)
    return tables.from_csv(text)


def _encoding_of_model(model: Stored) -> object:
    """A model reads tables in the encoding of its study."""
    if isinstance(model, xr.Dataset):
        return yaml.safe_load(model.attrs.get("study", "{}")).get("encoding")
    # If the file is no model, the program says so.
    path = program.path_word(model)
    with (
        contextlib.suppress(OSError),
        sole_use_of_libraries(),
        xr.open_dataset(path, engine="netcdf4") as opened,
    ):
        return _encoding_of_model(opened)
    return None


def report(
    results: Stored | Iterable[Stored],
    output: PathLike | None = None,
    *,
    human: Table | None = None,
    human_matrix: Table | Iterable[Table] | None = None,
    figures: str | Sequence[str] = (),
    tables: str | Sequence[str] = (),
    cell: Mapping[str, object] | None = None,
    steps_by: str | None = None,
    one_column: bool = False,
    overwrite: bool = False,
    **options: object,
) -> "Report":
    """The report of `percept-report`, as a mapping from names to Figures and DataFrames.

    Args:
        results: One or more finished result files, or Datasets.
        output: Where to write the HTML page, if anywhere.
        human: As for `correlate`, and so is `human_matrix`.
        figures: Also write each figure beside the page as "pdf", "svg" or "png".
        tables: Also write each table as "csv" or "latex".
        cell: Draw only cells with these levels, in figures that have a panel for each.
        steps_by: A column of the trials, with a time course for each of its values.
        one_column: Fit every figure into a journal's column of 86 mm.
        overwrite: Replace an existing page.
        options: Other options of `correlate`, such as `transform`.
    """
    # Imported late, since matplotlib is slow to load.
    with sole_use_of_libraries():
        from .reports import build
        from .reports.source import Request

    with temporary_folder() as folder:
        paths = [Path(word) for word in file_words("results", results, folder)]
        kinds = listed(figures), listed(tables)
        target = build.Target(Path(output), *kinds, overwrite) if output else None
        if target:
            target.check(paths)
        named = _people(human, human_matrix) | options
        words = option_words(named, Folder(folder.path, options.get("encoding")))
        wanted = {key: value_text(key, level, folder) for key, level in (cell or {}).items()}
        with sole_use_of_libraries():
            made = build.make(paths, Request(words, wanted, steps_by), one_column)
            if target:
                target.write(made, paths)
    return made
