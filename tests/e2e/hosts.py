"""Network namespaces of the tests' own, and a throw-away Slurm in one."""

import contextlib
import os
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from driver import ENVIRONMENT, execute, wait_until, write

Slurm = Callable[..., str]
SLURM_CONF = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge,cred_expire=10
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
MailProg=/bin/true
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES State=UP
"""


@contextlib.contextmanager
def namespace(suffix: str) -> Iterator[str]:
    name = f"percept-{os.getpid()}-{suffix}"
    execute(["ip", "netns", "add", name])
    try:
        execute(["ip", "-n", name, "link", "set", "lo", "up"])
        execute(["ip", "-n", name, "address", "add", "127.0.0.2/8", "dev", "lo"])  # for getaddrinfo
        yield name
    finally:
        for process in execute(["ip", "netns", "pids", name]).stdout.split():
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(process), 9)
        execute(["ip", "netns", "delete", name])


@contextlib.contextmanager
def slurm_cluster() -> Iterator[Slurm]:
    with tempfile.TemporaryDirectory() as folder, namespace("slurm") as name:
        os.chmod(folder, 0o755)
        write(
            f"{folder}/slurm.conf",
            SLURM_CONF.format(host=socket.gethostname().split(".")[0], folder=folder),
        )
        write(f"{folder}/cgroup.conf", "CgroupPlugin=cgroup/v1\n")
        Path(folder, "key").write_bytes(os.urandom(64))
        os.chmod(f"{folder}/key", 0o600)
        env, inside = {"SLURM_CONF": f"{folder}/slurm.conf"}, ["ip", "netns", "exec", name]
        files = [f"--{kind}-file={folder}/{kind}" for kind in ("key", "pid", "log", "seed")]
        execute([*inside, "munged", f"--socket={folder}/munge", *files])
        daemons = [
            subprocess.Popen(
                [*inside, daemon, "-D"], env=ENVIRONMENT | env, stderr=subprocess.DEVNULL
            )
            for daemon in ("slurmctld", "slurmd")
        ]

        def call(*words: object) -> str:
            return execute([*inside, *words], env=env).stdout

        wait_until(lambda: "idle" in call("sinfo"))
        yield call
        for daemon in daemons:
            daemon.terminate()
            daemon.wait()
