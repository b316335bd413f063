"""The examples, run away from the checkout with each kind of installation."""

import io
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from driver import PERCEPT, ROOT, execute, write

EXAMPLES = ROOT / "examples"
PLAIN = {"PATH": "/usr/bin:/bin", "PYTHONPATH": "", "PERCEPT": "", "JUPYTER_PATH": ""}
# Runs a notebook in a kernel of this same Python, and prints its outputs.
RUN_NOTEBOOK = """
import json, sys, nbclient, nbformat
from jupyter_client.manager import KernelManager
notebook = nbformat.read(sys.argv[1], 4)
notebook.cells.append(nbformat.v4.new_code_cell("print(percept.program.find())"))
manager = KernelManager(transport="ipc")
manager.kernel_spec.argv[0] = sys.executable
try:
    nbclient.NotebookClient(notebook, km=manager, timeout=300).execute()
finally:
    manager.shutdown_kernel(now=True)
print(json.dumps([output for cell in notebook.cells for output in cell.get("outputs", [])]))
"""
NOTEBOOKS = ["letters", "psychophysics", "recordings", "words"]


def run_notebooks(python: object, examples: Path, program: Path, env: dict[str, str]) -> None:
    """In a copy of their folder, as a user would."""
    pytest.importorskip("nbclient")
    shutil.copytree(examples, Path.cwd(), dirs_exist_ok=True)
    said = {}
    for name in NOTEBOOKS:
        command = [python, "-c", RUN_NOTEBOOK, f"{name}.ipynb"]
        own_settings = {"IPYTHONDIR": os.path.abspath("ipython")}
        *outputs, found = json.loads(execute(command, env=PLAIN | own_settings | env).stdout)
        assert found["text"].strip() == str(program)
        shown = [output["data"] for output in outputs if "data" in output]
        assert any("image/png" in data for data in shown)
        assert any(
            '<progress max="100" value="100">' in data.get("text/html", "") for data in shown
        )
        said[name] = "".join(output.get("text", "") for output in outputs)
        assert not re.search(r"\wWarning", said[name])
    assert Path("letters.html").exists() and Path("words.html").exists()
    assert re.search(r"Named 1[0-2] of 12 recordings", said["recordings"])
    recording = "recordings/synthetic-rms/brand.wav"
    hear = [program, "decode", "recordings-network.nc", "--audio", recording, "--csv"]
    assert pd.read_csv(io.StringIO(execute(hear, env=PLAIN).stdout)).response.iloc[-1] == "brand"


def test_notebooks_are_stored_without_outputs() -> None:
    notebooks = {path.stem: json.loads(path.read_text()) for path in EXAMPLES.glob("*.ipynb")}
    assert sorted(notebooks) == NOTEBOOKS
    assert not any(cell.get("outputs") for book in notebooks.values() for cell in book["cells"])


def test_the_debian_package_runs_the_notebooks() -> None:
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("needs Debian's tools")
    execute(["cpack", "--config", PERCEPT.parent / "CPackConfig.cmake", "-B", Path.cwd()])
    execute(["dpkg-deb", "--extract", *Path().glob("*.deb"), "root"])
    usr = Path("root/usr").resolve()
    path = {"PYTHONPATH": str(usr / "lib/python3/dist-packages")}
    run_notebooks(sys.executable, usr / "share/percept/examples", usr / "bin/percept", path)


@pytest.fixture
def pip() -> list[object]:
    """Installs in a new environment, with the build tools and dependencies of the system."""
    execute([sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv"])
    listed = execute(["git", "-C", ROOT, "ls-files", "-z", "-c", "-o", "--exclude-standard"]).stdout
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        Path("source", name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, Path("source", name))
    return [
        "venv/bin/python",
        "-m",
        "pip",
        "install",
        "--no-build-isolation",
        "--no-deps",
        "--no-index",
    ]


def test_pip_builds_from_a_git_url_and_runs_the_notebooks(pip: list[object]) -> None:
    """The repository holds just the source distribution, so that one build tests that too."""
    make = "import os, setuptools.build_meta as meta; os.chdir('source'); meta.build_sdist('..')"
    execute([sys.executable, "-c", make])
    shutil.rmtree("source")
    shutil.unpack_archive(*Path().glob("percept-*.tar.gz"), "unpacked")
    (repository,) = Path("unpacked").resolve().iterdir()
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], ["commit", "--message", "Release"]):
        execute([*git, *step])
    execute([*pip, f"git+{repository.as_uri()}"])
    shutil.rmtree("unpacked")
    scripts = Path("venv/bin").resolve()
    run_notebooks(scripts / "python", EXAMPLES, scripts / "percept", {})
    execute([scripts / "percept-report", "words.nc", "-o", "again.html"], env=PLAIN)


def test_an_editable_install_has_the_program(pip: list[object]) -> None:
    """CMake's part is played by a script, to spare a second build."""
    build = f'#!/bin/sh\n[ "$1" != --build ] || install -D {PERCEPT} "$2/percept"\n'
    write("tools/cmake", build).chmod(0o755)
    execute([*pip, "-e", "./source"], env={"PATH": f"{Path('tools').resolve()}:/usr/bin:/bin"})
    assert execute(["venv/bin/percept", "--version"], env=PLAIN).stdout.startswith("percept ")
    script = "import percept; print(percept.__file__, percept.program.find())"
    found = execute(["venv/bin/python", "-c", script], env=PLAIN).stdout.split()
    source = Path("source").resolve()
    assert found == [f"{source}/postproc/percept/__init__.py", f"{source}/build/percept"]


def test_pip_can_install_the_package_alone(pip: list[object]) -> None:
    without_cmake = {"PATH": os.path.abspath("venv/bin")}
    refused = execute([*pip, "./source"], status=1, env=without_cmake)
    assert "PERCEPT_BUILD=no" in refused.stderr
    execute([*pip, "./source"], env=without_cmake | {"PERCEPT_BUILD": "no"})
    report = ["venv/bin/percept-report", "--help"]
    missing = execute(report, status=2, env=PLAIN | without_cmake)
    assert "cannot find the percept program" in missing.stderr
    assert "--human" in execute(report, env=PLAIN | {"PATH": str(PERCEPT.parent)}).stdout


def test_the_same_steps_in_r() -> None:
    rscript = shutil.which("Rscript") or pytest.skip("needs R")
    checks = r"""
        stopifnot(nrow(times) == 3 * 4 * 26, is.numeric(times$rt), means$accuracy[3] > 0.8,
                  fits$human_n[3] == 26, identical(heard$response, items$word))
        items$note <- c("NA", "=1+1")
        items$code <- c("007", "010")
        write.csv(items, "odd.csv", row.names = FALSE)
        odd <- percept_table("decode", "words-0.nc", "--trials", "odd.csv", "--csv", text = "code")
        stopifnot(identical(odd$note, items$note), identical(odd$code, items$code))
    """
    Path("steps.R").write_text((EXAMPLES / "percept.R").read_text() + checks)
    execute([rscript, "steps.R"], env={"PATH": f"{PERCEPT.parent}:{os.environ['PATH']}"})


def test_the_script_in_the_manual() -> None:
    page = (ROOT / "docs" / "python.md").read_text()
    script = "\n".join(re.findall(r"^```python\n(.*?)^```", page, re.M | re.S))
    execute([sys.executable, "-c", script], env={"PYTHONPATH": str(ROOT / "postproc")})
    assert Path("course.pdf").exists()
