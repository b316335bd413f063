"""Letter networks in PyTorch and NumPy, updating in place with one product for each layer."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from scipy.linalg.blas import sgemm

Tensor = np.ndarray | torch.Tensor
torch.set_grad_enabled(False)
torch.set_flush_denormal(True)


class NumPy:
    def __init__(self, networks: int = 1) -> None:
        self.networks, self.lead = networks, (networks,) * (networks > 1)
        self.rng = np.random.Generator(np.random.SFC64(1))

    array = staticmethod(np.ascontiguousarray)
    join = staticmethod(np.concatenate)

    def logistic(self, z: Tensor) -> Tensor:
        return 0.5 + 0.5 * np.tanh(0.5 * z)  # vectorised, unlike scipy.special.expit

    def fire(self, z: Tensor) -> Tensor:
        return (self.rng.random(z.shape, np.float32) < self.logistic(z)).astype(np.float32)

    def add_product(self, weights: Tensor, x: Tensor, error: Tensor) -> None:
        sgemm(1, error.T, x.T, 1, weights.T, trans_b=True, overwrite_c=True)


class Torch(NumPy):
    join = staticmethod(torch.cat)

    def array(self, values: Tensor) -> Tensor:
        return torch.as_tensor(values).contiguous()

    def logistic(self, z: Tensor) -> Tensor:
        return z.sigmoid_()

    def fire(self, z: Tensor) -> Tensor:
        return z.sigmoid_().gt_(torch.from_numpy(self.rng.random(z.shape, np.float32)))

    def add_product(self, weights: Tensor, x: Tensor, error: Tensor) -> None:
        (weights.baddbmm_ if self.lead else weights.addmm_)(x.mT, error)


def backprop(
    ops: NumPy, layers: list[list[Tensor]], x: Tensor, y: Tensor, rate: float, lowest: int
) -> None:
    outputs = [x]
    for weights, biases in layers:
        outputs.append(ops.logistic(outputs[-1] @ weights + biases))
    error = rate * (y - outputs[-1])
    for level in range(len(layers) - 1, lowest - 1, -1):
        (weights, biases), below, own = layers[level], outputs[level], error
        if level > lowest:
            error = (own @ weights.mT) * below * (1 - below)
        ops.add_product(weights, below, own)
        biases += own.sum(-2, keepdims=True)


def contrast(ops: NumPy, machine: list[Tensor], v: Tensor, rate: float) -> None:
    weights, biases, visible_biases = machine
    h = ops.fire(v @ weights + biases)
    v2 = ops.fire(h @ weights.mT + visible_biases)
    changes = rate * ops.join([h, -ops.fire(v2 @ weights + biases)], -2)
    ops.add_product(weights, ops.join([v, v2], -2), changes)
    biases += changes.sum(-2, keepdims=True)
    visible_biases += rate * (v - v2).sum(-2, keepdims=True)


def trainer(
    case: dict[str, Any],
    stages: list[tuple[str, int, float]],
    sizes: list[int],
    data: tuple[np.ndarray, np.ndarray],
    ops: NumPy,
) -> Callable[[int], tuple[float, Any]]:
    batch, (x, y) = case["batch_size"], map(ops.array, data)

    def draw(*shape: int) -> Tensor:
        return ops.array(ops.rng.normal(0, 0.1, (*ops.lead, *shape)).astype(np.float32))

    def train(presentations: int) -> tuple[float, Any]:
        layers = [[draw(a, b), draw(1, b)] for a, b in zip(sizes, sizes[1:], strict=False)]
        seconds = 0.0
        for kind, level, share in stages:
            rows, rate = (
                sizes[level] + sizes[-1] * (kind == "labelled"),
                case["bp_rate" if kind == "bp" else "rbm_rate"] / batch,
            )
            machine = [draw(rows, sizes[level + 1]), draw(1, sizes[level + 1]), draw(1, rows)]
            steps = max(2, round(presentations * share / batch))
            orders = ops.array(ops.rng.integers(len(x), size=(steps, *ops.lead, batch)))
            start = time.perf_counter()
            for order in orders:
                if kind == "bp":
                    backprop(ops, layers, x[order], y[order], rate, level)
                    continue
                v = x[order]
                for weights, biases in layers[:level]:
                    v = ops.fire(v @ weights + biases)
                contrast(
                    ops, machine, ops.join([v, y[order]], -1) if kind == "labelled" else v, rate
                )
            seconds += share * (time.perf_counter() - start) / (steps * batch * ops.networks)
            if kind != "bp":
                layers[level] = [machine[0][..., : sizes[level], :], machine[1]]
            if kind == "labelled":
                layers[-1] = [
                    ops.array(machine[0][..., sizes[level] :, :].mT),
                    ops.array(machine[2][..., sizes[level] :]),
                ]
        return seconds, [
            [np.asarray(part[0] if ops.lead else part) for part in layer] for layer in layers
        ]

    return train
