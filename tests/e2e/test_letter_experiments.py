"""The letter model's test battery, against NumPy. The pictures are synthetic."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
import yaml
from driver import INPUTS, SMALL_LETTERS, percept, real_data, refusal, run, study, table, write
from PIL import Image

SIDE, UNITS = SMALL_LETTERS["image_size"], SMALL_LETTERS["hidden_units"]
BASE = SMALL_LETTERS | {"alphabet": "AFLOR", "runs": 1, "store_activations": "yes"}
LETTERS = np.array(list(BASE["alphabet"]))


def stimuli(results: xr.Dataset) -> np.ndarray:
    return results.trial_stimuli.values.reshape(-1, SIDE, SIDE).astype(float)


def forward(model: xr.Dataset, images: np.ndarray) -> list[np.ndarray]:
    """Each hidden layer's outputs, then the drives."""
    layers = [images.reshape(len(images), -1)]
    while f"weights_{len(layers)}" in model:
        weights, biases = (model[f"{part}_{len(layers)}"].values for part in ("weights", "biases"))
        layers.append(1 / (1 + np.exp(-layers[-1] @ weights - biases)))
    return [*layers[1:], layers[-1] @ model.output_weights.values]


def check_trials(
    trials: pd.DataFrame,
    drives: np.ndarray,
    *,
    rise: float = 15,
    gain: float = 0.2,
    leak: float = 0.05,
    deadline: float,
) -> None:
    np.testing.assert_allclose(trials.drive, drives.max(axis=1), atol=1e-4)
    assert list(trials.forced_response) == list(LETTERS[drives.argmax(axis=1)])
    slope = gain * trials.drive.values.astype(np.float32).astype(float) - leak
    steps = np.ceil(rise / slope)
    spikes = (slope > 0) & (steps <= deadline)
    np.testing.assert_array_equal(trials.rt, np.where(spikes, steps, np.nan))
    assert list(trials.response.fillna("")) == list(np.where(spikes, trials.forced_response, ""))
    assert list(trials.correct) == list(trials.response == trials.item)


def test_a_psychometric_curve_is_one_study_and_agrees_with_numpy() -> None:
    contrasts = [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1]
    settings = BASE | {"runs": 50, "hidden_layers": 2, "test_images": 4, "deadline": 60}
    results = run(
        settings | {"vary": {"test_contrast": contrasts}},
        "--save-model",
        "model-{test_contrast}-{run}.nc",
        ranks=2,
    )
    curve = results.accuracy.mean("run").values
    assert curve[0] < 0.3 < 0.9 < curve[-1]
    assert (np.diff(curve) > -0.02).all()
    trials = table("export", "out.nc", "trials")
    assert len(trials) == 8 * 50 * 5 * 4
    assert 0 < trials.response.isna().sum() < len(trials)
    images = stimuli(results)
    for number, rows in trials.groupby("run"):
        first, second, drives = forward(xr.load_dataset(f"model-1-{number}.nc"), images[rows.index])
        check_trials(rows, drives, deadline=60)
        for name, expected in zip(
            ("activations_1", "activations_2", "output_drives"),
            (first, second, drives),
            strict=True,
        ):
            stored = results[name].values.reshape(len(trials), -1)[rows.index]
            np.testing.assert_allclose(stored, expected, atol=1e-4)
    np.testing.assert_allclose(trials.groupby("test_contrast").correct.mean(), curve)
    right = trials[trials.correct == 1].groupby(["test_contrast", "run", "item"]).rt.mean()
    np.testing.assert_allclose(results.rt.to_series().dropna(), right)


def test_the_constants_of_equation_8_are_keys() -> None:
    keys = {"resting_potential": -60, "spike_threshold": -20, "input_gain": 0.5, "leak": 1}
    results = run(BASE | keys | {"output_bias": "yes", "deadline": "none"}, "--save-model", "m.nc")
    model = xr.load_dataset("m.nc")
    drives = forward(model, stimuli(results))[-1] + model.output_biases.values
    trials = table("export", "out.nc", "trials")
    check_trials(trials, drives, rise=40, gain=0.5, leak=1, deadline=np.inf)
    assert "must be above" in refusal("run", study(BASE | {"spike_threshold": -70}), "-o", "x.nc")


def moved(images: np.ndarray, right: int, down: int) -> np.ndarray:
    padded = np.pad(images, ((0, 0), (SIDE, SIDE), (SIDE, SIDE)))
    return np.roll(padded, (down, right), (1, 2))[:, SIDE:-SIDE, SIDE:-SIDE]


