"""The order of the source's folders, as docs/architecture.md states it."""

import graphlib
import re
from collections import defaultdict
from pathlib import Path

import pytest
from driver import ROOT

SOURCE = ROOT / "src"
MODELS = {"letters", "cohort"}
Include = tuple[Path, Path]  # a file and a header that it includes, both from src/


def includes() -> list[Include]:
    return [
        (file.relative_to(SOURCE), Path(header))
        for file in SOURCE.rglob("*.[ch]")
        for header in re.findall(r'#include "(.+)"', file.read_text(encoding="utf-8"))
        if (SOURCE / header).exists()
    ]


def stated_heights() -> dict[Path, int]:
    """A table whose first heading is a folder lists the folders within it, from the top down."""
    heights, parent = {}, None
    for row, line in enumerate((ROOT / "docs/architecture.md").read_text().splitlines()):
        names = re.findall(r"`([\w/]+)/`", line.split("|")[1]) if line.startswith("|") else []
        if names and names[0].startswith("src"):
            parent = Path(names[0]).relative_to("src")
        elif parent is not None:
            heights |= {parent / name: -row for name in names}
    return heights


def parting(include: Include) -> tuple[Path, Path] | None:
    """The two folders at the depth where the paths part. A folder's own files stand for it."""
    own, used = (path.parent.parts for path in include)
    for depth in range(1, max(len(own), len(used)) + 1):
        if own[:depth] != used[:depth]:
            return Path(*own[:depth]), Path(*used[:depth])
    return None


def check_no_circle(all_includes: list[Include]) -> None:
    below = defaultdict(set)
    for own, used in filter(None, map(parting, all_includes)):
        below[own].add(used)
    graphlib.TopologicalSorter(below).prepare()


def test_no_folders_include_each_other_at_any_depth() -> None:
    check_no_circle(includes())
    for circle in (["a/x/1.c", "a/y/2.h"], ["a/1.c", "a/x/y/2.h"]):
        one, other = map(Path, circle)
        with pytest.raises(graphlib.CycleError):
            check_no_circle([(one, other), (other, one)])


def test_includes_point_down_the_tables() -> None:
    heights = stated_heights()
    assert all((SOURCE / folder).is_dir() for folder in heights)
    folders = {file.parent.relative_to(SOURCE) for file in SOURCE.glob("*/*/*.[ch]")}
    assert {folder for folder in folders if folder.name != "vector"} <= heights.keys()
    for include in includes():
        own, used = parting(include) or (None, None)
        if own and (len(own.parts) == 1 or {own, used} <= heights.keys()) and own != used.parent:
            assert heights[own] > heights[used], "{} includes {}".format(*include)


def test_only_the_registry_names_a_model() -> None:
    for file, header in includes():
        if header.parts[0] in MODELS - {file.parts[0]}:
            assert file == Path("api/registry.c")
