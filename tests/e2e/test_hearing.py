"""The field and the ideal listener on an ear's frames, against NumPy. The frames are those of a
synthetic recogniser, so no network is trained."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import percept, refusal, run, study, table, write
from field_reference import SILENCE, PlainField, Stretch
from test_listener import PHONES, synthetic_lexicon

COLUMNS = [*sorted(PHONES), "sil"]
WORDS, TESTED = 40, 20


def recognise(path: str, phones: list[str], lead: int = 8) -> None:
    """Each phone lasts 4 to 11 frames, and is mixed with others. So is the last silence."""
    random = np.random.default_rng(list(path.encode()))
    said = ["sil"] * lead + [p for p in phones for _ in range(random.integers(4, 12))] + ["sil"] * 6
    frames = 0.3 * random.dirichlet([0.2] * len(COLUMNS), len(said))
    frames[np.arange(len(said)), [COLUMNS.index(p) for p in said]] += 0.7
    frames[:lead] *= 0.1
    frames[:lead, -1] += 0.9
    times = {"time": np.arange(len(said)) / 100}
    write(path, pd.DataFrame(frames, columns=COLUMNS).assign(**times).to_csv(index=False))


def speak(name: str, talker: str, texts: list[str]) -> pd.DataFrame:
    forms = pd.read_csv("words.csv", index_col="word").phones
    paths = [f"{name}/{number}.csv" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        recognise(path, " ".join(forms[text.split()]).split())
    return pd.DataFrame({"posteriors": paths, "word": texts, "talker": talker})


@pytest.fixture(scope="module")
def trained(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The ear hears only words that are not tested."""
    folder, before = tmp_path_factory.mktemp("hearing"), Path.cwd()
    os.chdir(folder)
    settings = synthetic_lexicon(WORDS)
    del settings["decoder"]
    others = np.random.default_rng(0).integers(TESTED, WORDS, (30, 6))
    corpus = speak("learnt", "Ann", [" ".join(f"w{i}" for i in row) for row in others])
    corpus.rename(columns={"word": "text"}).to_csv("corpus.csv", index=False)
    speak("new", "bob", [f"w{i}" for i in range(TESTED)]).to_csv("trials.csv", index=False)
    settings |= {"recordings": "corpus.csv", "trials": "trials.csv", "store_scores": "yes"}
    run(settings | {"training_tokens": 400, "test_tokens": 1}, "--save-model", "model.nc")
    os.chdir(before)
    return folder


@pytest.fixture(autouse=True)
def copy_of_trained(trained: Path, tmp_path: Path) -> None:
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)


def frames_of(path: str) -> np.ndarray:
    return pd.read_csv(path)[COLUMNS].to_numpy()


def weighed(frames: np.ndarray) -> np.ndarray:
    """Each phone's total, in which unclear frames count for less."""
    phones = frames[:, :-1]
    clarity = np.linalg.norm(phones, axis=1) / phones.sum(axis=1)
    return np.minimum(1, clarity / 0.55) ** 3 @ phones


def stretches(frames: np.ndarray) -> list[range]:
    found, first = [], 0
    for t, frame in enumerate([*frames, np.ones(len(COLUMNS))]):
        so_far, silent = weighed(frames[first:t]), frame[-1] > 0.95
        shared = np.sqrt(so_far * frame[:-1]).sum()
        if silent or shared < 0.7 * np.sqrt(so_far.sum() * frame[:-1].sum()) or t - first == 30:
            if so_far.sum() >= 0.2:
                found.append(range(first, t))
            first = t + silent
    return found


def sound_of(frames: np.ndarray) -> Stretch:
    totals = weighed(frames)
    shares = np.maximum((totals / totals.max()) ** 0.3 - 0.002**0.3, 0)
    shares /= np.linalg.norm(shares)
    return Stretch(shares - shares.mean() + 1 / len(shares), min(1, totals.sum() / 4))


