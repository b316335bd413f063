"""Polarity, grounds, orientation and greys of test pictures, and labels. All are synthetic."""

from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from driver import TINY_LETTERS, percept, run, study, table, write
from PIL import Image, ImageOps

BASE = TINY_LETTERS | {"runs": 1, "image_size": 24, "store_activations": "yes"}
L = np.zeros((24, 24), bool)
L[4:20, 7:10] = L[17:20, 7:18] = True


def grey(levels: np.ndarray) -> Image.Image:
    return Image.fromarray(np.clip(np.round(levels), 0, 255).astype(np.uint8))


def shown(pictures: list[Image.Image], **keys: object) -> tuple[np.ndarray, str]:
    for number, picture in enumerate(pictures):
        picture.save(f"{number}.png", exif=picture.getexif())
    write("t.csv", "item,image\n" + "".join(f"A,{n}.png\n" for n in range(len(pictures))))
    settings = study(BASE | {"trials": "t.csv"} | keys)
    done = percept("run", settings, "-o", "o.nc", "--overwrite", "--save-model", "m.nc")
    return xr.load_dataset("o.nc").trial_stimuli.values.reshape(-1, 24, 24), done.stderr


@pytest.mark.parametrize(("sign", "word"), [(-1, "darker"), (1, "lighter")])
def test_one_polarity_serves_a_table_despite_specks_and_noise(sign: int, word: str) -> None:
    speck = 128.0 + sign * 88 * L
    speck[3, 20] = 128 - sign * 127
    noisy = 128 + sign * 53 * L + np.random.default_rng(1).normal(0, 30, (40, 24, 24))
    images, said = shown([grey(speck), *map(grey, noisy)])
    assert images[0][L].mean() > 0.5
    assert not images[0][~L].any()
    assert images[1:, L].mean(axis=1).min() > 0.2
    assert f"taken to be {word}" in said


@pytest.mark.sanitized
def test_frames_and_clear_corners_are_ground_and_odd_pictures_are_named() -> None:
    plain = grey(255 * ~np.kron(L, np.ones((10, 10), bool)))
    framed = ImageOps.expand(ImageOps.crop(plain, 1), 1, 0)
    images, said = shown([plain, framed, plain.convert("LA").rotate(5, expand=True)])
    np.testing.assert_array_equal(images[:2], [L, L])
    assert 50 < images[2].sum() <= L.sum()
    assert "Warning: Trials" not in said
    _, said = shown([plain, framed, grey(128 - 1.0 * L), ImageOps.invert(plain)])
    assert "2.png, are blank" in said
    assert "3.png, seem to have the other polarity" in said
    assert "0.png, are nearly all ink" in shown([plain], ink="light", test_grey="value")[1]


@pytest.mark.sanitized
def test_exif_orientation_is_followed_as_pillow_follows_it() -> None:
    pictures = [grey(255 * ~L[:, 2:22]) for _ in range(8)]
    for orientation, picture in enumerate(pictures, 1):
        picture.getexif()[274] = orientation
    images, _ = shown(pictures)
    upright = [grey(np.array(ImageOps.exif_transpose(picture))) for picture in pictures]
    np.testing.assert_array_equal(images, shown(upright)[0])
    assert len({image.tobytes() for image in images}) == 8


@pytest.mark.sanitized
def test_greys_reach_the_network_as_they_are() -> None:
    levels = np.random.default_rng(2).integers(0, 256, (5, 24, 24))
    images, _ = shown(list(map(grey, levels)), test_grey="value", ink="dark")
    np.testing.assert_array_equal(images, 255 - levels)
    model = xr.load_dataset("m.nc")
    z = images.reshape(5, -1) / 255 @ model.weights_1.values + model.biases_1.values
    hidden = xr.load_dataset("o.nc").activations_1.values.reshape(5, -1)
    np.testing.assert_allclose(hidden, 1 / (1 + np.exp(-z)), atol=1e-5)


def test_labels_keep_the_case_that_was_drawn() -> None:
    results = run(BASE | {"case": "lower"}, "--save-model", "m.nc")
    assert "".join(results.letter.values) == "abcdef"
    assert set(table("export", "out.nc", "trials").item) == set("abcdef")
    assert "".join(table("decode", "m.nc", "--variable", "rt", "--csv").letter) == "abcdef"
    run(BASE | {"case": "upper"}, output="upper.nc")
    assert list(table("correlate", "upper.nc", "out.nc", "--csv").case) == ["upper", "lower"]
    varied = run(BASE | {"vary": {"case": ["lower", "upper"]}}, "--save-model", "{case}.nc")
    assert "".join(varied.letter.values) == "ABCDEF"
    assert "".join(table("decode", "lower.nc", "--variable", "rt", "--csv").letter) == "abcdef"


@pytest.mark.parametrize("keys", [{}, {"test_fonts": "DejaVu Sans"}])
def test_each_trial_says_how_it_was_drawn(keys: dict[str, str]) -> None:
    varied = {"alphabet": "AI", "case": "both", "rotation": 20, "size_variation": 0.2}
    results = run(BASE | varied | keys | {"letter_size": 0.6, "test_images": 200})
    trials = table("export", "out.nc", "trials")
    images = results.trial_stimuli.values.reshape(-1, 24, 24).astype(int)
    ink = images.sum(axis=(1, 2))
    y, x = np.mgrid[:24, :24] - 11.5
    across, down, slant = ((images * each).sum(axis=(1, 2)) / ink for each in (x, y, x * y))
    trials = trials.assign(ink=ink, across=across, down=down, slant=slant - across * down)
    bars = trials.query("item == 'I' and shown_case == 'upper'")
    np.testing.assert_allclose(bars.across, bars.shown_shift, atol=0.49)
    np.testing.assert_allclose(bars.down, bars.shown_shift_down, atol=0.49)
    assert bars.slant.corr(bars.shown_angle) > 0.7
    bold = bars.shown_face.str.contains("bold")
    assert bars.ink[bold].mean() > 1.5 * bars.ink[~bold].mean()
    assert bars.ink[bold].corr(bars.shown_size[bold]) > 0.7
    assert set(trials.shown_case) == {"upper", "lower"}


def test_images_give_the_alphabet_and_repeats_give_the_trials_asked_for() -> None:
    for turns, name in enumerate(["\u0436", "hook", "7"]):
        Path("own", name).mkdir(parents=True)
        for number, ink in enumerate((L, L.T)):
            grey(255 * ~np.rot90(ink, turns)).save(f"own/{name}/{number}.png")
    settings = {key: value for key, value in BASE.items() if key not in ("alphabet", "fonts")}
    settings |= {"images": "own", "test_images": 500, "test_contrast": 0.5}
    said = percept("run", study(settings), "-o", "few.nc").stderr
    assert "fewer images of a letter than the 500" in said
    assert (
        "1 of 2 runs are done"
        in percept("run", "study.yaml", "-o", "few.nc", "--set", "runs=2").stderr
    )
    results = run(settings | {"test_repeats": "yes"})
    assert list(results.letter.values) == ["7", "hook", "\u0436"]
    assert (results.test_count == 500).all()
    assert len(np.unique(results.trial_stimuli.values.reshape(1500, -1), axis=0)) == 1500
