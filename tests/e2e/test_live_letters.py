"""A letter network that stays loaded, and pictures that are arrays."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import TINY_LETTERS, refusal, table, write
from PIL import Image
from scipy.special import expit

import percept

pytestmark = pytest.mark.usefixtures("mpi_environment")
SIDE, LETTERS = 16, list("ABCDEF")
STUDY = TINY_LETTERS | {"runs": 1, "hidden_layers": 2, "presentations": 20000}
RESULTS = ["item", "response", "correct", "rt", "drive", "forced_response"]


@pytest.fixture(scope="module")
def model(tmp_path_factory: pytest.TempPathFactory, mpi_environment: None) -> Path:
    folder = tmp_path_factory.mktemp("letters")
    percept.run(STUDY, folder / "out.nc", save_model=folder / "model.nc", quiet=True)
    return folder / "model.nc"


@pytest.fixture
def network(model: Path) -> Iterator[percept.Network]:
    with percept.open(model) as opened:
        yield opened


@pytest.fixture
def drawn(network: percept.Network) -> np.ndarray:
    return np.stack([network.draw(letter) for letter in LETTERS])


def as_files(pictures: np.ndarray, folder: str = "pictures") -> list[str]:
    """Black ink on white."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    paths = [f"{folder}/{number:03}.png" for number in range(len(pictures))]
    for path, picture in zip(paths, pictures, strict=True):
        Image.fromarray(255 - np.round(255 * picture).astype(np.uint8)).save(path)
    return paths


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"test_grey": "value", "test_blur": 1},
        {"test_grey": "cut", "lesion": 0.3},
        {"test_pixel_noise": 0.1, "decision_noise": 1, "test_rotation": 10},
    ],
)
def test_arrays_give_what_decode_gives_for_files(
    model: Path, network: percept.Network, drawn: np.ndarray, changes: dict[str, object]
) -> None:
    greys = np.random.default_rng(1).choice([0.2, 0.8, 1], drawn.shape) * drawn
    files = pd.DataFrame({"item": LETTERS, "image": as_files(greys), "block": [True, False] * 3})
    expected = percept.decode(model, trials=files, set=changes)
    pd.testing.assert_frame_equal(network.present(files, set=changes), expected)
    network.calls = 0
    shown = network.present(images=greys, labels=LETTERS, block=files.block, set=changes)
    pd.testing.assert_frame_equal(shown, expected.drop(columns="image"))
    seeded = percept.decode(model, trials=files.assign(image=list(greys)), set=changes, seed=7)
    pd.testing.assert_frame_equal(
        seeded[RESULTS], network.present(files, set=changes, seed=7)[RESULTS]
    )
    assert np.array_equal(np.stack(seeded.image), greys)


def test_every_form_of_a_picture_is_the_same_picture(
    network: percept.Network, drawn: np.ndarray
) -> None:
    forms = [
        drawn.astype(kind) for kind in (bool, np.uint8, np.int64, np.float16, np.float64, ">f4")
    ] + [
        (255 * drawn).astype(np.uint8),
        (255 * drawn).astype(np.int16),
        np.asfortranarray(drawn),
        np.repeat(drawn, 2, axis=2)[:, :, ::2],
        np.kron(drawn, np.ones((3, 3))),
        drawn * (1 + 1e-7) - 1e-9,
        drawn.tolist(),
        list(drawn),
        pd.Series(list(drawn)),
        xr.DataArray(drawn),
        [Image.fromarray((255 * one).astype(np.uint8)) for one in drawn],
        [drawn[0] > 0, np.kron(drawn[1], np.ones((2, 2))), *as_files(drawn[2:4]), *drawn[4:]],
    ]
    for form in forms:
        assert np.array_equal(network.activations(images=form).input, drawn)
    for one in (drawn[1], drawn[1].tolist(), pd.DataFrame(drawn[1])):
        assert np.array_equal(network.activations(images=one).input, drawn[1:2])
    frame = pd.DataFrame({"image": list(drawn)}, index=pd.Index(LETTERS, name="item"))
    network.activations(frame).to_netcdf("layers.nc")
    assert network.present(frame).correct.tolist() == [1] * 6
    assert network.present({"image": drawn}).response.tolist() == network.labels == LETTERS


