"""Files that a release stored must open whole in every later one.

tests/data/format-N holds what the first release of each format version wrote. Never regenerate it.
"""

import ctypes
import shutil
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from driver import PERCEPT, SYNTHETIC, percept, refusal, table, write


@pytest.fixture(autouse=True, params=sorted(SYNTHETIC.glob("format-*")), ids=lambda path: path.name)
def _stored_files(request: pytest.FixtureRequest, _in_an_empty_folder: None) -> None:
    shutil.copytree(request.param, ".", dirs_exist_ok=True)


@pytest.mark.parametrize(("name", "variable"), [("letters.nc", "rt"), ("cohort.nc", "cohort_size")])
def test_results_open_and_grow(name: str, variable: str) -> None:
    stored = xr.load_dataset(name)[variable].values.ravel()
    np.testing.assert_array_equal(table("export", name, variable)[variable], stored)
    percept("run", name.replace(".nc", ".yaml"), "-o", name, "--set", "runs=3")
    np.testing.assert_array_equal(
        xr.load_dataset(name)[variable].values.ravel()[: len(stored)], stored
    )


def test_a_journal_resumes() -> None:
    assert "Resuming" in percept("run", "letters.yaml", "-o", "stopped.nc").stderr
    xr.testing.assert_equal(
        xr.load_dataset("stopped.nc").rt[0], xr.load_dataset("letters.nc").rt[0]
    )


def test_models_decode() -> None:
    assert list(table("decode", "cohort-model.nc", "--word", "cat", "--csv").cohort_size) == [
        2,
        2,
        1,
    ]
    assert (
        table("decode", "letter-model.nc", "--image", "images/I/1.png", "--csv").response[0] == "I"
    )


def test_trials_settings_and_a_graded_model_open_and_grow() -> None:
    if not Path("listener.nc").exists():
        pytest.skip("version 1 had none")
    stored = table("export", "listener.nc", "trials")
    np.testing.assert_allclose(stored.rt, xr.load_dataset("listener.nc").trial_rt)
    assert list(stored.condition) == ["clear", "blend"] * 4
    assert list(stored.confusion_rate) == [0.1] * 4 + [0.2] * 4
    heard = table("decode", "listener-model.nc", "--trials", "trials.csv", "--csv")
    np.testing.assert_allclose(heard.rt, stored.rt[:2], rtol=1e-4)
    np.testing.assert_allclose(heard.entropy, stored.entropy[:2], atol=1e-4)
    growth = percept("run", "listener.yaml", "-o", "listener.nc", "--set", "runs=2")
    assert "They are computed again" in growth.stderr
    assert list(table("export", "listener.nc", "trials").condition) == ["clear", "blend"] * 8
    (earlier,) = Path().glob("listener.nc.revision-*")
    assert list(table("export", earlier, "trials").rt) == list(stored.rt)


def test_stored_studies_keep_the_behaviour_that_they_had() -> None:
    before = xr.load_dataset("letters.nc")
    percept("run", "letters.yaml", "-o", "letters.nc", "--set", "runs=3")
    grown = xr.load_dataset("letters.nc")
    write("same.yaml", grown.attrs["study"])
    percept("run", "same.yaml", "-o", "fresh.nc")
    xr.testing.assert_equal(grown.rt, xr.load_dataset("fresh.nc").rt)
    first_build = grown.attrs["builds"].splitlines()[int(grown.run_build[0])]
    assert first_build == f"{before.attrs['version']} {before.attrs['commit']}"


def test_a_later_format_is_refused() -> None:
    xr.load_dataset("letters.nc").assign_attrs(format_version=999).to_netcdf("later.nc")
    assert "needs a newer percept" in refusal("summary", "later.nc")


def test_the_library_reads_results() -> None:
    library, results = ctypes.CDLL(str(PERCEPT.with_name("libpercept.so"))), ctypes.c_void_p()
    values, count = ctypes.POINTER(ctypes.c_double)(), ctypes.c_size_t()
    assert library.percept_results_open(b"absent.nc", ctypes.byref(results)) == 2
    assert library.percept_results_open(b"letters.nc", ctypes.byref(results)) == 0
    assert (
        library.percept_results_read(results, b"rt", ctypes.byref(values), ctypes.byref(count)) == 0
    )
    library.percept_results_destroy(ctypes.byref(results))
    assert not results
    np.testing.assert_array_equal(
        values[: count.value], xr.load_dataset("letters.nc").rt.values.ravel()
    )
