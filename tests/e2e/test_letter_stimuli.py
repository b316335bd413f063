"""Where the letter model's images come from, and what is held out. The pictures are synthetic."""

import shutil
import struct
import zlib
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray as xr
from driver import SMALL_LETTERS, percept, refusal, run, study, table, write
from PIL import Image

CLASSES = "ABCDEFGH"
DOTS = SMALL_LETTERS | {"alphabet": CLASSES, "images": "dots", "presentations": 20000}
UNMOVED = {"shift": 0, "size_variation": 0, "rotation": 0}


def save(path: str, ink: np.ndarray) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.round(255 - 255.0 * ink).astype(np.uint8)).save(path)


def draw_dots(folder: str, files: int, copies: int = 1, seed: int = 0) -> None:
    """Random dots, so that nothing generalises. Copies move by less than a pixel of the network."""
    random = np.random.default_rng(seed)
    for label in CLASSES:
        for index in range(files):
            ink = np.pad(np.kron(random.random((6, 6)) < 0.4, np.ones((6, 6))), 7)
            for copy in range(copies):
                save(f"{folder}/{label}/{index}-{copy}.png", np.roll(ink, (copy, -copy), (0, 1)))


def report(settings: dict[str, object]) -> str:
    done = percept("run", study(settings), "-o", "said.nc", "--overwrite")
    return done.stdout + done.stderr


def seen(settings: dict[str, object]) -> np.ndarray:
    """The test images of one run, by trial, row and column."""
    results = run(settings | {"runs": 1, "presentations": 10, "store_stimuli": "yes"})
    return results.trial_stimuli.values.reshape(-1, settings["image_size"], settings["image_size"])


@pytest.mark.parametrize("copies", [1, 3])
def test_random_dots_do_not_generalise_to_held_out_files(copies: int) -> None:
    draw_dots("dots", 5, copies)
    results = run(DOTS | {"runs": 6, "vary": {"held_out": ["auto", "variants"]}})
    assert results.accuracy.sel(held_out="auto").mean() < 0.25
    assert results.accuracy.sel(held_out="variants").mean() > 0.7


def test_a_class_of_one_file_and_its_copies_is_refused() -> None:
    draw_dots("dots", 1, copies=3)
    shutil.copy("dots/A/0-0.png", "dots/A/again.png")
    assert "'A' has only one image file" in refusal("run", study(DOTS), "-o", "x.nc")
    assert "nothing is left to test" in refusal(
        "run", study(DOTS | {"held_out": "none"}), "-o", "x.nc"
    )


def test_a_note_says_what_is_unseen() -> None:
    draw_dots("dots", 2)
    assert "The faces themselves are all trained on" in report(SMALL_LETTERS)
    assert "each letter's faces, held out whole" in report(SMALL_LETTERS | {"held_out": "files"})
    assert "each letter's files, held out whole" in report(DOTS)
    assert "16 of the 16 files of test_folder: dots are not unseen" in report(
        DOTS | {"test_folder": "dots"}
    )


def test_a_divided_folder_tests_each_new_file_once() -> None:
    draw_dots("dots/train", 1)
    draw_dots("dots/Test", 3, seed=1)
    shutil.copy("dots/train/A/0-0.png", "dots/Test/A/copy.png")
    assert "the 24 files of dots/test, without 1 that copy" in report(DOTS)
    results = xr.load_dataset("said.nc")
    assert (results.test_count == 3).all()
    assert results.accuracy.mean() < 0.35
    trained = run(DOTS | {"test_folder": "dots/train"})
    assert (trained.accuracy == 1).all()
    for path in Path("dots/Test/A").glob("*-0.png"):
        path.unlink()
    assert "every test file of 'A' is a copy" in refusal("run", study(DOTS), "-o", "x.nc")


def test_test_fonts_are_drawn_as_training_fonts_are() -> None:
    base = SMALL_LETTERS | {"alphabet": "ER", "letter_size": 0.8, "test_images": 1000}
    held_out = {image.tobytes() for image in seen(base | {"fonts": "DejaVu Serif"})}
    for fonts, expected in (("DejaVu Serif", held_out), ("DejaVu Sans Mono", set())):
        shown = seen(base | {"fonts": "DejaVu Sans", "test_fonts": fonts})
        assert len(shown) == 2 * 4 * 15 * 9
        assert held_out & {image.tobytes() for image in shown} == expected


def write_png(path: Path, levels: np.ndarray, depth: int) -> None:
    """Pillow cannot write colour at 16 bits."""
    height, width, channels = levels.shape
    rows = (257 * levels).astype(">u2") if depth == 16 else levels.astype("u1")
    chunks = (
        b"IHDR" + struct.pack(">II5B", width, height, depth, channels - 1, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows)),
        b"IEND",
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + b"".join(
            struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
        )
    )


