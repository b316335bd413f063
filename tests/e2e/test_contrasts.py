"""`summary --contrasts`, against pandas on what `export` gives."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driver import TINY_LETTERS, refusal, run, table, write
from scipy import stats
from test_listener import synthetic_lexicon

import percept as package

HEADER = "effect,measure,kind,dose,role,position\n"


@pytest.fixture(scope="module")
def words(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Three runs of two cells, on 40 words of which every other has lost its first phone."""
    folder = tmp_path_factory.mktemp("contrasts")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        settings = synthetic_lexicon(40) | {"runs": 3, "test_tokens": 1, "trials": "t.csv"}
        trials = pd.read_csv("words.csv")[["word", "phones"]]
        trials.loc[1::2, "phones"] = trials.phones.str.split(n=1).str[1]
        trials["kind"], trials["dose"] = ["whole", "cut"] * 20, ["0.50"] * 10 + ["2"] * 30
        trials["rival"] = np.roll(trials.word, 1)
        trials.to_csv("t.csv", index=False)
        run(settings | {"trial_roles": ["rival"], "vary": {"frequency_weight": [0, 1]}})
    return folder / "out.nc"


def contrasts(results: Path | str, text: str) -> pd.DataFrame:
    return table("summary", results, "--contrasts", write("c.csv", text), "--csv")


def check(found: pd.DataFrame, first: pd.DataFrame, second: pd.DataFrame, measure: str) -> None:
    for listener, prefix in (("model", ""), ("ideal", "ideal_")):
        one, other = (
            rows.groupby(["frequency_weight", "run"])[prefix + measure].mean()
            for rows in (first, second)
        )
        cells = (one - other).groupby("frequency_weight")
        reach = cells.sem() * stats.t.ppf(0.975, 2)
        np.testing.assert_allclose(found[listener], cells.mean(), atol=1e-5)
        np.testing.assert_allclose(found[f"{listener}_low"], cells.mean() - reach, atol=1e-5)
        np.testing.assert_allclose(found[f"{listener}_high"], cells.mean() + reach, atol=1e-5)
        means = other.groupby("frequency_weight").mean()
        np.testing.assert_allclose(found[f"{prefix}second"], means, atol=1e-5)
    assert list(found.rows) == [(len(first) + len(second)) / 6] * 2
    assert list(found.runs) == [3, 3]


@pytest.mark.sanitized
def test_differences_are_taken_within_runs(words: Path) -> None:
    found = contrasts(
        words,
        HEADER + "time,rt,cut vs whole,,,\n"
        "dose,Entropy,CUT,.5 VS. 2.0,,\n"
        "end,log probability,cut,,target vs rival,last\n"
        "growth,log probability,whole,,target,last vs 1\n",
    ).set_index("effect")
    trials, steps = table("export", words, "trials"), table("export", words, "steps")
    cut = trials[trials.kind == "cut"]
    check(found.loc["time"], cut, trials[trials.kind == "whole"], "rt")
    missing = trials.rt.isna().groupby(trials.frequency_weight).mean()
    assert missing.min() > 0
    np.testing.assert_allclose(found.loc["time"].share_missing, missing)
    check(found.loc["dose"], cut[cut.dose == 0.5], cut[cut.dose == 2], "entropy")
    logged = ["probability", "ideal_probability"]
    steps[logged] = np.log(steps[logged])
    last = steps[steps.position == steps.groupby("trial").position.transform("max")]
    ends = [last.query(f"kind == 'cut' and role == '{role}'") for role in ("target", "rival")]
    check(found.loc["end"], ends[0], ends[1], "probability")
    whole = "kind == 'whole' and role == 'target'"
    check(
        found.loc["growth"],
        last.query(whole),
        steps.query(whole + " and position == 1"),
        "probability",
    )


def test_a_row_without_two_sides_is_a_mean(words: Path) -> None:
    found = contrasts(words, HEADER + "named,correct,cut,,,\n")
    means = table("summary", words, "--by", "kind", "--csv").query("kind == 'cut'")
    for end in ("", "_low", "_high"):
        np.testing.assert_allclose(found["model" + end], means["accuracy" + end])
    assert found.second.isna().all()


@pytest.mark.usefixtures("mpi_environment")
def test_contrasts_come_from_python_or_a_spreadsheet(words: Path) -> None:
    plain = contrasts(words, "effect,measure,kind\ndurée,rt,cut vs whole\n")
    frame = pd.DataFrame(
        {"effect": ["durée"], "measure": "rt", "kind": "cut vs whole", "dose": None}
    )
    np.testing.assert_allclose(package.summary(words, contrasts=frame).model, plain.model)
    assert contrasts(words, frame.to_csv()).equals(plain)
    Path("x.csv").write_bytes(
        "Effect;Measure;Kind;Notes\r\ndurée;rt;cut vs whole;x\r\n;;\r\n".encode("cp1252")
    )
    saved = table("summary", words, "--contrasts", "x.csv", "--encoding", "cp1252", "--csv")
    assert saved.equals(plain)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,speed,cut,,,", "'speed' is not a measure"),
        ("a,response,cut,,,", "'response' is not a measure"),
        ("a,rt,cut vs hole,2,,", "has trials with kind 'hole' and dose '2'"),
        ("a,rt,cut,,target,", "no column 'role'"),
        ("a,score,,,,99", "has steps with position '99'"),
        ("a,rt,cut vs whole vs cut,,,", "more than two values"),
        (",rt,cut,,,", "no name"),
    ],
)
def test_a_bad_contrast_is_refused_with_its_line(words: Path, row: str, cause: str) -> None:
    path = write("c.csv", f"{HEADER}good,rt,cut,,,\n{row}\n")
    message = refusal("summary", words, "--contrasts", path)
    assert "c.csv:3: " in message
    assert cause in message


def test_letters_have_contrasts_too() -> None:
    run(TINY_LETTERS | {"runs": 2, "trial_results": "yes"})
    found = contrasts("out.nc", "effect,measure,item\nstronger,drive,A vs B\n")
    means = table("export", "out.nc", "trials").pivot_table("drive", "run", "item")
    np.testing.assert_allclose(found.model, (means.A - means.B).mean(), atol=1e-4)
    assert "ideal" not in found
