"""Nothing that is stored is lost, hidden, relabelled or mixed with other work."""

import errno
import os
import shutil
import signal
import time
from pathlib import Path

import faults
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import (
    SMALL_COHORT,
    TINY_LETTERS,
    command,
    execute,
    failing,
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

ENDLESS = TINY_LETTERS | {"runs": 10**5, "presentations": 20000}
STOPPED = 75


def runs_in(output: str | Path = "out.nc") -> int:
    return table("summary", output, "--csv").runs.sum()


def leave_journal(settings: dict[str, object], *more: object, output: str = "out.nc") -> None:
    """With every run, as a job does that cannot write its result."""
    env = failing("write", f"{output}.partial")
    percept("run", study(settings, "journal.yaml"), "-o", output, *more, env=env, status=1)


def leave_empty_journal(settings: dict[str, object], *more: object) -> None:
    percept(
        "run",
        study(settings, "journal.yaml"),
        "-o",
        "out.nc",
        "--max-time",
        1e-6,
        *more,
        status=STOPPED,
    )


def test_a_journal_gives_the_rows_that_its_result_will() -> None:
    """Each decoder lacks some columns of the other."""
    trials = write("t.csv", "word,rival\ncat,cap\nbat,\n")
    settings = SMALL_COHORT | {"runs": 2, "trials": str(trials), "trial_roles": ["rival"]}
    settings |= {"training_tokens": 16, "vary": {"decoder": ["softmax", "margin", "perceptron"]}}
    leave_journal(settings)
    variables = ("trials", "steps", "first_error", "intruders", "recognition_point", "cohort_size")
    commands = [["export", "out.nc", variable] for variable in variables]
    commands += [["summary", "out.nc", "--steps"], ["correlate", "out.nc", "--csv"]]
    early = [percept(*words).stdout for words in commands]
    assert not Path("out.nc").exists()
    percept("run", "journal.yaml", "-o", "out.nc")
    assert early == [percept(*words).stdout for words in commands]


def rewrite(change: object, source: str = "out.nc", target: str = "edited.nc") -> None:
    change(xr.load_dataset(source)).to_netcdf(target)


@pytest.mark.parametrize("leave", [leave_journal, leave_empty_journal])
@pytest.mark.parametrize("journal_is_newer", [False, True])
def test_a_leftover_journal_neither_hides_nor_replaces_a_result(
    leave: object, journal_is_newer: bool
) -> None:
    run(TINY_LETTERS | {"runs": 9}, output="big.nc")
    leave(TINY_LETTERS)
    Path("big.nc").rename("out.nc")
    os.utime("out.nc" if journal_is_newer else "out.nc.journal", (1e9, 1e9))
    assert "unfinished" not in percept("summary", "out.nc").stderr
    message = refusal("run", "journal.yaml", "-o", "out.nc")
    assert "runs was 9 and is now 3" in message
    assert "--overwrite" not in message
    assert runs_in() == 9
    assert "already complete" in percept("run", "big.yaml", "-o", "out.nc").stderr
    assert not Path("out.nc.journal").exists()


def test_a_journal_of_other_work_is_named_and_kept() -> None:
    leave_journal(TINY_LETTERS | {"seed": 2})
    run(TINY_LETTERS | {"runs": 5, "seed": 1}, output="other.nc")
    Path("other.nc").rename("out.nc")
    assert "out.nc.journal holds other runs" in percept("summary", "out.nc").stderr
    assert runs_in() == 5
    assert "seed was 2" in refusal("run", "other.yaml", "-o", "out.nc")
    assert Path("out.nc.journal").exists()


@pytest.mark.parametrize("leave", [leave_journal, leave_empty_journal])
def test_an_overwrite_resumes_but_only_over_the_file_that_it_meant(leave: object) -> None:
    run(TINY_LETTERS | {"runs": 5, "seed": 1})
    leave(TINY_LETTERS | {"seed": 2}, "--overwrite")
    assert xr.load_dataset("out.nc").sizes["run"] == 5
    shutil.copy("out.nc.journal", "spare.journal")
    percept("run", "journal.yaml", "-o", "out.nc")
    assert runs_in() == 3
    run(TINY_LETTERS | {"runs": 6, "seed": 1})
    shutil.copy("spare.journal", "out.nc.journal")
    refusal("run", "journal.yaml", "-o", "out.nc")
    assert runs_in() == 6


@pytest.mark.parametrize("error", [errno.EIO, errno.ESTALE])
@pytest.mark.parametrize("calls", ["read", "other"])
def test_a_failed_read_of_the_journal_changes_nothing(error: int, calls: str) -> None:
    leave_journal(TINY_LETTERS)
    before = Path("out.nc.journal").read_bytes()
    env = failing(calls, Path("out.nc.journal").absolute(), from_=2, error=error)
    for words in (("run", "journal.yaml", "-o"), ("summary",)):
        assert os.strerror(error) in refusal(*words, Path("out.nc").absolute(), env=env, status=1)
    assert Path("out.nc.journal").read_bytes() == before


def test_random_failing_calls_lose_nothing() -> None:
    assert faults.survive_failing_calls(faults=12, seed=1).total() == 12


@pytest.mark.parametrize(
    "name", ["boundary_count", "word_accuracy", "word_length", "word", "cohort_size"]
)
def test_runs_that_lack_a_variable_have_missing_values(name: str) -> None:
    settings = SMALL_COHORT | {"lexicon_size": 6}
    run(settings | {"runs": 3}, output="whole.nc")
    run(settings | {"runs": 2})
    rewrite(lambda data: data.drop_vars(name))
    for runs in (3, 3, 4):
        percept("run", "out.yaml", "-o", "edited.nc", "--set", f"runs={runs}")
    grown, whole = (
        table("export", path, name).query("run < 3") for path in ("edited.nc", "whole.nc")
    )
    assert grown[name][grown.run < 2].isna().all()
    pd.testing.assert_frame_equal(grown[grown.run == 2], whole[whole.run == 2], check_dtype=False)
    if name == "boundary_count":
        assert list(xr.load_dataset("edited.nc")[name].isnull()) == [True, True, False, False]


def test_each_run_keeps_the_build_that_made_it() -> None:
    run(TINY_LETTERS)
    rewrite(lambda data: data.assign_attrs(builds="0.9 elsewhere\n"))
    percept("run", "out.yaml", "-o", "edited.nc", "--set", "runs=4")
    grown = xr.load_dataset("edited.nc")
    today = f"{grown.attrs['version']} {grown.attrs['commit']}"
    assert [grown.attrs["builds"].splitlines()[line] for line in grown.run_build.values] == [
        *["0.9 elsewhere"] * 3,
        today,
    ]


def test_runs_of_a_later_revision_are_not_mixed_with_ours() -> None:
    run(TINY_LETTERS)
    rewrite(lambda data: data.assign_attrs(revision="99"))
    assert "newer percept" in refusal("run", "out.yaml", "-o", "edited.nc", "--set", "runs=4")


@pytest.fixture(scope="module")
def factorial(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("factorial") / "out.nc"
    run(
        TINY_LETTERS | {"vary": {"frequency": ["raw", "none", "log"], "hidden_units": [16, 8]}},
        output=path,
    )
    return path


EDITS = {
    "sorted": lambda data: data.sortby(["frequency", "hidden_units"]),
    "transposed": lambda data: data.transpose("letter", "hidden_units", ...),
    "reversed": lambda data: data.isel(
        {name: slice(None, None, -1) for name in ("letter", "run", "response")}
    ),
    "cut": lambda data: data.sel(frequency=["log", "raw"], run=[2, 0]),
    "selected": lambda data: data.sel(hidden_units=8),
}


@pytest.mark.parametrize("edit", EDITS)
def test_labels_come_from_the_coordinates(edit: str, factorial: Path) -> None:
    rewrite(EDITS[edit], source=factorial)
    for name in ("rt", "confusion"):
        original, edited = (table("export", path, name) for path in (factorial, "edited.nc"))
        kept = {"cut": "frequency != 'none' and run != 1", "selected": "hidden_units == 8"}.get(
            edit, "run >= 0"
        )
        pd.testing.assert_frame_equal(edited, original.query(kept).reset_index(drop=True))
    percept("run", factorial.with_suffix(".yaml"), "-o", "edited.nc", "--set", "runs=4")
    xr.testing.assert_equal(
        xr.load_dataset("edited.nc").rt.isel(run=slice(3)), xr.load_dataset(factorial).rt
    )


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda data: data.assign_coords(frequency=["a", "b", "c"]), "no frequency 'a'"),
        (lambda data: data.isel(letter=slice(2)), "only 2 of its 6 values of 'letter'"),
        (lambda data: data.mean("run", keep_attrs=True), "lacks the coordinate 'run'"),
        (lambda data: data.isel(run=[0, 0, 1]), "a value twice"),
    ],
)
def test_an_edit_that_loses_the_labels_is_refused(
    edit: object, cause: str, factorial: Path
) -> None:
    rewrite(edit, source=factorial)
    assert cause in refusal("summary", "edited.nc")


