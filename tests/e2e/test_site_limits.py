"""jobs/submit on a real Slurm whose site limits memory, and ends jobs by their resident sizes."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

import pytest
import xarray as xr
from driver import INPUTS, ROOT, needs_root, study, wait_until
from hosts import Slurm, slurm_cluster

pytestmark = needs_root
SUBMIT = ROOT / "jobs" / "submit"
LARGE_NODE = "NodeAddr=127.0.0.1 Sockets=2 CoresPerSocket=16"
LIMITS = f"""MaxMemPerCPU=2000
EnforcePartLimits=ALL
NodeName=plain[1-32] Port=[7001-7032] {LARGE_NODE} RealMemory=192000
NodeName=spare[1-32] Port=[7101-7132] {LARGE_NODE} RealMemory=140000 MemSpecLimit=40000
PartitionName=by-cpu Nodes=plain[1-32] State=UP
PartitionName=own-limit Nodes=plain[1-32] MaxMemPerCPU=1500 MaxCPUsPerNode=24 State=UP
PartitionName=by-node Nodes=plain[1-32] MaxMemPerNode=64000 State=UP
PartitionName=reserved Nodes=spare[1-32] MaxMemPerCPU=16000 State=UP
PartitionName=tight Nodes=left,right MaxMemPerCPU=150 State=UP
"""
SUMMING = """JobAcctGatherType=jobacct_gather/linux
JobAcctGatherParams=OverMemoryKill
JobAcctGatherFrequency=1
"""


@pytest.fixture(scope="module")
def limited() -> Iterator[Slurm]:
    with slurm_cluster(LIMITS) as call:
        yield call


def finished_job(slurm: Slurm, *options: object) -> str:
    job = slurm(SUBMIT, *options, "-o", "out.nc").split()[2].rstrip(";")
    wait_until(lambda: not slurm("squeue", "-h", "-j", job), 200)
    return slurm("scontrol", "show", "job", job)


@pytest.mark.parametrize(
    ("partition", "cpus", "megabytes"),
    [
        ("by-cpu", 32, 32 * 2000),
        ("own-limit", 24, 24 * 1500),
        ("by-node", 32, 64000),
        ("reserved", 32, 100000),
    ],
)
def test_the_request_fits_what_a_node_gives(
    limited: Slurm, partition: str, cpus: int, megabytes: int
) -> None:
    options = ["--ranks", 32, "--partition", partition, "--mem-per-cpu", "4134M"]
    source = study({"model": "cohort", "lexicon_size": 30000, "field_size": 16})
    job = limited(SUBMIT, source, "-o", "out.nc", *options).split()[2].rstrip(";")
    shown = dict(re.findall(r"(\S+?)=(\S+)", limited("scontrol", "show", "job", job)))
    per_node, each = int(shown["NtasksPerN:B:S:C"].split(":")[0]), int(shown["CPUs/Task"])
    granted = each * int(shown["MinMemoryCPU"].rstrip("M"))
    assert 4134 <= granted < 4134 + each
    most = min(cpus // each, megabytes // granted)
    assert per_node <= most
    assert int(shown["NumNodes"].split("-")[0]) == -(-32 // most)


def test_slurm_takes_the_request_for_the_shipped_cluster_study(limited: Slurm) -> None:
    options = ["--ranks", 32, "--partition", "by-cpu", "--dry-run"]
    words = shlex.split(
        limited(SUBMIT, INPUTS / "lexicon-size-cluster.yaml", "-o", "out.nc", *options)
    )
    assert int(limited(*words)) > 0  # sbatch refuses a job that the nodes could never hold


@pytest.mark.parametrize("launcher", ["srun", "mpirun"])
def test_ranks_that_take_several_cpus_for_their_memory_run(limited: Slurm, launcher: str) -> None:
    source = study({"model": "cohort", "lexicon_size": 600, "field_size": 16})
    options = ["--ranks", 2, "--partition", "tight", "--launcher", launcher]
    shown = finished_job(limited, source, *options)
    assert {"JobState=COMPLETED", "CPUs/Task=2", "NumNodes=2"} <= set(shown.split())
    assert xr.load_dataset("out.nc").rank_count == 2


def test_a_job_outlives_a_site_that_sums_resident_sizes() -> None:
    source = study({"model": "cohort", "lexicon_size": 20000, "word_results": "no"})
    with slurm_cluster(SUMMING) as slurm:
        shown = finished_job(slurm, source, "--ranks", 4)
    assert "JobState=COMPLETED" in shown, Path("out.nc.log").read_text()
    granted = int(re.findall(r"MinMemoryCPU=(\d+)M", shown)[0])
    assert granted > xr.load_dataset("out.nc").shared_memory
