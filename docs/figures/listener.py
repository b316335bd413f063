"""The effects and the figure of listener.md, with 95% intervals over runs. It needs percept on the
PATH, and the results and saved models of inputs/listener-experiments.yaml."""

import argparse
import io
import subprocess
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from scipy import stats

ROLES = {"target": "#000000", "cohort": "#D55E00", "rhyme": "#0072B2", "unrelated": "#999999"}
LISTENERS = {"model": "", "ideal": "ideal_"}
LONG_WORD, MOST_ITEMS = 6, 1000
# For each effect and listener, a value for each run.
Effects = dict[str, dict[str, "pd.Series[float]"]]


def percept(*words: object) -> pd.DataFrame:
    done = subprocess.run(["percept", *map(str, words)], stdout=subprocess.PIPE, check=True)
    return pd.read_csv(io.BytesIO(done.stdout), keep_default_na=False, na_values=[""])


def half_interval(values: "pd.Series[float]") -> float:
    return float(stats.t.ppf(0.975, values.count() - 1) * values.sem())


def band(axes: Axes, runs: pd.DataFrame, colour: str, label: str) -> None:
    """`runs` has a row for each run, and a column for each x."""
    mean, half = runs.mean(), runs.apply(half_interval)
    axes.plot(mean.index, mean, color=colour, label=label, marker="o", markersize=3)
    axes.fill_between(mean.index, mean - half, mean + half, color=colour, alpha=0.2, linewidth=0)


def competition(steps: pd.DataFrame, axes: Axes) -> Effects:
    steps = steps[steps.experiment == "competition"]
    at_end = steps.position == steps.groupby("trial").position.transform("max")

    def lead(rows: pd.DataFrame, one: str, other: str) -> dict[str, "pd.Series[float]"]:
        means = rows.pivot_table("score", "run", "role")
        return {"model": means[one] - means[other]}

    shared = steps[steps.position <= steps.position[at_end].min()]
    for role, colour in ROLES.items():
        scores = shared[shared.role == role].pivot_table("score", "run", "position")
        scores[scores.columns.max() + 1] = (
            steps[at_end & (steps.role == role)].groupby("run").score.mean()
        )
        band(axes, scores, colour, role)
    axes.set_xticks(scores.columns, [*map(str, scores.columns[:-1]), "end"])
    axes.set(title="Competition", xlabel="Phones heard", ylabel="Score")
    axes.legend()
    return {
        "Score of the cohort competitor over the rhyme, at the second phone": lead(
            steps[steps.position == 2], "cohort", "rhyme"
        ),
        "Score of the rhyme over the unrelated word, at the end": lead(
            steps[at_end], "rhyme", "unrelated"
        ),
    }


def frequency(path: Path, axes: Axes) -> Effects:
    """Holds the length and the uniqueness point constant."""
    words = percept("export", path, "recognition_point")
    for name in ("word_frequency", "word_length", "uniqueness_point"):
        words[name] = percept("export", path, name)[name]
    words = words.dropna(subset=["recognition_point", "word_frequency"])
    axes.set(title="Frequency", xlabel="Fifth by frequency", xticks=range(1, 6))
    axes.set_ylabel("Recognition point, less that of\nwords as long and as unique")
    if words.empty:
        axes.text(0.5, 0.5, "No frequencies", transform=axes.transAxes, ha="center")
        return {}
    words["log_frequency"] = np.log10(words.word_frequency)
    words["fifth"] = 1 + pd.qcut(words.log_frequency, 5, labels=False, duplicates="drop")
    alike = words.groupby(["frequency_weight", "run", "word_length", "uniqueness_point"])
    words["y"] = words.recognition_point - alike.recognition_point.transform("mean")
    words["x"] = words.log_frequency - alike.log_frequency.transform("mean")
    effects = {}
    colours = (ROLES["unrelated"], ROLES["target"])
    for (weight, rows), colour in zip(words.groupby("frequency_weight"), colours, strict=True):
        slopes = (rows.x * rows.y).groupby(rows.run).sum() / (rows.x**2).groupby(rows.run).sum()
        name = f"Recognition point for a tenfold frequency, in phones, at a weight of {weight:g}"
        effects[name] = {"model": slopes}
        band(axes, rows.pivot_table("y", "run", "fifth"), colour, f"frequency_weight {weight:g}")
    axes.legend()
    return effects