def test_what_a_user_added_to_a_result_is_kept_when_it_grows() -> None:
    run(TINY_LETTERS | {"vary": {"shift": [1, 2]}})
    rewrite(lambda data: data.assign(slow=data.rt > 1).sortby("run").assign_attrs(remark="mine"))
    Path("edited.nc").chmod(0o600)
    before, job = Path("edited.nc").read_bytes(), ("run", "out.yaml", "-o", "edited.nc", "--quiet")
    assert not percept(*job).stderr
    said = percept(*job, "--set", "runs=4").stderr
    (kept,) = Path().glob("edited.nc.*")
    assert f"('slow', 'remark'), so the present one is kept as {kept}" in said
    assert kept.read_bytes() == before
    assert {path.stat().st_mode & 0o777 for path in (kept, Path("edited.nc"))} == {0o600}
    assert "added" not in percept(*job, "--set", "runs=5").stderr


def test_renumbered_rows_are_refused() -> None:
    run(SMALL_COHORT)
    rewrite(lambda data: data.assign_coords(word_row=data.word_row + 2 * 10**9))
    assert "rows of 'word_row' were removed or renumbered" in refusal("summary", "edited.nc")


def test_sorted_rows_stay_with_their_runs() -> None:
    run(SMALL_COHORT | {"lexicon_size": 5, "runs": 3})
    rewrite(lambda data: data.sortby("word"))
    pd.testing.assert_frame_equal(
        table("export", "edited.nc", "word_length"), table("export", "out.nc", "word_length")
    )


