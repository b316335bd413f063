"""Fitting scores to what people answered. The people are synthetic."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import netCDF4
import numpy as np
import pandas as pd
import pytest
from driver import TINY_LETTERS, percept, refusal, run, table, write
from responses_reference import Answers, draw_counts, edit_distance, listener_terms
from test_listener import synthetic_lexicon
from test_report import report

PREDICTORS = ["baseline", "model", "ideal", "baseline+model", "baseline+ideal"]
NULLS = ["uniform", "shuffled", "baseline+shuffled"]
RUNS, WORDS = 2, 50


@dataclass
class Study:
    """The terms are items x pronunciations."""

    path: Path
    lexicon: pd.DataFrame  # a row for each spelling and pronunciation
    forms: list[str]
    trials: pd.DataFrame
    baseline: list[np.ndarray]
    model: list[np.ndarray]
    ideal: list[np.ndarray]

    def named(self, words: pd.Series) -> np.ndarray:
        forms_of = self.lexicon.groupby("word").phones.agg(list)
        return np.array([np.isin(self.forms, forms_of[word]) for word in words])

    def clusters(self) -> np.ndarray:
        return self.lexicon.groupby("word").phones.min()[self.trials.word].values

    def people(self, signal: float, seed: int = 0, listeners: int = 15) -> pd.DataFrame:
        """Who go by the baseline, and by `signal` times the model's standard scores."""
        random, (spoken, distance, frequency) = np.random.default_rng(seed), self.baseline
        utilities = (
            spoken - distance + 0.3 * frequency + signal * self.model[0] / self.model[0].std()
        )
        counts = draw_counts(utilities, listeners, random)
        items, options = np.nonzero(counts)
        spelling = self.lexicon.groupby("phones").word.last()[self.forms].values
        return pd.DataFrame(
            {
                "item": self.trials.item.values[items],
                "response": spelling[options],
                "count": counts[items, options],
            }
        )

    def answers(self, people: pd.DataFrame, wrong_only: bool = False) -> Answers:
        item = pd.Index(self.trials.item).get_indexer(people.item)
        named, spoken = self.named(people.response), self.baseline[0][item] > 0
        kept = ~(named & spoken).any(axis=1) | (not wrong_only)
        offered = ~spoken if wrong_only else np.ones_like(spoken)
        columns = item, people["count"].values, self.clusters()[item], named, offered
        return Answers(*(column[kept] for column in columns))


@pytest.fixture(scope="module")
def study(tmp_path_factory: pytest.TempPathFactory) -> Study:
    """Two runs on 50 words, of which ten are two items each. "same" is a homophone of w3. w4 has a
    second pronunciation of its own, and w6 one that it shares with w48."""
    folder = tmp_path_factory.mktemp("responses")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        settings = synthetic_lexicon(WORDS) | {"runs": RUNS, "test_tokens": 1}
        words = pd.read_csv("words.csv")
        second = " ".join([words.phones[4], words.phones[5]])
        more = [["same", words.phones[3], 1], ["w4", second, 200], ["w6", words.phones[48], 1]]
        lexicon = pd.concat([words, pd.DataFrame(more, columns=words.columns)])
        lexicon.to_csv("words.csv", index=False)
        trials = pd.concat([words[:45], words[:10]], ignore_index=True)[["word", "phones"]]
        trials["item"] = [f"t{i}" for i in range(len(trials))]
        trials["near"], trials["far"] = np.roll(trials.word, 1), np.roll(trials.word, 20)
        trials.to_csv("t.csv", index=False)
        settings |= {"trials": "t.csv", "trial_roles": ["near", "far"]}
        run(settings, output="roles.nc")
        out = run(settings | {"store_scores": "yes"})
    # No word is impossible for the ideal listener, so the unlikeliest are made so.
    with netCDF4.Dataset(folder / "out.nc", "a") as stored:
        ideal = out.score_ideal.values
        stored["score_ideal"][:] = np.where(ideal < np.quantile(ideal, 0.3), -np.inf, ideal)
    forms = list(out.scored_pronunciation.values[: WORDS + 1])
    spoken = np.equal.outer(trials.phones.values, np.array(forms, object))
    spoken[trials.word == "w4", forms.index(second)] = True
    distance = [[edit_distance(a.split(), b.split()) for b in forms] for a in trials.phones]
    frequency = np.tile(out.scored_log_prior.values[: len(forms)], (len(trials), 1))
    scores = table("export", folder / "out.nc", "scores")
    scores["form"] = out.scored_pronunciation.values[
        out.score_word + scores.run.values * len(forms)
    ]
    model, ideal = (
        listener_terms(
            scores.pivot(index=["run", "trial"], columns="form", values=name)[forms].values.reshape(
                RUNS, len(trials), len(forms)
            )
        )
        for name in ("score", "ideal_score")
    )
    baseline = [spoken * 1.0, np.array(distance), frequency]
    return Study(folder / "out.nc", lexicon, forms, trials, baseline, model, ideal)


