"""The cohort model on one core. A GEMM-time is one single-precision product of prefixes x 1024 x
words with the BLAS's best kernels."""

import numpy as np
import xarray as xr
from harness import SCRATCH, check, heading, peer, percept, row, study

STUDY = {"model": "cohort", "word_ranking": "scowl", "lexicon_size": 7368}
BATCH = 64


def gemm_seconds(results: xr.Dataset) -> float:
    rate = peer("peer_cohort.py", {"task": "gemm"})
    return 2 * 1024 * float(results.prefix_count[0]) * float(results.word_count[0]) / rate


def whole_job() -> None:
    heading("The cohort model, 7,368 words")
    job, results = study(STUDY, repeats=3)
    check(float(results.word_accuracy[0]) >= 0.999, "percept did not learn the lexicon")
    ours, gemm = f"{job.seconds:.2f} s", gemm_seconds(results)
    row("Whole job, in GEMM-times", ours, f"one product {gemm:.2f} s", job.seconds / gemm, most=2.5)
    row("Its memory, in GB", f"{job.megabytes:.0f} MB", "", job.megabytes / 1000, most=1)

    model, trace, words = SCRATCH / "model.nc", SCRATCH / "trace.nc", SCRATCH / "words.txt"
    study(STUDY, "--save-model", model)
    words.write_text("\n".join(np.random.default_rng(0).permutation(results.pronunciation.values)))
    bulk = percept("decode", model, "--sequences", words, repeats=2).seconds
    row("`decode`, thousands of words a second", f"{bulk:.2f} s for all", "", 7.368 / bulk, least=5)
    single = percept("decode", model, "--word", "candidate", repeats=3).seconds
    row("`decode`, one word from a cold start, in s", f"{single:.3f} s", "", single, most=0.2)

    percept("decode", model, "--sequences", words, "-o", trace, "--states", "--overwrite")
    files = {"trace": str(trace), "words": str(words), "batch": BATCH}
    for task, name, target in (
        ("numpy", "NumPy, our decoder", 0),
        ("torch", "PyTorch's perceptron", 50),
    ):
        theirs = peer("peer_cohort.py", files | {"task": task})
        check(theirs["exact"] > 0.99, f"{name} learnt only {theirs['exact']:.1%} of the words")
        row(
            "Whole job, against a decoder alone",
            ours,
            f"{name} {theirs['seconds']:.0f} s",
            theirs["seconds"] / job.seconds,
            least=target,
        )
    _, results = study(STUDY | {"decoder": "perceptron", "decoder_batch": BATCH})
    check(float(results.word_accuracy[0]) > 0.99, "percept's perceptron did not learn the lexicon")
    seconds = float(results.stage_seconds.sel(stage="train")[0])
    row(
        f"`decoder: perceptron`, batch {BATCH}",
        f"{seconds:.1f} s",
        f"PyTorch {theirs['seconds']:.0f} s",
        theirs["seconds"] / seconds,
        least=5,
    )


def settling() -> None:
    heading("Settling, for each state")
    for side in (16, 32, 50, 64):
        model = SCRATCH / "field.nc"
        settings = STUDY | {
            "lexicon_size": 2000,
            "field_size": side,
            "decoder": "perceptron",
            "decoder_epochs": 1,
        }
        _, results = study(settings, "--save-model", model)
        theirs = peer("peer_cohort.py", {"task": "settle", "model": str(model)})
        check(theirs["settled"] and not results.unsettled_states[0], "some states did not settle")
        ours = 1e6 * float(results.stage_seconds.sel(stage="settle")[0] / results.prefix_count[0])
        against = f"JAX ({theirs['name']}) {theirs['microseconds']:.0f} µs"
        row(f"{side} x {side}", f"{ours:.1f} µs", against, theirs["microseconds"] / ours, least=5)
