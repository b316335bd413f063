"""A study that is changed, grown or resumed gives what a fresh one would, or is refused."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import xarray as xr
import yaml
from driver import (
    SMALL_COHORT,
    SYNTHETIC,
    TINY_LETTERS,
    failing,
    percept,
    refusal,
    run,
    study,
    table,
    write,
)

JOB = ("run", "study.yaml", "-o", "out.nc")


def stored_keys(path: str) -> dict[str, object]:
    return yaml.safe_load(xr.load_dataset(path).attrs["study"])


def assert_equals_a_fresh_run(path: str) -> None:
    stored = xr.load_dataset(path)
    percept("run", write("same.yaml", stored.attrs["study"]), "-o", "fresh.nc", "--overwrite")
    fresh = xr.load_dataset("fresh.nc")
    names = [name for name in ("rt", "boundary_detection", "word_accuracy") if name in fresh]
    xr.testing.assert_equal(stored[names], fresh[names])


@pytest.fixture
def _released_files(_in_an_empty_folder: None) -> None:
    for folder in ("format-1", "unfinished"):
        shutil.copytree(SYNTHETIC / folder, ".", dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("stated", "words"),
    [
        ({"lesion": 0.5}, ()),
        ({}, ("--set", "lesion=0.5")),
        ({"vary": {"lesion": [0.5]}}, ()),
        ({"settings": {"lesion": [0.5]}}, ()),
    ],
)
def test_a_key_that_is_no_longer_stated_is_a_change(
    stated: dict[str, object], words: tuple[str, ...]
) -> None:
    run(TINY_LETTERS | stated, *words)
    study(TINY_LETTERS)
    assert "lesion was 0.5 and is now 0, its default" in refusal(*JOB)


def test_journals_and_merged_results_know_what_was_stated() -> None:
    lesioned = ("run", study(TINY_LETTERS), "--set", "lesion=0.5", "-o")
    percept(*lesioned, "out.nc", env=failing("write", "out.nc.partial"), status=1)
    assert "lesion was 0.5" in refusal(*JOB)
    percept(*lesioned, "part.nc", "--shard", "0/1")
    percept("merge", "part.nc", "-o", "out.nc")
    assert "lesion was 0.5" in refusal(*JOB)


@pytest.mark.usefixtures("_released_files")
@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
def test_a_released_file_stated_what_was_not_its_default(release: str) -> None:
    settings = yaml.safe_load(Path(f"array-{release}.yaml").read_text())
    del settings["hidden_units"]
    job = ("run", study(settings), "-o", f"{release}-part-0.nc", "--shard", "0/3")
    assert "hidden_units was 4" in refusal(*job)


@pytest.mark.usefixtures("_released_files")
def test_the_defaults_of_1_0_0_stay_however_often_its_study_grows() -> None:
    for runs in (3, 4):
        said = percept("run", "letters.yaml", "-o", "letters.nc", "--set", f"runs={runs}").stderr
        assert "was made with 'letter_size: 0.85'" in said
        assert stored_keys("letters.nc")["deadline"] == "none"


@pytest.mark.usefixtures("_released_files")
@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0)])
def test_a_released_array_with_an_unstarted_part_finishes(
    release: str, order: tuple[int, ...]
) -> None:
    parts = [f"{release}-part-{part}.nc" for part in range(3)]
    for part in order:
        percept("run", f"array-{release}.yaml", "-o", parts[part], "--shard", f"{part}/3")
    assert sum(int(xr.load_dataset(part).finished.sum()) for part in parts) == 12
    percept("merge", *parts, "-o", "out.nc")
    assert_equals_a_fresh_run("out.nc")


@pytest.mark.usefixtures("_released_files")
def test_a_part_that_is_made_anew_joins_its_released_array() -> None:
    """Keys have been added since, but none that matters to this study."""
    parts = [f"1.1.0-part-{part}.nc" for part in range(3)]
    for part, anew in enumerate([(), (), ("--overwrite",)]):
        percept("run", "array-1.1.0.yaml", "-o", parts[part], "--shard", f"{part}/3", *anew)
    percept("merge", *parts, "-o", "out.nc")
    assert_equals_a_fresh_run("out.nc")


@pytest.mark.usefixtures("_released_files")
@pytest.mark.parametrize("output", ["cohort.nc", "mixed.nc"])
def test_margin_runs_and_models_of_1_0_0_are_computed_again(output: str) -> None:
    shutil.copy("cohort-model.nc", "m0.nc")
    job = ("run", "cohort.yaml", "--set", "runs=4", "--save-model")
    percept(*job, "m{run}.nc", "-o", output)
    assert "1.0.0" not in xr.load_dataset(output).attrs["builds"]
    assert Path("m0.nc.revision-1").read_bytes() == Path("cohort-model.nc").read_bytes()
    percept(
        "run",
        write("same.yaml", xr.load_dataset(output).attrs["study"]),
        "-o",
        "fresh.nc",
        "--save-model",
        "f{run}.nc",
    )
    xr.testing.assert_equal(xr.load_dataset("m0.nc"), xr.load_dataset("f0.nc"))


@pytest.mark.usefixtures("_released_files")
def test_an_old_model_is_not_kept_for_a_run_that_was_computed_again() -> None:
    job = ("run", "cohort.yaml", "-o", "cohort.nc", "--set", "runs=3")
    percept(*job)
    shutil.copy("cohort-model.nc", "m0.nc")
    percept(*job, "--save-model", "m{run}.nc")
    assert xr.load_dataset("m0.nc").attrs["revision"] == xr.load_dataset("m1.nc").attrs["revision"]
    said = percept("decode", "m0.nc", "cohort-model.nc", "--variable", "word_accuracy").stderr
    assert "different revisions" in said


@pytest.mark.parametrize("runs_before", [1, 3])
@pytest.mark.parametrize("ranks", [1, 2])
def test_another_jobs_models_are_never_adopted(runs_before: int, ranks: int) -> None:
    """The other job's test keys are even those of one of our cells."""
    save = ("--save-model", "m{run}.nc")
    run(TINY_LETTERS | {"lesion": 0.5}, *save, output="lesioned.nc")
    settings = TINY_LETTERS | {"vary": {"lesion": [0, 0.5]}}
    run(settings | {"runs": runs_before})
    percept("run", study(settings), "-o", "out.nc", *save, ranks=ranks)
    decoded = table("decode", "m0.nc", "m1.nc", "m2.nc", "--variable", "accuracy", "--csv")
    assert list(decoded.accuracy) == list(xr.load_dataset("out.nc").accuracy.sel(lesion=0).values)
    assert "already complete" in percept(*JOB, *save).stderr


