"""Cross-validates the choice of one setting for people's pairs, asymmetries and accuracies.

python3 tests/bench/confusions.py SEARCH.nc SAME-ON-ANOTHER-SEED.nc MATRIX.csv...

Among the cells that are 40 to 60% correct, it takes the one whose worst margin over the targets is
best on four fifths of the letters. That cell of the second file is scored on the other fifth.
"""

import sys

import numpy as np
import pandas as pd
import xarray as xr

NAMES = ["pairs", "asymmetries", "accuracies"]
TARGETS, WEIGHTS = np.array([0.8, 0.35, 0.6]), np.array([2, 1, 1])
DEALS, FOLDS = 100, 5


def aspects(matrices: np.ndarray, among: np.ndarray) -> list[np.ndarray]:
    """Standard scores over all letters, of which only those of `among` are returned."""
    turned = matrices.swapaxes(-1, -2)
    same, within = np.eye(len(among), dtype=bool), np.outer(among, among)
    scores = []
    for values, cells in ((matrices + turned, ~same), (matrices - turned, ~same), (matrices, same)):
        own = values[..., cells]
        standard = (own - own.mean(-1, keepdims=True)) / own.std(-1, keepdims=True)
        scores.append(standard[..., within[cells]])
    return scores


def r(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    x, y = x - x.mean(-1, keepdims=True), y - y.mean()
    return x @ y / np.sqrt((x**2).sum(-1) * (y @ y))


def cells_of(path: str) -> np.ndarray:
    means = xr.open_dataset(path).forced_confusion.mean("detail_run").values
    return means.reshape(-1, *means.shape[-2:])


search, fresh = map(cells_of, sys.argv[1:3])
shares = [pd.read_csv(path, index_col=0, comment="#").to_numpy() for path in sys.argv[3:]]
people = np.mean([each / each.sum(1, keepdims=True) for each in shares], axis=0)
eligible = abs(search.diagonal(0, 1, 2).mean(1) - 0.5) <= 0.1
search, fresh = search[eligible], fresh[eligible]
random = np.random.default_rng(0)
held_out = []
for _ in range(DEALS):
    folds = random.permutation(len(people)) % FOLDS
    for seen in (folds != fold for fold in range(FOLDS)):
        fits = np.array(list(map(r, aspects(search, seen), aspects(people, seen)))).T
        best = ((fits - TARGETS) * WEIGHTS).min(1).argmax()
        held_out.append((aspects(fresh[best], ~seen), aspects(people, ~seen)))
for index, name in enumerate(NAMES):
    model, human = (np.concatenate([fold[side][index] for fold in held_out]) for side in (0, 1))
    print(f"{name}: {r(model, human):.3f}")