def test_activations_are_those_of_the_saved_weights(model: Path, network: percept.Network) -> None:
    pictures = np.random.default_rng(2).integers(0, 256, (5, SIDE, SIDE)) / 255
    layers = network.activations(images=pictures, set={"test_grey": "value"}, letter=range(5))
    weights = percept.load(model)
    first = expit(pictures.reshape(5, -1) @ weights.weights_1.values + weights.biases_1.values)
    second = expit(first @ weights.weights_2.values + weights.biases_2.values)
    np.testing.assert_allclose(layers.input, pictures, atol=1e-6)
    np.testing.assert_allclose(layers.hidden_1, first, atol=1e-4)
    np.testing.assert_allclose(layers.hidden_2, second, atol=1e-4)
    np.testing.assert_allclose(layers.output, second @ weights.output_weights.values, atol=1e-3)
    assert layers.output.idxmax("letter").values.tolist() == layers.forced_response.values.tolist()
    assert layers.letter_given.values.tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    "keys",
    [
        {"alphabet": "AWg", "fonts": "DejaVu Serif, DejaVu Sans Mono", "rotation": 14},
        {"alphabet": "Wm on fi", "image_size": 32, "letter_size": 0.4, "shift": 9},
    ],
)
def test_draw_makes_the_very_images_of_a_study(keys: dict[str, object]) -> None:
    stored = {"presentations": 100, "size_variation": 0.2, "store_stimuli": True}
    results = percept.run(STUDY | stored | keys, "out.nc", save_model="m.nc")
    trials = percept.export("out.nc", "trials")
    with percept.open("m.nc") as network:
        drawn = [
            network.draw(
                trial.item,
                font=trial.shown_face,
                size=trial.shown_size,
                angle=trial.shown_angle,
                x=trial.shown_shift,
                y=trial.shown_shift_down,
            )
            for trial in trials.itertuples()
        ]
    assert trials.shown_face.nunique() >= 4
    assert np.array_equal(np.ravel(drawn), results.trial_stimuli.values.ravel())


@pytest.mark.parametrize("noise", [{"test_pixel_noise": 0.2}, {"decision_noise": 3}])
def test_each_call_has_fresh_noise_that_a_seed_repeats(
    model: Path, drawn: np.ndarray, noise: dict[str, float]
) -> None:
    def session(seed: int) -> list[tuple[float, ...]]:
        with percept.open(model, seed=seed) as network:
            calls = [network.present(images=drawn, set=noise) for _ in range(8)]
        return [tuple(call.drive + call.rt.fillna(0)) for call in calls]

    assert session(1) == session(1)
    assert len({*session(1), *session(2)}) == 16


def test_a_lesion_stays_while_the_noise_changes(
    network: percept.Network, drawn: np.ndarray
) -> None:
    changes = {"lesion": 0.5, "test_contrast": 0.5}
    one, other = (network.activations(images=drawn, set=changes) for _ in range(2))
    assert not one.input.equals(other.input)
    assert (one.hidden_1 == 0).all("trial").sum() == 12
    assert np.array_equal(one.hidden_1 == 0, other.hidden_1 == 0)
    assert (network.activations(images=drawn).hidden_1 > 0).all()


