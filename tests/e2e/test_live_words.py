"""A network of words that stays loaded, and sound that is an array."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.io import wavfile
from sounds import RATE, say, sox

import percept

pytestmark = pytest.mark.usefixtures("mpi_environment")
WORDS = ["beaker", "beetle", "speaker", "candle", "candy", "read"]
STUDY = {"model": "cohort", "runs": 1, "lexicon_size": 60, "field_size": 16, "extra_words": WORDS}
KINDS = {
    "exact": {},
    "softmax": {"decoder": "softmax", "training_tokens": 60, "confusion_rate": 0.1},
    "ear": {"ear": "english", "training_tokens": 60},
}
TRIALS = pd.DataFrame(
    {
        "word": ["beaker", None, "Candle"],
        "phones": [None, "B+P:0.4 IY T", None],
        "rival": ["beetle", "beaker", "candy"],
        "code": ["007", "NA", "=1"],
    }
)
CONFUSIONS = pd.read_csv(io.StringIO("spoken,B,K,P,T\nB,1,0,1,0\nK,0,1,0,1\n"), index_col=0)
CONDITIONS = [
    {},
    {"lesion": 0.3},
    {"test_noise": 0.4, "lesion": 0.3},
    {"test_noise": 0.4},
    {"phone_confusions": CONFUSIONS},
    {"frequency_weight": 0},
    {"threshold": 0.2},
    {},
]


@pytest.fixture(scope="module")
def models(tmp_path_factory: pytest.TempPathFactory, mpi_environment: None) -> dict[str, Path]:
    folder = tmp_path_factory.mktemp("words")
    counts = pd.DataFrame({"word": WORDS, "frequency": [1, 50, 5, 9, 300, 20]})
    for kind, keys in KINDS.items():
        study = STUDY | keys | {"word_ranking": counts}
        percept.run(study, folder / f"{kind}-out.nc", save_model=folder / f"{kind}.nc", quiet=True)
    return {kind: folder / f"{kind}.nc" for kind in KINDS}


@pytest.fixture
def listener(models: dict[str, Path]) -> Iterator[percept.Network]:
    with percept.open(models["ear"]) as network:
        yield network


def spoken(word: str) -> np.ndarray:
    return wavfile.read(say(word, f"{word}.wav"))[1]


def results_of(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.loc[:, "response":"end_ms"]


@pytest.mark.sanitized
@pytest.mark.parametrize("kind", ["exact", "softmax"])
def test_a_call_gives_what_decode_gives_whatever_came_before(
    models: dict[str, Path], kind: str
) -> None:
    with percept.open(models[kind]) as network:
        for condition in CONDITIONS:
            changes = condition | {"trial_roles": ["rival"]}
            for how in ({"seed": 3}, {"seed": 3, "steps": True}, {"seed": 4}):
                expected = percept.decode(models[kind], trials=TRIALS, set=changes, **how)
                pd.testing.assert_frame_equal(network.present(TRIALS, set=changes, **how), expected)


@pytest.mark.sanitized
@pytest.mark.parametrize("kind", ["exact", "softmax"])
def test_activations_follow_from_the_field_and_the_saved_weights(
    models: dict[str, Path], kind: str
) -> None:
    saved = percept.load(models[kind])
    weights, thresholds = saved.output_weights.values, saved.output_threshold.values
    with percept.open(models[kind]) as network:
        layers = network.activations(word=["candle", "read"])
        noisy = {"set": {"test_noise": 0.3, "trial_roles": ["rival"]}, "seed": 5}
        steps = network.present(TRIALS, steps=True, **noisy)
        in_noise = network.activations(TRIALS, **noisy)
    assert layers.phone.values[1].tolist() == ["R", "EH", "D", "", "", ""]
    assert layers.field.isnull().any("unit").sum() == 3
    assert {"read", "read(2)"} <= {*layers.word.values}
    for prefix in ("", "final_"):
        scores = layers[f"{prefix}field"].values @ weights.T - thresholds
        np.testing.assert_allclose(layers[f"{prefix}score"], scores, atol=2e-3)
        if kind == "softmax":
            strengths = np.exp(scores + saved.word_log_prior.values)
            shares = strengths / strengths.sum(-1, keepdims=True)
            np.testing.assert_allclose(layers[f"{prefix}probability"], shares, atol=2e-3)
    assert layers.final_score.sel(trial=1).idxmax() == "candle"
    for step in steps.itertuples():
        place = {"trial": step.trial, "position": step.position, "word": step.candidate.lower()}
        assert in_noise.score.sel(place) == np.float32(step.score)


@pytest.mark.sanitized
def test_samples_give_what_decode_gives_for_their_files(
    models: dict[str, Path], listener: percept.Network
) -> None:
    words = ["beaker", "candle", "speaker"]
    sounds, babble = [spoken(word) for word in words], spoken("many other people talk at once")
    files = pd.DataFrame({"word": words, "audio": [f"{word}.wav" for word in words]})
    files = files.assign(masker=["white", "many other people talk at once.wav", None])
    files = files.assign(snr=[20, 10, None])
    expected = percept.decode(models["ear"], trials=files, seed=1)
    arrays = files.assign(audio=sounds, masker=["white", babble, None])
    shown = listener.present(arrays, rate=RATE, seed=1)
    pd.testing.assert_frame_equal(results_of(shown), results_of(expected))
    assert shown.audio[2] is sounds[2] and shown.masker[0] == "white"
    by_name = listener.present(
        audio=sounds, rate=RATE, labels=words, masker=arrays.masker, snr=files.snr, seed=1
    )
    pd.testing.assert_frame_equal(results_of(by_name), results_of(expected))
    decoded = percept.decode(models["ear"], trials=arrays.assign(rate=RATE), seed=1)
    pd.testing.assert_frame_equal(results_of(decoded), results_of(expected))
    layers = listener.activations(audio=sounds[2], rate=RATE)
    assert layers.final_probability.idxmax("word").item() == expected.response[2] == "speaker"
    assert (layers.time.diff("position") > 0).all()


def test_every_form_of_a_sound_is_the_same_sound(listener: percept.Network) -> None:
    samples = spoken("candle")
    expected = results_of(listener.present(audio="candle.wav"))
    stereo = np.stack([samples, samples], axis=1)
    forms = [
        samples / 32768,
        (samples / 32768).astype(">f4"),
        samples.astype(np.int32) << 16,
        (samples / 32768).tolist(),
        pd.Series(samples),
        stereo,
        stereo[:, 1],
        stereo * [0, 1] / 32768,
        [stereo.T],
        samples[np.newaxis],
    ]
    for form in forms:
        pd.testing.assert_frame_equal(results_of(listener.present(audio=form, rate=RATE)), expected)
    sox("candle.wav", "-r", 44100, "fast.wav")
    rate, fast = wavfile.read("fast.wav")
    mixed = listener.present(audio=[fast, samples], rate=[float(rate), RATE])
    pd.testing.assert_frame_equal(
        results_of(mixed), results_of(listener.present(audio=["fast.wav", "candle.wav"]))
    )


def test_a_masker_is_drawn_afresh_for_each_call(listener: percept.Network) -> None:
    trial = {"audio": spoken("beaker"), "rate": RATE, "masker": "white", "snr": 5}
    first = [listener.present(trial).entropy[0] for _ in range(5)]
    listener.calls = 3
    assert len({*first}) == 5
    assert listener.present(trial).entropy[0] == first[3]


NOISE = np.random.default_rng(0).normal(0, 0.1, (2, RATE))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"audio": NOISE[0]}, r"^<audio>\[0\] is an array, so it needs a rate"),
        ({"audio": NOISE[0], "rate": 16}, "its sample rate of 16 Hz is not between"),
        ({"audio": NOISE[0], "rate": 44.1}, "must be a whole number of Hz"),
        ({"audio": [NOISE[0], NOISE[1] * np.nan], "rate": RATE}, r"^<audio>\[1\]: sample 1 is not"),
        ({"audio": NOISE[0] * 0, "rate": RATE}, "it is silent"),
        ({"audio": NOISE[0, :50], "rate": RATE}, "it lasts 3.1 ms"),
        ({"audio": NOISE[0, :0], "rate": RATE}, "is empty"),
        ({"audio": NOISE.T, "rate": RATE}, "its channels 1 and 2 differ"),
        ({"audio": (RATE, NOISE[0])}, "give the samples alone"),
        ({"audio": NOISE[0], "rate": RATE, "masker": NOISE[1]}, "a masker but no ratio"),
        ({"audio": NOISE, "rate": RATE, "set": {"test_masker": NOISE[1]}}, "cannot be an array"),
        ({"images": np.eye(24)}, "a network of words"),
    ],
)
def test_bad_sound_gets_one_message(
    listener: percept.Network, arguments: dict[str, object], message: str
) -> None:
    with pytest.raises(percept.Error, match=message):
        listener.present(**arguments)
    assert listener.present(word="candle").correct[0] == 1


def test_a_network_without_an_ear_refuses_sound(models: dict[str, Path]) -> None:
    with percept.open(models["exact"]) as network:
        with pytest.raises(percept.Error, match="has no ear"):
            network.present(audio=NOISE[0], rate=RATE, labels="beaker")
        with pytest.raises(percept.Error, match="no pictures to draw"):
            network.draw("A")


def test_a_study_on_two_ranks_hears_arrays_as_it_does_files() -> None:
    files = pd.DataFrame({"word": ["beaker", "candy"], "audio": ["beaker.wav", "candy.wav"]})
    arrays = files.assign(audio=[spoken(word) for word in files.word], rate=RATE)
    study = STUDY | KINDS["ear"] | {"lexicon_size": 10}
    Path("results").mkdir()
    heard = percept.run(study | {"trials": arrays}, "results/arrays.nc", ranks=2)
    expected = percept.run(study | {"trials": files}, "files.nc")
    xr.testing.assert_equal(heard.trial_entropy, expected.trial_entropy)
