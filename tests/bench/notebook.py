"""Small calls from Python, as a loop in a notebook makes them."""

import statistics
import time
from collections.abc import Callable, Sized
from pathlib import Path

import numpy as np
import pandas as pd
from harness import ROOT, SCRATCH, check, heading, row, study

import percept

CALLS = 100
WORDS = pd.DataFrame({"word": ["beaker", "candle"], "cohort": ["beetle", "candy"]})
PICTURE = pd.DataFrame({"item": ["A"], "image": [ROOT / "inputs" / "pictures" / "faint.png"]})
LEXICON = {
    "model": "cohort",
    "word_ranking": "scowl",
    "extra_words": [*WORDS.word, *WORDS.cohort],
    "word_results": "no",
}
DECODERS = (
    {"decoder": "margin"},
    {"decoder": "softmax", "training_tokens": 8, "deletion_rate": 0.06, "insertion_rate": 0.04},
)


def saved(settings: dict[str, object]) -> Path:
    model = SCRATCH / "model.nc"
    study(settings | {"runs": 1}, "--save-model", model)
    return model


def time_loop(work: str, model: Path, trials: pd.DataFrame) -> None:
    start = time.perf_counter()
    answers = [percept.decode(model, trials=trials, quiet=True) for _ in range(CALLS)]
    seconds = time.perf_counter() - start
    check(all(len(answer) == len(trials) for answer in answers), "trials were lost")
    row(f"{work}, in s", f"{seconds:.1f} s", "", seconds, most=15)


def decode_loops() -> None:
    heading(f"{CALLS} calls of `percept.decode`")
    time_loop("One picture", saved({"model": "letters"}), PICTURE)
    for size in (300, 7368):
        for decoder in DECODERS:
            work = f"Two words, `{decoder['decoder']}` of {size:,} words"
            time_loop(work, saved(LEXICON | decoder | {"lexicon_size": size}), WORDS)


def time_call(work: str, call: Callable[[int], Sized], trials: int, most: float = 0) -> None:
    """The median, in ms. The call is given its number, so that it can vary the stimulus."""
    times = []
    for number in range(3 * CALLS if trials == 1 else 3):
        start = time.perf_counter()
        check(len(call(number)) == trials, "trials were lost")
        times.append(1000 * (time.perf_counter() - start))
    median = statistics.median(times)
    row(f"{work}, in ms", f"{median:.1f} ms", "", median, most=most)


def live_letters() -> None:
    with percept.open(saved({"model": "letters"}), quiet=True) as network:
        letters = np.stack([network.draw(letter) for letter in network.labels])
        time_call("One picture", lambda n: network.present(images=letters[n % 26]), 1, 5)
        for count, most in ((10_000, 1000), (100_000, 10_000)):
            noise = np.random.default_rng(0).normal(0, 0.2, (count, *letters.shape[1:]))
            stack = np.clip(letters[np.arange(count) % 26] + noise, 0, 1)
            time_call(
                f"{count:,} pictures", lambda _, s=stack: network.present(images=s), count, most
            )


def live_words(decoder: dict[str, object]) -> None:
    name = f"`{decoder['decoder']}` of 7,368 words"
    with percept.open(saved(LEXICON | decoder | {"lexicon_size": 7368}), quiet=True) as network:
        words = [word for word in network.labels if "(" not in word]
        time_call(f"One word, {name}", lambda n: network.present(word=words[20 * n]), 1, 5)
        time_call(f"1,000 words, {name}", lambda _: network.present(word=words[:1000]), 1000)


def live_sound() -> None:
    with percept.open(saved(LEXICON | {"lexicon_size": 1000, "ear": "english"})) as network:
        trial = {"audio": ROOT / "inputs" / "synthetic-beaker.flac", "masker": "white", "snr": 10}
        time_call("One recording in noise, 1,000 words", lambda _: network.present(trial), 1)


def live_calls() -> None:
    heading("A call of `present` on a network from `percept.open`")
    live_letters()
    for decoder in DECODERS:
        live_words(decoder)
    live_sound()
