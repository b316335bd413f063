"""The letter model, end to end."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import INPUTS, SMALL_LETTERS, refusal, run, study, table, write
from PIL import Image, ImageDraw

EVERY_KIND = SMALL_LETTERS | {
    "runs": 2,
    "presentations": 1500,
    "pixel_noise": 0.01,
    "vary": {
        "architecture": ["hybrid", "rbm", "rbm_bp", "bp"],
        "hidden_layers": [1, 2, 3],
        "batch_size": [1, 7],
    },
}


def kernel_sets() -> list[str]:
    flags = Path("/proc/cpuinfo").read_text()
    return [
        "portable",
        *(name for name, flag in (("avx2", "avx2"), ("avx512", "avx512bw")) if flag in flags),
    ]


def test_results_are_the_same_bits_on_any_ranks_and_kernels() -> None:
    reference = run(EVERY_KIND)
    assert len(np.unique(reference.hidden_distance[..., 0, 1])) == 48
    for ranks, kernels in zip((2, 3, 4), kernel_sets() * 3, strict=False):
        results = run(EVERY_KIND, ranks=ranks, env={"PERCEPT_KERNELS": kernels})
        assert results.attrs["kernel_set"] == kernels
        xr.testing.assert_equal(results, reference)
    xr.testing.assert_equal(run(EVERY_KIND, "--only-coordinate", ranks=3), reference)


def test_every_architecture_learns_and_bp_names_95_percent() -> None:
    results = run(
        {
            "model": "letters",
            "runs": 2,
            "vary": {"architecture": ["hybrid", "rbm", "rbm_bp", "bp"]},
        },
        ranks=2,
    )
    assert (results.accuracy.sel(architecture="bp") >= 0.95).all()
    assert (results.accuracy > 0.6).all()
    expected = results.rt.sel(architecture="bp").to_pandas().T.corr().iloc[0, 1]
    assert float(results.internal_correlation.sel(architecture="bp")) == pytest.approx(expected)


def test_with_raw_frequencies_the_default_networks_agree() -> None:
    vary = {"architecture": ["rbm", "rbm_bp", "bp"]}
    results = run({"model": "letters", "runs": 6, "frequency": "raw", "vary": vary}, ranks=2)
    assert (results.internal_correlation >= [0.75, 0.85, 0.85]).all()


def test_frequencies_set_the_shares_of_training() -> None:
    results = run(SMALL_LETTERS | {"log_unit": 500, "vary": {"frequency": ["none", "raw", "log"]}})
    counts = pd.read_csv(INPUTS / "letters-french.csv", comment="#").percent.values
    logs = np.log1p(500 * counts / counts.sum())
    np.testing.assert_allclose(
        results.training_share[:, 0],
        [np.full(26, 1 / 26), counts / counts.sum(), logs / logs.sum()],
        rtol=1e-6,
    )
    wrong = (results.error_count + results.silent_count).sel(frequency="raw").sum("run")
    assert wrong.sel(letter="W") > wrong.sel(letter="E")
    np.testing.assert_array_equal(
        results.rt.isnull(), results.error_count + results.silent_count == results.test_count
    )


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("frequency_table", "Buchstabe;Häufigkeit\nΑ;3,0\nβ;2\nγ;1\n"),
        ("frequency_table", "άβ 2\nαγ 1\n"),
        ("frequency_text", "Άβ, αβ! Αγ xyz"),
    ],
)
def test_another_alphabet_with_its_own_counts(key: str, text: str) -> None:
    results = run(
        SMALL_LETTERS
        | {
            "alphabet": "αβγ",
            "case": "both",
            "rotation": 10,
            "frequency": "raw",
            key: str(write("counts.txt", text)),
        }
    )
    assert list(results.letter) == ["α", "β", "γ"]
    np.testing.assert_allclose(results.training_share[0], [1 / 2, 1 / 3, 1 / 6])


def draw_shapes() -> None:
    for name, corners in {
        "bar": (0.45, 0.1, 0.55, 0.9),
        "dash": (0.1, 0.45, 0.9, 0.55),
        "box": (0.3, 0.3, 0.7, 0.7),
    }.items():
        Path("shapes", name).mkdir(parents=True)
        for index, (mode, ground, ink) in enumerate(
            [("L", 255, 0), ("RGB", "black", "white"), ("RGBA", 0, "white")]
        ):
            picture = Image.new(mode, (64, 64), ground)
            ImageDraw.Draw(picture).rectangle([64 * c for c in corners], ink)
            picture.save(f"shapes/{name}/{index}.PNG")


def test_a_saved_network_names_pictures_as_numpy_does() -> None:
    draw_shapes()
    settings = SMALL_LETTERS | {
        "alphabet": "bar dash box",
        "images": "shapes",
        "held_out": "variants",
        "hidden_layers": 2,
        "store_features": "yes",
        "curve_points": 4,
    }
    results = run(settings, "--save-model", "model-{run}.nc", ranks=2)
    assert (results.accuracy > 0.9).all()
    assert list(results.curve_presentations[:4]) == [1500, 3000, 4500, 6000]
    assert results.curve_accuracy[3] == pytest.approx(float(results.accuracy[0]))
    model, image = xr.load_dataset("model-0.nc"), results.stimuli.values.reshape(3, 256)[1]
    np.testing.assert_array_equal(results.features.values.reshape(24, 256), model.weights_1.T)
    Image.fromarray((255 - 255 * image.reshape(16, 16)).astype(np.uint8)).save("seen.png")
    for layer in (1, 2):
        image = 1 / (
            1 + np.exp(-image @ model[f"weights_{layer}"].values - model[f"biases_{layer}"].values)
        )
    drive = image @ model.output_weights.values
    answers = table(
        "decode", "model-0.nc", "--image", "seen.png", "--image", "shapes/bar/2.PNG", "--csv"
    )
    assert list(answers.response) == ["dash", "bar"]
    assert answers.rt[0] == np.ceil(15 / (0.2 * drive.max() - 0.05))
    assert "no PNG image in shapes/ring" in refusal(
        "run", study(settings | {"alphabet": "bar ring"}), "-o", "x.nc"
    )


def test_identical_images_are_never_split_between_training_and_test() -> None:
    draw_shapes()
    settings = SMALL_LETTERS | {
        "alphabet": "bar box",
        "images": "shapes",
        "held_out": "variants",
        "shift": 0,
        "size_variation": 0,
        "rotation": 0,
    }
    assert "only one image" in refusal("run", study(settings), "-o", "x.nc")


def test_the_delta_rate_is_the_hybrids_alone() -> None:
    both = SMALL_LETTERS | {"runs": 1, "vary": {"architecture": ["hybrid", "bp"]}}
    apart = run(both | {"bp_rate": 0.5, "delta_rate": 2})
    for architecture, rate in (("hybrid", 2), ("bp", 0.5)):
        xr.testing.assert_equal(
            apart.forced_confusion.sel(architecture=architecture),
            run(both | {"bp_rate": rate}).forced_confusion.sel(architecture=architecture),
        )
