"""Phone judgements and noise, against the manual's formula; and the battery that uses them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import ROOT, percept, refusal, run, study, table, write
from scipy.special import softmax

import percept as package

LEXICON = """gift G IH F T
kiss K IH S
lift L IH F T
miss M IH S
dinosaur D AY N AH S AO R
parachute P EH R AH SH UW T
"""
SETTINGS = {
    "model": "cohort",
    "lexicon": "words.dict",
    "decoder": "softmax",
    "phone_features": "arpabet",
    "field_size": 16,
    "training_tokens": 1000,
    "test_tokens": 1,
}
HEADER = "word,phones,ask_position,ask_phones\n"
# Each with the words that have one of the asked phones at that place.
QUESTIONS = {
    ",G+K IH F T,1,G K": {"gift": "G", "kiss": "K"},
    ",G+K IH S,1,G K": {"gift": "G", "kiss": "K"},
    ",K IH F T,1,K G L": {"gift": "G", "kiss": "K", "lift": "L"},
    ",D AY N AH ? AO R,5,SH S": {"dinosaur": "S", "parachute": "SH"},
    ",AY N AH ? AO R,4,SH S": {"dinosaur": "S"},
    ",M P EH R AH S+?:0.99 UW T,6,SH S": {"parachute": "SH"},
    "gift,,1,g k": {"gift": "G", "kiss": "K"},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    made = tmp_path_factory.mktemp("judgements")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(made)
        write("words.dict", LEXICON)
        write("t.csv", HEADER + "\n".join(QUESTIONS) + "\nmiss,,,\n")
        more = {"trials": "t.csv", "store_scores": "yes", "lexical_weight": 1.5}
        run(SETTINGS | more, "--save-model", "model.nc")
    return made


def decoded(folder: Path, *more: str, ranks: int = 1) -> pd.DataFrame:
    trials = ("--trials", folder / "t.csv")
    return table("decode", folder / "model.nc", *trials, *more, "--csv", ranks=ranks)


def shares_of(sound: str, phones: list[str]) -> np.ndarray:
    written = {"G+K": {"G": 0.5, "K": 0.5}, "S+?:0.99": {"S": 0.01, "?": 0.99}}.get(
        sound, {sound: 1}
    )
    return np.array([written.get(p, 0) + written.get("?", 0) / len(phones) for p in phones])


@pytest.mark.parametrize("listener", ["", "ideal_"])
def test_a_judgement_weighs_the_sound_against_the_words(folder: Path, listener: str) -> None:
    model = xr.load_dataset(folder / "model.nc", mask_and_scale=False)
    phones = list(model.phone.values)
    trials = table("export", folder / "out.nc", "trials")
    scores = table("export", folder / "out.nc", "scores").set_index(["trial", "word"])
    for trial, supporters in zip(trials.itertuples(), QUESTIONS.values(), strict=False):
        asked = trial.ask_phones.upper().split()
        shares = shares_of(trial.heard.split()[int(trial.ask_position) - 1], phones)
        strengths = 2 * np.log(
            [model.phone_confusion.values[phones.index(p)] @ shares for p in asked]
        )
        for word, phone in supporters.items():
            strengths[asked.index(phone)] += (
                1.5 * scores[f"{listener}probability"][trial.trial, word]
            )
        chance = getattr(trial, f"{listener}phone_probability")
        assert chance == pytest.approx(softmax(strengths)[0], abs=2e-3)
        assert getattr(trial, f"{listener}phone_response") == asked[strengths.argmax()]
    assert list(trials[f"{listener}phone_response"][:-1]) == ["G", "K", "K", "S", "S", "SH", "G"]
    assert (
        trials.iloc[-1][[f"{listener}phone_response", f"{listener}phone_probability"]].isna().all()
    )


def test_without_the_lexicon_noise_and_an_even_blend_say_nothing(folder: Path) -> None:
    trials = decoded(folder, "--set", "lexical_weight=0")
    assert trials.phone_probability[0] == trials.phone_probability[1]
    assert trials.phone_probability[3] == pytest.approx(0.5)
    assert pd.isna(trials.phone_response[3])


@pytest.mark.sanitized
@pytest.mark.parametrize("ranks", [1, 3])
def test_decode_judges_as_the_study_did(folder: Path, ranks: int) -> None:
    stored = table("export", folder / "out.nc", "trials").filter(like="phone_")
    pd.testing.assert_frame_equal(
        decoded(folder, ranks=ranks).filter(like="phone_"), stored, atol=1e-6
    )


@pytest.mark.usefixtures("mpi_environment")
def test_python_asks_with_a_frame_that_has_gaps(folder: Path) -> None:
    heard = package.decode(folder / "model.nc", trials=pd.read_csv(folder / "t.csv"))
    np.testing.assert_allclose(heard.phone_probability, decoded(folder).phone_probability)


def test_noise_alone_is_not_an_empty_cell(folder: Path) -> None:
    write("t.csv", "word,phones\ngift,?\ngift,NA\n")
    heard = table("decode", folder / "model.nc", "--trials", "t.csv", "--csv").heard
    assert list(heard) == ["?", "G IH F T"]


def test_nothing_is_judged_under_noise_that_the_sound_escapes(folder: Path) -> None:
    words = ("decode", folder / "model.nc", "--trials", folder / "t.csv", "--set", "test_noise=1")
    assert "phones are not judged under test_noise" in percept(*words).stderr
    assert decoded(folder, "--set", "test_noise=1").phone_probability.isna().all()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("gift,,5,G K", "ask_position is 5, but the stimulus has only the positions 1 to 4"),
        ("gift,G IH,3,G K", "only the positions 1 to 2"),
        ("gift,,0,G K", "ask_position is 0"),
        ("gift,,1.5,G K", "a whole number, not '1.5'"),
        ("gift,,,G K", "needs an ask_position"),
        ("gift,,1,", "two or more phones"),
        ("gift,,1,G", "two or more phones"),
        ("gift,,1,G g", "has G twice"),
        ("gift,,1,G Q", "ask_phones: unknown phone 'Q'"),
        ("gift,,1,G ?", "ask_phones: unknown phone '?'"),
    ],
)
def test_a_bad_question_is_refused_before_training(folder: Path, row: str, cause: str) -> None:
    write("words.dict", LEXICON)
    write("t.csv", f"{HEADER}kiss,,1,G K\n{row}\n")
    message = refusal("run", study(SETTINGS | {"trials": "t.csv"}), "-o", "out.nc")
    assert "t.csv:3: " in message
    assert cause in message
    assert not list(Path().glob("out.nc*"))
    assert cause in refusal("decode", folder / "model.nc", "--trials", "t.csv")


def test_an_exact_decoder_is_asked_nothing_even_as_a_level() -> None:
    write("words.dict", LEXICON)
    write("t.csv", f"{HEADER}miss,,,\nkiss,,1,G K\n")
    words = ("run", study(SETTINGS | {"trials": "t.csv"}), "-o", "out.nc")
    message = refusal(*words, "--vary", "decoder=softmax,margin")
    assert "t.csv:3: the trial asks about a phone, which only decoder: softmax" in message


def test_a_glottal_stop_keeps_its_question_mark() -> None:
    write("words.csv", "word,phones\nein,? a n\nbein,b a n\n")
    write("t.csv", "word,phones\nbein,? a n\nbein,?? a n\n")
    run({"model": "cohort", "lexicon": "words.csv", "field_size": 16, "trials": "t.csv"})
    assert list(table("export", "out.nc", "steps").in_cohort) == [0, 0, 0, 1, 1, 1]


def test_the_battery_finds_its_effects_and_none_in_a_dead_field() -> None:
    small = ("runs=1", "lexicon_size=100", "training_tokens=64", "test_tokens=1")
    options = [word for setting in small for word in ("--set", setting)]
    percept("run", ROOT / "inputs/battery.yaml", "-o", "b.nc", *options, "--vary", "lesion=0,1")
    effects = table("summary", "b.nc", "--contrasts", ROOT / "inputs/battery-effects.csv", "--csv")
    living, dead = (effects[effects.lesion == share].set_index("effect") for share in (0, 1))
    differences = living.second.notna()
    assert dead.model[differences].fillna(0).abs().max() < 0.05
    assert dead.model[dead.measure == "correct"].max() < 0.05
    assert living.model[differences].drop(["Mismatch from a word"]).min() > 0.05
    assert living.model["Clear first phone judged first"] > 0.9
    assert living.model["Clear second phone judged first"] < 0.1