def fit(results: Path, people: pd.DataFrame, *options: str, **how: object) -> pd.DataFrame:
    people.to_csv("people.csv", index=False)
    fits = table("correlate", results, "--human", "people.csv", "--csv", *options, **how)
    return fits.set_index(["responses", "predictor"])


def check_row(row: pd.Series, answers: Answers, expected: pd.DataFrame) -> None:
    assert row.n == answers.count.sum()
    for column in ("bits", "top_1", "top_10"):
        assert row[column] == pytest.approx(answers.mean(expected[column])[0], abs=2e-3), column
    assert interval(row, "bits") == pytest.approx(answers.interval(expected.bits), abs=2e-3)


def interval(row: pd.Series, column: str) -> list[float]:
    return list(row[[column, f"{column}_low", f"{column}_high"]])


@pytest.mark.sanitized
@pytest.mark.parametrize("which", ["all", "wrong"])
def test_open_responses_agree_with_scipy(study: Study, which: str) -> None:
    people = study.people(signal=0.7)
    assert {"same", "w4", "w6"} <= set(people.response)
    assert study.ideal[1].any(), "the ideal listener must rule some words out"
    fits, answers = fit(study.path, people).loc[which], study.answers(people, which == "wrong")
    assert list(fits.index) == PREDICTORS + NULLS
    baseline = answers.fit(study.baseline)
    check_row(fits.loc["baseline"], answers, baseline)
    for name, terms, added in [("model", study.model, 1), ("ideal", study.ideal, 2)]:
        alone, both = answers.fit(terms), answers.fit(study.baseline + terms)
        check_row(fits.loc[name], answers, alone)
        check_row(fits.loc[f"baseline+{name}"], answers, both)
        gain = answers.interval(baseline.bits - alone.bits)
        assert interval(fits.loc[name], "gain") == pytest.approx(gain, abs=2e-3)
        gain = answers.nested_gain(baseline, both, added)
        assert interval(fits.loc[f"baseline+{name}"], "gain") == pytest.approx(gain, abs=1e-3)
    chance = -np.log2(answers.named.sum(axis=1) / answers.offered.sum(axis=1))
    assert fits.bits["uniform"] == pytest.approx(answers.mean(chance)[0], abs=1e-5)
    assert fits.gain_low["baseline+model"] > 0
    assert fits.gain["baseline+model"] > fits.gain["baseline+shuffled"]


def test_a_homophone_is_right_and_another_pronunciations_homophone_is_wrong(study: Study) -> None:
    rows = [
        ("t3", "SAME.", 1),
        ("t6", "w6", 2),
        ("t6", "w48", 4),
        ("t4", "w4", 8),
        ("t4", "w0", 16),
    ]
    fits = fit(study.path, pd.DataFrame(rows, columns=["item", "response", "count"]))
    assert (fits.n["all", "baseline"], fits.n["wrong", "baseline"]) == (31, 20)
    assert np.isfinite(fits.bits).all()


def test_trials_in_any_order_and_kernel_set_give_what_counts_give(study: Study) -> None:
    people = study.people(signal=0.7)
    trials = people.loc[people.index.repeat(people["count"])].sample(frac=1, random_state=1)
    trials = pd.DataFrame({"Stimulus": trials.item.str.upper(), "Answer": trials.response})
    counted = fit(study.path, people)
    pd.testing.assert_frame_equal(fit(study.path, trials), counted, atol=1e-4)
    portable = fit(study.path, people, env={"PERCEPT_KERNELS": "portable"})
    pd.testing.assert_frame_equal(portable, counted, check_exact=True)


