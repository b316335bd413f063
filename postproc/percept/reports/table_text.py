"""Tables as they are printed: with headings in words, intervals in brackets, and a page's width."""

import math
import textwrap
from dataclasses import dataclass

import pandas as pd

from . import wording

LATEX_ESCAPES = str.maketrans(
    {c: f"\\{c}" for c in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        "\xa0": "~",
        "–": "--",
        "−": "$-$",
    }
)
PAGE_LETTERS, HEADING_LETTERS, GAP = 100, 12, 3
MOST_COLUMNS = 8
DECIMALS = {"rms_error": 4, "gain_in_error": 4, "error_saved": 4, "sharpness": 3}


@dataclass
class Column:
    heading: str
    cells: list[str]
    numeric: bool

    @property
    def heading_lines(self) -> list[str]:
        room = max(HEADING_LETTERS, *map(len, self.cells))
        return textwrap.wrap(self.heading, room, break_long_words=False)

    @property
    def width(self) -> int:
        return max(map(len, [*self.heading_lines, *self.cells])) + GAP


Panel = list[Column]


def bounds(table: pd.DataFrame, name: str) -> list[str]:
    """The columns of a mean's interval, if it has one."""
    for stem in (name, name.removesuffix("_correlation")):
        names = [f"{stem}_low", f"{stem}_high"]
        if set(names) <= set(table):
            return names
    return []


def _decimals(name: str, values: pd.Series) -> int:
    if name in wording.SHARES:
        return 2 if values.between(99.95, 100, inclusive="left").any() else 1
    is_lead = "beats_" in name and "template" in name
    if is_lead or "correlation" in name or name in ("reliability", "noise_ceiling"):
        return 2
    if name.endswith("_by_participant"):
        return 2
    if name in DECIMALS:
        return DECIMALS[name]
    if pd.api.types.is_integer_dtype(values):
        return 0
    largest = values.abs().max()
    return 0 if largest >= 200 else 1 if largest >= 5 else 3


def _numbers(table: pd.DataFrame, name: str) -> list[str]:
    scale = wording.scale(name)
    decimals = _decimals(name, scale * table[name])
    is_p = name == "p" or name.endswith(("_p", "_p_holm"))

    def text(value: float) -> str:
        if is_p and value < 0.001:
            return "<\xa00.001"
        rounded = round(scale * value, decimals) + 0  # never minus zero
        return "–" if pd.isna(value) else f"{rounded:,.{decimals}f}".replace("-", "−")

    if not bounds(table, name):
        return [text(value) for value in table[name]]

    def interval(low: float, high: float) -> str:
        is_point = pd.isna(low) or math.isclose(low, high, rel_tol=1e-5)
        return "" if is_point else f" [{text(low)},\xa0{text(high)}]"

    return [
        text(mean) + interval(*ends) for mean, *ends in table[[name, *bounds(table, name)]].values
    ]


def estimate(row: pd.DataFrame, name: str) -> str:
    """Of a table's first row, for a sentence."""
    mean, gap, interval = _numbers(row, name)[0].partition(" ")
    return mean + "%" * (name in wording.SHARES) + gap + interval


def _column(table: pd.DataFrame, name: str, is_label: bool) -> Column:
    if pd.api.types.is_numeric_dtype(table[name]):
        return Column(wording.heading(name), _numbers(table, name), numeric=True)
    cells = [
        "–" if pd.isna(value) else wording.label(name, value) if is_label else value
        for value in table[name]
    ]
    return Column(wording.heading(name), cells, numeric=False)


def panels(table: pd.DataFrame, labels: list[str], room: int = PAGE_LETTERS) -> list[Panel]:
    """A wide table is cut into panels that each repeat the labels, or turned if it has one row."""
    folded = {bound for name in table for bound in bounds(table, name)}
    leading = [_column(table, name, True) for name in labels]
    rest = [_column(table, name, False) for name in table if name not in {*folded, *labels}]
    cut = [list(leading)]
    for column in rest:
        panel = [*cut[-1], column]
        fits = len(panel) <= MOST_COLUMNS and sum(each.width for each in panel) <= room
        if not fits and len(cut[-1]) > len(leading) + (len(leading) >= MOST_COLUMNS // 2):
            cut.append(list(leading))
        cut[-1].append(column)
    if len(cut) > 1 and len(table) == 1:
        names = Column("Measure", [column.heading for column in leading + rest], numeric=False)
        return [[names, Column("Value", [column.cells[0] for column in leading + rest], True)]]
    return cut


def rows(panel: Panel) -> list[tuple[str, ...]]:
    return list(zip(*(column.cells for column in panel), strict=True))


def _tabular(panel: Panel) -> str:
    def heading(column: Column) -> str:
        lines = [line.translate(LATEX_ESCAPES) for line in column.heading_lines]
        if len(lines) == 1:
            return lines[0]
        start = rf"\begin{{tabular}}[b]{{@{{}}{'r' if column.numeric else 'l'}@{{}}}}"
        return start + r" \\ ".join(lines) + r"\end{tabular}"

    alignment = "".join("r" if column.numeric else "l" for column in panel)
    body = [" & ".join(cell.translate(LATEX_ESCAPES) for cell in row) for row in rows(panel)]
    lines = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        " & ".join(map(heading, panel)) + r" \\",
        r"\hline",
        *(rf"{row} \\" for row in body),
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def latex(cut: list[Panel]) -> str:
    """It needs no package."""
    return "\n\\medskip\n".join(map(_tabular, cut))
