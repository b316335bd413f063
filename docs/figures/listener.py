"""Draws the figure of word-findings.md from what percept prints, with its 95% intervals over runs.
It needs percept on the PATH. Each argument adds its own panels."""

import argparse
import io
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

EFFECTS = Path(__file__).resolve().parents[2] / "inputs/battery-effects.csv"
BLUE, RED, GREEN, PINK, GREY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#777777"
ROLES = {"target": BLUE, "cohort": RED, "rhyme": GREEN, "unrelated": PINK}
MEASURES = {
    "rt": "Difference in time (phones)",
    "log probability": "Difference in log probability",
    "correct": "Share named",
}
CONTINUA, STEPS, TOLERATED_RISE = 200, 7, 0.1
Panel = Callable[[Axes], None]


def percept(*words: object) -> pd.DataFrame:
    command = ["percept", *map(str, words), "--csv"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True)
    return pd.read_csv(io.BytesIO(done.stdout), keep_default_na=False, na_values=[""])


def first_cell(rows: pd.DataFrame) -> pd.DataFrame:
    for factor in rows.columns.intersection(["frequency_weight", "lesion"]):
        rows = rows[rows[factor] == rows[factor].iloc[0]]
    return rows


def curve(axes: Axes, rows: pd.DataFrame, x: str, y: str, colour: str, label: str) -> None:
    """The field is solid, and the ideal listener dotted."""
    axes.plot(rows[x], rows[y], color=colour, label=label, marker="o", markersize=3)
    low, high = rows[f"{y}_low"], rows[f"{y}_high"]
    axes.fill_between(rows[x], low, high, color=colour, alpha=0.2, linewidth=0)
    axes.plot(rows[x], rows[f"ideal_{y}"], color=colour, linestyle=":")


def competition(results: Path, axes: Axes) -> None:
    steps = first_cell(percept("summary", results, "--steps", "--by", "experiment"))
    steps = steps[steps.experiment == "competition"]
    steps = steps[steps.trials == steps.trials.max()]
    for role, colour in ROLES.items():
        curve(axes, steps[steps.role == role], "position", "probability", colour, role)
    axes.set(title="Competition (dotted: ideal listener)", yscale="log", ylabel="Probability")
    axes.set(xlabel="Phones heard", xticks=steps.position.unique())
    axes.legend(loc="lower left", ncols=2)


def continuum_scores(path: Path) -> np.ndarray:
    """Words' last scores, as the first phone turns into the one most often heard in its place."""
    with xr.open_dataset(path, mask_and_scale=False) as model:
        phones, words = list(model.phone.values), model.word.values
        forms, chances = model.pronunciation.values, model.phone_confusion.values
    nearest = (chances - np.eye(len(phones))).argmax(axis=1)
    trials = []
    for index in np.random.default_rng(0).permutation(len(words))[:CONTINUA]:
        first, *rest = forms[index].split()
        for share in np.linspace(0, 1, STEPS):
            blend = f"{first}+{phones[nearest[phones.index(first)]]}:{share:.4f}"
            trials.append({"word": words[index], "phones": " ".join([blend, *rest])})
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "continua.csv")
        pd.DataFrame(trials).to_csv(table, index=False)
        steps = percept("decode", path, "--trials", table, "--set", "trial_roles=none", "--steps")
    return steps.groupby("trial").score.last().to_numpy().reshape(-1, STEPS)


def continua(models: list[Path], axes: Axes) -> None:
    scores = np.array([continuum_scores(model) for model in models])
    falls, steps = scores - scores[..., :1], range(1, STEPS + 1)
    axes.plot(steps, falls[0].T, color=GREY, alpha=0.2, linewidth=0.5)
    axes.plot(steps, falls.mean(axis=(0, 1)), color=BLUE, marker="o", markersize=3)
    monotone = (np.diff(scores) <= TOLERATED_RISE).mean()
    axes.set(title=f"Continua: {monotone:.1%} of steps are monotone")
    axes.set(xlabel="Step from the word's first phone to its nearest", ylabel="Change in score")


def ganong(battery: Path, axes: Axes) -> None:
    means = first_cell(percept("summary", battery, "--by", "experiment,condition,step"))
    means = means[means.experiment == "ganong"]
    for condition, colour in (("first", BLUE), ("second", RED)):
        rows = means[means.condition == condition]
        curve(axes, rows, "step", "phone_probability", colour, f"the {condition} makes a word")
    axes.set(title="Ganong's shift (dotted: ideal listener)", ylabel="Chance of choosing the first")
    axes.set_xlabel("Step from the first phone to the second")
    axes.legend(loc="lower left")


def effects(found: pd.DataFrame, measure: str, axes: Axes) -> None:
    rows = found[found.measure == measure]
    places = np.arange(len(rows))
    axes.axvline(0, color=GREY, linewidth=0.5)
    axes.hlines(places, rows.model_low, rows.model_high, color=BLUE)
    axes.plot(rows.model, places, "o", color=BLUE, markersize=4, label="field")
    axes.plot(rows.ideal, places, "D", color=RED, fillstyle="none", label="ideal listener")
    axes.set_yticks(places, rows.effect.str.wrap(20))
    axes.set(xlabel=MEASURES[measure], ylim=(len(rows) - 0.5, -0.5))
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def fixations(curves: pd.DataFrame, listener: str, axes: Axes) -> None:
    for role, rows in curves.groupby("role", sort=False):
        axes.plot(rows.time, rows.human, "o", color=ROLES[role], markersize=2.5)
        axes.plot(rows.time, rows[listener], color=ROLES[role], label=role)
    axes.set(title=f"Fixations: {listener} (lines), people (dots)", xlabel="Time (ms)")
    axes.set_ylabel("Share of fixations")
    axes.legend()


def list_panels(given: argparse.Namespace) -> list[Panel]:
    panels: list[Panel] = []
    if given.results:
        panels.append(partial(competition, given.results))
    panels.append(partial(continua, given.models))
    if given.battery:
        found = first_cell(percept("summary", given.battery, "--contrasts", EFFECTS))
        panels.append(partial(ganong, given.battery))
        panels += [partial(effects, found, measure) for measure in MEASURES]
    if given.results and given.fixations:
        fit = ("correlate", given.results, "--human", given.fixations, "--table", "curves")
        curves = first_cell(percept(*fit))
        panels += [partial(fixations, curves, name) for name in ("model", "ideal", "exact")]
    return panels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+", help="saved models, for their continua")
    parser.add_argument("--results", type=Path, help="of inputs/listener-experiments.yaml")
    parser.add_argument("--fixations", type=Path, help="people's, to fit with those results")
    parser.add_argument("--battery", type=Path, help="results of inputs/battery.yaml")
    parser.add_argument("--figure", type=Path, default=Path("listener.png"))
    given = parser.parse_args()

    plt.rcParams.update({"axes.spines.top": False, "axes.spines.right": False, "font.size": 9})
    plt.rcParams.update({"legend.frameon": False, "axes.titlesize": 10})
    panels = list_panels(given)
    columns = min(3, len(panels))
    rows = -(-len(panels) // columns)
    figure = plt.figure(figsize=(4 * columns, 3.4 * rows), layout="constrained")
    # Each panel has a frame of its own, so that long labels take no room from the one above.
    for draw, frame in zip(panels, np.ravel(figure.subfigures(rows, columns)), strict=False):
        draw(frame.subplots())
    figure.savefig(given.figure, dpi=100)


if __name__ == "__main__":
    main()