def test_paths_mean_what_they_mean_to_other_programs(monkeypatch: pytest.MonkeyPatch) -> None:
    settings = study(TINY_LETTERS).absolute()
    for folder in ("scratch/project", "home"):
        Path(folder).mkdir(parents=True)
    Path("home/project").symlink_to(Path("scratch/project").absolute())
    percept("run", settings, "-o", "scratch/r.nc", "--set", "runs=5")
    percept("run", settings, "-o", "home/r.nc")
    assert runs_in("home/project/../r.nc") == 5
    for name in ("../new.nc", "a\\b.nc", "http:x#mode=zarr.nc"):
        percept("run", settings, "-o", f"home/project/{name}")
        assert runs_in(f"scratch/project/{name}") == 3
    monkeypatch.chdir("home")
    Path("link.nc").symlink_to("../scratch/r.nc")
    percept("run", settings, "-o", "link.nc", "--set", "runs=6")
    assert Path("link.nc").is_symlink()
    assert runs_in("../scratch/r.nc") == 6


def test_no_input_is_ever_replaced() -> None:
    words, chosen = write("words.txt", "cat\ndog\n"), write("chosen.csv", "seed\n1\n")
    settings = study(SMALL_COHORT | {"lexicon": str(words), "settings": str(chosen)})
    os.link(words, "same.txt")
    for path in (settings, words, chosen, Path("same.txt")):
        before = path.read_bytes()
        for output in (("-o", path), ("-o", "out.nc", "--save-model", path)):
            assert "is an input" in refusal("run", settings, *output, "--overwrite")
        assert path.read_bytes() == before


