"""`summary --by`, against pandas on what `export` gives."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driver import TINY_LETTERS, percept, refusal, run, table
from scipy import stats
from test_listener import synthetic_lexicon


@pytest.fixture(scope="module")
def words(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Three runs of a graded and an exact decoder, on 40 words of which some are misheard."""
    folder = tmp_path_factory.mktemp("means")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        settings = synthetic_lexicon(40) | {"runs": 3, "test_tokens": 1, "trials": "t.csv"}
        lexicon = pd.read_csv("words.csv")
        trials = pd.DataFrame({"word": lexicon.word, "phones": lexicon.phones})
        trials.loc[::3, "phones"] = np.roll(lexicon.phones, 1)[::3]
        trials.loc[1::5, "phones"] = lexicon.phones.str.split().str[0]
        trials["Kind"], trials["list, old"] = ["a", "b"] * 20, ["01"] * 10 + ["=2"] * 30
        trials["rt"] = ["fast"] * 25 + ["slow"] * 15
        trials.to_csv("t.csv", index=False)
        del settings["decoder"]
        run(settings | {"vary": {"decoder": ["softmax", "perceptron"]}})
    return folder / "out.nc"


def check_means(
    means: pd.DataFrame, trials: pd.DataFrame, by: list[str], columns: list[str]
) -> None:
    of_runs = trials.groupby([*by, "run"])[columns].mean().groupby(by)
    means = means.set_index(by).sort_index()
    assert list(means.trials) == list(trials.groupby(by).size() / trials.run.nunique())
    np.testing.assert_allclose(means[columns], of_runs.mean(), atol=1e-6)
    reach = of_runs.sem().rt * stats.t.ppf(0.975, of_runs.count().rt - 1)
    np.testing.assert_allclose(means.rt_high - means.rt, reach, atol=1e-6)


def with_derived(trials: pd.DataFrame) -> pd.DataFrame:
    return trials.assign(
        accuracy=trials.correct,
        share_without_rt=trials.rt.isna() * 1.0,
        correct_rt=trials.rt.where(trials.correct == 1),
    )


MEASURES = ["accuracy", "share_without_rt", "rt", "correct_rt"]


@pytest.mark.parametrize("by", ["Kind", "item", "Kind, phone_count", "rt_given,Kind"])
def test_words_are_averaged_by_any_columns(words: Path, by: str) -> None:
    trials = with_derived(table("export", words, "trials"))
    assert 0 < trials.accuracy.mean() < 1
    assert 0 < trials.share_without_rt.mean() < 1
    means = table("summary", words, "--by", by, "--csv")
    labels = ["decoder", *by.replace(" ", "").split(",")]
    check_means(means, trials, labels, [*MEASURES, "entropy", "ideal_rt", "log_prior"])
    assert means.entropy_low.min() >= 0
    assert list(means.ideal_share_without_rt.isna()) == list(means.decoder == "perceptron")


def test_the_users_column_comes_first_and_keeps_its_text(words: Path) -> None:
    assert set(table("summary", words, "--by", "rt", "--csv").rt_given) == {"fast", "slow"}
    assert "Kind" in table("summary", words, "--by", "kind", "--csv")
    printed = percept("summary", words, "--by", "list, old", "--csv").stdout
    assert ",01,3,10," in printed
    assert ",'=2,3,30," in printed
    assert "no column 'sort'; they have " in refusal("summary", words, "--by", "Kind,sort")


def test_steps_are_averaged_by_a_column_of_their_trial(words: Path) -> None:
    keys = ["decoder", "run", "trial"]
    lengths = table("export", words, "trials")[[*keys, "phone_count"]]
    steps = table("export", words, "steps").merge(lengths, on=keys)
    by = ["decoder", "Kind", "phone_count", "role", "position"]
    means = table("summary", words, "--steps", "--by", "Kind,phone_count", "--csv")
    expected = steps.groupby(by).score.mean()
    np.testing.assert_allclose(means.set_index(by).sort_index().score, expected, atol=1e-5)


def test_letters_are_averaged_by_the_letter_shown() -> None:
    run(TINY_LETTERS | {"trial_results": "yes"})
    trials = with_derived(table("export", "out.nc", "trials"))
    means = table("summary", "out.nc", "--by", "item", "--csv")
    check_means(means, trials, ["item"], [*MEASURES, "drive"])
    assert "has no steps" in refusal("summary", "out.nc", "--steps")
    assert "has no scores" in refusal("export", "out.nc", "scores")
