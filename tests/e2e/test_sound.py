"""Sound files as they come, maskers, the vocoder and fingerprints, against sox and SciPy."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driver import execute, real_data, write
from scipy import signal
from scipy.io import wavfile
from sounds import PROBE, RATE, probe, probe_refusal, save, say, sox

SAME_RECORDING = 0.55


@pytest.fixture(scope="module")
def word(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return say("the beaker fell", tmp_path_factory.mktemp("sound") / "word.wav")


def samples_of(path: Path) -> np.ndarray:
    rate, samples = wavfile.read(path)
    assert rate == RATE
    return samples / 32768


def decibels(one: np.ndarray, other: np.ndarray) -> float:
    return 10 * np.log10(one.var() / other.var())


def noise(count: int, seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).normal(size=count)


def likeness(*paths: object) -> np.ndarray:
    prints = probe("fingerprints", *paths, dtype=np.int8).reshape(len(paths), -1) / 512
    return prints @ prints.T


@pytest.mark.parametrize(
    "form",
    [
        "a.wav",
        "a.flac",
        "a.sph",
        "-B a.sph",
        "a.aiff",
        "-b 24 a.wav",
        "-b 32 a.wav",
        "-e float -b 64 a.wav",
        "-c 2 a.wav",
        "-c 2 a.sph",
        "-c 6 a.flac",
        "-t sph SA1.WAV",
    ],
)
def test_a_lossless_file_gives_the_very_samples(word: Path, form: str) -> None:
    sox(word, *form.split())
    np.testing.assert_array_equal(probe("samples", form.split()[-1]), samples_of(word))


@pytest.mark.parametrize("form", ["a.ogg", "-c 2 a.ogg", "-b 8 a.wav", "-e u-law a.sph"])
def test_a_lossy_file_gives_nearly_the_samples(word: Path, form: str) -> None:
    sox(word, *form.split())
    clean = samples_of(word)
    assert decibels(clean, probe("samples", form.split()[-1]) - clean) > 18


def test_an_ogg_of_one_page_is_whole(word: Path) -> None:
    sox(word, "a.ogg", "trim", 0.2, 0.4, "pad", 0.2, 0.2)
    assert len(probe("samples", "a.ogg")) == 0.8 * RATE


@pytest.mark.parametrize("rate", [8000, 11025, 22050, 44100, 48000, 192000])
def test_resampling_keeps_tones_in_place_and_folds_none_back(rate: int) -> None:
    def tones(hertz: list[int], at: int) -> np.ndarray:
        return sum(0.2 * np.sin(2 * np.pi * f * np.arange(at // 2) / at) for f in hertz)

    too_high = [9000] if rate > 18000 else []
    heard = probe("samples", save("a.wav", tones([440, 3100, *too_high], rate), rate))
    assert abs(len(heard) - RATE // 2) <= 1
    np.testing.assert_allclose(heard[400:7600], tones([440, 3100], RATE)[400:7600], atol=1e-3)


def test_a_very_quiet_file_is_not_silent(word: Path) -> None:
    quiet = samples_of(word) * 1e-4
    np.testing.assert_allclose(probe("samples", save("a.wav", quiet)), quiet, rtol=1e-6)


@pytest.mark.parametrize("other", [0, 0.3, -0.5])
def test_of_like_or_unused_channels_the_loudest_is_heard(word: Path, other: float) -> None:
    clean = samples_of(word)
    stereo = np.column_stack([other * clean + 1e-5 * noise(len(clean)), clean])
    np.testing.assert_array_equal(probe("samples", save("a.wav", stereo)), clean)


def test_unlike_channels_are_asked_about(word: Path) -> None:
    clean = samples_of(word)
    save("a.wav", np.column_stack([0.1 * noise(len(clean)), clean, 0 * clean]))
    message = probe_refusal("samples", "a.wav")
    assert "a.wav: its channels 1 and 2 differ" in message
    assert "audio_channel" in message
    np.testing.assert_array_equal(probe("samples", "a.wav", 2), clean)
    assert "its channel 3 is silent" in probe_refusal("samples", "a.wav", 3)
    assert "no channel 4" in probe_refusal("samples", "a.wav", 4)


@pytest.mark.parametrize(
    "form", ["a.wav", "a.flac", "a.ogg", "a.sph", "-c 2 a.sph", "a.aiff", "a.au", "a.w64"]
)
@pytest.mark.parametrize("kept", [0.02, 0.6, 0.98])
def test_a_truncated_file_is_refused(word: Path, form: str, kept: float) -> None:
    sox(word, *form.split())
    path = Path(form.split()[-1])
    whole = path.read_bytes()
    path.write_bytes(whole[: int(kept * len(whole))])
    message = probe_refusal("samples", path)
    assert message.startswith(f"{path}: ")
    assert "truncated" in message


@pytest.mark.parametrize("size", [0x7FFFF000, 0xFFFFFFFF])
def test_a_file_that_was_written_to_a_pipe_is_whole(word: Path, size: int) -> None:
    whole = bytearray(word.read_bytes())
    for at in (4, whole.index(b"data") + 4):
        whole[at : at + 4] = size.to_bytes(4, "little")
    Path("a.wav").write_bytes(whole)
    np.testing.assert_array_equal(probe("samples", "a.wav"), samples_of(word))


@pytest.mark.parametrize(
    ("making", "cause"),
    [
        ("-r 16000 -b 16 a.wav trim 0 1", "silent"),
        ("-r 44100 -b 8 a.wav trim 0 1", "silent"),
        ("-r 8000 -c 2 -e a-law a.wav trim 0 1", "silent"),
        ("-r 16000 a.wav trim 0 0", "empty"),
        ("-r 16000 a.wav synth 0.005 sine 440", "lasts 5.0 ms"),
        ("-r 1000 a.wav synth 1 sine 100", "sample rate of 1000 Hz"),
    ],
)
def test_a_file_without_sound_is_refused(making: str, cause: str) -> None:
    sox("-n", *making.split())
    assert cause in probe_refusal("samples", "a.wav")


def test_other_files_are_refused_with_their_cause(word: Path) -> None:
    wavfile.write("hour.wav", 4000, np.tile(np.uint8([0, 255]), 2000 * 3600))
    assert "limit of 10 minutes" in probe_refusal("samples", "hour.wav")
    assert "silent" in probe_refusal("samples", save("offset.wav", np.full(RATE, 0.1)))
    assert "the file is empty" in probe_refusal("samples", write("empty.wav", ""))
    assert "is not sound" in probe_refusal("samples", write("text.wav", "beaker\n" * 50))
    broken = np.where(np.arange(800) == 9, np.nan, noise(800))
    assert "sample 10 is not a number" in probe_refusal("samples", save("nan.wav", broken))
    sox(word, "a.sph")
    coding = b"sample_coding -s26 pcm,embedded-shorten-v2.00\nend_head"
    Path("a.sph").write_bytes(Path("a.sph").read_bytes().replace(b"end_head", coding))
    assert "sph2pipe" in probe_refusal("samples", "a.sph")


@pytest.mark.parametrize(("onset", "snr"), [(0, 0), (0.25, -7.5), (1.9, 12)])
def test_a_masker_is_mixed_at_the_ratio_between_the_silences(onset: float, snr: float) -> None:
    speech = np.pad(0.1 * noise(6400), (3200, 8000))
    masker = noise(2 * RATE, 1) * np.linspace(0.01, 0.3, 2 * RATE)
    excerpt = np.resize(np.roll(masker, -round(onset * RATE)), len(speech))
    spoken = slice(3200, 9600)
    gain = 10 ** ((decibels(speech[spoken], excerpt[spoken]) - snr) / 20)
    mixed = probe("mix", save("a.wav", speech), save("m.wav", masker), onset, snr)
    np.testing.assert_allclose(mixed, speech + gain * excerpt, atol=1e-5)


def test_a_masker_that_cannot_mask_is_refused() -> None:
    save("a.wav", noise(1600))
    save("m.wav", np.pad(noise(1600), (RATE, 0)))
    assert "lasts 1.10 s, and cannot start at 2 s" in probe_refusal("mix", "a.wav", "m.wav", 2, 0)
    assert "silent during the speech" in probe_refusal("mix", "a.wav", "m.wav", 0, 0)


@pytest.mark.parametrize(("kind", "slope"), [("white", 0), ("speech_shaped", -9)])
def test_noises_have_their_spectra(kind: str, slope: float) -> None:
    made = probe("noise", kind, 200000)
    hertz, power = signal.welch(made, RATE, nperseg=512)
    level = 10 * np.log10(power)
    for low, high, expected in ((150, 480, 0), (550, 7500, slope)):
        band = (hertz > low) & (hertz < high)
        assert np.polyfit(np.log2(hertz[band]), level[band], 1)[0] == pytest.approx(
            expected, abs=0.4
        )
    assert made.var() == pytest.approx(1, abs=0.02)
    assert np.mean(made**4) == pytest.approx(3, abs=0.15)


def band_envelopes(sound: np.ndarray, channels: int) -> np.ndarray:
    places = np.linspace(*np.log10(np.array([100, 7000]) / 165.4 + 0.88), channels + 1)
    edges = 165.4 * (10**places - 0.88)
    filters = [
        signal.butter(3, edges[c : c + 2], "band", fs=RATE, output="sos") for c in range(channels)
    ]
    bands = np.array([signal.sosfiltfilt(sos, sound) for sos in filters])
    return np.sqrt(signal.convolve(bands**2, np.ones((1, 800)) / 800, "valid").clip(0))


def test_the_vocoder_keeps_the_envelopes_of_its_bands_and_nothing_finer(word: Path) -> None:
    clean = samples_of(word)
    vocoded = {channels: probe("vocode", word, channels) for channels in (1, 4, 16)}
    for own, made in zip(band_envelopes(clean, 4), band_envelopes(vocoded[4], 4), strict=True):
        assert np.corrcoef(own, made)[0, 1] > 0.85
        assert abs(10 * np.log10(np.mean(own**2) / np.mean(made**2))) < 3
    fine = band_envelopes(clean, 16).ravel()
    fits = [np.corrcoef(fine, band_envelopes(made, 16).ravel())[0, 1] for made in vocoded.values()]
    assert fits[0] < fits[1] < fits[2]
    assert fits[0] < 0.3
    assert fits[2] > 0.9
    assert all(abs(np.corrcoef(clean, made)[0, 1]) < 0.15 for made in vocoded.values())


@pytest.mark.parametrize("floor", [0, 1e-4, 3e-3])
@pytest.mark.parametrize("lead", [0, 1003, 24000])
def test_the_onset_is_that_of_a_weak_consonant_whatever_comes_before(
    floor: float, lead: int
) -> None:
    fricative, closure, vowel = 0.015 * noise(1600), np.zeros(800), 0.2 * noise(4000, 1)
    sound = np.pad(np.concatenate([fricative, closure, vowel]), (lead, 2000))
    sound += floor * noise(len(sound), 2)
    if lead > RATE:
        sound[1000:3000] += 0.015 * noise(2000, 3)  # a breath
    onset = int(execute([PROBE, "onset", save("a.wav", sound)]).stdout)
    assert abs(onset - lead) <= 0.01 * RATE


def test_a_fingerprint_knows_a_copy_and_not_another_token(word: Path) -> None:
    changes = {
        "a.flac": "pad 0.3171 1",
        "b.wav": "rate 44100 vol 0.03 channels 2",
        "c.ogg": "rate 22050 pad 0.01",
        "d.wav": "rate 8000 highpass 300",
        "e.wav": "silence 1 0.01 0.2%",
    }
    for name, effects in changes.items():
        sox(word, name, *effects.split())
    assert likeness(word, *changes)[0].min() > SAME_RECORDING
    others = [say("the beaker fell", f"{stretch}.wav", stretch=stretch) for stretch in (0.95, 1.05)]
    assert likeness(word, *others)[0, 1:].max() < SAME_RECORDING - 0.1


def test_no_real_token_is_taken_for_another() -> None:
    """Each talker said each digit five times."""
    folder = Path(real_data("speech/digits"))
    alike = likeness(*(folder / name for name in pd.read_csv(folder / "recordings.csv").audio))
    assert np.diag(alike).min() > 0.95
    assert np.triu(alike, 1).max() < SAME_RECORDING
