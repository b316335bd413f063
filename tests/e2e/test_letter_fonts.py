"""Font files of each format. The fonts are made here: each letter is a bar of its own height."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from driver import refusal, run, study, write
from fontTools.fontBuilder import FontBuilder
from fontTools.misc import eexec
from fontTools.misc.psCharStrings import T1CharString
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont

HEIGHTS, ADVANCE = {"a": 300, "b": 700}, 400
STUDY = {
    "model": "letters",
    "runs": 1,
    "presentations": 10,
    "hidden_units": 4,
    "image_size": 20,
    "letter_size": 1,
    "shift": 0,
    "size_variation": 0,
    "rotation": 0,
    "held_out": "none",
    "store_stimuli": "yes",
}
BITMAP_FONT = """STARTFONT 2.1
FONT -made-Dots-medium-r-normal--8-80-75-75-c-80-iso10646-1
SIZE 8 75 75
FONTBOUNDINGBOX 8 1 0 0
STARTPROPERTIES 4
FAMILY_NAME "Dots"
PIXEL_SIZE 8
CHARSET_REGISTRY "ISO10646"
CHARSET_ENCODING "1"
ENDPROPERTIES
CHARS 1
STARTCHAR a
ENCODING 97
SWIDTH 1000 0
DWIDTH 8 0
BBX 8 1 0 0
BITMAP
FF
ENDCHAR
ENDFONT
"""


def save_opentype(path: str, width: int) -> None:
    glyphs = {}
    for name, height in ({".notdef": 100} | HEIGHTS).items():
        pen = T2CharStringPen(ADVANCE, None)
        pen.moveTo((0, 0))
        for corner in (width, 0), (width, height), (0, height):
            pen.lineTo(corner)
        pen.closePath()
        glyphs[name] = pen.getCharString()
    font = FontBuilder(1000, isTTF=False)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(name): name for name in HEIGHTS})
    font.setupCFF("Bars", {}, glyphs, {})
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (ADVANCE, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Bars", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(path)


def save_type_1(path: str, width: int) -> None:
    private = b"....dup /Private 1 dict dup begin /lenIV 4 def\n"
    private += b"2 index /CharStrings 3 dict dup begin\n"
    for name, height in ({".notdef": 100} | HEIGHTS).items():
        sides = [width, "hlineto", height, "vlineto", -width, "hlineto", "closepath"]
        glyph = T1CharString(program=[0, ADVANCE, "hsbw", 0, "hmoveto", *sides, "endchar"])
        glyph.compile()
        code = eexec.encrypt(b"...." + glyph.bytecode, 4330)[0]
        private += b"/%s %d RD %s ND\n" % (name.encode(), len(code), code)
    private += b"end end readonly put noaccess put mark currentfile closefile\n"
    write(
        path,
        "%!PS-AdobeFont-1.0: Bars\n"
        "/FontInfo 2 dict dup begin /FamilyName (Bars) def /Weight (Regular) def end def\n"
        "/FontName /Bars def /FontType 1 def /Encoding StandardEncoding def\n"
        "/FontMatrix [0.001 0 0 0.001 0 0] def /FontBBox {0 0 400 700} def\n"
        f"currentfile eexec\n{eexec.encrypt(private, 55665)[0].hex()}\n",
    )


def only_fonts_in(folder: str) -> dict[str, str]:
    here = Path.cwd()
    settings = f"<fontconfig><dir>{here / folder}</dir><cachedir>{here}</cachedir></fontconfig>"
    return {"FONTCONFIG_FILE": str(write(here / "fonts.conf", settings))}


def drawn(font: str, alphabet: str, **how: object) -> np.ndarray:
    results = run(STUDY | {"alphabet": alphabet, "fonts": [font], "test_fonts": [font]}, **how)
    return results.trial_stimuli.values.reshape(-1, 20, 20)


def ab_and_ba(width: int) -> np.ndarray:
    """At 50 units to a pixel, centred on their ink."""
    images = np.zeros((2, 20, 20), np.uint8)
    left = (20 - (ADVANCE + width) // 50) // 2
    for image, word in zip(images, ("ab", "ba"), strict=True):
        for x, letter in zip((left, left + ADVANCE // 50), word, strict=True):
            image[17 - HEIGHTS[letter] // 50 : 17, x : x + width // 50] = 1
    return images


@pytest.mark.parametrize("name", ["bars.otf", "bars.woff", "bars.pfa"])
def test_words_are_drawn_alike_from_each_format(name: str) -> None:
    save_opentype("bars.otf", 200)
    save_type_1("bars.pfa", 200)
    packed = TTFont("bars.otf")
    packed.flavor = "woff"
    packed.save("bars.woff")
    np.testing.assert_array_equal(drawn(name, "ab ba"), ab_and_ba(200))


def test_of_two_copies_words_take_opentype_and_letters_the_first_path() -> None:
    save_type_1("fonts/1.pfa", 100)
    save_opentype("fonts/2.otf", 200)
    env = only_fonts_in("fonts")
    np.testing.assert_array_equal(drawn("Bars", "ab ba", env=env), ab_and_ba(200))
    assert drawn("Bars", "ab", env=env).sum(axis=(1, 2)).tolist() == [2 * 6, 2 * 14]


def test_a_quoted_name_keeps_its_comma() -> None:
    save_opentype("bars.otf", 200)
    shutil.copy("bars.otf", "Bars[wdth,wght].otf")
    np.testing.assert_array_equal(drawn("Bars[wdth,wght].otf", "ab ba"), ab_and_ba(200))


@pytest.mark.parametrize(
    ("font", "cause"),
    [
        ("Dots", "'Dots' is installed, but has only bitmaps"),
        ("fonts/dots.bdf", "dots.bdf has only bitmaps"),
        ("Absent", "'Absent' is not installed"),
        ("absent.woff2", "No such file"),
    ],
)
def test_a_font_that_cannot_be_drawn_is_refused_for_its_real_cause(font: str, cause: str) -> None:
    write("fonts/dots.bdf", BITMAP_FONT)
    settings = study(STUDY | {"alphabet": "a aa", "fonts": font})
    assert cause in refusal("run", settings, "-o", "x.nc", env=only_fonts_in("fonts"))


@pytest.mark.parametrize("key", ["images", "test_folder"])
def test_a_file_given_for_a_folder_is_not_called_missing(key: str) -> None:
    write("digits.npz", "x")
    settings = study({"model": "letters", "alphabet": "ab", key: "digits.npz"})
    assert "digits.npz is a file; give a folder" in refusal("run", settings, "-o", "x.nc")
