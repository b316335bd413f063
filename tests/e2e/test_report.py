"""percept-report. The human times here are synthetic."""

import string
from pathlib import Path

import pandas as pd
from driver import ROOT, SMALL_COHORT, SMALL_LETTERS, execute, run, table, write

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
        "internal-correlation",
        "letter-times",
        "time-frequency",
        "naming",
        "model-human",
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
    assert r"95\% low" in Path("r-files/table-1.tex").read_text()
    page = Path("r.html").read_text()
    assert page.count("data:image/png") == len(figures)
    assert "http" not in page.replace("base64,", " ").split("<img")[0]
    assert "6000 training images" in page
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
    assert "Specification curve" in Path("r.html").read_text()


def test_a_cohort_report_keeps_words_as_text() -> None:
    words = write("<i>.txt", "<b> B AE T\n=1+1 B AE D\n$\\x$ P AE T\n")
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
