"""A real Slurm, and two hosts, each in network namespaces of the tests' own."""

import shlex
from pathlib import Path

import pytest
import xarray as xr
from driver import (
    INPUTS,
    PERCEPT,
    ROOT,
    SMALL_COHORT,
    SMALL_LETTERS,
    command,
    execute,
    needs_root,
    run,
    study,
    wait_until,
    write,
)
from hosts import Slurm, two_hosts

SUBMIT = ROOT / "jobs" / "submit"


@needs_root
@pytest.mark.parametrize("launcher", ["srun", "mpirun"])
def test_submit_signal_requeue_and_finish(slurm: Slurm, launcher: str) -> None:
    settings = SMALL_LETTERS | {"runs": 40, "presentations": 200000}
    source, output = study(settings, "my studies/a $b; c.yaml"), Path("my studies/100% out.nc")
    site = write("site.conf", f"Partition =\xa0main  # the only one\nlauncher: '{launcher}'\n")
    job = (
        slurm(SUBMIT, source, "-o", output, "--ranks", 2, "--site", site, "--overwrite")
        .split()[2]
        .rstrip(";")
    )
    journal, log = Path(f"{output}.journal"), Path(f"{output}.log")
    wait_until(lambda: journal.exists() and journal.stat().st_size > 20000)
    slurm("scancel", "-b", "-s", "USR1", job)
    wait_until(lambda: "PENDING" in slurm("squeue", "-h", "-o", "%T"))
    wait_until(lambda: not slurm("squeue", "-h"), 120)
    assert "stopped by a signal" in log.read_text()
    assert "Resuming" in log.read_text(), slurm("scontrol", "show", "job", job)
    xr.testing.assert_equal(xr.load_dataset(output), run(settings, ranks=2))


@needs_root
def test_an_array_and_its_merge(slurm: Slurm) -> None:
    settings = SMALL_LETTERS | {"vary": {"architecture": ["rbm", "bp"]}}
    slurm(SUBMIT, study(settings), "-o", "all parts.nc", "--array", 3, "--set", "runs=5")
    wait_until(lambda: not slurm("squeue", "-h"), 120)
    xr.testing.assert_equal(xr.load_dataset("all parts.nc"), run(settings | {"runs": 5}))


@needs_root
def test_the_plain_scripts_run(slurm: Slurm) -> None:
    Path("build").symlink_to(PERCEPT.parent)
    study(SMALL_LETTERS, "inputs/letters.yaml")
    study({"model": "cohort", "lexicon_size": 50}, "inputs/lexicon-size-cluster.yaml")
    for name, arguments in (("letters", []), ("lexicon-size", []), ("correlate", ["letters.nc"])):
        slurm("sbatch", "--ntasks=2", ROOT / "jobs" / f"{name}.sbatch", *arguments)
        wait_until(lambda: not slurm("squeue", "-h"))
    assert xr.load_dataset("lexicon-size.nc").word_accuracy == 1
    assert xr.load_dataset("matrix.nc").correlation.shape == (3, 3)


def test_a_dry_run_checks_the_study_and_keeps_text_as_text() -> None:
    hostile = "a b; $(touch pwned)"
    words = shlex.split(
        execute(
            [SUBMIT, study(SMALL_LETTERS), "-o", "out.nc", "-n", "--account", hostile, "--time=9"]
        ).stdout
    )
    assert {f"--account={hostile}", "--time=9", "--requeue"} <= set(words)
    assert [path.name for path in Path().iterdir()] == ["study.yaml"]
    assert (
        "unknown key"
        in execute([SUBMIT, "study.yaml", "-o", "out.nc", "-n", "--set", "rnus=2"], status=2).stderr
    )


@needs_root
def test_two_hosts_share_no_memory_and_no_files(tmp_path: Path) -> None:
    with two_hosts(tmp_path) as on_both:
        letters, cohort = (
            SMALL_LETTERS | {"runs": 8},
            {"model": "cohort", "lexicon_size": 600, "field_size": 24},
        )
        on_both("run", study(letters), "-o", "letters.nc", "--save-model", "net{run}.nc")
        on_both("run", study(cohort), "-o", "cohort.nc", "--save-model", "model.nc")
        decoded = on_both("decode", "model.nc", "--phones", "K AE T")
    xr.testing.assert_equal(xr.load_dataset("letters.nc"), run(letters))
    assert len(list(Path().glob("net?.nc"))) == 8
    spread = xr.load_dataset("cohort.nc")
    assert spread.node_traffic > 1
    xr.testing.assert_equal(
        spread[["word_accuracy", "active_count"]], run(cohort)[["word_accuracy", "active_count"]]
    )
    assert decoded == execute(command("decode", "model.nc", "--phones", "K AE T")).stdout


@needs_root
def test_ranks_share_states_in_a_container_with_little_shared_memory() -> None:
    words = command("run", INPUTS / "cohort.yaml", "-o", "out.nc", ranks=2)
    small = 'mount -t tmpfs -o size=64m none /dev/shm && "$@" && tail -n +2 /proc/sysvipc/shm'
    left = execute(["unshare", "--mount", "--ipc", "sh", "-c", small, "-", *words]).stdout
    assert not left
    results = xr.load_dataset("out.nc")
    assert results.shared_memory > 64
    assert results.word_accuracy == 1


@pytest.mark.parametrize("kilobytes", [300000, 380000, 420000, 900000])
def test_a_limit_on_address_space_gives_a_result_or_a_message(kilobytes: int) -> None:
    def limited(*words: object) -> str:
        script = f'ulimit -v {kilobytes}; timeout -s KILL 20 "$@" 2>&1; echo "status $?"'
        return execute(["sh", "-c", script, "-", *command(*words)]).stdout

    assert limited("--version").endswith("status 0\n")
    said = limited("run", study(SMALL_COHORT), "-o", "out.nc")
    assert said.endswith("status 0\n") or (kilobytes < 900000 and "`ulimit -v` leaves" in said)


@pytest.mark.parametrize("ranks", [3, 4])  # a row of processes, and a square
def test_whitening_is_right_on_several_ranks(ranks: int) -> None:
    execute(["mpirun", "-n", ranks, PERCEPT.parent / "tests" / "test_whitening"])


@needs_root
def test_ranks_in_separate_containers_keep_their_own_states() -> None:
    settings = {"model": "cohort", "lexicon_size": 600, "field_size": 24}
    words = command("run", study(settings), "-o", "apart.nc")
    execute(["mpirun", "-n", 2, *words, ":", "-n", 1, "unshare", "--ipc", *words])
    apart, measures = xr.load_dataset("apart.nc"), ["word_accuracy", "active_count"]
    assert apart.rank_count == 3
    assert apart.node_traffic > 1
    xr.testing.assert_equal(apart[measures], run(settings)[measures])


def test_omp_num_threads_starts_no_threads() -> None:
    """With the build of OpenBLAS that conda-forge installs too."""
    folders = [*Path("/usr/lib").glob("*/openblas-openmp")] or pytest.skip("needs that build")
    env = {"OMP_NUM_THREADS": "16", "OMP_DISPLAY_AFFINITY": "true"}
    env["LD_PRELOAD"] = str(folders[0] / "libopenblas.so.0")
    source = study({"model": "cohort", "lexicon_size": 600, "field_size": 16})
    said = execute(command("run", source, "-o", "out.nc"), env=env).stderr
    assert "affinity" not in said  # which each thread of a team would print
