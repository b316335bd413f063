"""Small calls from Python, as a loop in a notebook makes them."""

import time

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


def time_loop(work: str, settings: dict[str, object], trials: pd.DataFrame) -> None:
    model = SCRATCH / "model.nc"
    study(settings | {"runs": 1}, "--save-model", model)
    start = time.perf_counter()
    answers = [percept.decode(model, trials=trials, quiet=True) for _ in range(CALLS)]
    seconds = time.perf_counter() - start
    check(all(len(answer) == len(trials) for answer in answers), "trials were lost")
    row(f"{work}, in s", f"{seconds:.1f} s", "", seconds, most=15)


def decode_loops() -> None:
    heading(f"{CALLS} calls of `percept.decode`")
    time_loop("One picture", {"model": "letters"}, PICTURE)
    for size in (300, 7368):
        for decoder in ({"decoder": "margin"}, {"decoder": "softmax", "training_tokens": 8}):
            work = f"Two words, `{decoder['decoder']}` of {size:,} words"
            time_loop(work, LEXICON | decoder | {"lexicon_size": size}, WORDS)
