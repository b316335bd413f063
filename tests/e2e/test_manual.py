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


def skip_if_unchanged(page: str) -> None:
    today = f"../{page.partition(':')[2]}"
    if not (DOCS / today).exists():
        return
    if ":" in page and all(blocks(page, kind) == blocks(today, kind) for kind in ("sh", "python")):
        pytest.skip("today's page has the same commands")


PRODUCTS = {
    "README.md": "study.html",
    "docs/lexicons.md": "french.nc",
    "docs/correlate.md": "many-files/run-map.pdf",
    "docs/files.md": "trace.nc",
}
LATER_PRODUCTS = {"docs/letter-experiments.md": "confusions.csv", "docs/listener.md": "effects.png"}


@pytest.mark.parametrize(
    ("page", "product"),
    [
        *((f"../{page}", product) for page, product in PRODUCTS.items()),
        ("../docs/letter-experiments.md", "confusions.csv"),
        ("../docs/word-experiments.md", "effects.png"),
        ("../docs/battery.md", "means.csv"),
        ("../docs/hearing.md", "noise.html"),
        *((f"{RELEASES[0]}:{page}", product) for page, product in PRODUCTS.items()),
        *((f"{RELEASES[1]}:{page}", made) for page, made in (PRODUCTS | LATER_PRODUCTS).items()),
    ],
)
def test_the_commands_of_a_page(page: str, product: str) -> None:
    skip_if_unchanged(page)
    execute(shell_commands(page))
    for script in blocks(page, "python"):
        execute([sys.executable, "-c", script])
    assert Path(product).exists()


@needs_root
@pytest.mark.parametrize(
    "page", ["slurm.md", *(f"{release}:docs/slurm.md" for release in RELEASES)]
)
def test_the_slurm_walk_through(page: str, slurm: Slurm) -> None:
    skip_if_unchanged(page)
    slurm(*shell_commands(page))
    xr.testing.assert_equal(
        xr.load_dataset("array.nc").rt, xr.load_dataset("design.nc").rt.isel(run=slice(4))
    )


def test_the_reference_is_current_and_links_lead_somewhere() -> None:
    assert percept("help", "--markdown").stdout == (DOCS / "reference.md").read_text(
        encoding="utf-8"
    )
    for page in (ROOT / "README.md", *DOCS.glob("*.md")):
        for target, anchor in re.findall(
            r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
        ):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
                assert anchor in map(str.lower, slugs), f"{page}: {target}#{anchor}"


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
