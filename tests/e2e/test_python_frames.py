"""A DataFrame is read as the same CSV is. The words and people's times here are synthetic."""

import csv
import hashlib
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import TINY_LETTERS, execute, table, write
from PIL import Image

import percept

pytestmark = pytest.mark.usefixtures("mpi_environment")
LETTERS = TINY_LETTERS | {"runs": 1, "presentations": 500, "deadline": 30}
LEXICON = pd.DataFrame({"word": ["cat", "cap", "dog"], "phones": ["K AE T", "K AE P", "D AO G"]})
WORDS = {"model": "cohort", "field_size": 8, "lexicon": LEXICON}
PICTURES = pd.DataFrame({"item": ["A"], "image": ["a.png"]})


def draw_picture() -> None:
    Image.fromarray(np.eye(16, dtype="uint8") * 255).save("a.png")


@pytest.fixture(scope="module")
def model(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("frames")
    percept.run(WORDS, folder / "out.nc", save_model=folder / "model.nc")
    return folder / "model.nc"


@pytest.mark.parametrize(
    ("columns", "key", "levels"),
    [
        ({"lesion": [0.1, 0.2]}, "lesion", [0.1, 0.2]),
        ({"deadline": ["50", None]}, "deadline", [50, 30]),
        ({"deadline": [50, np.nan]}, "deadline", [50, 30]),
        ({"deadline": pd.array([None, 50], "Int64"), "notes": ["a", "b"]}, "deadline", [30, 50]),
    ],
)
def test_settings(columns: dict[str, object], key: str, levels: list[float]) -> None:
    frame = pd.DataFrame(columns | {"bp_rate": [1, 2]})
    frame.to_csv("settings.csv", index=False)
    expected = percept.run(LETTERS | {"settings": "settings.csv"}, "file.nc")
    assert list(expected[key]) == levels
    indexed = percept.run(LETTERS | {"settings": frame.set_index(key)}, "indexed.nc")
    xr.testing.assert_equal(indexed, expected)
    xr.testing.assert_equal(percept.run(LETTERS, "set.nc", set={"settings": frame}), expected)


def test_paths_in_settings_start_from_the_working_directory() -> None:
    write("small.dict", "cat K AE T\ndog D AO G\n")
    write("large.dict", "cat K AE T\ndog D AO G\ncap K AE P\n")
    Path("results").mkdir()
    study = {"model": "cohort", "field_size": 8}
    study["settings"] = pd.DataFrame({"lexicon": ["small.dict", "large.dict"]})
    results = percept.run(study, "results/out.nc")
    assert list(results.lexicon) == ["small.dict", "large.dict"]
    assert list(results.prefix_count.squeeze()) == [6, 7]


def test_columns_need_one_name_each(model: Path) -> None:
    twice = pd.DataFrame([[0.1, 0.5], [0.2, 0.6]], columns=["lesion", "lesion"])
    with pytest.raises(percept.Error, match="<settings>: in the header, lesion is given twice"):
        percept.plan(LETTERS | {"settings": twice})
    with pytest.raises(percept.Error, match="two columns are called 'x'"):
        percept.decode(model, trials=pd.DataFrame([["cat", 1, 2]], columns=["word", "x", "x"]))
    with pytest.raises(percept.Error, match="several rows of column names"):
        percept.decode(model, trials=LEXICON.groupby("word").agg(["min", "max"]))


@pytest.mark.parametrize("steps", [False, True])
def test_the_users_columns_never_pass_for_the_models(model: Path, steps: bool) -> None:
    trials = pd.DataFrame({"word": ["cat", "dog"], "rt": [612, 587], "rt_given": [-1, -2]})
    trials = trials.assign(run=[7, 8], trial=[20, 10])
    trials.to_csv("trials.csv", index=False)
    printed = table("decode", model, "--trials", "trials.csv", "--csv", *["--steps"] * steps)
    for rows in (printed, percept.decode(model, trials=trials, steps=steps)):
        rows = rows.drop_duplicates("trial")
        assert "rt" not in rows if steps else list(rows.rt) == [3, 1]
        assert (list(rows.rt_given_given), list(rows.rt_given)) == ([612, 587], [-1, -2])
        assert (list(rows.run), list(rows.run_given)) == ([0, 0], [7, 8])
        assert (list(rows.trial), list(rows.trial_given)) == ([1, 2], [20, 10])


def test_carried_columns_keep_their_types(model: Path) -> None:
    trials = pd.DataFrame(
        {
            "subject": ["01", "2", "2"],
            "word": ["cat", "dog", "cap"],
            "list": ["1,2", "3,4", None],
            "count": pd.array([1, None, 2**60 + 1], "Int64"),
            "share": np.array([0.1, np.nan, 1e-20], "float32"),
            "seen": pd.array([True, None, False], "boolean"),
            "mixed": [True, None, 3],
            "band": pd.cut([1, 5, 9], 2),
            "day": pd.to_datetime(["2020-01-02", None, "2021-03-04"]),
            "took": pd.to_timedelta([1.5, 2, None], "s"),
        }
    )
    rows = percept.decode(model, trials=trials.set_index(["subject", "word"]))
    pd.testing.assert_frame_equal(rows[list(trials)], trials, check_exact=True)


@pytest.mark.parametrize("encoding", ["utf-16", "latin1"])
def test_every_frame_is_written_in_the_models_encoding(encoding: str) -> None:
    percept.run(WORDS | {"encoding": encoding}, "out.nc", save_model="model.nc")
    assert list(percept.decode("model.nc", trials=LEXICON[["word"]]).response) == [*LEXICON.word]
    trials = pd.DataFrame({"word": ["cat"], "note": ["ŋ"]})
    assert percept.decode("model.nc", trials=trials, set={"encoding": "utf-8"}).note[0] == "ŋ"


def test_a_matrix_of_digits_keeps_its_index() -> None:
    percept.run(LETTERS | {"alphabet": "01234"}, "out.nc")
    matrix = pd.DataFrame(np.arange(25).reshape(5, 5) % 7 + 50 * np.eye(5))
    matrix.to_csv("matrix.csv")
    pd.testing.assert_frame_equal(
        percept.correlate("out.nc", human_matrix=matrix, table="pairs").filter(["letter", "human"]),
        percept.correlate("out.nc", human_matrix="matrix.csv", table="pairs")[["letter", "human"]],
    )


@pytest.mark.parametrize("column", ["image", "Image"])
def test_an_output_is_the_same_work_wherever_it_is(
    column: str, capsys: pytest.CaptureFixture[str]
) -> None:
    draw_picture()
    study = LETTERS | {"trials": PICTURES.rename(columns={"image": column})}
    Path("first").mkdir()
    expected = percept.run(study, "first/out.nc")
    xr.testing.assert_identical(percept.run(study, os.path.abspath("first/out.nc")), expected)
    os.renames("first", "moved/deeper")
    xr.testing.assert_identical(percept.run(study, "moved/deeper/out.nc"), expected)
    assert capsys.readouterr().err.count("already complete") == 2
    percept.run(study | {"runs": 2}, "moved/deeper/out.nc")
    assert list(percept.export("moved/deeper/out.nc", "trials")[column]) == ["a.png"] * 2


def test_a_table_as_release_1_1_0_kept_it_is_the_same_table() -> None:
    draw_picture()
    text = '"item","image"\n"A","../../a.png"\n'
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    kept = write(f"results/percept-inputs/trials-{digest}.csv", text)
    percept.run(LETTERS | {"trials": kept}, "results/out.nc")
    assert (
        percept.run(LETTERS | {"trials": PICTURES, "runs": 2}, "results/out.nc").sizes["run"] == 2
    )


def test_a_kept_table_that_was_edited_does_not_stand_for_the_frame() -> None:
    percept.run(WORDS, "first.nc")
    (kept,) = Path("percept-inputs").iterdir()
    kept.write_text("word,phones\ncat,K AE T\n")
    assert percept.run(WORDS, "second.nc").prefix_count == 7


def test_lists_and_dictionaries_repeat_an_option(monkeypatch: pytest.MonkeyPatch) -> None:
    echo = write("echo", '#!/bin/sh\necho word\nprintf "%s\\n" "$@"\n')
    echo.chmod(0o755)
    monkeypatch.setenv("PERCEPT", str(echo.absolute()))
    options = {"covariate": pd.Index(["duration", "n"]), "role": {"unrelated": "a b", "rhyme": "r"}}
    words = percept.correlate("out.nc", group_column="group", **options).word
    assert [word for word in words if "=" in word] == [
        "--group-column=group",
        "--covariate=duration",
        "--covariate=n",
        "--role=unrelated=a b",
        "--role=rhyme=r",
    ]


def test_a_comma_never_parts_an_item_or_a_level() -> None:
    font = execute(["fc-match", "--format=%{file}", "DejaVu Sans"]).stdout
    shutil.copy(font, "Face[wdth,wght].ttf")
    assert percept.plan(LETTERS, set={"fonts": ["Face[wdth,wght].ttf"]}).cells == 1
    with pytest.raises(percept.Error, match="put it in the study's vary"):
        percept.plan(LETTERS, vary={"fonts": ["DejaVu Sans, DejaVu Serif", "DejaVu Sans"]})


def test_a_table_is_written_as_pandas_writes_it() -> None:
    """Stored studies know their tables by these bytes."""
    frame = pd.DataFrame(
        {
            "text": ['a "b"', "two\nlines", None, ""],
            "mixed": [Path("a/b"), np.float32(0.1), pd.NA, (1, 2)],
            "real": [0.1 + 0.2, 1e22, np.nan, -np.inf],
            "whole": [1, -2, 2**62, 0],
            "flag": [True, False, True, True],
        }
    )
    for some in (frame, frame[:0], *(frame[[name]] for name in frame)):
        assert percept.tables.to_csv(some) == some.to_csv(index=False, quoting=csv.QUOTE_ALL)
