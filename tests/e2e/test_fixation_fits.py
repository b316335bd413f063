"""The fit to fixations, against NumPy. The people are synthetic, but for those of bdots."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driver import real_data, refusal, table
from looks import ROLES, TRIALS, correlate, participants, run_study
from scipy import optimize, signal, special, stats

import percept

CONSTANTS = ["sharpness", "phone_time", "delay", "lag"]


@pytest.fixture(scope="module")
def results(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return run_study(tmp_path_factory.mktemp("gaze"))


def strengths(results: Path, listener: str) -> list[np.ndarray]:
    """Positions x roles, for each trial of each run."""
    steps = table("export", results, "steps")
    steps["model"] = np.log(steps.probability)
    steps["no_lexicon"] = steps.position * (steps.role == "target")
    return [
        rows.pivot(index="position", columns="role", values=listener)[ROLES].to_numpy()
        for _, rows in steps.groupby(["run", "trial"])
    ]


def linked(
    trials: list[np.ndarray], constants: np.ndarray, times: pd.Index, people: np.ndarray
) -> np.ndarray:
    """The manual's equations, in steps of 1 ms."""
    sharpness, phone_time, delay, lag = constants
    heard = (np.arange(times.max() + 1) - 0.5 - delay) / phone_time
    choice = np.zeros((len(ROLES), len(heard)))
    for trial in trials:
        last = np.eye(len(ROLES))[trial[-1].argmax()]
        course = np.vstack([np.full(4, 0.25), special.softmax(sharpness * trial, 1), last])
        choice += [np.interp(heard, range(len(course)), role) for role in course.T]
    kept = np.exp(-1 / lag)
    gaze = 0.25 + signal.lfilter([1 - kept], [1, -kept], choice / len(trials) - 0.25)
    return gaze.T[times] * people.sum(1, keepdims=True)


def rms(values: object) -> float:
    return float(np.sqrt(np.mean(np.square(np.asarray(values)))))


def least_error(
    trials: list[np.ndarray], start: np.ndarray, times: pd.Index, people: np.ndarray
) -> float:
    def errors(logs: np.ndarray) -> np.ndarray:
        return (linked(trials, np.exp(logs), times, people) - people).ravel()

    return rms(optimize.least_squares(errors, np.log(start), max_nfev=4).fun)


def confirm(results: Path, fits: pd.DataFrame, people: pd.DataFrame) -> None:
    """One group's rows. The program tabulates the link, so its curves are near these, not equal."""
    fits, n = fits.set_index("listener"), people.subject.nunique()
    wide = people.pivot(index=["subject", "time"], columns="role", values="share")[ROLES]
    mean = wide.groupby("time").mean()
    each = wide.to_numpy().reshape(n, len(mean), len(ROLES))
    assert set(zip(fits.intervals_over, fits.n, strict=True)) == {("participants", n)}

    def reported(listener: str, name: str) -> list[float]:
        return list(fits.loc[listener, [name, f"{name}_low", f"{name}_high"]])

    def student(values: np.ndarray) -> np.ndarray:
        return np.array([values.mean(), *stats.ttest_1samp(values, 0).confidence_interval()])

    def jackknife(value: float, without: np.ndarray) -> np.ndarray:
        reach = stats.t.ppf(0.975, n - 1) * np.sqrt((n - 1) * without.var())
        return np.array([value, value - reach, value + reach])

    leads = each[:, :, 1] - each[:, :, 3]
    lead = student(leads[:, leads.mean(0).argmax()])
    np.testing.assert_allclose(reported("model", "human_cohort_advantage"), lead, rtol=1e-9)

    curves, errors = {}, {}
    others = (each.sum(0) - each) / (n - 1)
    for listener in ("model", "no_lexicon"):
        trials = strengths(results, listener)
        constants = fits.loc[listener, CONSTANTS].to_numpy(float)
        curves[listener] = linked(trials, constants, mean.index, mean.to_numpy())
        least = least_error(trials, constants, mean.index, mean.to_numpy())
        assert fits.rms_error[listener] == pytest.approx(least, rel=0.03)
        errors[listener] = np.array([least_error(trials, constants, mean.index, o) for o in others])
        error = jackknife(rms(curves[listener] - mean), errors[listener])
        np.testing.assert_allclose(reported(listener, "rms_error"), error, atol=0.04 * error[0])
    saved = fits.rms_error.no_lexicon - fits.rms_error.model
    saved = jackknife(saved, errors["no_lexicon"] - errors["model"])
    np.testing.assert_allclose(reported("model", "error_saved"), saved, atol=0.1 * np.ptp(saved))

    pattern = curves["model"] - curves["no_lexicon"]
    pattern[:, 0] = 0
    pattern[:, 1:] -= pattern[:, 1:].mean(1, keepdims=True)
    size = rms(pattern)
    matches = student(((each - curves["no_lexicon"]) * pattern).mean((1, 2)) / size)
    weights = np.clip(matches / size, -1, 1)
    gain = np.sign(matches) * np.sqrt(2 * weights * size * matches - (weights * size) ** 2)
    np.testing.assert_allclose(reported("model", "gain"), gain, atol=0.06 * np.ptp(gain))
    mixed = rms(curves["no_lexicon"] + weights[0] * pattern - mean)
    assert gain[0] ** 2 == pytest.approx(rms(curves["no_lexicon"] - mean) ** 2 - mixed**2)


