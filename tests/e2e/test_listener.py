"""The graded decoder, its phones and parsing, against plain computations."""

import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driver import (
    SMALL_COHORT,
    percept,
    refusal,
    run,
    start,
    study,
    table,
    wait_until,
    write,
)
from test_lexicons import synthetic_timit, textgrid

PHONES = ["P", "B", "T", "D", "K", "G", "S", "M", "AE", "IY", "UW"]
QUICK = {"decoder": "softmax", "field_size": 16, "training_tokens": 64, "test_tokens": 20}
FEATURES = """Phone;voiced;place;vowel;height
p;-;lips;-;0
b;+;lips;-;0
t;-;tip;-;0
d;+;tip;-;0
k;-;back;-;0
g;+;back;-;0
s;-;teeth;-;0
m;+;nose;-;0
ae;+;open;+;0,5
iy;+;open;+;1
uw;+;open;+;1
"""


def synthetic_lexicon(count: int = 60) -> dict[str, object]:
    """Random words w0, w1, ... of two to five phones, with falling frequencies."""
    random = np.random.default_rng(0)
    forms = dict.fromkeys(
        " ".join(random.choice(PHONES, random.integers(2, 6))) for _ in range(2 * count)
    )
    rows = [f"w{i},{form},{1000 // (i + 1)}" for i, form in enumerate(list(forms)[:count])]
    write("words.csv", "\n".join(["word,phones,frequency", *rows]))
    return {"model": "cohort", "lexicon": "words.csv", "word_ranking": "lexicon"} | QUICK


def test_the_weights_are_the_same_on_any_ranks_and_kernels() -> None:
    """The lexicon is large enough that the words are sampled."""
    settings = synthetic_lexicon(5000) | {"field_size": 8, "training_tokens": 2, "test_tokens": 1}
    settings |= {"word_results": "no"}
    run(settings, "--save-model", "one.nc")
    run(settings, "--save-model", "three.nc", ranks=3)
    run(settings, "--save-model", "plain.nc", env={"PERCEPT_KERNELS": "portable"})
    for other in ("three.nc", "plain.nc"):
        for name in ("output_weights", "output_threshold", "word_clean_score"):
            xr.testing.assert_equal(xr.load_dataset("one.nc")[name], xr.load_dataset(other)[name])


def test_it_nears_the_ideal_listener_and_is_at_chance_untrained() -> None:
    settings = synthetic_lexicon() | {"training_tokens": 512, "vary": {"softmax_rate": [0, 4]}}
    results = run(settings, "--save-model", "{softmax_rate}.nc").isel(run=0)
    dead, trained = results.identification_accuracy.values
    model = xr.load_dataset("4.nc")
    chances = model.phone_confusion.values
    np.testing.assert_allclose(chances, np.where(np.eye(11), 0.89, 0.011))
    assert trained > results.ideal_identification_accuracy[1] - 0.08
    assert "most clean words are named wrongly" in percept("summary", "out.nc").stderr
    assert dead == pytest.approx(1 / 60)
    assert list(results.clean_identification_accuracy) == [pytest.approx(1 / 60), 1]


def test_a_stopped_training_resumes_on_other_ranks_with_the_same_weights() -> None:
    settings = synthetic_lexicon(400) | {"training_tokens": 160, "test_tokens": 1}
    run(settings, "--save-model", "whole.nc", output="reference.nc")
    words = ("run", "reference.yaml", "-o", "out.nc", "--save-model", "model.nc")
    job = start(*words, "--checkpoint-interval", 0)
    wait_until(lambda: any(path.stat().st_size > 1e6 for path in Path().glob("*.checkpoint-*")))
    job.send_signal(signal.SIGTERM)
    job.communicate()
    assert not Path("model.nc").exists()
    (checkpoint,) = Path().glob("*.checkpoint-*")
    with checkpoint.open("r+b") as damaged:
        damaged.seek(1000)
        damaged.write(b"a damaged piece")
    percept(*words, ranks=2)
    assert xr.load_dataset("out.nc").restored_words == 400
    xr.testing.assert_equal(
        xr.load_dataset("whole.nc").output_weights, xr.load_dataset("model.nc").output_weights
    )


