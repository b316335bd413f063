"""The graded decoder, as inputs/listener.yaml trains it."""

import re

import xarray as xr
import yaml
from harness import PERCEPT, ROOT, SCRATCH, check, heading, peer, row, study

STUDY = yaml.safe_load((ROOT / "inputs" / "listener.yaml").read_text()) | {"word_results": "no"}
TOKENS = 32  # both sides take time in proportion


def training_seconds(results: xr.Dataset) -> float:
    """With the settling of the states."""
    return float(results.stage_seconds.sel(stage=["whiten", "train"]).sum())


def settling_seconds(log: str) -> float:
    """Within training, from PETSc's -log_view."""
    stages = re.findall(
        r"(?is)--- Event Stage \d+: (?:whiten|train)\n.*?\nSettle +\d+ \S+ (\S+)", log
    )
    check(len(stages) == 2, "the log has no time for settling")
    return sum(map(float, stages))


def against_torch(words: int = STUDY["lexicon_size"], tokens: int = TOKENS) -> None:
    heading(f"The graded decoder, {words:,} words")
    settings = STUDY | {"lexicon_size": words, "training_tokens": tokens}
    model, field = SCRATCH / "model.nc", SCRATCH / "field.nc"
    job, results = study(settings, "--save-model", model, "-log_view")
    with_settling = training_seconds(results)
    ours = with_settling - settling_seconds(job.output)
    row("Its memory, in GB", f"{job.megabytes:.0f} MB", "", job.megabytes / 1000, most=1)
    # One word is enough to trace the same field's states.
    study(settings | {"lexicon_size": 1}, "--save-model", field)
    files = {"percept": PERCEPT, "model": model, "field": field, "trace": SCRATCH / "trace.nc"}
    theirs = peer("peer_listener.py", {k: str(v) for k, v in files.items()} | {"tokens": tokens})
    accuracy, peer_accuracy = theirs["percept_accuracy"], theirs["accuracy"]
    row(
        "Training, given the states",
        f"{ours:.0f} s, {accuracy:.1%} named",
        f"PyTorch ({theirs['kind']}) {theirs['seconds']:.0f} s, {peer_accuracy:.1%}",
        theirs["seconds"] / ours,
        least=5,
    )
    row(
        "With our settling", f"{with_settling:.0f} s", "the same", theirs["seconds"] / with_settling
    )
    check(abs(accuracy - peer_accuracy) < 0.005, "the two decoders are not equally accurate")


def two_ranks() -> None:
    heading("The graded decoder on two ranks")
    seconds = []
    for ranks in (1, 2):
        _, results = study(STUDY | {"training_tokens": TOKENS}, ranks=ranks)
        check(int(results.rank_count[0]) == ranks, "the run was not divided")
        seconds.append(training_seconds(results))
    one, two = seconds
    row("Training", f"{two:.1f} s", f"one rank {one:.1f} s", one / two, least=1.8)
