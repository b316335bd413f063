"""One fit to people's times for letters, words and trials, against NumPy. The people are synthetic,
except for MEGALEX's."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driver import SMALL_LETTERS, percept, real_data, refusal, run, table, write
from scipy import stats
from test_correlate import LOG_FREQUENCY, close, residual
from test_listener import synthetic_lexicon
from test_listener_fits import held_out_errors

from percept import report

TRIAL_MEASURES = ["rt", "entropy", "word_evidence", "entropy_without_prior", "summed_surprisal"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """letters.nc; words.nc, which has no trials; and trials.nc, which has each word twice."""
    folder = tmp_path_factory.mktemp("fits")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        run(SMALL_LETTERS | {"presentations": 20000, "test_pixel_noise": 0.1}, output="letters.nc")
        settings = synthetic_lexicon() | {"runs": 2, "test_tokens": 1}
        run(settings | {"seed": 2}, output="words.nc")
        pd.concat([pd.read_csv("words.csv")[["word"]]] * 2).to_csv("t.csv", index=False)
        run(settings | {"trials": "t.csv"}, output="trials.nc")
    return folder


def trial_means(results: Path | str) -> pd.DataFrame:
    trials = table("export", results, "trials")
    trials["rt"] = trials.rt.fillna(trials.phone_count + 1)
    return trials.groupby("item")[[*TRIAL_MEASURES, "phone_count", "log_prior"]].mean()


def items_of(folder: Path, kind: str) -> tuple[pd.DataFrame, list[str]]:
    """The model's predictor as `model`, beside the columns of the default baseline."""
    if kind == "letters":
        means = table("export", folder / "letters.nc", "rt").groupby("letter").rt.mean()
        return pd.DataFrame({"model": means, "frequency": LOG_FREQUENCY}), ["frequency"]
    if kind == "trials":
        items = trial_means(folder / "trials.nc").rename(columns={"rt": "model"})
        return items, ["phone_count", "log_prior"]
    columns = {"model": "uniqueness_point", "length": "word_length", "count": "word_frequency"}
    items = pd.DataFrame(
        {
            name: table("export", folder / "words.nc", output).groupby("word")[output].mean()
            for name, output in columns.items()
        }
    )
    return items.assign(frequency=np.log1p(items["count"])), ["length", "frequency"]


def fits(folder: Path, kind: str, *options: object) -> pd.DataFrame:
    rows = table("correlate", folder / f"{kind}.nc", "--human", "people.csv", "--csv", *options)
    return rows if kind == "letters" else rows.query("predictor in ['rt', 'uniqueness_point']")


def gain(items: pd.DataFrame, baseline: list[str], added: list[str]) -> float:
    items = items.dropna(subset=["time", *baseline, *added])
    saved = held_out_errors(items, baseline) - held_out_errors(items, baseline + added)
    return saved.mean() / items.time.var(ddof=0)


def partial(items: pd.DataFrame, baseline: list[str]) -> float:
    items = items.dropna(subset=["time", "model", *baseline])
    controls = items[baseline].values.T
    left = [residual(items[name].values, *controls) for name in ("model", "time")]
    return stats.pearsonr(*left)[0]


