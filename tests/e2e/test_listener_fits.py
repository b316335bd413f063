"""Fitting trials to people's times and fixations. The people are synthetic."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driver import SMALL_COHORT, refusal, run, table, write
from scipy.special import softmax
from test_listener import PHONES, synthetic_lexicon

ROLES = ["target", "cohort", "unrelated"]


@pytest.fixture(scope="module")
def results(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Three runs on 60 words with two competitors each, and 40 pseudowords."""
    folder = tmp_path_factory.mktemp("listener")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        settings = synthetic_lexicon() | {"runs": 3, "test_tokens": 1}
        words, random = pd.read_csv("words.csv").sort_values("phones"), np.random.default_rng(2)
        trials = pd.DataFrame({"item": words.word, "word": words.word})
        trials["cohort"], trials["unrelated"] = np.roll(words.word, 1), np.roll(words.word, 30)
        forms = [" ".join(random.choice(PHONES, random.integers(3, 6))) for _ in range(40)]
        pseudowords = pd.DataFrame({"item": [f"p{i}" for i in range(40)], "phones": forms})
        pd.concat([trials, pseudowords]).to_csv("t.csv", index=False)
        run(settings | {"trials": "t.csv", "trial_roles": ROLES[1:]})
    return folder / "out.nc"


def held_out_errors(items: pd.DataFrame, columns: list[str]) -> np.ndarray:
    x = np.column_stack([np.ones(len(items)), items[columns]])
    y, errors = items.time.values, []
    for i in range(len(y)):
        weights = np.linalg.lstsq(np.delete(x, i, 0), np.delete(y, i), rcond=None)[0]
        errors.append((y[i] - x[i] @ weights) ** 2)
    return np.array(errors)


def test_times_are_fitted_beside_length_and_frequency(results: Path) -> None:
    trials = table("export", results, "trials")
    trials["rt"] = trials.rt.fillna(trials.phone_count + 1)
    trials["is_word"], trials["log_prior"] = trials.correct.notna(), trials.log_prior.fillna(0)
    measures = ["rt", "entropy", "word_evidence", "entropy_without_prior", "summed_surprisal"]
    baseline = ["phone_count", "log_prior", "is_word"]
    items = trials.groupby("item")[measures + baseline].mean()
    noise = np.random.default_rng(3).normal(0, 20, len(items))
    items["time"] = 600 + 50 * items.phone_count + 40 * items.entropy + noise
    people = {"Item": items.index.str.upper(), "IsWord": items.is_word == 1, "RT": items.time}
    pd.DataFrame(people).to_csv("people.csv", index=False)
    fits = table("correlate", results, "--human", "people.csv", "--csv")
    fits = fits.set_index(["items", "predictor"])
    kinds = {"words": items.query("is_word == 1"), "pseudowords": items.query("is_word == 0")}
    for kind, rows in (kinds | {"all": items}).items():
        assert fits.n[kind, "model"] == len(rows)
        for measure in measures:
            r = rows[measure].corr(rows.time)
            assert fits.human_correlation[kind, measure] == pytest.approx(r, abs=1e-5, nan_ok=True)
        plain, variance = held_out_errors(rows, baseline), rows.time.var(ddof=0)
        gain = (plain - held_out_errors(rows, baseline + measures)).mean() / variance
        assert fits.held_out_r2[kind, "baseline"] == pytest.approx(
            1 - plain.mean() / variance, 1e-4
        )
        assert fits.gain[kind, "model"] == pytest.approx(gain, 1e-4)
    assert fits.gain_low["all", "model"] > 0

    pd.DataFrame(people | {"RT": 700 + noise}).to_csv("noise.csv", index=False)
    by_chance = table("correlate", results, "--human", "noise.csv", "--csv")
    assert (by_chance.gain_low > 0).sum() <= 2  # of 34 intervals, each of which may miss
    older = table("correlate", results, "--human", "people.csv", "--csv", "--table", "predictors")
    assert older.matched_words[0] == 60


