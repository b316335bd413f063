"""Test keys that share a training, tables of settings, and samples."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
import yaml
from driver import SMALL_COHORT, TINY_LETTERS, percept, refusal, run, study, table, write
from scipy.stats import qmc

CONTRASTS = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]
SAMPLE = {"bp_rate": {"from": 0.1, "to": 3, "scale": "log"}, "hidden_units": [4, 8, 16]}


def trainings(results: xr.Dataset) -> int:
    return yaml.safe_load(results.attrs["last_job"])["trainings"]


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("settings", "key", "levels", "variable", "ranks"),
    [
        (TINY_LETTERS, "test_contrast", CONTRASTS, "rt", 1),
        (TINY_LETTERS, "test_contrast", CONTRASTS, "rt", 3),
        (SMALL_COHORT | {"runs": 1}, "test_noise", [0.5, 0, 0.2], "active_count", 2),
    ],
)
def test_a_level_is_the_same_beside_others_alone_and_from_the_saved_model(
    settings: dict[str, object], key: str, levels: list[float], variable: str, ranks: int
) -> None:
    together = run(settings | {"vary": {key: levels}}, "--save-model", "m{run}.nc", ranks=ranks)
    assert trainings(together) == settings["runs"]
    rows = table("export", "out.nc", variable)
    assert rows.groupby(key)[variable].sum().nunique() > 1
    models = sorted(Path().glob("m?.nc"))
    for level in levels[::2]:
        run(settings | {key: level}, output="alone.nc", ranks=ranks)
        alone = table("export", "alone.nc", variable)
        np.testing.assert_array_equal(rows[rows[key] == level][variable], alone[variable])
        saved = table(
            "decode",
            *models,
            "--variable",
            variable,
            "--set",
            f"{key}={level}",
            "--csv",
            ranks=ranks,
        )
        pd.testing.assert_frame_equal(saved.drop(columns="model"), alone)


@pytest.mark.sanitized
def test_shards_plans_and_growth_keep_a_training_whole() -> None:
    settings = TINY_LETTERS | {"runs": 4, "vary": {"test_contrast": CONTRASTS, "shift": [1, 2]}}
    assert "trainings: 8\n" in percept("plan", study(settings)).stdout
    parts = [run(settings, "--shard", f"{part}/3", output=f"p{part}.nc") for part in range(3)]
    assert sum(map(trainings, parts)) == 8
    percept("merge", "p0.nc", "p1.nc", "p2.nc", "-o", "out.nc")
    more = ("--vary", "test_contrast=" + ",".join(map(str, [0.1, *CONTRASTS, 0.2])))
    assert "Running 16 of 80" in percept("run", "study.yaml", "-o", "out.nc", *more, ranks=2).stderr
    assert trainings(xr.load_dataset("out.nc")) == 8
    xr.testing.assert_equal(xr.load_dataset("out.nc"), run(settings, *more, output="whole.nc"))


def test_trials_come_back_as_from_a_clean_file() -> None:
    words = write("words.txt", "NA n a\nno n o\n")
    trials = write("t.csv", 'word;soa;code;pair\n"NA";0,50;007;a,b\nno;1.200,5;08;NA\n')
    settings = SMALL_COHORT | {"lexicon": str(words), "trials": str(trials)}
    run(settings)
    rows = list(csv.DictReader(percept("export", "out.nc", "trials").stdout.splitlines()))
    assert [[row[name] for name in ("word", "soa", "code", "pair")] for row in rows] == [
        ["NA", "0,50", "007", "a,b"],
        ["no", "1.200,5", "08", "NA"],
    ]
    write("t.csv", "word,soa,soa\nno,1,2\n")
    assert "two columns are called 'soa'" in refusal("run", "out.yaml", "-o", "other.nc")


def test_decode_changes_only_test_keys_and_checks_the_inputs() -> None:
    run(SMALL_COHORT | {"lexicon": str(write("words.txt", "cat\ndog\n"))}, "--save-model", "m.nc")
    again = ("decode", "m.nc", "--variable", "word_accuracy", "--csv")
    assert "field_size is not a test key" in refusal(*again, "--set", "field_size=8")
    assert "--image has no effect on m.nc" in refusal("decode", "m.nc", "--image", "a.png")
    Path("words.txt").rename("moved.txt")
    assert table(*again, "--set", "lexicon=moved.txt").word_accuracy[0] == 1
    write("words.txt", "cat\ndot\n")
    assert "words.txt is not the one" in refusal(*again)


@pytest.mark.sanitized
def test_a_table_of_settings_is_crossed_with_vary_and_grows() -> None:
    write("in/chosen.csv", "Hidden units;bp_rate;architecture;Notes\n8;0,5;bp;x\n\n16;;rbm_bp\n")
    settings = TINY_LETTERS | {"settings": "chosen.csv", "vary": {"shift": [1, 2]}}
    results = run(settings, output="in/out.nc", ranks=2)
    assert results.rt.dims == ("setting", "shift", "run", "letter")
    assert list(results.rt.bp_rate.values) == ["0.5", "auto"]
    alone = run(
        TINY_LETTERS | {"hidden_units": 16, "architecture": "rbm_bp", "shift": 2}, output="alone.nc"
    )
    np.testing.assert_array_equal(results.rt.sel(setting=1, shift=2), alone.rt)
    write("in/chosen.csv", "hidden_units,bp_rate,architecture\n4,1,bp\n16,auto,rbm_bp\n8,0.5,bp\n")
    assert "Running 6 of 18" in percept("run", "in/out.yaml", "-o", "in/out.nc").stderr
    rows = table("export", "in/out.nc", "rt")
    assert list(rows)[:5] == ["setting", "architecture", "hidden_units", "bp_rate", "shift"]
    np.testing.assert_array_equal(
        rows.query("setting == 2").rt, results.rt.sel(setting=0).values.ravel()
    )
    xr.load_dataset("in/out.nc").sortby("hidden_units").to_netcdf("sorted.nc")
    pd.testing.assert_frame_equal(table("export", "sorted.nc", "rt"), rows)
    write("in/chosen.csv", "hidden_units,bp_rate,architecture\n4,0.5,bp\n16,auto,rbm_bp\n8,1,bp\n")
    assert "hidden_units=4, bp_rate=1, shift=1 is now missing" in refusal(
        "run", "in/out.yaml", "-o", "in/out.nc"
    )


def test_a_sample_is_sobol_and_raising_it_keeps_the_earlier_settings() -> None:
    settings = TINY_LETTERS | {"runs": 1, "presentations": 100, "samples": 7, "sample": SAMPLE}
    run(settings)
    said = percept("run", "out.yaml", "-o", "out.nc", "--set", "samples=31").stderr
    assert "Running 24 of 31" in said
    results, points = xr.load_dataset("out.nc"), qmc.Sobol(2, scramble=False).random(32)[1:]
    np.testing.assert_allclose(results.bp_rate, 0.1 * 30 ** points[:, 0], rtol=5e-4)
    np.testing.assert_array_equal(
        results.hidden_units, np.array([4, 8, 16])[(3 * points[:, 1]).astype(int)]
    )
    fixed = run(settings, "--set", "bp_rate=1", output="fixed.nc")
    assert sorted(fixed.hidden_units.values) == [4, 8, 16]


@pytest.mark.parametrize(
    ("design", "rows", "cause"),
    [
        ({}, "hiden_units\n8\n", "did you mean 'hidden_units'"),
        ({}, "hidden_units\n8\nmany\n", "chosen.csv:3: hidden_units must be"),
        ({}, "hidden_units,shift\n8,1\n8,1.0\n", "chosen.csv:3: setting 1 repeats"),
        ({}, "hidden_units,shift\n8,\n8,NA\n", "chosen.csv:3: setting 1 repeats"),
        ({}, "bp_rate\n5%\n", "chosen.csv:2: bp_rate must be"),
        ({}, "presentations;shift\n20.000;1\n", "chosen.csv:2: presentations is '20.000'"),
        ({}, "presentations\tshift\n20,000\t1\n", "chosen.csv:2: presentations is '20,000'"),
        ({}, "runs\n8\n", "runs cannot be varied"),
        ({"vary": {"shift": [1, 2]}}, "shift\n3\n", "the settings give it too"),
        ({"sample": SAMPLE}, "shift\n3\n", "either settings or a sample"),
        ({"samples": 5}, "shift\n3\n", "no 'sample'"),
        ({"sample": {"bp_rate": {"from": 0, "to": 1, "scale": "log"}}}, "", "start above 0"),
        ({"sample": {"bp_rate": {"from": 1, "until": 2}}}, "", "here is 'until'"),
        ({"sample": {"shift": {"from": 1, "to": 99}}}, "", "shift must be a whole number"),
    ],
)
def test_a_bad_design_is_named(design: dict[str, object], rows: str, cause: str) -> None:
    settings = TINY_LETTERS | {"settings": str(write("chosen.csv", rows))} | design
    assert cause in refusal("run", study(settings), "-o", "out.nc")
    assert not list(Path().glob("out.nc*"))
