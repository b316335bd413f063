"""The report's contents, and the page and files that are made from them."""

import base64
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import jinja2
import pandas as pd

from .. import tables
from . import table_text
from .source import describe, label_columns
from .style import Figure

MOST_NOTES = 5  # in view; the others are folded away
ROWS_IN_VIEW = 18  # a longer table scrolls
LONGEST_TABLE = 60  # rows on the page; the files have them all


@dataclass
class Item:
    name: str
    title: str
    caption: str
    content: Figure | pd.DataFrame
    in_full: pd.DataFrame | None  # for CSV, where the printed table is a choice of its columns

    def panels(self) -> list[table_text.Panel]:
        assert isinstance(self.content, pd.DataFrame)
        labels = label_columns(self.content) or list(self.content)[:1]
        return table_text.panels(self.content, labels)

    def file(self, kind: str) -> bytes:
        if isinstance(self.content, Figure):
            return self.content.rendered(kind)
        if kind == "tex":
            return table_text.latex(self.panels()).encode()
        return tables.to_spreadsheet(
            self.content if self.in_full is None else self.in_full
        ).encode()


@dataclass
class Section:
    title: str
    items: list[Item] = field(default_factory=list)
    headline: str = ""  # how well the model does its task
    notes: list[str] = field(default_factory=list)
    methods: str = ""

    def add(
        self,
        name: str,
        title: str,
        caption: str,
        content: Figure | pd.DataFrame | None,
        in_full: pd.DataFrame | None = None,
    ) -> None:
        if isinstance(content, Figure) or (content is not None and not content.empty):
            self.items.append(Item(name, title, caption, content, in_full))


def _shown(item: Item) -> dict[str, object]:
    if isinstance(item.content, Figure):
        picture = base64.b64encode(item.content.rendered("png", 220)).decode()
        return {"picture": picture, "width": round(125 * item.content.get_figwidth())}
    rows, more = item.content[:LONGEST_TABLE], len(item.content) - LONGEST_TABLE
    shared: dict[str, str] = {}
    if more > 0:
        # The labels of a large design would leave no room for its results.
        labels = rows[label_columns(rows)[:-1]].dropna(axis="columns")
        shared = {key: labels[key].iloc[0] for key in labels if labels[key].nunique() == 1}
    panels = replace(item, content=rows.drop(columns=list(shared))).panels()
    return {
        "panels": [(panel, table_text.rows(panel)) for panel in panels],
        "scrolled": len(rows) if len(rows) > ROWS_IN_VIEW else 0,
        "shared": describe(shared),
        "more": max(0, more),
    }


class Report(Mapping[str, Figure | pd.DataFrame]):
    """Figures and tables by name. Where there are several sections, names begin with a number."""

    def __init__(self, title: str, sections: list[Section]) -> None:
        self.title = title
        self.sections = sections
        self._items = {
            item.name if len(sections) == 1 else f"{number}-{item.name}": item
            for number, section in enumerate(sections, 1)
            for item in section.items
        }

    def __getitem__(self, name: str) -> Figure | pd.DataFrame:
        return self._items[name].content

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return f"<Report on {self.title}: {', '.join(self)}>"

    @property
    def methods(self) -> str:
        """For each section, a paragraph, and another on how its inputs were read."""
        return "\n\n".join(section.methods for section in self.sections)

    def files(self, figure_kinds: Iterable[str], table_kinds: Iterable[str]) -> dict[str, bytes]:
        return {
            f"{name}.{kind}": item.file(kind)
            for name, item in self._items.items()
            for kind in (figure_kinds if isinstance(item.content, Figure) else table_kinds)
        }

    def html(self) -> str:
        source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
        template = jinja2.Environment(autoescape=True).from_string(source)
        contents = {"title": self.title, "sections": self.sections, "most_notes": MOST_NOTES}
        return str(template.render(contents, shown=_shown))
