"""What jobs/submit asks of a real Slurm, and how its jobs behave there."""

import re
import shlex
import signal
from pathlib import Path

import pytest
import xarray as xr
from driver import (
    PERCEPT,
    ROOT,
    SMALL_COHORT,
    SMALL_LETTERS,
    TINY_LETTERS,
    failing,
    needs_root,
    percept,
    refusal,
    run,
    study,
    wait_until,
    write,
)
from hosts import Slurm

pytestmark = needs_root
SUBMIT = ROOT / "jobs" / "submit"
COHORT = {"model": "cohort", "lexicon_size": 600, "field_size": 16}


def submit(slurm: Slurm, *words: object) -> str:
    return slurm(SUBMIT, *words).split()[2].rstrip(";")


def requests(slurm: Slurm, *words: object) -> list[list[str]]:
    """The options of each sbatch command in a dry run."""
    commands = map(shlex.split, slurm(SUBMIT, "-n", "-o", "out.nc", *words).splitlines())
    return [words[: words.index(str(ROOT / "jobs" / "job.sh"))] for words in commands]


def megabytes(request: list[str]) -> int:
    return int(re.findall(r"--mem-per-cpu=(\d+)M", " ".join(request))[0])


def finish(slurm: Slurm) -> None:
    wait_until(lambda: not slurm("squeue", "-h"), 120)


def with_module(script: str) -> list[object]:
    """The start of a submit command whose job runs `script` as it loads its modules."""
    loader = write("loader.sh", f"module() {{ [[ -z $SLURM_JOB_ID ]] || {{ {script}; }}; }}\n")
    return ["env", f"BASH_ENV={loader.absolute()}", SUBMIT, "--modules", "any"]


@pytest.mark.parametrize(("ranks", "per_node"), [(4, 2), (3, 2)])
def test_a_cohort_job_gets_the_nodes_that_were_planned(
    slurm: Slurm, ranks: int, per_node: int
) -> None:
    options = [study(COHORT), "--ranks", ranks, "--partition", "pair"]
    (request,) = requests(slurm, *options)
    assert {"--nodes=2", f"--ntasks-per-node={per_node}"} <= set(request)
    submit(slurm, *options, "-o", "out.nc")
    finish(slurm)
    assert Path("out.nc").exists(), Path("out.nc.log").read_text()
    results = xr.load_dataset("out.nc")
    assert results.rank_count == ranks
    assert results.node_traffic > 0
    assert not list(Path().glob("out.nc.job*"))


def test_a_rank_that_may_be_alone_gets_a_whole_nodes_states(slurm: Slurm) -> None:
    source = study(COHORT | {"lexicon_size": 5000})

    def memory(*options: object) -> int:
        return megabytes(requests(slurm, source, "--ranks", *options)[0])

    alone = memory(4, "--ranks-per-node", 1)
    assert memory(4) < memory(4, "--partition", "pair") < alone == memory(4, "--", "-N", "2")
    assert memory(3, "--partition", "pair") >= alone
    (letters,) = requests(slurm, study(SMALL_LETTERS), "--ranks", 3, "--partition", "pair")
    assert not [word for word in letters if "node" in word]


def test_each_node_is_checked_with_its_own_ranks(slurm: Slurm) -> None:
    """Two ranks share the states on the first node, and the third has them to itself."""
    source = study(COHORT | {"lexicon_size": 5000, "field_size": 24})
    options = ["plan", source, "--ranks", 3, "--ranks-per-node"]
    alone, together = (
        int(re.findall(r"each rank: (\d+)", percept(*options, count).stdout)[0]) for count in (1, 3)
    )
    assert alone > together + 20
    grant = f"export PERCEPT_NODE_MEMORY_MB=$((SLURM_PROCID < 2 ? {2 * alone} : {alone - 5}))"
    launch = ["srun", "--mpi=pmix", "-p", "pair", "-n", 3, "bash", "-c", f'{grant}; exec "$@"', "-"]
    message = slurm(*launch, PERCEPT, "run", source, "-o", "out.nc", status=2)
    assert f"{alone} MB of memory on a node with 1 rank, but the job has {alone - 5} MB" in message