@pytest.mark.parametrize("obstacle", ["out.nc.partial", "out.nc.journal", "m2.nc.partial"])
def test_what_cannot_be_written_is_refused_before_any_run(obstacle: str) -> None:
    Path(obstacle).mkdir()
    endless = study(TINY_LETTERS | {"presentations": 2 * 10**9})
    assert f"{obstacle}: cannot write" in refusal(
        "run", endless, "-o", "out.nc", "--save-model", "m{run}.nc"
    )
    assert "too long" in refusal("run", endless, "-o", "x" * 240)


@needs_root
def test_a_file_that_is_mounted_by_itself_is_refused() -> None:
    script = 'touch a out.nc; mount --bind a out.nc; exec "$@"'
    words = command("run", study(ENDLESS), "-o", "out.nc", "--overwrite")
    assert (
        "mount its folder"
        in execute(["unshare", "--mount", "sh", "-c", script, "sh", *words], status=2).stderr
    )


@pytest.mark.parametrize("error", [errno.ENOLCK, 524])
def test_a_file_system_without_locks_works_and_keeps_a_second_job_off(error: int) -> None:
    env = failing("lock", ".", error=error, log="refused.log")
    percept("run", study(TINY_LETTERS), "-o", "small.nc", "--save-model", "m{run}.nc", env=env)
    assert table("summary", "small.nc", "--csv", env=env).runs[0] == 3
    assert Path("refused.log").exists()
    job = start("run", study(ENDLESS), "-o", "out.nc", env=env)
    try:
        wait_until(Path("out.nc.journal").exists)
        assert "another job" in refusal("run", "study.yaml", "-o", "out.nc", env=env)
    finally:
        job.kill()
        job.wait()
    percept("run", "study.yaml", "-o", "out.nc", "--max-time", 0.2, env=env, status=STOPPED)


def test_a_silent_holder_loses_the_lock_and_writes_no_more() -> None:
    env = failing("lock", ".", error=errno.ENOLCK)
    job = start("run", study(ENDLESS), "-o", "out.nc", env=env)
    try:
        wait_until(Path("out.nc.journal").exists)
        job.send_signal(signal.SIGSTOP)
        began = time.monotonic()
        percept("run", study(TINY_LETTERS, "next.yaml"), "-o", "out.nc", "--overwrite", env=env)
        assert time.monotonic() - began > 10
        job.send_signal(signal.SIGCONT)
        assert "another job has taken over" in job.communicate(timeout=30)[1]
    finally:
        job.kill()
    assert runs_in() == 3


def test_saved_models_stay_with_their_cells() -> None:
    job = ("run", study(TINY_LETTERS), "-o", "out.nc", "--save-model")
    percept(*job, "m{cell}-{run}.nc", "--vary", "hidden_units=16,32")
    for levels in ("8,16,32", "8,4,32,16"):
        assert (
            "Running 3 of"
            in percept(*job, "m{cell}-{run}.nc", "--vary", f"hidden_units={levels}").stderr
        )
    assert [xr.load_dataset(f"m{cell}-1.nc").sizes["hidden_1"] for cell in range(4)] == [
        16,
        32,
        8,
        4,
    ]
    job = (*job[:3], "new.nc", "--vary", "hidden_units=8,16", "--save-model")
    percept(*job, "h{hidden_units}-{run}.nc")
    np.testing.assert_array_equal(
        xr.load_dataset("h8-2.nc").weights_1, xr.load_dataset("m2-2.nc").weights_1
    )
    assert "did you mean 'hidden_units'" in refusal(*job, "{hiden_units}-{run}.nc")
    message = refusal(*job, "m{cell}-{run}.nc")
    assert "holds another network" in message
    assert "--overwrite" not in message