def test_images_are_mirrored_then_turned_then_moved() -> None:
    clean = stimuli(run(BASE))
    for keys, expected in [
        ({"test_mirror": "yes"}, clean[:, :, ::-1]),
        ({"test_mirror": "upside_down"}, clean[:, ::-1]),
        ({"test_rotation": 90}, np.rot90(clean, 1, (1, 2))),
        ({"test_shift": -3, "test_shift_down": 2}, moved(clean, -3, 2)),
        ({"test_pixel_noise": 1}, 1 - clean),
        (
            {"test_mirror": "yes", "test_rotation": -90, "test_shift": 2},
            moved(np.rot90(clean[:, :, ::-1], -1, (1, 2)), 2, 0),
        ),
    ]:
        np.testing.assert_array_equal(stimuli(run(BASE | keys)), expected, str(keys))


def test_blur_contrast_and_noise_set_each_pixels_chance() -> None:
    base = BASE | {"test_images": 200}
    clean = stimuli(run(base))
    results = run(base | {"test_blur": 1.5, "test_contrast": 0.7, "test_pixel_noise": 0.1})
    distances = np.subtract.outer(np.arange(SIDE), np.arange(SIDE))
    gaussian = np.exp(-(distances**2) / (2 * 1.5**2)) / (1.5 * np.sqrt(2 * np.pi))
    chances = 0.1 + 0.8 * 0.7 * gaussian @ clean @ gaussian
    images = stimuli(results)
    errors = (images - chances).sum(axis=0) / np.sqrt((chances * (1 - chances)).sum(axis=0))
    assert np.abs(errors).max() < 4.5
    assert 0.85 < errors.std() < 1.15

    items = results.trial_item.values.astype(int)
    templates = np.array([chances[items == item].mean(axis=0).ravel() for item in range(5)])
    flat = images.reshape(len(images), -1)
    matched = (flat @ np.log(templates).T + (1 - flat) @ np.log(1 - templates).T).argmax(axis=1)
    for name, responses in (
        ("template_confusion", matched),
        ("forced_confusion", results.trial_forced_response.values),
        ("confusion", results.trial_response.values),
    ):
        expected = [[np.mean(responses[items == i] == r) for r in range(5)] for i in range(5)]
        np.testing.assert_allclose(results[name][0], expected, atol=0.006, err_msg=name)


def test_the_untrained_baseline_is_the_network_before_training() -> None:
    base = BASE | {"test_pixel_noise": 0.2}
    idle, trained = run(base | {"bp_rate": 0}), run(base)
    np.testing.assert_array_equal(trained.untrained_confusion, idle.forced_confusion)
    assert np.trace(trained.untrained_confusion[0]) < 2 < np.trace(trained.forced_confusion[0])


def test_lesions_are_nested_and_samples_follow_the_probabilities() -> None:
    base = BASE | {"architecture": "rbm", "test_images": 100}
    results = run(base | {"vary": {"lesion": [0, 0.25, 0.5, 1]}})
    hidden = results.activations_1.values.reshape(4, -1, UNITS)
    silenced = (hidden == 0).all(axis=1)
    assert list(silenced.sum(axis=1)) == [0, 6, 12, 24]
    assert (silenced[1] <= silenced[2]).all()
    np.testing.assert_array_equal(hidden[1], hidden[0] * ~silenced[1])
    assert (results.silent_count.sel(lesion=1) == 100).all()
    samples = run(base | {"test_sampling": "yes"}).activations_1.values.reshape(-1, UNITS)
    assert set(np.unique(samples)) == {0, 1}
    np.testing.assert_allclose(samples.mean(axis=0), hidden[0].mean(axis=0), atol=0.08)
    assert np.abs(samples - hidden[0]).mean() < 0.3


DEGRADED = {
    "architecture": "rbm",
    "runs": 2,
    "curve_points": 3,
    "curve_by_letter": "yes",
    "test_sampling": "yes",
    "lesion": 0.1,
    "test_rotation": 20,
    "test_pixel_noise": 0.05,
}


def test_a_condition_is_the_same_bits_alone_beside_others_and_from_the_saved_model() -> None:
    together = run(BASE | DEGRADED | {"vary": {"test_blur": [0, 2, 1]}}, output="all.nc", ranks=2)
    run(BASE | DEGRADED, "--save-model", "model-{run}.nc", output="clean.nc")
    alone = run(BASE | DEGRADED | {"test_blur": 1}, env={"PERCEPT_KERNELS": "portable"})
    for name in ("rt", "forced_confusion", "template_confusion", "untrained_confusion"):
        np.testing.assert_array_equal(together[name].sel(test_blur=1), alone[name])
    for name in ("rt", "untrained_confusion", "trial_drive", "letter_curve_accuracy"):
        stored = table("export", "out.nc", name)
        loaded = table("decode", "model-1.nc", "--variable", name, "--set", "test_blur=1", "--csv")
        second = stored.get("run", stored.get("detail_run")) == 1
        np.testing.assert_array_equal(loaded[name], stored[name][second])


