"""What every report must satisfy, as figures and as a page in a browser."""

import itertools
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from driver import execute, write
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from percept.reports import style
from percept.reports.page import Report

# It runs once the page is laid out, and its verdict becomes the title.
CHECK = """<script>onload = () => {
  for (const folded of document.querySelectorAll("details")) folded.open = true;
  const faults = [...document.images].filter(i => !i.naturalWidth).map(i => "no image " + i.alt);
  for (const a of document.links)
    if (!document.getElementById(a.hash.slice(1))) faults.push("no anchor " + a.hash);
  const ids = [...document.querySelectorAll("[id]")].map(each => each.id);
  if (new Set(ids).size < ids.length) faults.push("an anchor twice");
  if (document.documentElement.scrollWidth > innerWidth) faults.push("wider than the window");
  if (performance.getEntriesByType("resource").length) faults.push("not self-contained");
  if (/\\b(nan|None|undefined)\\b/.test(document.body.innerText)) faults.push("a raw NaN");
  for (const caption of document.querySelectorAll("figcaption"))
    if (!caption.innerText.trim()) faults.push("no caption");
  document.title = faults.join("; ") || "sound";
};</script>"""


def assert_sound_in_a_browser(page: str) -> None:
    browser = shutil.which("chromium") or pytest.skip("needs chromium")
    checked = write("checked.html", Path(page).read_text() + CHECK).resolve()
    options = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom"
    options += " --disable-background-networking --disable-component-update --enable-logging=stderr"
    options += " --no-sandbox" * (os.geteuid() == 0)
    profile = f"--user-data-dir={checked.parent}/profile"
    laid_out = execute([browser, *options.split(), profile, checked.as_uri()])
    assert re.search("<title>(.*?)</title>", laid_out.stdout)[1] == "sound", laid_out.stdout[:300]
    assert ":CONSOLE" not in laid_out.stderr, laid_out.stderr


def _lettering(axes: Axes) -> Iterator[Text]:
    """The titles, labels and ticks that are drawn."""
    yield from (axes.title, axes._left_title)
    for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
        yield axis.label
        yield from (tick.label1 for tick in axis._update_ticks())


def _unlabelled(figure: Figure) -> Iterator[str]:
    """An axis of numbers needs a label in its own panel, in one that it shares, or for all."""
    for which in "xy":
        for axes in figure.axes if getattr(figure, f"_sup{which}label") is None else ():
            sharing = getattr(axes, f"get_shared_{which}_axes")().get_siblings(axes)
            ticks = getattr(axes, f"get_{which}ticklabels")() if axes.axison else []
            is_a_scale = any(re.fullmatch(r"−?[\d.]+", tick.get_text()) for tick in ticks)
            is_named = which == "y" and any(text.get_text() for text in axes.texts)
            labels = [getattr(each, f"get_{which}label")() for each in sharing]
            if is_a_scale and not is_named and not any(labels):
                yield f"no label on {which}"


def faults_of(figure: Figure) -> list[str]:
    canvas = FigureCanvasAgg(figure)
    with style.applied():
        canvas.draw()
        texts = [text for axes in figure.axes for text in _lettering(axes)] + figure.texts
        texts += [text for legend in figure.legends for text in legend.texts]
        # The box of a slanted text is much larger than its ink.
        boxes = [
            (text.get_text(), text.get_window_extent(canvas.get_renderer()).padded(-1.5))
            for text in texts
            if text.get_visible() and text.get_text() and text.get_rotation() % 90 == 0
        ]
    faults = [
        f"'{one}' is on '{other}'"
        for (one, a), (other, b) in itertools.combinations(boxes, 2)
        if a.overlaps(b)
    ]
    inside = figure.bbox.padded(1).contains
    faults += [f"'{text}' is cut" for text, box in boxes if not inside(*box.min) & inside(*box.max)]
    return faults + list(_unlabelled(figure))


def assert_legible(report: Report) -> None:
    figures = {name: content for name, content in report.items() if isinstance(content, Figure)}
    found = {name: faults for name in figures if (faults := faults_of(figures[name]))}
    assert not found, found
