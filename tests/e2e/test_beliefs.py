"""The graded listener's responses and figures: of words, and with no knowledge of length."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import run, table, write
from scipy.special import softmax
from scipy.stats import entropy
from test_cohort import trace
from test_listener import synthetic_lexicon

CRITERION = 0.7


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
        assert trial.entropy == pytest.approx(entropy(last, base=2), abs=1e-4)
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
    saved = table("decode", "model.nc", "--trials", "t.csv", "--csv", "--steps", ranks=5 - ranks)
    pd.testing.assert_frame_equal(saved[steps.columns], steps, atol=1e-4, rtol=2e-4)
