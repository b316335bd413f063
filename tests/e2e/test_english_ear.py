"""Experiments with the ear that comes with percept, on synthetic voices and on real ones."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driver import ROOT, real_data, run, table, write
from sounds import say, sox

DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
STUDY = {"model": "cohort", "ear": "english", "lexicon_size": 1, "test_tokens": 1}


@pytest.fixture(scope="module")
def trained(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The ear has heard no digit alone, and not Flite's voice kal, which has only 8 kHz."""
    folder, before = tmp_path_factory.mktemp("english"), Path.cwd()
    os.chdir(folder)
    spoken = [(say(word, f"{word}.wav", "kal", 1.2), word, "kal") for word in DIGITS]
    pd.DataFrame(spoken, columns=["audio", "word", "talker"]).to_csv("trials.csv", index=False)
    run(STUDY | {"trials": "trials.csv", "training_tokens": 2000}, "--save-model", "model.nc")
    os.chdir(before)
    return folder


@pytest.fixture(autouse=True)
def copy_of_trained(trained: Path, tmp_path: Path) -> None:
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)


def hear(trials: str | Path, **keys: object) -> pd.DataFrame:
    settings = [word for key, value in keys.items() for word in ("--set", f"{key}={value}")]
    return table("decode", "model.nc", "--trials", trials, "--csv", *settings)


def test_it_names_words_that_it_never_heard() -> None:
    trials = hear("trials.csv")
    assert trials.correct.mean() >= 0.8
    assert trials.ideal_correct.mean() >= 0.8
    assert not trials.trained_on.any()


@pytest.mark.parametrize(
    ("form", "effects"),
    [
        (["-r", 44100, "-b", 24, "-c", 2], []),
        (["-b", 32, "-e", "float"], ["gain", -40]),
        ([], ["pad", 1.234, 0.5]),
    ],
)
def test_rate_depth_level_and_silence_change_little(form: list, effects: list) -> None:
    before = hear("trials.csv")
    for word in DIGITS:
        Path(f"{word}.wav").rename("original.wav")
        sox("original.wav", *form, f"{word}.wav", *effects)
    after = hear("trials.csv")
    assert (after.response == before.response).sum() >= 9
    assert (after.rt_ms - before.rt_ms).abs().median() <= 30  # three frames


@pytest.mark.sanitized
def test_a_loud_masker_or_a_single_channel_leaves_chance() -> None:
    assert hear("trials.csv", test_masker="speech_shaped", test_snr=30).correct.mean() >= 0.7
    assert hear("trials.csv", test_masker="speech_shaped", test_snr=-30).correct.mean() <= 0.3
    assert hear("trials.csv", test_channels=32).correct.mean() >= 0.6
    assert hear("trials.csv", test_channels=1).correct.mean() <= 0.3


def test_a_trials_own_masker_is_mixed_as_a_file_would_be() -> None:
    """At 60 dB under the masker, the word makes no difference."""
    masker = ROOT / "inputs/synthetic-beaker.flac"
    sox("seven.wav", "-r", 16000, "masker.wav", "pad", 0, 2)
    write("own.csv", f"audio,masker,masker_onset,snr\n{masker},masker.wav,0,-60\n")
    assert list(hear("own.csv").response) == ["seven"]


def test_real_digits_stay_as_accurate_as_the_manual_says() -> None:
    trials = hear(real_data("speech/digits/recordings.csv"))
    np.testing.assert_array_equal(trials.heard_talker, 0)
    assert trials.correct.mean() >= 0.78
