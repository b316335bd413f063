"""The field and its decoder in NumPy, from the manual's equations and a saved model alone."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import xarray as xr
import yaml
from numpy.typing import NDArray

Floats = NDArray[np.float64]
SILENCE = "silence"


class Stretch(NamedTuple):
    shares: Floats
    strength: float


Sound = str | Stretch


class PlainField:
    def __init__(self, path: str | Path) -> None:
        self.model = xr.load_dataset(path, mask_and_scale=False)
        self.keys = yaml.safe_load(self.model.attrs["study"])
        self.phones = list(self.model.phone.values)
        self.side = self.keys["field_size"]

    def blur(self, activity: Floats, width: float) -> Floats:
        offsets = np.arange(-int(3.72 * width), int(3.72 * width) + 1)
        taps = np.exp(-(offsets**2) / (2 * width**2))
        along_an_axis = sum(
            tap * np.roll(np.eye(self.side), offset, axis=0)
            for offset, tap in zip(offsets, taps / taps.sum(), strict=True)
        )
        square = activity.reshape(self.side, self.side)
        return np.ravel(along_an_axis @ square @ along_an_axis)

    def bracket(self, u: Floats, alive: Floats | float) -> Floats:
        activity = np.clip(u, 0, 1) * alive
        near = self.keys["excitation"] * self.blur(activity, self.keys["excitation_width"])
        far = self.keys["inhibition"] * self.blur(activity, self.keys["inhibition_width"])
        return np.asarray(-u + near - far + self.keys["field_bias"])

    def input(self, sound: Sound) -> Floats:
        """A phone, a blend such as B+P:0.3, ?, SILENCE, or a stretch of a recording."""
        weights = self.model.input_weights.values.astype(float)
        if not isinstance(sound, str):
            return np.asarray(sound.shares @ weights)
        if sound == SILENCE:
            return np.asarray(self.model.silence_weights.values, dtype=float)
        if sound == "?":
            return np.asarray(weights.mean(axis=0))
        names, _, share = sound.partition(":")
        rows = weights[[self.phones.index(name) for name in names.split("+")]]
        return np.asarray([1 - float(share), float(share)] @ rows if share else rows[0])

    def step(self, state: Floats, sound: Sound, alive: Floats | float) -> Floats:
        if self.keys.get("dynamics", "settled") == "settled":
            u = self.input(sound) + state
            for _ in range(self.keys["settle_steps"]):
                bracket = self.bracket(u, alive)
                u += self.keys["settle_rate"] * bracket
                if np.abs(bracket * alive).max() < float(self.keys["settle_tolerance"]):
                    break
        else:
            drift = self.keys["drift"]
            kept = (1 - drift) * state + drift * np.roll(state, -5 * self.side)
            u = self.keys["input_gain"] * self.input(sound) + self.keys["retention"] * kept
            if isinstance(sound, Stretch):
                u = sound.strength * u + (1 - sound.strength) * state / (1 - state)
            for _ in range(self.keys["input_steps"]):
                u += self.keys["input_rate"] * self.bracket(u, alive)
        return np.asarray(alive * np.maximum(u, 0) / (1 + np.maximum(u, 0)))

    def states(self, sounds: list[Sound], alive: Floats | float = 1) -> Floats:
        """After each sound. `alive` is 0 for the units of a lesion."""
        states = [self.model.resting_state.values.astype(float)]
        for sound in sounds:
            states.append(self.step(states[-1], sound, alive))
        return np.array(states[1:])

    def scores(self, states: Floats) -> Floats:
        return np.asarray(
            states @ self.model.output_weights.values.T - self.model.output_threshold.values
        )

    def probabilities(self, states: Floats) -> Floats:
        priors = self.keys["frequency_weight"] * self.model.word_log_prior.values
        strengths = self.scores(states) + priors
        odds = np.exp(strengths - strengths.max(axis=-1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
