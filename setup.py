"""Has pip build the percept program with CMake, and install it beside the package.

With PERCEPT_BUILD=no, the package is installed alone and uses the program that it finds.
"""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

SOURCE = Path(__file__).resolve().parent
WITH_PROGRAM = os.environ.get("PERCEPT_BUILD") != "no"
PROGRAM = "build-pip/percept"
CANNOT_BUILD = """
The percept program could not be built; CMake's reason is above. Install the libraries that
docs/install.md lists or, if you have the program already, repeat this with PERCEPT_BUILD=no.
"""


class BuildWithProgram(build_py):
    def run(self) -> None:
        super().run()
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", min(8, len(os.sched_getaffinity(0))))
        with tempfile.TemporaryDirectory() as folder:
            build = ["--build", folder, "--target", "percept_program", "--parallel", str(jobs)]
            try:
                subprocess.run(["cmake", "-S", SOURCE, "-B", folder], check=True)
                subprocess.run(["cmake", *build], check=True)
            except (OSError, subprocess.CalledProcessError) as error:
                raise SystemExit(f"{error}{CANNOT_BUILD}") from None
            self.mkpath(os.path.dirname(PROGRAM))
            self.copy_file(f"{folder}/percept", PROGRAM)


class Compiled(Distribution):
    def has_ext_modules(self) -> bool:
        """So that the wheel is marked as one for this platform."""
        return True


version = re.search(r"project\(percept VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())[1]
program = {
    "cmdclass": {"build_py": BuildWithProgram},
    "data_files": [("bin", [PROGRAM])],
    "distclass": Compiled,
}
setup(version=version, **(program if WITH_PROGRAM else {}))
