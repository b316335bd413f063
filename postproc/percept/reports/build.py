"""Makes a report of some results, and writes it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..program import Error
from . import glyphs, registry, style
from .page import Report, Section
from .source import Request, Result, level_named

FIGURE_KINDS, TABLE_KINDS = ("pdf", "svg", "png"), ("csv", "tex", "latex")


@dataclass
class Target:
    page: Path
    figures: Sequence[str]
    tables: Sequence[str]
    overwrite: bool

    @property
    def folder(self) -> Path:
        return self.page.with_name(f"{self.page.stem}-files")

    def check(self, results: list[Path]) -> None:
        for kinds, known in ((self.figures, FIGURE_KINDS), (self.tables, TABLE_KINDS)):
            if not set(kinds) <= set(known):
                raise Error(f"expected a list of {', '.join(known)}, not {kinds!r}")
        self._check_file(self.page, results)
        if not self.page.parent.is_dir():
            raise Error(f"{self.page}: cannot write: there is no such folder")

    def _check_file(self, path: Path, results: list[Path]) -> None:
        if path.exists() and any(path.samefile(result) for result in results if result.exists()):
            raise Error(f"{path} is one of the results")
        if path.exists() and not self.overwrite:
            raise Error(f"{path} already exists; --overwrite replaces it")

    def write(self, report: Report, results: list[Path]) -> int:
        """Returns the number of files beside the page."""
        files = report.files(self.figures, [kind.replace("latex", "tex") for kind in self.tables])
        contents = {self.folder / name: content for name, content in files.items()}
        contents[self.page] = report.html().encode()
        for path in contents:
            self._check_file(path, results)
        for path, content in contents.items():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)
        return len(files)


def _choose_fonts(section: Section, results: list[Result]) -> None:
    named = (
        name for result in results for level in result.levels("fonts") for name in level.split(", ")
    )
    own_fonts = [name for name in named if Path(name).is_file()]
    missing: set[str] = set()
    for item in section.items:
        if isinstance(item.content, style.Figure):
            missing |= glyphs.make_legible(item.content, own_fonts)
    if missing:
        section.notes.append(
            f"No installed font has {' '.join(sorted(missing)[:8])}, so the figures give code "
            "points. Install one for this script, such as Noto's, and make the report again."
        )


def make(paths: list[Path], request: Request, one_column: bool = False) -> Report:
    results = [Result.open(path.absolute()) for path in paths]
    wanted = {key: level_named(results, key, typed) for key, typed in request.wanted.items()}
    contrasts = request.value("--contrasts")
    request = replace(request.without("--contrasts"), wanted=wanted, contrasts=contrasts)
    sections: list[Section] = []
    try:
        with style.applied(style.COLUMN if one_column else style.PAGE):
            for write, group in registry.writers_for(results):
                # Human data and cells suit one model, so they go to the first.
                sections += write(
                    group, Request(steps_by=request.steps_by) if sections else request
                )
            for section in sections:
                _choose_fonts(section, results)
    finally:
        for result in results:
            result.data.close()
    return Report(", ".join(path.name for path in paths), sections)
