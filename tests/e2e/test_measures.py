"""Words, other measures, confusions, cross-validation and intervals. Human data are synthetic."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import SMALL_LETTERS, percept, refusal, run, table
from scipy import stats
from test_correlate import LETTERS, close, pair_matrix, residual, save, split_half, synthetic_runs

NOISY_WORDS = {
    "model": "cohort",
    "lexicon": "words.txt",
    "lexicon_size": 100,
    "field_size": 16,
    "threshold": 0,
    "runs": 4,
    "vary": {"test_noise": [0.001, 0.01]},
}


def make_words() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    with open("words.txt", "w", encoding="utf-8") as file:
        for word in range(140):
            print(f"w{word}", *rng.choice(list("PTKSNAIU"), rng.integers(3, 7)), file=file)
    run(NOISY_WORDS)
    rows = table("export", "out.nc", "recognition_point")
    for name in ("uniqueness_point", "first_error"):
        rows[name] = table("export", "out.nc", name)[name]
    return rows


def mean_r(rows: pd.DataFrame, name: str) -> float:
    return np.nanmean(pair_matrix(rows.pivot(index="run", columns="pronunciation", values=name)))


def test_words_are_matched_by_pronunciation() -> None:
    rows = make_words()
    assert rows.pronunciation.nunique() > 100  # the lexicons differ
    found = table("correlate", "out.nc", "--csv")
    failures = table("correlate", "out.nc", "--csv", "--measure", "failed")
    for c, (_, cell) in enumerate(rows.groupby("test_noise")):
        assert found.internal_correlation[c] == close(mean_r(cell, "recognition_point"))
        assert found.words[c] == cell.dropna().pronunciation.nunique()
    cell = rows[rows.test_noise == 0.01]
    assert failures.internal_correlation[1] == close(
        mean_r(cell.assign(failed=1.0 * (cell.first_error > 0)), "failed")
    )
    beyond = pd.concat(
        own.assign(left=residual(own.recognition_point.values, own.uniqueness_point.values))
        for _, own in cell.dropna().groupby("run")
    )
    assert np.isfinite(found.internal_partial_correlation[1])
    assert found.internal_partial_correlation[1] == close(mean_r(beyond, "left"))
    assert "letter" not in percept("correlate", "out.nc").stdout
    assert "--measure takes" in refusal("correlate", "out.nc", "--measure", "word_accuracy")
    assert "no logarithm" in refusal(
        "correlate", "out.nc", "--measure", "failed", "--transform", "log"
    )
    rows.drop(columns="first_error").to_csv("words.csv", index=False)
    pd.testing.assert_frame_equal(table("correlate", "words.csv", "--csv"), found)


def test_word_fits_show_their_n_and_are_compared_on_common_words() -> None:
    rows = make_words()
    times = pd.Series(np.random.default_rng(1).normal(700, 50, 140), [f"w{i}" for i in range(140)])
    times.rename_axis("word").rename("rt").to_csv("synthetic-human.csv")
    found = table("correlate", "out.nc", "--human", "synthetic-human.csv", "--csv")
    found = found[found.predictor == "recognition_point"]
    means = rows.groupby(["word", "test_noise"]).recognition_point.mean().unstack()
    for entry in xr.load_dataset("out.nc")[["word", "homophones"]].to_dataframe().itertuples():
        for spelling in filter(None, entry.homophones.split("|")):
            means.loc[spelling] = means.loc[entry.word]
    assert means[0.01].count() < means[0.001].count()
    assert list(found.matched_words) == [len(means)] * 2
    assert list(found.n) == list(means.count())
    assert list(found.n_common) == [len(means.dropna())] * 2
    assert list(found.human_correlation_common) == close(list(means.dropna().corrwith(times)))


@pytest.mark.parametrize("name", ["log", "rank"])
def test_transforms(name: str) -> None:
    runs = synthetic_runs(12, 1)
    save({"a": runs})
    changed = np.log(runs) if name == "log" else runs.rank(axis=1)
    options = ("correlate", "runs.csv", "--csv", "--transform", name)
    assert table(*options).internal_correlation[0] == close(np.nanmean(pair_matrix(changed)))
    letters = table(*options, "--table", "letters")
    assert list(letters.rt) == close(list(changed.mean()))
    reach = stats.t.ppf(0.975, changed.count() - 1) * changed.sem()
    assert list(letters.rt_high) == close(list(changed.mean() + reach))


def test_reliability_is_that_of_the_raw_means() -> None:
    rng = np.random.default_rng(0)
    times = 20 + 3 * np.sin(np.arange(26)) + rng.normal(0, 2, (10, 26))
    times[0, 0] = 200
    save({"a": pd.DataFrame(times, columns=LETTERS).rename_axis(index="run", columns="letter")})
    row, expected = table("correlate", "runs.csv", "--csv").iloc[0], split_half(times)
    standardised = 10 * row.internal_correlation / (1 + 9 * row.internal_correlation)
    assert standardised > 0.8 > 0.4 > expected > 0
    assert row.reliability == close(expected)
    assert row.runs_to_stabilise == np.ceil(10 * 19 * (1 - expected) / expected)


def test_ranks_share_the_pairs() -> None:
    save({"a": synthetic_runs(4000, 1, 0.3), "b": synthetic_runs(6000, 2, 0.02)})
    alone = table("correlate", "runs.csv", "--csv")
    for ranks in (2, 3):
        shared = table("correlate", "runs.csv", "--csv", ranks=ranks)
        pd.testing.assert_frame_equal(shared, alone, rtol=1e-11)
    assert "cannot read" in refusal("correlate", "absent.csv", ranks=2)


def pairs_of(confusions: np.ndarray) -> np.ndarray:
    shares = confusions / confusions.sum(1, keepdims=True)
    return (shares + shares.T)[np.triu_indices(len(shares), 1)]


def test_confusions_against_several_matrices() -> None:
    results = run(SMALL_LETTERS | {"vary": {"test_blur": [1, 2]}})
    means = results.astype(float).mean("detail_run")
    blurred = means.sel(test_blur=2)
    rng, options = np.random.default_rng(0), []
    people = [
        rng.poisson(30 * blurred.forced_confusion.values + 1 + 60 * np.eye(26)) for _ in range(3)
    ]
    for m, counts in enumerate(people):
        pd.DataFrame(counts, LETTERS, LETTERS).to_csv(f"synthetic-{m}.csv")
        options += ["--human-matrix", f"synthetic-{m}.csv"]
    mean = np.mean([counts / counts.sum(1, keepdims=True) for counts in people], 0)
    row = table("correlate", "out.nc", *options, "--csv").iloc[1]
    human, own = pairs_of(mean), pairs_of(blurred.forced_confusion.values)
    for stem, name in (("confusion", "forced"), ("template",) * 2, ("untrained",) * 2):
        confusions = blurred[f"{name}_confusion"].values
        assert row[f"{stem}_correlation"] == close(stats.pearsonr(pairs_of(confusions), human)[0])
        assert row[f"{stem}_accuracy"] == close(np.diag(confusions).mean())
    assert row.beats_template == close(row.confusion_correlation - row.template_correlation)
    first, second = np.triu_indices(26, 1)
    r, kept = row.confusion_correlation, [(first != i) & (second != i) for i in range(26)]
    error = 5 * np.std([stats.pearsonr(own[k], human[k])[0] for k in kept])
    assert row.confusion_low == close(
        np.tanh(np.arctanh(r) - stats.t.ppf(0.975, 25) * error / (1 - r**2))
    )
    each = np.array([pairs_of(counts) for counts in people])
    assert row.human_agreement == close(
        np.mean([stats.pearsonr(one, each.sum(0) - one)[0] for one in each])
    )
    assert row.matrix_ceiling == close(np.sqrt(split_half(each)))

    best = table("correlate", "out.nc", *options, "--csv", "--cross-validate", 4).iloc[0]
    assert (best.fit, best.test_blur, best.best_correlation) == ("confusion", 2, close(r))
    assert best.cross_validated_correlation == pytest.approx(r, abs=0.1)
    assert "at most 13 folds" in refusal("correlate", "out.nc", *options, "--cross-validate", 14)
    assert "same matrix" in refusal("correlate", "out.nc", *options, *options[:2])
    assert "both an input" in refusal(
        "correlate", "out.nc", *options, "--matrix", options[1], "--overwrite"
    )


def test_cross_validation_of_one_cell_is_its_correlation() -> None:
    runs = synthetic_runs(6, 1)
    save({"a": runs})
    times = pd.Series(500 + np.sin(np.arange(26)), LETTERS)
    times.rename_axis("letter").rename("rt").to_csv("synthetic-human.csv")
    options = ("--human", "synthetic-human.csv", "--cross-validate", 5, "--csv")
    row = table("correlate", "runs.csv", *options).iloc[0]
    assert row.cross_validated_correlation == close(runs.mean().corr(times))
    assert "needs --human" in refusal("correlate", "runs.csv", "--cross-validate", 5)


def test_summary_intervals_take_the_run_as_the_unit() -> None:
    results = run(SMALL_LETTERS | {"runs": 5, "alphabet": "EHLOSX", "deadline": "none"})
    assert results.rt.notnull().all()
    row = table("summary", "out.nc", "--csv").iloc[0]
    for name, values in (("rt", results.rt.mean("letter")), ("accuracy", results.accuracy)):
        low, high = stats.t.interval(0.95, 4, float(values.mean()), stats.sem(values))
        assert [row[f"{name}_low"], row[f"{name}_high"]] == close(
            [max(low, 0), min(high, 1) if name == "accuracy" else high]
        )
    assert row.internal_correlation_low == table("correlate", "out.nc", "--csv").internal_low[0]
    run(SMALL_LETTERS | {"runs": 1})
    assert np.isnan(table("summary", "out.nc", "--csv").accuracy_low[0])
