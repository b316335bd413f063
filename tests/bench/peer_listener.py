"""The continuous field and a dense softmax in PyTorch, with percept's patterns and training regime.
The time leaves out the drawing of the tokens."""

import json
import sys
import time
from collections import Counter
from dataclasses import dataclass

import numpy as np
import torch
import xarray as xr
import yaml

TOKENS_AT_ONCE, PARCEL_WORDS, BATCH = 8, 192, 512
MOST_TOKENS, INNER_WEIGHT, MASKED_SHARE, BIAS_INPUT = 2, 0.5, 0.01, 16
MASKED, SILENCE = -2, -1  # the last rows of Field.inputs
Token = tuple[int, ...]


@dataclass
class Parcel:
    """Examples: what was heard, of which word, and how many tokens it counts for."""

    heard: list[Token]
    words: torch.Tensor
    weights: torch.Tensor


class Speaker:
    """Mishears words as the model's training did."""

    def __init__(self, model: xr.Dataset) -> None:
        self.keys = yaml.safe_load(model.attrs["study"])
        phones = list(model.phone.values)
        self.words = [tuple(map(phones.index, text.split())) for text in model.pronunciation.values]
        self.totals = model.phone_confusion.values.cumsum(axis=1)
        self.random = np.random.default_rng(1)

    def mishear(self, spoken: Token) -> Token:
        heard: list[int] = []
        while not heard:
            for phone in (*spoken, None):
                while self.random.random() < self.keys["insertion_rate"]:
                    heard.append(int(self.random.integers(len(self.totals))))
                if phone is not None and self.random.random() >= self.keys["deletion_rate"]:
                    totals = self.totals[phone]
                    heard.append(int(totals.searchsorted(self.random.random() * totals[-1])))
        return tuple(heard)

    def training_token(self, word: int) -> Token:
        token = self.mishear(self.words[word])
        if self.random.random() < self.keys["twice_share"]:
            token = self.mishear(token)
        return (*(MASKED if self.random.random() < MASKED_SHARE else p for p in token), SILENCE)

    def parcel(self, words: np.ndarray) -> Parcel:
        examples = []
        for word in words:
            tokens = [self.training_token(word) for _ in range(TOKENS_AT_ONCE)]
            passes = Counter(token[: n + 1] for token in tokens for n in range(len(token)))
            for heard, count in passes.items():
                inner = heard[-1] != SILENCE
                if not inner or self.random.random() < self.keys["inner_share"]:
                    weight = min(count, MOST_TOKENS) * (INNER_WEIGHT if inner else 1.0)
                    examples.append((heard, word, weight))
        all_heard, labels, weights = zip(*examples, strict=True)
        return Parcel(list(all_heard), torch.tensor(labels), torch.tensor(weights))


class Field:
    def __init__(self, model: xr.Dataset) -> None:
        self.keys = yaml.safe_load(model.attrs["study"])
        patterns = torch.tensor(model.input_weights.values)
        silence = torch.tensor(model.silence_weights.values)
        self.inputs = self.keys["input_gain"] * torch.vstack([patterns, patterns.mean(0), silence])
        self.resting = torch.tensor(model.resting_state.values)
        self.near, self.far = self.filter("excitation"), self.filter("inhibition")

    def filter(self, name: str) -> torch.Tensor:
        """Along one axis of the torus."""
        width, side = self.keys[f"{name}_width"], self.keys["field_size"]
        offsets = range(-int(3.72 * width), int(3.72 * width) + 1)
        taps = sum(np.exp(-(d**2) / (2 * width**2)) * np.roll(np.eye(side), d, 0) for d in offsets)
        return torch.tensor(taps * self.keys[name] ** 0.5 / taps[0].sum(), dtype=torch.float32)

    def step(self, states: torch.Tensor, phones: list[int]) -> torch.Tensor:
        u = self.inputs[phones].add_(states, alpha=self.keys["retention"])
        u = u.view(-1, *self.near.shape)
        for _ in range(self.keys["input_steps"]):
            activity = u.clamp(0, 1)
            drive = self.near @ activity @ self.near - self.far @ activity @ self.far
            u.lerp_(drive.add_(self.keys["field_bias"]), self.keys["input_rate"])
        return u.relu_().div_(1 + u).flatten(1)

    def plan(self, heard: list[Token]) -> list[tuple[list[int], list[int], list[int], list[int]]]:
        """For each depth: its prefixes' parents and phones, and which of them are whose ends."""
        levels, rows = [], {(): 0}
        for depth in range(1, max(map(len, heard)) + 1):
            prefixes = list(dict.fromkeys(token[:depth] for token in heard if len(token) >= depth))
            parents = [rows[prefix[:-1]] for prefix in prefixes]
            rows = {prefix: row for row, prefix in enumerate(prefixes)}
            ended = [i for i, token in enumerate(heard) if len(token) == depth]
            phones = [prefix[-1] for prefix in prefixes]
            levels.append((parents, phones, ended, [rows[heard[i]] for i in ended]))
        return levels

    def hear(self, heard: list[Token]) -> tuple[torch.Tensor, float]:
        """The state after each, and the seconds that its arithmetic took."""
        levels = self.plan(heard)
        start = time.process_time()
        ends, states = torch.empty(len(heard), len(self.resting)), self.resting[None]
        for parents, phones, ended, rows in levels:
            states = self.step(states[parents], phones)
            ends[ended] = states[rows]
        return ends, time.process_time() - start


