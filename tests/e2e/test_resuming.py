"""Stopping, resuming, growing, sharding and merging."""

import os
import signal
from pathlib import Path

import faults
import pytest
import xarray as xr
from driver import (
    SMALL_COHORT,
    SMALL_LETTERS,
    command,
    execute,
    needs_root,
    percept,
    refusal,
    run,
    start,
    study,
    table,
    wait_until,
    write,
)

LONG = SMALL_LETTERS | {"runs": 24, "vary": {"presentations": [3000, 150000]}}


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory: pytest.TempPathFactory) -> xr.Dataset:
    return run(LONG, output=tmp_path_factory.mktemp("reference") / "out.nc", ranks=2)


def has_records(at_least: int = 20000) -> bool:
    return Path("out.nc.journal").exists() and Path("out.nc.journal").stat().st_size > at_least


def finished_runs() -> int:
    return table("summary", "out.nc", "--csv").runs.sum()


@pytest.mark.parametrize(
    ("stop", "ranks"), [(signal.SIGUSR1, 3), (signal.SIGTERM, 1), (signal.SIGINT, 1)]
)
def test_a_signal_stops_with_75_and_the_command_resumes(
    stop: int, ranks: int, uninterrupted: xr.Dataset
) -> None:
    job = start("run", study(LONG), "-o", "out.nc", ranks=ranks)
    wait_until(has_records)
    job.send_signal(stop)
    assert job.communicate()[1].count("percept: stopped by a signal") == 1
    assert job.returncode == 75
    done = finished_runs()
    assert f"unfinished: {done} of 48" in percept("summary", "out.nc").stderr
    assert (
        f"Running {48 - done} of 48" in percept("run", "study.yaml", "-o", "out.nc", ranks=2).stderr
    )
    xr.testing.assert_equal(xr.load_dataset("out.nc"), uninterrupted)
    assert "already complete" in percept("run", "study.yaml", "-o", "out.nc").stderr
    assert sorted(path.name for path in Path().iterdir()) == ["out.nc", "study.yaml"]


def test_max_time_interrupts_a_large_field() -> None:
    """Counted in processor time, which other work on the machine does not lengthen."""
    before = os.times().children_user
    large = study(SMALL_COHORT | {"field_size": 96})
    percept("run", large, "-o", "out.nc", "--max-time", 1, status=75)
    assert os.times().children_user - before < 4


def test_a_second_job_on_the_same_output_is_refused() -> None:
    job = start("run", study(LONG | {"runs": 5000}), "-o", "out.nc")
    try:
        wait_until(has_records)
        assert "another job" in refusal("run", "study.yaml", "-o", "out.nc", "--overwrite")
        assert finished_runs() > 0
    finally:
        job.kill()