def test_far_too_many_ranks_or_parts_are_refused(slurm: Slurm) -> None:
    words = [SUBMIT, study(SMALL_LETTERS), "-o", "out.nc"]
    assert "than the study can use, which is 3" in slurm(*words, "--ranks", 64, status=2)
    assert "than the study can use, which is 3" in slurm(*words, "--array", 15, status=2)
    assert "allows 20 tasks" in slurm(*words, "--set", "runs=99", "--array", 21, status=2)
    assert "--array=0-19" in slurm(*words, "--set", "runs=99", "--array", 20, "-n")
    assert "--array N" in slurm(*words, "--", "--array=0-3", status=2)
    assert "which is 3" in refusal("plan", "study.yaml", "--ranks", 64, "--request")


def test_the_merge_keeps_its_own_shape_and_dependency(slurm: Slurm) -> None:
    own = ["--array", 3, "--throttle", 2, "--qos", "long"]
    shaping = ["-a", "0-2%1", "--dependency=afterany:7", "-N2", "--exclusive", "--cpus-per-task=2"]
    placing = ["-A", "lab", "--constraint=x", "--mem=2G"]
    array, merge = requests(slurm, study(SMALL_LETTERS), *own, "--", *placing, *shaping)
    assert {"--array=0-2%2", "--qos=long", *shaping, *placing} <= set(array)
    assert {"--dependency=afterok:JOB", "--ntasks=1", "--qos=long", *placing} <= set(merge)
    assert not set(shaping) & set(merge)


def test_an_array_can_be_submitted_again_whatever_became_of_its_merge(slurm: Slurm) -> None:
    words = [study(SMALL_LETTERS), "-o", "out.nc", "--array", 2, "--throttle", 1]
    slurm(SUBMIT, *words)
    finish(slurm)
    expected = xr.load_dataset("out.nc")
    merge = slurm(SUBMIT, *words).split()[5].rstrip(";")
    finish(slurm)
    assert "JobState=COMPLETED" in slurm("scontrol", "show", "job", merge)
    xr.testing.assert_equal(xr.load_dataset("out.nc"), expected)


def test_a_merge_that_was_killed_is_finished_by_submitting_again(slurm: Slurm) -> None:
    """It is killed as it starts to write the result that is to replace another."""
    expected = run(SMALL_LETTERS, output="whole.nc")
    run(SMALL_LETTERS | {"seed": 2})
    options = [study(SMALL_LETTERS), "-o", "out.nc", "--array", 2]
    killing = failing("write", "out.nc.partial", signal=signal.SIGKILL.value)
    exports = " ".join(shlex.quote(f"{name}={value}") for name, value in killing.items())
    in_the_merge = with_module(f"[[ $SLURM_JOB_NAME != percept-merge ]] || export {exports}")
    slurm(*in_the_merge, *options, "--overwrite")
    finish(slurm)
    assert all(Path(f"out.nc.{left}").exists() for left in ("lock", "journal", "partial"))
    assert "seed: 2" in xr.load_dataset("out.nc").attrs["study"]
    slurm(SUBMIT, *options)
    finish(slurm)
    xr.testing.assert_equal(xr.load_dataset("out.nc"), expected)
    assert [path.name for path in Path().glob("out.nc.*") if path.suffix != ".log"] == []


def test_an_overwrite_through_a_link_resumes_after_a_requeue(slurm: Slurm) -> None:
    Path("scratch").mkdir()
    Path("out.nc").symlink_to("scratch/out.nc")
    endless = study(TINY_LETTERS | {"runs": 10**5})
    job = submit(slurm, endless, "-o", "out.nc", "--time", 10, "--overwrite")
    journal, log = Path("scratch/out.nc.journal"), Path("out.nc.log")
    wait_until(lambda: journal.exists() and journal.stat().st_size > 20000)
    slurm("scancel", "-b", "-s", "USR1", job)
    wait_until(lambda: log.read_text().count("Running") == 2)
    slurm("scancel", job)
    finish(slurm)
    assert "Resuming" in log.read_text()


def test_a_job_submitted_from_a_job_is_its_own(slurm: Slurm) -> None:
    inner = shlex.join(map(str, [SUBMIT, study(SMALL_LETTERS), "-o", "out.nc", "--ranks", 2]))
    step = f"srun --mpi=pmix {inner}"
    slurm("sbatch", "--array=3", "--mem=900", "--cpus-per-task=3", "--wait", "--wrap", step)
    finish(slurm)
    assert "on 2 ranks" in Path("out.nc.log").read_text()
    assert xr.load_dataset("out.nc").sizes["run"] == 3


