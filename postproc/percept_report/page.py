"""The report's contents, and the page and files that are made from them."""

import base64
import io
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
import pandas as pd
from matplotlib.figure import Figure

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
    }
)
LONGEST_TABLE = 60  # rows on the page; the files have them all


@dataclass
class Item:
    name: str
    title: str
    caption: str
    content: Figure | pd.DataFrame


@dataclass
class Section:
    title: str
    items: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    methods: str = ""

    def add(
        self, name: str, title: str, caption: str, content: Figure | pd.DataFrame | None
    ) -> None:
        if isinstance(content, Figure) or (content is not None and not content.empty):
            self.items.append(Item(name, title, caption, content))


def _is_numeric(column: pd.Series) -> bool:
    return bool(pd.api.types.is_numeric_dtype(column))


def _decimals(column: pd.Series) -> int:
    largest = column.abs().max()
    if pd.api.types.is_integer_dtype(column) or ((column.dropna() % 1 == 0).all() and largest != 1):
        return 0
    return 1 if largest >= 20 else 3


def _bounds(table: pd.DataFrame, name: str) -> list[str]:
    """The columns of a mean's interval, if it has one."""
    for stem in (name, name.removesuffix("_correlation")):
        names = [f"{stem}_low", f"{stem}_high"]
        if set(names) <= set(table):
            return names
    return []


def _headings(table: pd.DataFrame) -> list[str]:
    folded = {bound for name in table for bound in _bounds(table, name)}
    return [name for name in table if name not in folded]


def _formatted(table: pd.DataFrame) -> list[list[str]]:
    """A text for each heading in each row. An interval of any width stands beside its mean."""

    def column_texts(name: str) -> list[str]:
        if not _is_numeric(table[name]):
            return ["–" if pd.isna(value) else str(value) for value in table[name]]
        form = f"{{:.{_decimals(table[name])}f}}"
        texts = ["–" if pd.isna(value) else form.format(value) for value in table[name]]
        bounds = table[_bounds(table, name)]
        if bounds.empty:
            return texts
        return [
            text
            if pd.isna(low) or low == high
            else f"{text} [{form.format(low)},\xa0{form.format(high)}]"
            for text, (low, high) in zip(texts, bounds.values, strict=True)
        ]

    return [list(row) for row in zip(*map(column_texts, _headings(table)), strict=True)]


def _latex(table: pd.DataFrame) -> str:
    def line(cells: list[str]) -> str:
        return (
            " & ".join(cell.translate(LATEX_ESCAPES).replace("–", "--") for cell in cells) + r" \\"
        )

    alignment = "".join("r" if _is_numeric(table[name]) else "l" for name in _headings(table))
    body = [line(_headings(table)), r"\hline", *map(line, _formatted(table))]
    return "\n".join(
        [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", *body, r"\hline", r"\end{tabular}", ""]
    )


def _csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    texts = {
        name: table[name].str.replace(r"^([=+\-@\t\r])", r"'\1", regex=True)
        for name in table
        if not _is_numeric(table[name])
    }
    return str(table.assign(**texts).to_csv(index=False))


def _render(figure: Figure, kind: str, dpi: int = 300) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=dpi)
    return buffer.getvalue()


def export(
    sections: list[Section], figure_kinds: list[str], table_kinds: list[str]
) -> dict[str, bytes]:
    """Each figure and table as files, by name."""
    files: dict[str, bytes] = {}
    for number, section in enumerate(sections, 1):
        for item in section.items:
            stem = item.name if len(sections) == 1 else f"{number}-{item.name}"
            if isinstance(item.content, Figure):
                files |= {f"{stem}.{kind}": _render(item.content, kind) for kind in figure_kinds}
            else:
                writers = {"csv": _csv, "tex": _latex}
                files |= {
                    f"{stem}.{kind}": writers[kind](item.content).encode() for kind in table_kinds
                }
    return files


def html(sections: list[Section], title: str) -> str:
    def shown(item: Item) -> dict[str, object]:
        if isinstance(item.content, Figure):
            picture = base64.b64encode(_render(item.content, "png", 220)).decode()
            return {"picture": picture, "width": round(125 * item.content.get_figwidth())}
        table = item.content
        return {
            "header": [name.replace("_", " ") for name in _headings(table)],
            "numeric": [_is_numeric(table[name]) for name in _headings(table)],
            "rows": _formatted(table.head(LONGEST_TABLE)),
            "more": max(0, len(table) - LONGEST_TABLE),
        }

    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    return str(
        jinja2.Environment(autoescape=True)
        .from_string(template)
        .render(title=title, sections=sections, shown=shown)
    )