def test_a_new_test_condition_leaves_the_saved_models_as_they_are() -> None:
    job = ("run", study(TINY_LETTERS), "-o", "out.nc", "--save-model", "m{run}.nc")
    percept(*job, "--vary", "test_contrast=1,0.5")
    before = Path("m0.nc").read_bytes()
    percept(*job, "--vary", "test_contrast=1,0.5,0.1", "--set", "runs=4", ranks=2)
    assert Path("m0.nc").read_bytes() == before
    assert "test_contrast: 1\n" in xr.load_dataset("m3.nc").attrs["study"]
    percept(*job, "--set", "test_contrast=0.5", "--overwrite")
    assert "test_contrast: 0.5\n" in xr.load_dataset("m0.nc").attrs["study"]


def runs_done_by_parts(settings: dict[str, object], parts: range = range(3)) -> int:
    done = 0
    for part in parts:
        percept("run", study(settings), "-o", f"p{part}.nc", "--shard", f"{part}/3")
        done += int(xr.load_dataset(f"p{part}.nc").attrs["last_job"].splitlines()[1].split()[1])
    return done


def test_extended_shards_compute_only_what_is_new() -> None:
    first = TINY_LETTERS | {"runs": 7, "vary": {"presentations": [500, 2000]}}
    assert runs_done_by_parts(first) == 14
    assert runs_done_by_parts(first | {"runs": 9}) == 4
    percept("merge", "p0.nc", "p1.nc", "p2.nc", "-o", "out.nc")
    last = first | {"runs": 10, "vary": {"presentations": [1000, 500, 2000]}}
    assert runs_done_by_parts(last) == 12
    for _ in range(2):
        percept("merge", "p0.nc", "p1.nc", "p2.nc", "-o", "out.nc")
        xr.testing.assert_equal(xr.load_dataset("out.nc"), run(last, output="whole.nc"))


def test_a_part_that_starts_late_takes_the_right_runs() -> None:
    settings = TINY_LETTERS | {"runs": 4, "vary": {"presentations": [500, 2000]}}
    before = runs_done_by_parts(settings, range(1))
    assert before + runs_done_by_parts(settings | {"runs": 8}) == 16
    percept("merge", "p0.nc", "p1.nc", "p2.nc", "-o", "out.nc")


def test_runs_that_no_part_has_can_be_made_up() -> None:
    runs_done_by_parts(TINY_LETTERS)
    rewrite(lambda data: data.assign(finished=0 * data.finished), source="p1.nc")
    assert "lack 1 of" in refusal("merge", "p0.nc", "edited.nc", "p2.nc", "-o", "out.nc")
    assert "Running 1 of 3" in percept("run", "study.yaml", "-o", "out.nc").stderr


@pytest.mark.sanitized
def test_runs_that_a_revision_has_moved_are_computed_again_and_kept() -> None:
    settings = SMALL_COHORT | {"runs": 2, "decoder": "perceptron", "vary": {"test_noise": [0, 1]}}
    whole = run(settings | {"runs": 3}, output="whole.nc")
    run(settings)
    moved = xr.load_dataset("out.nc").assign_attrs(revision="1")
    moved.boundary_detection.loc[{"test_noise": 1}] = 0.999
    moved.to_netcdf("old.nc")
    before, job = Path("old.nc").read_bytes(), ("run", "out.yaml", "-o", "old.nc")
    assert "would not give 2 of the stored runs" in percept(*job, "--quiet").stderr
    assert Path("old.nc").read_bytes() == before
    assert "Running 4 of 6" in percept(*job, "--set", "runs=3").stderr
    xr.testing.assert_equal(xr.load_dataset("old.nc").boundary_detection, whole.boundary_detection)
    assert Path("old.nc.revision-1").read_bytes() == before
