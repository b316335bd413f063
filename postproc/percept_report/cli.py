"""The command line of percept-report."""

import argparse
import sys
import warnings
from pathlib import Path

CORRELATE_OPTIONS = {
    "human": "people's times for letters or words",
    "human-matrix": "people's dissimilarities or confusions between letters",
    "matrix-kind": "dissimilarity, similarity or confusion",
    "item-column": "the human table's column of letters or words",
    "time-column": "its column of times",
    "delayed-column": "its column of delayed naming times",
    "participant-column": "its column of participants",
    "where": "use only its rows with COLUMN=VALUE",
    "frequency-table": "letter frequencies in place of the study's",
}


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="percept-report",
        description="Turns percept's results into one self-contained HTML page.",
    )
    parser.add_argument("results", nargs="+", type=Path, metavar="OUT.nc")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="REPORT.html")
    parser.add_argument(
        "--figures",
        action="append",
        default=[],
        choices=["pdf", "svg", "png"],
        help="also write each figure so, in the folder REPORT-files",
    )
    parser.add_argument(
        "--tables",
        action="append",
        default=[],
        choices=["csv", "tex", "latex"],
        help="also write each table so",
    )
    parser.add_argument(
        "--cell",
        action="append",
        default=[],
        metavar="KEY=LEVEL",
        help="draw only such cells in the figures that have a panel for each",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an existing report")
    human = parser.add_argument_group("human data, as for `percept correlate`")
    for name, meaning in CORRELATE_OPTIONS.items():
        human.add_argument(f"--{name}", action="append", default=[], metavar="TEXT", help=meaning)
    human.add_argument(
        "--common-letters", action="store_true", help="allow letters that only one side has"
    )
    return parser.parse_args()


def _write(options: argparse.Namespace, near: Path) -> None:
    # Imported late, so that --help is quick.
    from . import cohort, letters, page
    from .source import Program, ReportError, Result

    def check(path: Path) -> None:
        if path.exists() and any(
            path.samefile(result) for result in options.results if result.exists()
        ):
            raise ReportError(f"{path} is one of the results")
        if path.exists() and not options.overwrite:
            raise ReportError(f"{path} already exists; --overwrite replaces it")

    check(options.output)
    if not options.output.parent.is_dir():
        raise ReportError(f"{options.output}: cannot write: there is no such folder")
    program = Program.find(near)
    results = [Result.open(path.absolute(), program) for path in options.results]
    human = [
        f"--{name}={value}"
        for name in CORRELATE_OPTIONS
        for value in getattr(options, name.replace("-", "_"))
    ]
    human += ["--common-letters"] * options.common_letters
    wanted = dict(choice.partition("=")[::2] for choice in options.cell)
    of_letters = [result for result in results if result.study["model"] == "letters"]
    sections = [letters.section(of_letters, program, human, wanted)] if of_letters else []
    sections += [
        cohort.section(result, program, [] if of_letters else human)
        for result in results
        if result.study["model"] == "cohort"
    ]

    folder = options.output.with_name(f"{options.output.stem}-files")
    files = page.export(
        sections, options.figures, [kind.replace("latex", "tex") for kind in options.tables]
    )
    contents = {folder / name: content for name, content in files.items()}
    contents[options.output] = page.html(
        sections, ", ".join(path.name for path in options.results)
    ).encode()
    for path in contents:
        check(path)
    for path, content in contents.items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    print(
        f"Wrote {options.output}" + (f" and {len(files)} files in {folder}." if files else "."),
        file=sys.stderr,
    )


def main(near: Path) -> int:
    """`near` is the folder of the script, beside which the percept program may be."""
    options = _parse()
    from .source import ReportError

    warnings.filterwarnings("ignore", "Glyph .* missing from")
    try:
        _write(options, near)
    except (ReportError, OSError) as error:
        print(f"percept-report: {error}", file=sys.stderr)
        return 2 if isinstance(error, ReportError) else 1
    return 0