def test_the_ranks_get_the_modules_when_nothing_is_exported(slurm: Slurm) -> None:
    """This list is what --export=NONE is to srun, but keeps the variables that the test needs."""
    kept = "--export=PATH,BASH_ENV,SLURM_CONF,OMPI_MCA_btl,OMPI_MCA_pml"
    words = with_module("export SLURM_EXPORT_ENV=NONE PERCEPT_KERNELS=portable")
    slurm(*words, study(SMALL_LETTERS), "-o", "out.nc", "--ranks", 2, "--", kept)
    finish(slurm)
    assert "portable kernels" in Path("out.nc.log").read_text()


def test_a_requeue_before_the_program_starts_still_overwrites(slurm: Slurm) -> None:
    run(SMALL_LETTERS)
    words = with_module("[[ $SLURM_RESTART_COUNT ]] || kill -USR1 $$")
    changed = study(SMALL_LETTERS | {"hidden_units": 9})
    slurm(*words, changed, "-o", "out.nc", "--overwrite")
    finish(slurm)
    assert "requeueing" in Path("out.nc.log").read_text()
    assert re.search(r"hidden_units: \W?9\b", xr.load_dataset("out.nc").attrs["study"])


def test_a_job_that_makes_no_progress_stops_requeueing(slurm: Slurm) -> None:
    endless = study(SMALL_LETTERS | {"runs": 1, "presentations": 10**9})
    job, log = submit(slurm, endless, "-o", "out.nc", "--time", 10), Path("out.nc.log")
    for attempt in (1, 2):
        wait_until(lambda n=attempt: log.exists() and log.read_text().count("Running") == n)
        slurm("scancel", "-b", "-s", "USR1", job)
    finish(slurm)
    assert log.read_text().count("requeueing") == 1
    assert "made no progress" in log.read_text()


def test_a_part_requeues_while_it_progresses_and_the_merge_waits(slurm: Slurm) -> None:
    endless = study(TINY_LETTERS | {"runs": 10**5, "presentations": 20000})
    words = slurm(SUBMIT, endless, "-o", "out.nc", "--array", 1, "--time", 10).split()
    array, merge = words[2], words[5].rstrip(";")
    journal, log = Path("out.part-0.nc.journal"), Path("out.nc.part-0.log")
    for attempt in (1, 2):
        wait_until(lambda n=attempt: log.exists() and log.read_text().count("Running") == n)
        wait_until(journal.exists)
        enough = journal.stat().st_size + 5000
        wait_until(lambda size=enough: journal.stat().st_size > size)
        slurm("scancel", "-b", "-s", "USR1", array)
    wait_until(lambda: log.read_text().count("requeueing") == 2)
    assert "Reason=Dependency " in slurm("scontrol", "show", "job", merge)
    slurm("scancel", array, merge)
    finish(slurm)


@pytest.mark.parametrize("options", ["-n 1", "-n 2", "-n 2 --mpi=pmix"])
def test_commands_typed_into_an_interactive_step_run_alone(slurm: Slurm, options: str) -> None:
    source = study(SMALL_COHORT)
    commands = ["--version", f"plan {source}", f"run {source} -o out.nc"]
    typed = write("typed", "".join(f"{PERCEPT} {words} &&\n" for words in commands) + "true\n")
    shell = f"srun {options} --pty bash -c '[ $SLURM_PROCID != 0 ] || . ./{typed}'"
    assert "on 1 rank" in slurm("script", "--quiet", "--return", "--command", shell, "/dev/null")
    assert xr.load_dataset("out.nc").word_accuracy == 1


def test_lone_copies_say_so_and_stop(slurm: Slurm) -> None:
    launch = ["srun", "--mpi=none", "-n", 2, PERCEPT]
    message = slurm(*launch, "run", study(SMALL_LETTERS), "-o", "out.nc", status=2)
    assert message.count("2 lone copies") == 1
    assert [path.name for path in Path().iterdir()] == ["study.yaml"]
    assert slurm(*launch, "--version").count("percept") == 1
