"""Testing a trained cohort model: test keys, saved models, noise and the user's trials."""

import re

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import SMALL_COHORT, percept, refusal, run, study, table, write
from test_cohort import trace

WORDS = {"model": "cohort", "lexicon_size": 200, "field_size": 20}
SHARES = ["word_accuracy", "boundary_detection", "false_boundaries", "unsettled_states"]
TRIALS = """Word;Phones;rival;list
kat;;cap;a
cattle;;cat;a
dog;d aa1 g;;b
;D K K;dog;b
bat;P AE T;pat;c
pat;B+P:0.99 AE T;bat;c
"""


@pytest.mark.parametrize("training", [{}, {"train_noise": 0.05, "noise_copies": 3}])
def test_a_level_is_the_same_beside_others_alone_and_saved(training: dict[str, object]) -> None:
    levels = {"threshold": [0, "auto"], "test_noise": [0.05, 0]}
    together = run(WORDS | training | {"vary": levels}, ranks=2)
    run(WORDS | training | {"test_noise": 0.2}, "--save-model", "model.nc", ranks=2)
    for t, n in np.ndindex(2, 2):
        level = {"threshold": levels["threshold"][t], "test_noise": levels["test_noise"][n]}
        beside = together.isel(threshold=t, test_noise=n, drop=True)
        alone = run(WORDS | training | level, ranks=2)
        xr.testing.assert_equal(alone[SHARES], beside[SHARES])
        settings = [word for key, value in level.items() for word in ("--set", f"{key}={value}")]
        saved = table("decode", "model.nc", "--variable", "active_count", "--csv", *settings)
        np.testing.assert_array_equal(saved.active_count, alone.active_count)
    assert together.word_accuracy[0, 0, 0] < together.word_accuracy[0, 1, 0]


def test_threshold_0_is_exact_on_clean_words() -> None:
    assert run(WORDS | {"lexicon_size": 1500, "threshold": 0}).word_accuracy == 1


def test_blends_and_noise_are_judged_at_zero_and_clean_input_is_not() -> None:
    results = run(WORDS, "--save-model", "model.nc")
    words = list(results.pronunciation.values[:60])
    blends = [word.replace(" ", "+ZH:0.02 ", 1) for word in words]
    nonwords = [f"{word} S T" for word in words]

    def cohorts(lines: list[str], *more: object) -> list[str]:
        heard = table("decode", "model.nc", "--csv", *more, stdin="\n".join(lines), ranks=2)
        return list(heard.fillna("").groupby("sequence").cohort.last())

    mixed = cohorts([line for pair in zip(blends, nonwords, strict=True) for line in pair])
    assert mixed[::2] == cohorts(blends, "--threshold", 0)
    assert mixed[1::2] == cohorts(nonwords) != cohorts(nonwords, "--threshold", 0)
    for heard in (mixed[::2], cohorts(words, "--noise", 0.01, "--seed", 1)):
        named = [w in cohort.split() for w, cohort in zip(results.word.values, heard, strict=False)]
        assert np.mean(named) > 0.8


def test_noise_is_fresh_unless_seeded_and_the_trace_says_how() -> None:
    run(SMALL_COHORT, "--save-model", "model.nc")

    def hear(*more: object) -> tuple[xr.Dataset, str]:
        options = ("--noise", 0.5, "-o", "t.nc", "--states", "--overwrite")
        said = percept("decode", "model.nc", "--word", "cattle", *options, *more).stderr
        return xr.load_dataset("t.nc"), re.search(r"--seed (\d+)", said)[1]

    first, seed = hear()
    assert not first.state.equals(hear()[0].state)
    assert first.state.equals(hear("--seed", seed)[0].state)
    settings = {"noise": "0.5", "seed": seed, "threshold": "auto", "segment": "no"}
    assert settings.items() <= first.attrs.items()
    assert "no effect" in percept("decode", "model.nc", "--word", "cat", "--seed", 1).stderr


def test_decode_has_noise_only_if_it_is_asked_for() -> None:
    run(SMALL_COHORT | {"test_noise": 0.1}, "--save-model", "model.nc")
    for more, noise in (((), "0"), (("--set", "test_noise=0.1"), "0.1")):
        percept("decode", "model.nc", "--word", "cat", "-o", "t.nc", "--overwrite", *more)
        assert xr.load_dataset("t.nc").attrs["noise"] == noise


