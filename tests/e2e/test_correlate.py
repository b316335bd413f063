"""Every statistic against SciPy, pandas or NumPy. Times made here are synthetic."""

import itertools
import string
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import INPUTS, SMALL_LETTERS, percept, real_data, refusal, run, table, write
from scipy import stats

LETTERS = list(string.ascii_uppercase)
LOG_FREQUENCY = np.log(pd.read_csv(INPUTS / "letters-french.csv", comment="#").percent.values)


def close(expected: object) -> object:
    return pytest.approx(expected, abs=1e-6, nan_ok=True)


def synthetic_runs(runs: int, seed: int, missing: float = 0.1) -> pd.DataFrame:
    """With ties, a constant run, a run of two letters and a silent letter."""
    rng = np.random.default_rng(seed)
    times = (
        20 - LOG_FREQUENCY + np.sin(np.arange(26) * seed) + rng.normal(0, 2, (runs, 26))
    ).round()
    times[rng.random(times.shape) < missing] = np.nan
    times[0], times[1, 2:], times[:, 25 - seed] = 7.1, np.nan, np.nan
    return pd.DataFrame(times, columns=LETTERS).rename_axis(index="run", columns="letter")


def save(cells: dict[str, pd.DataFrame]) -> pd.DataFrame:
    tidy = pd.concat(
        {name: runs.reset_index().melt("run", value_name="rt") for name, runs in cells.items()},
        names=["model"],
    )
    tidy = tidy.reset_index(0).reset_index(drop=True)
    tidy.assign(trial=range(len(tidy))).to_csv("runs.csv", index=False)
    return tidy


def pair_matrix(runs: pd.DataFrame) -> np.ndarray:
    return runs.round(9).T.corr(min_periods=3).mask(np.eye(len(runs), dtype=bool)).values


def residual(y: np.ndarray, *predictors: np.ndarray) -> np.ndarray:
    design = np.column_stack([np.ones(len(y)), *predictors])
    return y - design @ np.linalg.lstsq(design, y, rcond=None)[0]