@pytest.mark.parametrize("kind", ["letters", "words", "trials"])
def test_covariates_and_groups(folder: Path, kind: str) -> None:
    items, baseline = items_of(folder, kind)
    random, groups = np.random.default_rng(1), {}
    for group, weight in {"young": 60, "old": 0}.items():
        rows = items.assign(duration=random.normal(500, 80, len(items)))
        rows["voice"] = random.choice(["low", "mid", "high"], len(rows))
        rows["time"] = (
            rows.duration + 30 * (rows.voice == "low") + random.normal(300, 20, len(rows))
        )
        rows["time"] += weight * stats.zscore(rows.model.fillna(rows.model.mean()))
        rows.iloc[3, rows.columns.get_loc("duration")] = np.nan
        groups[group] = rows
    people = pd.concat(groups, names=["age", "item"])[["time", "duration", "voice"]]
    people.rename(columns={"time": "rt"}).to_csv("people.csv")
    options = ["--group-column", "age", "--covariate", "duration", "--covariate", "voice"]
    found = fits(folder, kind, *options).set_index("age")
    for group, rows in groups.items():
        rows = rows.assign(low=rows.voice == "low", mid=rows.voice == "mid").astype(
            {"low": float, "mid": float}
        )
        controls = [*baseline, "duration", "low", "mid"]
        assert found.gain[group] == close(gain(rows, controls, ["model"]))
        assert found.partial_correlation[group] == close(partial(rows, controls))
        assert found.controls[group].endswith("duration and voice")
    assert found.gain_low.young > 0 and found.gain.young > found.null_gain_high.young
    assert (found.gain_high > 0).all() and found.gain.old < found.gain_low.young


@pytest.mark.parametrize("kind", ["letters", "words", "trials"])
def test_delayed_naming_and_participants(folder: Path, kind: str) -> None:
    items, baseline = items_of(folder, kind)
    random = np.random.default_rng(2)
    speech = random.normal(400, 50, len(items))
    signal = stats.zscore(items.model.fillna(items.model.mean()))
    people = pd.concat(
        {
            f"p{number}": pd.DataFrame(
                {
                    "delayed": speech + random.normal(0, 5, len(items)),
                    "immediate": speech + random.normal(20, 15) * signal + random.normal(200, 9),
                }
            )
            for number in range(8)
        },
        names=["subject", "item"],
    )
    people.to_csv("people.csv")

    def correlations(rows: pd.DataFrame) -> np.ndarray:
        means = rows.groupby("item").mean()
        both = items.assign(time=residual(means.immediate.values, means.delayed.values))
        return np.array([partial(both, []), partial(both, baseline)])

    row, whole = fits(folder, kind).iloc[0], correlations(people)
    assert [row.human_correlation, row.partial_correlation] == close(list(whole))
    without = np.array([correlations(people.drop(f"p{number}")) for number in range(8)])
    reach = stats.t.ppf(0.975, 7) * without.std(0) * np.sqrt(7) / (1 - whole**2)
    lows = [row.human_by_participant_low, row.partial_by_participant_low]
    assert (row.participants, lows) == (8, close(list(np.tanh(np.arctanh(whole) - reach))))


def test_participants_who_disagree_leave_the_gain_in_doubt(folder: Path) -> None:
    items, random = trial_means(folder / "trials.nc"), np.random.default_rng(3)
    slopes = {"a": 60, "b": -50, "c": 40, "d": -30, "e": 10}
    people = {
        name: 900 + slope * stats.zscore(items.rt) + random.normal(0, 9, len(items))
        for name, slope in slopes.items()
    }
    pd.concat(people, names=["subject", "item"]).to_csv("people.csv")
    assert fits(folder, "trials").gain_low.item() <= 0
    assert fits(folder, "trials", "--participant-column", "none").gain_low.item() > 0


@pytest.mark.parametrize("kind", ["words", "trials"])
def test_a_centred_frequency_loses_no_items(folder: Path, kind: str) -> None:
    items, baseline = items_of(folder, kind)
    random = np.random.default_rng(4)
    items = items.assign(time=random.normal(900, 50, 60), frequency=random.normal(0, 2, 60))
    items[["time", "frequency"]].rename_axis("word").to_csv("people.csv")
    row = fits(folder, kind).iloc[0]
    assert row.n == 60
    assert row.partial_correlation == close(partial(items, [baseline[0], "frequency"]))


def test_the_order_of_the_files_does_not_choose_the_analysis(folder: Path) -> None:
    write("people.csv", "word,rt\n" + "".join(f"w{i},{500 + 7 * i % 31}\n" for i in range(20)))
    files = [folder / "words.nc", folder / "trials.nc"]
    for order in (files, files[::-1]):
        command = ["correlate", *order, "--human", "people.csv"]
        assert "words.nc has none; --table predictors" in refusal(*command)
        assert set(table(*command, "--table", "predictors", "--csv").matched_words) == {20}


