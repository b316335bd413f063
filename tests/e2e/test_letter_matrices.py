"""Fits to people's confusions and similarities, against NumPy. The people here are synthetic,
except where a test asks for real data."""

import shutil
import string
from collections.abc import Callable
from pathlib import Path

import netCDF4
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import SMALL_LETTERS, percept, real_data, refusal, run, table
from scipy import stats

from percept import report

LETTERS = list(string.ascii_uppercase)
NOISY = SMALL_LETTERS | {"pixel_noise": 0.1, "test_pixel_noise": 0.2, "test_images": 100}
ANSWERERS = {
    "": "forced_confusion",
    "template_": "template_confusion",
    "naive_template_": "naive_template_confusion",
    "untrained_": "untrained_confusion",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("matrices") / "out.nc"
    run(NOISY | {"runs": 10}, output=path)
    return path


def shares(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(1, keepdims=True)


def mean_of(results: Path, name: str) -> np.ndarray:
    return xr.load_dataset(results)[name].astype(float).mean("detail_run").values


def pairs(matrix: np.ndarray) -> np.ndarray:
    return (matrix + matrix.T)[np.triu_indices(len(matrix), 1)]


def asymmetries(matrix: np.ndarray) -> np.ndarray:
    return (matrix - matrix.T)[~np.eye(len(matrix), dtype=bool)]


def r_of(
    aspect: Callable[[np.ndarray], np.ndarray],
    model: np.ndarray,
    people: np.ndarray,
    without: int | None = None,
) -> float:
    kept = np.ix_(*[[i for i in range(len(model)) if i != without]] * 2)
    return np.corrcoef(aspect(model[kept]), aspect(people[kept]))[0, 1]


def save(matrix: np.ndarray, name: str = "people.csv") -> str:
    pd.DataFrame(matrix, LETTERS, LETTERS).to_csv(name)
    return f"--human-matrix={name}"


def fitted(results: Path | str, *options: object) -> pd.Series:
    return table("correlate", results, "--csv", *options).iloc[0]


def answers(chances: np.ndarray, trials: int, seed: int) -> np.ndarray:
    random = np.random.default_rng(seed)
    return np.array([random.multinomial(trials, row) for row in shares(chances)])


def check_against_numpy(row: pd.Series, results: Path, each: list[np.ndarray]) -> None:
    people = np.mean(each, 0)
    for name, aspect, n in ("asymmetry", asymmetries, 325), ("letter_accuracy", np.diag, 26):
        for prefix, output in ANSWERERS.items():
            model, stem = shares(mean_of(results, output)), prefix + name
            r = r_of(aspect, model, people)
            error = 5 * np.std([r_of(aspect, model, people, letter) for letter in range(26)])
            reach = stats.t.ppf(0.975, 25) * error / (1 - r**2)
            found = row[[f"{stem}_{end}" for end in ("n", "correlation", "low", "high")]]
            expected = [n, r, *np.tanh(np.arctanh(r) + np.array([-reach, reach]))]
            assert list(found) == pytest.approx(expected)
        lead = row[f"{name}_correlation"] - row[f"naive_template_{name}_correlation"]
        assert row[f"{name}_beats_naive_template"] == pytest.approx(lead)
        agreement = np.mean([r_of(aspect, one, sum(each) - one) for one in each])
        assert row[f"human_{name}_agreement"] == pytest.approx(agreement)
    network, matcher, naive, _ = (pairs(shares(mean_of(results, o))) for o in ANSWERERS.values())
    inverse = np.linalg.inv(np.corrcoef([pairs(people), network, matcher]))
    partial = -inverse[0] / np.sqrt(inverse[0, 0] * np.diag(inverse))
    assert row.confusion_partial_correlation == pytest.approx(partial[1])
    assert row.template_partial_correlation == pytest.approx(partial[2])
    assert row.naive_template_correlation == pytest.approx(np.corrcoef(naive, pairs(people))[0, 1])


def test_each_aspect_agrees_with_numpy(results: Path) -> None:
    each = [answers(mean_of(results, "forced_confusion") + 0.003, 80, seed) for seed in range(3)]
    options = [save(counts, f"{m}.csv") for m, counts in enumerate(each)]
    check_against_numpy(fitted(results, *options), results, [shares(counts) for counts in each])


def test_real_confusions_agree_with_numpy(results: Path) -> None:
    paths = sorted(Path(real_data("human/letter-confusions")).glob("*.csv"))
    row = fitted(results, *(f"--human-matrix={path}" for path in paths))
    check_against_numpy(row, results, [shares(pd.read_csv(p, index_col=0).values) for p in paths])


def test_little_is_left_to_explain_when_the_people_are_the_template_matcher(results: Path) -> None:
    run(NOISY | {"runs": 4, "seed": 9, "presentations": 10}, output="other.nc")
    row = fitted(results, save(mean_of(Path("other.nc"), "template_confusion")))
    assert row.confusion_correlation > 0.6
    assert abs(row.confusion_partial_correlation) < 0.2
    assert row.confusion_partial_low < 0 < row.confusion_partial_high
    assert row.template_partial_correlation > 0.7


def test_ratings_get_the_baselines_of_confusions(results: Path) -> None:
    ratings = np.random.default_rng(0).normal(9, 0.3, (26, 26)) - mean_of(results, "pixel_distance")
    np.fill_diagonal(ratings, np.nan)
    row = fitted(results, save(ratings, "similarity.csv"))
    for prefix, output in ANSWERERS.items():
        expected = r_of(pairs, shares(mean_of(results, output)), ratings)
        assert row[f"{prefix or 'confusion_'}correlation"] == pytest.approx(expected)
    assert "asymmetry_correlation" not in row


@pytest.mark.parametrize("name", ["distances.csv", "people.csv"])
def test_similarities_that_pass_for_distances_are_asked_about(results: Path, name: str) -> None:
    similarities = 20 - mean_of(results, "pixel_distance")
    np.fill_diagonal(similarities, 0)
    option = save(similarities, name)
    assert "--matrix-kind" in refusal("correlate", results, option)
    row = fitted(results, option, "--matrix-kind=similarity")
    assert row.pixel_correlation == pytest.approx(1)


def test_what_a_matrix_cannot_show_is_left_empty(results: Path) -> None:
    counts = answers(mean_of(results, "forced_confusion") + 0.003, 200, 0)
    symmetric = fitted(results, save(counts + counts.T, "confusions.csv"))
    assert (symmetric.asymmetry_n, symmetric.letter_accuracy_n) == (0, 26)
    errors = fitted(results, save(counts * (1 - np.eye(26)), "confusions.csv"))
    assert (errors.asymmetry_n, errors.letter_accuracy_n, errors.confusion_pairs) == (0, 0, 325)


def test_stimuli_in_columns_give_the_same_fit(results: Path) -> None:
    counts = answers(mean_of(results, "forced_confusion") + 0.003, 200, 0)
    counts[::2] *= 3
    straight = fitted(results, save(counts), "--matrix-stimuli=rows")
    turned = fitted(results, save(counts.T), "--matrix-stimuli=columns")
    assert straight.asymmetry_correlation > 0.5
    pd.testing.assert_series_equal(straight, turned)


def test_a_dead_model_fits_nothing(results: Path) -> None:
    run(NOISY | {"lesion": 1, "presentations": 10})
    row = fitted("out.nc", save(answers(mean_of(results, "template_confusion"), 200, 0)))
    assert row.confusion_accuracy == pytest.approx(1 / 26)
    for stem in ("confusion", "asymmetry", "letter_accuracy"):
        assert not row[f"{stem}_low"] > 0
        assert row[f"template_{stem}_low".replace("_confusion", "")] > 0


def test_the_naive_matcher_knows_only_the_training_images() -> None:
    base = NOISY | {"runs": 1, "presentations": 10, "alphabet": "BEFOPQR", "fonts": "DejaVu Sans"}
    base |= {"held_out": "none", "test_fonts": "DejaVu Sans", "test_images": 10**4}
    base |= {"store_stimuli": "yes"}

    def images(settings: dict[str, object]) -> tuple[np.ndarray, np.ndarray, xr.Dataset]:
        done = run(settings)
        return done.trial_stimuli.values.reshape(-1, 256), done.trial_item.values, done

    clean, items, _ = images(base | {"test_pixel_noise": 0})
    ink = np.array([np.unique(clean[items == letter], axis=0).mean(0) for letter in range(7)])
    chance = 0.1 + 0.8 * ink
    seen, items, done = images(base | {"test_contrast": 0.5, "test_pixel_noise": 0.02})
    named = np.argmax(seen @ np.log(chance.T) + (1 - seen) @ np.log(1 - chance.T), 1)
    expected = shares(np.histogram2d(items, named, range(8))[0])
    np.testing.assert_allclose(done.naive_template_confusion[0], expected, atol=0.005)
    assert np.abs(done.template_confusion[0] - expected).max() > 0.1


def test_the_naive_matcher_never_sees_what_is_held_out() -> None:
    base = NOISY | {"runs": 1, "presentations": 10, "pixel_noise": 0, "test_pixel_noise": 0}
    base |= {"fonts": "DejaVu Sans Bold, DejaVu Serif Italic", "letter_size": 0.7}
    done = run(base | {"vary": {"held_out": ["files", "variants"]}})
    files, variants = (np.diag(each[0]).mean() for each in done.naive_template_confusion.values)
    assert files < 0.3 < 0.5 < variants


def test_results_without_the_naive_matcher_are_still_compared(results: Path) -> None:
    shutil.copy(results, "earlier.nc")
    with netCDF4.Dataset("earlier.nc", "a") as file:
        file.renameVariable("naive_template_confusion", "unknown")
    option = save(answers(mean_of(results, "forced_confusion"), 200, 0))
    assert "without naive_template_confusion" in percept("correlate", "earlier.nc", option).stderr
    earlier, now = fitted("earlier.nc", option), fitted(results, option)
    naive = earlier.index.str.contains("naive")
    pd.testing.assert_series_equal(earlier[~naive], now[~naive])
    assert (earlier[naive].fillna(0) == 0).all()


def test_each_letters_accuracy_is_a_measure(results: Path) -> None:
    stored = xr.load_dataset(results)
    expected = (1 - (stored.error_count + stored.silent_count) / stored.test_count).mean("run")
    found = table("correlate", results, "--measure=accuracy", "--table=letters", "--csv")
    np.testing.assert_allclose(found.accuracy, expected)


def test_the_report_draws_each_aspect_beside_its_baselines(results: Path) -> None:
    save(answers(mean_of(results, "forced_confusion") + 0.003, 200, 0))
    row, page = (
        fitted(results, "--human-matrix=people.csv"),
        report(results, human_matrix="people.csv"),
    )
    for stem in ("asymmetry", "letter_accuracy"):
        (axes,) = page[f"{stem.replace('_', '-')}-fit"].axes
        drawn = [line.get_xdata()[0] for line in axes.lines]
        assert drawn == pytest.approx([row[f"{who}{stem}_correlation"] for who in ANSWERERS])
