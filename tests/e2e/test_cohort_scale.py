"""What lets a cohort run grow: one pass, small states, and the cost model behind `plan`."""

import re
from pathlib import Path

import pytest
import xarray as xr
from driver import needs_root, percept, run, start, study, wait_until
from hosts import two_hosts

LEXICON = {"model": "cohort", "word_ranking": "scowl", "lexicon_size": 3000}


def planned(label: str, *options: object, **how: object) -> float:
    said = percept("plan", "study.yaml", *options, **how).stdout
    return float(re.search(rf"^{label}: ([\d.]+)", said, re.MULTILINE)[1])


def test_nearly_every_word_is_proved_after_one_solve() -> None:
    log = percept("run", study(LEXICON), "-o", "out.nc", "-log_view").stdout
    assert xr.load_dataset("out.nc").word_accuracy == 1
    assert 3000 <= int(re.search(r"^Solve +(\d+)", log, re.MULTILINE)[1]) < 3030
    assert "\nMatMatMultNum " in log


def test_words_without_neighbours_are_learnt_in_further_rounds() -> None:
    """No two of these share a phone, and the field is too small for one solve to do."""
    words = [
        " ".join(f"{chr(97 + word // 20)}{chr(97 + word % 20)}{letter}" for letter in "abc")
        for word in range(400)
    ]
    Path("words.dict").write_text("".join(f"w{n} {word}\n" for n, word in enumerate(words)))
    settings = {
        "model": "cohort",
        "lexicon": "words.dict",
        "word_ranking": "none",
        "phone_separator": "space",
        "phone_check": "no",
        "field_size": 10,
    }
    log = percept("run", study(settings), "-o", "out.nc", "-log_view").stdout
    assert xr.load_dataset("out.nc").word_accuracy == 1
    assert int(re.search(r"^Solve +(\d+)", log, re.MULTILINE)[1]) > 430


def test_a_node_holds_under_four_bytes_for_each_prefix_and_unit() -> None:
    results = run(LEXICON, ranks=2)
    factor = 4 * 1024**2
    each = float((results.shared_memory * 1e6 - factor) / results.prefix_count / 1024)
    assert 3.5 < each < 4.1


@needs_root
@pytest.mark.parametrize("more", [{}, {"lexicon_size": 600, "test_noise": 0.02, "field_bias": -2}])
def test_plan_predicts_the_traffic_between_two_hosts(
    more: dict[str, float], tmp_path: Path
) -> None:
    with two_hosts(tmp_path) as on_both:
        on_both("run", study(LEXICON | more), "-o", "out.nc")
    expected = planned("traffic into each node", "--ranks", 4, "--ranks-per-node", 2)
    assert float(xr.load_dataset("out.nc").node_traffic) == pytest.approx(expected, rel=0.1)


@needs_root
def test_a_run_resumes_on_two_hosts(tmp_path: Path) -> None:
    source = study({"model": "cohort", "lexicon_size": 9000, "field_size": 24})
    job = start("run", source, "-o", "out.nc", "--checkpoint-interval", 0)
    wait_until(lambda: any(path.stat().st_size > 8e6 for path in Path().glob("*.checkpoint-*")))
    job.kill()
    job.wait()
    with two_hosts(tmp_path) as on_both:
        log = on_both("run", source, "-o", "out.nc", "-log_view")
    resumed = xr.load_dataset("out.nc")
    assert 9000 / 4 < resumed.restored_words < 9000  # so some were another rank's
    assert "\nGram " not in log
    assert resumed.word_accuracy == 1