def test_each_letters_learning_curve_ends_at_its_result() -> None:
    results = run(BASE | DEGRADED | {"runs": 1})
    accuracy = results.letter_curve_accuracy.values.reshape(3, 5)
    np.testing.assert_allclose(accuracy.mean(axis=1), results.curve_accuracy, rtol=1e-6)
    np.testing.assert_allclose(results.letter_curve_rt[-5:], results.rt[0], rtol=1e-6)
    early = run(BASE | DEGRADED | {"runs": 1, "presentations": 2040})
    assert results.curve_presentations[0] == 2040
    assert results.curve_accuracy[0] == pytest.approx(float(early.accuracy[0]))


def save_test_images() -> np.ndarray:
    images = stimuli(run(BASE | {"test_images": 1}))
    for letter, image in zip(LETTERS, images, strict=True):
        Path("pictures", letter).mkdir(parents=True)
        Image.fromarray((255 - 255 * image).astype(np.uint8)).save(f"pictures/{letter}/1.png")
    return images


def test_the_users_trials_come_back_with_their_columns() -> None:
    images = save_test_images()
    write("pictures/t.csv", "Item;Image;block\nr;R/1.png;one\nA;A/1.png;one\n;R/1.png;two\n")
    results = run(BASE | {"trials": "pictures/t.csv"}, "--save-model", "model.nc")
    np.testing.assert_array_equal(stimuli(results), images[[4, 0, 4]])
    trials = table("export", "out.nc", "trials")
    assert list(trials.block) == ["one", "one", "two"]
    assert list(trials.item.fillna("")) == ["R", "A", ""]
    assert list(trials.response) == ["R", "A", "R"]
    np.testing.assert_array_equal(trials.correct, [1, 1, np.nan])
    decoded = table("decode", "model.nc", "--trials", "pictures/t.csv", "--csv")
    pd.testing.assert_frame_equal(decoded[trials.columns], trials)
    assert list(table("decode", "model.nc", "--trials", "pictures", "--csv").item) == list(LETTERS)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("item,image\nA,pictures/A/1.png\nA,gone.png\n", "t.csv:3: .*gone.png"),
        ("item,image\nZ,pictures/A/1.png\n", "t.csv:2: the item 'Z' is not in the alphabet"),
        ("item,image\nA,t.csv\n", "t.csv:2: .*not a readable PNG"),
        ("item,image\n", "t.csv.*rows"),
        ("item,file\nA,pictures/A/1.png\n", "no column 'image'"),
    ],
)
def test_a_bad_table_of_trials_is_refused_before_training(rows: str, cause: str) -> None:
    save_test_images()
    write("t.csv", rows)
    endless = BASE | {"trials": "t.csv", "presentations": 2_000_000_000}
    assert pd.Series(refusal("run", study(endless), "-o", "x.nc")).str.contains(cause).all()
    assert not list(Path().glob("x.nc*"))


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"bp_rate": 0}, "chance"),
        ({"deadline": 15}, "silent on most trials"),
        ({"lesion": 1}, "never responded"),
        ({"rbm_rate": 0.1}, "the architecture is bp"),
        ({"test_sampling": "yes"}, "units that are not sampled"),
    ],
)
def test_dead_networks_and_idle_keys_are_named(keys: dict[str, object], said: str) -> None:
    settings = SMALL_LETTERS | {"deadline": "none"}
    for more, expected in ((keys, True), ({}, False)):
        done = percept("run", study(settings | more), "-o", "x.nc", "--overwrite")
        assert (said in done.stdout + done.stderr) == expected


def test_the_shipped_fit_to_human_confusions_holds_on_a_fresh_seed() -> None:
    matrices = sorted(Path(real_data("human/letter-confusions")).glob("*.csv"))
    settings = yaml.safe_load((INPUTS / "letters-confusions.yaml").read_text())
    run(settings | {"seed": 404})
    cells = table("correlate", "out.nc", "--csv", *(f"--human-matrix={path}" for path in matrices))
    assert cells.confusion_accuracy.between(0.4, 0.6).all()
    assert (cells.confusion_correlation > 0.8).all()
    assert (cells.asymmetry_correlation > 0.35).all()
    assert (cells.letter_accuracy_correlation > 0.6).all()
    assert (cells.beats_naive_template_low > 0).all()
    assert (cells.untrained_correlation.abs() < 0.3).all()
