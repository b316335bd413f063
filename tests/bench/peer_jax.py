"""Letter networks in JAX: each stage is one compiled scan, mapped over an ensemble."""

import functools
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

Array = jax.Array
Layers = list[tuple[Array, Array]]
CHUNK = 800  # presentations in one call


def fire(bits: Array, z: Array) -> Array:
    return (bits < jax.nn.sigmoid(z)).astype(jnp.float32)


def backprop(layers: Layers, x: Array, y: Array, rate: float, lowest: int) -> Layers:
    outputs = [x]
    for weights, biases in layers:
        outputs.append(jax.nn.sigmoid(outputs[-1] @ weights + biases))
    error, layers = rate * (y - outputs[-1]), list(layers)
    for level in range(len(layers) - 1, lowest - 1, -1):
        (weights, biases), below = layers[level], outputs[level]
        change = below.T * error if len(x) == 1 else below.T @ error
        layers[level] = (weights + change, biases + error.sum(0))
        error = (error @ weights.T) * below * (1 - below)
    return layers


def contrast(
    machine: tuple[Array, ...], v: Array, noise: list[Array], rate: float
) -> tuple[Array, ...]:
    weights, biases, visible_biases = machine
    h = fire(noise[0], v @ weights + biases)
    v2 = fire(noise[1], h @ weights.T + visible_biases)
    h2 = fire(noise[2], v2 @ weights + biases)
    if len(v) == 1:
        change = v.T * (rate * h) - v2.T * (rate * h2)
    else:
        change = jnp.concatenate([v, v2]).T @ (rate * jnp.concatenate([h, -h2]))
    return (
        weights + change,
        biases + rate * (h - h2).sum(0),
        visible_biases + rate * (v - v2).sum(0),
    )


def run_chunk(
    kind: str,
    rate: float,
    level: int,
    state: Any,  # noqa: ANN401
    fixed: Layers,
    order: Array,
    key: Array,
    data: tuple[Array, Array],
) -> Any:  # noqa: ANN401
    x, y = data
    if kind == "bp":
        return jax.lax.scan(
            lambda now, rows: (backprop(now, x[rows], y[rows], rate, level), None), state, order
        )[0]
    visible, hidden = state[0].shape
    widths = [hidden] * (len(fixed) + 1) + [visible, hidden]
    # Drawing a chunk's noise at once is faster than drawing within the scan.
    noise = jax.random.uniform(key, (*order.shape, sum(widths)))

    def step(
        machine: tuple[Array, ...], batch: tuple[Array, Array]
    ) -> tuple[tuple[Array, ...], None]:
        v, draws = x[batch[0]], jnp.split(batch[1], np.cumsum(widths)[:-1], axis=1)
        for (weights, biases), draw in zip(fixed, draws, strict=False):
            v = fire(draw, v @ weights + biases)
        if kind == "labelled":
            v = jnp.concatenate([v, y[batch[0]]], axis=1)
        return contrast(machine, v, draws[len(fixed) :], rate), None

    return jax.lax.scan(step, state, (order, noise))[0]


@functools.cache
def compiled(kind: str, rate: float, level: int, networks: int) -> Callable[..., Any]:
    chunk = functools.partial(run_chunk, kind, rate, level)
    return jax.jit(jax.vmap(chunk, (0, 0, 0, 0, None)) if networks > 1 else chunk)


def trainer(
    case: dict[str, Any],
    stages: list[tuple[str, int, float]],
    sizes: list[int],
    data: tuple[np.ndarray, np.ndarray],
    networks: int,
) -> Callable[[int], tuple[float, Any]]:
    batch, lead, rng = case["batch_size"], (networks,) * (networks > 1), np.random.default_rng(1)

    def draw(*shape: int) -> Array:
        return jnp.asarray(rng.normal(0, 0.1, (*lead, *shape)), jnp.float32)

    def train(presentations: int) -> tuple[float, Any]:
        on_device = jax.device_put(data)
        layers = [(draw(a, b), draw(b)) for a, b in zip(sizes, sizes[1:], strict=False)]
        seconds = 0.0
        for kind, level, share in stages:
            state, fixed = layers, []
            if kind != "bp":
                rows = sizes[level] + sizes[-1] * (kind == "labelled")
                state, fixed = (
                    (draw(rows, sizes[level + 1]), draw(sizes[level + 1]), draw(rows)),
                    layers[:level],
                )
            rate = case["bp_rate" if kind == "bp" else "rbm_rate"] / batch
            chunk = compiled(kind, rate, level * (kind == "bp"), networks)
            count = max(2, round(presentations * share / CHUNK))
            orders = list(
                jnp.asarray(rng.integers(len(data[0]), size=(count, *lead, CHUNK // batch, batch)))
            )
            keys = list(jax.random.split(jax.random.key(level), (count, *lead)))
            jax.block_until_ready(chunk(state, fixed, orders[0], keys[0], on_device))  # compiles
            start = time.perf_counter()
            for order, key in zip(orders, keys, strict=True):
                state = chunk(state, fixed, order, key, on_device)
            jax.block_until_ready(state)
            seconds += share * (time.perf_counter() - start) / (count * CHUNK * networks)
            if kind == "bp":
                layers = state
                continue
            layers[level] = (state[0][..., : sizes[level], :], state[1])
            if kind == "labelled":
                layers[-1] = (state[0][..., sizes[level] :, :].mT, state[2][..., sizes[level] :])
        return seconds, jax.tree.map(lambda a: np.asarray(a[0] if lead else a), layers)

    return train
