"""A model that was rearranged in xarray is read by its coordinates, or refused."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import SMALL_COHORT, SYNTHETIC, TINY_LETTERS, percept, refusal, run, table, write

Edit = Callable[[xr.Dataset], xr.Dataset]


def shuffled(*names: str) -> Edit:
    """Along the named dimensions, or along all but that of a text's bytes."""

    def edit(model: xr.Dataset) -> xr.Dataset:
        draw = np.random.default_rng(1)
        chosen = names or [name for name in model.sizes if name != "dictionary_byte"]
        return model.isel({name: draw.permutation(model.sizes[name]) for name in chosen})

    return edit


def reversed_along(name: str) -> Edit:
    return lambda model: model.isel({name: slice(None, None, -1)})


def edited(path: str | Path, edit: Edit) -> str:
    edit(xr.load_dataset(path)).to_netcdf("edited.nc")
    return "edited.nc"


def answers(path: str | Path, *words: object, ranks: int = 1) -> pd.DataFrame:
    return table("decode", path, *words, "--csv", ranks=ranks).drop(
        columns="model", errors="ignore"
    )


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (TINY_LETTERS | {"hidden_layers": 2, "curve_points": 3}, ("--variable", "rt")),
        (SMALL_COHORT, ("--variable", "word_accuracy", "--set", "test_noise=0.3")),
        (SMALL_COHORT | {"decoder": "softmax", "training_tokens": 16}, ("--word", "cat")),
    ],
)
def test_every_dimension_is_put_back(settings: dict[str, object], words: tuple[str, ...]) -> None:
    run(settings | {"runs": 1}, "--save-model", "model.nc")
    scrambled = edited("model.nc", lambda model: shuffled()(model).transpose())
    expected = answers("model.nc", *words, ranks=2)
    pd.testing.assert_frame_equal(answers(scrambled, *words, ranks=2), expected)


@pytest.mark.parametrize("dimension", ["word", "phone", "unit", "entry"])
def test_a_part_of_a_model_is_refused(dimension: str) -> None:
    run(SMALL_COHORT, "--save-model", "model.nc")
    for part in (slice(2), 1):
        cut = edited("model.nc", lambda model, part=part: model.isel({dimension: part}))
        assert f"values of '{dimension}' are left" in refusal("decode", cut, "--word", "cat")


def test_a_model_with_other_dimensions_is_refused() -> None:
    run(TINY_LETTERS | {"runs": 1}, "--save-model", "model.nc")
    words = ("decode", "edited.nc", "--variable", "rt")
    edited("model.nc", lambda model: model.rename(pixel="dot").transpose())
    assert "its dimension 'pixel' is now called 'dot'" in refusal(*words)
    edited("model.nc", lambda model: model.where(model.biases_1 > 0, 0))
    assert "edited.nc: 'output_biases' has 144 values instead of 6" in refusal(*words)


def test_changed_weights_are_kept_when_the_order_is_restored() -> None:
    run(TINY_LETTERS | {"runs": 1}, "--save-model", "model.nc")

    def lesion(model: xr.Dataset) -> xr.Dataset:
        model.output_weights.loc[{"letter": "C"}] = 0
        return (model * 0.5).assign_attrs(model.attrs)

    words = ("--variable", "forced_confusion")
    expected = answers(edited("model.nc", lesion), *words)
    assert not expected.equals(answers("model.nc", *words))
    turned = edited("model.nc", lambda model: lesion(model.sortby("letter", ascending=False)))
    pd.testing.assert_frame_equal(answers(turned, *words), expected)


@pytest.mark.parametrize(
    ("path", "dimension", "words"),
    [
        ("format-1/letter-model.nc", "letter", ("--image", "images/L/1.png")),
        ("format-2/letter-model.nc", "letter", ("--image", "images/L/1.png")),
        ("format-1/cohort-model.nc", "phone", ("--word", "cat")),
        ("format-2/cohort-model.nc", "phone", ("--word", "cat")),
        ("format-2/listener-model.nc", "phone", ("--word", "cat")),
    ],
)
def test_released_models_are_put_back_or_refused(
    path: str, dimension: str, words: tuple[str, ...]
) -> None:
    shutil.copytree(SYNTHETIC / "format-1" / "images", "images")
    source = SYNTHETIC / path
    turned = edited(source, lambda model: reversed_along(dimension)(model).transpose())
    pd.testing.assert_frame_equal(answers(turned, *words), answers(source, *words))
    labelled = "word" if dimension == "phone" else "letter"
    cut = edited(source, lambda model: model.isel({labelled: slice(2)}))
    assert "has been edited" in refusal("decode", cut, *words)
    if labelled == "word":
        assert "sorted or selected" in refusal(
            "decode", edited(source, reversed_along("word")), *words
        )


def test_the_users_columns_stay_with_their_trials() -> None:
    write("b.csv", "word,note\ncat,z\nbat,y\n")
    write("a.csv", "word,note,more\ncap,x,w\n")
    run(SMALL_COHORT | {"vary": {"trials": ["b.csv", "a.csv"]}})
    edited("out.nc", lambda data: reversed_along("trial_table")(data).sortby("trial_cell"))
    assert (
        percept("export", "edited.nc", "trials").stdout
        == percept("export", "out.nc", "trials").stdout
    )
