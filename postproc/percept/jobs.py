"""Planning and running studies."""

import contextlib
import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import xarray as xr

from . import program, progress
from .analysis import load
from .arguments import Study, study_arguments, temporary_folder
from .program import PathLike

INPUTS_FOLDER = "percept-inputs"
SECONDS_TO_STOP = 15
# Becomes the command that follows it. Popen's preexec_fn could do this, but may hang among threads.
SET_APART = """
import ctypes, os, signal, sys
PR_SET_PDEATHSIG = 1
os.setpgid(0, 0)
ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
if os.getppid() == int(sys.argv[1]):
    os.execvp(sys.argv[2], sys.argv[2:])
"""


class _Job:
    """The running program. It has its own process group, because mpirun answers a keyboard's
    interrupt by killing its ranks, whereas it passes USR1 on. It ends if Python dies."""

    def __init__(self, command: list[str], quiet: bool) -> None:
        interval = {"PERCEPT_PROGRESS_SECONDS": str(progress.SECONDS_BETWEEN_LINES)}
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", SET_APART, str(os.getpid()), *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            env=program.environment() | interval,
        )
        self.quiet = quiet
        self.bar = progress.Bar()
        self.ending = ""  # the program's message of failure, and all that follows it
        self.notes = ""

    def follow(self, stdin: str) -> None:
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(BrokenPipeError), self.process.stdin:
            self.process.stdin.write(stdin)
        for line in self.process.stdout:
            if self.ending or line.startswith(("percept: ", "-" * 20)):
                self.ending += line
            elif not (report := progress.LINE.match(line)):
                self.bar.make_room()
                self.notes += line
                program.pass_on(line, self.quiet)
            elif not self.quiet:
                self.bar.show(int(report[1]), report[2])
        self.bar.make_room()
        if self.process.wait():
            raise program.failure(self.process.returncode, self.ending or self.notes)
        self.bar.finish()

    def stop(self) -> None:
        """The signal is repeated, since a launcher drops it until its ranks have started."""
        self.bar.make_room()
        try:
            for _ in range(SECONDS_TO_STOP):
                self.process.send_signal(signal.SIGUSR1)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self.process.wait(1)
                    break
        finally:
            self.process.terminate()


def run(
    study: Study,
    output: PathLike,
    *,
    ranks: int = 1,
    set: Mapping[str, object] | None = None,
    vary: Mapping[str, Sequence[object]] | None = None,
    save_model: PathLike | None = None,
    overwrite: bool = False,
    quiet: bool = False,
    launcher: Sequence[str] = (),
    **options: object,
) -> xr.Dataset:
    """Runs a study, or carries on with it, and returns its results.

    An interrupt stops the job with its finished runs saved, and the same call resumes it. On a
    finished study, the call only loads the results.

    Args:
        study: A YAML file, or a dictionary with the same keys, whose paths start from the working
            directory. A DataFrame may stand for any table, such as `trials`, `recordings` or
            `settings`; those that the results name are kept in the folder `percept-inputs` beside
            the output.
        output: The NetCDF file for the results.
        ranks: How many processes share the work.
        set: Keys to fix, even those that the study varies.
        vary: Keys to make factors, with their levels.
        save_model: Where to save each network; with several, put {cell} and {run} in the path.
        overwrite: Start afresh, and replace the output.
        quiet: Show only warnings.
        launcher: What starts the ranks in place of mpirun, such as ["srun", "--mpi=pmix"].
        options: Other options of `percept run`, such as `max_time="2h"` or `shard="0/4"`.

    Raises:
        Error: With the program's message. It is a `Stopped` if the same call would resume.
    """
    path = program.path_word(output)
    named = {"set": set, "vary": vary, "save_model": save_model, "overwrite": overwrite}
    words, stdin = study_arguments(study, named | options, Path(path).parent / INPUTS_FOLDER)
    job = _Job(program.command(["run", *words, "-o", path], ranks, launcher), quiet)
    with job.process:
        try:
            job.follow(stdin)
        except KeyboardInterrupt:
            job.stop()
            print("Stopped. Finished runs are saved, and the same call resumes.", file=sys.stderr)
            raise
        finally:
            job.process.terminate()
    return load(path)


@dataclass(frozen=True, repr=False)
class Plan:
    """What a study would take. It prints as the program's own account."""

    cells: int
    runs: int
    seconds: float
    megabytes_for_each_rank: float
    request: str  # the options for sbatch
    text: str

    def __repr__(self) -> str:
        return self.text


def plan(study: Study, *, ranks: int = 1, quiet: bool = False, **options: object) -> Plan:
    """Checks a study and its inputs, and estimates its time and memory. It stores nothing.

    Args:
        study: As for `run`.
        ranks: How many processes to plan for.
        quiet: Show only warnings.
        options: Other options of `percept plan`: `set`, `vary`, `ranks_per_node` and `shards`.
    """
    with temporary_folder() as folder:
        words, stdin = study_arguments(study, {"ranks": ranks} | options, folder.path)
        output = program.call("plan", *words, stdin=stdin)
    program.pass_on(folder.named_by_argument(output.notes), quiet)
    lines = dict(re.findall(r"^(\w[^:]*): (.*)$", output.text, re.M))
    return Plan(
        cells=int(lines["cells"]),
        runs=int(lines["runs"].split()[0]),
        seconds=float(lines["estimated time"].split()[0]),
        megabytes_for_each_rank=float(lines["memory for each rank"].split()[0]),
        request=lines["Slurm request"].removeprefix("sbatch "),
        text=output.text.rstrip(),
    )
