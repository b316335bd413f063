"""Synthetic people for the tests of fixations, and a small study to set beside them."""

from pathlib import Path

import numpy as np
import pandas as pd
from driver import run, table, write

ROLES = ["target", "cohort", "rhyme", "unrelated"]
WORDS = {
    "beaker": "B IY K ER",
    "beetle": "B IY T AH L",
    "speaker": "S P IY K ER",
    "dolphin": "D AA L F IH N",
    "candle": "K AE N D AH L",
    "candy": "K AE N D IY",
    "handle": "HH AE N D AH L",
    "dollar": "D AA L ER",
}
TRIALS = """item,word,cohort,rhyme,unrelated,length
b,beaker,beetle,speaker,dolphin,short
c,candle,candy,handle,dollar,long
"""


def run_study(folder: Path, trials: str = TRIALS) -> Path:
    lexicon = "".join(f"{word}\t{phones}\n" for word, phones in WORDS.items())
    settings = {
        "model": "cohort",
        "runs": 3,
        "lexicon": str(write(folder / "lexicon.tsv", lexicon).absolute()),
        "field_size": 12,
        "decoder": "softmax",
        "training_tokens": 256,
        "test_tokens": 1,
        "phone_features": "arpabet",
        "trials": str(write(folder / "trials.csv", trials).absolute()),
        "trial_roles": ROLES[1:],
    }
    run(settings, output=folder / "out.nc")
    return folder / "out.nc"


def correlate(results: Path, people: pd.DataFrame | str, *more: object) -> pd.DataFrame:
    if isinstance(people, pd.DataFrame):
        people.to_csv("people.csv", index=False)
        people = "people.csv"
    return table("correlate", results, "--human", people, "--csv", *more)


def participants(count: int, random: np.random.Generator, cohort: float = 0) -> pd.DataFrame:
    """Each one's means over 40 trials, in long form. The target's rise, at each one's own pace,
    is not of the link's family. Each favours some competitors, but only `cohort` is shared."""
    times, people = np.arange(0, 1001, 50), []
    for subject in range(count):
        rise = 0.25 + 0.7 / (1 + np.exp((random.normal(550, 60) - times) / 80))
        odds = np.exp(random.normal(0, 0.2, 3)) * np.ones((len(times), 1))
        odds[:, 0] *= 1 + cohort * np.exp(-(((times - 420) / 130) ** 2))
        shares = np.column_stack([rise, odds * ((1 - rise) / odds.sum(1))[:, None]])
        shares *= np.minimum(0.98, times / 400)[:, None]
        counts = random.multinomial(40, np.column_stack([shares, 1 - shares.sum(1)]))
        wide = pd.DataFrame(counts[:, :4] / 40, columns=ROLES)
        people.append(wide.assign(subject=subject, time=times))
    return pd.concat(people).melt(["subject", "time"], var_name="role", value_name="share")
