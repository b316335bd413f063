"""The fits, the report and Python, on trials that are recordings in synthetic voices."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import percept, run, table, write
from looks import ROLES, WORDS, correlate
from pages import assert_legible
from sounds import say, sox

import percept as package

DISPLAYS = [list(WORDS)[:4], list(WORDS)[4:]]
STRETCHES = np.linspace(0.8, 1.5, 8)


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Has out.nc and model.nc. The last trial is a copy of a recording that the ear learnt from."""
    folder = tmp_path_factory.mktemp("sound")
    recordings = [
        {"audio": say(word, folder / f"{word}-{pace}.wav", "awb", pace), "word": word}
        for word in WORDS
        for pace in (0.75, 0.85, 1.05, 1.25, 1.45, 1.6)
    ]
    pd.DataFrame(recordings).assign(talker="awb").to_csv(folder / "recordings.csv", index=False)
    trials = [
        {"item": f"{words[0]}{n}", "audio": f"{words[0]}{n}.wav", "word": words[0]}
        | dict(zip(ROLES[1:], words[1:], strict=True))
        for words in DISPLAYS
        for n in range(len(STRETCHES))
    ]
    for trial, stretch in zip(trials, np.tile(STRETCHES, 2), strict=True):
        say(trial["word"], folder / trial["audio"], "awb", stretch)
    sox(recordings[0]["audio"], folder / "copy.flac", "pad", 0.2)
    trials.append(trials[0] | {"item": "copy", "audio": "copy.flac"})
    pd.DataFrame(trials).assign(talker="awb").to_csv(folder / "trials.csv", index=False)
    lexicon = write(folder / "lexicon.tsv", "".join(f"{w}\t{p}\n" for w, p in WORDS.items()))
    settings = {
        "model": "cohort",
        "lexicon": str(lexicon),
        "recordings": str(folder / "recordings.csv"),
        "ear_units": 32,
        "ear_epochs": 150,
        "field_size": 12,
        "training_tokens": 256,
        "test_tokens": 1,
        "store_scores": "yes",
        "trials": str(folder / "trials.csv"),
        "trial_roles": ROLES[1:],
    }
    run(settings, "--save-model", folder / "model.nc", output=folder / "out.nc")
    return folder


def looks_of(steps: pd.DataFrame, sharpness: float, delay: float, lag: float) -> pd.DataFrame:
    """The manual's link, millisecond by millisecond."""
    times, choices = np.arange(2001), []
    for _, rows in steps.groupby("trial"):
        wide = rows.pivot(index="time", columns="role", values="probability")[ROLES]
        odds = np.vstack([np.ones(4), wide**sharpness, wide.iloc[-1] == wide.iloc[-1].max()])
        changes = [*wide.index, wide.index[-1] + 100]
        choices.append((odds / odds.sum(1)[:, None])[np.searchsorted(changes, times - delay)])
    gaze = pd.DataFrame(np.mean(choices, 0), columns=ROLES).ewm(alpha=1 / lag, adjust=False).mean()
    return gaze.assign(time=times)[::20]


@pytest.mark.parametrize("unit", [1, 0.001])
def test_fixations_follow_the_sounds_own_clock(folder: Path, unit: float) -> None:
    steps = table("export", folder / "out.nc", "steps").query("trial <= 16")
    people = looks_of(steps, sharpness=0.5, delay=180, lag=90)
    fits = correlate(folder / "out.nc", people.assign(time=people.time * unit)).set_index(
        "listener"
    )
    assert list(fits.index) == ["model", "ideal", "no_lexicon"]
    assert fits.phone_time.isna().all()
    assert (fits.trials == 16).all()
    assert fits.rms_error["model"] < min(0.004, fits.rms_error["no_lexicon"] / 2)
    assert fits.delay["model"] == pytest.approx(180 * unit, rel=0.08)
    assert fits.lag["model"] == pytest.approx(90 * unit, rel=0.12)
    slower = correlate(folder / "out.nc", people.assign(time=people.time * unit * 0.5))
    assert slower.rms_error[0] > 0.03


def test_times_are_fitted_in_milliseconds_without_what_was_trained_on(folder: Path) -> None:
    trials = table("export", folder / "out.nc", "trials")
    assert list(trials.trained_on) == [0] * 16 + [1]
    own = trials.rt_ms.fillna(trials.end_ms)
    people = pd.DataFrame({"item": trials["item"], "rt": 300 + own + 20 * np.sin(own)})
    people.loc[16, "rt"] = 5000
    fits = correlate(folder / "out.nc", people, "--table", "trials").set_index("predictor")
    assert "rt" not in fits.index
    expected = np.corrcoef(own[:16], people.rt[:16])[0, 1]
    assert fits.human_correlation["rt_ms"] == pytest.approx(expected, abs=1e-4)
    length = np.corrcoef([len(WORDS[word].split()) for word in trials.word[:16]], people.rt[:16])
    assert fits.human_correlation["length"] == pytest.approx(length[0, 1], abs=1e-4)
    told = percept("correlate", folder / "out.nc", "--human", "people.csv", "--table", "trials")
    assert "Trials left out because the ear learnt from their recordings: 1." in told.stderr


