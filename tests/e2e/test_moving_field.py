"""The continuous field, its silence and its lesions, against NumPy."""

import shutil

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import SYNTHETIC, percept, refusal, run, study, table
from field_reference import SILENCE, PlainField
from test_listener import synthetic_lexicon

STIMULI = ["P AE T", "B+P:0.3 IY S M UW K", "K ? T D", "S"]
OTHER_CONSTANTS = {
    "field_size": 11,
    "retention": 1.6,
    "drift": 0.3,
    "input_gain": 0.4,
    "input_steps": 3,
    "input_rate": 0.015,
    "field_bias": 0.5,
    "inhibition_width": 2.1,
}


def traced_states(model: str, *more: object, ranks: int = 1) -> np.ndarray:
    stimuli = [word for phones in STIMULI for word in ("--phones", phones)]
    percept(
        "decode", model, *stimuli, "--states", "-o", "trace.nc", "--overwrite", *more, ranks=ranks
    )
    return xr.load_dataset("trace.nc", mask_and_scale=False).state.values


@pytest.mark.parametrize(
    ("ranks", "constants"), [(1, {}), (2, OTHER_CONSTANTS), (3, {"dynamics": "settled"}), (4, {})]
)
def test_numpy_reproduces_the_states_and_probabilities(
    ranks: int, constants: dict[str, object]
) -> None:
    pd.DataFrame({"word": "w7", "phones": STIMULI}).to_csv("trials.csv", index=False)
    settings = synthetic_lexicon() | {"trials": "trials.csv", "store_scores": "yes"}
    run(settings | {"test_tokens": 1} | constants, "--save-model", "model.nc", ranks=ranks)
    field = PlainField("model.nc")
    heard = [field.states([*phones.split(), SILENCE]) for phones in STIMULI]
    after_phones = np.concatenate([states[:-1] for states in heard])
    ends = np.array([states[-1] for states in heard])
    near = 2e-3 if "dynamics" in constants else 2e-5
    np.testing.assert_allclose(traced_states("model.nc", ranks=ranks), after_phones, atol=near)

    words = list(field.model.word.values)
    steps = table("export", "out.nc", "steps")
    target = words.index("w7")
    np.testing.assert_allclose(steps.score, field.scores(after_phones)[:, target], atol=50 * near)
    expected = field.probabilities(after_phones)[:, target]
    np.testing.assert_allclose(steps.probability, expected, rtol=50 * near)
    final = table("export", "out.nc", "scores").pivot(index="trial", columns="word")
    np.testing.assert_allclose(final.score[words], field.scores(ends), atol=50 * near)
    np.testing.assert_allclose(
        final.probability[words], field.probabilities(ends), rtol=50 * near, atol=1e-30
    )


def test_a_lesion_kills_units_at_every_step_and_spares_the_weights() -> None:
    settings = synthetic_lexicon() | OTHER_CONSTANTS | {"field_bias": 12}  # so that all units fire
    results = run(settings | {"vary": {"lesion": [0.03, 1, 0]}}, "--save-model", "{lesion}.nc")
    some, dead, intact = results.identification_accuracy.values.ravel()
    assert dead == pytest.approx(1 / 60)
    assert dead < some < intact
    assert np.ptp(results.ideal_identification_accuracy.values) == 0
    field = PlainField("0.nc")
    for name in ("output_weights", "input_weights", "word_clean_score"):
        xr.testing.assert_equal(field.model[name], xr.load_dataset("1.nc")[name])

    whole = traced_states("0.nc")
    lesioned = traced_states("0.nc", "--set", "lesion=0.3", ranks=2)
    assert whole.any(axis=0).all()
    alive = lesioned.any(axis=0)
    assert (~alive).sum() == round(0.3 * 121)
    expected = np.concatenate([field.states(phones.split(), alive) for phones in STIMULI])
    np.testing.assert_allclose(lesioned, expected, atol=2e-5)
    assert not traced_states("0.nc", "--set", "lesion=0.6")[:, ~alive].any()


def test_noise_is_on_the_input_and_so_has_its_gain() -> None:
    run(synthetic_lexicon() | {"input_rate": 0, "input_gain": 0.2}, "--save-model", "model.nc")
    clean, noisy = (
        traced_states("model.nc", *more)[0] for more in [(), ("--noise", 0.05, "--seed", 1)]
    )
    change = (noisy / (1 - noisy) - clean / (1 - clean))[clean > 0.1]
    assert change.std() == pytest.approx(0.2 * 0.05, rel=0.25)


def test_a_model_of_the_last_release_keeps_its_scores_after_each_phone() -> None:
    shutil.copytree(SYNTHETIC / "format-2", ".", dirs_exist_ok=True)
    steps = table("decode", "listener-model.nc", "--trials", "trials.csv", "--steps", "--csv")
    stored = xr.load_dataset("listener.nc").step_score.values[: len(steps)]
    np.testing.assert_array_equal(steps.score.astype(np.float32), stored)


def test_exact_decoders_settle_unless_told_otherwise() -> None:
    settings = {"model": "cohort", "lexicon": synthetic_lexicon()["lexicon"], "field_size": 16}
    settings["vary"] = {"dynamics": ["auto", "settled", "continuous"]}
    run(settings, "--save-model", "{dynamics}.nc")
    auto, settled, continuous = (
        xr.load_dataset(f"{name}.nc").output_weights for name in ("auto", "settled", "continuous")
    )
    assert auto.equals(settled)
    assert not auto.equals(continuous)


@pytest.mark.parametrize("key", ["deletion_rate", "insertion_rate"])
def test_rates_that_leave_no_word_are_refused_before_training(key: str) -> None:
    message = refusal("run", study(synthetic_lexicon() | {key: 1}), "-o", "out.nc", ranks=2)
    assert key in message
    assert "study.yaml:" in message