def markov_scores(model: xr.Dataset, frames: np.ndarray) -> np.ndarray:
    """Frames by words, of the words' beginnings; and last, of the whole words."""
    ratios = np.log(np.maximum(frames, 1e-6)) - model.ear_log_prior.values
    logs = 0.125 * (ratios - ratios.max(axis=1, keepdims=True))
    scores = []
    for form in model.pronunciation.values:
        chain = [-1, *np.repeat([COLUMNS.index(p) for p in form.split()], 3), -1]
        stay = np.log([1, *[0.85] * (len(chain) - 2), 1])
        there, course = np.r_[0, np.full(len(chain) - 1, -np.inf)], []
        for frame in logs:
            there = frame[chain] + np.logaddexp(
                stay + there, np.r_[-np.inf, there[:-1] + np.log(0.15)]
            )
            course.append(np.logaddexp.reduce(there))
        scores.append([*course, np.logaddexp(there[-1], there[-2] + np.log(0.15))])
    return np.array(scores).T


def test_words_that_were_never_recorded_are_named() -> None:
    results = xr.load_dataset("out.nc")
    assert results.trials_accuracy >= 0.9
    assert results.ideal_trials_accuracy >= 0.9
    trials = pd.read_csv("trials.csv")
    trials.assign(word=np.roll(trials.word, 1)).to_csv("shuffled.csv", index=False)
    assert table("decode", "model.nc", "--trials", "shuffled.csv", "--csv").correct.mean() <= 0.1
    dead = table("decode", "model.nc", "--trials", "trials.csv", "--csv", "--set", "lesion=1")
    assert dead.correct.mean() <= 0.1


@pytest.mark.parametrize("ranks", [1, 3])
def test_numpy_reproduces_both_listeners_and_their_times(ranks: int) -> None:
    field = PlainField("model.nc")
    decode = ("decode", "model.nc", "--trials", "trials.csv", "--csv")
    trials, steps = table(*decode, ranks=ranks), table(*decode, "--steps", ranks=ranks)
    finals = table(*decode, "--variable", "scores", ranks=ranks)
    priors = field.model.word_log_prior.values
    for number, trial in enumerate(trials.head(5).itertuples(), 1):
        frames, own = frames_of(trial.posteriors), steps[steps.trial == number]
        cut, word = stretches(frames), list(field.model.word.values).index(trial.word)
        sounds = [sound_of(frames[stretch]) for stretch in cut]
        likeliest = [COLUMNS[sound.shares.argmax()] for sound in sounds]
        assert trial.heard.split() == list(own.phone) == likeliest
        times = [10 * (stretch.stop + 1) - 80 for stretch in cut]
        np.testing.assert_allclose(own.time, times)
        course = field.probabilities(field.states([*sounds, SILENCE]))[:, word]
        np.testing.assert_allclose(own.probability, course[:-1], rtol=2e-3)
        in_ms = np.interp(trial.rt, np.arange(len(cut) + 2), [0, *times, times[-1] + 100])
        np.testing.assert_allclose(trial.rt_ms, in_ms, rtol=1e-5)

        ideal = markov_scores(field.model, frames)
        odds = np.exp(ideal[[stretch.stop - 1 for stretch in cut]] + priors)
        np.testing.assert_allclose(own.ideal_probability, odds[:, word] / odds.sum(1), rtol=1e-3)
        np.testing.assert_allclose(finals[finals.trial == number].ideal_score, ideal[-1], atol=1e-3)
    assert trials.rt_ms.head(5).notna().sum() >= 3


