"""A dense softmax in PyTorch, on percept's own states and with its training regime. The time leaves
out the making of the states."""

import json
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import xarray as xr

TOKENS_AT_ONCE, PARCEL_WORDS, PARCELS_A_TRACE, BATCH = 8, 192, 8, 512
RATE, RIDGE, MOST_TOKENS, BIAS_INPUT = 4, 0.1, 2, 16
Token = tuple[int, ...]


@dataclass
class Parcel:
    states: torch.Tensor
    rows: torch.Tensor  # this and the next two: so many tokens of a word pass through a state
    words: torch.Tensor
    counts: torch.Tensor


class Speaker:
    """Mishears words as the model's training did, and has percept settle their states."""

    def __init__(self, request: dict[str, str]) -> None:
        self.request = request
        self.model = xr.load_dataset(request["model"])
        self.phones = list(self.model.phone.values)
        self.words = [
            [self.phones.index(phone) for phone in text.split()]
            for text in self.model.pronunciation.values
        ]
        self.totals = self.model.phone_confusion.values.cumsum(axis=1)
        self.random = np.random.default_rng(1)

    def mishear(self, word: int, copies: int) -> list[Token]:
        totals = self.totals[self.words[word]]
        draws = self.random.random((copies, len(totals), 1)) * totals[:, -1:]
        return list(map(tuple, (totals < draws).sum(axis=2).tolist()))

    def settle(self, tokens: list[Token]) -> tuple[torch.Tensor, dict[Token, int]]:
        """The states, and the row of each prefix."""
        distinct = sorted(set(tokens))
        trace = Path(self.request["trace"])
        subprocess.run(
            [self.request["percept"], "decode", self.request["field"], "--csv", "--states"]
            + ["-o", trace, "--overwrite"],
            input="\n".join(" ".join(self.phones[phone] for phone in token) for token in distinct),
            text=True,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        prefixes = [token[: n + 1] for token in distinct for n in range(len(token))]
        with xr.open_dataset(trace, mask_and_scale=False) as traced:
            states = torch.from_numpy(traced.state.values)
        return states, {prefix: row for row, prefix in enumerate(prefixes)}

    def parcels(self, words: np.ndarray) -> list[Parcel]:
        spoken = [(word, token) for word in words for token in self.mishear(word, TOKENS_AT_ONCE)]
        states, row_of = self.settle([token for _, token in spoken])
        parcels = []
        for first in range(0, len(spoken), PARCEL_WORDS * TOKENS_AT_ONCE):
            labels = Counter(
                (row_of[token[: n + 1]], word)
                for word, token in spoken[first : first + PARCEL_WORDS * TOKENS_AT_ONCE]
                for n in range(len(token))
            )
            pairs = torch.tensor(list(labels))
            used, rows = pairs[:, 0].unique(return_inverse=True)
            order = torch.from_numpy(self.random.permutation(len(used)))
            counts = torch.tensor(list(labels.values()), dtype=torch.float32)
            parcels.append(Parcel(states[used[order.argsort()]], order[rows], pairs[:, 1], counts))
        return parcels


class Learner:
    def __init__(self, sample: torch.Tensor, words: int, kind: torch.dtype) -> None:
        self.mean, self.kind = sample.mean(0), kind
        covariance = torch.cov(sample.T)
        ridge = RIDGE * covariance.diagonal().mean() * torch.eye(len(covariance))
        self.factor = torch.linalg.inv(torch.linalg.cholesky(covariance + ridge)).T.to(kind)
        self.weights, self.biases = torch.zeros(words, len(covariance)), torch.zeros(words)

    def whiten(self, states: torch.Tensor) -> torch.Tensor:
        return (states - self.mean).to(self.kind) @ self.factor

    def scores(self, whitened: torch.Tensor) -> torch.Tensor:
        return torch.addmm(self.biases.to(self.kind), whitened, self.weights.to(self.kind).T)

    def learn(self, parcel: Parcel, rate: float) -> None:
        whitened = self.whiten(parcel.states)
        empty = torch.zeros(len(whitened))
        tokens = empty.index_add(0, parcel.rows, parcel.counts)
        most = empty.scatter_reduce(0, parcel.rows, parcel.counts, "amax").clamp(min=MOST_TOKENS)
        squares = whitened.float().square().sum(1).clamp(min=whitened.shape[1])
        steps = rate * MOST_TOKENS / most / squares
        for first in range(0, len(whitened), BATCH):
            rows = slice(first, first + BATCH)
            changes = self.scores(whitened[rows]).softmax(1, dtype=torch.float32)
            changes *= -(tokens[rows] * steps[rows])[:, None]
            own = parcel.rows // BATCH == first // BATCH
            amounts = parcel.counts[own] * steps[parcel.rows[own]]
            changes[parcel.rows[own] - first, parcel.words[own]] += amounts
            self.weights += changes.to(self.kind).T @ whitened[rows]
            self.biases += BIAS_INPUT * changes.sum(0)


def fastest_kind(parcel: Parcel, words: int) -> torch.dtype:
    short = Parcel(
        parcel.states[:BATCH],
        *(column[parcel.rows < BATCH] for column in (parcel.rows, parcel.words, parcel.counts)),
    )
    seconds = {}
    for kind in [torch.float32, *([torch.bfloat16] * torch.ops.mkldnn._is_mkldnn_bf16_supported())]:
        learner = Learner(parcel.states, words, kind)
        learner.learn(short, 0)
        start = time.process_time()
        learner.learn(short, 0)
        seconds[kind] = time.process_time() - start
    return min(seconds, key=seconds.__getitem__)


def accuracies(speaker: Speaker, learner: Learner) -> dict[str, float]:
    """Of both decoders, on the same fresh tokens."""
    words = torch.arange(len(speaker.words))
    lengths = torch.tensor([len(word) for word in speaker.words])
    weights = torch.from_numpy(speaker.model.output_weights.values)
    thresholds = torch.from_numpy(speaker.model.output_threshold.values)
    right = {"accuracy": [], "percept_accuracy": []}
    for _ in range(2):
        tokens = [speaker.mishear(word, 1)[0] for word in words]
        states, row_of = speaker.settle(tokens)
        ends = states[[row_of[token] for token in tokens]]
        scores = learner.scores(learner.whiten(ends)).float(), ends @ weights.T - thresholds
        for name, of_decoder in zip(right, scores, strict=True):
            of_decoder[lengths[:, None] != lengths] = -torch.inf
            right[name].append(of_decoder.argmax(1) == words)
    return {name: float(torch.cat(marks).float().mean()) for name, marks in right.items()}


def main(request: dict[str, str]) -> dict[str, object]:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    speaker = Speaker(request)
    words = len(speaker.words)
    rounds = int(request["tokens"]) // TOKENS_AT_ONCE
    stream = np.concatenate([speaker.random.permutation(words) for _ in range(rounds)])
    sample = speaker.parcels(speaker.random.choice(words, 2 * PARCEL_WORDS))
    kind = fastest_kind(sample[0], words)
    start = time.process_time()
    learner = Learner(torch.cat([parcel.states for parcel in sample]), words, kind)
    seconds = time.process_time() - start
    for first in range(0, len(stream), PARCEL_WORDS * PARCELS_A_TRACE):
        parcels = speaker.parcels(stream[first : first + PARCEL_WORDS * PARCELS_A_TRACE])
        start = time.process_time()
        for number, parcel in enumerate(parcels):
            learner.learn(parcel, RATE * (1 - (first + number * PARCEL_WORDS) / len(stream)))
        seconds += time.process_time() - start
    return {"seconds": seconds, "kind": str(kind).removeprefix("torch.")} | accuracies(
        speaker, learner
    )


if __name__ == "__main__":
    print(json.dumps(main(json.loads(sys.argv[1]))))