def spoilt(value: float, kind: type = float) -> np.ndarray:
    pictures = np.zeros((3, SIDE, SIDE), kind)
    pictures[2, 4, 5] = value
    return pictures


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"images": spoilt(np.nan)}, r"^<image>\[2\]: the pixel \[4, 5\] is NaN, but values run"),
        ({"images": spoilt(-0.1)}, r"is -0.1, but values run from 0 for the ground to 1"),
        ({"images": spoilt(255)}, r"is 255, but values run"),
        ({"images": spoilt(256, int)}, r"is 256, but whole numbers run .* to 255"),
        ({"images": spoilt(1, complex)}, "must be an array of real numbers"),
        ({"images": np.ma.masked_equal(spoilt(1), 1)}, "has masked values"),
        ({"images": np.zeros((SIDE, SIDE, 3))}, "no axis for colours"),
        ({"images": np.zeros((2, 1, SIDE, SIDE))}, r"has the shape \(2, 1, 16, 16\)"),
        ({"images": np.zeros((9, SIDE * SIDE))}, r"use reshape\(-1, 16, 16\)"),
        ({"images": np.zeros((0, SIDE, SIDE))}, "images is empty"),
        ({"images": [[0] * 9, [0] * 8]}, "with rows of one length"),
        ({"images": [spoilt(1)[0], None]}, "^trial 2 is empty"),
        ({"images": spoilt(1), "labels": ["A", "B"]}, "images has 3 and labels has 2"),
        ({"images": spoilt(1), "labels": ["A", "B", "?"]}, "^trial 3: the item '.' is not in"),
        ({"images": spoilt(1), "labels": "A", "item": "B"}, "a column is given twice"),
        ({"images": spoilt(1), "lesion": 0.2}, r"give it as set=\{'lesion'"),
        ({"images": spoilt(1), "set": {"hidden_units": 3}}, "hidden_units is not a test key"),
        ({"images": spoilt(1), "set": {"test_blur": [1, 5]}}, "one value at a time"),
        ({"audio": np.ones(800), "rate": 8000}, "a letter network is shown pictures"),
        ({"trials": spoilt(1)}, "name the stimuli"),
        ({}, "there is nothing to present"),
    ],
)
def test_bad_input_gets_one_message_and_does_no_harm(
    network: percept.Network, drawn: np.ndarray, arguments: dict[str, object], message: str
) -> None:
    with pytest.raises(percept.Error, match=message):
        network.present(**arguments)
    assert network.calls == 0
    assert network.present(images=drawn).response.tolist() == LETTERS


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"size": 3}, r"does not fit the image: .* give a size of 1\.\d+ or less"),
        ({"size": 0}, "a share of the usual size"),
        ({"angle": np.nan}, "the angle is not a number"),
        ({"x": 0.5}, "x must be a whole number of pixels"),
        ({"font": "DejaVu San"}, "did you mean 'DejaVu Sans'"),
        ({"text": ""}, "there is no text to draw"),
        ({"text": "あ"}, "has no glyph"),
        ({"text": ["A"]}, "draw takes one letter or word"),
    ],
)
def test_what_cannot_be_drawn(
    network: percept.Network, arguments: dict[str, object], message: str
) -> None:
    with pytest.raises(percept.Error, match=message):
        network.draw(**{"text": "A"} | arguments)


def test_a_loop_says_each_thing_once(
    network: percept.Network, drawn: np.ndarray, capsys: pytest.CaptureFixture[str]
) -> None:
    for _ in range(3):
        network.present(images=1 - np.kron(drawn[0], np.ones((2, 2))))
    scaled, filled = capsys.readouterr().err.splitlines()
    assert scaled.endswith("first <image>[0], are scaled to fit the network's 16 x 16.")
    assert filled.startswith("Warning") and "in an array the ground is 0" in filled


@pytest.fixture
def examples(network: percept.Network) -> tuple[np.ndarray, list[str]]:
    poses = [(letter, angle) for letter in "ABC" for angle in range(-30, 31, 10)]
    pictures = np.stack([network.draw(letter, angle=angle) for letter, angle in poses])
    return pictures, [letter for letter, _ in poses]


OF_PICTURES = {"model": "letters", "runs": 2, "presentations": 2000, "image_size": SIDE}