def test_trials_give_responses_and_scores() -> None:
    write("trials.csv", TRIALS)
    settings = SMALL_COHORT | {"field_size": 32, "trials": "trials.csv", "trial_roles": ["rival"]}
    run(settings, "--save-model", "model.nc", ranks=3)
    trials, steps = table("export", "out.nc", "trials"), table("export", "out.nc", "steps")
    assert list(trials.item) == ["kat", "cattle", "dog", "D K K", "bat", "pat"]
    assert list(trials.response.fillna("")) == ["kat", "cattle", "dog", "", "pat", "pat"]
    np.testing.assert_array_equal(trials.correct, [1, 1, 1, np.nan, 0, 1])
    np.testing.assert_array_equal(trials.rt, [4, 4, 2, np.nan, 1, 1])
    assert "".join(trials.list) == "aabbcc"
    assert list(steps.groupby("trial").size()) == [6, 10, 3, 3, 6, 6]

    model = xr.load_dataset("model.nc")
    bat, pat = (list(model.word.values).index(word) for word in ("bat", "pat"))
    for trial, phones, words, threshold in (
        (5, "P AE T", [bat, pat], model.output_threshold),
        (6, "B+P:0.99 AE T", [pat, bat], model.output_zero),
    ):
        scores = trace([phones]).state.values @ model.output_weights.values.T - threshold.values
        found = steps[steps.trial == trial]
        assert list(found.role) == ["target", "rival"] * 3
        np.testing.assert_allclose(found.score, scores[:, words].ravel(), atol=1e-4)
    saved = table("decode", "model.nc", "--trials", "trials.csv", "--csv", "--steps", ranks=2)
    pd.testing.assert_frame_equal(saved[steps.columns], steps)


def test_a_trials_time_is_its_recognition_point() -> None:
    results = run(WORDS | {"field_size": 9}, "--save-model", "model.nc")
    pd.DataFrame({"word": results.word, "phones": results.pronunciation}).to_csv("t.csv")
    trials = table("decode", "model.nc", "--trials", "t.csv", "--csv")
    np.testing.assert_array_equal(trials.rt.where(trials.correct == 1), results.recognition_point)


@pytest.mark.parametrize(
    ("text", "roles", "cause"),
    [
        ("word\ncat\nzebra\n", "none", "t.csv:3: 'zebra'"),
        ("word,phones\ncat,\n,K XX\n", "none", "t.csv:3: unknown phone 'XX'"),
        ("word,rhyme\ncat,bat\ncap,zap\n", "rhyme", "t.csv:3: 'zap', in the column 'rhyme'"),
        ("word,rhyme\ncat,bat\n", "rime", "'rime'"),
        ("word\ncat\n", "rhyme", "set trial_roles to none"),
        ("word,list\ncat,a\n,b\n", "none", "t.csv:3: the trial has neither"),
        ("spelling,list\ncat,a\n", "none", "'word' or 'phones'"),
    ],
)
def test_bad_trials_are_named_before_training(text: str, roles: str, cause: str) -> None:
    write("t.csv", text)
    settings = SMALL_COHORT | {"trials": "t.csv", "trial_roles": roles}
    assert cause in refusal("run", study(settings), "-o", "out.nc")


def test_the_words_of_trials_are_learnt_and_a_saved_model_names_those_it_lacks() -> None:
    write("t.csv", "word,rhyme\ncandle,handle\n")
    settings = WORDS | {"trials": "t.csv", "trial_roles": ["rhyme"], "extra_words": ["Beaker"]}
    results = run(settings, "--save-model", "model.nc")
    assert sorted(results.word.values[200:]) == ["beaker", "candle", "handle"]
    assert results.trial_correct == 1
    assert table("decode", "model.nc", "--variable", "word_count", "--csv").word_count[0] == 203
    write("other.csv", "word,rhyme\nsandal,candle\n")
    assert "'sandal' on line 2" in percept("decode", "model.nc", "--trials", "other.csv").stderr
    steps = table("decode", "model.nc", "--trials", "other.csv", "--csv", "--steps")
    assert list(steps.score.isna()) == list(steps.role == "target")
    assert "'zzyzzx'" in refusal("run", study(WORDS | {"extra_words": ["zzyzzx"]}), "-o", "no.nc")


def test_a_saved_model_pronounces_words_that_it_did_not_learn_in_any_case() -> None:
    lexicon = {"Été": "E T E", "Zoo": "Z O", "’tis": "T I Z", "4x": "O T", "tee": "T I"}
    write("words.txt", "".join(f"{word}\t{phones}\n" for word, phones in lexicon.items()))
    write("ranks.csv", "word,frequency\ntee,9\n")
    settings = {"model": "cohort", "lexicon": "words.txt", "word_ranking": "ranks.csv"}
    run(settings | {"lexicon_size": 1, "field_size": 8}, "--save-model", "model.nc")
    typed = ["éTÉ", "zoo", "'Tis", "4X", "TEE"]
    write("t.csv", "word\n" + "\n".join(typed))
    heard = table("decode", "model.nc", "--trials", "t.csv", "--csv").heard
    assert list(heard) == list(lexicon.values())
    phones = table("decode", "model.nc", "--csv", *(f"--word={word}" for word in typed)).phone
    assert list(phones) == " ".join(lexicon.values()).split()