def test_features_shape_the_patterns_and_the_mishearing() -> None:
    write("features.csv", FEATURES)
    write("confusions.csv", ",P,T\nP,3,1\n")
    settings = synthetic_lexicon() | {"phone_features": "features.csv", "confusion_rate": 0.2}
    notes = run(settings, "--save-model", "model.nc").attrs["notes"]
    assert "categories: place (open, lips, tip, back, nose, teeth)" in notes
    assert "alike in all: IY UW" in notes
    model = xr.load_dataset("model.nc")
    phones = list(model.phone.values)
    chances = pd.DataFrame(model.phone_confusion.values, phones, phones)
    spoken = " ".join(model.pronunciation.values).split()
    assert 1 - np.mean([chances[phone][phone] for phone in spoken]) == pytest.approx(0.2)
    distances = np.log(chances.loc["P"] / chances.P.P) / np.log(chances.B.P / chances.P.P)
    np.testing.assert_allclose(distances[["T", "D", "AE", "IY"]], [1, 2, 3.5, 4.5])
    alike = pd.DataFrame(model.input_weights.values.T, columns=phones).corr()
    assert alike.IY.UW > alike.IY.P + 0.2
    assert alike.IY.UW < 0.99

    run(settings | {"train_confusions": "confusions.csv"}, "--save-model", "given.nc")
    chances.loc["P"] = [{"P": 0.75, "T": 0.25}.get(phone, 0) for phone in phones]
    np.testing.assert_allclose(xr.load_dataset("given.nc").phone_confusion, chances)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("m;+;nose;-;0\n", "", "no features for these phones of the lexicon: M"),
        ("g;+;", "g;x;", "features.csv:7: the feature 'voiced' is 'x'"),
        ("ae;", "p;+;lips;-;0\nae;", "features.csv:10: 'p' has other features on line 2"),
    ],
)
def test_bad_features_are_named_before_training(old: str, new: str, cause: str) -> None:
    write("features.csv", FEATURES.replace(old, new))
    settings = synthetic_lexicon() | {"phone_features": "features.csv"}
    assert cause in refusal("run", study(settings), "-o", "out.nc")


def test_ipa_is_matched_without_ties_and_by_segments() -> None:
    write("words.tsv", "tchao\ttʃ aw\ngai\tg a\nouah\tw a\n")
    write("features.csv", "ipa,syl,voi,lab\nt͡ʃ,-,-,0\nɡ,-,+,-\na,+,+,-\nw,-,+,+\n")
    settings = SMALL_COHORT | {"lexicon": "words.tsv", "phone_features": "features.csv"}
    assert "the mean of their segments for: aw" in run(settings).attrs["notes"]


def test_either_spelling_of_an_ipa_phone_is_found() -> None:
    write("words.tsv", "cow\tk a͡ʊ\nogre\tʊ ɡ ɚ\n")
    write("features.csv", "ipa,syl,voi,low\nk,-,-,-\ng,-,+,-\na,+,+,+\nʊ,+,+,-\nə˞,+,+,0\n")
    write("t.csv", "phones\nk aʊ\nʊ g ə˞\n")
    settings = {"lexicon": "words.tsv", "phone_features": "features.csv", "trials": "t.csv"}
    results = run(SMALL_COHORT | settings)
    assert "the mean of their segments for: a͡ʊ" in results.attrs["notes"]
    assert list(results.trial_response) == ["cow", "ogre"]


def test_substitutions_reach_trials_and_any_pronunciation_is_correct() -> None:
    write("t.csv", "word,phones\nbat,\nbat,B+P:0 AE T\ndog,D AA G\n")
    write("confusions.csv", ",B,P,AA,AO\nB,0,1,0,0\nAA,0,0,0,1\n")
    run(SMALL_COHORT | {"trials": "t.csv", "phone_confusions": "confusions.csv"})
    trials = table("export", "out.nc", "trials")
    assert list(trials.heard) == ["P AE T", "B+P:0 AE T", "D AO G"]
    assert list(trials.correct) == [0, 1, 1]
    assert list(table("export", "out.nc", "steps").in_cohort) == [0, 0, 0, 1, 1, 1, 1, 0, 0]