def test_every_model_has_the_test_keys_of_the_oldest_cell() -> None:
    study(TINY_LETTERS)
    save = ("--save-model", "models/of/{run}/m.nc")
    percept(*JOB, *save, "--vary", "lesion=0.1,0.2")
    percept(*JOB, *save, "--vary", "lesion=0,0.1,0.2", "--set", "runs=4")
    assert [stored_keys(f"models/of/{run}/m.nc")["lesion"] for run in range(4)] == [0.1] * 4


def test_raising_detail_runs_computes_what_is_lacking() -> None:
    settings = TINY_LETTERS | {"runs": 4, "curve_points": 2, "vary": {"shift": [1, 2]}}
    save = ("--save-model", "m{cell}-{run}.nc")
    run(settings | {"detail_runs": 1}, *save)
    study(settings | {"detail_runs": 3})
    assert "Running 4 of 8" in percept(*JOB, *save).stderr
    whole = run(settings | {"detail_runs": 3}, output="whole.nc")
    xr.testing.assert_equal(xr.load_dataset("out.nc"), whole)
    curves = ["snapshots" in xr.load_dataset(f"m1-{run}.nc") for run in range(4)]
    assert curves == [True, True, True, False]
    assert "already complete" in percept(*JOB, *save).stderr
    assert "detail_runs was 3 and is now 2" in refusal(*JOB, "--set", "detail_runs=2")


def test_an_input_may_move_to_another_folder_but_not_change() -> None:
    write("old/t.csv", "word,note\ncat,x\n")
    run(SMALL_COHORT | {"trials": "old/t.csv"})
    Path("old").rename("new")
    study(SMALL_COHORT | {"trials": "new/t.csv", "runs": 2})
    assert "Running 1 of 2" in percept(*JOB).stderr
    grown = table("export", "out.nc", "trials")
    run(SMALL_COHORT | {"trials": "new/t.csv", "runs": 2}, output="whole.nc")
    pd.testing.assert_frame_equal(grown, table("export", "whole.nc", "trials"))
    write("new/t.csv", "word,note\nbat,x\n")
    assert "t.csv has changed" in refusal(*JOB)


def test_trials_that_are_now_counted_differently_are_not_mixed() -> None:
    write("t.csv", "word,note\ncat,x\nbat,y\n")
    stored = run(SMALL_COHORT | {"trials": "t.csv"})
    stored.assign(trial_table_rows=stored.trial_table_rows - 1).to_netcdf("edited.nc")
    message = refusal("run", "out.yaml", "-o", "edited.nc", "--set", "runs=2")
    assert "t.csv was read as 1 trials, and is now read as 2" in message
