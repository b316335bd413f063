"""The cohort model's measures, against NumPy on the saved weights and traced states."""

import itertools

import numpy as np
import pytest
import xarray as xr
from driver import SMALL_COHORT, percept, real_data, run, table, write
from test_cohort import Sequence, active_words, trace, true_cohorts

PHONES = ["aa", "iy", "b", "d", "k", "s"]


def write_corpus() -> list[list[Sequence]]:
    """Synthetic utterances in TIMIT's format."""
    random = np.random.default_rng(3)
    words = sorted({tuple(random.choice(PHONES, random.integers(1, 6))) for _ in range(150)})
    utterances = [[words[w] for w in random.integers(len(words), size=6)] for _ in range(40)]
    for number, utterance in enumerate(utterances):
        phones = [phone for word in utterance for phone in word]
        edges = np.cumsum([0, *map(len, utterance)])
        write(f"corpus/s{number}.phn", "".join(f"{i} {i + 1} {p}\n" for i, p in enumerate(phones)))
        write(
            f"corpus/s{number}.wrd",
            "".join(f"{edges[i]} {edges[i + 1]} {''.join(w)}\n" for i, w in enumerate(utterance)),
        )
    return utterances


def active_sets(model: xr.Dataset, utterances: list[Sequence]) -> dict[Sequence, set[int]]:
    """After every stretch of every utterance, heard from rest."""
    tails = [phones[start:] for phones in utterances for start in range(len(phones))]
    active = active_words(model, trace([" ".join(tail) for tail in tails]).state.values)
    heard = [tail[: end + 1] for tail in tails for end in range(len(tail))]
    return {phones: set(row.nonzero()[0]) for phones, row in zip(heard, active, strict=True)}


@pytest.mark.parametrize(
    ("settings", "ranks"),
    [({"decoder": "perceptron", "decoder_epochs": 4}, 1), ({"field_size": 8, "threshold": 0.2}, 3)],
)
def test_measures_of_an_inexact_decoder(settings: dict[str, object], ranks: int) -> None:
    utterances = write_corpus()
    settings = {"model": "cohort", "lexicon": "corpus", "field_size": 12} | settings
    results = run(settings, "--save-model", "model.nc", ranks=ranks).isel(run=0)
    model = xr.load_dataset("model.nc")
    cohorts = true_cohorts(model)
    words = {tuple(text.split()): w for w, text in enumerate(model.pronunciation.values)}
    active = active_sets(model, [sum(utterance, ()) for utterance in utterances])

    def is_new(phones: Sequence) -> bool:
        return not active[phones] <= active[phones[:-1]]

    def fires(phones: Sequence) -> bool:
        return not active[phones] or is_new(phones)

    probes = [(*word, after[0]) for u in utterances for word, after in itertools.pairwise(u)]
    counted = [p for p in probes if p not in cohorts and words[p[:-1]] in active[p[:-1]]]
    prefixes = [word[: end + 1] for word in words for end in range(len(word))]
    found = right = 0
    for utterance in utterances:
        phones, start = sum(utterance, ()), 0
        for at in range(1, len(phones)):
            if fires(phones[start : at + 1]):
                found += 1
                right += at in np.cumsum([len(word) for word in utterance])
                start = at
    expected = {
        "boundary_detection": sum(map(fires, counted)) / len(probes),
        "boundary_detection_literal": sum(map(is_new, counted)) / len(probes),
        "boundary_ceiling": np.mean([probe not in cohorts for probe in probes]),
        "false_boundaries": np.mean([fires(prefix) for prefix in prefixes if len(prefix) > 1]),
        "word_recognition": np.mean(
            [w in active[word] and active[word] <= set(cohorts[word]) for word, w in words.items()]
        ),
        "speech_precision": right / found,
        "speech_recall": right / len(probes),
    }
    assert all(0 < value < 1 for value in expected.values()), expected
    assert {name: float(results[name]) for name in expected} == pytest.approx(expected)
    assert results.active_share == pytest.approx(np.mean([bool(active[p]) for p in prefixes]))


def test_silence_and_noise_earn_no_boundaries() -> None:
    settings = {"model": "cohort", "lexicon_size": 300, "field_size": 16}
    results = run(settings | {"vary": {"threshold": ["auto", 1000], "test_noise": [0, 1]}})
    detection, false = results.boundary_detection[..., 0], results.false_boundaries[..., 0]
    assert (results.boundary_detection <= results.boundary_ceiling).all()
    assert detection[0, 0] > 0.9
    assert false[0, 0] == 0
    assert detection[0, 1] < 0.2
    assert (detection[1] == 0).all()
    assert (false[1] == 1).all()


def assert_only_colliding_words_fail(results: xr.Dataset) -> None:
    """Each colliding prefix may be given one other's words, and nothing else may go wrong."""
    failed = results.isel(word_row=results.first_error > 0)
    assert 0 < failed.sizes["word_row"] <= results.state_collisions.sum()
    assert set(" ".join(failed.intruders.values).split()) <= set(failed.word.values)


def test_a_collision_spoils_only_its_own_words() -> None:
    results = run({"model": "cohort", "lexicon_size": 500, "field_size": 10, "runs": 6})
    assert_only_colliding_words_fail(results)


def test_a_collision_in_french_spoils_only_its_own_words() -> None:
    settings = {
        "model": "cohort",
        "lexicon": real_data("lexicons/french_mfa.dict"),
        "word_ranking": real_data("frequencies/fr_50k.txt"),
    }
    assert_only_colliding_words_fail(
        run(settings | {"lexicon_size": 500, "field_size": 10, "runs": 3})
    )


def test_the_summary_says_how_many_sentences_were_heard() -> None:
    write("sentences.txt", "# a note\ncat bat\nthe cat\ndog pat\n")
    run(SMALL_COHORT | {"sentences": "sentences.txt"})
    summary = table("summary", "out.nc", "--csv")
    assert (summary.speech_utterances[0], summary.speech_utterances_given[0]) == (2, 3)


@pytest.mark.parametrize(
    ("settings", "warning"),
    [
        ({"threshold": 1000}, "no word is ever active"),
        ({"field_bias": -100}, "every state collides"),
        ({"ridge": 0.1, "decoder": "delta"}, "the decoder is not margin"),
        ({"noise_copies": 3}, "train_noise is 0"),
    ],
)
def test_dead_runs_and_idle_keys_are_named(settings: dict[str, object], warning: str) -> None:
    options = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    run(SMALL_COHORT)
    assert warning in percept("run", "out.yaml", "-o", "other.nc", *options).stderr
