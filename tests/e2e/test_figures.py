"""What the report's figures show, and its pages in a browser. All human data here are synthetic."""

import itertools
import os
import re
import shutil
import string
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from driver import INPUTS, SMALL_COHORT, SMALL_LETTERS, SYNTHETIC, TINY_LETTERS, execute, write
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from pages import assert_legible, assert_sound_in_a_browser

import percept
from percept.reports import glyphs, wording

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning:percept")
LETTERS = list(string.ascii_uppercase)
RANDOM = np.random.default_rng(1)
HUMAN = pd.DataFrame({"letter": LETTERS, "rt": RANDOM.normal(500, 20, 26)})
MATRIX = pd.DataFrame(RANDOM.integers(0, 9, (26, 26)) + 60 * np.eye(26), LETTERS, LETTERS)


def test_letter_figures_show_accuracy_share_linear_axes_and_keep_names_apart() -> None:
    vary = {"test_contrast": [0.6, 1], "deadline": [None]}
    percept.run(SMALL_LETTERS | {"vary": vary}, "out.nc")
    report = percept.report("out.nc", human=HUMAN, human_matrix=MATRIX)
    means = percept.summary("out.nc")
    fits = percept.correlate("out.nc", human=HUMAN)

    accuracy = report["by-test-contrast"].axes[0]
    assert np.allclose(accuracy.lines[0].get_xydata().T, [[0.6, 1], 100 * means.accuracy])
    bars = np.array(accuracy.collections[0].get_segments())[:, :, 1]
    assert np.allclose(bars, 100 * means[["accuracy_low", "accuracy_high"]])
    assert list(report["table-1"].accuracy) == list(means.accuracy)
    for name in ("letter-times", "time-frequency", "model-human"):
        panels = report[name].axes
        assert {(axes.get_yscale(), axes.get_ylim()) for axes in panels} == {
            ("linear", panels[0].get_ylim())
        }
        assert f"{means.accuracy[0]:.0%} correct" in panels[0].get_title("left")
    assert "log scale" in report["time-frequency"].texts[0].get_text()

    scatter = report["model-human"].axes[1]
    x, y = scatter.lines[0].get_data()
    assert np.allclose(y, fits.human_intercept[1] + fits.human_slope[1] * x)
    canvas = FigureCanvasAgg(report["model-human"])
    canvas.draw()
    names = [Text.get_window_extent(name, canvas.get_renderer()) for name in scatter.texts]
    assert len(names) == fits.human_n[1] > 20
    assert not any(a.padded(-1).overlaps(b.padded(-1)) for a, b in itertools.combinations(names, 2))

    people = report["confusions-human"].axes[0].images[0].get_array()
    shares = MATRIX.div(MATRIX.sum(axis=1), axis=0)
    assert people[0, 1] == pytest.approx(50 * (shares.A.B + shares.B.A))
    assert_legible(report)


def test_of_too_many_cells_the_panels_show_a_level_at_which_the_model_works() -> None:
    vary = {"frequency": ["none", "log"], "test_contrast": [0.01, 0.02, 0.03, 1, 0.04, 0.05, 0.06]}
    percept.run(SMALL_LETTERS | {"vary": vary}, "out.nc")
    titles = [axes.get_title("left") for axes in percept.report("out.nc")["letter-times"].axes]
    clear = percept.summary("out.nc").query("test_contrast == 1").accuracy
    assert [title.splitlines()[1] for title in titles] == [f"{one:.0%} correct" for one in clear]


def test_a_large_design_keeps_its_marks_and_its_numbers_in_view() -> None:
    vary = {"hidden_units": [3, 16], "deadline": range(100, 300)}
    study = TINY_LETTERS | {"runs": 2, "detail_runs": 0, "vary": vary}
    percept.run(study, "out.nc")
    report = percept.report("out.nc", "r.html")
    cells = percept.correlate("out.nc").sort_values("internal_correlation")
    shades = report["specification-curve"].axes[2].images[0].get_array()[0, :, 3]
    assert np.allclose(shades, (cells.hidden_units == 3).values.reshape(200, 2).mean(axis=1))
    assert "by-deadline" in report
    assert "shown are for hidden units 3. 340 more rows" in Path("r.html").read_text()


