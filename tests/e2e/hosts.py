"""Network namespaces of the tests' own: two hosts, and a throw-away Slurm.

Slurm's default partition is one node of four cores, and `pair` is two nodes of two.
"""

import contextlib
import os
import shlex
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from driver import ENVIRONMENT, command, execute, wait_until, write

Slurm = Callable[..., str]
SLURM_CONF = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge,cred_expire=5
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/%n
TmpFS={folder}/%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=100
MaxArraySize=20
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
MailProg=/bin/true
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000
NodeName=left NodeAddr=127.0.0.1 Port=6821 CPUs=2 RealMemory=4000
NodeName=right NodeAddr=127.0.0.1 Port=6822 CPUs=2 RealMemory=4000
PartitionName=main Nodes={host} Default=YES State=UP
PartitionName=pair Nodes=left,right State=UP
"""
START_NODE = """hostname "$1"
mount --bind "$0/hosts" /etc/hosts
exec slurmd -D -N "$1"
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
def two_hosts(
    hidden: Path, ranks_each: int = 2, megabytes_a_second: int = 0
) -> Iterator[Callable[..., str]]:
    """Gives a function that runs percept on both. The second sees neither `hidden`, nor the fonts
    and dictionary. The wire between them may be slowed."""
    with namespace("a") as a, namespace("b") as b, tempfile.TemporaryDirectory() as tools:
        wire = ["wire", "type", "veth", "peer", "name", "wire", "netns", b]
        execute(["ip", "-n", a, "link", "add", *wire])
        for number, name in enumerate((a, b), 1):
            execute(["ip", "-n", name, "address", "add", f"192.0.2.{number}/24", "dev", "wire"])
            execute(["ip", "-n", name, "link", "set", "wire", "up"])
            if megabytes_a_second:
                limit = f"tbf rate {megabytes_a_second}mbps burst 128kb latency 200ms"
                execute(["tc", "-n", name, "qdisc", "add", "dev", "wire", "root", *limit.split()])
        folders = shlex.join(
            [str(hidden), "/dev/shm", "/usr/share/fonts", "/usr/share/pocketsphinx"]
        )
        hide = f'for folder in {folders}; do mount -t tmpfs none "$folder"; done'
        remote = shlex.quote(f'hostname second; cd /; {hide}; eval "$*"')
        enter = f'ip netns exec {b} unshare --uts --mount sh -c {remote} sh "$@"'
        agent = write(f"{tools}/agent", f"#!/bin/sh\nshift\nexec {enter}\n")
        agent.chmod(0o755)
        env = {
            "OMPI_MCA_plm_rsh_agent": str(agent),
            "OMPI_MCA_btl": "self,vader,tcp",
            "OMPI_MCA_oob_tcp_if_include": "wire",
            "OMPI_MCA_btl_tcp_if_include": "wire",
            "OMPI_MCA_mpi_yield_when_idle": "1",
            "OMPI_MCA_rtc": "^hwloc",
        }

        def on_both(*words: object) -> str:
            hosts = [
                "--host",
                f"192.0.2.1:{ranks_each},192.0.2.2:{ranks_each}",
                "--bind-to",
                "none",
            ]
            first = ["-n", ranks_each, *command(*words)]
            second = ["-n", ranks_each, "--wdir", "/", *command(*words)]
            launch = ["ip", "netns", "exec", a, "mpirun", *hosts, *first, ":", *second]
            return execute(launch, env=env).stdout

        yield on_both


@contextlib.contextmanager
def slurm_cluster(site: str = "") -> Iterator[Slurm]:
    """`site` has further lines for slurm.conf. Its nodes take requests, but run nothing."""
    with tempfile.TemporaryDirectory() as folder, namespace(Path(folder).name) as name:
        os.chmod(folder, 0o755)
        host = socket.gethostname().split(".")[0]
        # Open MPI will not reach another node through the loopback device.
        execute(["ip", "-n", name, "link", "add", "wire", "type", "veth", "peer", "name", "end"])
        execute(["ip", "-n", name, "address", "add", "192.0.2.1/24", "dev", "wire"])
        for device in ("wire", "end"):
            execute(["ip", "-n", name, "link", "set", device, "up"])
        write(
            f"{folder}/slurm.conf",
            SLURM_CONF.format(host=host, folder=folder) + site,
        )
        write(f"{folder}/cgroup.conf", "CgroupPlugin=cgroup/v1\n")
        Path(folder, "key").write_bytes(os.urandom(64))
        os.chmod(f"{folder}/key", 0o600)
        inside = ["ip", "netns", "exec", name]
        env = {
            "SLURM_CONF": f"{folder}/slurm.conf",
            "OMPI_MCA_btl": "self,vader,tcp",
            "OMPI_MCA_btl_tcp_if_include": "wire",
            "OMPI_MCA_mpi_yield_when_idle": "1",
        }
        write(f"{folder}/hosts", f"127.0.0.1 localhost {host} left right\n")
        nodes = (host, "left", "right")
        for node in nodes:
            Path(folder, node).mkdir()
        files = [f"--{kind}-file={folder}/{kind}" for kind in ("key", "pid", "log", "seed")]
        execute([*inside, "munged", f"--socket={folder}/munge", *files])
        slurmd = ["unshare", "--uts", "--mount", "sh", "-ec", START_NODE, folder]
        daemons = [
            subprocess.Popen([*inside, *words], env=ENVIRONMENT | env, stderr=subprocess.DEVNULL)
            for words in (["slurmctld", "-D"], *([*slurmd, node] for node in nodes))
        ]

        def call(*words: object, status: int = 0) -> str:
            """What a command prints: its output or, if it is to fail, its messages."""
            done = execute([*inside, *words], status=status, env=env)
            return done.stderr if status else done.stdout

        wait_until(
            lambda: call("sinfo", "--Node", "--partition=main,pair").count("idle") == len(nodes)
        )
        yield call
        for daemon in daemons:
            daemon.terminate()
            daemon.wait()
