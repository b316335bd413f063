"""Running speech for the graded listener, whose words may span any number of phones."""

import numpy as np
import pytest
import xarray as xr
from driver import run, table, write

WORDS = {
    "the": "DH AH",
    "elephant": "EH L AH F AH N T",
    "computer": "K AH M P Y UW T ER",
    "visits": "V IH Z IH T S",
    "garage": "G ER AA ZH",
    "yellow": "Y EH L OW",
    "showroom": "SH OW R UW M",
    "telecommunications": "T EH L AH K AH M Y UW N AH K EY SH AH N Z",
}


def settings() -> dict[str, object]:
    write("words.csv", "\n".join(["word,phones", *map(",".join, WORDS.items())]))
    sentences = np.random.default_rng(0).choice(list(WORDS), (40, 5))
    write("sentences.txt", "\n".join(map(" ".join, sentences)))
    keys = {"model": "cohort", "lexicon": "words.csv", "decoder": "softmax", "field_size": 16}
    keys |= {"sentences": "sentences.txt"}
    return keys | {"training_tokens": 1000, "test_tokens": 1}


def test_a_word_may_lack_a_phone_or_have_one_more() -> None:
    run(settings(), "--save-model", "model.nc")
    heard = "G ER AA ZH EH L F AH N T V IH Z IH T S K AH M P SH Y UW T ER"
    parse = table("decode", "model.nc", "--phones", heard, "--segment", "--csv")
    assert list(parse.word.dropna()) == ["garage", "elephant", "visits", "computer"]
    assert list(parse.position[parse.word.notna()]) == [1, 5, 11, 17]


def test_misheard_speech_is_parsed_alike_on_any_ranks_and_better_than_by_exact_match() -> None:
    keys = settings() | {"vary": {"mishear_speech": ["no", "yes"]}}
    results = run(keys).isel(run=0)
    clean, misheard = results.speech_word_accuracy.values
    assert clean == results.exact_listener_word_accuracy[0] == 1
    intact = [0.96 * (0.96 * 0.94 * 0.89) ** len(form.split()) for form in WORDS.values()]
    assert results.exact_listener_word_accuracy[1] == pytest.approx(np.mean(intact), abs=0.12)
    assert results.exact_listener_word_accuracy[1] + 0.25 < misheard < 1
    for ranks in (3, 4):
        again = run(keys, ranks=ranks).isel(run=0)
        for name in ("speech_word_accuracy", "speech_f_score"):
            xr.testing.assert_equal(results[name], again[name])


def test_a_dead_field_parses_next_to_nothing() -> None:
    assert run(settings() | {"lesion": 1}).speech_word_accuracy < 0.1
