"""The command line of percept-report."""

import argparse
import os
import sys
import warnings
from pathlib import Path

from .program import Option, Program, ReportError

# The report decides what `correlate` reads and prints.
OWN_CHOICES = ("by", "runs-encoding", "table", "matrix", "csv", "overwrite")


def _parse(passed_on: list[Option]) -> argparse.Namespace:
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
    group = parser.add_argument_group("as for `percept correlate`")
    for option in passed_on:
        name, meaning = f"--{option.name}", option.help.replace("%", "%%")
        if option.value:
            group.add_argument(
                name,
                dest="correlate",
                action="append",
                type=f"{name}={{}}".format,
                metavar=option.value,
                help=meaning,
            )
        else:
            group.add_argument(
                name, dest="correlate", action="append_const", const=name, help=meaning
            )
    parser.set_defaults(correlate=[])
    return parser.parse_args()


def _write(options: argparse.Namespace, program: Program) -> None:
    # Imported late, so that --help is quick.
    from . import page, registry
    from .source import Request, Result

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
    results = [Result.open(path.absolute(), program) for path in options.results]
    wanted = dict(choice.partition("=")[::2] for choice in options.cell)
    sections: list[page.Section] = []
    for write, group in registry.writers_for(results):
        # Human data and cells suit one model, so they go to the first.
        request = (
            Request(program, [], {}) if sections else Request(program, options.correlate, wanted)
        )
        sections += write(group, request)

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
    # Finished results never change, and some file systems have no locks.
    os.environ["HDF5_USE_FILE_LOCKING"] = "FALSE"
    warnings.filterwarnings("ignore", "Glyph .* missing from")
    try:
        program = Program.find(near)
        options = program.options("correlate")
        _write(_parse([option for option in options if option.name not in OWN_CHOICES]), program)
    except (ReportError, OSError) as error:
        print(f"percept-report: {error}", file=sys.stderr)
        return 2 if isinstance(error, ReportError) else 1
    return 0
