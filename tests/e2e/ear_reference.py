"""The frames and the ear in NumPy, from a saved model and samples at 16 kHz alone."""

import numpy as np
import xarray as xr


def mel_frames(samples: np.ndarray) -> np.ndarray:
    frames = []
    for start in range(-120, len(samples) - 279, 160):
        places = np.arange(start, start + 400)
        within = (places >= 0) & (places < len(samples))
        frame = np.zeros(400)
        frame[within] = samples[places[within]] - samples[places[within]].mean()
        frames.append(frame * np.hanning(401)[:400])
    power = np.abs(np.fft.rfft(frames, 512)[:, 1:256]) ** 2

    # Bins are pooled in twos above 2 kHz, and in fours above 4 kHz.
    bins = np.arange(1, 256)
    pooled = np.select([bins < 64, bins < 128], [1, 2], 4)
    hertz = (bins - bins % pooled + (pooled - 1) / 2) * 16000 / 512
    peaks, spacing = np.linspace(np.log1p(80 / 700), np.log1p(7200 / 700), 34, retstep=True)
    distance = np.abs(np.log1p(hertz / 700)[:, None] - peaks[1:-1]) / spacing
    bands = power @ np.maximum(1 - distance, 0)

    loudness = bands.sum(axis=1)
    level = (loudness.sum() / np.sqrt(loudness).sum()) ** 2
    return np.log1p(bands / (3e-6 * level)) / 4 - 1


def background(frames: np.ndarray) -> np.ndarray:
    smooth, lowest = 0, []
    for t, frame in enumerate(frames):
        smooth = smooth + (frame - smooth) / min(t + 1, 5)
        lowest.append(smooth if t < 5 else np.minimum(smooth, lowest[-1] + 0.004))
    return np.vstack([np.full((24 + 6, 32), -1), lowest, [lowest[-1]] * 8])


def phone_probabilities(path: str, frames: np.ndarray) -> xr.DataArray:
    ear = xr.load_dataset(path)
    padded = np.pad(frames, [(24 + 6, 8), (0, 0)], constant_values=-1)
    newest = np.arange(6 + 8, len(padded))
    changes = [2 * (padded[newest - i] - padded[newest - i + 1]) for i in range(1, 7)]
    inputs = np.hstack([padded[newest], *changes, background(frames)[newest]])
    sums = inputs @ ear.ear_input_weights.values + ear.ear_input_bias.values
    for taps, bias in zip(ear.ear_hidden_weights.values, ear.ear_hidden_bias.values, strict=True):
        active = np.maximum(sums, 0)
        sums = (
            sums[6:] + bias + active[:-6] @ taps[0] + active[3:-3] @ taps[1] + active[6:] @ taps[2]
        )
    odds = np.exp(np.maximum(sums, 0) @ ear.ear_output_weights.values + ear.ear_output_bias.values)
    phones = np.add.reduceat(odds, np.arange(0, odds.shape[1], 3), axis=1)
    return xr.DataArray(
        phones / phones.sum(axis=1, keepdims=True),
        {"phone": ear.ear_phone.values},
        ["frame", "phone"],
    )
