"""Lexicons and corpora as users bring them."""

import shutil
from pathlib import Path

import pytest
import xarray as xr
from driver import INPUTS, SMALL_COHORT, SYNTHETIC, percept, real_data, refusal, run, study, write

UTTERANCES = {
    "train/dr1/fabc0/sa1": {"she": "sh iy"},
    "train/dr1/fabc0/sx3": {"cat": "kcl k ae q t", "ate": "ey dx"},
    "train/dr2/mdef0/sx3": {"cat": "k ae t", "ate": "ey t"},
    "test/dr1/mxyz0/si9": {"dog": "d ao g"},
}


def synthetic_timit(layout: str) -> str:
    for name, words in UTTERANCES.items():
        parts = name.split("/")
        stem = {
            "upper": name.upper(),
            "lower": name,
            "data": f"data/{name.upper()}",
            "nltk": f"{parts[1]}-{parts[2]}/{parts[3]}",
        }[layout]
        phones = ["h#", *" ".join(words.values()).split(), "h#"]
        ends = [1 + len(" ".join(list(words.values())[:i]).split()) for i in range(len(words) + 1)]
        texts = {
            "phn": "".join(f"{i} {i + 1} {phone}\n" for i, phone in enumerate(phones)),
            "wrd": "".join(f"{ends[i]} {ends[i + 1]} {word}\n" for i, word in enumerate(words))
            + "3 3 uh\n",
            "wav.wav": "not text \0",
        }
        for extension, text in texts.items():
            write(
                f"corpus/{stem}.{extension.upper() if layout in ('upper', 'data') else extension}",
                text,
            )
    write("corpus/train_data.csv", "stray")
    return "corpus"


def pronunciations(lexicon: object, **settings: object) -> set[str]:
    return set(run(SMALL_COHORT | {"lexicon": str(lexicon)} | settings).pronunciation.values)


@pytest.mark.parametrize("layout", ["upper", "lower", "data", "nltk"])
def test_timit_in_each_layout(layout: str) -> None:
    train = {"sh iy", "kcl k ae q t", "ey dx", "k ae t", "ey t"}
    assert pronunciations(synthetic_timit(layout)) == train | (
        {"d ao g"} if layout == "nltk" else set()
    )


def test_timit_options_and_truncation() -> None:
    corpus = synthetic_timit("lower")
    assert pronunciations(corpus, timit_split="test", phone_map="timit39") == {"d aa g"}
    assert pronunciations(corpus, timit_sa="no", timit_recordings="one", phone_map="timit48") == {
        "cl k ae t",
        "ey dx",
    }
    notes = xr.load_dataset("out.nc").attrs["notes"]
    assert (
        "SA sentences: 1; further recordings of a sentence: 1; recordings of the other split: 1"
        in notes
    )
    path = Path(corpus, "train/dr2/mdef0/sx3.phn")
    for cut, cause in (
        (13, "sx3.phn:3: expected BEGIN END LABEL"),
        (20, "sx3.phn:3: the phones end before"),
    ):
        whole = path.read_text()
        path.write_text(whole[: cut + 2 * (cut == 13)])
        assert cause in refusal("run", study(SMALL_COHORT | {"lexicon": corpus}), "-o", "x.nc")
        path.write_text(whole)


def test_textgrids_long_short_and_utf16() -> None:
    text = (SYNTHETIC / "synthetic.TextGrid").read_text(encoding="utf-8")
    short = "\n".join(line.split("= ")[-1] for line in text.splitlines() if "=" in line)
    write("grids/a/short.textgrid", short.replace("saw", "so").replace("ɔ", "oʊ"))
    Path("grids/wide.TextGrid").write_text(text, encoding="utf-16")
    assert pronunciations("grids") == {"ʃ iː", "s ɔ", "s oʊ"}
    assert xr.load_dataset("out.nc").boundary_count == 2
    write("grids/cut.TextGrid", text[:600])
    assert "truncated" in refusal("run", "out.yaml", "-o", "x.nc")


