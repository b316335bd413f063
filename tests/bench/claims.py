"""Counts the settings of inputs/multiverse.yaml in which each of the letter paper's claims holds.

percept correlate multiverse.nc --csv | python3 tests/bench/claims.py
"""

import sys

import pandas as pd

cells = pd.read_csv(sys.stdin)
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
print("| Claim | Settings in which it holds |\n| --- | --- |")
for claim, holds in claims.items():
    print(f"| {claim} | {holds.sum()} of {len(holds)} ({holds.mean():.0%}) |")
