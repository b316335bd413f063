"""The manual's commands, and what it says of the source and of an installed copy."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import xarray as xr
from driver import (
    PERCEPT,
    ROOT,
    SMALL_COHORT,
    SMALL_LETTERS,
    execute,
    needs_root,
    percept,
    study,
    write,
)
from hosts import Slurm

DOCS = ROOT / "docs"
PATH = f"{PERCEPT.parent}:{ROOT / 'postproc'}:{os.environ['PATH']}"


RELEASES = ["e70b3e9", "14a15b4"]


def text_of(page: str) -> str:
    """A page of the manual, or with the release's commit before it, that release's page."""
    if ":" not in page:
        return (DOCS / page).read_text(encoding="utf-8")
    shown = subprocess.run(["git", "-C", ROOT, "show", page], capture_output=True, check=False)
    if shown.returncode:
        pytest.skip("the release is not in this checkout's history")
    return shown.stdout.decode()


def blocks(page: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def shell_commands(page: str) -> list[str]:
    for name in ("inputs", "jobs", "docs"):
        Path(name).symlink_to(ROOT / name)
    return ["env", f"PATH={PATH}", "bash", "-euo", "pipefail", "-c", "\n".join(blocks(page, "sh"))]


def is_like(shown: str, printed: str) -> bool:
    """Another BLAS or FreeType moves a network's numbers a little."""
    try:
        return float(shown) == pytest.approx(float(printed), rel=0.02, abs=0.02)
    except ValueError:
        return shown == printed


def begins(shown: str, printed: str) -> bool:
    some, every = (re.findall(r"[^\s\[\],]+", line) for line in (shown, printed))
    return len(some) <= len(every) and all(map(is_like, some, every))


PRODUCTS = {
    "../README.md": "listener.nc",
    "tutorial-letters.md": "contrast.html",
    "tutorial-words.md": "graded.html",
    "letter-experiments.md": "curves.csv",
    "word-experiments.md": "effects.txt",
    "hearing.md": "noise.html",
    "lexicons.md": "sizes.nc",
    "correlate.md": "variance.csv",
    "files.md": "trace.nc",
    **{
        f"{release}:{page}": product
        for release in RELEASES
        for page, product in {
            "README.md": "study.html",
            "docs/lexicons.md": "french.nc",
            "docs/correlate.md": "many-files/run-map.pdf",
            "docs/files.md": "trace.nc",
        }.items()
    },
    "14a15b4:docs/letter-experiments.md": "confusions.csv",
    "14a15b4:docs/listener.md": "effects.png",
}


@pytest.mark.parametrize("page", PRODUCTS)
def test_the_commands_of_a_page(page: str) -> None:
    printed = execute(shell_commands(page)).stdout.splitlines()
    for script in blocks(page, "python"):
        execute([sys.executable, "-c", script])
    assert Path(PRODUCTS[page]).exists()
    for shown in "".join(blocks(page, "output")).splitlines():
        assert any(begins(shown, line) for line in printed), shown


def test_every_page_with_commands_is_run() -> None:
    with_commands = {page.name for page in DOCS.glob("*.md") if blocks(page.name, "sh")}
    assert with_commands <= {*PRODUCTS, "slurm.md"}


def test_the_python_script_of_release_1_1_0() -> None:
    (script,) = blocks("14a15b4:docs/python.md", "python")
    execute([sys.executable, "-c", script], env={"PYTHONPATH": str(ROOT / "postproc")})
    assert Path("course.pdf").exists()


def test_every_name_in_the_reference_of_release_1_1_0_is_still_known() -> None:
    known = percept("help", "--markdown").stdout
    known += percept("help", "letters").stdout + percept("help", "cohort").stdout
    earlier = text_of("14a15b4:docs/reference.md")
    names = re.findall(r"^\| `(\w+)", earlier, re.M) + re.findall(r" (--[a-z-]+) ", earlier)
    assert len(names) > 200
    assert set(names) - set(re.findall(r"[\w-]+", known)) == set()


