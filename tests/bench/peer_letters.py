"""Tries every peer briefly on each case, then trains the fastest in full and tests it."""

import functools
import json
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import peer_eager
import peer_jax
from PIL import Image, ImageDraw, ImageFont
from sklearn.neural_network import MLPClassifier

Case = dict[str, Any]
Data = tuple[np.ndarray, np.ndarray]
# Trains on this many presentations; gives seconds for each, and the first network's weights.
Trainer = Callable[[int], tuple[float, list[tuple[np.ndarray, np.ndarray]]]]


@functools.cache
def images(alphabet: str, side: int, letter_size: float) -> tuple[Data, Data]:
    """The stimuli that percept is given: eight DejaVu faces, three sizes, nine positions."""
    rows, labels = [], []
    for family in ("Sans", "Sans Mono"):
        for style in ("", ":bold", ":italic", ":bold:italic"):
            path = subprocess.check_output(
                ["fc-match", "-f", "%{file}", f"DejaVu {family}{style}"], text=True
            )
            for scale in (0.9, 1, 1.1):
                font = ImageFont.truetype(path, 4 * side * letter_size * scale)
                for label, letter in enumerate(alphabet):
                    left, top, right, bottom = font.getmask(letter).getbbox()
                    offset = font.getmask2(letter)[1]
                    canvas = Image.new("L", (4 * side, 4 * side))
                    corner = (
                        2 * side - offset[0] - (left + right) // 2,
                        2 * side - offset[1] - (top + bottom) // 2,
                    )
                    ImageDraw.Draw(canvas).text(corner, letter, 255, font)
                    ink = np.asarray(canvas.reduce(4)) >= 128
                    rows += [
                        np.roll(ink, (y, x), (0, 1)).ravel() for y in (-1, 0, 1) for x in (-1, 0, 1)
                    ]
                    labels += [label] * 9
    order = np.random.default_rng(0).permutation(len(rows))
    x, y = np.array(rows, np.float32)[order], np.eye(len(alphabet), dtype=np.float32)[labels][order]
    return (x[1000:], y[1000:]), (x[:1000], y[:1000])


def stages(case: Case) -> list[tuple[str, int, float]]:
    """Each stage's kind, layer and share of the presentations, as in networks/training.h."""
    name, depth = case["architecture"], case["hidden_layers"]
    share = {"rbm": 1.0, "bp": 0.0}.get(name, 0.5)
    top = "rbm" if name == "hybrid" else "labelled"
    listed = [
        (top if level == depth - 1 else "rbm", level, share / depth) for level in range(depth)
    ]
    listed.append(("bp", depth if name == "hybrid" else 0, 1 - share))
    return [stage for stage in listed if stage[2]]


def scikit_learn(case: Case, data: Data) -> Trainer:
    def train(presentations: int) -> tuple[float, list[tuple[np.ndarray, np.ndarray]]]:
        model = MLPClassifier(
            [case["hidden_units"]],
            "logistic",
            solver="sgd",
            alpha=0,
            batch_size=case["batch_size"],
            learning_rate_init=case["bp_rate"],
            momentum=0,
            max_iter=1,
            shuffle=False,
        )
        chosen = np.arange(presentations) % len(data[0])
        x, y = data[0][chosen], data[1][chosen]
        start = time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            model.fit(x, y)
        return (time.perf_counter() - start) / presentations, list(
            zip(model.coefs_, model.intercepts_, strict=True)
        )

    return train


def measure(case: Case) -> dict[str, Any]:
    data, (x, y) = images(case["alphabet"], case["image_size"], case["letter_size"])
    sizes = [x.shape[1], *[case["hidden_units"]] * case["hidden_layers"], y.shape[1]]
    work = (case, stages(case), sizes, data)
    peers = {
        "JAX": peer_jax.trainer(*work, networks=1),
        "JAX (vmap)": peer_jax.trainer(*work, networks=4),
        "PyTorch": peer_eager.trainer(*work, peer_eager.Torch(1)),
        "PyTorch (bmm)": peer_eager.trainer(*work, peer_eager.Torch(8)),
        "NumPy": peer_eager.trainer(*work, peer_eager.NumPy()),
    }
    if case["architecture"] == "bp":
        peers["scikit-learn"] = scikit_learn(case, data)
    trials = {
        name: train(600 if case["batch_size"] == 1 else 2400)[0] for name, train in peers.items()
    }
    name = min(trials, key=trials.get)
    seconds, layers = peers[name](case["presentations"])
    seconds = min(seconds, trials[name], peers[name](2400)[0])
    for weights, biases in layers[:-1]:
        x = 0.5 + 0.5 * np.tanh((x @ weights + biases) / 2)
    drives = x @ layers[-1][0]
    right = (drives.argmax(1) == y.argmax(1)) & (drives.max(1) > 0.25)  # else no unit spikes
    return {
        "name": name,
        "microseconds": 1e6 * seconds,
        "accuracy": float(right.mean()),
    }


if __name__ == "__main__":
    print(json.dumps([measure(case) for case in json.loads(sys.argv[1])]))
