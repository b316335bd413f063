"""Letter networks: microseconds for each training image, on one core."""

import string
from typing import Any

import xarray as xr
import yaml
from harness import (
    AVX2_ONLY,
    KERNEL_SETS,
    RELEASE,
    ROOT,
    check,
    heading,
    job_timing,
    peer,
    row,
    study,
)

# A batch makes the mean of its changes, so larger ones need higher rates to learn as much.
RATES = {1: (0.03, 0.1), 10: (0.2, 0.3), 16: (0.3, 0.4), 100: (0.6, 0.8)}
BASE = {
    "hidden_layers": 1,
    "hidden_units": 128,
    "image_size": 32,
    "alphabet": string.ascii_uppercase,
    "letter_size": 0.87,  # 15% ink
    "presentations": 48000,
}
PERCEPT_ONLY = {
    "model": "letters",
    "runs": 4,
    "detail_runs": 0,
    "test_images": 20,
    "fonts": ["DejaVu Sans", "DejaVu Sans Mono"],  # the serif faces would not fit
    "size_variation": 0.1,
    "rotation": 0,
}
SHAPES = {
    "37 hidden units": {"hidden_units": 37},
    "500 hidden units": {"hidden_units": 500},
    "16 x 16 images": {"image_size": 16},
    "64 x 64 images": {"image_size": 64},
    "52 letters": {"alphabet": string.ascii_letters},
}


HEADLINES = ("`bp`, 1 layer, batch 1", "`rbm`, 1 layer, batch 10", "`rbm`, 1 layer, batch 16")
Case = tuple[str, dict[str, Any], float]  # the work, its settings and the target


def cases() -> list[Case]:
    listed = [("bp", "1 layer", batch, {}, 10 if batch == 1 else 5) for batch in RATES]
    for name in ("rbm", "hybrid", "rbm_bp"):
        for depth in (1, 2, 3):
            label, target = ("1 layer", 5) if depth == 1 else (f"{depth} layers", 3)
            listed += [(name, label, batch, {"hidden_layers": depth}, target) for batch in RATES]
    listed += [
        (name, label, 16, shape, 3) for name in ("bp", "rbm") for label, shape in SHAPES.items()
    ]
    return [
        (
            f"`{name}`, {label}, batch {batch}",
            BASE
            | shape
            | {
                "architecture": name,
                "batch_size": batch,
                "rbm_rate": RATES[batch][0],
                "bp_rate": RATES[batch][1],
            },
            target,
        )
        for name, label, batch, shape, target in listed
    ]


def timed(settings: dict[str, Any], **how: Any) -> tuple[float, xr.Dataset]:  # noqa: ANN401
    """percept's time includes drawing the weights and testing; the peers' is training alone."""
    attempts = [study(PERCEPT_ONLY | settings, **how)[1] for _ in range(3)]
    results = min(attempts, key=lambda attempt: job_timing(attempt)["seconds"])
    presentations = results.sizes["run"] * settings["presentations"]
    return 1e6 * job_timing(results)["seconds"] / presentations, results


def compare(listed: list[Case], env: dict[str, str]) -> None:
    theirs = peer("peer_letters.py", [settings for _, settings, _ in listed], env)
    for (work, settings, target), best in zip(listed, theirs, strict=True):
        ours, results = timed(settings, env=env)
        accuracy, chance = float(results.accuracy.mean()), 1 / len(settings["alphabet"])
        check(
            min(accuracy, best["accuracy"]) > 2 * chance,
            f"{work}: accuracy {accuracy} and {best['accuracy']}",
        )
        against = f"{best['name']} {best['microseconds']:.1f} µs, {best['accuracy']:.0%} right"
        row(
            work,
            f"{ours:.2f} µs, {accuracy:.0%} right",
            against,
            best["microseconds"] / ours,
            least=target,
        )


def best_kernels() -> None:
    heading("Letter networks, 1024-128-26 unless stated")
    compare(cases(), {})


def avx2_kernels() -> None:
    heading("Letter networks, with percept and its peers held to AVX2")
    listed = [(work, settings, aim if work in HEADLINES else 3) for work, settings, aim in cases()]
    compare(listed, AVX2_ONLY)


def headlines() -> None:
    """The three rows with the hardest targets, against the peers and then the release."""
    listed = [case for case in cases() if case[0] in HEADLINES]
    heading("Letter networks, with percept and its peers held to AVX2")
    compare(listed, AVX2_ONLY)
    heading("Letter networks, against the release")
    for kernels, env in KERNEL_SETS:
        for work, settings, _ in listed:
            ours = timed(settings, env=env)[0]
            theirs = timed(settings, env=env, program=RELEASE)[0]
            against = f"release {theirs:.2f} µs"
            row(f"{work}{kernels}", f"{ours:.2f} µs", against, theirs / ours, least=1)


def decision_noise() -> None:
    heading("A race with noise, on the whole of `inputs/letters-confusions.yaml`")
    shipped = yaml.safe_load((ROOT / "inputs" / "letters-confusions.yaml").read_text())
    plain, _ = study(shipped)
    for deadline in (100, 1000):
        noisy, _ = study(shipped | {"decision_noise": 2, "deadline": deadline})
        row(
            f"2 mV and a deadline of {deadline:,} steps, against no noise",
            f"{noisy.processor_seconds:.1f} s",
            f"{plain.processor_seconds:.1f} s",
            noisy.processor_seconds / plain.processor_seconds,
            most=2,
        )
