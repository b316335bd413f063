"""`plan`, against answers that are worked out apart from it."""

import re
import sys

import pytest
from driver import command, execute, percept, refusal, run, study, write

WORDS = {"model": "cohort", "word_ranking": "scowl", "lexicon_size": 3000}
UNITS = 32 * 32


def planned(label: str, *options: object, **how: object) -> float:
    said = percept("plan", "study.yaml", *options, **how).stdout
    return float(re.findall(rf"^{label}: ([\d.]+)", said, re.MULTILINE)[0])


def peak_megabytes(settings: dict[str, object]) -> float:
    # A child begins with its parent's peak, so a small process starts the job.
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    job = command("run", study(settings), "-o", "out.nc", "--quiet")
    return int(execute([sys.executable, "-c", script, *job]).stdout) * 1024e-6


def test_planned_memory_is_near_what_the_kernel_measures() -> None:
    peak = peak_megabytes(WORDS)
    assert planned("memory for each rank") == pytest.approx(peak, rel=0.25)


def test_planned_memory_has_the_stored_scores() -> None:
    trials = write("trials.csv", "word\n" + "cat\n" * 4000)
    peak = peak_megabytes(WORDS | {"trials": str(trials), "store_scores": "yes"})
    with_scores = planned("memory for each rank")
    assert with_scores == pytest.approx(peak, rel=0.25)
    without = planned("memory for each rank", "--set", "store_scores=no")
    two_copies_of_three_columns = 2 * 3 * 4e-6 * 4000 * 3000
    assert with_scores - without == pytest.approx(two_copies_of_three_columns, abs=2)


def test_many_ranks_gain_less_than_their_number() -> None:
    study({"model": "cohort"})
    one, many = (planned("estimated time", "--ranks", ranks) for ranks in (1, 128))
    assert 20 < one / many < 0.7 * 128


def test_a_slow_network_takes_as_long_as_the_states_need() -> None:
    """Each of 8 nodes makes an eighth of the states and of two square matrices, all at about four
    bytes a number, and is sent the rest."""
    megabytes = 4e-6 * UNITS * (float(run(WORDS).prefix_count) + 2 * UNITS) * 7 / 8
    study(WORDS)
    spread = ["--ranks", 16, "--ranks-per-node", 2]
    seconds = planned("estimated time", *spread, env={"PERCEPT_NETWORK_MB_PER_SECOND": "0.1"})
    assert seconds == pytest.approx(megabytes / 0.1, rel=0.15)
    bad = {"PERCEPT_NETWORK_MB_PER_SECOND": "fast"}
    assert "must be a positive number, not 'fast'" in refusal("plan", "study.yaml", env=bad)
