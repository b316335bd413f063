"""The ideal listener, against a plain dynamic program on a saved model."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import percept, run, study, table, write
from numpy.typing import NDArray
from test_listener import synthetic_lexicon

Array = NDArray[np.float64]
BRIEF = {"field_size": 8, "training_tokens": 4, "test_tokens": 1}
STIMULI = ["P AE T", "S", "G+K:0.3 IY ? S UW D B", " ".join(["T", "AE", "M"] * 150)]


def evidence(model: xr.Dataset, label: str) -> Array:
    """The chance of a sound, given each phone."""
    chances = pd.DataFrame(model.phone_confusion.values, columns=model.phone.values)
    if label == "G+K:0.3":
        return np.asarray(0.7 * chances.G + 0.3 * chances.K)
    return np.asarray(chances.mean(axis=1) if label == "?" else chances[label])


def word_scores(sounds: Array, deletion: float, insertion: float, phones: int) -> Array:
    """In logs, after each sound and then the silence. `sounds` has a column for each phone said."""
    length = sounds.shape[1]
    added, closed = np.log(insertion / phones), np.log(1 - insertion)
    dropped, kept = closed + np.log(deletion), closed + np.log(1 - deletion)
    there = dropped * np.arange(length + 1)
    empty = np.exp(there[-1] + closed)
    scores = []
    for sound in np.log(sounds):
        arrived = there + added
        arrived[1:] = np.logaddexp(arrived[1:], there[:-1] + kept + sound)
        scores.append(np.logaddexp.reduce(arrived))
        there = arrived
        for k in range(length):
            there[k + 1] = np.logaddexp(there[k + 1], there[k] + dropped)
    return np.asarray(np.array([*scores, there[-1] + closed]) - np.log1p(-empty))


def all_scores(model: xr.Dataset, stimulus: str, deletion: float, insertion: float) -> Array:
    """Steps by words."""
    phones = list(model.phone.values)
    sounds = np.array([evidence(model, label) for label in stimulus.split()])
    words = [[phones.index(p) for p in form.split()] for form in model.pronunciation.values]
    return np.array([word_scores(sounds[:, w], deletion, insertion, len(phones)) for w in words]).T


@pytest.mark.parametrize(("deletion", "insertion"), [(0.1, 0.05), (0, 0)])
def test_it_sums_over_alignments_alike_on_any_ranks(deletion: float, insertion: float) -> None:
    write("trials.csv", "\n".join(["word,phones", *(f"w3,{phones}" for phones in STIMULI)]))
    settings = synthetic_lexicon(30) | BRIEF | {"trials": "trials.csv", "store_scores": "yes"}
    settings |= {"deletion_rate": deletion, "insertion_rate": insertion}
    results = run(settings, "--save-model", "model.nc")
    model = xr.load_dataset("model.nc")
    trials, steps, finals = (
        table("export", "out.nc", name) for name in ("trials", "steps", "scores")
    )
    spoken = list(model.word.values).index("w3")
    for trial, stimulus in enumerate(STIMULI, 1):
        scores = all_scores(model, stimulus, max(deletion, 0.001), max(insertion, 0.001))
        strengths = scores + model.word_log_prior.values
        beliefs = np.exp(strengths - np.logaddexp.reduce(strengths, axis=1, keepdims=True))
        final = finals[finals.trial == trial].set_index("word").loc[model.word.values]
        np.testing.assert_allclose(final.ideal_score, scores[-1], rtol=1e-6)
        course = steps[steps.trial == trial].ideal_probability
        np.testing.assert_allclose(course, beliefs[:-1, spoken], rtol=1e-3)
        entropy = -(beliefs[-2] * np.log2(beliefs[-2])).sum()
        assert trials.ideal_entropy[trial - 1] == pytest.approx(entropy, abs=1e-3)
    for ranks in (2, 3, 4) if deletion else ():
        again = run(settings, output=f"{ranks}.nc", ranks=ranks)
        for name in (name for name in results if "ideal" in str(name)):
            xr.testing.assert_equal(results[name], again[name])


@pytest.mark.parametrize("rate", [0.05, 0])
def test_it_is_not_told_the_length_and_rejects_junk(rate: float) -> None:
    words = ["banana,B AH N AE N AH", "bandit,B AE N D IH T", "sonnet,S AA N IH T", "ship,SH IH P"]
    write("words.csv", "\n".join(["word,phones", *words]))
    heard = ["B AH N AE N", "S AA N IH T AH", "SH SH SH SH SH SH"]
    write("trials.csv", "\n".join(["phones", *heard]))
    settings = {"model": "cohort", "lexicon": "words.csv", "decoder": "softmax"} | BRIEF
    run(settings | {"trials": "trials.csv", "deletion_rate": rate, "insertion_rate": rate})
    responses = table("export", "out.nc", "trials").ideal_response
    assert list(responses.fillna("")) == ["banana", "sonnet", ""]


def test_petsc_logs_its_products() -> None:
    words = ("run", study(synthetic_lexicon() | BRIEF), "-o", "out.nc", "-log_view")
    lines = [line.split() for line in percept(*words).stdout.splitlines()]
    counts = {line[0]: int(line[1]) for line in lines if line[:1] in (["Align"], ["MatMult"])}
    assert counts["MatMult"] > counts["Align"] > 0
