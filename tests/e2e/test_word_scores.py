"""Every word's final score, against the saved model."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import refusal, run, study, table, write
from scipy.special import softmax
from test_cohort import trace
from test_listener import synthetic_lexicon

STIMULI = ["K AE T", "B+P AE", "S M IY K UW", "T T T T T T T"]  # the last is longer than any word
SCORES = ["score_final", "score_probability", "score_ideal", "score_ideal_probability"]


def scored_study() -> dict[str, object]:
    pd.DataFrame({"phones": STIMULI}).to_csv("t.csv", index=False)
    settings = synthetic_lexicon()
    words = pd.read_csv("words.csv")
    words.loc[30, "phones"] = STIMULI[0]
    words.to_csv("words.csv", index=False)
    return settings | {"trials": "t.csv", "store_scores": "yes", "word_results": "no"}


def final_scores(model: xr.Dataset) -> np.ndarray:
    ends = np.cumsum([len(stimulus.split()) for stimulus in STIMULI]) - 1
    states = trace(STIMULI).state.values[ends].astype(float)
    return states @ model.output_weights.values.T - model.output_threshold.values


@pytest.mark.sanitized
def test_stored_scores_follow_from_the_saved_model_on_any_ranks() -> None:
    settings = scored_study() | {"frequency_weight": 0.5, "training_tokens": 16}
    results = run(settings, "--save-model", "model.nc")
    model = xr.load_dataset("model.nc")
    stored = {name: results[name].values.reshape(len(STIMULI), -1) for name in SCORES}
    priors = 0.5 * model.word_log_prior.values
    for scores, chances in (SCORES[:2], SCORES[2:]):
        expected = softmax(stored[scores][:-1] + priors, axis=1)
        np.testing.assert_allclose(stored[chances][:-1], expected, rtol=1e-4, atol=1e-30)
    spoken = list(model.pronunciation.values).index(STIMULI[0])
    assert stored["score_final"][0, spoken] == pytest.approx(float(model.word_clean_score[spoken]))
    assert list(results.score_trial.values) == list(np.repeat([1, 2, 3, 4], 60))
    assert list(results.scored_word.values[results.score_word.values]) == 4 * list(
        model.word.values
    )
    assert list(results.scored_pronunciation.values) == list(model.pronunciation.values)
    np.testing.assert_allclose(results.scored_log_prior, model.word_log_prior, rtol=1e-6)
    on_three = run(settings, output="three.nc", ranks=3)
    assert on_three.rank_count == 3
    xr.testing.assert_equal(on_three[SCORES], results[SCORES])


def test_an_exact_decoder_has_scores_alone_and_names_its_homophones() -> None:
    settings = scored_study() | {"decoder": "margin", "threshold": 0}
    lexicon = pd.read_csv("words.csv")
    lexicon.loc[len(lexicon)] = ["twin", lexicon.phones[0], 1]
    lexicon.to_csv("words.csv", index=False)
    results = run(settings, "--save-model", "model.nc")
    expected = final_scores(xr.load_dataset("model.nc")).ravel()
    np.testing.assert_allclose(results.score_final, expected, atol=1e-4)
    assert "score_probability" not in results
    again = table(
        "decode", "model.nc", "--trials", "t.csv", "--variable", "scored_homophones", "--csv"
    )
    assert list(again.scored_homophones.dropna()) == ["twin"]
    assert list(results.scored_homophones.values[:2]) == ["twin", ""]


def test_too_many_scores_are_refused_before_training() -> None:
    settings = scored_study() | synthetic_lexicon(1000)
    write("t.csv", "phones\n" + "K AE T\n" * 20001)
    message = refusal("run", study(settings), "-o", "out.nc")
    assert "20001 trials x 1000 words" in message
    assert "at most 20000 trials" in message
