"""Counts the settings of inputs/multiverse.yaml in which each of the letter paper's claims holds.

percept correlate multiverse.nc --csv | python3 tests/bench/claims.py
"""

import sys

import pandas as pd

USUAL = {"deadline": "100", "output_bias": "no", "test_sampling": "no", "test_images": "100"}
READINGS = {
    "Default read-out": USUAL,
    "No deadline": USUAL | {"deadline": "none"},
    "Output bias": USUAL | {"output_bias": "yes"},
    "Sampled units": USUAL | {"test_sampling": "yes"},
    "One test image": USUAL | {"test_images": "1"},
    "All 16": {},
}

cells = pd.read_csv(sys.stdin, dtype=dict.fromkeys(USUAL, str))
settings = list(cells.columns[2 : list(cells).index("runs")])
wide = cells.pivot(index=settings, columns=["architecture", "frequency"])
r, silent = wide.internal_correlation, wide.sometimes_silent_letters
affected = silent[silent.rbm.raw > 0]

claims = {
    f"Raw frequency raises the internal correlation of `{name}`": r[name].raw > r[name]["none"]
    for name in ("rbm", "rbm_bp", "bp")
} | {
    "It does not raise that of `hybrid`": r.hybrid.raw <= r.hybrid["none"],
    "`hybrid` stays unreliable (under 0.3 with and without it)": r.hybrid[["none", "raw"]].max(
        axis=1
    )
    < 0.3,
    "`rbm` with raw frequency leaves letters silent": silent.rbm.raw > 0,
    "Where it does, log frequency leaves none": affected.rbm["log"] == 0,
    "Where it does, log frequency leaves fewer": affected.rbm["log"] < affected.rbm.raw,
    "Where it does, fine-tuning leaves none": affected.rbm_bp.raw == 0,
    "Where it does, fine-tuning leaves fewer": affected.rbm_bp.raw < affected.rbm.raw,
}


def count(holds: pd.Series, reading: dict[str, str]) -> str:
    for key, level in reading.items():
        holds = holds[holds.index.get_level_values(key) == level]
    return f"{holds.sum()} of {len(holds)}"


print("| Claim |", " | ".join(READINGS), "|")
print("| --- " * (1 + len(READINGS)) + "|")
for claim, holds in claims.items():
    print(f"| {claim} |", " | ".join(count(holds, reading) for reading in READINGS.values()), "|")
