"""Which cells `correlate` takes, and which table it prints first. Human data here are synthetic."""

import string
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import SMALL_LETTERS, percept, refusal, run, table

LETTERS = list(string.ascii_uppercase)


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder, random = tmp_path_factory.mktemp("choices"), np.random.default_rng(1)
    vary = {"frequency": ["none", "log"], "test_contrast": [0.7, 1]}
    run(SMALL_LETTERS | {"vary": vary}, output=folder / "out.nc")
    times = pd.DataFrame({"letter": LETTERS, "rt": random.normal(500, 20, 26)})
    times.to_csv(folder / "times.csv", index=False)
    counts = random.integers(0, 9, (26, 26))
    pd.DataFrame(counts + 60 * np.eye(26), LETTERS, LETTERS).to_csv(folder / "confusions.csv")
    distances = (counts + counts.T + 1) * (1 - np.eye(26))
    pd.DataFrame(distances, LETTERS, LETTERS).to_csv(folder / "distances.csv")
    return folder


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ("", "Agreement between runs"),
        ("--human times.csv", "The mean over runs against human times"),
        ("--human times.csv --table cells", "The mean over runs against human times"),
        ("--human times.csv --matrix m.nc", "The mean over runs against human times"),
        ("--human times.csv --cross-validate 3", "The best cell for each fit"),
        ("--human-matrix confusions.csv", "Forced-choice confusions"),
        ("--human-matrix distances.csv", "Distances against human dissimilarities"),
        ("--matrix m.nc", "Leading components"),
    ],
)
def test_what_was_asked_for_is_printed_first(folder: Path, options: str, first: str) -> None:
    words = [folder / word if word.endswith(".csv") else word for word in options.split()]
    printed = percept("correlate", folder / "out.nc", *words).stdout
    assert printed.startswith(first)
    assert printed.count("Agreement between runs") == 1
    assert printed.count("Leading components") == ("--matrix" in words)
    assert "\n\n\n" not in printed


def test_csv_keeps_agreement_before_the_fits(folder: Path) -> None:
    cells = table("correlate", folder / "out.nc", "--human", folder / "times.csv", "--csv")
    assert list(cells)[2:4] == ["runs", "internal_correlation"]


def test_chosen_cells_have_the_numbers_that_they_have_among_all(folder: Path) -> None:
    whole = ["correlate", folder / "out.nc", "--table", "letters", "--csv"]
    expected = table(*whole, "--matrix", "all.nc").query("test_contrast == 0.7")
    chosen = table(*whole, "--cell", "test_contrast=0.70", "--matrix", "some.nc", ranks=2)
    pd.testing.assert_frame_equal(chosen, expected.reset_index(drop=True))
    every = xr.load_dataset("all.nc")
    kept = (every.level_of_test_contrast == "0.7").values
    some = xr.load_dataset("some.nc").correlation
    np.testing.assert_allclose(some, every.correlation.values[kept][:, kept])


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ("frequency", "takes KEY=LEVEL"),
        ("blur=1", "the factors are frequency, test_contrast"),
        ("frequency=raw", "no cell is left by --cell frequency=raw"),
    ],
)
def test_a_choice_of_no_cell_is_refused(folder: Path, choice: str, cause: str) -> None:
    assert cause in refusal("correlate", folder / "out.nc", "--cell", choice)
