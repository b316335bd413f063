"""Training an ear, on Flite's synthetic voices."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import percept, refusal, run, start, study, table, wait_until, write
from ear_reference import mel_frames, phone_probabilities
from scipy.io import wavfile
from sounds import say, sox
from test_recordings import write_textgrid

LEARNT = {
    "me": "M IY",
    "moo": "M UW",
    "ma": "M AA",
    "see": "S IY",
    "sue": "S UW",
    "she": "SH IY",
    "shoe": "SH UW",
    "shah": "SH AA",
    "tea": "T IY",
    "two": "T UW",
    "eat": "IY T",
    "moose": "M UW S",
    "team": "T IY M",
    "tom": "T AA M",
}
NEW = {
    "seat": "S IY T",
    "sheet": "SH IY T",
    "meet": "M IY T",
    "suit": "S UW T",
    "shoot": "SH UW T",
    "shot": "SH AA T",
    "seem": "S IY M",
    "tomb": "T UW M",
}
STUDY = {
    "model": "cohort",
    "lexicon": "words.dict",
    "field_size": 16,
    "training_tokens": 200,
    "test_tokens": 1,
}
OWN = STUDY | {"recordings": "corpus.csv", "ear_units": 32, "ear_epochs": 300}
BRIEF = OWN | {"ear_epochs": 1, "training_tokens": 1}


def write_lexicon(words: dict[str, str]) -> None:
    write("words.dict", "".join(f"{word} {phones}\n" for word, phones in words.items()))


def ear_of(path: str) -> xr.Dataset:
    model = xr.load_dataset(path)
    return model[[name for name in model.data_vars if name.startswith("ear_")]]


def named_rightly(results: str) -> pd.Series:
    trials = table("export", results, "trials")
    return trials.response == trials.word


@pytest.fixture(scope="module")
def trained(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder, before = tmp_path_factory.mktemp("ear"), Path.cwd()
    os.chdir(folder)
    write_lexicon(LEARNT | NEW)
    random = np.random.default_rng(0)
    rows = []
    for number in range(30):
        voice = ["slt", "awb", "kal16"][number % 3]
        text = " ".join(random.choice(list(LEARNT), 8))
        rows.append((say(text, f"corpus/{number}.wav", voice), voice, text))
    pd.DataFrame(rows, columns=["audio", "talker", "text"]).to_csv("corpus.csv", index=False)
    spoken = [
        (say(word, f"{word}{suffix}.wav", "rms", stretch), word)
        for suffix, stretch in {"": 1, "-fast": 0.8, "-slow": 1.2}.items()
        for word in NEW
    ]
    pd.DataFrame(spoken, columns=["audio", "word"]).to_csv("trials.csv", index=False)
    run(OWN | {"trials": "trials.csv"}, "--save-model", "model.nc", output="first.nc")
    os.chdir(before)
    return folder


@pytest.fixture(autouse=True)
def copy_of_trained(trained: Path, tmp_path: Path) -> None:
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)


def test_transcripts_teach_it_the_words_of_a_new_voice_that_it_never_heard() -> None:
    assert named_rightly("first.nc").mean() >= 0.5
    corpus = pd.read_csv("corpus.csv")
    corpus.assign(text=np.roll(corpus.text, 1)).to_csv("corpus.csv", index=False)
    run(OWN | {"trials": "trials.csv", "ear_epochs": 30})
    assert named_rightly("out.nc").mean() <= 0.25


def test_numpy_gives_the_frames_and_the_output() -> None:
    frames = mel_frames(wavfile.read("seat.wav")[1] / 32768)
    expected = phone_probabilities("model.nc", frames)
    results = xr.load_dataset("first.nc")
    played = results[["played_trial", "played_time", "played_level"]].to_dataframe()
    played = played[played.played_trial == 1]
    shown = played.played_level.to_numpy().reshape(-1, 32)
    first = np.abs(frames - shown[20]).sum(axis=1).argmin() - 20
    np.testing.assert_allclose(shown, frames[first : first + len(shown)], atol=1e-3)
    heard = results[["ear_trial", "ear_time", "ear_phone", "ear_probability"]].to_dataframe()
    heard = heard[heard.ear_trial == 1]
    at = first + np.rint((heard.ear_time - played.played_time.min()) / 10).astype(int)
    found = expected.sel(
        frame=xr.DataArray(at.to_numpy()), phone=xr.DataArray(list(heard.ear_phone))
    )
    assert len(heard) == (expected[first:, :-1] >= 0.02).sum() > 30
    np.testing.assert_allclose(heard.ear_probability, found, atol=1e-3)


@pytest.mark.sanitized
def test_any_number_of_ranks_and_any_processor_give_the_same_bits() -> None:
    run(BRIEF, "--save-model", "one.nc", env={"PERCEPT_KERNELS": "portable"})
    run(BRIEF, "--save-model", "three.nc", ranks=3)
    xr.testing.assert_equal(ear_of("one.nc"), ear_of("three.nc"))
    run(BRIEF | {"seed": 2}, "--save-model", "other.nc")
    assert not ear_of("one.nc").ear_input_weights.equals(ear_of("other.nc").ear_input_weights)


def test_a_killed_job_resumes_to_the_same_ear() -> None:
    """It is killed after the network has aligned the recordings, which is halfway."""
    words = ["run", "first.yaml", "-o", "out.nc", "--save-model", "resumed.nc"]
    job = start(*words, "--checkpoint-interval", 0)
    wait_until(lambda: any(b"aligner" in p.read_bytes() for p in Path().glob("*.checkpoint-*")))
    job.kill()
    job.wait()
    assert not Path("resumed.nc").exists()
    percept(*words, ranks=2)
    xr.testing.assert_equal(ear_of("resumed.nc"), ear_of("model.nc"))


def test_a_saved_ear_serves_another_study_and_is_checked() -> None:
    named = STUDY | {"ear": "model.nc", "trials": "trials.csv"}
    results = run(named, "--save-model", "again.nc")
    xr.testing.assert_equal(ear_of("again.nc"), ear_of("model.nc"))
    xr.testing.assert_equal(
        results.rival_probability, xr.load_dataset("first.nc").rival_probability
    )
    assert "give only one of the two" in refusal(
        "plan", study(named | {"recordings": "corpus.csv"})
    )
    model = xr.load_dataset("again.nc")
    edits = {
        "has another shape": model.transpose(),
        "'ear_unit' was sorted": model.sortby("ear_input_bias"),
        "no longer agree": model.assign(ear_stretch_frames=model.ear_stretch_frames + 1),
        "is a model without an ear": model.drop_dims("ear_phone"),
    }
    for cause, edited in edits.items():
        edited.to_netcdf("edited.nc")
        assert cause in refusal("plan", study(named | {"ear": "edited.nc"}))
    model.transpose().sortby("ear_input_bias").to_netcdf("edited.nc")
    answers = [
        percept("decode", name, "--audio", "seat.wav").stdout for name in ("again.nc", "edited.nc")
    ]
    assert answers[0] == answers[1]
    write_lexicon(NEW | {"zoo": "Z UW"})
    assert "the phone Z, which the ear lacks" in refusal("plan", study(named))


def test_too_little_speech_is_named_before_any_training() -> None:
    write_lexicon(LEARNT | {"zoo": "Z UW", "fee": "F IY"})
    message = refusal("plan", study(OWN))
    assert "the phone Z, as in 'zoo'" in message
    assert "the phone F, as in 'fee'" in message
    write_lexicon(LEARNT | {"zoo": "Z UW"})
    rows = [f"{say('zoo ' + word, f'z/{word}.wav')},slt,zoo {word}\n" for word in list(LEARNT)[:6]]
    rows.append(f"seat.wav,rms,{'team ' * 20}\n")
    write("corpus.csv", Path("corpus.csv").read_text() + "".join(rows))
    notes = "".join(percept("plan", study(OWN)).stdout + percept("plan", "study.yaml").stderr)
    assert "few tokens of Z (6)" in notes
    assert "less than 30 ms for each phone of their transcripts: 1, such as" in notes


def test_an_elision_is_taken_as_two_words_but_a_possessive_is_not() -> None:
    write_lexicon(LEARNT | {"s'": "S", "tom'": "T AA M", "s": "IY S"})
    write(
        "corpus.csv",
        Path("corpus.csv").read_text() + "seat.wav,rms,S\u2019eat\nsuit.wav,rms,Tom's\n",
    )
    planned = percept("plan", study(OWN))
    assert "a word that the lexicon lacks: 1." in planned.stderr
    assert "lacks is 'tom's'" in planned.stderr


def test_given_boundaries_are_kept_even_in_one_long_recording() -> None:
    """The boundaries are false, but they are what the user gave: 150 ms for M and 50 ms for IY."""
    Path("grids").mkdir()
    sox(*[f"corpus/{number}.wav" for number in range(12)], "grids/long.wav", "trim", 0, 20)
    starts = np.arange(99) / 5
    phones = [(t + a, t + b, p) for t in starts for a, b, p in [(0, 0.15, "M"), (0.15, 0.2, "IY")]]
    tiers = {"words": [(t, t + 0.2, "me") for t in starts], "phones": phones}
    write_textgrid("grids/long.TextGrid", tiers)
    write_lexicon({"me": "M IY", "meme": "M IY M"})
    run(BRIEF | {"recordings": "grids"}, "--save-model", "grids.nc")
    ear = ear_of("grids.nc")
    lengths = ear.ear_stretch_frames.groupby(ear.ear_stretch_phone).mean()
    np.testing.assert_allclose(lengths[:2], [5.3, 16], rtol=0.25)
    np.testing.assert_allclose(np.exp(ear.ear_log_prior[1] - ear.ear_log_prior[0]), 3, rtol=0.05)
