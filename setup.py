"""Has pip build the percept program with CMake, and install it beside the package.

With PERCEPT_BUILD=no, the package is installed alone and uses the program that it finds.
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Command, Distribution, setup

SOURCE = Path(__file__).resolve().parent
WITH_PROGRAM = os.environ.get("PERCEPT_BUILD") != "no"
CANNOT_BUILD = """
The percept program could not be built; CMake's reason is above. Install the libraries that
docs/install.md lists or, if you have the program already, repeat this with PERCEPT_BUILD=no.
"""


def build_in(folder: Path) -> Path:
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", min(8, len(os.sched_getaffinity(0))))
    build = ["--build", folder, "--target", "percept_program", "--parallel", str(jobs)]
    try:
        subprocess.run(["cmake", "-S", SOURCE, "-B", folder], check=True)
        subprocess.run(["cmake", *build], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"{error}{CANNOT_BUILD}") from None
    return folder / "percept"


class BuildProgram(Command):
    """Stands for build_scripts, so that the program is installed with the other commands."""

    def initialize_options(self) -> None:
        self.build_dir = None
        self.editable_mode = False

    def finalize_options(self) -> None:
        self.set_undefined_options("build", ("build_scripts", "build_dir"))

    def get_source_files(self) -> list[str]:
        return []  # MANIFEST.in lists them

    def run(self) -> None:
        self.mkpath(self.build_dir)
        command = Path(self.build_dir, "percept")
        if self.editable_mode:
            # The command follows the checkout's build, as the package follows its source.
            program = shlex.quote(str(build_in(SOURCE / "build")))
            command.write_text(f'#!/bin/sh\nexec {program} "$@"\n')
            command.chmod(0o755)
        else:
            with tempfile.TemporaryDirectory() as folder:
                shutil.copy(build_in(Path(folder)), command)


class Compiled(Distribution):
    def has_ext_modules(self) -> bool:
        """So that the wheel is marked as one for this platform."""
        return True


version = re.search(r"project\(percept VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())[1]
program = {
    "cmdclass": {"build_scripts": BuildProgram},
    "scripts": ["percept"],
    "distclass": Compiled,
}
setup(version=version, **(program if WITH_PROGRAM else {}))
