"""The graded listener's responses and figures: of words, and with no knowledge of length."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import percept, run, table, write
from scipy.special import softmax
from scipy.stats import entropy
from test_cohort import trace
from test_listener import synthetic_lexicon

CRITERION = 0.7
ANIMALS = """word,phones,frequency
hen,HH EH N,10
hog,HH AO G,10
sheep,SH IY P,10
rabbit,R AE B AH T,10
badger,B AE JH ER,10
dolphin,D AA L F AH N,10
antelope,AE N T AH L OW P,10
crocodile,K R AA K AH D AY L,10
"""


def animals(more: str = "") -> dict[str, object]:
    write("words.csv", ANIMALS + more)
    settings = {"model": "cohort", "lexicon": "words.csv", "word_ranking": "lexicon"}
    return settings | {"decoder": "softmax", "phone_features": "arpabet", "test_tokens": 50}


def with_variants() -> dict[str, object]:
    """w0 to w4 each have another pronunciation or two, so rare that other ranks hold them."""
    settings = synthetic_lexicon() | {"phone_features": "arpabet"}
    words = pd.read_csv("words.csv")
    words.loc[54:, "word"] = ["w0", "w1", "w2", "w3", "w4", "W0"]
    words.to_csv("words.csv", index=False)
    return settings


def time_over_criterion(course: np.ndarray) -> float:
    under = np.flatnonzero(course < CRITERION)[-1]
    if under + 1 == len(course):
        return np.nan
    return float(under + (CRITERION - course[under]) / np.diff(course)[under])


@pytest.mark.parametrize("ranks", [1, 2, 3, 4])
def test_probabilities_and_responses_follow_from_the_saved_model(ranks: int) -> None:
    settings = with_variants()
    lexicon = pd.read_csv("words.csv")
    stimuli = [*lexicon.phones[:6], lexicon.phones[55], "B+P AE T", "S M IY K UW", "K+G+T IY"]
    spoken = [*lexicon.word[:6], "w1", "w7", "w8", "w9"]
    pd.DataFrame({"word": spoken, "phones": stimuli, "rival": "w0"}).to_csv("t.csv", index=False)
    settings |= {"trials": "t.csv", "trial_roles": ["rival"], "frequency_weight": 0.5}
    settings |= {"response_criterion": CRITERION, "store_scores": "yes", "training_tokens": 256}
    results = run(settings, "--save-model", "model.nc", ranks=ranks)
    model, traced = xr.load_dataset("model.nc"), trace(stimuli)
    trials, steps, finals = (table("export", "out.nc", t) for t in ("trials", "steps", "scores"))
    counts = lexicon.set_index("phones").frequency[model.pronunciation.values].values
    np.testing.assert_allclose(model.word_log_prior, np.log(counts / counts.sum()))
    priors, spellings = 0.5 * model.word_log_prior.values, model.word.str.lower().values

    def of_words(scores: np.ndarray) -> pd.DataFrame:
        chances = pd.DataFrame(softmax(scores + priors, axis=1).T)
        return chances.groupby(spellings, sort=False).sum().T

    all_scores = traced.state.values @ model.output_weights.values.T.astype(float)
    all_scores -= model.output_threshold.values
    for t, trial in trials.iterrows():
        rows, final = steps[steps.trial == t + 1], finals[finals.trial == t + 1]
        course = of_words(
            np.vstack([0 * priors, all_scores[traced.sequence == t + 1], final.score])
        )
        expected = [
            course[word][at] for word, at in zip(rows.candidate, rows.position, strict=True)
        ]
        np.testing.assert_allclose(rows.probability, expected, rtol=2e-4)
        last = course.iloc[-1]
        np.testing.assert_allclose(final.probability.dropna(), last, rtol=2e-4)
        bare = of_words(all_scores[traced.sequence == t + 1] - priors).iloc[-1]
        assert trial.entropy == pytest.approx(entropy(course.iloc[-2], base=2), abs=1e-4)
        assert trial.entropy_without_prior == pytest.approx(entropy(bare, base=2), abs=1e-4)
        surprisal = -np.log2(course[last.idxmax()][1:]).sum()
        assert trial.summed_surprisal == pytest.approx(surprisal, abs=1e-3)
        if t < 7 or pd.notna(trial.response):
            assert trial.response == last.idxmax()
            expected_time = time_over_criterion(course[trial.response].values)
            np.testing.assert_allclose(trial.rt, expected_time, atol=1e-3)
    assert trials.rt.notna().sum() >= 5
    assert results.trials_accuracy == pytest.approx(trials.correct.mean())
    assert results.trials_share_without_rt == pytest.approx(trials.rt.isna().mean())
    np.testing.assert_allclose(
        results.recognition_point[:6], trials.rt.where(trials.correct == 1)[:6], atol=1e-3
    )

    chances = of_words(all_scores)
    rows = np.repeat(np.arange(len(all_scores)), traced.cohort_size)
    active = list(zip(rows, spellings[traced.active_word], strict=True))
    assert len(set(active)) == len(active)
    np.testing.assert_allclose(traced.active_probability, chances.stack()[active], rtol=2e-4)
    write("heard.txt", "\n".join(stimuli))
    decoded = table("decode", "model.nc", "--sequences", "heard.txt", "--csv", ranks=ranks)
    assert list(decoded.leader.str.lower()) == list(chances.idxmax(axis=1))
    np.testing.assert_allclose(decoded.probability, chances.max(axis=1), atol=1e-3)
    again = ("decode", "model.nc", "--trials", "t.csv", "--csv")
    saved = table(*again, "--steps", ranks=5 - ranks)
    pd.testing.assert_frame_equal(saved[steps.columns], steps, atol=0, rtol=1e-12)
    saved = table(*again, env={"PERCEPT_KERNELS": "portable"})
    pd.testing.assert_frame_equal(saved[trials.columns], trials, atol=1e-3)


def test_length_does_not_choose_the_word_and_junk_gets_no_response() -> None:
    stimuli = ["AE N T AH L OW P", "AE N T AH L OW", "AE N T AH L OW P AH", "SH " * 7, "B " * 7]
    pd.DataFrame({"word": "antelope", "phones": stimuli}).to_csv("t.csv", index=False)
    settings = animals() | {"trials": "t.csv", "training_tokens": 1000}
    run(settings, "--save-model", "model.nc")
    trials = table("export", "out.nc", "trials").fillna({"response": "", "ideal_response": ""})
    for listener in ("", "ideal_"):
        assert list(trials[f"{listener}response"][:4]) == 3 * ["antelope"] + [""]
        evidence = trials[f"{listener}word_evidence"]
        assert 0 == evidence[0] > evidence[1:3].max() >= evidence[1:3].min() > evidence[3]
    assert trials.rt[3:].isna().all()
    write("heard.txt", "\n".join(stimuli))
    decoded = table("decode", "model.nc", "--sequences", "heard.txt", "--csv").fillna("")
    assert list(decoded.groupby("sequence").response.last()) == list(trials.response)


def test_noise_and_lesions_do_not_make_words_junk() -> None:
    settings = animals() | {"train_noise": 0.1, "training_tokens": 1000, "trials": "t.csv"}
    write("t.csv", "word\n" + "antelope\ncrocodile\nrabbit\n" * 10)
    results = run(settings | {"vary": {"test_noise": [0, 0.1], "lesion": [0, 0.1]}}).isel(run=0)
    assert (results.trial_response != "").mean() > 0.9
    for name in ("identification_accuracy", "changed_identification_accuracy", "trials_accuracy"):
        assert results[f"ideal_{name}"].sel(test_noise=0).notnull().all()
        assert results[f"ideal_{name}"].sel(test_noise=0.1).isnull().all()
    trials = table("export", "out.nc", "trials")
    assert list(trials.ideal_correct.isna()) == list(trials.test_noise > 0)


def test_intact_tokens_do_not_pass_for_misheard_ones() -> None:
    """With one phone a word, each substitution makes another word."""
    write("words.csv", "word,phones\nsh,SH\nmm,M\nah,AA\n")
    settings = {"model": "cohort", "lexicon": "words.csv", "word_ranking": "none"}
    settings |= {"decoder": "softmax", "field_size": 8, "training_tokens": 2000}
    results = run(settings | {"confusion_rate": 0.2, "deletion_rate": 0, "insertion_rate": 0})
    changed = float(results.changed_identification_tokens / results.identification_tokens)
    assert changed == pytest.approx(0.2, abs=0.015)
    for listener in ("", "ideal_"):
        assert results[f"{listener}changed_identification_accuracy"] == 0
        assert results[f"{listener}identification_accuracy"] == pytest.approx(1 - changed)


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_summary_shows_what_the_prior_costs(ranks: int) -> None:
    """One word is drowned by a neighbour, and a blend leaves two others in doubt."""
    write("t.csv", "word,phones\nhem,\nbadger,\nhog,\nhog,HH AO G+D\n,SH SH\n")
    settings = animals("hem,HH EH M,0.01\nhod,HH AO D,10\n") | {"trials": "t.csv"}
    run(settings | {"training_tokens": 1000}, ranks=ranks)
    summary = table("summary", "out.nc", "--csv").iloc[0]
    trials = table("export", "out.nc", "trials")[:4]
    points = table("export", "out.nc", "recognition_point").set_index("word").recognition_point
    assert trials.response[0] == "hen"
    assert summary.clean_identification_accuracy == 1
    assert summary.clean_accuracy_with_prior < 1
    assert np.isnan(points.hem)
    assert summary.trials_accuracy == trials.correct.mean() < 1
    assert summary.trials_share_without_rt == trials.rt.isna().mean() > 0


def test_a_dead_model_is_at_chance_and_recognises_nothing() -> None:
    write("t.csv", "word\nhen\nhog\nsheep\nrabbit\n")
    results = run(animals() | {"softmax_rate": 0, "training_tokens": 8, "trials": "t.csv"})
    assert results.identification_accuracy == results.clean_identification_accuracy == 1 / 8
    assert float(results.changed_identification_accuracy) == pytest.approx(1 / 8, abs=0.06)
    assert results.clean_accuracy_with_prior == 1 / 8
    assert results.trials_accuracy <= 1 / 4
    assert results.clean_share_without_rt == results.trials_share_without_rt == 1
    np.testing.assert_allclose(results.trial_entropy, 3)
    assert "most clean words are named wrongly" in percept("summary", "out.nc").stderr


PRONUNCIATIONS = "two,T UW\ntoo,T UW\nthe,DH AH\nthe,DH IY\nThe,DH AH\nthee,DH IY\ncat,K AE T\n"


@pytest.mark.parametrize(
    ("counts", "settings", "shares"),
    [
        # A ranking counts spellings.
        (None, {"word_ranking": "counts.csv"}, [5, 4, 3, 2]),
        # So does a lexicon that repeats a number, unless it is said to give parts.
        ([3, 2, 6, 6, 6, 1, 2], {}, [5, 4, 3, 2]),
        ([3, 2, 6, 6, 6, 1, 2], {"repeated_words": "add"}, [5, 12, 7, 2]),
        ([3, 2, 5, 2, 1, 1, 2], {}, [5, 6, 3, 2]),
    ],
)
def test_counts_are_divided_among_pronunciations_and_added_over_homophones(
    counts: list[int] | None, settings: dict[str, object], shares: list[int]
) -> None:
    rows = zip(PRONUNCIATIONS.splitlines(), counts or [1] * 7, strict=True)
    write("words.csv", "word,phones,frequency\n" + "".join(f"{r},{100 * c}\n" for r, c in rows))
    write("counts.csv", "word,frequency\ntwo,300\ntoo,200\nthe,600\nthee,100\ncat,200\n")
    write("t.csv", "word\ntoo\nthe\nthee\ncat\n")
    study = {"model": "cohort", "lexicon": "words.csv", "word_ranking": "lexicon", "field_size": 8}
    results = run(study | {"trials": "t.csv"} | settings, "--save-model", "model.nc", ranks=2)
    model = xr.load_dataset("model.nc").swap_dims(word="pronunciation")
    priors = model.word_log_prior.sel(pronunciation=["T UW", "DH AH", "DH IY", "K AE T"])
    two, the, thee, cat = expected = np.array(shares) / sum(shares)
    np.testing.assert_allclose(np.exp(priors), expected)
    np.testing.assert_allclose(np.exp(results.trial_log_prior), [two, the + thee, thee, cat], 1e-6)


def test_a_word_does_not_compete_with_itself() -> None:
    """If it did, it would have no time before its fifth phone."""
    write("t.csv", "word,phones\nzebra,Z IY B R AH\nzebra,Z IY B R AA\n")
    settings = animals("zebra,Z IY B R AH,10\nzebra,Z IY B R AA,10\n")
    results = run(settings | {"trials": "t.csv", "training_tokens": 400}, ranks=2)
    assert (results.trial_rt < 1).all()
    assert (results.trial_ideal_rt < 1).all()
    assert (results.recognition_point[results.word == "zebra"] < 1).all()


def test_a_rare_word_is_no_slower_in_a_smaller_lexicon() -> None:
    """Its score must outgrow its prior, which takes enough training however few the words."""
    random = np.random.default_rng(0)
    phones = sorted(
        {phone for row in ANIMALS.split("\n")[1:-1] for phone in row.split(",")[1].split()}
    )
    forms = dict.fromkeys(
        " ".join(random.choice(phones, random.integers(3, 7))) for _ in range(900)
    )
    common = "".join(f"w{i},{form},{2e6 // (i + 1)}\n" for i, form in enumerate(forms))
    write("t.csv", "word\nrabbit\nbadger\ndolphin\nantelope\ncrocodile\n")
    settings = animals(common) | {"trials": "t.csv", "test_tokens": 1, "word_results": "no"}
    run(settings | {"vary": {"lexicon_size": [200, 800]}})
    times = table("export", "out.nc", "trials").groupby("lexicon_size").rt
    assert (times.count() == 5).all()
    assert times.mean()[200] < times.mean()[800] + 0.3
