"""The cohort model, against NumPy and plain Python sets."""

import re
from collections import defaultdict

import numpy as np
import pytest
import xarray as xr
import yaml
from driver import INPUTS, SMALL_COHORT, percept, refusal, run, study, table, write
from test_letters import kernel_sets

Sequence = tuple[str, ...]
MEASURES = [
    "word_accuracy",
    "boundary_detection",
    "boundary_ceiling",
    "prefix_count",
    "state_collisions",
    "recognition_point",
]


def true_cohorts(model: xr.Dataset) -> dict[Sequence, list[int]]:
    cohorts = defaultdict(list)
    for word, phones in enumerate(map(str.split, model.pronunciation.values)):
        for end in range(len(phones)):
            cohorts[tuple(phones[: end + 1])].append(word)
    return dict(cohorts)


def trace(sequences: list[str], **how: object) -> xr.Dataset:
    percept(
        "decode",
        "model.nc",
        "--sequences",
        write("heard.txt", "\n".join(sequences)),
        "-o",
        "trace.nc",
        "--states",
        "--overwrite",
        **how,
    )
    return xr.load_dataset("trace.nc")


def active_words(model: xr.Dataset, states: np.ndarray) -> np.ndarray:
    weights = model.output_weights.values.T.astype(float)
    parts = np.array_split(states, 1 + len(states) // 2000)
    return np.vstack([part @ weights > model.output_threshold.values for part in parts])


def numpy_accuracy() -> float:
    """From the saved weights and traced states alone."""
    model = xr.load_dataset("model.nc")
    traced, cohorts = trace(list(model.pronunciation.values), ranks=2), true_cohorts(model)
    words = [tuple(text.split()) for text in model.pronunciation.values]
    step_of = {
        prefix: step for step, prefix in enumerate(w[: i + 1] for w in words for i in range(len(w)))
    }
    steps = list(step_of.values())
    active = active_words(model, traced.state.values[steps])
    np.testing.assert_array_equal(active.sum(1), traced.cohort_size[steps])
    right = {
        prefix: list(row.nonzero()[0]) == cohorts[prefix]
        for prefix, row in zip(step_of, active, strict=True)
    }
    return np.mean([all(right[word[: i + 1]] for i in range(len(word))) for word in words])


def test_7368_words_are_exact_and_numpy_agrees() -> None:
    percept("run", INPUTS / "cohort.yaml", "-o", "out.nc", "--save-model", "model.nc", ranks=2)
    results = xr.load_dataset("out.nc").isel(run=0)
    assert results.word_count == 7368
    assert results.word_accuracy >= 0.999
    assert abs(results.boundary_detection - results.boundary_ceiling) < 0.01
    assert results.unsettled_states == 0
    assert numpy_accuracy() == results.word_accuracy
    np.testing.assert_array_equal(results.recognition_point, results.uniqueness_point)
    sizes = table("decode", "model.nc", "--word", "Candidate", "--csv").cohort_size
    assert sizes.is_monotonic_decreasing
    assert sizes[0] > 100
    assert "not among the 7368 words" in percept("decode", "model.nc", "--word", "candle").stderr


@pytest.mark.parametrize(
    ("settings", "ranks"),
    [
        ({"model": "cohort", "lexicon_size": 10}, 1),
        ({"model": "cohort", "lexicon_size": 250, "field_size": 64}, 2),
        ({"model": "cohort", "lexicon_size": 2}, 4),
        ({"model": "cohort", "lexicon_size": 1, "field_size": 9}, 3),
        (SMALL_COHORT, 3),  # with L, and L L AA M AH
    ],
)
def test_edge_cases_are_exact(settings: dict[str, object], ranks: int) -> None:
    results = run(settings, ranks=ranks)
    assert results.word_accuracy == 1
    assert results.rank_count == ranks


@pytest.mark.parametrize(
    "settings",
    [
        {"field_size": 8},
        {"decoder": "delta"},
        {"decoder": "perceptron", "decoder_epochs": 3},
        {"threshold": -0.95},
    ],
)
def test_an_inexact_decoder_reports_its_true_accuracy(settings: dict[str, object]) -> None:
    results = run(
        {"model": "cohort", "lexicon_size": 1000, "field_size": 16} | settings,
        "--save-model",
        "model.nc",
        ranks=2,
    )
    assert numpy_accuracy() == pytest.approx(float(results.word_accuracy), abs=0.002)
    assert results.word_accuracy < 1
    failed = table("export", "out.nc", "intruders")[results.first_error.values > 0]
    assert (failed.intruders.notnull() | (results.missed.values[failed.index] > 0)).all()
    if "field_size" in settings:
        assert results.state_collisions > 0


def test_states_and_measures_do_not_depend_on_ranks_or_kernels() -> None:
    settings = {"model": "cohort", "lexicon_size": 300, "field_size": 20}
    reference = run(settings, "--save-model", "model.nc")
    sequences = list(reference.pronunciation.values[:40])
    states = trace(sequences).state
    for ranks, kernels in zip((2, 3, 4), kernel_sets() * 3, strict=False):
        how = {"ranks": ranks, "env": {"PERCEPT_KERNELS": kernels}}
        xr.testing.assert_equal(
            run(settings, "--save-model", "model.nc", **how)[MEASURES], reference[MEASURES]
        )
        xr.testing.assert_equal(trace(sequences, **how).state, states)


def test_log_view_shows_work_on_every_rank() -> None:
    log = percept(
        "run", study({"model": "cohort", "lexicon_size": 900}), "-o", "out.nc", "-log_view", ranks=3
    ).stdout
    for event in ("Gram", "Whiten", "Neighbours", "Screen", "Solve", "MatMultTranspose"):
        flops, imbalance = re.search(
            rf"^{event} .*?\d\.\d+e[+-]\d\d *\S+ (\S+) +(\S+)", log, re.MULTILINE
        ).groups()
        assert float(flops) > 0
        assert 1 <= float(imbalance) < 2  # PETSc prints 0 if some rank did none


def test_results_for_each_word() -> None:
    run(SMALL_COHORT)
    points = (
        table("export", "out.nc", "uniqueness_point").set_index("pronunciation").uniqueness_point
    )
    assert dict(points[["K AE T", "K AE T AH L", "K AE P", "B AE T", "L"]]) == {
        "K AE T": 4,
        "K AE T AH L": 4,
        "K AE P": 3,
        "B AE T": 1,
        "L": 2,
    }
    sizes = table("export", "out.nc", "cohort_size")
    assert list(sizes[sizes.word == "cattle"].cohort_size) == [3, 3, 2, 1, 1]
    assert table("export", "out.nc", "homophones").set_index("word").homophones["cat"] == "kat"


def test_boundaries_and_running_speech_match_a_plain_listener() -> None:
    sentences = ["Cat, bat; dog!", "cattle cap l llama", "pat cat l dog", "the unknown cat"]
    results = run(
        SMALL_COHORT
        | {"field_size": 32, "sentences": str(write("sentences.txt", "\n".join(sentences)))},
        "--save-model",
        "model.nc",
        ranks=2,
    )
    assert "1 with a word that the lexicon lacks, such as 'the' on line 4" in results.attrs["notes"]
    cohorts = true_cohorts(xr.load_dataset("model.nc"))
    heard = table("decode", "model.nc", "--sentences", "sentences.txt", "--csv")
    found = []
    for _, steps in heard.groupby("sequence"):
        prefix = ()
        for phone in steps.phone:
            found.append(bool(prefix) and (*prefix, phone) not in cohorts)
            prefix = (phone,) if found[-1] else (*prefix, phone)
    real = np.isin(range(len(found)), [3, 6, 14, 17, 18, 26, 29, 30])
    assert float(results.exact_listener_precision) == (real & found).sum() / sum(found) < 1
    assert float(results.exact_listener_recall) == (real & found).sum() / real.sum()
    assert float(results.speech_recall) == (real & (heard.boundary == "yes")).sum() / real.sum()


def test_decode_takes_nonwords_blends_and_standard_input() -> None:
    run(SMALL_COHORT, "--save-model", "model.nc")
    heard = (
        table(
            "decode",
            "model.nc",
            "--csv",
            "--threshold",
            0.5,
            stdin="k ae1 t\nD K K\nB+P:0.01 AE\nB+P:0.99 AE\n",
        )
        .groupby("sequence")
        .tail(1)
        .fillna("")
    )
    assert [set(words.split()) for words in heard.cohort] == [
        {"cat", "cattle"},
        set(),
        {"bat"},
        {"pat"},
    ]
    assert "standard input:2: unknown phone 'XX'" in refusal(
        "decode", "model.nc", stdin="K\nK XX", ranks=2
    )
    assert list(
        table("decode", "model.nc", "--word", "cat", "--threshold", 0, "--csv").cohort_size
    ) == [3, 3, 2]
    assert list(
        table("decode", "model.nc", "--word", "cat", "--threshold", 50, "--csv").cohort_size
    ) == [0, 0, 0]
    assert "add up to 1.3" in refusal("decode", "model.nc", "--phones", "B:0.7+P:0.6")
    assert "--top must be" in refusal("decode", "model.nc", "--word", "cat", "--top", 1.5)
    assert "not in the model's lexicon" in refusal("decode", "model.nc", "--word", "zebra")


@pytest.mark.parametrize(
    ("decoder", "batch"), [("perceptron", 1), ("perceptron", 5), ("delta", 1), ("delta", 4)]
)
def test_the_iterative_decoders_follow_their_rules(decoder: str, batch: int) -> None:
    """In any order of the states, the rules leave the weights in the states' span: whole steps
    for the perceptron, and the least-squares solution for the delta rule."""
    results = run(
        SMALL_COHORT
        | {"decoder": decoder, "decoder_batch": batch, "decoder_epochs": 3000, "decoder_rate": 0.5},
        "--save-model",
        "model.nc",
    )
    model = xr.load_dataset("model.nc")
    cohorts = true_cohorts(model)
    states = (
        trace([" ".join(prefix) for prefix in cohorts])
        .state.values[np.cumsum([len(prefix) for prefix in cohorts]) - 1]
        .astype(float)
    )
    targets = np.array(
        [[1 if word in cohort else -1 for word in range(9)] for cohort in cohorts.values()]
    )
    assert results.word_accuracy == 1
    if decoder == "delta":
        np.testing.assert_allclose(
            model.output_weights.T, np.linalg.pinv(states) @ targets, atol=1e-3
        )
    else:
        steps = np.linalg.lstsq(states.T, model.output_weights.values.T, rcond=None)[0]
        np.testing.assert_allclose(steps, steps.round(), atol=1e-3)
        assert (steps.round() * targets >= 0).all()


def test_noisy_training_withstands_fresh_noise() -> None:
    settings = {
        "model": "cohort",
        "lexicon_size": 200,
        "test_noise": 0.05,
        "noise_copies": 12,
        "vary": {"train_noise": [0, 0.05]},
    }
    clean, noisy = run(settings, ranks=2).word_accuracy[:, 0]
    assert clean < 0.8
    assert noisy >= 0.9


def test_a_clean_model_gets_a_threshold_that_allows_for_test_noise() -> None:
    assert (
        run({"model": "cohort", "lexicon_size": 1500, "test_noise": 0.01}, ranks=2).word_accuracy
        > 0.5
    )


def test_substitutions_follow_the_confusion_matrix() -> None:
    matrix = write("confusions.tsv", "spoken\tb\tp\nb\t0\t7\np\t\t1\n")
    results = run(SMALL_COHORT | {"phone_confusions": str(matrix)})
    failed = results.isel(word_row=results.first_error > 0)
    assert (list(failed.word), list(failed.intruders), list(failed.missed)) == (
        ["bat"],
        ["pat"],
        [1],
    )


def test_a_runs_peak_memory_is_its_own() -> None:
    results = run({"model": "cohort", "runs": 4, "vary": {"lexicon_size": [20, 4000]}}, ranks=2)
    small, large = results.peak_memory.max("run")
    assert small < large - 50


def test_the_farm_sizes_groups_and_nests_lexicons() -> None:
    results = run(
        {"model": "cohort", "field_size": 24, "runs": 2, "vary": {"lexicon_size": [20, 40, 4000]}},
        ranks=4,
    )
    assert results.rank_count.values.tolist() == [[1, 1], [1, 1], [4, 4]]

    def words(size: int, number: int) -> set[str]:
        one = results.sel(lexicon_size=size, run=number)
        return set(one.pronunciation.values[int(one.word_row_start) :][: int(one.word_row_count)])

    assert words(20, 0) < words(40, 0) < words(4000, 0)
    assert words(20, 0) != words(20, 1)
    assert yaml.safe_load(results.attrs["last_job"])["runs"] == 6
