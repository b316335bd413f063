"""Simulations of letter perception and spoken-word recognition.

    import percept

    results = percept.run({"model": "letters", "runs": 4}, "out.nc", ranks=2)
    percept.summary("out.nc")
    percept.correlate("out.nc", human="naming.csv")

    network = percept.open("model.nc")
    network.present(images=network.draw("A"))

Each function calls the percept program, which computes every number. Its options are keyword
arguments here, with `_` for `-`, and a DataFrame may stand wherever it takes a table.
"""

from .analysis import correlate, decode, export, load, report, summary
from .jobs import Plan, plan, run
from .network import Network, open
from .program import Error, Stopped

__all__ = [
    "Error",
    "Network",
    "Plan",
    "Stopped",
    "correlate",
    "decode",
    "export",
    "load",
    "open",
    "plan",
    "report",
    "run",
    "summary",
]