def test_a_step_depends_on_nothing_after_its_time_or_before_the_word() -> None:
    whole = pd.read_csv("new/0.csv")
    followed = table("decode", "model.nc", "--posteriors", "new/0.csv", "--csv")
    whole.head(8 + followed.time[0] // 10).to_csv("gated.csv", index=False)
    gated = table("decode", "model.nc", "--posteriors", "gated.csv", "--csv")
    pd.testing.assert_frame_equal(*(t.head(1).drop(columns="response") for t in (gated, followed)))
    late = pd.concat([whole.head(8)] * 20 + [whole])
    late.assign(time=np.arange(len(late)) / 100).to_csv("late.csv", index=False)
    percept("decode", "model.nc", "--posteriors", "late.csv", "-o", "trace.nc")
    np.testing.assert_array_equal(xr.load_dataset("trace.nc").time, followed.time)


def test_a_recording_that_was_learnt_is_no_test_under_any_name() -> None:
    shutil.copy("learnt/0.csv", "renamed.csv")
    rows = [
        "renamed.csv,w0,x",
        "new/1.csv,w1,X",
        "new/2.csv,w3,ann",
        "new/4.csv,w4,bob",
        "new/5.csv,w5,",
    ]
    write("mixed.csv", "\n".join(["posteriors,word,talker", *rows]))
    done = percept("run", "out.yaml", "-o", "mixed.nc", "--set", "trials=mixed.csv")
    assert "1 of 5, such as that on line 2" in done.stderr
    trials, results = table("export", "mixed.nc", "trials"), xr.load_dataset("mixed.nc")
    assert list(trials.trained_on) == [1, 0, 0, 0, 0]
    np.testing.assert_array_equal(trials.heard_talker, [1, 1, 1, 0, np.nan])
    np.testing.assert_array_equal(trials.correct, [np.nan, 1, 0, 1, 1])
    shown = ("heard_talkers_accuracy", "unheard_talkers_accuracy", "trials_accuracy")
    assert [float(results[name][0]) for name in shown] == [0.5, 1, 0.75]
    assert "so it is no test" in percept("decode", "model.nc", "--posteriors", "renamed.csv").stderr
    again = (
        "decode",
        "model.nc",
        "--variable",
        "recorded_words",
        "--set",
        "test_corpus=corpus.csv",
    )
    assert "the ear learnt from all of it" in refusal(*again)


def test_whole_utterances_are_parsed_and_scored_against_their_transcripts() -> None:
    forms = pd.read_csv("words.csv", index_col="word").phones
    long = list(forms[forms.str.count(" ") >= 3].index[:6])
    corpus = speak("sentences", "bob", [" ".join(long[:3]), " ".join(long[3:])])
    parsed = table("decode", "model.nc", "--posteriors", "sentences/0.csv", "--segment", "--csv")
    assert list(parsed.word.dropna()) == long[:3]
    # The transcripts now have one word that was not said, and lack one that was.
    corpus["word"] = [" ".join([*long[:3], long[5]]), " ".join(long[4:])]
    corpus.to_csv("test.csv", index=False)
    percept("run", "out.yaml", "-o", "speech.nc", "--set", "test_corpus=test.csv", ranks=2)
    results = xr.load_dataset("speech.nc").isel(run=0)
    assert results.recorded_words == 6
    assert results.recorded_words_named == results.unheard_talkers_words_named == 5 / 6
    assert results.recorded_word_errors == 2 / 6


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        ("posteriors,word\nnew/0.csv,w0\n,w1", {}, "t.csv:3: the trial has no recording"),
        ("posteriors,word\nlost.csv,w0", {}, "t.csv:2: ./lost.csv: cannot read"),
        ("posteriors,phones\nnew/0.csv,P", {}, "t.csv:2: the trial has phones"),
        ("posteriors,snr\nnew/0.csv,3", {}, "no masker to mix in"),
        ("posteriors,masker\nnew/0.csv,white", {}, "a masker but no ratio"),
        ("posteriors,snr\nnew/0.csv,3", {"test_masker": "white", "test_snr": 0}, "give only one"),
        ("posteriors\nnew/0.csv", {"test_channels": 4}, "needs sound"),
        ("word\nw0", {"test_channels": 4}, "the trials have no column 'audio'"),
        ("word\nw0", {"decoder": "margin"}, "decoder: with an ear it must be softmax"),
        ("audio\na.wav", {"ear": "none"}, "for a model with an ear, 'audio'"),
    ],
)
def test_trials_that_cannot_be_played_are_refused_before_training(
    text: str, keys: dict[str, object], cause: str
) -> None:
    settings = {"model": "cohort", "lexicon": "words.csv", "ear": "model.nc", "trials": "t.csv"}
    write("t.csv", text)
    assert cause in refusal("run", study(settings | keys), "-o", "refused.nc")