def test_rankings_stress_and_maps() -> None:
    assert pronunciations(
        SYNTHETIC / "synthetic-jtrace.xml", word_ranking="lexicon", lexicon_size=2
    ) == {"b ^ t", "k a r"}
    ranking = write("counts.csv", "Word;Count\nLlama;1,5\ncap;900\nzebra;1000\nbat;1\n")
    settings = {"word_ranking": str(ranking), "lexicon_size": 2}
    assert pronunciations(SMALL_COHORT["lexicon"], **settings, stress="keep") == {
        "K AE1 P",
        "L L AA1 M AH0",
    }
    assert pronunciations(
        SMALL_COHORT["lexicon"], **settings, phone_map=str(write("map.txt", "AE A\naa a\nAH\n"))
    ) == {"K A P", "L L A M"}


def test_paths_start_from_the_study_file() -> None:
    shutil.copy(SYNTHETIC / "synthetic.dict", write("a folder/words.dict", ""))
    percept(
        "run",
        study(SMALL_COHORT | {"lexicon": "words.dict"}, "a folder/study.yaml"),
        "-o",
        "out.nc",
    )
    Path("a folder").rename("moved")
    assert "already complete" in percept("run", "moved/study.yaml", "-o", "out.nc").stderr


def test_the_real_timit_sample() -> None:
    percept(
        "run",
        INPUTS / "timit.yaml",
        "--set",
        f"lexicon={real_data('timit-sample')}",
        "-o",
        "out.nc",
        ranks=2,
    )
    results = xr.load_dataset("out.nc").isel(run=0)
    assert [int(results[name]) for name in ("word_count", "prefix_count", "boundary_count")] == [
        877,
        2695,
        1234,
    ]
    assert results.word_accuracy == 1
    assert results.boundary_ceiling == 1202 / 1234
    assert results.boundary_detection >= 0.96
    assert abs(results.speech_f_score - results.exact_listener_f_score) < 0.01


def test_the_built_in_folding_is_kaldis() -> None:
    corpus, kaldi = real_data("timit-sample"), real_data("lexicons/phones.60-48-39.map")
    for name, column in (("timit48", 2), ("timit39", 3)):
        assert pronunciations(corpus, phone_map=name) == pronunciations(
            corpus, phone_map=kaldi, phone_map_column=column
        )


@pytest.mark.parametrize(
    ("lexicon", "ranking"),
    [
        ("lexicons/cmudict.dict", "frequencies/subtlex_us.tsv"),
        ("lexicons/english_us_mfa.dict", "frequencies/subtlex_us.tsv"),
        ("lexicons/french_mfa.dict", "frequencies/fr_50k.txt"),
        ("lexicons/deu_latn_broad_filtered.tsv", "frequencies/de_50k.txt"),
        ("timit-sample/timitdic.txt", "frequencies/subtlex_us.tsv"),
    ],
)
def test_real_dictionaries(lexicon: str, ranking: str) -> None:
    results = run(
        {
            "model": "cohort",
            "lexicon": real_data(lexicon),
            "word_ranking": real_data(ranking),
            "lexicon_size": 500,
        }
    )
    assert results.word_accuracy == 1
    assert results.word.values[0].lower() in ("the", "you", "de", "ich")
    assert not any(
        character in "0123456789/#" for character in "".join(results.pronunciation.values)
    )
    assert (results.word_frequency.diff("word_row") <= 0).all()


def test_real_sentences() -> None:
    settings = {
        "model": "cohort",
        "word_ranking": real_data("frequencies/subtlex_us.tsv"),
        "lexicon_size": 5000,
    }
    results = run(settings | {"sentences": real_data("sentences/cmuarctic.data")}, ranks=2)
    assert "1132 read" in results.attrs["notes"]
    assert results.speech_utterances > 200
    assert abs(results.speech_f_score - results.exact_listener_f_score) < 0.01
