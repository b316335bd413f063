"""Trials, norms and feature tables in the layouts of real resources. All the data are made up."""

import csv

import numpy as np
import pytest
import xarray as xr
from driver import SMALL_COHORT, TINY_LETTERS, percept, refusal, run, study, table, write

FEATURES = ["segment,syllabic,voice,nasal", "p,-,-,-", "b,-,+,-", "m,-,+,+", "ɡ,-,+,0", "a,+,+,-"]
LISTENER = {
    "model": "cohort",
    "lexicon": "lexicon.tsv",
    "field_size": 12,
    "decoder": "softmax",
    "training_tokens": 16,
    "test_tokens": 2,
    "phone_features": "features.csv",
}


def test_masked_trials_and_own_columns_come_back() -> None:
    write("words.txt", "cap k a p\ncat k a t\n")
    rows = [["#####", "cap", "1,2"], ["##a##", "cat", "-1,5"], ["cat", "cap", "1.200"]]
    lines = [f'{prime},{word},"{code}"' for prime, word, code in rows]
    write("t.csv", "\n".join(["prime,word,code", "# block 1", *lines]))
    result = run(SMALL_COHORT | {"lexicon": "words.txt", "trials": "t.csv"})
    assert "rows left out: 1 comment" in result.attrs["notes"]
    exported = csv.DictReader(percept("export", "out.nc", "trials").stdout.splitlines())
    assert [[row["prime"], row["word"], row["code"]] for row in exported] == rows


def test_an_export_is_read_as_its_result_is() -> None:
    run(TINY_LETTERS | {"alphabet": "-a =b c d e", "letter_size": 0.5})
    write("rt.csv", percept("export", "out.nc", "rt").stdout)
    for source in ("out.nc", "rt.csv"):
        letters = table("correlate", source, "--table", "letters", "--csv").letter
        assert list(letters) == ["'-a", "'=b", "c", "d", "e"]


@pytest.mark.parametrize(
    ("norms", "expected"),
    [
        (
            "Word,Group,WrittenFrequency\ncat,a,5.5\ncat,b,5.5\ndog,a,9.25\nbee,a,2.5\nbee,b,2.5\n",
            {"dog": 9.25, "cat": 5.5, "bee": 2.5},
        ),
        ("Word,LgSUBTLWF\ncat,3\ndog,4\nbee,#\n,5\n", {"dog": 1e4, "cat": 1e3, "bee": np.nan}),
        (
            'Word,SUBTLWF\ncat,0.500\ndog,#\nbee,"1,012.500"\n',
            {"bee": 1012.5, "cat": 0.5, "dog": np.nan},
        ),
    ],
)
def test_norms_give_each_word_its_frequency(norms: str, expected: dict[str, float]) -> None:
    write("words.tsv", "cat\tK AE T\ndog\tD AO G\n\tAH P\nbee\tB IY\n")
    write("norms.csv", norms)
    result = run(SMALL_COHORT | {"lexicon": "words.tsv", "word_ranking": "norms.csv"})
    assert "rows without a word: 1" in result.attrs["notes"]
    words = table("export", "out.nc", "word_frequency")
    assert list(words.word) == list(expected)
    np.testing.assert_allclose(words.word_frequency, list(expected.values()))


def confusions(lines: list[str], **keys: str) -> np.ndarray:
    write("lexicon.tsv", "pa\tp a\nba\tb a\nma\tm a\nɡa\tɡ a\n")
    write("features.csv", "\n".join(lines))
    run(LISTENER | keys, "--save-model", "model.nc")
    return xr.load_dataset("model.nc").phone_confusion.values


def with_column(cells: list[str]) -> list[str]:
    return [f"{line},{cell}" for line, cell in zip(FEATURES, cells, strict=True)]


def test_feature_tables_give_what_the_plain_one_does() -> None:
    plain = confusions(FEATURES)
    noted = with_column(["as heard", "pie", "buy", "my", "guy", "spa"])
    for lines in (
        [*FEATURES, "mb,-,+,prenasal", "t,-,-,-", "t,+,+,+"],
        [line.replace("ɡ,-,+,0", 'ɡ,-,+,"+,-"') for line in FEATURES],
        [FEATURES[0], "g,+,-,-", *FEATURES[1:]],
        with_column([",", ",", ",", ",", ",", "2,0.5"]),
        with_column(["Example word", "pie", "buy", "", "", "pie"]),
        noted,
    ):
        np.testing.assert_array_equal(confusions(lines), plain, err_msg=str(lines))
    assert not np.array_equal(confusions(noted, feature_notes="none"), plain)
    write("features.csv", "\n".join([*FEATURES, "m,-,-,+"]))
    assert "features.csv:7: 'm' has other features on line 4" in refusal(
        "run", "out.yaml", "-o", "other.nc"
    )


def test_a_corpus_is_told_by_what_it_holds() -> None:
    write("corpus/a.phn", "0 10 k\n10 20 ae\n")
    write("corpus/a.wrd", "0 20 ca\n")
    tiers = '"IntervalTier" "words" 0 1 1 0 1 "up"\n"IntervalTier" "phones" 0 1 1 0 1 "p"\n'
    for name in ("corpus/a.TextGrid", "grid.txt"):
        write(name, f'"ooTextFile"\n"TextGrid"\n0 1 <exists> 2\n{tiers}')
    both = SMALL_COHORT | {"lexicon": "corpus"}
    assert "set lexicon_format to timit or textgrid" in refusal("run", study(both), "-o", "o.nc")
    assert "(timit)" in run(both | {"lexicon_format": "timit"}).attrs["notes"]
    assert "(textgrid)" in run(SMALL_COHORT | {"lexicon": "grid.txt"}).attrs["notes"]