def test_a_table_of_phones_alone_is_read() -> None:
    write("t.csv", "phones\nK AE T\nL\nD AO G\n")
    assert list(run(SMALL_COHORT | {"trials": "t.csv"}).trial_response) == ["cat", "l", "dog"]


GARDEN_PATHS = """word,phones,frequency
the,DH AH,900
cat,K AE T,50
catalog,K AE T AH L AO G,20
alone,AH L OW N,60
a,AH,800
loan,L OW N,10
ship,SH IH P,40
shipping,SH IH P IH NG,30
inquiry,IH NG K W AY R IY,5
"""


@pytest.mark.parametrize("decoder", ["margin", "softmax"])
def test_the_best_parse_comes_back_from_a_garden_path(decoder: str) -> None:
    write("words.csv", GARDEN_PATHS)
    write("sentences.txt", "ship inquiry\nthe cat alone\n")
    settings = {"model": "cohort", "lexicon": "words.csv", "word_ranking": "lexicon"}
    settings |= {"decoder": decoder, "field_size": 16, "sentences": "sentences.txt"}
    settings |= {"vary": {"speech_rule": ["paper", "best_parse"]}}
    results = run(settings, "--save-model", "{speech_rule}.nc", ranks=2).isel(run=0)
    assert results.speech_f_score[0] < 0.8
    for name in ("speech_f_score", "speech_word_accuracy", "exact_listener_word_accuracy"):
        assert results[name][1] == 1
    heard = ("--sentences", "sentences.txt", "--csv", "--set", "speech_rule=best_parse")
    parse = table("decode", "paper.nc", *heard)
    assert list(parse.word.dropna()) == ["ship", "inquiry", "the", "cat", "alone"]
    assert list(parse.position[parse.boundary == "yes"]) == [4, 3, 6]


def test_a_parse_follows_frequency_and_marks_what_is_no_word() -> None:
    write("words.csv", GARDEN_PATHS.replace("alone,AH L OW N,60", "alone,AH L OW N,1"))
    settings = SMALL_COHORT | {"lexicon": "words.csv", "word_ranking": "lexicon"}
    run(settings | {"speech_rule": "best_parse"}, "--save-model", "model.nc")

    def words(*more: str) -> list[str]:
        heard = ("--phones", "DH AH W W AH L OW N", "--segment", "--csv")
        return list(table("decode", "model.nc", *heard, *more).word.dropna())

    assert words() == ["the", "?", "a", "loan"]
    assert words("--set", "frequency_weight=0") == ["the", "?", "alone"]


def test_a_corpus_is_tested_on_another_part() -> None:
    corpus = synthetic_timit("lower")
    settings = SMALL_COHORT | {"lexicon": corpus, "test_corpus": corpus}
    assert "the phone 'd'" in refusal("run", study(settings), "-o", "out.nc")
    labels = ["sh", "iy", "k", "ae", "t", "t", "ae", "k"]
    lines = [f"{i} {i + 1} {label}\n" for i, label in enumerate(labels)]
    write(f"{corpus}/test/dr1/mxyz0/si9.phn", "".join(lines))
    write(f"{corpus}/test/dr1/mxyz0/si9.wrd", "0 2 she\n2 5 cat\n5 8 tack\n")
    results = run(settings | {"speech_rule": "best_parse"})
    assert results.word_count == 5
    assert results.speech_utterances == 1
    assert results.speech_f_score == 1
    assert results.speech_words_learnt == results.speech_word_accuracy == 2 / 3


def test_a_test_corpus_needs_no_parts() -> None:
    results = run(SMALL_COHORT | dict.fromkeys(["lexicon", "test_corpus"], synthetic_timit("nltk")))
    assert results.speech_utterances == 4
    grid = textgrid(("words", "bat cat"), ("phones", "B AE1 T K AE1 T"))
    results = run(SMALL_COHORT | {"test_corpus": grid})
    assert results.speech_words_learnt == 1
    assert "no effect" not in results.attrs["notes"]
