"""A model that is one folder and one line in the registry works with every command."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from driver import PERCEPT, ROOT, execute, study, write

PROGRAM = PERCEPT.parent / "tests" / "percept_with_tally"


def tally(*words: object) -> str:
    return execute([PROGRAM, *words]).stdout


def rows(*words: object) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(tally(*words)), float_precision="round_trip")


def test_every_command_works_on_it() -> None:
    write("items.csv", "item,response,note\nelk,yes,=1+1\nAnt,no,\n")
    settings = {"model": "tally", "runs": 5, "trials": "items.csv", "vary": {"haze": [0, 9]}}
    assert "trainings: 5" in tally("plan", study(settings))
    execute(
        [
            "mpirun",
            "-n",
            2,
            PROGRAM,
            "run",
            "study.yaml",
            "-o",
            "out.nc",
            "--save-model",
            "m{run}.nc",
        ]
    )
    results = xr.load_dataset("out.nc")
    np.testing.assert_allclose(rows("summary", "out.nc", "--csv").error, results.error.mean("run"))
    np.testing.assert_array_equal(
        rows("export", "out.nc", "size")["size"], results["size"].values.ravel()
    )
    pairs = np.triu_indices(5, 1)
    np.testing.assert_allclose(
        rows("correlate", "out.nc", "--csv").internal_correlation,
        [np.corrcoef(cell)[pairs].mean() for cell in results["size"].values],
    )

    trials = rows("export", "out.nc", "trials")
    assert list(trials) == ["haze", "run", "trial", "response", "item", "response_given", "note"]
    assert list(trials.iloc[0, -3:]) == ["elk", "yes", "'=1+1"]
    np.testing.assert_array_equal(
        trials.response, results["size"].sel(item=["elk", "ant"]).values.ravel()
    )
    decoded = rows(
        "decode", *sorted(Path().glob("m?.nc")), "--trials", "items.csv", "--set", "haze=9", "--csv"
    )
    pd.testing.assert_frame_equal(
        decoded.iloc[:, 1:], trials[trials.haze == 9].iloc[:, 1:].reset_index(drop=True)
    )

    execute(
        [ROOT / "postproc" / "percept-report", "out.nc", "-o", "out.html"],
        env={"PERCEPT": str(PROGRAM)},
    )
    assert f"{float(results.error.sel(haze=9).mean()):.3f}" in Path("out.html").read_text()
    assert "haze" in tally("help", "tally")
    assert "model: tally" in tally("init", "tally")


def test_only_the_registry_names_a_model() -> None:
    for source in (ROOT / "src").rglob("*.[ch]"):
        if (
            source.relative_to(ROOT / "src").parts[0] in ("letters", "cohort")
            or source.name == "registry.c"
        ):
            continue
        named = re.findall(r'"(?:letters|cohort)/|(?:LETTERS|COHORT)_[A-Z]+', source.read_text())
        assert not named, source
