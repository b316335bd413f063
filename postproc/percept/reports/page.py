"""The report's contents, and the page and files that are made from them."""

import base64
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
import pandas as pd

from .. import tables
from . import table_text, table_view
from .style import Figure

MOST_NOTES = 3  # in view; the others are folded away


@dataclass
class Item:
    name: str
    title: str
    caption: str
    content: Figure | pd.DataFrame
    in_full: pd.DataFrame | None  # for CSV, where the printed table is a choice of its columns
    shows: frozenset[str]
    under: str  # the figure below which it is folded away, if any
    on_page: bool  # otherwise it is had only by its name, and as a file

    def file(self, kind: str) -> bytes:
        if isinstance(self.content, Figure):
            return self.content.rendered(kind)
        if kind == "tex":
            labels = table_view.labels_of(self.content)
            return table_text.latex(table_text.panels(self.content, labels)).encode()
        return tables.to_spreadsheet(
            self.content if self.in_full is None else self.in_full
        ).encode()


@dataclass
class Section:
    title: str
    items: list[Item] = field(default_factory=list)
    headlines: list[str] = field(default_factory=list)  # the answers, each in a sentence
    notes: list[str] = field(default_factory=list)
    # The methods: paragraphs on the simulations, and sentences on the fits and on the inputs.
    simulation: list[str] = field(default_factory=list)
    analysis: list[str] = field(default_factory=list)
    readings: list[str] = field(default_factory=list)

    def add(
        self,
        name: str,
        title: str,
        caption: str,
        content: Figure | pd.DataFrame | None,
        *,
        in_full: pd.DataFrame | None = None,
        shows: Iterable[str] = (),
        under: str = "",
        on_page: bool = True,
    ) -> None:
        """`shows` names the results in the item, so that the page has each of them once.

        A figure whose results have all been drawn stays off the page. A table of results that
        have been drawn is folded away under their figure.
        """
        if content is None or (isinstance(content, pd.DataFrame) and content.empty):
            return
        results = frozenset(shows)
        earlier = [item for item in self._figures() if item.shows & results]
        if earlier and isinstance(content, Figure):
            on_page = on_page and bool(results.difference(*(item.shows for item in earlier)))
        elif earlier:
            under = earlier[0].name
        self.items.append(Item(name, title, caption, content, in_full, results, under, on_page))

    def _figures(self) -> list[Item]:
        return [item for item in self.folded_under("") if isinstance(item.content, Figure)]

    def folded_under(self, name: str) -> list[Item]:
        """With an empty name, the items that are in view."""
        return [item for item in self.items if item.on_page and item.under == name]

    @property
    def headline(self) -> str:
        return " ".join(filter(None, self.headlines))

    @property
    def paragraphs(self) -> list[str]:
        fits, inputs = (" ".join(dict.fromkeys(each)) for each in (self.analysis, self.readings))
        inputs = inputs and f"The inputs were read as follows. {inputs}"
        return list(filter(None, [*self.simulation, fits, inputs]))


def _shown(item: Item) -> dict[str, object] | table_view.View:
    if not isinstance(item.content, Figure):
        return table_view.of(item.content)
    picture = base64.b64encode(item.content.rendered("png", 220)).decode()
    return {"picture": picture, "width": round(125 * item.content.get_figwidth())}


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
        """For each section, paragraphs on the simulations, the fits and the inputs."""
        return "\n\n".join(text for section in self.sections for text in section.paragraphs)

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
