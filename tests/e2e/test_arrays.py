"""However an array's parts were killed, skipped or grown, running each once more completes it."""

import random
from pathlib import Path

import pytest
import xarray as xr
import yaml
from driver import PERCEPT, execute, failing, study

PROGRAM = PERCEPT.parent / "tests" / "percept_with_tally"
SAVE = ("--save-model", "models/{cell}-{run}.nc")


def grow(settings: dict[str, object], draw: random.Random) -> None:
    settings["runs"] += draw.randrange(2)
    levels = settings["vary"][draw.choice(["looks", "haze"])]
    levels.insert(draw.randrange(len(levels) + 1), max(levels) + draw.randint(1, 20))


def kill_while_running(words: list[object], output: str, draw: random.Random) -> None:
    """Leaves the journal as a kill would: cut anywhere in the records that this job added."""
    words = [word for word in words if word not in SAVE]
    journal = Path(f"{output}.journal")
    execute([*words, "--max-time", 1e-9], status=75)
    begun = journal.stat().st_size
    execute(words, env=failing("write", f"{output}.partial"), status=1)
    journal.write_bytes(journal.read_bytes()[: draw.randint(begun, journal.stat().st_size)])


@pytest.mark.parametrize("seed", range(8))
def test_any_history_merges_into_what_one_job_gives(seed: int) -> None:
    draw = random.Random(seed)
    count = draw.randint(2, 4)
    # Parts that are named by letters cannot find each other.
    numbered = seed % 4 > 0
    parts = [f"part-{part if numbered else 'abcd'[part]}.nc" for part in range(count)]
    jobs = [
        [PROGRAM, "run", "study.yaml", "-o", parts[part], "--shard", f"{part}/{count}"]
        + list(SAVE if numbered else ())
        for part in range(count)
    ]
    settings = {"model": "tally", "runs": count, "vary": {"looks": [5, 9], "haze": [0]}}
    for _ in range(2):
        study(settings)
        for part in draw.sample(range(count), count):
            fate = draw.choice(["finished", "killed", "unstarted"])
            if fate == "finished":
                execute(jobs[part])
            elif fate == "killed":
                kill_while_running(jobs[part], parts[part], draw)
        grow(settings, draw)
    study(settings)
    for part in draw.sample(range(count), count):
        execute(jobs[part])
    execute([PROGRAM, "merge", *parts, "-o", "out.nc"])
    execute([PROGRAM, "run", "study.yaml", "-o", "whole.nc"])
    merged = xr.load_dataset("out.nc")
    xr.testing.assert_equal(merged, xr.load_dataset("whole.nc"))
    assert "already complete" in execute(jobs[0]).stderr
    if not numbered:
        return
    models = [xr.load_dataset(path) for path in Path("models").iterdir()]
    cells = [yaml.safe_load(model.attrs["study"]) for model in models]
    saved = [
        (c["looks"], c["haze"], int(m.attrs["run"])) for c, m in zip(cells, models, strict=True)
    ]
    assert sorted(saved) == sorted(merged.error.to_series().index)


def test_only_true_siblings_spare_a_part_any_run() -> None:
    """Beside it lie a damaged file, another study's part, and a whole study."""
    job = [PROGRAM, "run", study({"model": "tally", "runs": 8}), "-o"]
    Path("p1.nc").write_bytes(b"\x89HDF damaged")
    execute([*job, "p2.nc", "--shard", "2/4", "--set", "looks=3"])
    execute([*job, "p3.nc"])
    assert "Running 2 of 2" in execute([*job, "p0.nc", "--shard", "0/4"]).stderr
