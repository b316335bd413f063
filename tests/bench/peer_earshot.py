"""An LSTM in the design of EARSHOT (Magnuson et al. 2020), in PyTorch: a spectrogram of 256
channels every 10 ms, 512 hidden units, and at every step the word's sparse random vector as the
target. It trains for a given processor time, and is tested along the way."""

import json
import sys
import time

import numpy as np
import pandas as pd
import torch
from scipy import signal
from scipy.io import wavfile

RATE, HOP, CHANNELS, HIDDEN, MEANING, ACTIVE = 16000, 160, 256, 512, 300, 10
BATCH, LEARNING_RATE, TESTS, RANGE_DB, SILENCE_DB = 32, 0.002, 10, 80, 45
Token = tuple[torch.Tensor, int]  # frames x channels, and the word


def spectrogram(path: str) -> torch.Tensor:
    """In dB below its peak, without the silence at its ends."""
    rate, samples = wavfile.read(path)
    samples = signal.resample_poly(samples.astype(float), RATE, rate)
    _, _, values = signal.stft(samples, nperseg=2 * HOP, noverlap=HOP, nfft=2 * CHANNELS)
    power = np.abs(values[:CHANNELS].T) ** 2 + 1e-20
    spoken = np.flatnonzero(power.sum(1) > power.sum(1).max() * 10 ** (-SILENCE_DB / 10))
    decibels = 10 * np.log10(power[spoken[0] : spoken[-1] + 1] / power.max())
    return torch.from_numpy(4 * decibels.clip(-RANGE_DB) / RANGE_DB + 2).float()


class Network(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.hidden = torch.nn.LSTM(CHANNELS, HIDDEN)
        self.output = torch.nn.Linear(HIDDEN, MEANING)
        torch.nn.init.constant_(self.output.bias, np.log(ACTIVE / (MEANING - ACTIVE)))

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        # The faster type, where the processor has it.
        with torch.autocast("cpu", enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported()):
            return self.output(self.hidden(frames)[0]).float()


def batches(tokens: list[Token], random: np.random.Generator) -> list[list[Token]]:
    """Of tokens of about one length, so that little time goes to padding."""
    lengths = [len(frames) + random.normal(0, 3) for frames, _ in tokens]
    ordered = [tokens[i] for i in np.argsort(lengths)]
    return [ordered[i : i + BATCH] for i in random.permutation(range(0, len(tokens), BATCH))]


def padded(batch: list[Token]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The frames, which of them are real, and the words."""
    frames = torch.nn.utils.rnn.pad_sequence([frames for frames, _ in batch])
    lengths = torch.tensor([len(frames) for frames, _ in batch])
    real = torch.arange(len(frames))[:, None] < lengths
    return frames, real, torch.tensor([word for _, word in batch])


@torch.no_grad()
def accuracy(network: Network, meanings: torch.Tensor, tokens: list[Token]) -> float:
    """The word with the highest cosine, at the end or at any time, whichever is more often right.
    Both are more lenient than the paper's rule, by which the word must also lead by a margin."""
    right = torch.zeros(2)
    for batch in batches(tokens, np.random.default_rng(0)):
        frames, real, words = padded(batch)
        outputs = torch.nn.functional.normalize(network(frames).sigmoid(), dim=2)
        cosines = outputs @ meanings.T * real[:, :, None]
        last = cosines[real.sum(0) - 1, torch.arange(len(batch))]
        right += (torch.stack([last, cosines.amax(0)]).argmax(2) == words).sum(1)
    return float(right.max()) / len(tokens)


def main(request: dict[str, str]) -> list[dict[str, float]]:
    """For each test, the seconds of training so far and the accuracy for each talker."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(1)
    random = np.random.default_rng(1)
    training, test = (pd.read_csv(request[name], na_filter=False) for name in ("training", "test"))
    number = {word: i for i, word in enumerate(training.word.unique())}

    def tokens_of(table: pd.DataFrame) -> list[Token]:
        pairs = zip(table.audio, table.word, strict=True)
        return [(spectrogram(path), number[word]) for path, word in pairs]

    tokens = tokens_of(training)
    tested = {talker: tokens_of(rows) for talker, rows in test.groupby("talker")}
    tested["trained"] = tokens[:: len(tokens) // 500 + 1]
    meanings = (torch.rand(len(number), MEANING).argsort(1) < ACTIVE).float()
    network = Network()
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE, fused=True)
    budget, spent, epochs, tests = float(request["seconds"]), 0.0, 0, []
    while spent < budget:
        start = time.process_time()
        for batch in batches(tokens, random):
            frames, real, words = padded(batch)
            errors = torch.nn.functional.binary_cross_entropy_with_logits(
                network(frames), meanings[words].expand(len(frames), -1, -1), reduction="none"
            )
            optimiser.zero_grad()
            errors.sum(2)[real].mean().backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
            optimiser.step()
        spent += time.process_time() - start
        epochs += 1
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(1, 2.1 - 2 * spent / budget)
        if spent >= budget * min(1, (len(tests) + 1) / TESTS):
            shares = {name: accuracy(network, meanings, own) for name, own in tested.items()}
            tests.append({"seconds": spent, "epochs": epochs} | shares)
            print(tests[-1], file=sys.stderr, flush=True)
    return tests


if __name__ == "__main__":
    print(json.dumps(main(json.loads(sys.argv[1]))))
