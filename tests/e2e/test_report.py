"""percept-report. The human times here are synthetic."""

import contextlib
import fcntl
import io
import os
import re
import string
import warnings
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest
from driver import ROOT, SMALL_COHORT, SMALL_LETTERS, execute, percept, run, study, table, write

from percept.reports import cli, registry

REPORT = ROOT / "postproc" / "percept-report"


def test_a_letter_report_has_every_figure_and_the_programs_numbers() -> None:
    run(
        SMALL_LETTERS
        | {"curve_points": 3, "store_features": "yes", "vary": {"frequency": ["none", "log"]}}
    )
    human = write(
        "human.csv",
        "letter,immediate,delayed\n"
        + "".join(
            f"{c},{500 + i * i % 17},{400 + i % 5}\n" for i, c in enumerate(string.ascii_uppercase)
        ),
    )
    execute(
        [
            REPORT,
            "out.nc",
            "-o",
            "r.html",
            "--human",
            human,
            "--figures",
            "pdf",
            "--figures",
            "svg",
            "--tables",
            "csv",
            "--tables",
            "latex",
        ]
    )
    figures = {
        "accuracy",
        "internal-correlation",
        "letter-times",
        "time-frequency",
        "naming",
        "model-human",
        "human-fit",
        "run-map",
        "learning-curves",
        "confusions",
        "stimuli",
        "features",
    }
    assert (
        {path.stem for path in Path("r-files").glob("*.pdf")}
        == {path.stem for path in Path("r-files").glob("*.svg")}
        == figures
    )
    expected = table("correlate", "out.nc", "--human", human, "--csv").human_correlation
    pd.testing.assert_series_equal(
        pd.read_csv("r-files/table-1.csv")["human r"], expected, check_names=False
    )
    latex = Path("r-files/table-1.tex").read_text()
    assert r"Frequency & Runs & Accuracy (\%) & Internal r & r with people" in latex
    page = Path("r.html").read_text()
    assert page.count("data:image/png") == len(figures - {"letter-times"})
    assert "http" not in page.replace("base64,", " ").split("<img")[0]
    assert "6,000 training images" in page
    assert "3 independent runs" in page
    assert "defaults for them are a fit" in page
    methods = page.rpartition("Methods</h3>")[2]
    assert not re.search(r"auto\b|\(s\)|not recorded| /\w", methods)
    assert "already exists" in execute([REPORT, "out.nc", "-o", "r.html"], status=2).stderr


def test_a_multiverse_gets_a_specification_curve() -> None:
    run(
        SMALL_LETTERS
        | {
            "detail_runs": 0,
            "vary": {"hidden_units": list(range(20, 35)), "bp_rate": [0.5, 1], "shift": [1, 2]},
        },
        ranks=2,
    )
    execute([REPORT, "out.nc", "-o", "r.html", "--cell", "hidden_units=21"])
    page = Path("r.html").read_text()
    assert "Specification curve" in page
    assert "Scroll for all 60 rows" in page


def test_a_cohort_report_keeps_words_as_text() -> None:
    words = write("<i>.txt", "a<b> B AE T\n=1+1 B AE D\n$\\x$ P AE T\n")
    run(
        SMALL_COHORT
        | {
            "lexicon": str(words),
            "vary": {"test_noise": [2, 3], "lexicon_size": [3], "field_size": [8, 12]},
        }
    )
    execute(
        [REPORT, "out.nc", "-o", "r.html", "--figures", "png", "--tables", "csv", "--tables", "tex"]
    )
    assert {path.stem for path in Path("r-files").glob("*.png")} == {
        "by-lexicon-size",
        "by-field-size",
        "noise",
        "cost",
        "mexican-hat",
        "settling",
        "time-course",
    }
    page = Path("r.html").read_text()
    assert "&lt;b&gt;" in page
    assert "<b>" not in page
    assert "<i>" not in page
    assert "not a prediction of fixations" in page
    assert "'=1+1" in set(pd.read_csv("r-files/failures.csv").word)
    assert r"\$\textbackslash{}x\$" in Path("r-files/failures.tex").read_text()


def test_a_file_that_is_no_result_is_named() -> None:
    assert (
        "not a NetCDF file"
        in execute([REPORT, write("x.nc", "text"), "-o", "r.html"], status=2).stderr
    )


def report(*words: object) -> str:
    """The page. Nothing but the closing line may be printed, not even a warning."""
    arguments = [*map(str, words), "-o", "r.html", "--overwrite", "--tables", "csv"]
    with (
        warnings.catch_warnings(),
        mock.patch.dict(os.environ),
        contextlib.redirect_stderr(io.StringIO()) as said,
    ):
        warnings.simplefilter("error", UserWarning)
        warnings.simplefilter("error", RuntimeWarning)
        cli.main(arguments)
    assert said.getvalue().startswith("Wrote r.html"), said.getvalue()
    return Path("r.html").read_text()


def pictures(page: str) -> set[str]:
    return set(re.findall(r'base64,([^"]+)', page))


@pytest.mark.parametrize(
    "settings",
    [
        SMALL_LETTERS | {"runs": 1},
        SMALL_LETTERS | {"runs": 1, "vary": {"frequency": ["none", "log"]}},
        SMALL_LETTERS | {"store_features": "yes", "vary": {"bp_rate": [100, 1.2]}},
        SMALL_LETTERS | {"bp_rate": 100, "curve_points": 2},
        SMALL_COHORT | {"threshold": 1000, "runs": 2, "vary": {"field_size": [8, 12]}},
    ],
    ids=["one run", "one run in each cell", "a silent cell", "all silent", "silent words"],
)
def test_one_run_and_silent_cells_get_a_page(settings: dict[str, object]) -> None:
    run(settings)
    assert pictures(report("out.nc"))


