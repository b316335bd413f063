"""Kills a running study again and again, then makes its reads, writes and renames fail, and checks
that no finished run is lost or changed.

Run it for longer than the tests do: /usr/bin/python3 tests/e2e/faults.py FAULTS [SEED]
"""

import contextlib
import errno
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import xarray as xr
from driver import SMALL_LETTERS, TINY_LETTERS, failing, percept, run, start, study, wait_until

STUDY = SMALL_LETTERS | {
    "runs": 40,
    "vary": {"architecture": ["rbm_bp", "bp"], "presentations": [2000, 60000]},
}


def children_of(process: int) -> list[int]:
    found = []
    for children in Path(f"/proc/{process}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            found += map(int, children.read_text().split())
    return found


def ranks_of(launcher: int) -> dict[int, int]:
    """Rank to process, for a launcher's children."""
    found = {}
    for child in children_of(launcher):
        with contextlib.suppress(OSError):
            for variable in Path(f"/proc/{child}/environ").read_bytes().split(b"\0"):
                if variable.startswith(b"OMPI_COMM_WORLD_RANK="):
                    found[int(variable.split(b"=")[1])] = child
    return found


def is_alive(process: int) -> bool:
    with contextlib.suppress(OSError):
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


def wait_for_the_end(job: subprocess.Popen[str]) -> None:
    """Open MPI 4.1's mpirun can deadlock in PMIx_server_finalize after its ranks have all ended."""
    try:
        job.communicate(timeout=30)
    except subprocess.TimeoutExpired:
        assert "mpirun" in job.args
        assert not any(map(is_alive, children_of(job.pid)))
        job.kill()
        job.communicate()


def stored_rows(output: str = "out.nc") -> set[str]:
    if not Path(output).exists() and not Path(f"{output}.journal").exists():
        return set()
    return set(percept("export", output, "rt").stdout.splitlines())


def survive(kills: int, seed: int) -> Counter[str]:
    rng, reference = random.Random(seed), run(STUDY, output="reference.nc", ranks=2)
    expected, kept, tally = (
        set(percept("export", "reference.nc", "rt").stdout.splitlines()),
        set(),
        Counter(),
    )
    while tally.total() - tally["finished studies"] < kills:
        job = start("run", "reference.yaml", "-o", "out.nc", ranks=rng.randint(1, 4))
        time.sleep(rng.uniform(0.05, 0.8))
        kept |= stored_rows()
        ranks = ranks_of(job.pid)
        name, victim = rng.choice(
            [
                ("launcher", job.pid),
                *(("worker" if rank else "rank 0", pid) for rank, pid in ranks.items()),
            ]
        )
        if job.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(victim, signal.SIGKILL)
                tally[name if "mpirun" in job.args else "rank 0"] += 1
        wait_for_the_end(job)
        wait_until(lambda ranks=ranks: not any(map(is_alive, ranks.values())), 30)
        now = stored_rows()
        assert kept <= now <= expected
        kept = now
        if Path("out.nc").exists() and not Path("out.nc.journal").exists():
            xr.testing.assert_equal(xr.load_dataset("out.nc"), reference)
            Path("out.nc").unlink()
            kept = set()
            tally["finished studies"] += 1
    percept("run", "reference.yaml", "-o", "out.nc")
    xr.testing.assert_equal(xr.load_dataset("out.nc"), reference)
    return tally


SMALL = TINY_LETTERS | {"runs": 4, "presentations": 500, "vary": {"hidden_units": [8, 16]}}
# The share of the faults that each kind of call gets, and about how many such calls a job makes.
CALLS = {"read": (4, 80), "write": (4, 250), "rename": (2, 3), "other": (2, 50)}


def stop_before_the_end(*words: object) -> None:
    """Leaves a journal with every run, as a job does that cannot write its result."""
    percept(*words, "-o", "store/out.nc", env=failing("write", "store/out.nc.partial"), status=1)


def situations() -> dict[str, list[object]]:
    """Makes a folder for each state in which a job may find its output, and gives that job."""
    job: list[object] = ["run", study(SMALL, "small.yaml")]
    smaller = [*job, "--set", "runs=2"]
    for part in range(2):
        percept(*job, "--shard", f"{part}/2", "-o", f"part{part}.nc")
    jobs = {
        "journal": job,
        "smaller journal": job,
        "smaller result": [*job, "--save-model", Path("store/m{cell}-{run}.nc").absolute()],
        "result and journal": job,
        "merge": ["merge", "part0.nc", "part1.nc"],
    }
    for name in jobs:
        Path("store").mkdir()
        if name in ("smaller result", "result and journal", "merge"):
            percept(*smaller, "-o", "store/out.nc")
        if "journal" in name:
            stop_before_the_end(*(smaller if "smaller" in name else job))
        Path("store").rename(name)
    return jobs


def survive_failing_calls(faults: int, seed: int) -> Counter[str]:
    rng, reference = random.Random(seed), run(SMALL, output="small-reference.nc")
    jobs, expected, tally = situations(), stored_rows("small-reference.nc"), Counter()
    before = {name: stored_rows(f"{name}/out.nc") for name in jobs}
    output, log = Path("store/out.nc").absolute(), Path("failed.log").absolute()
    while tally.total() < faults:
        name = rng.choice(list(jobs))
        (kind,) = rng.choices(list(CALLS), [share for share, _ in CALLS.values()])
        shutil.rmtree("store", ignore_errors=True)
        shutil.copytree(name, "store")
        log.unlink(missing_ok=True)
        how = {
            "from_": round(CALLS[kind][1] ** rng.random())
            if rng.random() < 0.5
            else rng.randint(1, CALLS[kind][1]),
            "count": rng.choice([1, 1, 10**9]),
            "error": rng.choice([errno.EIO, errno.ESTALE]),
        }
        job = start(
            *jobs[name],
            "-o",
            output,
            ranks=rng.choice([1, 1, 1, 2]),
            env=failing(kind, "store", log=log, **how),
        )
        said = job.communicate(timeout=60)[1]
        if not log.exists():
            continue
        case = f"{name}, {how}, {log.read_text()[:200]}\n{said}"
        assert job.returncode in (0, 1, 2), case
        assert said.count("percept: ") == (job.returncode != 0), case
        assert "--overwrite" not in said, case
        assert before[name] <= stored_rows(str(output)) <= expected, case
        if job.returncode:
            percept(*jobs[name], "-o", output)
        xr.testing.assert_equal(xr.load_dataset(output), reference)
        tally[f"{kind}, {'stopped' if job.returncode else 'went on'}"] += 1
    return tally


if __name__ == "__main__":
    count, first_seed = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print(dict(survive_failing_calls(count, first_seed)))
        print(dict(survive(count, first_seed)))
