"""Large lexicons: against release 1.0.0, on two ranks, and on two hosts against `plan`."""

import contextlib
import os
import re
import sys
import time
from typing import Any

import xarray as xr
import yaml
from cohort import STUDY, gemm_seconds
from harness import (
    KERNEL_SETS,
    RELEASE,
    ROOT,
    SCRATCH,
    Outcome,
    check,
    heading,
    percept,
    row,
    study,
)

GERMAN = {
    "model": "cohort",
    "lexicon": "/usr/share/dict/ngerman",
    "lexicon_format": "tisk",
    "word_ranking": "none",
}


def shown(job: Outcome) -> str:
    return f"{job.seconds:.2f} s ({job.processor_seconds:.2f} s of processor)"


def beside_release(
    work: str,
    settings: dict[str, Any],
    speed: float,
    memory: float = 0,
    repeats: int = 1,
    env: dict[str, str] | None = None,
) -> tuple[Outcome, xr.Dataset]:
    """Takes turns, so that both meet the same machine."""
    turns = [
        (study(settings, env=env), study(settings, name="release", program=RELEASE, env=env))
        for _ in range(repeats)
    ]
    (ours, results), (theirs, released) = (
        min(side, key=lambda attempt: attempt[0].seconds) for side in zip(*turns, strict=True)
    )
    loss = float((released.word_accuracy - results.word_accuracy).max())
    check(loss < 0.015, f"{work}: accuracy fell by {loss:.1%}")
    row(work, shown(ours), f"release {shown(theirs)}", theirs.seconds / ours.seconds, least=speed)
    share = ours.megabytes / theirs.megabytes
    row("Its memory", f"{ours.megabytes:.0f} MB", f"{theirs.megabytes:.0f} MB", share, most=memory)
    return ours, results


def against_release() -> None:
    heading("The cohort model against release 1.0.0")
    for kernels, env in KERNEL_SETS:
        beside_release(f"7,368 words{kernels}", STUDY, 1.5, repeats=5, env=env)
        beside_release(
            f"30,000 words{kernels}", STUDY | {"lexicon_size": 30000}, 1.8, 0.667, env=env
        )
    source = SCRATCH / "wide.yaml"
    source.write_text(yaml.safe_dump(STUDY | {"field_size": 128}))
    ours, theirs = percept("plan", source), percept("plan", source, program=RELEASE)
    row("`plan`, 128 x 128, in s", shown(ours), f"release {shown(theirs)}", ours.seconds, most=5)


def noise() -> None:
    heading("inputs/noise.yaml")
    beside_release("Whole study", yaml.safe_load((ROOT / "inputs/noise.yaml").read_text()), 3, 0.5)


def whole_dictionary() -> None:
    heading("All of CMUdict")
    job, results = beside_release("Whole job", {"model": "cohort"}, 1.8, 0.667)
    check(float(results.word_accuracy[0]) >= 0.999, "percept did not learn the dictionary")
    gemm = gemm_seconds(results)
    row("In GEMM-times", shown(job), f"one product {gemm:.0f} s", job.seconds / gemm, most=1)


def german() -> None:
    heading("All 356,000 forms of wngerman, on two ranks")
    job, results = study(GERMAN, ranks=2)
    row(
        "Per cent exact",
        f"{job.seconds:.0f} s",
        "",
        100 * float(results.word_accuracy[0]),
        least=99.9,
    )
    shared, each = float(results.shared_memory[0]), float(results.peak_memory[0])
    row(
        "Memory, in GB",
        f"{shared:.0f} MB shared, {each:.0f} MB each",
        "",
        (shared + 2 * each) / 1000,
        most=8,
    )


def two_ranks() -> None:
    heading("The cohort model on two ranks against one")
    for words, repeats in ((7368, 3), (30000, 1)):
        settings = STUDY | {"lexicon_size": words}
        (one, alone), (two, shared) = (study(settings, ranks=n, repeats=repeats) for n in (1, 2))
        times = f"{two.seconds:.2f} s", f"one rank {one.seconds:.2f} s"
        row(f"{words:,} words, whole command", *times, one.seconds / two.seconds, least=1.8)
        first, second = float(alone.run_seconds[0]), float(shared.run_seconds[0])
        row("The run alone", f"{second:.2f} s", f"one rank {first:.2f} s", first / second)


def hosts() -> None:
    """A rank in each of two network namespaces, with the wire between them slowed."""
    heading("Two hosts against `plan`")
    if os.geteuid() != 0:
        print("Skipped: network namespaces need root.")
        return
    sys.path.append(str(ROOT / "tests" / "e2e"))
    from hosts import two_hosts  # noqa: PLC0415

    source, output = SCRATCH / "hosts.yaml", SCRATCH / "hosts.nc"
    source.write_text(yaml.safe_dump(STUDY | {"lexicon_size": 16000}))
    for rate in (1000, 30, 5):
        env = {"PERCEPT_NETWORK_MB_PER_SECOND": str(rate)}
        plan = percept("plan", source, "--ranks", 2, "--ranks-per-node", 1, env=env).output
        expected = float(re.search(r"estimated time: ([\d.]+)", plan)[1])
        with two_hosts(SCRATCH, 1, rate) as on_both, contextlib.chdir(SCRATCH):
            start = time.perf_counter()
            on_both("run", source, "-o", output, "--overwrite")
            seconds = time.perf_counter() - start
        row(
            f"16,000 words, {rate} MB/s",
            f"{seconds:.1f} s",
            f"plan {expected:.1f} s",
            seconds / expected,
            most=1.5,
        )
    traffic = float(xr.load_dataset(output).node_traffic[0])
    expected = float(re.search(r"traffic into each node: (\d+)", plan)[1])
    row("Traffic", f"{traffic:.0f} MB", f"plan {expected:.0f} MB", traffic / expected)
