"""The C library, as another MPI program uses it."""

import re
from pathlib import Path

import xarray as xr
import yaml
from driver import PERCEPT, ROOT, SMALL_COHORT, execute, percept, run, write


def test_a_host_runs_and_tests_networks_on_its_own_communicators() -> None:
    settings = SMALL_COHORT | {"vary": {"test_noise": [0, 0.5]}}
    write("trials.csv", "word,note\ncat,first\n")
    execute(
        ["mpirun", "-n", 3, PERCEPT.parent / "tests" / "library_host", yaml.safe_dump(settings)]
    )
    for half in range(2):
        results, lines = (
            xr.load_dataset(f"half{half}.nc"),
            Path(f"half{half}.txt").read_text().splitlines(),
        )
        xr.testing.assert_equal(results.word, run(settings | {"seed": half + 1}).word)
        for name, variable in results.data_vars.items():
            assert (
                " ".join([name, *(f"{axis}={size}" for axis, size in variable.sizes.items())])
                in lines
            )
        assert "levels 0 0.5" in lines
        assert f"words {results.word.values[0]} {results.word.size}" in lines
        row = percept(
            "decode", f"model{half}.nc", "--trials", "trials.csv", "--csv"
        ).stdout.splitlines()[1]
        assert lines.count(row) == 4


def test_the_program_goes_through_the_public_interface() -> None:
    for source in (ROOT / "src" / "cli").iterdir():
        used = set(re.findall(r'#include "(\w+)/', source.read_text()))
        # process.c makes the choices that the library leaves to a host, such as BLAS threads.
        assert used <= {"cli", "percept", "base", *["linalg"] * (source.name == "process.c")}, (
            source
        )