def test_a_sampled_design_has_its_fit_against_each_key() -> None:
    sample = {"bp_rate": {"from": 0.1, "to": 3, "scale": "log"}, "case": ["upper", "lower"]}
    percept.run(SMALL_LETTERS | {"runs": 1, "samples": 6, "sample": sample}, "out.nc")
    report = percept.report("out.nc", human_matrix=MATRIX, cell={"setting": 0})
    cells = percept.correlate("out.nc", human_matrix=MATRIX)
    panels = {axes.get_xlabel().split()[0]: axes for axes in report["fit-by-key"].axes}
    assert set(panels) == {"Error-driven", "Case"}
    drawn = panels["Error-driven"].lines[0].get_xydata()
    assert np.allclose(drawn, cells[["bp_rate", "confusion_correlation"]], equal_nan=True)


def test_files_of_one_name_with_other_inputs_keep_their_own_labels_and_accuracy() -> None:
    paths = ["rising/out.nc", "falling/out.nc"]
    for path, counts in zip(paths, ("A,1\nB,10\nC,900\n", "A,9\nB,8\nC,7\n"), strict=True):
        write(path.replace("out.nc", "counts.csv"), "letter,count\n" + counts)
        keys = {"alphabet": "ABC", "frequency": "raw", "frequency_table": "counts.csv"}
        percept.run(write(path.replace(".nc", ".yaml"), yaml.dump(SMALL_LETTERS | keys)), path)
    report = percept.report(paths)
    accuracies = [percept.summary(path).accuracy[0] for path in paths]
    assert list(report["table-1"].accuracy) == accuracies != accuracies[::-1]
    assert [label.get_text() for label in report["accuracy"].axes[0].get_yticklabels()] == paths


def test_a_level_with_a_slash_is_not_taken_for_a_path() -> None:
    levels = ["b/p", "/b/", "/home/me/a.ttf, fonts/b.ttf"]
    assert list(map(wording.level, levels)) == ["b/p", "/b/", "a.ttf, fonts/b.ttf"]


def test_kana_get_a_font_or_else_their_code_points(monkeypatch: pytest.MonkeyPatch) -> None:
    fonts = execute(["fc-list", ":charset=3042", "file"]).stdout.split(": \n")
    kana = {"alphabet": "あいうえ", "fonts": fonts[0] or pytest.skip("needs a font with kana")}
    percept.run(SMALL_LETTERS | kana | {"presentations": 1000}, "out.nc")
    figure = percept.report("out.nc")["letter-times"]
    figure.savefig("kana.pdf")  # a missing glyph would be a warning
    assert figure.axes[0].get_xticklabels()[0].get_text() == "あ"

    percept.run(SMALL_LETTERS | kana | {"fonts": shutil.copy(fonts[0], "gone.ttf")}, "moved.nc")
    os.remove("gone.ttf")
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    glyphs._families_for.cache_clear()
    report = percept.report("moved.nc", "r.html")
    glyphs._families_for.cache_clear()
    assert report["letter-times"].axes[0].get_xticklabels()[0].get_text() == "U+3042"
    assert "No installed font has あ" in Path("r.html").read_text()