def test_a_study_learns_from_arrays_as_from_their_files(
    examples: tuple[np.ndarray, list[str]],
) -> None:
    pictures, labels = examples
    by_label = {letter: pictures[np.array(labels) == letter] for letter in "CAB"}
    paths = [path for letter in "ABC" for path in as_files(by_label[letter], f"folder/{letter}")]
    expected = percept.run(OF_PICTURES | {"images": "folder"}, "files.nc")
    forms = [
        (pictures, labels),
        [list(pictures > 0), np.array(labels)],
        by_label,
        pd.DataFrame({"item": labels, "image": [*pictures[:9], *paths[9:]]}),
    ]
    for number, images in enumerate(forms):
        results = percept.run(OF_PICTURES | {"images": images}, f"{number}.nc")
        xr.testing.assert_equal(results.rt, expected.rt)
        xr.testing.assert_equal(results.hidden_distance, expected.hidden_distance)


def test_a_study_of_arrays_resumes_wherever_it_is(examples: tuple[np.ndarray, list[str]]) -> None:
    pictures, labels = examples
    trials = pd.DataFrame({"item": labels, "image": list(pictures / 2)})
    study = OF_PICTURES | {"images": (pictures, labels), "trials": trials}
    Path("first").mkdir()
    before = percept.run(study, "first/out.nc")
    Path("second").mkdir()
    shutil.move("first/out.nc", "second")
    shutil.rmtree("first")
    after = percept.run(study | {"runs": 3}, "second/out.nc")
    xr.testing.assert_equal(after.rt.isel(run=[0, 1]), before.rt)
    with pytest.raises(percept.Error, match="images"):
        percept.run(study | {"runs": 4, "images": (pictures[:, ::-1], labels)}, "second/out.nc")


def test_a_table_may_set_pictures_aside_for_the_test(
    examples: tuple[np.ndarray, list[str]],
) -> None:
    pictures, labels = examples
    split = ["test" if row % 7 < 2 else "train" for row in range(len(labels))]
    images = pd.DataFrame({"item": labels, "image": list(pictures), "split": split})
    assert (percept.run(OF_PICTURES | {"images": images}, "a.nc").test_count == 2).all()
    for wrong, message in [
        (images.assign(split="train"), "no picture of 'A' whose split is test"),
        (images.assign(split="both"), "must be train or test"),
        (pictures, "needs labels too"),
        ((pictures, labels[1:]), "21 pictures, but 20 labels"),
    ]:
        with pytest.raises(percept.Error, match=message):
            percept.run(OF_PICTURES | {"images": wrong}, "b.nc")


def test_a_table_of_pictures_is_in_the_encoding_of_its_study(
    examples: tuple[np.ndarray, list[str]],
) -> None:
    pictures, labels = examples
    accented = [label.replace("C", "Ç") for label in labels]
    study = OF_PICTURES | {"images": (pictures, accented), "encoding": "latin1"}
    assert "Ç" in percept.run(study, "out.nc").letter.values


@pytest.mark.sanitized
def test_the_command_line_reads_what_numpy_saves(model: Path, drawn: np.ndarray) -> None:
    np.save("stack.npy", np.asfortranarray(drawn))
    np.save("one.npy", drawn[3] > 0)
    write("trials.csv", "item,image\nC,stack.npy[2]\nD,one.npy\nF,stack.npy[5]\n")
    assert table("decode", model, "--trials", "trials.csv", "--csv").response.tolist() == [*"CDF"]
    Path("cut.npy").write_bytes(Path("stack.npy").read_bytes()[:-1])
    np.save("text.npy", np.full((9, 9), "a"))
    for image, message in [
        ("stack.npy", "is a stack of 6 pictures"),
        ("stack.npy[6]", "has no picture [6]"),
        ("cut.npy[0]", "truncated"),
        ("text.npy", "of a type that is not read"),
        ("trials.csv[0]", "not an array"),
    ]:
        assert message in refusal("decode", model, "--image", image)
