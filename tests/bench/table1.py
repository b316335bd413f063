"""Ranks a study's settings by their distance from the letter paper's nine internal correlations.

percept correlate table1.nc --csv | python3 tests/bench/table1.py
"""

import sys

import pandas as pd

PAPER = pd.Series(
    {
        ("hybrid", "none"): 0.09,
        ("hybrid", "raw"): 0.09,
        ("rbm", "none"): 0.23,
        ("rbm", "raw"): 0.80,
        ("rbm", "log"): 0.90,
        ("rbm_bp", "none"): 0.22,
        ("rbm_bp", "raw"): 0.99,
        ("bp", "none"): 0.57,
        ("bp", "raw"): 0.97,
    }
)
FACTORS = ["architecture", "frequency"]

cells = pd.read_csv(sys.stdin)
settings = [key for key in cells.columns[: list(cells).index("runs")] if key not in FACTORS]
wide = cells.pivot(index=[*settings, "runs"], columns=FACTORS, values="internal_correlation")
r = wide[PAPER.index]
rms = ((r - PAPER.to_numpy()) ** 2).mean(axis=1, skipna=False) ** 0.5
print(r.assign(rms=rms).sort_values("rms").head(10).round(3).to_string())