def test_only_the_softmax_cells_of_a_study_have_an_ideal_listener() -> None:
    words = ["cat", "cattle", "cap", "bat", "pat", "dog", "llama"]
    trials = write("t.csv", "word\n" + "\n".join(words))
    vary = {"decoder": ["margin", "softmax"]}
    run(SMALL_COHORT | {"trials": str(trials), "training_tokens": 8, "vary": vary})
    people = "word,rt\n" + "".join(f"{word},{500 + i * i % 7}\n" for i, word in enumerate(words))
    fits = table("correlate", "out.nc", "--human", "/dev/stdin", "--csv", stdin=people)
    assert list(fits.decoder[fits.predictor == "ideal_rt"]) == ["softmax"]


def synthetic_fixations(results: Path) -> pd.DataFrame:
    """With a sharpness of 0.4, 90 ms a phone, a delay of 150 ms and a lag of 100 ms."""
    times, choices = np.arange(1001), []
    for _, rows in table("export", results, "steps").groupby(["run", "trial"]):
        logs = np.log(rows.pivot(index="position", columns="role", values="probability")[ROLES])
        course = np.vstack([np.full(3, 1 / 3), softmax(0.4 * logs, 1), softmax(1e6 * logs, 1)[-1:]])
        choices.append([np.interp((times - 150) / 90, range(len(course)), c) for c in course.T])
    gaze = pd.DataFrame(np.mean(choices, 0).T, columns=ROLES).ewm(alpha=0.01, adjust=False).mean()
    return gaze.mul(np.minimum(1, times / 700), axis=0).assign(time=times)[::25]


def test_the_constants_of_fixations_are_recovered(results: Path) -> None:
    people = synthetic_fixations(results)
    people.to_csv("wide.csv", index=False)
    fits = table("correlate", results, "--human", "wide.csv", "--csv").set_index("listener")
    constants = fits.loc["model", ["sharpness", "phone_time", "delay", "lag"]].astype(float)
    np.testing.assert_allclose(constants, [0.4, 90, 150, 100], rtol=0.05)
    assert fits.rms_error.model < 0.001 < fits.rms_error.exact
    lead = (people.cohort - people.unrelated).max()
    assert fits.human_cohort_advantage.model == pytest.approx(lead)
    assert fits.cohort_advantage_low.model < lead < fits.cohort_advantage_high.model

    long = people.melt("time", var_name="Role", value_name="Fixations")
    long["Fixations"] *= 100
    pd.concat([long.assign(subject=1), long.assign(subject=2)]).to_csv(
        "long.csv", sep=";", decimal=",", index=False
    )
    curves = table("correlate", results, "--human", "long.csv", "--csv", "--table", "curves")
    np.testing.assert_allclose(curves.human, long.Fixations / 100)
    np.testing.assert_allclose(curves.model, curves.human, atol=0.004)


@pytest.mark.parametrize(
    ("header", "row", "more", "cause"),
    [
        ("time,target,cohort,foil", "0.5,0.2,0", [], "for the trials' role 'unrelated'"),
        ("time,target,cohort,unrelated", "-0.5,0,0", [], "p.csv:2: -0.5 is not a share"),
        ("time,target,cohort,unrelated", "0.5,7,0", [], "p.csv:2: 7 is not a share"),
        ("time,target", "0.5", ["--table", "trials"], "holds fixations"),
        ("item,rt", "500", ["--table", "curves"], "holds no fixations"),
        ("item,rt", "500", ["--table", "trials"], "none of the items"),
    ],
)
def test_bad_fixations_are_refused(
    results: Path, header: str, row: str, more: list[str], cause: str
) -> None:
    write("p.csv", "\n".join([header, *(f"{time},{row}" for time in range(10))]))
    assert cause in refusal("correlate", results, "--human", "p.csv", *more)