def test_words_have_the_users_items_the_ideal_listener_and_people() -> None:
    items = pd.DataFrame({"word": ["cat", "bat"], "cohort": ["cap", None], "rhyme": ["pat", "cat"]})
    study = {"runs": 3, "trials": items, "trial_roles": ["cohort", "rhyme"], "training_tokens": 64}
    percept.run(SMALL_COHORT | study | {"vary": {"decoder": ["margin", "softmax"]}}, "out.nc")
    rising = np.linspace(0, 0.8, 9)
    fixations = pd.DataFrame(
        {"time": range(0, 900, 100), "target": rising, "cohort": 0.1, "rhyme": 0.05}
    )
    report = percept.report("out.nc", "r.html", human=fixations)
    steps = percept.summary("out.nc", steps=True).query("decoder == 'softmax' and role == 'rhyme'")
    for axes, name in zip(
        report["time-course"].axes, ["probability", "ideal_probability"], strict=True
    ):
        assert np.allclose(axes.lines[2].get_ydata(), steps[name])
        band = axes.collections[2].get_paths()[0].vertices[:, 1]
        assert band.max() == pytest.approx(steps[f"{name}_high"].max())
        weak = report["time-course-log"].axes[name != "probability"]
        assert weak.get_yscale() == "log"
        assert np.allclose(weak.lines[2].get_ydata(), steps[name])
    assert "the prior was flat" in report.methods
    people, model = report["fixations"].axes[0].lines[:2]
    curves = percept.correlate("out.nc", human=fixations, table="curves")
    assert np.allclose(people.get_ydata(), rising)
    assert np.allclose(model.get_ydata(), curves.query("role == 'target'").model.head(9))
    assert {"ideal-listener", "time-course-scores", "fixation-fit"} <= set(report)
    # Each decoder has its own measures, but for those of the trials.
    assert "every cell" not in report.sections[0].headline.partition("Trials of words")[0]
    assert not report["identification"].columns.str.startswith("runs_with").any()
    assert "different trials" in Path("r.html").read_text()
    assert_legible(report)
    assert_sound_in_a_browser("r.html")

    words = ["cat", "cattle", "cap", "bat", "pat", "dog", "llama"]
    times = pd.DataFrame({"word": words, "rt": RANDOM.normal(700, 50, 7)})
    report = percept.report("out.nc", human=times)
    assert set(report["model-human"].axes[0].lines[0].get_ydata()) == set(times.rt)
    assert "human-trials" in report


def reduced(path: Path) -> dict[str, object]:
    """The keys that shrink a shipped study. The first three factors keep all their levels."""
    study = yaml.load(path.read_text(), yaml.BaseLoader)
    vary = dict(study.get("vary", {}))
    if study["model"] == "letters":
        small = {"presentations": 2000, "hidden_units": 16, "test_images": 5}
        small |= {key: vary[key][0] for key in list(vary)[3:] if key not in small}
    else:
        small = {"lexicon_size": 60, "field_size": 12, "noise_copies": 2, "training_tokens": 8}
        small |= (
            {"lexicon": SYNTHETIC / "synthetic.dict", "lexicon_format": "auto", "lexicon_size": 9}
            if study.get("lexicon") == "TIMIT"
            else {}
        )
        small = {key: value for key, value in small.items() if key not in vary}
        vary |= {"lexicon_size": [30, 60], "field_size": [8, 12]} if "lexicon_size" in vary else {}
    small |= {"runs": 2} | ({"samples": 4} if "sample" in study else {})
    small = {key: value for key, value in small.items() if key not in study.get("sample", {})}
    return {"set": small, "vary": {key: vary[key] for key in vary if key not in small}}


@pytest.mark.parametrize("path", sorted(INPUTS.glob("*.yaml")), ids=lambda path: path.stem)
def test_every_shipped_study_has_a_sound_page(path: Path) -> None:
    percept.run(path, "out.nc", **reduced(path))
    report = percept.report("out.nc", "r.html")
    assert "%" in report.sections[0].headline
    assert not re.search(r"\bauto\b|\(s\)|not recorded|by the program| /\w", report.methods)
    assert "Table 1" not in Path("r.html").read_text()
    assert_legible(report)
    assert_sound_in_a_browser("r.html")


def test_degenerate_studies_have_a_sound_page() -> None:
    percept.run(SMALL_LETTERS | {"runs": 1, "vary": {"bp_rate": [100, 1.2]}}, "dead.nc")
    percept.run(SMALL_COHORT | {"threshold": 1000}, "silent.nc")
    percept.run(SMALL_COHORT, "empty.nc", shard="1/2")
    paths = ["dead.nc", "silent.nc", "empty.nc"]
    assert_legible(percept.report(paths, "r.html", human=HUMAN, human_matrix=MATRIX))
    assert_sound_in_a_browser("r.html")


@pytest.mark.parametrize("release", ["format-1", "format-2"])
def test_results_of_earlier_releases_have_a_sound_page(release: str) -> None:
    studies = sorted((SYNTHETIC / release).glob("*.yaml"))
    report = percept.report([study.with_suffix(".nc") for study in studies], "r.html")
    assert len(report.sections) == len(studies)
    assert all("%" in section.headline for section in report.sections)
    assert "not recorded" not in report.methods
    assert_legible(report)
    assert_sound_in_a_browser("r.html")
