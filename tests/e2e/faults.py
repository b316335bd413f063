"""Kills a running study again and again, and checks that no finished run is lost or changed.

Run it for longer than the tests do: /usr/bin/python3 tests/e2e/faults.py KILLS [SEED]
"""

import contextlib
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import xarray as xr
from driver import SMALL_LETTERS, percept, run, start, wait_until

STUDY = SMALL_LETTERS | {
    "runs": 40,
    "vary": {"architecture": ["rbm_bp", "bp"], "presentations": [2000, 60000]},
}


def ranks_of(launcher: int) -> dict[int, int]:
    """Rank to process, for a launcher's children."""
    found = {}
    for children in Path(f"/proc/{launcher}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            for child in children.read_text().split():
                for variable in Path(f"/proc/{child}/environ").read_bytes().split(b"\0"):
                    if variable.startswith(b"OMPI_COMM_WORLD_RANK="):
                        found[int(variable.split(b"=")[1])] = int(child)
    return found


def is_alive(process: int) -> bool:
    with contextlib.suppress(OSError):
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


def stored_rows() -> set[str]:
    if not Path("out.nc").exists() and not Path("out.nc.journal").exists():
        return set()
    return set(percept("export", "out.nc", "rt").stdout.splitlines())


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
        job.communicate(timeout=30)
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print(dict(survive(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1)))
