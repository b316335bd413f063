"""The cohort model's peers. The decoders train a sample of the words on all of percept's states;
words are independent, so their time is scaled up to the whole lexicon."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import scipy.linalg
import torch
import xarray as xr
import yaml

SAMPLE = 512


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def gemm(_: dict[str, Any]) -> float:
    """Operations a second."""
    a, b, c = (
        np.ones((8192, 1024), np.float32),
        np.ones((1024, 4096), np.float32),
        np.ones((8192, 4096), np.float32),
    )
    return 2 * a.size * 4096 / min(timed(lambda: np.matmul(a, b, out=c))[0] for _ in range(4))


def problem(request: dict[str, Any]) -> tuple[np.ndarray, np.ndarray, int]:
    """The states of all prefixes, the sample's targets, and the number of words."""
    words = [tuple(line.split()) for line in Path(request["words"]).read_text().splitlines()]
    steps = {
        prefix: step for step, prefix in enumerate(w[: i + 1] for w in words for i in range(len(w)))
    }
    row_of = {prefix: row for row, prefix in enumerate(steps)}
    targets = np.zeros((len(steps), SAMPLE), np.float32)
    for column, word in enumerate(words[:SAMPLE]):
        targets[[row_of[word[: i + 1]] for i in range(len(word))], column] = 1
    return xr.load_dataset(request["trace"]).state.values[list(steps.values())], targets, len(words)


def torch_perceptron(request: dict[str, Any]) -> dict[str, float]:
    states, targets, words = problem(request)
    x, t = torch.from_numpy(states), torch.from_numpy(targets)
    weights = torch.zeros(x.shape[1], SAMPLE)

    def train() -> None:
        learning = torch.arange(
            SAMPLE
        )  # words without an error in an epoch drop out, as in percept
        for _ in range(50):
            w, wanted, erred = (
                weights[:, learning],
                t[:, learning],
                torch.zeros(len(learning), dtype=torch.bool),
            )
            for rows in torch.randperm(len(x)).split(request["batch"]):
                batch = x[rows]
                errors = wanted[rows] - (batch @ w).gt_(0)
                w.addmm_(batch.T, errors)
                erred |= errors.any(0)
            weights[:, learning] = w
            if not len(learning := learning[erred]):
                return

    seconds, _ = timed(train)
    return {
        "seconds": seconds * words / SAMPLE,
        "exact": float(((x @ weights > 0) == t).all(0).float().mean()),
    }


def solve_duals(z: np.ndarray, signs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Coordinate descent on many words' working sets at once; z is words x examples x units."""
    gram = z @ z.mT / z.shape[2] + 0.2
    alphas, outputs = np.zeros_like(signs), np.zeros_like(signs)
    for i in list(range(z.shape[1])) * 30:
        wanted = np.maximum(
            0, signs[:, i] * (alphas[:, i] + (signs[:, i] - outputs[:, i]) / gram[:, i, i])
        )
        change = signs[:, i] * wanted - alphas[:, i]
        alphas[:, i] += change
        outputs += change[:, None] * gram[:, i]
    return (alphas[:, None] @ z)[:, 0] / z.shape[2], 0.2 * alphas.sum(1)


def numpy_margin(request: dict[str, Any]) -> dict[str, float]:
    states, targets, words = problem(request)
    own = targets.T > 0

    def whiten() -> np.ndarray:
        x = states - states.mean(0)
        covariance = x.T @ x / len(x)
        covariance += (
            np.eye(len(covariance), dtype=np.float32) * 1e-3 * covariance.diagonal().mean()
        )
        return scipy.linalg.solve_triangular(np.linalg.cholesky(covariance), x.T, lower=True).T

    def train() -> np.ndarray:
        scores, chosen, learning = (targets.T @ z) @ z.T, own.copy(), np.arange(SAMPLE)
        for size in range(56, 56 * 5, 56):
            rows = np.argpartition(np.where(chosen[learning], -np.inf, -scores[learning]), size)[
                :, :size
            ]
            chosen[learning[:, None], rows] = True
            w, b = solve_duals(
                z[rows], np.where(own[learning[:, None], rows], 1, -1).astype(np.float32)
            )
            scores[learning] = w @ z.T + b[:, None]
            if not len(learning := learning[((scores[learning] > 0) != own[learning]).any(1)]):
                break
        return scores

    whitening, z = timed(whiten)
    seconds, scores = timed(train)
    return {
        "seconds": whitening + seconds * words / SAMPLE,
        "exact": float(((scores > 0) == own).all(1).mean()),
    }


def jax_settling(request: dict[str, Any]) -> dict[str, Any]:
    model = xr.load_dataset(request["model"])
    keys = yaml.safe_load(model.attrs["study"])
    side = keys["field_size"]

    def blur(width: float) -> np.ndarray:
        distance = np.minimum(np.arange(side), side - np.arange(side))
        taps = np.exp(-(distance**2) / (2 * width**2)) * (distance <= 3.72 * width)
        return scipy.linalg.circulant(taps / taps.sum()).astype(np.float32)

    near, far = blur(keys["excitation_width"]), blur(keys["inhibition_width"])

    def rolled(a: jax.Array, matrix: np.ndarray) -> jax.Array:
        for axis in (1, 2):
            a = sum(tap * jnp.roll(a, shift, axis) for shift, tap in enumerate(matrix[0]) if tap)
        return a

    def settler(smooth: Callable[[jax.Array, np.ndarray], jax.Array]) -> Callable[[jax.Array], Any]:
        def step(now: tuple[jax.Array, jax.Array, int]) -> tuple[jax.Array, jax.Array, int]:
            u, moving, steps = now
            a = jnp.clip(u, 0, 1)
            bracket = (
                keys["excitation"] * smooth(a, near)
                - keys["inhibition"] * smooth(a, far)
                + keys["field_bias"]
                - u
            )
            u += keys["settle_rate"] * bracket * moving[:, None, None]
            return u, moving & (jnp.abs(bracket).max((1, 2)) >= keys["settle_tolerance"]), steps + 1

        return jax.jit(
            lambda u: jax.lax.while_loop(
                lambda now: now[1].any() & (now[2] < 1000), step, (u, jnp.ones(len(u), bool), 0)
            )
        )

    patterns = model.input_weights.values.reshape(-1, side, side)
    pairs = np.random.default_rng(0).integers(len(patterns), size=(2, 256))
    starts, trials = patterns[pairs[0]] + patterns[pairs[1]], []
    for name, smooth in (("products", lambda a, matrix: matrix @ a @ matrix), ("stencil", rolled)):
        settle = settler(smooth)
        for batch in (1, 8, 64):
            batches = [jnp.asarray(part) for part in starts.reshape(-1, batch, side, side)]
            jax.block_until_ready(settle(batches[0]))
            seconds, ends = timed(
                lambda settle=settle, batches=batches: jax.block_until_ready(
                    [settle(u) for u in batches]
                )
            )
            settled = not any(end[1].any() for end in ends)
            trials.append(
                {"name": name, "microseconds": 1e6 * seconds / len(starts), "settled": settled}
            )
    return min(trials, key=lambda trial: trial["microseconds"])


if __name__ == "__main__":
    asked = json.loads(sys.argv[1])
    tasks = {"gemm": gemm, "torch": torch_perceptron, "numpy": numpy_margin, "settle": jax_settling}
    print(json.dumps(tasks[asked["task"]](asked)))
