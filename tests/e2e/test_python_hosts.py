"""The package in a pool of threads, and in a Python that a launcher started."""

import sys

import pytest
import xarray as xr
from driver import ROOT, SMALL_COHORT, execute, needs_root, write
from hosts import Slurm

PACKAGE = f"PYTHONPATH={ROOT / 'postproc'}"
IN_THREADS = """
from concurrent.futures import ThreadPoolExecutor
import pandas as pd, percept

lexicon = pd.DataFrame({"word": ["cat", "cap", "dog"], "phones": ["K AE T", "K AE P", "D AO G"]})

def job(seed):
    trials = pd.DataFrame({"word": ["cat"] * 500, "batch": seed // 4})
    study = {"model": "cohort", "field_size": 8, "lexicon": lexicon, "trials": trials, "seed": seed}
    percept.run(study, f"{seed}.nc", save_model=f"model-{seed}.nc", quiet=True)
    for _ in range(4):
        results = percept.load(f"{seed}.nc")
    assert f"seed: {seed}\\n" in results.study
    assert percept.summary(results, quiet=True).word_accuracy[0] == 1
    assert seed > 1 or percept.report(results, f"{seed}.html").title == f"{seed}.nc"
    return percept.decode(f"model-{seed}.nc", trials=trials, quiet=True).batch[0]

with ThreadPoolExecutor(4) as pool:
    print(*pool.map(job, range(8)))
"""
LAUNCHED = f"""
import percept
for ranks in (1, 2):
    percept.run({SMALL_COHORT | {"runs": 2}}, f"{{ranks}}.nc", ranks=ranks)
print(percept.summary("2.nc").word_accuracy[0])
"""


def test_threads_may_run_and_load_at_once() -> None:
    done = execute(["env", PACKAGE, sys.executable, write("job.py", IN_THREADS)])
    assert (done.stdout, done.stderr) == ("0 0 0 0 1 1 1 1\n", "")


def test_python_may_be_started_by_mpirun() -> None:
    done = execute(["mpirun", "-n", 1, "env", PACKAGE, sys.executable, write("job.py", LAUNCHED)])
    assert float(done.stdout) == 1
    assert "on 2 ranks" in done.stderr


@needs_root
@pytest.mark.parametrize("plugin", ["pmix", "none"])
def test_python_may_be_started_by_srun(slurm: Slurm, plugin: str) -> None:
    launch = ["srun", f"--mpi={plugin}", "-n", 1, "-c", 2, "--mem=2G", "env", PACKAGE]
    assert float(slurm(*launch, sys.executable, write("job.py", LAUNCHED))) == 1
    xr.testing.assert_equal(*(xr.load_dataset(f"{ranks}.nc").active_count for ranks in (1, 2)))