def test_covariates_scale_the_baseline_and_participants_widen_intervals(study: Study) -> None:
    people = pd.concat(
        study.people(signal=who / 4, seed=who, listeners=1).assign(subject=who, snr=who % 3)
        for who in range(8)
    )
    fits, answers = fit(study.path, people, "--covariate", "snr").loc["all"], study.answers(people)
    snr = (people.snr.values - people.snr.mean()) / people.snr.std(ddof=0)
    scales = [np.ones(len(snr))] * 3 + [snr] * 3 + [np.ones(len(snr))]
    both = answers.fit([*study.baseline, *study.baseline, study.model[0]], scales)
    expected = answers.interval(both.bits, people.subject.values)
    assert interval(fits.loc["baseline+model"], "bits") == pytest.approx(expected, abs=2e-3)
    assert expected[2] > answers.interval(both.bits)[2]


def test_without_signal_a_gains_interval_covers_zero(study: Study) -> None:
    sets = 200
    people = pd.concat(study.people(0, seed).assign(lab=seed) for seed in range(sets))
    fits = fit(study.path, people, "--group-column", "lab")
    alone = fit(study.path, people.query("lab == 7"))
    np.testing.assert_allclose(fits.query("lab == 7").gain, alone.gain, atol=1e-5)
    nested = fits.query("predictor.str.startswith('baseline+')", engine="python")
    assert (nested.gain_high >= 0).all()
    missed = (nested.gain_low > 0).groupby(["responses", "predictor"]).mean()
    assert len(missed) == 6
    assert missed.max() <= 0.05 + 3 * np.sqrt(0.05 * 0.95 / sets)
    assert missed.mean() > 0.005, "the intervals are far too wide"


def test_the_report_has_the_fit(study: Study) -> None:
    people = pd.DataFrame({"item": study.trials.item, "response": study.trials.word.values[::-1]})
    fits = fit(study.path, people)
    page = report(study.path, "--human", "people.csv")
    assert "Gain in bits" in page
    assert page.split("<h3")[1].startswith(' id="1-response-gain"')
    assert f"The {fits.n['all', 'baseline']:,} responses of people" in page
    assert f"{fits.bits['all', 'baseline']:.1f}" in page


def test_a_dead_model_gains_nothing(study: Study) -> None:
    with netCDF4.Dataset(shutil.copy(study.path, "dead.nc"), "a") as dead:
        dead["score_final"][:] = -3.7
    fits = fit(Path("dead.nc"), study.people(signal=0.7))
    for which in ("all", "wrong"):
        assert interval(fits.loc[which, "baseline+model"], "gain") == [0, 0, 0]
        for column in ("bits", "top_1", "top_10"):
            assert fits[column][which, "model"] == fits[column][which, "uniform"]
    assert fits.top_10["all", "model"] == pytest.approx(10 / len(study.forms))


def test_what_cannot_be_fitted_is_counted(study: Study) -> None:
    people = study.people(signal=0)
    rows = [("t1", "zebra", 3), ("t2", "null", 1), ("t1", "", 5), ("t999", "w1", 7), ("t1", "x", 0)]
    fits = fit(study.path, pd.concat([pd.DataFrame(rows, columns=people.columns), people]))
    assert (fits.n["all", "model"], fits.left_out["all", "model"]) == (people["count"].sum(), 16)
    notes = percept("correlate", study.path, "--human", "people.csv").stderr
    assert "4 are not among what the model learnt, such as 'zebra' on line 2" in notes
    assert "7 are to items without a trial, such as 't999' on line 5" in notes
    assert "5 are blank" in notes


