"""The fit to responses in plain NumPy and SciPy, and people who answer by a known rule."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import optimize, stats
from scipy.special import log_softmax, logsumexp, softmax

FOLDS, PRIOR_PRECISION = 5, 0.01


def edit_distance(one: list[str], other: list[str]) -> int:
    costs = np.add.outer(np.arange(len(one) + 1), np.arange(len(other) + 1))
    for i, a in enumerate(one):
        for j, b in enumerate(other):
            costs[i + 1, j + 1] = min(
                costs[i, j] + (a != b), costs[i, j + 1] + 1, costs[i + 1, j] + 1
            )
    return int(costs[-1, -1])


def listener_terms(scores: np.ndarray) -> list[np.ndarray]:
    """A score and a mark for what is ruled out, from runs x items x options, averaged over runs."""
    ruled_out = np.isneginf(scores)
    lowest = np.where(ruled_out, np.inf, scores).min(axis=-1, keepdims=True)
    filled = np.where(ruled_out, lowest, scores)
    return [np.where(np.isfinite(filled), filled, 0).mean(axis=0), ruled_out.mean(axis=0)]


def draw_counts(utilities: np.ndarray, listeners: int, random: np.random.Generator) -> np.ndarray:
    return random.multinomial(listeners, softmax(utilities.astype(float), axis=-1))


@dataclass
class Answers:
    """One row for each response. The masks are responses x options."""

    item: np.ndarray
    count: np.ndarray
    cluster: np.ndarray
    named: np.ndarray
    offered: np.ndarray

    def fit(self, terms: list[np.ndarray], scales: list[np.ndarray] | None = None) -> pd.DataFrame:
        """Each term is items x options; its scale, if any, has a value for each response."""
        x = np.stack([term[self.item] for term in terms], axis=-1).astype(float)
        even = self.offered / self.offered.sum(axis=1, keepdims=True)
        x -= np.einsum("ro,rok->rk", even, x)[:, None]
        spread = np.sqrt(np.einsum("r,ro,rok->k", self.count / self.count.sum(), even, x**2))
        x = x * (1 if scales is None else np.stack(scales, axis=-1)[:, None])
        x = x[..., spread > 1e-9] / spread[spread > 1e-9]
        folds = np.unique(self.cluster, return_inverse=True)[1] % FOLDS
        held_out = np.zeros(self.named.shape)
        for fold in range(FOLDS):
            chances = self.log_chances(x, self.best_weights(x, self.count * (folds != fold)))
            held_out[folds == fold] = chances[folds == fold]
        fitted = self.log_chances(x, self.best_weights(x, self.count))
        best = np.where(self.named, held_out, -np.inf).max(axis=1, keepdims=True)
        tied = np.isclose(held_out, best, rtol=0, atol=1e-9)
        above = ((held_out > best) & ~tied).sum(axis=1)
        return pd.DataFrame(
            {"bits": self.bits(held_out), "fitted_bits": self.bits(fitted)}
            | {f"top_{k}": np.clip((k - above) / tied.sum(axis=1), 0, 1) for k in (1, 10)}
        )

    def log_chances(self, x: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return log_softmax(np.where(self.offered, x @ weights, -np.inf), axis=1)

    def bits(self, log_chances: np.ndarray) -> np.ndarray:
        return -logsumexp(np.where(self.named, log_chances, -np.inf), axis=1) / np.log(2)

    def best_weights(self, x: np.ndarray, counts: np.ndarray) -> np.ndarray:
        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            chances = self.log_chances(x, weights)
            given = softmax(np.where(self.named, chances, -np.inf), axis=1)
            slope = np.einsum("ro,rok->k", counts[:, None] * (np.exp(chances) - given), x)
            value = counts @ self.bits(chances) * np.log(2)
            return (
                value + PRIOR_PRECISION * weights @ weights / 2,
                slope + PRIOR_PRECISION * weights,
            )

        return optimize.minimize(loss, np.zeros(x.shape[-1]), jac=True, method="BFGS").x

    def mean(self, values: pd.Series, people: np.ndarray | None = None) -> tuple[float, float, int]:
        """With its error over clusters, and people if given, and its degrees of freedom."""
        mean = np.average(values, weights=self.count)
        residuals = pd.Series(self.count * (np.asarray(values) - mean) / self.count.sum())

        def variance(*keys: np.ndarray) -> float:
            sums = residuals.groupby(list(keys)).sum()
            return len(sums) * sums.var()

        if people is None:
            return mean, np.sqrt(variance(self.cluster)), len(set(self.cluster)) - 1
        each = [variance(self.cluster), variance(people)]
        error = np.sqrt(max(sum(each) - variance(self.cluster, people), *each))
        return mean, error, min(len(set(self.cluster)), len(set(people))) - 1

    def interval(self, values: pd.Series, people: np.ndarray | None = None) -> list[float]:
        mean, error, freedom = self.mean(values, people)
        return [mean, *stats.t.interval(0.95, freedom, mean, error)]

    def nested_gain(self, baseline: pd.DataFrame, fit: pd.DataFrame, added: int) -> list[float]:
        held_out = self.mean(baseline.bits - fit.bits)[0]
        gain, error, freedom = self.mean(baseline.fitted_bits - fit.fitted_bits)
        left = freedom + 1 - added
        critical = np.sqrt(stats.f.ppf(0.95, added, left) * added * freedom / left)
        root, reach = np.sqrt(gain), critical * error / (2 * np.sqrt(gain))
        ends = max(0, root - reach) ** 2, (root + reach) ** 2
        return [held_out, min(held_out, ends[0]), max(held_out, ends[1])]
