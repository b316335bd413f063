"""From sound to words, on the synthetic voices of Flite and eSpeak NG."""

import io
import subprocess
import wave
from pathlib import Path

import pandas as pd
import yaml
from harness import KERNEL_SETS, ROOT, SCRATCH, check, heading, peer, percept, row, study

STUDY = yaml.safe_load((ROOT / "inputs" / "hearing.yaml").read_text())
# Variants of one synthesiser are not new talkers, but each of Flite's voices is another person's.
TRAINING_VOICES = {
    "kal": "flite -voice kal16 -o {path} -t {word}",
    "awb": "flite -voice awb -o {path} -t {word}",
    "espeak-man": "espeak-ng -v en-us -w {path} {word}",
    "espeak-woman": "espeak-ng -v en-us+f3 -w {path} {word}",
}
NEW_VOICES = {
    "rms": "flite -voice rms -o {path} -t {word}",
    "slt": "flite -voice slt -o {path} -t {word}",
}
TIMES_AS_LONG = 10


def choose_words(count: int) -> pd.DataFrame:
    """Familiar words, each with one pronunciation."""
    _, results = study({"model": "cohort", "lexicon_size": 2 * count, "word_ranking": "scowl"})
    words = pd.DataFrame({"word": results.word.values, "phones": results.pronunciation.values})
    return words[words.word.str.fullmatch("[a-z]{2,}")].drop_duplicates("word").head(count)


def record(words: pd.Series, voices: dict[str, str], name: str) -> Path:
    """Every voice says every word. Returns the table that lists the files."""
    rows = []
    for talker, command in voices.items():
        (SCRATCH / talker).mkdir(exist_ok=True)
        for word in words:
            path = SCRATCH / talker / f"{word}.wav"
            subprocess.run(
                [part.format(path=path, word=word) for part in command.split()], check=True
            )
            rows.append({"audio": path, "word": word, "talker": talker})
    pd.DataFrame(rows).to_csv(SCRATCH / name, index=False)
    return SCRATCH / name


def seconds_of(table: Path) -> float:
    def length(path: str) -> float:
        with wave.open(path) as sound:
            return sound.getnframes() / sound.getframerate()

    return sum(map(length, pd.read_csv(table).audio))


def answers(model: Path, trials: Path) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(percept("decode", model, "--trials", trials, "--csv").output))


def against_earshot(count: int = 1000) -> None:
    heading(f"New voices, {count:,} words, beside an LSTM in EARSHOT's design")
    words = choose_words(count)
    words.to_csv(SCRATCH / "words.csv", index=False)
    training = record(words.word, TRAINING_VOICES, "training.csv")
    test = record(words.word, NEW_VOICES, "test.csv")
    settings = {"lexicon": str(SCRATCH / "words.csv"), "recordings": str(training), "runs": 1}
    model = SCRATCH / "model.nc"
    job, _ = study({"model": "cohort", "decoder": "softmax"} | settings, "--save-model", model)
    trials = answers(model, test)
    check(trials.correct.notna().all(), "a new voice's recording was taken for a training one")
    ours = trials.groupby("talker").correct.mean()

    seconds = TIMES_AS_LONG * job.processor_seconds
    request = {"training": str(training), "test": str(test), "seconds": seconds}
    tests = pd.DataFrame(peer("peer_earshot.py", request))
    last = tests.iloc[-1]
    check(last.trained > 0.8, f"the LSTM named only {last.trained:.0%} of its training tokens")
    row(
        f"Training on {seconds_of(training) / 60:.0f} minutes of speech, processor time",
        f"{job.processor_seconds:.0f} s",
        f"{last.seconds:.0f} s, {last.epochs:.0f} epochs, {last.trained:.1%} of its own tokens",
        last.seconds / job.processor_seconds,
        least=TIMES_AS_LONG,
    )
    # The LSTM has the benefit of its best test.
    theirs = tests[list(NEW_VOICES)].max()
    for voice in NEW_VOICES:
        named = f"{ours[voice]:.1%}", f"{theirs[voice]:.1%}"
        row(
            f"Words of the new voice {voice}",
            *named,
            ours[voice] / max(theirs[voice], 1 / count),
            2,
        )


def speed(count: int = 7368, spoken: int = 500) -> None:
    heading(f"Hearing, {count:,} words")
    model = SCRATCH / "model.nc"
    # A model hears as fast however long it was trained.
    settings = {"lexicon_size": count, "training_tokens": 16, "runs": 1}
    _, results = study(STUDY | settings, "--save-model", model)
    words = pd.Series(results.word.values)
    words = words[words.str.fullmatch("[a-z]+")].drop_duplicates().sample(spoken, random_state=1)
    trials = record(words, {"rms": NEW_VOICES["rms"]}, "speed.csv")
    sound = seconds_of(trials)
    for suffix, env in KERNEL_SETS:
        job = percept("decode", model, "--trials", trials, "--csv", env=env, repeats=2)
        row(
            f"The whole command on {spoken} words, with the ideal listener{suffix}",
            f"{job.processor_seconds:.2f} s",
            f"real time {sound:.0f} s",
            sound / job.processor_seconds,
            least=100,
        )
