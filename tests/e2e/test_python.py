"""`import percept`. The words and human times here are synthetic."""

import os
import signal
import string
import subprocess
import sys
from pathlib import Path

import driver
import matplotlib
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import ENVIRONMENT, ROOT, SMALL_COHORT, SMALL_LETTERS, wait_until, write
from PIL import Image
from scipy import stats

import percept

pytestmark = pytest.mark.usefixtures("mpi_environment")
WORDS = ["na", "null", "007", "nan", "inf", "=1+1", "true", "word", "été"]
PHONES = ["K AE T", "K AE P", "B AE T", "P AE T", "D AO G", "D AA G", "L AA M", "M AA L", "T AE K"]
NOTES = ["'=x", "-", "@home", 'a "b", c', "+44", "NA", "None", "two\nlines", "# note"]
TRIALS = pd.DataFrame(
    {
        "word": WORDS,
        "rhyme": WORDS[1:] + WORDS[:1],
        "note": NOTES,
        "code": [f"{number:03}" for number in range(9)],
        "rt": np.arange(9) / 7,
        "half": list("ababababa"),
    }
)
STUDY = {
    "model": "cohort",
    "runs": 3,
    "field_size": 16,
    "lexicon": pd.DataFrame({"word": WORDS, "phones": PHONES}),
    "trials": TRIALS,
    "trial_roles": ["rhyme"],
}
HUMAN = pd.DataFrame({"letter": list(string.ascii_uppercase), "rt": 500 + np.arange(26) ** 2 % 17})