def test_any_result_of_the_trials_is_a_measure(folder: Path) -> None:
    items = trial_means(folder / "trials.nc").assign(time=np.arange(60) % 17 + 500.0)
    items.time.rename("rt").to_csv("people.csv")
    command = ["correlate", folder / "trials.nc", "--measure", "entropy", "--csv"]
    found = table(*command, "--human", "people.csv").set_index("predictor")
    assert found.human_correlation["entropy"] == close(items.entropy.corr(items.time))
    runs = table("export", folder / "trials.nc", "trials").pivot_table("entropy", "item", "run")
    assert table(*command).internal_correlation.item() == close(runs[0].corr(runs[1]))


def test_each_letters_accuracy_against_peoples(folder: Path) -> None:
    counts = {
        name: table("export", folder / "letters.nc", name).groupby("letter")[name].sum()
        for name in ("test_count", "error_count", "silent_count")
    }
    model = 1 - (counts["error_count"] + counts["silent_count"]) / counts["test_count"]
    random = np.random.default_rng(5)
    people = pd.DataFrame({"letter": np.repeat(model.index, 30), "rt": random.normal(600, 50, 780)})
    people["correct"] = random.random(780) < np.repeat(0.2 + 0.6 * model.values, 30)
    people.to_csv("people.csv", index=False)
    shares = people.groupby("letter").correct.mean()
    found = fits(folder, "letters", "--measure", "accuracy")
    assert found.human_correlation.item() == close(model.corr(shares))
    times = people[people.correct].groupby("letter").rt.mean()
    found = fits(folder, "letters", "--measure", "accuracy", "--time-column", "rt")
    assert found.human_correlation.item() == close(model.corr(times))


def people_means(folder: Path, *options: object) -> dict[str, float]:
    command = ["correlate", folder / "words.nc", "--human", "people.csv", "--table", "matched"]
    return table(*command, "--csv", *options).set_index("word").human.to_dict()


def test_a_report_with_a_row_for_each_fixation_counts_each_trial_once(folder: Path) -> None:
    trials = [("s1", "w0", 500), ("s1", "w1", 750), ("s1", "w0", 2500), ("s2", "w0", 700)]
    rows = [f"{s},{at},{word},{rt}" for s, word, rt in trials for at in range(0, rt, 250)]
    write("people.csv", "\n".join(["RECORDING_SESSION_LABEL,CURRENT_FIX_START,Word,RT", *rows]))
    assert people_means(folder, "--timeout", "none") == {"w0": 1100, "w1": 750}
    write("people.csv", "\n".join(["subject,start,word,rt", *rows]))
    assert "--trial-column" in refusal("correlate", folder / "words.nc", "--human", "people.csv")


@pytest.mark.parametrize("timeout", [9999, 3000, 1200, 999])
def test_a_timeout_that_recurs_is_asked_about(folder: Path, timeout: int) -> None:
    random = np.random.default_rng(6)
    people = pd.DataFrame({"word": [f"w{i % 20}" for i in range(400)]})
    people["rt"] = np.round(400 + 800 * random.beta(3, 6, 400))
    people.to_csv("people.csv", index=False)
    assert people_means(folder) == close(people.groupby("word").rt.mean().to_dict())
    people.loc[::31, "rt"] = timeout
    people.to_csv("people.csv", index=False)
    message = refusal("correlate", folder / "words.nc", "--human", "people.csv")
    assert f"people.csv:2: the time {timeout} is in 13 of the rows" in message
    kept = people[people.rt != timeout].groupby("word").rt.mean()
    assert people_means(folder, "--timeout", timeout) == close(kept.to_dict())
    assert people_means(folder, "--timeout", "none")["w0"] == close(people.rt[::20].mean())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--covariate", "length"], "no column 'length' for --covariate"),
        (["--covariate", "rt"], "is the column of the items or of their times"),
        (["--covariate", "note"], "the column of --covariate note is empty"),
        (["--covariate", "size"], "people.csv:2: '(1.5)' is not a number"),
        (["--group-column", "note"], "of --group-column is empty"),
        (["--role", "a=b"], "--role needs"),
        (["--human-kind", "ratings"], "must be times, fixations or responses"),
        (["--timeout", "5000"], "no time is 5000"),
    ],
)
def test_options_that_cannot_apply_are_refused(
    folder: Path, options: list[str], cause: str
) -> None:
    write("people.csv", "word,rt,note,size\nw0,500,,(1.5)\nw1,600,,(2)\nw2,550,,3\n")
    assert cause in refusal("correlate", folder / "words.nc", "--human", "people.csv", *options)


