"""The graded decoder, as inputs/listener.yaml trains it."""

import xarray as xr
import yaml
from harness import KERNEL_SETS, LAST_RELEASE, ROOT, SCRATCH, check, heading, peer, row, study

STUDY = yaml.safe_load((ROOT / "inputs" / "listener.yaml").read_text())
# The study of that name in release 1.1.0, which neither dropped nor added phones.
RELEASED_STUDY = {
    key: value for key, value in STUDY.items() if key not in ("deletion_rate", "insertion_rate")
} | {"confusion_rate": 0.14}
TOKENS = 64  # both sides take time in proportion


def training_seconds(results: xr.Dataset) -> float:
    """With the moving of the field."""
    return float(results.stage_seconds.sel(stage=["whiten", "train"]).sum())


def against_torch(words: int = STUDY["lexicon_size"], tokens: int = TOKENS) -> None:
    heading(f"The graded decoder, {words:,} words")
    settings = STUDY | {"lexicon_size": words, "training_tokens": tokens, "word_results": "no"}
    settings["inner_share"] = 0.16  # the default, as a number for the peer
    model = SCRATCH / "model.nc"
    ours = training_seconds(study(settings, "--save-model", model)[1])
    theirs = peer("peer_listener.py", {"model": str(model)})
    accuracy, peer_accuracy = theirs["percept_accuracy"], theirs["accuracy"]
    seconds = theirs["moving"] + theirs["learning"]
    row(
        "Training, with the field",
        f"{ours:.0f} s, {accuracy:.1%} named",
        f"PyTorch ({theirs['kind']}) {seconds:.0f} s, {peer_accuracy:.1%}",
        seconds / ours,
        least=5,
    )
    # percept sums over a sample of the words, which costs it a little accuracy.
    check(abs(accuracy - peer_accuracy) < 0.015, "the two decoders are not about equally accurate")


def against_release() -> None:
    heading("inputs/listener.yaml against that of release 1.1.0")
    for kernels, env in KERNEL_SETS:
        ours, results = study(STUDY, env=env)
        theirs, _ = study(RELEASED_STUDY, name="release", program=LAST_RELEASE, env=env)
        gap = float((results.ideal_identification_accuracy - results.identification_accuracy)[0])
        check(gap < 0.06, f"it is {100 * gap:.1f} points under the ideal listener")
        against = f"release {theirs.seconds:.0f} s"
        ratio = theirs.seconds / ours.seconds
        row(f"Whole study{kernels}", f"{ours.seconds:.0f} s", against, ratio, least=3)
        row("Its memory, in GB", f"{ours.megabytes:.0f} MB", "", ours.megabytes / 1000, most=1)


def two_ranks() -> None:
    heading("The graded decoder on two ranks")
    seconds = []
    for ranks in (1, 2):
        _, results = study(STUDY, ranks=ranks)
        check(int(results.rank_count[0]) == ranks, "the run was not divided")
        seconds.append(float(results.run_seconds[0]))
    one, two = seconds
    row("Training and tests", f"{two:.1f} s", f"one rank {one:.1f} s", one / two, least=1.8)
