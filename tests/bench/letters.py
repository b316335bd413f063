"""Letter networks: microseconds for each training image, on one core."""

import string
from typing import Any

from harness import AVX2_ONLY, check, heading, job_timing, peer, row, study

# A batch makes the mean of its changes, so larger ones need higher rates to learn as much.
RATES = {1: (0.03, 0.1), 16: (0.3, 0.4), 100: (0.6, 0.8)}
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


def cases() -> list[tuple[str, dict[str, Any], float]]:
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


def compare(env: dict[str, str], target_for_all: float = 0) -> None:
    listed = cases()
    theirs = peer("peer_letters.py", [settings for _, settings, _ in listed], env)
    for (work, settings, target), best in zip(listed, theirs, strict=True):
        # percept's time includes drawing the weights and testing; the peers' is training alone.
        attempts = [study(PERCEPT_ONLY | settings, env=env)[1] for _ in range(3)]
        results = min(attempts, key=lambda attempt: job_timing(attempt)["seconds"])
        ours = (
            1e6
            * job_timing(results)["seconds"]
            / (results.sizes["run"] * settings["presentations"])
        )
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
            least=target_for_all or target,
        )


def best_kernels() -> None:
    heading("Letter networks, 1024-128-26 unless stated")
    compare({})


def avx2_kernels() -> None:
    heading("Letter networks, with percept and its peers held to AVX2")
    compare(AVX2_ONLY, 3)