def test_megalex_with_duration_as_a_covariate() -> None:
    path = real_data("human/megalex_auditory_half.csv")
    people = pd.read_csv(path, keep_default_na=False).set_index("word")
    entries = Path(real_data("lexicons/french_mfa.dict")).read_text(encoding="utf-8").splitlines()
    forms = {entry.split("\t")[0]: entry.split("\t")[-1] for entry in entries}
    words = [word for word in people.index if word in forms][::12]
    write("words.tsv", "word\tphones\n" + "".join(f"{word}\t{forms[word]}\n" for word in words))
    write("t.csv", "\n".join(["word", *words]))
    settings = {"model": "cohort", "lexicon": "words.tsv", "trials": "t.csv", "field_size": 16}
    settings["word_ranking"] = real_data("frequencies/fr_50k.txt")  # or the two entropies are one
    run(settings | {"decoder": "softmax", "training_tokens": 16, "test_tokens": 1})
    command = ["correlate", "out.nc", "--human", path, "--covariate", "duration"]
    found = table(*command, "--csv").set_index("predictor")
    items = trial_means("out.nc").assign(
        time=people.rt, duration=people.duration, frequency=np.log1p(people.frequency)
    )
    baseline = ["phone_count", "frequency", "duration"]
    assert found.gain["model"] == close(gain(items, baseline, TRIAL_MEASURES))
    unexplained = held_out_errors(items, baseline).mean() / items.time.var(ddof=0)
    assert found.baseline_r2["model"] == close(1 - unexplained)
    assert "the baseline has 'duration'" in percept(*command).stderr


@pytest.mark.parametrize("kind", ["letters", "words", "trials"])
def test_the_report_keeps_the_groups_apart(folder: Path, kind: str) -> None:
    items, random = items_of(folder, kind)[0], np.random.default_rng(7)
    times = {age: pd.Series(random.normal(700, 40, len(items)), items.index) for age in ("a", "b")}
    pd.concat(times, names=["age", "item"]).rename("rt").to_csv("people.csv")
    page = report(folder / f"{kind}.nc", human="people.csv", group_column="age")
    assert set(page["human"].age) == {"a", "b"} and "null_gain" in page["human"]
    drawn = []
    for axes in page["model-human"].axes:
        points = set(np.round(max((line.get_ydata() for line in axes.lines), key=len), 6))
        (age,) = [age for age, group in times.items() if points <= set(group.round(6))]
        drawn.append(age)
    assert set(drawn) == {"a", "b"}


def test_a_group_with_the_name_of_a_factor_keeps_its_own_column() -> None:
    run(SMALL_LETTERS | {"alphabet": "ABCDE", "vary": {"case": ["upper", "lower"]}})
    rows = [f"{case},{letter},{400 + ord(letter)}" for case in "xy" for letter in "ABCDE"]
    write("people.csv", "\n".join(["case,letter,rt", *rows]))
    found = table("correlate", "out.nc", "--human", "people.csv", "--group-column", "case", "--csv")
    assert list(found.case + " " + found.case_given) == ["upper x", "upper y", "lower x", "lower y"]
