"""The command line of percept-report."""

import argparse
import gc
import os
import re
import sys
from pathlib import Path

from .. import program
from . import build
from .source import Request

# The report decides what `correlate` reads and prints.
OWN_CHOICES = ("cell", "by", "runs-encoding", "table", "matrix", "csv", "overwrite")


def _options_of_correlate() -> list[tuple[str, str, str]]:
    """Each one's name, its value as the help shows it, which a flag lacks, and its meaning."""
    help_text = program.call("correlate", "--help").text
    found = re.findall(r"^  (?:-\w, )?--([\w-]+) (\S*) +(.+)$", help_text, re.M)
    return [option for option in found if option[0] not in OWN_CHOICES]


def _parse(arguments: list[str] | None) -> argparse.Namespace:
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
        choices=build.FIGURE_KINDS,
        help="also write each figure so, in the folder REPORT-files",
    )
    parser.add_argument(
        "--tables",
        action="append",
        default=[],
        choices=build.TABLE_KINDS,
        help="also write each table so",
    )
    parser.add_argument(
        "--cell",
        action="append",
        default=[],
        metavar="KEY=LEVEL",
        help="draw only such cells in the figures that have a panel for each",
    )
    parser.add_argument(
        "--steps-by",
        metavar="COLUMN",
        help="draw a time course for each value of this column of the trials",
    )
    parser.add_argument(
        "--contrasts",
        dest="correlate",
        action="append",
        type="--contrasts={}".format,
        metavar="FILE",
        help="draw these differences between conditions, as for `percept summary`",
    )
    parser.add_argument(
        "--one-column", action="store_true", help="fit every figure into a column of 86 mm"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an existing report")
    group = parser.add_argument_group("as for `percept correlate`")
    for option, value, help_text in _options_of_correlate():
        name, meaning = f"--{option}", help_text.replace("%", "%%")
        if value:
            group.add_argument(
                name,
                dest="correlate",
                action="append",
                type=f"{name}={{}}".format,
                metavar=value,
                help=meaning,
            )
        else:
            group.add_argument(
                name, dest="correlate", action="append_const", const=name, help=meaning
            )
    parser.set_defaults(correlate=[])
    return parser.parse_args(arguments)


def _write(options: argparse.Namespace) -> None:
    target = build.Target(options.output, options.figures, options.tables, options.overwrite)
    target.check(options.results)
    wanted = dict(choice.partition("=")[::2] for choice in options.cell)
    request = Request(options.correlate, wanted, options.steps_by)
    report = build.make(options.results, request, options.one_column)
    files = target.write(report, options.results)
    beside = f" and {files} files in {target.folder}" if files else ""
    print(f"Wrote {options.output}{beside}.", file=sys.stderr)


def main(arguments: list[str] | None = None) -> int:
    # Finished results never change, and some file systems have no locks.
    os.environ["HDF5_USE_FILE_LOCKING"] = "FALSE"
    # Figures are a great many small objects, and none is garbage before the page is written.
    gc.set_threshold(100_000)
    try:
        _write(_parse(arguments))
    except (program.Error, OSError) as error:
        print(f"percept-report: {error}", file=sys.stderr)
        return 2 if getattr(error, "status", 1) == program.BAD_INPUT else 1
    return 0