def test_a_choice_among_roles_needs_only_the_steps(study: Study) -> None:
    roles, results = ["target", "near", "far"], study.path.with_name("roles.nc")
    words = study.trials[["word", "near", "far"]].values
    steps = table("export", results, "steps").groupby(["run", "trial", "role"]).last()
    scores = steps.score.unstack()[roles].values.reshape(RUNS, -1, 3).mean(axis=0)
    counts = draw_counts(0.1 * scores + [0, 1, 0], 20, np.random.default_rng(1))
    items, options = np.nonzero(counts)
    people = pd.DataFrame(
        {"item": study.trials.item.values[items], "count": counts[items, options]}
    )
    people["response"] = words[items, options]
    nearest = np.array(
        [
            np.where(study.named(row), distances, np.inf).argmin(axis=1)
            for row, distances in zip(words, study.baseline[1], strict=True)
        ]
    )
    baseline = [np.take_along_axis(term, nearest, axis=1) for term in study.baseline[1:]]
    baseline += [np.tile(marks, (len(words), 1)) for marks in np.eye(3)]
    named = np.eye(3, dtype=bool)[options]
    clusters = study.clusters()[items]
    answers = Answers(items, people["count"].values, clusters, named, np.ones_like(named))
    fits = fit(results, people.replace({"response": {"w3": "same"}}))
    check_row(fits.loc["all", "baseline+model"], answers, answers.fit([*baseline, scores]))
    assert fits.bits["all", "uniform"] == pytest.approx(np.log2(3))
    assert fits.bits["wrong", "uniform"] == pytest.approx(1)
    by_role = people.assign(response=np.array(["Target", "rhyme", "far"])[options])
    pd.testing.assert_frame_equal(fit(results, by_role, "--role", "near=rhyme"), fits)
    message = refusal("correlate", results, "--human", "people.csv")
    assert "'rhyme' is none of the words" in message
    assert "store_scores: yes" in message


def test_files_are_pooled_unless_their_words_differ(study: Study) -> None:
    settings = {"model": "cohort", "field_size": 16, "store_scores": "yes"}
    settings |= {"lexicon": str(study.path.with_name("words.csv")), "trials": "t.csv"}
    study.trials.to_csv("t.csv", index=False)
    for seed in (1, 2):
        run(settings | {"seed": seed}, output=f"{seed}.nc")
    fits = fit(Path("1.nc"), study.people(signal=0), "2.nc").loc["all"]
    assert set(fits.runs) == {2}
    assert "ideal" not in fits.index, "an exact decoder has no ideal listener"
    assert fits.bits["model"] < fits.bits["uniform"]
    run(settings | {"runs": 2, "lexicon_size": 30})
    assert "learnt different words" in refusal("correlate", "out.nc", "--human", "people.csv")


def test_letters_are_fitted_to_their_drives() -> None:
    letters = list(TINY_LETTERS["alphabet"])
    out = run(TINY_LETTERS | {"store_activations": "yes"})
    drives = pd.DataFrame(out.output_drives.values.reshape(-1, len(letters)))
    drives = drives.groupby(out.trial_item.values).mean().values
    counts = draw_counts(2 * drives, 200, np.random.default_rng(1))
    items, options = np.nonzero(counts)
    names = np.char.lower(letters)
    people = {"letter": names[items], "response": names[options], "count": counts[items, options]}
    named = np.eye(len(letters), dtype=bool)[options]
    answers = Answers(items, people["count"], items, named, np.ones_like(named))
    frequency = np.tile(np.log(out.letter_frequency.values[0]), (len(letters), 1))
    fits = fit(Path("out.nc"), pd.DataFrame(people)).loc["all"]
    assert "ideal" not in fits.index
    check_row(fits.loc["baseline"], answers, answers.fit([np.eye(len(letters)), frequency]))
    check_row(fits.loc["model"], answers, answers.fit([drives]))
    assert f"{fits.bits['model']:.3f}" in report("out.nc", "--human", "people.csv")
    run(TINY_LETTERS | {"trial_results": "yes", "runs": 1})
    assert "store_activations: yes" in refusal("correlate", "out.nc", "--human", "people.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("item,response,count\nt1,w1,3\nt2,w1,0.25\n", "people.csv:3: a count must be a whole"),
        ("item,response,count\nt1,w1,-1\n", "people.csv:2: a count must be a whole"),
        ("item,response,count\nt1,w1,2\nt1,w2,\n", "people.csv:3: a count must be a whole"),
        ("item,response,n\nt1,w1,3\n", "--count-column n, or --count-column none"),
        ("item,response,count\nt1,w1,0\n", "no row is left"),
        ("item,response\nx,w1\ny,w2\n", "none of its items, such as 'x' on line 2"),
        ("item,response\nt1,1\nt2,2\n", "2 are not among what the model learnt"),
    ],
)
def test_a_bad_table_is_refused(study: Study, text: str, cause: str) -> None:
    people = write("people.csv", text)
    assert cause in refusal("correlate", study.path, "--human", people, "--table", "responses")
