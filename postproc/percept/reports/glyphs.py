"""Fonts for labels in scripts that matplotlib's own font lacks, such as kana."""

import contextlib
import functools
from collections.abc import Iterable
from pathlib import Path

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from .style import SETTINGS, Figure


def _covered(path: str, characters: Iterable[str]) -> set[str]:
    with contextlib.suppress(OSError, RuntimeError):  # a file that FreeType cannot read
        font = FT2Font(path)
        if font.scalable:
            return {character for character in characters if font.get_char_index(ord(character))}
    return set()


def _plainest_first(path: str) -> tuple[bool, bool, str]:
    name = Path(path).name.lower()
    return any(word in name for word in ("bold", "italic", "oblique")), "sans" not in name, name


@functools.cache
def _families_for(wanted: frozenset[str], own_fonts: tuple[str, ...]) -> tuple[list[str], set[str]]:
    """The families that have these characters between them, and the characters that none has."""
    families, left = [], set(wanted)
    for path in (*sorted(font_manager.findSystemFonts(), key=_plainest_first), *own_fonts):
        if left and (found := _covered(path, left)):
            font_manager.fontManager.addfont(path)
            families.append(FT2Font(path).family_name)
            left -= found
    return families, left


def _spell_out(figure: Figure, missing: set[str]) -> None:
    codes = {ord(character): f"U+{ord(character):04X}" for character in missing}
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        labels = [label.get_text() for label in axis.get_ticklabels()]
        if missing & set("".join(labels)):
            upright = 90 if axis.axis_name == "x" else 0
            axis.set_ticklabels([label.translate(codes) for label in labels], rotation=upright)
    for text in figure.findobj(Text):
        text.set_text(text.get_text().translate(codes))


def make_legible(figure: Figure, own_fonts: Iterable[str] = ()) -> set[str]:
    """Returns the characters that no font has, which are written as their code points."""
    texts = figure.findobj(Text)
    used = {character for text in texts for character in text.get_text() if character != "\n"}
    usual = SETTINGS["font.family"]
    lacking = used - _covered(font_manager.findfont(usual), used)
    if not lacking:
        return set()
    families, missing = _families_for(frozenset(lacking), tuple(own_fonts))
    for text in texts:
        text.set_fontfamily([usual, *families])
    _spell_out(figure, missing)
    return missing