@pytest.mark.parametrize("damage", ["cut", "flipped", "flipped manifest"])
def test_a_damaged_journal_loses_one_run_at_most(damage: str, uninterrupted: xr.Dataset) -> None:
    job = start("run", study(LONG), "-o", "out.nc")
    wait_until(lambda: has_records(40000))
    job.terminate()
    job.wait()
    done, data = finished_runs(), bytearray(Path("out.nc.journal").read_bytes())
    data[100 if "manifest" in damage else len(data) // 2] ^= damage != "cut"
    Path("out.nc.journal").write_bytes(data[:-9] if damage == "cut" else data)
    assert (
        f"Running {48 - done + ('manifest' not in damage)} of 48"
        in percept("run", "study.yaml", "-o", "out.nc", ranks=2).stderr
    )
    xr.testing.assert_equal(xr.load_dataset("out.nc"), uninterrupted)


@needs_root
@pytest.mark.parametrize(("size", "failing"), [("64k", "out.nc.journal"), ("560k", "out.nc")])
def test_a_full_disk_is_named_and_the_journal_resumes(
    size: str, failing: str, uninterrupted: xr.Dataset
) -> None:
    Path("disk").mkdir()
    script = f'mount -t tmpfs -o size={size} none disk; "$@"; status=$?; cp disk/* .; exit $status'
    done = execute(
        [
            "unshare",
            "--mount",
            "sh",
            "-c",
            script,
            "sh",
            *command("run", study(LONG), "-o", "disk/out.nc", ranks=2),
        ],
        status=1,
    )
    assert f"percept: disk/{failing}: cannot write: No space left on device" in done.stderr
    assert not Path("out.nc").exists()
    assert "Resuming" in percept("run", "study.yaml", "-o", "out.nc").stderr
    xr.testing.assert_equal(xr.load_dataset("out.nc"), uninterrupted)


def test_random_kills_lose_nothing() -> None:
    assert faults.survive(kills=10, seed=1).total() >= 10


@pytest.mark.sanitized
@pytest.mark.parametrize("model", ["letters", "cohort"])
def test_more_runs_and_levels_compute_only_what_is_new(model: str) -> None:
    small = (SMALL_LETTERS | {"curve_points": 2} if model == "letters" else SMALL_COHORT) | {
        "runs": 2
    }
    more = ("--set", "runs=3", "--vary", "seed=5,1")
    run(small)
    assert "Running 4 of 6" in percept("run", "out.yaml", "-o", "out.nc", *more).stderr
    whole = run(small, *more, output="whole.nc")
    measured = [name for name in whole if name.endswith(("_seconds", "_memory"))]
    xr.testing.assert_equal(
        xr.load_dataset("out.nc").drop_vars(measured), whole.drop_vars(measured)
    )
    assert "runs was 3 and is now 2" in refusal("run", "out.yaml", "-o", "out.nc")
    assert (
        "Running 6 of 6"
        in percept(
            "run", "out.yaml", "-o", "out.nc", *more, "--save-model", "m{cell}{run}.nc"
        ).stderr
    )
    assert (
        "already complete"
        in percept(
            "run", "out.yaml", "-o", "out.nc", *more, "--save-model", "m{cell}{run}.nc"
        ).stderr
    )


def test_a_changed_study_or_input_is_refused() -> None:
    run(SMALL_COHORT | {"lexicon": str(write("words.txt", "cat\ndog\n"))})
    before = Path("out.nc").read_bytes()
    assert "field_size was 16 and is now 20" in refusal(
        "run", "out.yaml", "-o", "out.nc", "--set", "field_size=20"
    )
    write("words.txt", "cat\ndot\n")
    assert "the input words.txt has changed" in refusal("run", "out.yaml", "-o", "out.nc")
    assert Path("out.nc").read_bytes() == before


def test_a_lexicon_run_keeps_its_finished_blocks() -> None:
    settings = {"model": "cohort", "lexicon_size": 9000, "field_size": 24}
    reference = run(settings, output="reference.nc", ranks=2)
    job = start("run", "reference.yaml", "-o", "out.nc", "--checkpoint-interval", 0)
    wait_until(lambda: any(path.stat().st_size > 5e6 for path in Path().glob("*.checkpoint-*")))
    job.kill()
    job.wait()
    log = percept("run", "reference.yaml", "-o", "out.nc", "-log_view", ranks=3).stdout
    resumed = xr.load_dataset("out.nc")
    assert 1000 < resumed.restored_words < 9000
    assert "\nWhiten " in log
    assert "\nGram " not in log
    names = ["word_accuracy", "active_count", "recognition_point", "first_error"]
    xr.testing.assert_equal(resumed[names], reference[names])
    assert not list(Path().glob("*.checkpoint-*"))


def test_shards_are_even_and_merge_into_the_whole(uninterrupted: xr.Dataset) -> None:
    for part in range(3):
        assert list(run(LONG, "--shard", f"{part}/3", output=f"{part}.nc").finished.sum("run")) == [
            8,
            8,
        ]
    run(LONG | {"seed": 2, "runs": 24}, "--shard", "2/30", output="foreign.nc")
    assert "missing parts: 1/3" in refusal("merge", "0.nc", "2.nc", "-o", "out.nc")
    assert "part 0/3 is duplicated" in refusal(
        "merge", "0.nc", "1.nc", "2.nc", "0.nc", "-o", "out.nc"
    )
    assert "foreign.nc belongs to another study than 0.nc: seed was 1" in refusal(
        "merge", "0.nc", "1.nc", "foreign.nc", "-o", "out.nc"
    )
    percept("merge", "2.nc", "0.nc", "1.nc", "-o", "out.nc")
    xr.testing.assert_equal(xr.load_dataset("out.nc"), uninterrupted)
    assert "already complete" in percept("run", "0.yaml", "-o", "out.nc").stderr