@needs_root
@pytest.mark.parametrize(
    "page", ["slurm.md", *(f"{release}:docs/slurm.md" for release in RELEASES)]
)
def test_the_slurm_walk_through(page: str, slurm: Slurm) -> None:
    slurm(*shell_commands(page))
    xr.testing.assert_equal(
        xr.load_dataset("array.nc").rt, xr.load_dataset("design.nc").rt.isel(run=slice(4))
    )


def test_the_reference_is_current() -> None:
    assert percept("help", "--markdown").stdout == text_of("reference.md")


def test_every_link_and_anchor_leads_somewhere() -> None:
    notes = [*ROOT.glob("src/**/*.md"), *ROOT.glob("tests/**/*.md")]
    for page in (*ROOT.glob("*.md"), *DOCS.glob("*.md"), *notes):
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text_of(str(page))):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", text_of(str(linked)), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
                assert anchor in map(str.lower, slugs), f"{page}: {target}#{anchor}"


def test_the_readme_lists_every_page() -> None:
    listed = set(re.findall(r"\]\(docs/([\w-]+\.md)", text_of("../README.md")))
    assert listed == {page.name for page in DOCS.glob("*.md")}


def test_the_source_and_the_studies_name_only_pages_that_exist() -> None:
    folders = ("src", "inputs", "jobs", "postproc", "ears", "examples", "cmake")
    pattern = r"docs/[a-z-]*\.md"
    found = execute(["grep", "-rIoh", pattern, *(ROOT / folder for folder in folders)]).stdout
    assert [page for page in found.split() if not (ROOT / page).exists()] == []


def test_an_installed_copy_can_move() -> None:
    execute(["cmake", "--install", PERCEPT.parent, "--prefix", "first"])
    prefix = Path("first").rename("moved").resolve()
    execute([prefix / "bin/percept", "run", study(SMALL_LETTERS), "-o", "out.nc"])
    execute([prefix / "bin/percept-report", "out.nc", "-o", "report.html"])
    assert (
        f"{prefix}/bin/percept run"
        in execute(
            [
                prefix / "bin/percept-submit",
                prefix / "share/percept/inputs/quickstart.yaml",
                "-o",
                "x.nc",
                "-n",
            ]
        ).stdout
    )
    assert "hidden_units" in (prefix / "share/man/man1/percept.1").read_text()
    completion = f"source {prefix}/share/bash-completion/completions/percept"
    completion += "; COMP_WORDS=(percept run --sh); COMP_CWORD=2"
    assert (
        execute(
            ["bash", "-c", f'{completion}; _percept {prefix}/bin/percept; echo "$COMPREPLY"']
        ).stdout
        == "--shard\n"
    )

    write("example.c", blocks("library.md", "c")[0])
    execute(
        ["sh", "-c", "cc example.c $(pkg-config --cflags --libs percept)"],
        env={"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")},
    )
    execute(["mpirun", "-n", 2, "./a.out", study(SMALL_COHORT)])
    assert list(xr.load_dataset("example.nc").word_accuracy) == [1, 1]
    write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.18)\nproject(example C)\nfind_package(percept 1 "
        "REQUIRED)\n"
        "add_executable(example example.c)\ntarget_link_libraries(example percept::percept)\n",
    )
    execute(["cmake", "-B", "made", f"-DCMAKE_PREFIX_PATH={prefix}"])
    execute(["cmake", "--build", "made"])
    assert "already complete" in execute(["made/example", "study.yaml"]).stderr


def test_the_terminal_help_has_the_results_that_the_reference_leaves_out() -> None:
    brief, full = (percept("help", "cohort", *flag).stdout for flag in (["--markdown"], []))
    assert "| `identification_accuracy` |" in brief
    assert "ideal_identification_accuracy" not in brief
    assert "  ideal_identification_accuracy(..., run)" in full
