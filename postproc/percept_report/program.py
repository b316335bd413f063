"""The percept program, which computes every number in a report."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path


class ReportError(Exception):
    """A fault in the user's input, with the message to show."""


class ProgramError(OSError):
    """The program failed for another reason than its input."""


@dataclass
class Option:
    name: str
    value: str  # as shown in the help; empty for a flag
    help: str


@dataclass
class Program:
    path: str

    @classmethod
    def find(cls, near: Path) -> "Program":
        """PERCEPT, or the program installed or built beside this script, or the one on PATH."""
        places = [
            os.environ.get("PERCEPT"),
            near / "percept",
            near.parent / "build" / "percept",
            "percept",
        ]
        for place in places:
            if place and (found := shutil.which(place)):
                return cls(str(found))
        raise ReportError("cannot find the percept program; put it on PATH or name it in PERCEPT")

    def call(self, *words: object) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run(
            [self.path, *map(str, words)],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if done.returncode:
            message = done.stderr.strip().rpartition("percept: ")[2]
            if done.returncode == 2:
                raise ReportError(message)
            raise ProgramError(message or f"percept {words[0]} ended with {done.returncode}")
        return done

    def options(self, command: str) -> list[Option]:
        lines = re.findall(
            r"^  (?:-\w, )?--([\w-]+) (\S*) +(.+)$", self.call(command, "--help").stdout, re.M
        )
        return [Option(*line) for line in lines]

    def defaults(self, model: str) -> dict[str, str]:
        return dict(re.findall(r"^  (\w+): (.*)$", self.call("help", model).stdout, re.M))
