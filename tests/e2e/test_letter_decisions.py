"""Silence, forced choice and the noisy race of equation 8, against NumPy."""

import numpy as np
import pytest
from driver import SMALL_LETTERS, percept, refusal, run, study, table

BASE = SMALL_LETTERS | {"alphabet": "CGOQDE", "runs": 1, "test_pixel_noise": 0.15}
NOISY = BASE | {"decision_noise": 2, "deadline": 400, "test_images": 300}


def test_silence_and_forced_choice_are_results_of_every_run() -> None:
    settings = BASE | {"runs": 3, "detail_runs": 0, "trial_results": "yes"}
    run(settings | {"deadline": "none"})
    deadline = int(table("export", "out.nc", "trials").rt.quantile(0.3))
    results = run(settings | {"deadline": deadline})
    trials = table("export", "out.nc", "trials")
    silent = trials.response.isna().groupby(trials.run).mean()
    forced = (trials.forced_response == trials.item).groupby(trials.run).mean()
    np.testing.assert_allclose(results.silent_share, silent)
    np.testing.assert_allclose(results.forced_accuracy, forced)
    answered = trials.dropna(subset=["response"])
    np.testing.assert_allclose(results.answered_accuracy, answered.groupby("run").correct.mean())
    row = table("summary", "out.nc", "--csv").iloc[0]
    assert (row.silent_share, row.forced_accuracy) == pytest.approx((silent.mean(), forced.mean()))
    assert 0.22 < row.accuracy < row.forced_accuracy
    assert "runs: silent on most trials" in percept("summary", "out.nc").stderr


@pytest.mark.sanitized
def test_the_race_agrees_with_numpy() -> None:
    results = run(NOISY | {"store_activations": "yes", "deadline": 60})
    drives = np.tile(results.output_drives.values.reshape(-1, 6), (10, 1))
    items = np.tile(results.trial_item.values, 10)
    noise = np.random.default_rng(1).normal(0, 2, (60, *drives.shape))
    potentials = -70 + np.cumsum(0.2 * drives - 0.05 + noise, axis=0)
    spiked = (potentials >= -55).any(axis=2)
    step = spiked.argmax(axis=0)
    right = potentials[step, np.arange(len(step))].argmax(axis=1) == items
    answered = spiked.any(axis=0)
    assert float(results.accuracy[0]) == pytest.approx((right & answered).mean(), abs=0.04)
    assert float(results.silent_share[0]) == pytest.approx(1 - answered.mean(), abs=0.025)
    trials = table("export", "out.nc", "trials")
    for kind, correct in (("correct", 1), ("error", 0)):
        times = trials.rt[trials.correct == correct].dropna()
        stored = [float(results[f"{kind}_rt_{percent}"][0]) for percent in range(10, 100, 20)]
        np.testing.assert_allclose(stored, np.percentile(times, range(10, 100, 20)))
        expected = step[answered & (right == correct)] + 1
        assert abs(times.mean() - expected.mean()) < 4 * times.sem()


def test_the_threshold_trades_speed_for_accuracy() -> None:
    settings = NOISY | {"vary": {"spike_threshold": [-69, -67, -65, -60]}}
    results = run(settings)
    assert (results.accuracy.diff("spike_threshold") > 0.02).all()
    assert (results.correct_rt_50.diff("spike_threshold") > 0).all()
    portable = run(settings, env={"PERCEPT_KERNELS": "portable"})
    np.testing.assert_array_equal(portable.rt, results.rt)


def test_a_race_needs_a_deadline() -> None:
    assert "needs a deadline" in refusal("run", study(NOISY | {"deadline": "none"}), "-o", "x.nc")


def test_the_curve_of_confusions_ends_at_the_result() -> None:
    results = run(BASE | {"curve_points": 3, "curve_confusions": "yes"})
    first, _, last = results.confusion_curve.values.reshape(3, 6, 6)
    np.testing.assert_array_equal(last, results.forced_confusion[0])
    assert (first != last).any()
    rows = table("export", "out.nc", "confusion_curve")
    assert "".join(rows.letter[5:7]) + "".join(rows.response[5:7]) == "CGEC"