@pytest.mark.parametrize("channels", [1, 3])
def test_a_sixteen_bit_picture_is_its_eight_bit_copy(channels: int) -> None:
    random = np.random.default_rng(2)
    for name in (f"{letter}/{index}.png" for letter in "AB" for index in range(20)):
        levels = np.full((16, 16, channels), 255)
        levels[2:14, 2:14] = random.integers(0, 256, (12, 12, channels))
        for depth in (8, 16):
            write_png(Path(str(depth), name), levels, depth)
    base = SMALL_LETTERS | {"alphabet": "AB"}
    for key in ("images", "test_folder"):
        np.testing.assert_array_equal(seen(base | {key: "8"}), seen(base | {key: "16"}))


def test_grey_is_sampled_against_its_ground() -> None:
    square = np.pad(np.ones((24, 24)), 4)
    pictures = {
        "faint": (0.02 * square, 0.02),
        "half": (0.5 * square, 0.5),
        "light": (1 - 0.3 * square, 0.3),
        "on-grey": (0.5 + 0.4 * square, 0.8),
        "black": (square, 1),
    }
    for name, (ink, _) in pictures.items():
        save(f"{name}.png", ink)
    write("t.csv", "item,image\n" + "".join(f"A,{name}.png\n" * 100 for name in pictures))
    settings = SMALL_LETTERS | {"trials": "t.csv", "ink": "each"}
    images = seen(settings).reshape(len(pictures), 100, 16, 16)
    inside = images[..., 2:14, 2:14]
    assert inside.sum() == images.sum()
    np.testing.assert_allclose(
        inside.mean(axis=(1, 2, 3)), [chance for _, chance in pictures.values()], atol=0.012
    )
    assert seen(settings | {"test_grey": "cut"})[:, 2:14, 2:14].all()

    run(SMALL_LETTERS | {"runs": 1, "deadline": "none"}, "--save-model", "model.nc")
    answers = table("decode", "model.nc", "--image", "faint.png", "--image", "black.png", "--csv")
    assert answers.rt[0] != answers.rt[1]


def test_a_glyph_fits_or_is_refused() -> None:
    wide = SMALL_LETTERS | {"alphabet": "IM", "image_size": 48} | UNMOVED | {"shift": 1}
    message = refusal("run", study(wide | {"letter_size": 1.2}), "-o", "x.nc")
    assert "'M' in DejaVu Serif (bold italic) does not fit" in message
    advised = float(message.split()[-3])
    run(wide | {"letter_size": advised})
    assert "does not fit" in refusal(
        "run", study(wide | {"letter_size": advised + 0.05}), "-o", "x.nc"
    )
    assert "and not 0.85, to fit 'M'" in report(wide | {"size_variation": 0.2})
    assert "does not fit" in refusal("run", study(wide | {"alphabet": "a summer"}), "-o", "x.nc")


def pieces(image: np.ndarray) -> int:
    """Stretches of columns that hold ink."""
    return int((np.diff(image.any(axis=0).astype(int), prepend=0) == 1).sum())


def test_labels_are_shaped_as_text() -> None:
    def drawn(*labels: str) -> np.ndarray:
        settings = SMALL_LETTERS | UNMOVED | {"image_size": 64, "letter_size": 0.4}
        face = {"fonts": "DejaVu Sans Bold", "test_fonts": "DejaVu Sans Bold"}
        return seen(settings | face | {"alphabet": " ".join(labels), "held_out": "none"})

    word, apart, joined, initial, its_glyph = drawn("HIT", "ب\u200cب", "بب", "ب\u200d", "\ufe91")
    assert (pieces(word), pieces(apart), pieces(joined)) == (3, 2, 1)
    np.testing.assert_array_equal(initial, its_glyph)
    assert "no glyph for 'a字' (U+5B57)" in refusal(
        "run", study(SMALL_LETTERS | {"alphabet": "b a字"}), "-o", "x.nc"
    )


@pytest.mark.parametrize(("depth", "kept"), [(8, True), (16, False)])
def test_first_revision_runs_on_sixteen_bit_pictures_are_not_kept(depth: int, kept: bool) -> None:
    random = np.random.default_rng(3)
    for name in ("A/0.png", "A/1.png", "B/0.png", "B/1.png"):
        write_png(Path("pictures", name), random.integers(0, 256, (16, 16, 1)), depth)
    run(SMALL_LETTERS | {"alphabet": "AB", "images": "pictures"})
    with netCDF4.Dataset("out.nc", "a") as stored:
        stored.revision = "1"
    said = percept("run", "out.yaml", "-o", "out.nc", "--set", "runs=4").stderr
    assert ("3 of 4 runs are done" in said) == kept
    assert ("16-bit pictures" in said) != kept