def split_half(values: np.ndarray) -> float:
    """The reliability of the mean of raters by items, from every split."""
    n, total = len(values), values.sum(0)
    halves = [values[list(half)].sum(0) for half in itertools.combinations(range(n), n // 2)]
    r = np.mean([np.corrcoef(half, total - half)[0, 1] for half in halves])
    return 1 / (1 + (1 / r - 1) * 2 * (n // 2) * (n - n // 2) / n**2)


def test_agreement_between_runs() -> None:
    cells = {"a": synthetic_runs(12, 1), "b": synthetic_runs(150, 2, 0.01)}
    save(cells)
    for (_, row), runs in zip(
        table("correlate", "runs.csv", "--csv").iterrows(), cells.values(), strict=True
    ):
        pairs = pair_matrix(runs)
        r, usable = np.nanmean(pairs), np.isfinite(pairs).any(1).nonzero()[0]
        n = len(usable)
        without = [np.nanmean(np.delete(np.delete(pairs, i, 0), i, 1)) for i in usable]
        reach = stats.t.ppf(0.975, n - 1) * np.std(without) * np.sqrt(n - 1) / (1 - r**2)
        assert [row.internal_correlation, row.internal_low, row.internal_high] == close(
            np.tanh(np.arctanh(r) + np.array([0, -reach, reach]))
        )
        assert row.excluded_pairs == (np.isnan(pairs).sum() - len(runs)) / 2
        assert (row.silent_letters, row.common_letters) == (1, 24)
        assert row.internal_correlation_common == close(
            np.nanmean(pair_matrix(runs.drop(columns=["X", "Y"])))
        )


def test_cells_against_each_other() -> None:
    a, b = synthetic_runs(10, 1), synthetic_runs(10, 2) + 1
    tidy = save({"a": a, "b": b}).dropna()
    between = table("correlate", "runs.csv", "--csv", "--table", "between").iloc[0]
    assert between.r == close(a.mean().corr(b.mean()))
    assert between.unpaired_r == close(
        (a[::2].mean().corr(b[1::2].mean()) + a[1::2].mean().corr(b[::2].mean())) / 2
    )
    shares = table("correlate", "runs.csv", "--csv", "--table", "variance").set_index("factor")

    def eta(*keys: str) -> float:
        return tidy.groupby(list(keys)).rt.transform("mean").var() / tidy.rt.var()

    assert list(shares.rt) == close([eta("model"), eta("letter"), eta("run")])
    assert shares.rt_with_letter["model"] == close(
        eta("model", "letter") - eta("model") - eta("letter")
    )


def test_human_statistics() -> None:
    cells, rng = (
        {"a": synthetic_runs(9, 1), "b": synthetic_runs(9, 2), "c": -synthetic_runs(3, 3)},
        np.random.default_rng(0),
    )
    save(cells)
    trials = pd.MultiIndex.from_product(
        [range(8), LETTERS, range(2)], names=["Subject", "Letter", "repeat"]
    ).to_frame(index=False)
    index = trials.Letter.map(LETTERS.index)
    trials["Delayed"] = 400 + 20 * np.cos(index) + rng.normal(0, 15, len(trials))
    trials["Immediate"] = (
        trials.Delayed + 100 - 8 * LOG_FREQUENCY[index] + rng.normal(0, 40, len(trials))
    )
    trials["correct"] = np.where((trials.repeat == 1) & (rng.random(len(trials)) < 0.3), 0, 1)
    trials.to_csv("synthetic-human.csv", index=False)
    own = trials[trials.correct == 1].groupby(["Subject", "Letter"]).mean()
    group = own.groupby("Letter").mean()
    measure = residual(group.Immediate.values, group.Delayed.values)
    people = np.array([residual(own.Immediate[s].values, own.Delayed[s].values) for s in range(8)])

    found = table(
        "correlate",
        "runs.csv",
        "--human",
        "synthetic-human.csv",
        "--frequency-table",
        "french",
        "--csv",
    )
    for (_, row), runs in zip(found.iterrows(), cells.values(), strict=True):
        kept = runs.mean().notnull().values
        x, y, f, n = runs.mean().values[kept], measure[kept], LOG_FREQUENCY[kept], kept.sum()
        pearson, spearman = stats.pearsonr(x, y), stats.spearmanr(x, y)
        assert [
            row.human_n,
            row.human_correlation,
            row.human_p,
            row.human_low,
            row.human_high,
        ] == close([n, *pearson, *pearson.confidence_interval()])
        assert [row.human_spearman, row.human_spearman_p] == close(list(spearman))
        assert row.human_spearman_low == close(
            np.tanh(np.arctanh(spearman[0]) - stats.norm.ppf(0.975) * np.sqrt(1.06 / (n - 3)))
        )
        partial = stats.pearsonr(residual(x, f), residual(y, f))[0]
        assert [row.partial_correlation, row.partial_p] == close(
            [partial, 2 * stats.t.sf(abs(partial) * np.sqrt((n - 3) / (1 - partial**2)), n - 3)]
        )
        assert row.partial_high == close(
            np.tanh(np.arctanh(partial) + stats.norm.ppf(0.975) / np.sqrt(n - 4))
        )
        m = np.corrcoef([y, x, -f])
        t = (m[0, 1] - m[0, 2]) * np.sqrt(
            (n - 1)
            * (1 + m[1, 2])
            / (
                2 * (n - 1) / (n - 3) * np.linalg.det(m)
                + ((m[0, 1] + m[0, 2]) / 2) ** 2 * (1 - m[1, 2]) ** 3
            )
        )
        assert [row.rarity_correlation, row.beats_frequency_t, row.beats_frequency_p] == close(
            [m[0, 2], t, 2 * stats.t.sf(abs(t), n - 3)]
        )
        assert row.noise_ceiling == close(np.sqrt(split_half(people)))
    for name in ("human_p", "beats_frequency_p"):
        ordered = found.sort_values(name)
        assert list(ordered[f"{name}_holm"]) == close(
            list((ordered[name] * [3, 2, 1]).cummax().clip(upper=1))
        )


def test_a_human_table_as_people_save_it() -> None:
    save({"a": synthetic_runs(5, 1)})
    rows = [(letter, f"{500 + 37.25 * np.sin(i):.2f}") for i, letter in enumerate(LETTERS)]
    clean = "letter,rt\n" + "".join(f"{letter},{time}\n" for letter, time in rows)
    messy = "\ufeffSynthetic times, 2 decimals\r\n\r\nRT (ms);LETTER\r\n" + "".join(
        f"{time.replace('.', ',')};{letter.lower()}\r\n" for letter, time in rows[::-1]
    )
    first, second = (
        percept("correlate", "runs.csv", "--human", write("human.csv", text), "--csv").stdout
        for text in (clean, messy)
    )
    assert "human_correlation" in first
    assert first == second
    faults = {
        clean + "K,1\n": "human.csv:28: the letter 'K' is duplicated",
        clean + "k,1\n": "human.csv:28: the letter 'k' is duplicated",
        clean + "É,1\n": "human.csv:28: unknown letter 'É'",
        clean.replace(f"Q,{rows[16][1]}\n", ""): "missing letter 'Q'",
    }
    for text, cause in faults.items():
        assert cause in refusal("correlate", "runs.csv", "--human", write("human.csv", text))
    assert (
        table("correlate", "runs.csv", "--human", "human.csv", "--common-letters", "--csv").human_n[
            0
        ]
        == 24
    )


def test_times_of_digits_may_be_called_target_and_come_through_a_pipe() -> None:
    results = run(SMALL_LETTERS | {"alphabet": "0123456789", "deadline": "none"})
    times = 500 + np.arange(10) ** 2 % 7
    human = "target,rt\n" + "".join(f"{digit},{time}\n" for digit, time in enumerate(times))
    found = table("correlate", "out.nc", "--human", "/dev/stdin", "--csv", stdin=human)
    assert found.human_correlation[0] == close(stats.pearsonr(results.rt.mean("run"), times)[0])


def test_the_matrix_of_5000_runs_agrees_with_pandas() -> None:
    runs = synthetic_runs(5000, 1, 0.05)
    runs.iloc[2500:] += 3 * np.cos(np.arange(26))
    save({"a": runs})
    expected = runs.T.corr(min_periods=3).values
    for ranks in (1, 2, 3, 4):
        percept("correlate", "runs.csv", "--matrix", "matrix.nc", "--overwrite", ranks=ranks)
        matrix = xr.load_dataset("matrix.nc")
        assert (np.isnan(matrix.correlation.values) == np.isnan(expected)).all()
        assert np.nanmax(np.abs(matrix.correlation.values - expected)) < 1e-9
        vectors = matrix.eigenvector.values
        np.testing.assert_allclose(
            vectors @ np.nan_to_num(expected),
            matrix.eigenvalue.values[:, None] * vectors,
            atol=1e-6,
        )
    assert vectors[1, 2:2500].mean() * vectors[1, 2500:].mean() < 0  # the two families
    save({"a": runs[:300]})
    percept("correlate", "runs.csv", "--matrix", "matrix.nc", "--overwrite", ranks=3)
    assert xr.load_dataset("matrix.nc").eigenvalue.values == close(
        np.linalg.eigvalsh(np.nan_to_num(expected[:300, :300]))[:-6:-1]
    )


def test_result_files_pool_their_seeds_but_never_repeat_a_run() -> None:
    first, second = (run(SMALL_LETTERS | {"seed": seed}, output=f"{seed}.nc") for seed in (1, 2))
    run(SMALL_LETTERS | {"architecture": "rbm"}, output="rbm.nc")
    found = table("correlate", "1.nc", "2.nc", "rbm.nc", "--csv")
    assert (list(found.architecture), list(found.runs)) == (["bp", "rbm"], [6, 3])
    assert found.internal_correlation[0] == close(
        np.nanmean(pair_matrix(pd.DataFrame(np.vstack([first.rt, second.rt]))))
    )
    Path("copy.nc").write_bytes(Path("1.nc").read_bytes())
    assert "paired with itself" in refusal("correlate", "1.nc", "copy.nc")


def test_distances_against_a_confusion_matrix() -> None:
    results = run(SMALL_LETTERS)
    counts = np.random.default_rng(0).integers(9, size=(26, 26)) + 99 * np.eye(26, dtype=int)
    pd.DataFrame(counts, LETTERS, LETTERS).to_csv("synthetic-confusions.csv")
    shares, upper = counts / counts.sum(1, keepdims=True), np.triu_indices(26, 1)
    row = table("correlate", "out.nc", "--human", "synthetic-confusions.csv", "--csv").iloc[0]
    for name in ("hidden", "pixel"):
        distances = results[f"{name}_distance"].values.astype(float).mean(0)[upper]
        assert row[f"{name}_correlation"] == close(
            stats.pearsonr(distances, -(shares + shares.T)[upper])[0]
        )
        assert row[f"{name}_spearman"] == close(
            stats.spearmanr(distances, -(shares + shares.T)[upper])[0]
        )


def test_real_letter_data() -> None:
    results = run(SMALL_LETTERS | {"vary": {"case": ["upper", "lower"]}})
    means = real_data("human/search_agrawal2020_per_letter.csv")
    found = table(
        "correlate",
        "out.nc",
        "--human",
        means,
        "--human-matrix",
        real_data("human/dissim_agrawal2020_search_upper.csv"),
        "--csv",
    )
    for case, human in pd.read_csv(means).groupby("case"):
        expected = (
            results.rt.sel(case=case)
            .mean("run")
            .to_pandas()
            .reset_index(drop=True)
            .corr(human.mean_rt_ms.reset_index(drop=True))
        )
        assert found.set_index("case").human_correlation[case] == close(expected)
    assert found.pixel_correlation[0] > 0.3
    trials = (
        "--human",
        real_data("human/search_agrawal2020_trials.csv"),
        "--item-column",
        "letter2",
        "--where",
        "case=upper",
        "--common-letters",
    )
    assert 0.5 < table("correlate", "out.nc", *trials, "--csv").noise_ceiling[0] < 1


def test_words_against_real_lexical_decisions() -> None:
    mald = real_data("human/mald_1_1_subset.tsv")
    results = run(
        {"model": "cohort", "word_ranking": "scowl", "lexicon_size": 3000, "field_size": 24}
    )
    words = results[["word", "homophones", "word_length", "uniqueness_point"]].to_dataframe()
    words = (
        words.assign(Item=(words.word + "|" + words.homophones).str.split("|"))
        .explode("Item")
        .groupby("Item")
        .mean(numeric_only=True)
    )
    human = pd.read_csv(mald, sep="\t", keep_default_na=False).query("IsWord and ACC == 'correct'")
    both = (
        human.groupby(["Item", "Subject"])
        .mean(numeric_only=True)
        .groupby("Item")
        .mean()
        .join(words, how="inner")
    )
    controls = (both.word_length.values, np.log1p(both.FreqSUBTLEX.values))
    row = table("correlate", "out.nc", "--human", mald, "--csv").iloc[0]
    assert (row.predictor, row.n) == ("uniqueness_point", len(both))
    assert row.partial_correlation == close(
        stats.pearsonr(
            residual(both.uniqueness_point.values, *controls), residual(both.RT.values, *controls)
        )[0]
    )