class Learner:
    def __init__(self, sample: torch.Tensor, words: int, ridge: float, kind: torch.dtype) -> None:
        self.mean, self.kind = sample.mean(0), kind
        covariance = torch.cov(sample.T)
        added = ridge * covariance.diagonal().mean() * torch.eye(len(covariance))
        self.factor = torch.linalg.inv(torch.linalg.cholesky(covariance + added)).T.to(kind)
        self.weights, self.biases = torch.zeros(words, len(covariance)), torch.zeros(words)
        self.usual_square = float(self.whiten(sample).float().square().sum(1).mean())

    def whiten(self, states: torch.Tensor) -> torch.Tensor:
        return (states - self.mean).to(self.kind) @ self.factor

    def scores(self, whitened: torch.Tensor) -> torch.Tensor:
        return torch.addmm(self.biases.to(self.kind), whitened, self.weights.to(self.kind).T)

    def learn(self, parcel: Parcel, states: torch.Tensor, rate: float) -> None:
        whitened = self.whiten(states)
        squares = whitened.float().square().sum(1).clamp(min=self.usual_square)
        steps = rate * parcel.weights / (squares + BIAS_INPUT)
        for first in range(0, len(whitened), BATCH):
            rows = slice(first, first + BATCH)
            changes = self.scores(whitened[rows]).softmax(1, dtype=torch.float32)
            changes[torch.arange(len(changes)), parcel.words[rows]] -= 1
            changes *= -steps[rows, None]
            self.weights += changes.to(self.kind).T @ whitened[rows]
            self.biases += BIAS_INPUT * changes.sum(0)


def fastest_kind(parcel: Parcel, states: torch.Tensor, words: int) -> torch.dtype:
    seconds = {}
    for kind in [torch.float32, *([torch.bfloat16] * torch.ops.mkldnn._is_mkldnn_bf16_supported())]:
        learner = Learner(states, words, 1, kind)
        learner.learn(parcel, states, 0)
        start = time.process_time()
        learner.learn(parcel, states, 0)
        seconds[kind] = time.process_time() - start
    return min(seconds, key=seconds.__getitem__)


def accuracies(model: xr.Dataset, speaker: Speaker, learner: Learner) -> dict[str, float]:
    """Of both decoders, on the same fresh tokens."""
    words = torch.arange(len(speaker.words))
    weights = torch.tensor(model.output_weights.values)
    thresholds = torch.tensor(model.output_threshold.values)
    right = {"accuracy": [], "percept_accuracy": []}
    for _ in range(2):
        ends, _ = Field(model).hear([(*speaker.mishear(word), SILENCE) for word in speaker.words])
        scores = learner.scores(learner.whiten(ends)).float(), ends @ weights.T - thresholds
        for name, of_decoder in zip(right, scores, strict=True):
            right[name].append(of_decoder.argmax(1) == words)
    return {name: float(torch.cat(marks).float().mean()) for name, marks in right.items()}


def main(request: dict[str, str]) -> dict[str, object]:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    model = xr.load_dataset(request["model"], mask_and_scale=False)
    speaker, field = Speaker(model), Field(model)
    words, keys = len(speaker.words), speaker.keys
    rounds = keys["training_tokens"] // TOKENS_AT_ONCE
    stream = np.concatenate([speaker.random.permutation(words) for _ in range(rounds)])
    trial = speaker.parcel(stream[:PARCEL_WORDS])
    kind = fastest_kind(trial, field.hear(trial.heard)[0], words)
    sample, moving = field.hear(
        speaker.parcel(speaker.random.choice(words, 4 * PARCEL_WORDS)).heard
    )
    start = time.process_time()
    learner = Learner(sample, words, keys["softmax_ridge"], kind)
    learning = time.process_time() - start
    for first in range(0, len(stream), PARCEL_WORDS):
        parcel = speaker.parcel(stream[first : first + PARCEL_WORDS])
        states, seconds = field.hear(parcel.heard)
        moving += seconds
        start = time.process_time()
        learner.learn(parcel, states, keys["softmax_rate"] * (1 - first / len(stream)))
        learning += time.process_time() - start
    times = {"moving": moving, "learning": learning, "kind": str(kind).removeprefix("torch.")}
    return times | accuracies(model, speaker, learner)


if __name__ == "__main__":
    print(json.dumps(main(json.loads(sys.argv[1]))))