@pytest.fixture(scope="module")
def words(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("words")
    percept.run(STUDY, folder / "out.nc", save_model=folder / "{run}.nc")
    return folder / "out.nc"


@pytest.fixture(scope="module")
def letters(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("letters")
    study = SMALL_LETTERS | {"vary": {"test_pixel_noise": np.array([0, 0.05])}}
    percept.run(study, folder / "out.nc", ranks=2, save_model=folder / "{cell}-{run}.nc")
    return folder / "out.nc"


def test_a_dictionary_gives_the_results_of_the_file(letters: Path) -> None:
    expected = driver.run(SMALL_LETTERS | {"vary": {"test_pixel_noise": [0, 0.05]}})
    xr.testing.assert_equal(percept.load(letters).rt, expected.rt)
    again = percept.run("out.yaml", "-again.nc", set={"runs": 2}, vary={"output_bias": [False]})
    assert (again.rt.squeeze() == expected.rt.isel(run=slice(2))).sum() == again.rt.count() > 0


def test_tables_are_the_programs_to_the_last_bit(letters: Path) -> None:
    HUMAN.to_csv("human.csv", index=False)
    for got, words in [
        (percept.export(letters, "rt"), ["export", letters, "rt"]),
        (percept.summary(letters, all=True), ["summary", letters, "--all", "--csv"]),
        (
            percept.correlate(letters, human=HUMAN.set_index("letter"), transform="log"),
            ["correlate", letters, "--human", "human.csv", "--transform", "log", "--csv"],
        ),
    ]:
        pd.testing.assert_frame_equal(got, driver.table(*words), check_exact=True)
    from_table = percept.correlate(percept.export(letters, "rt"))
    assert np.allclose(from_table.internal_correlation, percept.load(letters).internal_correlation)


def test_a_dataset_is_read_as_it_now_is(letters: Path, words: Path) -> None:
    results = percept.load(letters)
    pd.testing.assert_frame_equal(percept.export(results, "rt"), percept.export(letters, "rt"))
    two = results.isel(run=[0, 2])
    np.testing.assert_allclose(percept.summary(two).accuracy, two.accuracy.mean("run"))
    times = HUMAN.groupby("letter").rt.mean()
    pd.testing.assert_frame_equal(
        percept.correlate([two, results.isel(run=[1])], human=times).filter(like="correlation"),
        percept.correlate(letters, human=HUMAN).filter(like="correlation"),
    )
    assert percept.report(two, "r.html", figures="svg").title == "out.nc"
    assert Path("r-files/accuracy.svg").exists()
    model = words.with_name("0.nc")
    pd.testing.assert_frame_equal(
        percept.decode(percept.load(model), trials=TRIALS),
        percept.decode(model, trials=TRIALS).assign(model="0.nc"),
    )


def test_a_cell_is_chosen_by_the_level_that_the_page_shows() -> None:
    levels = np.arange(0.05, 0.3, 0.1)
    assert levels[1] != 0.15
    percept.run(SMALL_LETTERS | {"vary": {"test_pixel_noise": levels}}, "out.nc")
    (panel,) = percept.report("out.nc", cell={"test_pixel_noise": 0.15})["letter-times"].axes
    assert f"{percept.summary('out.nc').accuracy[1]:.0%} correct" in panel.get_title("left")


def test_text_stays_text(words: Path) -> None:
    exported = percept.export(words, "trials").query("run == 0")
    decoded = percept.decode(words.with_name("0.nc"), trials=TRIALS)
    for rows in (exported, decoded):
        assert list(rows.response) == WORDS
        carried = rows.drop(columns="rt").rename(columns={"rt_given": "rt"})[list(TRIALS)]
        pd.testing.assert_frame_equal(carried, TRIALS, check_exact=True)
    assert set(percept.export(words, "word_length").word) == set(WORDS)


def test_decode_keeps_the_types_of_carried_columns(words: Path) -> None:
    trials = TRIALS.assign(code=list("123456789"), seen=True, half=pd.Categorical(TRIALS.half))
    trials = trials.iloc[::-1]
    steps = percept.decode(
        [words.with_name("0.nc"), words.with_name("1.nc")], trials=trials, steps=True
    )
    assert len(steps) == 2 * 9 * 3 * 2
    first = steps.query("run == 1 and position == 1 and role == 'target'")
    assert list(first.candidate) == WORDS[::-1]
    assert list(first.code) == list("987654321")
    assert (first.seen.dtype, first.half.dtype) == (bool, "category")


def test_tables_are_written_in_the_studys_encoding() -> None:
    percept.run(STUDY | {"runs": 1, "encoding": "latin1"}, "out.nc", save_model="model.nc")
    assert list(percept.decode("model.nc", trials=TRIALS).response) == WORDS


def test_the_same_tables_resume_and_others_are_refused(
    words: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    percept.run(STUDY, words)
    assert "already complete" in capsys.readouterr().err
    with pytest.raises(percept.Error, match="trials"):
        percept.run(STUDY | {"trials": TRIALS.head(2)}, words)


def test_paths_start_from_the_working_directory() -> None:
    Path("results").mkdir()
    Image.fromarray(np.eye(16, dtype="uint8") * 255).save("a.png")
    trials = pd.DataFrame({"item": ["A"], "image": ["a.png"]})
    HUMAN.rename(columns={"rt": "count"}).to_csv("counts.csv", index=False)
    study = SMALL_LETTERS | {"runs": 1, "frequency_table": "counts.csv", "trials": trials}
    settings = pd.DataFrame({"hidden_units": [8, 12], "bp_rate": [0.5, 1]})
    del study["hidden_units"]
    results = percept.run(study | {"settings": settings}, "results/out.nc", save_model="{cell}.nc")
    assert list(results.hidden_units) == [8, 12]
    assert os.getcwd() not in results.study
    decoded = percept.decode("1.nc", trials=trials)
    assert list(decoded.image) == ["a.png"]
    assert decoded.drive[0] == percept.export("results/out.nc", "trials").drive[1]


def test_a_matrix_is_a_frame_and_its_pairs_give_the_fit(letters: Path) -> None:
    counts = np.random.default_rng(1).integers(0, 9, (26, 26)) + 60 * np.eye(26)
    matrix = pd.DataFrame(counts, list(string.ascii_uppercase), list(string.ascii_uppercase))
    cells = percept.correlate(letters, human=HUMAN, human_matrix=[matrix]).iloc[1]
    pairs = percept.correlate(letters, human_matrix=matrix, table="pairs").tail(325)
    shares = counts / counts.sum(axis=1, keepdims=True)
    assert np.allclose(pairs.human, (shares + shares.T)[np.triu_indices(26, 1)] / 2)
    for stem in ("confusion", "template", "hidden"):
        r = np.corrcoef(pairs.human, pairs[stem])[0, 1] * (-1 if stem == "hidden" else 1)
        assert cells[f"{stem}_correlation"] == pytest.approx(r)
    items = percept.correlate(letters, human=HUMAN, table="items").tail(26).dropna(subset="rt")
    line = np.polyfit(items.rt, items.human, 1)
    assert [cells.human_slope, cells.human_intercept] == pytest.approx(line)


def test_matched_words_give_the_fit(words: Path) -> None:
    human = pd.DataFrame({"word": [*WORDS, "other"], "rt": 600 + np.arange(10) ** 2 % 7})
    matched = percept.correlate(words, human=human, table="matched")
    fit = percept.correlate(words, human=human, table="predictors").iloc[0]
    assert len(matched) == fit.n >= 6
    line = stats.linregress(matched[fit.predictor], matched.human)
    assert [fit.human_slope, fit.human_intercept, fit.human_correlation] == pytest.approx(line[:3])


@pytest.mark.parametrize("by", [[], ["half"]])
def test_the_time_course_has_t_intervals_over_runs(words: Path, by: list[str]) -> None:
    keys = [*by, "role", "position"]
    course = percept.summary(words, steps=True, by=by[0] if by else None).set_index(keys)
    runs = percept.export(words, "steps").groupby([*keys, "run"]).score.mean().groupby(keys)
    reach = stats.t.ppf(0.975, 2) * runs.sem()
    assert len(course) == len(reach)
    assert np.allclose(course.score[reach.index], runs.mean())
    assert np.allclose(course.score_high[reach.index], runs.mean() + reach)
    assert set(course.trials) == ({4, 5} if by else {9})


def test_failures_carry_the_programs_message(words: Path, letters: Path) -> None:
    misspelt = {"model": "letters", "hiden_units": 3}
    for call, message in [
        (lambda: percept.run(misspelt, "x.nc"), r"^study:2: .*'hidden_units'\?$"),
        (lambda: percept.run(misspelt, "x.nc", ranks=2), r"^study:2: .*'hidden_units'\?$"),
        (lambda: percept.run("absent.yaml", "x.nc"), "absent.yaml"),
        (lambda: percept.plan(misspelt), "hiden_units"),
        (
            lambda: percept.decode(words.with_name("0.nc"), trials=TRIALS.assign(word="x")),
            "<trials>:2",
        ),
        (lambda: percept.correlate(letters, humans=1), "--humans"),
        (lambda: percept.correlate(letters, table="pairs"), "needs --human-matrix"),
        (lambda: percept.summary(letters, steps=True), "has no steps"),
        (lambda: percept.summary(words, steps=True, by="x"), "no column 'x'"),
        (lambda: percept.decode(Path().glob("*.absent"), trials=TRIALS), "list of files is empty"),
        (lambda: percept.summary(percept.load(letters).isel(letter=[0])), "^out.nc has been edit"),
        (lambda: percept.load("absent.nc"), "absent.nc"),
    ]:
        with pytest.raises(percept.Error, match=message) as raised:
            call()
        assert raised.value.status == 2
    with pytest.raises(percept.Stopped):
        percept.run(SMALL_LETTERS | {"runs": 10000}, "long.nc", max_time=0.1)
    with pytest.raises(TypeError, match="human must be a DataFrame, a Series or a path"):
        percept.correlate(letters, human=[HUMAN, HUMAN])


def test_a_missing_program_is_named(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PERCEPT", "nowhere")
    with pytest.raises(percept.Error, match="PERCEPT names nowhere"):
        percept.summary("out.nc")


def test_python_may_itself_be_a_task_of_srun(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SLURM_STEP_NUM_TASKS", "4")
    plan = percept.plan(SMALL_COHORT | {"runs": 3}, vary={"seed": [1, 2]}, ranks=2)
    assert (plan.cells, plan.runs) == (2, 6)
    assert plan.request.startswith("--ntasks=2")
    assert plan.seconds >= 0 < plan.megabytes_for_each_rank


def start_python(ranks: int) -> subprocess.Popen[str]:
    """It returns once a run is saved."""
    study = SMALL_LETTERS | {"runs": 100000}
    script = write("job.py", f"import percept\npercept.run({study}, 'out.nc', ranks={ranks})\n")
    process = subprocess.Popen(
        [sys.executable, script],
        env=ENVIRONMENT | {"PYTHONPATH": str(ROOT / "postproc")},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    journal = Path("out.nc.journal")
    wait_until(lambda: journal.exists() and percept.summary("out.nc", quiet=True).runs[0] > 0)
    return process


def session_is_over(leader: int) -> bool:
    states = subprocess.run(
        ["ps", "-o", "stat=", "-s", str(leader)], capture_output=True, text=True
    )
    return all(state.startswith("Z") for state in states.stdout.split())


@pytest.mark.parametrize("ranks", [1, 2])
def test_an_interrupt_stops_the_job_with_its_work_saved(ranks: int) -> None:
    process = start_python(ranks)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal and Jupyter do
    said = process.communicate(timeout=60)[1]
    assert "the same call resumes" in said
    assert said.endswith("KeyboardInterrupt\n")
    assert session_is_over(process.pid)
    saved = percept.summary("out.nc").runs[0]
    with pytest.raises(percept.Stopped):
        percept.run(SMALL_LETTERS | {"runs": 100000}, "out.nc", max_time=0.01)
    assert percept.summary("out.nc").runs[0] >= saved > 0


def test_a_job_ends_with_a_kernel_that_is_killed() -> None:
    process = start_python(2)
    process.kill()
    process.communicate()
    wait_until(lambda: session_is_over(process.pid))


def test_a_report_gives_its_figures_and_leaves_the_style_alone(words: Path) -> None:
    before = dict(matplotlib.rcParams)
    report = percept.report(words, "r.html", steps_by="half", one_column=True, tables=["csv"])
    assert dict(matplotlib.rcParams) == before
    assert [axes.get_title("left") for axes in report["time-course"].axes] == ["half a", "half b"]
    assert all(report[name].get_figwidth() <= 3.4 for name in ("time-course", "settling"))
    assert report["measures"].word_accuracy[0] == 1
    assert "3 independent runs" in report.methods
    assert str(words.parent) not in Path("r.html").read_text()