@pytest.mark.parametrize("settings", [SMALL_LETTERS, SMALL_COHORT], ids=["letters", "cohort"])
def test_shards_get_a_page_even_if_empty(settings: dict[str, object]) -> None:
    source = study(settings | {"runs": 2, "vary": {"seed": [1, 2]}})
    for part in (3, 4):
        percept("run", source, "-o", f"{part}.nc", "--shard", f"{part}/5")
    assert "it has 1 of the study" in report("3.nc")
    empty = report("4.nc")
    assert "no runs to show" in empty
    assert not pictures(empty)


def test_the_program_says_whether_a_result_is_finished() -> None:
    run(SMALL_LETTERS)
    write("out.nc.journal", "")
    assert "Agreement between runs" in report("out.nc")
    endless = study(SMALL_LETTERS | {"runs": 10000})
    percept("run", endless, "-o", "stopped.nc", "--max-time", 0.2, status=75)
    assert "is unfinished" in execute([REPORT, "stopped.nc", "-o", "s.html"], status=2).stderr


def test_a_file_sorted_and_transposed_in_xarray_gives_the_same_pictures() -> None:
    vary = {"frequency": ["none", "raw", "log"], "hidden_units": [24, 12]}
    data = run(SMALL_LETTERS | {"curve_points": 2, "store_features": "yes", "vary": vary})
    cell = ["--cell", "frequency=raw", "--cell", "hidden_units=24", "--figures", "png"]

    def figures(path: str) -> list[bytes]:
        report(path, *cell)
        names = ("confusions", "features", "learning-curves", "letter-times")
        return [Path(f"r-files/{name}.png").read_bytes() for name in names]

    data.sortby(["frequency", "hidden_units"]).transpose().to_netcdf("sorted.nc")
    assert figures("sorted.nc") == figures("out.nc")


def test_a_result_is_read_without_locking_it() -> None:
    run(SMALL_LETTERS)
    with open("out.nc", "rb") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        execute([REPORT, "out.nc", "-o", "r.html"])


@pytest.mark.parametrize(
    ("settings", "name"),
    [(SMALL_LETTERS, "accuracy"), (SMALL_COHORT | {"test_noise": 0.5}, "word_accuracy")],
)
def test_means_have_the_programs_intervals(settings: dict[str, object], name: str) -> None:
    run(settings | {"runs": 4})
    page = report("out.nc")
    columns = [name, f"{name}_low", f"{name}_high"]
    expected = table("summary", "out.nc", "--csv")[columns]
    pd.testing.assert_frame_equal(pd.read_csv("r-files/measures.csv")[columns], expected)
    assert "{:.1f} [{:.1f},\xa0{:.1f}]".format(*100 * expected.iloc[0]) in page
    headline = ": {:.1f}% [{:.1f},\xa0{:.1f}], over 4 runs.".format(*100 * expected.iloc[0])
    assert headline in re.search("<strong>(.*)</strong>", page)[1]


@pytest.mark.parametrize(
    ("settings", "chosen"),
    [
        (SMALL_LETTERS | {"store_features": "yes"}, "image_size,bp_rate\n12,0.5\n16,1\n"),
        (SMALL_COHORT, "field_size,excitation_width\n12,1\n16,1.2\n"),
    ],
    ids=["letters", "cohort"],
)
def test_a_table_of_settings_is_shown_with_its_keys(
    settings: dict[str, object], chosen: str
) -> None:
    key = chosen.partition(",")[0]
    free = {name: value for name, value in settings.items() if name != key}
    run(free | {"settings": str(write("chosen.csv", chosen)), "vary": {"seed": [1, 2]}})
    assert "12 or 16" in report("out.nc", "--cell", f"{key}=12")
    assert list(pd.read_csv("r-files/measures.csv")[key].sort_values()) == [12, 12, 16, 16]


def test_a_model_without_a_report_of_its_own_gets_the_basic_one(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    run(SMALL_LETTERS | {"vary": {"hidden_units": [12, 24]}})
    monkeypatch.setattr(registry, "WRITERS", {})
    page = report("out.nc")
    assert "Rt by letter" in page
    assert "not recorded" not in page
    assert "hidden_units 12 or 24" in page
    pd.testing.assert_series_equal(
        pd.read_csv("r-files/correlations.csv").internal_correlation,
        table("correlate", "out.nc", "--csv").internal_correlation,
    )


def test_the_methods_name_every_key_that_was_changed() -> None:
    run(SMALL_LETTERS | {"test_blur": 1.5, "leak": 0.1, "vary": {"test_shift": [0, 2]}})
    page = report("out.nc")
    assert "blur with an SD of 1.5 pixels" in page
    assert "their defaults: test_shift 0 or 2; leak 0.1." in page


def test_the_options_of_correlate_reach_it() -> None:
    run(SMALL_LETTERS | {"vary": {"frequency": ["none", "log"]}})
    rows = [f"{c},{500 + i * i % 17}\n" for i, c in enumerate(string.ascii_uppercase)]
    human = write("human.csv", "letter,rt\n" + "".join(rows))
    options = ["--human", human, "--transform", "rank", "--cross-validate", 3]
    assert "Human data" in report("out.nc", *options)
    pd.testing.assert_frame_equal(
        pd.read_csv("r-files/cross-validation.csv"), table("correlate", "out.nc", *options, "--csv")
    )


def test_words_get_their_internal_correlations() -> None:
    run(SMALL_COHORT | {"runs": 3})
    report("out.nc")
    columns = ["internal_correlation", "internal_low", "internal_high", "words"]
    pd.testing.assert_frame_equal(
        pd.read_csv("r-files/internal-correlation.csv")[columns],
        table("correlate", "out.nc", "--csv")[columns],
    )