def continuum(steps: pd.DataFrame, axes: Axes) -> Effects:
    steps = steps[steps.experiment == "continuum"]
    ends = steps[steps.position == steps.groupby("trial").position.transform("max")]
    scores = {}
    for word, colour in (("gift", ROLES["cohort"]), ("kiss", ROLES["rhyme"])):
        scores[word] = ends[ends.word == word].pivot_table("score", "run", "share_of_k")
        band(axes, scores[word], colour, f"{word}, in ?{word[1:]}")
    axes.set(title="Continua", xlabel="Share of K in the first phone", ylabel="Score at the end")
    axes.legend()
    gift, kiss = scores["gift"], scores["kiss"]
    return {
        "Score of gift in gift over kift": {"model": gift[0] - gift[1]},
        "Score of kiss in kiss over giss": {"model": kiss[1] - kiss[0]},
        "Score of gift halfway, over the mean of its ends (0 on a line)": {
            "model": (gift[0.4] + gift[0.6] - gift[0] - gift[1]) / 2
        },
        "Score of gift with 0.6 of K over kift": {"model": gift[0.6] - gift[1]},
    }


def altered_words(path: Path) -> pd.DataFrame:
    """Words, and the same with one phone changed so that the whole dictionary has no such word."""
    with xr.open_dataset(path, mask_and_scale=False) as model:
        phones, chances = list(model.phone.values), model.phone_confusion.values
        words = list(zip(model.word.values, model.pronunciation.values, strict=True))
        lines = model.dictionary.values.tobytes().decode().splitlines()
    real = {line.split("\t")[1] for line in lines}
    random = np.random.default_rng(0)
    rows = []
    for index in random.permutation(len(words))[:MOST_ITEMS]:
        word, sounds = words[index][0], words[index][1].split()
        rows.append(("word", word, " ".join(sounds), len(sounds)))
        anywhere = random.integers(len(sounds))
        for kind, at in (("near", 0), ("far", 0), ("any", anywhere), ("near_any", anywhere)):
            spoken = phones.index(sounds[at])
            others = [p for p in np.argsort(-chances[spoken], kind="stable") if p != spoken]
            choices = {"far": others[len(others) // 2 :], "any": others}.get(kind, others[:1])
            text = " ".join([*sounds[:at], phones[random.choice(choices)], *sounds[at + 1 :]])
            if text not in real:
                rows.append((kind, word, text, len(sounds)))
    return pd.DataFrame(rows, columns=["kind", "word", "phones", "length"])


def hear_altered_words(models: list[Path], weight: int) -> pd.DataFrame:
    heard = []
    with tempfile.TemporaryDirectory() as folder:
        for run, model in enumerate(models):
            altered_words(model).to_csv(Path(folder, "trials.csv"), index=False)
            options = ["--set", "trial_roles=none", "--set", f"frequency_weight={weight}", "--csv"]
            trials = percept("decode", model, "--trials", Path(folder, "trials.csv"), *options)
            heard.append(trials.assign(run=run))
    return pd.concat(heard, ignore_index=True)


def onset(trials: pd.DataFrame, with_prior: pd.DataFrame, axes: Axes) -> Effects:
    def named(rows: pd.DataFrame, kind: str) -> dict[str, "pd.Series[float]"]:
        runs = rows[(rows.kind == kind) & (rows.length >= LONG_WORD)].groupby("run")
        return {name: runs[f"{prefix}correct"].mean() for name, prefix in LISTENERS.items()}

    for kind, colour in (("near", ROLES["rhyme"]), ("far", ROLES["cohort"])):
        rows = trials[(trials.kind == kind) & trials.length.between(3, 9)]
        band(axes, rows.pivot_table("correct", "run", "length"), colour, f"{kind} miss")
        ideal = rows.groupby("length").ideal_correct.mean()
        axes.plot(ideal, color=colour, linestyle=":", label=f"{kind} miss, ideal")
    axes.set(title="A mispronounced onset", xlabel="Phones in the word", ylabel="Share named")
    axes.legend()
    return {
        "Long words named after a near-miss first phone": named(trials, "near"),
        "The same with the frequency prior": named(with_prior, "near"),
        "Long words named after a distant first phone": named(trials, "far"),
    }


def lexical_decision(trials: pd.DataFrame, axes: Axes) -> Effects:
    def area(rows: pd.DataFrame, kind: str, column: str) -> float:
        words, others = (rows[column][rows.kind == one] for one in ("word", kind))
        return float(stats.mannwhitneyu(words, others).statistic / len(words) / len(others))

    def areas(kind: str) -> dict[str, "pd.Series[float]"]:
        return {
            name: pd.Series(
                [area(rows, kind, f"{prefix}word_evidence") for _, rows in trials.groupby("run")]
            )
            for name, prefix in LISTENERS.items()
        }

    for kind, label, colour in (
        ("word", "words", ROLES["target"]),
        ("near_any", "one phone, its nearest", ROLES["rhyme"]),
        ("any", "one phone, any other", ROLES["cohort"]),
    ):
        rows = trials[(trials.kind == kind) & trials.length.between(3, 9)]
        band(axes, rows.pivot_table("word_evidence", "run", "length"), colour, label)
    axes.set(title="Lexical decision", xlabel="Phones", ylabel="word_evidence")
    axes.legend(loc="center left", bbox_to_anchor=(1.05, 0.5)).set_in_layout(False)
    return {
        "Area under the ROC, words against one phone changed to any other": areas("any"),
        "The same where it is changed to its nearest": areas("near_any"),
    }


def fixations(path: Path, people: Path, panels: list[Axes]) -> None:
    curves = percept("correlate", path, "--human", people, "--table", "curves", "--csv")
    curves = curves[curves.frequency_weight == 0]
    for axes, listener in zip(panels, ("model", "ideal", "exact"), strict=True):
        for role, rows in curves.groupby("role", sort=False):
            axes.plot(rows.time, rows.human, "o", color=ROLES[role], markersize=2.5)
            axes.plot(rows.time, rows[listener], color=ROLES[role], label=role)
            if listener == "model":
                axes.fill_between(
                    rows.time, rows.model_low, rows.model_high, color=ROLES[role], alpha=0.2, lw=0
                )
        axes.set(title=f"Fixations: {listener} (lines), people (dots)", xlabel="Time (ms)")
        axes.set_ylabel("Share of fixations")
    panels[0].legend()


def print_effects(effects: Effects) -> None:
    print("| Effect | Runs | Model [95% interval] | Ideal listener |\n| --- | --- | --- | --- |")
    for name, listeners in effects.items():
        runs = listeners["model"]
        mean, half = runs.mean(), half_interval(runs)
        ideal = f"{listeners['ideal'].mean():.3f}" if "ideal" in listeners else ""
        estimate = f"{mean:.3f} [{mean - half:.3f}, {mean + half:.3f}]"
        print(f"| {name} | {runs.count()} | {estimate} | {ideal} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+", help="one for each run")
    parser.add_argument("--results", type=Path, help="for competition, frequency and the continua")
    parser.add_argument("--fixations", type=Path, help="people's, to draw the fit to them")
    parser.add_argument("--figure", type=Path)
    given = parser.parse_args()

    plt.rcParams.update({"axes.spines.top": False, "axes.spines.right": False, "font.size": 9})
    plt.rcParams.update({"legend.frameon": False})
    rows = 3 if given.fixations else 2
    figure, grid = plt.subplots(rows, 3, figsize=(11, 3.2 * rows), layout="constrained")
    effects: Effects = {}
    if given.results:
        steps = percept("export", given.results, "steps").query("frequency_weight == 0")
        effects |= competition(steps, grid[0, 0])
        effects |= frequency(given.results, grid[0, 1])
        effects |= continuum(steps, grid[0, 2])
    if given.results and given.fixations:
        fixations(given.results, given.fixations, list(grid[2]))
    trials = hear_altered_words(given.models, weight=0)
    effects |= onset(trials, hear_altered_words(given.models, weight=1), grid[1, 0])
    effects |= lexical_decision(trials, grid[1, 1])
    grid[1, 2].remove()
    print_effects(effects)
    if given.figure:
        figure.savefig(given.figure, dpi=100)


if __name__ == "__main__":
    main()