def test_each_group_has_the_figures_that_numpy_gives(results: Path) -> None:
    random = np.random.default_rng(1)
    groups = {"strong": participants(24, random, 2), "weak": participants(20, random, 1)}
    people = pd.concat(groups, names=["kind", None]).reset_index("kind")
    fits = correlate(results, people.sample(frac=1, random_state=1), "--group-column", "kind")
    for kind, rows in groups.items():
        confirm(results, fits[fits.kind == kind], rows)
    assert (fits.gain_low[fits.listener != "no_lexicon"] > 0).all()


def test_listeners_with_implants_have_the_figures_that_numpy_gives(results: Path) -> None:
    path = real_data("human/bdots_ci_fixations.csv")
    fits = correlate(results, path, "--group-column", "protocol")
    people = pd.read_csv(path, header=0, names=["protocol", "subject", "time", "share", "role"])
    for protocol, rows in people.assign(role=people.role.str.lower()).groupby("protocol"):
        confirm(results, fits[fits.protocol == protocol], rows)


def test_people_who_use_no_lexicon_give_no_gain(results: Path) -> None:
    random = np.random.default_rng(2)
    people = pd.concat([participants(5, random).assign(study=study) for study in range(40)])
    fits = correlate(results, people, "--group-column", "study").query("listener != 'no_lexicon'")
    covered = (fits.gain_low <= 0) & (fits.gain_high >= 0)  # a fit with no pattern has [0, 0]
    assert covered.groupby(fits.listener).sum().min() >= 33  # fewer has a chance of 0.07%


def test_a_listener_that_tells_no_competitors_apart_gains_nothing(results: Path) -> None:
    people = participants(4, np.random.default_rng(3)).query("role != 'cohort'")
    exact = correlate(results, people).set_index("listener").loc["exact"]
    assert list(exact[["gain", "gain_low", "gain_high"]]) == [0, 0, 0]


@pytest.mark.parametrize(("column", "level"), [("Length", "LONG"), ("Item", "c")])
def test_a_condition_gets_its_own_trials(results: Path, column: str, level: str) -> None:
    people = participants(3, np.random.default_rng(4), 2)
    other = people.assign(**{column: "short" if column == "Length" else "b"})
    both = pd.concat([other, people.assign(**{column: level})])
    fits = correlate(results, both, "--group-column", column)
    header, _, long = TRIALS.splitlines()
    alone = correlate(run_study(Path("alone"), f"{header}\n{long}\n"), people)
    assert set(fits.trials) == {1}
    np.testing.assert_allclose(fits.rms_error[fits[column] == level], alone.rms_error, rtol=1e-4)
    assert fits.rms_error[0] != pytest.approx(alone.rms_error[0], rel=1e-3)

    people.assign(**{column: "odd"}).to_csv("odd.csv")
    said = refusal("correlate", results, "--human", "odd.csv", "--group-column", column)
    assert "no trial of the model is in the group 'odd'" in said


def test_whichever_roles_are_given_are_fitted(results: Path) -> None:
    people = participants(8, np.random.default_rng(5), 2)
    competitors = people.query("role in ['cohort', 'unrelated']")
    fits = correlate(results, competitors).set_index("listener")
    wide = competitors.pivot_table(index="time", columns="role", values="share")
    assert fits.rms_error.no_lexicon == pytest.approx(rms((wide.cohort - wide.unrelated) / 2))
    assert fits.gain_low.exact > 0
    assert "target_error" not in fits

    target = people.query("role == 'target'")
    mean = target.groupby("time").share.mean()
    gazer = target.drop(columns="role").rename(columns={"share": "meanFix"})
    fits = correlate(results, gazer, "--role", "target=meanFix").set_index("listener")
    gaze = linked(
        strengths(results, "model"),
        fits.loc["model", CONSTANTS].to_numpy(float),
        mean.index,
        np.ones((len(mean), 1)),
    )[:, 0]
    line = np.polyval(np.polyfit(gaze, mean, 1), gaze)
    assert fits.rms_error.model == pytest.approx(rms(line - mean), rel=0.05)
    assert fits.gain.isna().all()


def test_the_report_shows_each_group_and_the_null_with_few_markers(results: Path) -> None:
    people = participants(3, np.random.default_rng(6), 2).query("role != 'target'")
    dense = pd.concat(people.assign(time=people.time + shift) for shift in range(0, 50, 5))
    groups = pd.concat([dense.assign(age=7), dense.assign(age=70, share=dense.share / 2)])
    report = percept.report(results, human=groups, group_column="age")
    panels = report["fixations"].axes
    assert [axes.get_title("left") for axes in panels[3::4]] == [
        "No lexicon\nage 7",
        "No lexicon\nage 70",
    ]
    markers, line = panels[-1].lines[:2]
    assert len(markers.get_xdata()) <= 21 < len(line.get_xdata()) == 210
    np.testing.assert_allclose(markers.get_ydata(), panels[0].lines[0].get_ydata() / 2)
    assert {"age", "gain_in_error_low", "intervals_over"} <= set(report["fixation-fit"])


def test_a_single_curve_has_its_floor_and_ceiling_printed(results: Path) -> None:
    times = np.arange(0, 2001, 50)
    rising = pd.DataFrame({"time": times, "target": 0.7 / (1 + np.exp((550 - times) / 80))})
    fits = correlate(results, rising).set_index("listener")
    raised = correlate(results, rising.assign(target=rising.target + 0.2)).set_index("listener")
    ends = ["floor", "ceiling"]
    np.testing.assert_allclose(raised[ends], fits[ends] + 0.2, atol=0.01)
    assert fits.ceiling["model"] == pytest.approx(0.7, abs=0.02)
