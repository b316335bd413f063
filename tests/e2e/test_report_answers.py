"""The report answers the design's question first, says each thing once, and says how it was found.

All human data here are synthetic.
"""

import html
import re
import string
from pathlib import Path

import looks
import numpy as np
import pandas as pd
import pytest
from driver import INPUTS, SMALL_COHORT, SMALL_LETTERS, TINY_LETTERS
from pages import assert_legible, assert_sound_in_a_browser

import percept
from percept.reports import headlines
from percept.reports.page import Report

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning:percept")
LETTERS = list(string.ascii_uppercase)
RANDOM = np.random.default_rng(2)
TIMES = pd.DataFrame({"letter": LETTERS, "rt": RANDOM.normal(500, 20, 26)})
MATRIX = pd.DataFrame(RANDOM.integers(0, 9, (26, 26)) + 60 * np.eye(26), LETTERS, LETTERS)
NOISE = {"hidden_units": [16, 24], "test_pixel_noise": [0, 0.02, 0.04, 0.06, 0.08]}


@pytest.fixture(scope="module")
def noise(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Six networks, each at five levels of noise. Four of them store their confusions."""
    path = tmp_path_factory.mktemp("noise") / "out.nc"
    percept.run(SMALL_LETTERS | {"detail_runs": 2, "test_images": 1000, "vary": NOISE}, path)
    return path


@pytest.fixture(scope="module")
def displays(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return looks.run_study(tmp_path_factory.mktemp("displays"))


def in_view(report: Report) -> list[str]:
    """The names of the items that have a heading on the page, in order."""
    return re.findall(r'<h3 id="1-([^"]+)"', report.html())


def times_in_tables(report: Report, heading: str) -> int:
    cells = re.findall(r"<t[hd](?: [^>]*)?>([^<]*)<", report.html())
    return list(map(html.unescape, cells)).count(heading)


def number(pattern: str, report: Report) -> int:
    return int(re.search(pattern.replace("N", r"([\d,]+)", 1), report.methods)[1].replace(",", ""))


def test_a_curve_leads_and_accuracy_is_drawn_and_tabled_once(noise: Path) -> None:
    report = percept.report(noise)
    assert in_view(report)[0] == "by-test-pixel-noise"
    assert not {"accuracy", "measures", "table-1", "time-frequency"} & set(in_view(report))
    for heading in ("Accuracy (%)", "Forced accuracy (%)", "Internal r"):
        assert times_in_tables(report, heading) == 1
    assert {"accuracy", "table-1", "time-frequency"} <= set(report)


def test_two_curves_of_the_same_cells_are_one_result() -> None:
    vary = {"field_size": [8, 12], "lexicon_size": [3, 6, 9]}
    percept.run(SMALL_COHORT | {"vary": vary}, "out.nc")
    report = percept.report("out.nc")
    assert in_view(report)[0] == "by-lexicon-size"
    assert "by-field-size" in set(report) - set(in_view(report))


def test_the_papers_design_leads_with_the_agreement_between_runs() -> None:
    vary = {"architecture": ["rbm_bp", "bp"], "frequency": ["none", "log"]}
    percept.run(TINY_LETTERS | {"vary": vary}, "out.nc")
    report = percept.report("out.nc")
    assert in_view(report)[:2] == ["internal-correlation", "accuracy"]
    assert "time-frequency" in in_view(report)
    assert "letter-times" not in in_view(report)


def test_the_run_map_has_each_network_once(noise: Path) -> None:
    report = percept.report(noise, cell={"test_pixel_noise": 0.04})
    drawn = report["run-map"].axes[0].images[0].get_array()
    times = percept.load(noise).rt.sel(test_pixel_noise=0.04).values.reshape(6, 26)
    np.testing.assert_allclose(drawn, pd.DataFrame(times.T).corr(), atol=1e-6)
    assert percept.report(noise)["run-map"].axes[0].images[0].get_array().shape == (6, 6)
    assert number("trained N networks", report) == 6


def test_settings_that_share_a_training_are_mapped_once() -> None:
    settings = pd.DataFrame({"test_contrast": [1, 0.8, 0.9]})
    percept.run(SMALL_LETTERS | {"settings": settings}, "out.nc")
    assert percept.report("out.nc")["run-map"].axes[0].images[0].get_array().shape == (3, 3)


def test_a_human_matrix_leads_with_its_baselines_drawn_and_described(noise: Path) -> None:
    cell = {"hidden_units": 24, "test_pixel_noise": 0.08}
    report = percept.report(noise, "r.html", human_matrix=MATRIX, cell=cell)
    assert in_view(report)[:2] == ["matrix-fit", "confusions-human"]
    pairs = percept.correlate(noise, human_matrix=MATRIX, table="pairs", cell=cell)
    panels = report["confusions-human"].axes[:4]
    for axes, name in zip(
        panels, ["human", "confusion", "template", "naive_template"], strict=True
    ):
        drawn = axes.images[0].get_array()[np.triu_indices(26, 1)]
        np.testing.assert_allclose(drawn, 100 * pairs[name])
    for words in ("forced choice", "template matcher", "naive template", "untrained", ".csv"):
        assert words in report.methods
    table = report["human-matrix"]
    assert {number("averaged over N runs", report)} == set(table.confusion_runs) == {2}
    assert {number("of N letter pairs", report)} == set(table.confusion_pairs)
    assert "runs" not in table
    assert_legible(report)
    assert_sound_in_a_browser("r.html")


def test_times_lead_with_their_baseline_and_their_line(noise: Path) -> None:
    report = percept.report(noise, human=TIMES)
    fits = percept.correlate(noise, human=TIMES)
    assert in_view(report)[:2] == ["human-fit", "model-human"]
    assert list(report["human"].human_slope) == list(fits.human_slope)
    assert (
        f"r = {fits.human_correlation.max():.2f}".replace("-", "−") in report.sections[0].headline
    )
    assert "best of 10 cells" in report.sections[0].headline
    assert "a linear regression on frequency" in report.methods


def test_the_methods_count_the_images_that_were_shown(noise: Path) -> None:
    shown = np.unique(percept.load(noise).test_count)
    assert shown.max() < 1000
    assert number("tested on N", percept.report(noise)) == shown.min()


def test_the_methods_count_the_runs_that_the_tables_pool() -> None:
    percept.run(TINY_LETTERS, "a.nc")
    percept.run(TINY_LETTERS | {"seed": 2}, "b.nc")
    percept.run(TINY_LETTERS | {"runs": 6}, "part.nc", shard="1/3")
    for paths, runs in ((["a.nc", "b.nc"], 6), (["part.nc"], 2)):
        report = percept.report(paths)
        assert number("with N independent runs", report) == report["agreement"].runs[0] == runs


def test_the_methods_count_the_words_that_the_trials_added() -> None:
    trials = pd.DataFrame({"word": ["cat", "bat", "dog", "llama"]})
    study = {"lexicon_size": 2, "trials": trials, "decoder": "softmax", "training_tokens": 16}
    percept.run(SMALL_COHORT | study, "out.nc")
    report = percept.report("out.nc")
    assert number("learnt N distinct", report) == report["measures"].word_count[0] > 2
    assert number("on N fresh tokens", report) == report["identification"].identification_tokens[0]
    assert number("the N trials", report) == 4
    assert "ideal listener, which had no field" in report.methods


def test_frequencies_have_their_language(noise: Path) -> None:
    cell = {"hidden_units": 24, "test_pixel_noise": 0}
    own = percept.report(noise, cell=cell)
    assert "those of French" in own.methods
    assert "in French" in own["time-frequency"].axes[0].get_xlabel()
    other = percept.report(noise, cell=cell, frequency_table="english")
    assert "In the analysis, letter frequencies were those of English" in other.methods
    assert "in English" in other["time-frequency"].axes[0].get_xlabel()


def test_a_users_file_name_stays_text_in_the_methods() -> None:
    Path("{runs}<b>.csv").write_text("letter,count\nA,1\nB,5\nC,9\n")
    keys = {"alphabet": "ABC", "frequency": "raw", "frequency_table": "{runs}<b>.csv"}
    percept.run(TINY_LETTERS | keys, "out.nc")
    report = percept.report("out.nc")
    assert "those of the table {runs}<b>.csv" in report.methods
    assert "<b>" not in report.html()


def test_fixations_lead_with_their_link_and_its_constants(displays: Path) -> None:
    sparse = looks.participants(4, np.random.default_rng(3), 1)
    sparse["share"] /= np.where(sparse.role == "target", 1, 3)
    dense = pd.concat(sparse.assign(time=sparse.time + shift) for shift in range(0, 48, 4))
    report = percept.report(displays, "r.html", human=dense)
    fits = percept.correlate(displays, human=dense)
    assert in_view(report)[:3] == ["fixations", "fixation-fit", "fixation-constants"]
    page = Path("r.html").read_text()
    assert all(f">{value:.3f}<" in page for value in fits.sharpness)
    assert list(report["fixation-constants"]["lag (ms)"]) == list(fits.lag)
    for words in ("sharpness", "least squares", "no lexicon", "exact listener"):
        assert words in report.methods
    assert number("from N participants", report) == report["fixation-fit"].n[0] == 4
    assert number("at N times", report) == report["fixation-fit"].times[0]
    advantages = report["fixation-advantages"].set_index("listener").cohort_advantage
    assert advantages["people"] == fits.human_cohort_advantage[0]

    target, competitors = report["fixations"].axes[0], report["fixations"].axes[4]
    assert competitors.get_ylim()[1] < target.get_ylim()[1] / 3
    markers, lines = competitors.lines[0::2], competitors.lines[1::2]
    assert all(line.zorder > markers[0].zorder for line in lines)
    times = np.concatenate([each.get_xdata() for each in markers])
    assert len(set(times)) == len(times) <= 3 * 21
    assert_legible(report)
    assert_sound_in_a_browser("r.html")


def test_contrasts_lead_with_the_programs_effects() -> None:
    small = {
        "runs": 2,
        "lexicon_size": 20,
        "field_size": 12,
        "training_tokens": 8,
        "test_tokens": 1,
    }
    percept.run(INPUTS / "battery.yaml", "out.nc", set=small)
    contrasts = INPUTS / "battery-effects.csv"
    report = percept.report("out.nc", "r.html", contrasts=contrasts)
    effects = percept.summary("out.nc", contrasts=contrasts)
    assert in_view(report)[0] == "effects"
    expected = effects.query("measure == 'log probability'")
    model, ideal = report["effects"].axes[1].lines[:2]
    np.testing.assert_allclose(model.get_xdata(), expected.model)
    np.testing.assert_allclose(ideal.get_xdata(), expected.ideal)
    assert_legible(report)
    assert_sound_in_a_browser("r.html")


def test_a_factor_without_effect_on_a_table_does_not_repeat_its_rows() -> None:
    percept.run(SMALL_COHORT | {"vary": {"test_noise": [0, 0.1]}, "decoder": "softmax"}, "out.nc")
    report = percept.report("out.nc")
    lexicon = report.html().partition('id="1-measures"')[2].partition("</figure>")[0]
    assert "Test noise" not in lexicon
    assert "the same at every level of test noise" in lexicon
    assert len(report["measures"]) == 2


def test_the_headline_passes_over_a_fit_to_a_few_letters() -> None:
    fits = pd.DataFrame({"deadline": ["5", "50", "99"], "human_n": [3, 20, 26]})
    fits["human_correlation"] = [1, 0.4, 0.3]
    (best,) = headlines.best_fits(fits, ["deadline"], [], "human_correlation")
    assert "best of 2 cells (deadline 50)" in best.choice


def test_a_large_design_of_single_runs_leads_with_its_accuracy() -> None:
    vary = {"leak": [0.01, 0.02, 0.03, 0.04], "deadline": [None, *range(20, 40)]}
    percept.run(TINY_LETTERS | {"runs": 1, "vary": vary | {"hidden_units": [8, 16]}}, "out.nc")
    report = percept.report("out.nc")
    drawn = report["accuracy"].axes[0].lines[0].get_ydata()
    np.testing.assert_allclose(drawn, np.sort(100 * percept.summary("out.nc").accuracy))
    assert "measures" not in in_view(report)
    assert_legible(report)
