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


def textgrid(*tiers: tuple[str, str]) -> str:
    """Each tier's labels share 12 seconds equally."""
    text = f'File type = "ooTextFile"\nObject class = "TextGrid"\n0 12 <exists> {len(tiers)}\n'
    for name, labels in tiers:
        step = 12 / len(labels.split())
        text += f'"IntervalTier" "{name}" 0 12 {len(labels.split())}\n'
        for i, label in enumerate(labels.split()):
            text += f'{i * step} {(i + 1) * step} "{label}"\n'
    return str(write("a.TextGrid", text))


def refused(lexicon: object, **settings: object) -> str:
    return refusal("run", study(SMALL_COHORT | {"lexicon": str(lexicon)} | settings), "-o", "x.nc")


def notes() -> str:
    return xr.load_dataset("out.nc").attrs["notes"]


def test_tiers_are_paired_by_speaker() -> None:
    up, it = ("up {NS}", "a p ns ns"), ("it", "i t")
    for names in (("ORT-MAU", "MAU"), ("words@A", "phones@A"), ("A - word", "A - phone")):
        assert pronunciations(textgrid(*zip(names, up, strict=True), ("KAN-MAU", "x"))) == {"a p"}
    other = list(zip(("B - words", "B - phones"), it, strict=True))
    assert pronunciations(textgrid(("A - words", up[0]), *other)) == {"i t"}
    assert "tier 'A - words', which has no tier of phones" in notes()
    assert "repeated names" in refused(textgrid(*other, *other))
    grid = textgrid(("tx", it[0]), ("seg", it[1]))
    assert "'tx', 'seg'. Rename them, or name them with word_tier" in refused(grid)
    assert pronunciations(grid, word_tier="tx", phone_tier="seg") == {"i t"}


def test_keys_settle_what_a_file_cannot() -> None:
    Path("old.txt").write_text("thé  T EY1\nup  AH1 P\n", encoding="latin1")
    assert "old.txt:1: this is not UTF-8 text; name its encoding" in refused("old.txt")
    assert "not a known encoding" in refused("old.txt", encoding="latin-one")
    assert "thé" in run(SMALL_COHORT | {"lexicon": "old.txt", "encoding": "latin1"}).word.values
    assert "Phones: AH EY P T. Rarest: AH (1, as in up)" in notes()

    table = write("words.cd", "1\\up\\9\\P\\'Vp\n2\\upper\\7\\P\\'V-p@\n")
    columns = {"word_column": 2, "phones_column": 5, "frequency_column": 3}
    assert "word_column" in refused(table)
    assert pronunciations(table, **columns, word_ranking="lexicon", lexicon_size=1) == {"V p"}

    ranking = {"word_ranking": str(write("counts.txt", "upper 90\nup 40\n")), "lexicon_size": 1}
    assert pronunciations(table, word_column=2, phones_column=5, **ranking) == {"V p @"}

    disc = write("disc.txt", "Katze\t'k&-=@\nZeit\t'=Wt\nKäse\t'k)-z@\nÖffnung\t/f-\"nUN\n")
    assert pronunciations(disc, phone_separator="disc") == {
        "k & = @",
        "= W t",
        "k ) z @",
        "/ f n U N",
    }

    syllables = write("syllables.txt", "a\tta1 li2\nb\tli2 ta4\n")
    assert "phone_separator" in refused(syllables)
    assert pronunciations(syllables, phone_separator="space") == {"ta1 li2", "li2 ta4"}
    tones = write("tones.txt", "a\tt a 55\nb\tt a 21\n")
    assert "phone_check" in refused(tones)
    assert pronunciations(tones, phone_check="no") == {"t a 55", "t a 21"}


def test_keys_without_effect_are_named() -> None:
    pronunciations(SMALL_COHORT["lexicon"], timit_split="test")
    assert "timit_split has no effect" in notes()
    assert "no folder called test" in refused(synthetic_timit("nltk"), timit_split="test")
    assert "has a column 'Wort'" in refused(SMALL_COHORT["lexicon"], word_column="Wort")


def test_ranks_and_a_map_with_a_header() -> None:
    results = run(
        SMALL_COHORT
        | {
            "word_ranking": str(write("ranks.csv", "word,rank\nbat,30\ncap,2\n")),
            "phone_map": str(write("map.csv", "to,from\nA,AE\n")),
            "lexicon_size": 1,
        }
    )
    assert list(results.pronunciation.values) == ["K A P"]
    assert results.word_frequency.isnull().all()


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