def test_the_baseline_for_responses_knows_nothing_of_what_the_ear_heard(folder: Path) -> None:
    trials = pd.read_csv(folder / "trials.csv")
    random = np.random.default_rng(0)
    counts = [
        {"item": trial["item"], "response": trial[role], "count": random.integers(1, 9) * weight}
        for _, trial in trials.iterrows()
        for role, weight in (("word", 4), ("cohort", 2), ("rhyme", 2), ("unrelated", 1))
    ]
    symbols = {
        "model": "cohort",
        "lexicon": str(folder / "lexicon.tsv"),
        "decoder": "softmax",
        "field_size": 12,
        "training_tokens": 16,
        "trial_roles": ROLES[1:],
        "trials": str(write("t.csv", trials[:16].drop(columns="audio").to_csv(index=False))),
    }
    run(symbols)
    of_sound, of_symbols = (
        correlate(path, pd.DataFrame(counts), "--table", "responses").set_index("predictor")
        for path in (folder / "out.nc", Path("out.nc"))
    )
    assert list(of_sound.n["baseline"]) == list(of_symbols.n["baseline"])
    np.testing.assert_allclose(of_sound.bits["baseline"], of_symbols.bits["baseline"])


def test_a_portrait_holds_what_the_trial_heard(folder: Path) -> None:
    data = xr.load_dataset(folder / "out.nc")
    names = ["trial", "time", "word", "probability"]
    rivals = pd.DataFrame({name: data[f"rival_{name}"].values for name in names})
    steps = table("export", folder / "out.nc", "steps").rename(columns={"candidate": "word_"})
    both = rivals.merge(
        steps.astype({"time": "f4"}), left_on=names[:3], right_on=["trial", "time", "word_"]
    )
    assert set(both.trial) == {1, 2}
    np.testing.assert_allclose(both.probability_x, both.probability_y, atol=1e-4)
    first = data.played_trial.values == 1
    levels = (
        pd.Series(data.played_level.values[first]).groupby(data.played_time.values[first]).max()
    )
    assert levels[:-30].max() < levels[0:100].max() - 0.3


@pytest.mark.usefixtures("mpi_environment")
def test_python_takes_frames_of_paths_and_reports_on_sound(
    folder: Path, monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    monkeypatch.chdir(folder)
    trials = pd.read_csv("trials.csv")[["item", "audio", "word", "talker"]]
    stored = table("export", "out.nc", "trials")
    heard = package.decode("model.nc", trials=trials, set={"trial_roles": None})
    np.testing.assert_allclose(heard.rt_ms, stored.rt_ms, rtol=1e-5)
    corpus = pd.read_csv("recordings.csv")
    corpus["audio"] = [Path(path).name for path in corpus.audio]
    study = {"model": "cohort", "lexicon": "lexicon.tsv", "field_size": 12, "training_tokens": 256}
    assert package.plan(study | {"recordings": corpus}, quiet=True).runs == 1

    study |= {"ear": "model.nc", "trials": trials, "test_masker": "white", "test_tokens": 1}
    results = package.run(study, tmp_path / "out.nc", vary={"test_snr": [-30, 0, 80]}, quiet=True)
    report = package.report(tmp_path / "out.nc")
    (curve,) = report["by-test-snr"].axes[0].lines
    np.testing.assert_allclose(curve.get_ydata(), 100 * results.trials_accuracy.values.ravel())
    # Two words are spoken, so a listener that always gives one of them is right half of the time.
    drowned, _, clear = results.ideal_trials_accuracy.values.ravel()
    assert drowned <= 0.5 < clear
    sound, _, phones, _, words, _ = report["recordings"].axes
    assert sound.get_xlim() == phones.get_xlim() == words.get_xlim()
    assert "beaker" in words.get_legend_handles_labels()[1]
    assert {"B", "IY", "K"} <= {label.get_text() for label in phones.get_yticklabels()}
    assert list(report["talkers"].trials_trained_on) == [1, 1, 1]
    assert "heard by the ear of model.nc" in report.methods
    assert "was -30, 0 or 80 dB" in report.methods
    assert next(iter(report)) == "by-test-snr"
    assert_legible(report)

    own = trials.assign(masker="white", snr=np.resize([-30, 80], len(trials)))
    package.run(study | {"trials": own, "test_masker": None}, tmp_path / "own.nc", quiet=True)
    (curve,) = package.report(tmp_path / "own.nc")["by-snr"].axes[0].lines
    assert list(curve.get_xdata()) == [-30, 80]
    by_ratio = table("export", tmp_path / "own.nc", "trials").groupby("snr").correct.mean()
    np.testing.assert_allclose(curve.get_ydata(), 100 * by_ratio)
