"""Measures the talkers of hearing.md, each with an ear that never heard that talker or those words:
hearing.py SPEECH COUNTS WORK. SPEECH is the folder that ears/rebuild takes, COUNTS ranks the words,
and WORK is a folder for the tables and results. It needs percept on the PATH."""

import io
import subprocess
import sys
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parents[2]
UNHEARD_WORDS = (ROOT / "ears/english-unheard-words.txt").read_text().split()
SIZES = [1000, 7368]


def percept(*words: object) -> str:
    command = ["percept", *map(str, words)]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, text=True).stdout


def recordings(table: Path) -> pd.DataFrame:
    rows = pd.read_csv(table, na_filter=False)
    return rows.assign(audio=[table.parent / name for name in rows.audio])


def write_lexicon(path: Path, counts: Path, size: int) -> None:
    """The words to be tested, and as many of the commonest as make up the size."""
    ranked = pd.read_csv(counts, sep="\t", na_filter=False).iloc[:, 0].str.lower()
    dictionary = Path("/usr/share/pocketsphinx/model/en-us/cmudict-en-us.dict").read_text()
    entries: dict[str, list[str]] = {}
    for line in dictionary.splitlines():
        entries.setdefault(line.split()[0].partition("(")[0], []).append(line)
    words = [word for word in dict.fromkeys([*UNHEARD_WORDS, *ranked]) if word in entries][:size]
    path.write_text("".join(f"{line}\n" for word in words for line in entries[word]))


def train_ear(speech: Path, talker: str, work: Path) -> Path:
    words = recordings(speech / "confusions/clean.csv").rename(columns={"word": "text"})
    words = words[(words.talker != talker) & ~words.text.isin(UNHEARD_WORDS)]
    corpus, ear = work / f"without-{talker}.csv", work / f"ear-without-{talker}.nc"
    sentences = recordings(speech / "arctic/recordings.csv")
    pd.concat([sentences, words])[sentences.columns].to_csv(corpus, index=False)
    study = corpus.with_suffix(".yaml")
    study.write_text(
        f"model: cohort\nrecordings: {corpus.name}\nlexicon_size: 50\nfield_size: 16\n"
    )
    percept("run", study, "-o", study.with_suffix(".nc"), "--save-model", ear)
    return ear


def measure(ear: Path, trials: Path, lexicon: Path) -> pd.DataFrame:
    study = trials.with_name(f"{trials.stem}-{lexicon.stem}.yaml")
    keys = f"lexicon: {lexicon.name}\near: {ear.name}\ntrials: {trials.name}\n"
    study.write_text(f"model: cohort\nword_ranking: none\n{keys}")
    results = study.with_suffix(".nc")
    percept("run", study, "-o", results, "--save-model", study.with_suffix(".model.nc"))
    return pd.read_csv(io.StringIO(percept("export", results, "trials")))


def main(speech: Path, counts: Path, work: Path) -> None:
    work.mkdir(exist_ok=True)
    for size in SIZES:
        write_lexicon(work / f"{size}.dict", counts, size)
    tokens = recordings(speech / "confusions/clean.csv")
    for talker, own in tokens[tokens.word.isin(UNHEARD_WORDS)].groupby("talker"):
        ear, trials = train_ear(speech, talker, work), work / f"{talker}.csv"
        own.to_csv(trials, index=False)
        for size in SIZES:
            right = measure(ear, trials, work / f"{size}.dict")[["correct", "ideal_correct"]]
            shares = f"field {right.correct.mean():.1%}, ideal {right.ideal_correct.mean():.1%}"
            print(f"{talker}, {size} words, {len(right)} tokens: {shares}", flush=True)


if __name__ == "__main__":
    main(*(Path(word).resolve() for word in sys.argv[1:]))
