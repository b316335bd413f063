"""The same synthetic looks give the same curves in every form of table."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driver import percept, refusal
from looks import ROLES, correlate, run_study

TIMES = np.arange(0, 800, 100)
KEYS = ["Subject", "Trial", "Time"]
Form = tuple[pd.DataFrame, str]  # and the options that it needs


@pytest.fixture(scope="module")
def results(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return run_study(tmp_path_factory.mktemp("gaze"))


def samples() -> pd.DataFrame:
    """Three people with unequal numbers of trials, each of which ends on the target."""
    random = np.random.default_rng(1)
    rows = [
        (subject, trial, time, "target" if time == 700 else random.choice([*ROLES, "."]))
        for subject, trials in enumerate([2, 5, 9])
        for trial in range(1, trials + 1)
        for time in TIMES
    ]
    looks = pd.DataFrame(rows, columns=[*KEYS, "look"])
    return looks.assign(**{role: looks.look == role for role in ROLES})


LOOKS = samples()
WIDE = LOOKS.drop(columns="look")
LONG = WIDE.melt(KEYS, var_name="Object", value_name="Fix")
BY_SUBJECT = WIDE.groupby(["Subject", "Time"])[ROLES]
COUNTS = BY_SUBJECT.sum().assign(N=BY_SUBJECT.size()).reset_index()
MEANS = BY_SUBJECT.mean().reset_index()
EXPECTED = MEANS.groupby("Time")[ROLES].mean()
VIEWER = pd.DataFrame({"RECORDING_SESSION_LABEL": LOOKS.Subject, "TRIAL_INDEX": LOOKS.Trial})
AREAS = LOOKS.look.str.title().add("_IA ").where(LOOKS.look != ".", ".")
TRIAL_STARTS = 500_000 + 7001 * LOOKS.Trial


def fixation_report() -> Form:
    onset = 1000 + 13 * LOOKS.Trial
    report = VIEWER.assign(
        CURRENT_FIX_START=onset + LOOKS.Time - 30,
        CURRENT_FIX_END=onset + LOOKS.Time + 45,
        CURRENT_FIX_INTEREST_AREA_LABEL=AREAS,
        word_onset=onset,
        RT=900,
        target=3,
    )
    in_saccade = (LOOKS.look == ".") & (LOOKS.Time > 0) & (LOOKS.Trial % 2 == 0)
    return report[~in_saccade], "--onset word_onset --bin 100"


def sample_report() -> Form:
    left = LOOKS.Subject == 1
    return VIEWER.assign(
        TIMESTAMP=TRIAL_STARTS + LOOKS.Time,
        LEFT_INTEREST_AREA_LABEL=AREAS.where(left, "."),
        RIGHT_INTEREST_AREA_LABEL=AREAS.where(~left, "."),
        SAMPLE_MESSAGE=np.where(LOOKS.Time == 0, "PLAY;WORD_ONSET", "."),
    ), "--onset message=WORD_ONSET"


def binning_report(shares: bool) -> Form:
    report = VIEWER.assign(
        BIN_INDEX=LOOKS.Time // 100, BIN_START_TIME=TRIAL_STARTS + LOOKS.Time, BIN_SAMPLE_COUNT=50
    )
    for area, role in enumerate(ROLES, 1):
        report[f"IA_{area}_ID"] = area
        report[f"LEFT_IA_{area}_SAMPLE_COUNT"] = 0
        report[f"AVERAGE_IA_{area}_SAMPLE_COUNT"] = 50 * LOOKS[role]
        if shares:
            report[f"AVERAGE_IA_{area}_SAMPLE_COUNT_%"] = 1.0 * LOOKS[role]
    named = " ".join(f"--role {role}={area}" for area, role in enumerate(ROLES, 1))
    return report, f"--onset start {named}"


def vwpre() -> Form:
    bins = LOOKS[["Subject", "Time"]].assign(Event=LOOKS.Trial, NSamples=20, IA_0_P=0)
    for role in ROLES:
        bins[f"IA_{role.title()}_C"] = 20 * LOOKS[role]
        bins[f"IA_{role.title()}_P"] = 1.0 * LOOKS[role]
    return bins, ""


def eyetrackingr_samples() -> Form:
    lost = WIDE[WIDE.Trial == 1].assign(Trial=99, TrackLoss=True, target=False)
    names = {"Subject": "ParticipantName", "Time": "TimeFromTrialOnset"}
    both = pd.concat([WIDE.assign(TrackLoss=False), lost])
    return both.assign(Time=both.Time + 15500).rename(columns=names), "--onset 15500"


def eyetrackingr_bins() -> Form:
    bins = COUNTS.melt(["Subject", "Time", "N"], var_name="AOI", value_name="SamplesInAOI")
    bins = bins.assign(TimeBin=bins.Time // 100, Prop=bins.SamplesInAOI / bins.N, Elog=-1.5)
    return bins.rename(columns={"N": "SamplesTotal"}), ""


def two_unrelated() -> Form:
    halves = MEANS.assign(d1=MEANS.unrelated * 0.5, d2=MEANS.unrelated * 1.5)
    return halves.drop(columns="unrelated"), "--role unrelated=d1 --role unrelated=D2"


def jittered() -> Form:
    jitter = np.random.default_rng(2).uniform(-40, 40, len(WIDE))
    return WIDE.assign(Time=WIDE.Time + jitter), "--bin 100"


LONG_MEANS = MEANS.melt(["Subject", "Time"], var_name="LookType", value_name="Fixations")
LONG_COUNTS = COUNTS.melt(["Subject", "Time", "N"], var_name="Object", value_name="sumFix")
FORMS: dict[str, Callable[[], Form]] = {
    "true and false": lambda: (WIDE, ""),
    "gazer's bins": lambda: (WIDE.rename(columns={"target": "Targ"}).assign(Target="beaker"), ""),
    "gazer's long bins": lambda: (LONG.assign(timeBin=LONG.Time // 100, FixationID=7), ""),
    "only the looks": lambda: (LONG[LONG.Fix], ""),
    "bdots": lambda: (LONG_MEANS, ""),
    "means without zeros": lambda: (LONG_MEANS[LONG_MEANS.Fixations > 0], ""),
    "counts": lambda: (COUNTS, ""),
    "counts without zeros": lambda: (LONG_COUNTS[LONG_COUNTS.sumFix > 0], ""),
    "named clock": lambda: (MEANS.rename(columns={"Time": "x"}), "--time-column x"),
    "a row of nobody": lambda: (pd.concat([MEANS, MEANS.head(1).assign(Subject=None)]), ""),
    "named total": lambda: (COUNTS.rename(columns={"N": "k"}), "--total-column k"),
    "percentages": lambda: (MEANS.assign(**MEANS[ROLES] * 100), ""),
    "whole percentages": lambda: (WIDE.assign(**WIDE[ROLES] * 100), "--fixation-unit percent"),
    "labels": lambda: (LOOKS[KEYS].assign(AOI=LOOKS.look), ""),
    "errors": lambda: (
        pd.concat([WIDE.assign(ACC=1), WIDE.assign(ACC=0, Trial=-WIDE.Trial, target=False)]),
        "--accuracy-column ACC",
    ),
    "one long trial": lambda: (pd.concat([WIDE, WIDE.head(3).assign(Time=[800, 900, 950])]), ""),
    "window": lambda: (pd.concat([WIDE, WIDE.assign(Time=WIDE.Time - 800)]), "--window 0,700"),
    "fixation report": fixation_report,
    "sample report": sample_report,
    "binning report": lambda: binning_report(shares=True),
    "binning report of counts": lambda: binning_report(shares=False),
    "VWPre": vwpre,
    "eyetrackingR's samples": eyetrackingr_samples,
    "eyetrackingR's bins": eyetrackingr_bins,
    "two unrelated pictures": two_unrelated,
    "jittered": jittered,
}


def human(results: Path, people: pd.DataFrame, *more: str) -> pd.DataFrame:
    curves = correlate(results, people, "--table", "curves", *more)
    return curves.pivot(index="time", columns="role", values="human")[ROLES]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_mean_of_the_participants_means(results: Path, form: str) -> None:
    people, options = FORMS[form]()
    curves = human(results, people.sample(frac=1, random_state=1), *options.split())
    assert list(curves.index) == list(TIMES)
    np.testing.assert_allclose(curves, EXPECTED, atol=1e-12)
    assert "no_lexicon" in set(correlate(results, people, *options.split()).listener)


def test_a_picture_that_a_trial_did_not_show_is_no_look_of_zero(results: Path) -> None:
    shown = LONG[(LONG.Object != "rhyme") | (LONG.Trial == 1)]
    rhyme = WIDE[WIDE.Trial == 1].groupby("Time").rhyme.mean()
    np.testing.assert_allclose(human(results, shown), EXPECTED.assign(rhyme=rhyme))


def test_the_reading_is_stated(results: Path) -> None:
    LONG_COUNTS[LONG_COUNTS.sumFix > 0].query("Object != 'rhyme'").to_csv("p.csv", index=False)
    said = percept("correlate", results, "--human", "p.csv", "--table", "curves").stderr
    for part in ("of counts", "totals from 'N'", "absent rows count as no looks", "none to rhyme"):
        assert part in said


REPORT, SAMPLES = fixation_report()[0], sample_report()[0]
REFUSED = {
    "could be a percentage or a count": (COUNTS.drop(columns="N"), ""),
    "9 could be a percentage or a count": (COUNTS.assign(N=120), ""),
    "need the total that they are out of": (LONG_COUNTS.drop(columns="N"), ""),
    "is not a count from 0 to the row's total": (LONG_COUNTS.assign(N=2), ""),
    "must be shares, percent or counts": (MEANS, "--fixation-unit ms"),
    "it has target, cohort, rhyme, distractor": (
        MEANS.rename(columns={"unrelated": "distractor"}),
        "",
    ),
    "has no fixations to 'foil'": (MEANS, "--role rhyme=foil"),
    "the trials have no role 'foil'": (MEANS, "--role foil=rhyme"),
    "could both hold 'target'": (
        MEANS.rename(columns={"target": "target_p"}).assign(prop_target=0.5),
        "",
    ),
    "give --human-kind": (REPORT, ""),
    "may not count from the word's onset": (REPORT, "--human-kind fixations"),
    "from 15500 to 16200": (MEANS.assign(Time=MEANS.Time + 15500), ""),
    "no time is in half of the trials": (SAMPLES, "--onset 0"),
    "the trial has no message 'GO'": (SAMPLES, "--onset message=GO"),
    "overlaps that of line": (REPORT.drop(columns="TRIAL_INDEX"), "--onset word_onset"),
    "names the role or interest area of each row": (REPORT.iloc[:, :4], "--onset 0"),
    "may mean that nobody looked": (MEANS.replace({role: {0: None} for role in ROLES}), ""),
    "pool them with --bin": (jittered()[0], ""),
    "looks of 0 may be left out": (LONG[LONG.Fix].drop(columns="Trial"), ""),
    "--share-column": (LONG_MEANS.set_axis(["Subject", "Time", "AOI", "y"], axis=1), ""),
    "--covariate does not apply to fixations": (MEANS, "--covariate Subject"),
    "--window takes two rising times": (MEANS, "--window 500"),
    "--timeout needs --human with a table of times, but p.csv is read as fixations": (
        MEANS,
        "--timeout 3000",
    ),
    "--bin needs --human with a table of fixations, but p.csv is read as times": (
        REPORT,
        "--human-kind times --bin 50",
    ),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_the_table_leaves_open_is_asked(results: Path, cause: str) -> None:
    people, options = REFUSED[cause]
    people.to_csv("p.csv", index=False)
    assert cause in refusal("correlate", results, "--human", "p.csv", *options.split())


def test_an_option_for_fixations_says_that_the_table_holds_them(results: Path) -> None:
    pd.DataFrame({"word": ["cat", "cap"], "rt": [500, 600]}).to_csv("p.csv", index=False)
    message = refusal("correlate", results, "--human", "p.csv", "--window", "0,500")
    assert "p.csv holds no fixations" in message


def test_a_group_column_with_the_name_of_a_result_is_renamed(results: Path) -> None:
    fit = correlate(results, MEANS.assign(listener="native"), "--group-column", "listener")
    assert set(fit.listener_given) == {"native"}
    assert "model" in set(fit.listener)
