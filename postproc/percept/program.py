"""Finds the percept program, calls it, and turns its failures into exceptions."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

PathLike = str | os.PathLike[str]
BAD_INPUT, STOPPED = 2, 75
# The variables that launchers give a rank, as against the user's own settings for MPI.
OF_A_RANK = re.compile(
    r"SLURM_STEP_NUM_TASKS|PMIX?_(?!MCA_|INSTALL_)|PRTE_LAUNCHED|OPAL_USER_PARAMS_GIVEN"
    r"|OMPI_(COMM_WORLD_|WORLD_|UNIVERSE_|APP_CTX_|NUM_APP_CTX|FIRST_RANKS|FILE_LOCATION)"
    r"|OMPI_MCA_(ess|pmix$|num_procs|initial_wdir|shmem_RUNTIME_)"
    r"|OMPI_MCA_orte_(ess_|app_num|num_nodes|launch$|bound_at_launch|precondition_|\w+_uri$"
    r"|\w+_session_dir$)"
)


class Error(Exception):
    """A failure, with the program's message. `status` is 2 for bad input and 1 for most else."""

    def __init__(self, message: str, status: int = BAD_INPUT) -> None:
        super().__init__(message)
        self.status = status


class Stopped(Error):
    """A job met `max_time` or a signal. Its finished runs are saved, and the same call resumes."""


@dataclass
class Output:
    text: str
    notes: str  # what was read and left out, and warnings


def find() -> str:
    """PERCEPT, or the program that was installed or built with this package, or that on PATH."""
    if named := os.environ.get("PERCEPT"):
        if found := shutil.which(named):
            return found
        raise Error(f"PERCEPT names {named}, which is not a program")
    folder = Path(__file__).resolve().parent
    # The folder is PREFIX/lib/python3.N/site-packages/percept, PREFIX/share/percept/python/percept,
    # the one given to `pip install --target`, or CHECKOUT/postproc/percept.
    for place in ("../../../../bin", "../bin", "../../build"):
        if found := shutil.which(f"{folder}/{place}/percept"):
            return os.path.normpath(found)
    if found := shutil.which("percept"):
        return found
    raise Error(
        "cannot find the percept program, which this package calls. Build or install it "
        "(docs/install.md), and put it on PATH or name it in the variable PERCEPT"
    )


def environment() -> dict[str, str]:
    """Where a launcher started Python, the program must not take itself for one of its ranks."""
    return {name: value for name, value in os.environ.items() if not OF_A_RANK.match(name)}


def failure(status: int, said: str) -> Error:
    """Launchers add paragraphs of their own, which begin with a rule or with their name."""
    own = re.search(r"^percept: (.*?)(?=^-{20}|^srun: |\Z)", said, re.M | re.S)
    cause = f"on signal {-status}" if status < 0 else f"with status {status}"
    message = own[1].strip() if own else f"percept ended {cause}\n{said}".strip()
    return (Stopped if status == STOPPED else Error)(message, status)


def call(*words: object, stdin: str = "", ranks: int = 1) -> Output:
    # As bytes, since text mode would rewrite the line breaks within users' cells.
    done = subprocess.run(
        command(words, ranks),
        input=stdin.encode(),
        capture_output=True,
        env=environment(),
        check=False,
    )
    notes = done.stderr.decode(errors="replace")
    if done.returncode:
        raise failure(done.returncode, notes)
    return Output(done.stdout.decode(errors="replace"), notes)


def command(words: Iterable[object], ranks: int = 1, launcher: Iterable[str] = ()) -> list[str]:
    if ranks < 1:
        raise Error(f"ranks must be at least 1, not {ranks}")
    start = [*launcher] or (["mpirun"] if ranks > 1 else [])
    if start and not shutil.which(start[0]):
        raise Error(f"cannot find {start[0]}, which starts the ranks")
    return [*start, *(["-n", str(ranks)] if start else []), find(), *map(str, words)]


def path_word(path: PathLike) -> str:
    """A path as an argument that cannot be taken for an option."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"expected the path of a file, not a {type(path).__name__}")
    text = os.path.expanduser(path)
    return f"./{text}" if text.startswith("-") else text


def pass_on(notes: str, quiet: bool) -> None:
    for line in notes.splitlines():
        if not quiet or line.startswith("Warning"):
            print(line, file=sys.stderr)
