"""Corpora of recordings in each of their forms, and tables of posteriors."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driver import SYNTHETIC, execute, real_data, write
from sounds import PROBE, RATE, probe, probe_refusal, save, sox

LEXICON = f"lexicon={SYNTHETIC / 'synthetic.dict'}"
CAT, DOG = "cat=K.AE.T", "dog=D.AO.G|D.AA.G"
PHONES = ["AE", "K", "T"]


def record(path: str, seconds: float = 0.5) -> Path:
    """Another noise for each name."""
    random = np.random.default_rng(list(path.encode()))
    return save(path, 0.1 * random.normal(size=round(seconds * RATE)))


def corpus(name: str, *more: str, use: str = "training") -> tuple[list[list[str]], str]:
    """For each recording its name, talker, frames, words and phones; and what the user is told."""
    key = "recordings" if use == "training" else "test_corpus"
    done = execute([PROBE, "corpus", use, LEXICON, f"{key}={name}", *more])
    return [line.split("\t") for line in done.stdout.splitlines()], done.stderr


def corpus_refusal(name: str) -> str:
    return probe_refusal("corpus", "training", LEXICON, f"recordings={name}")


def test_a_table_gives_words_with_all_their_pronunciations() -> None:
    record("c/s1/a.wav")
    record("c/b.wav", 1.237)
    record("c/c.wav")
    rows = [
        's1\\a.wav,s1,"Cat, dog!",',
        "b.wav,2,cat-dog,",
        f"{Path('c/c.wav').absolute()},NA,,DOG",
    ]
    write("c/t.csv", "\n".join(["Audio,Speaker,text,word", *rows]))
    found, notes = corpus("c/t.csv")
    assert found == [
        ["a.wav", "s1", "50", f"{CAT} {DOG}", ""],
        ["b.wav", "2", "123", f"{CAT} {DOG}", ""],
        ["c.wav", "", "50", DOG, ""],
    ]
    assert "3 recordings, 0.0 minutes, 2 named talkers. Left out: nothing." in notes


def test_what_cannot_be_used_is_counted() -> None:
    texts = ["cat", "cat zebra", "[cat] dog", "", "dog", "cat", "cat"]
    for number in range(4):
        record(f"{number}.wav")
    save("4.wav", np.zeros(RATE))
    record("5.wav", 61)
    sox("0.wav", "6.wav", "rate", 22050, "vol", 0.5, "pad", 0.1)
    write("t.csv", "audio,text\n" + "".join(f"{n}.wav,{text}\n" for n, text in enumerate(texts)))
    found, notes = corpus("t.csv")
    assert [row[0] for row in found] == ["0.wav"]
    for part in (
        "transcripts with a word that the lexicon lacks: 2",
        "'zebra' in t.csv:3",
        "empty transcripts: 1",
        "files that cannot be heard: 1",
        "4.wav: it is silent",
        "over a minute without phone boundaries: 1",
        "second copies of a recording: 1",
    ):
        assert part in notes
    kept, _ = corpus("t.csv", use="testing")
    assert kept[1][3] == f"{CAT} zebra="


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("audio,word\na.wav,cat\nb.wav,dog\n", "t.csv:3: ./b.wav: cannot read"),
        ("audio,talker\na.wav,cat\n", "needs a column called text or word"),
        ("item,word\na.wav,cat\n", "needs a column called audio or posteriors"),
        ("audio,word\na.wav,zebra\n", "the lexicon lacks is 'zebra' in t.csv:2"),
        ("audio,word\nt.csv,cat\n", "1 of the 1 files of t.csv cannot be heard"),
        ("audio,word\nt.csv,cat\nt.csv,dog\na.wav,cat\n", "2 of the 3 files"),
        ("audio,word,audio_channel\na.wav,cat,left\n", "t.csv:2: audio_channel is 'left'"),
        ("audio,posteriors,word\na.wav,a.csv,cat\n", "t.csv:2: give either"),
    ],
)
def test_a_table_that_cannot_serve_is_refused(text: str, cause: str) -> None:
    record("a.wav")
    assert cause in corpus_refusal(str(write("t.csv", text)))


def test_a_table_chooses_among_unlike_channels() -> None:
    save("a.wav", np.random.default_rng(0).normal(size=(8000, 2)))
    assert "channels 1 and 2 differ" in corpus_refusal(str(write("t.csv", "audio,word\na.wav,cat")))
    write("t.csv", "audio,word,audio_channel\na.wav,cat,1\na.wav,dog,2\n")
    assert [row[3] for row in corpus("t.csv")[0]] == [CAT, DOG]


def test_folders_of_talkers_and_lists_of_corpora() -> None:
    for name in ("c/ann/a.wav", "c/bob/a.WAV", "c/bob/unlabelled.wav", "d/x.wav"):
        record(name)
    assert "no sound file has a .lab" in corpus_refusal("c")
    assert "is one sound file" in corpus_refusal("d/x.wav")
    write("c/ann/a.lab", "cat\n")
    write("c/ann/a.txt", "notes on the take")
    write("c/bob/a.txt", "\ufeffDog.\r\nCat\r\n")
    write("c/README.txt", "About this corpus")
    write("d/x.lab", "dog")
    found, notes = corpus("c, d")
    assert [(row[1], row[3]) for row in found] == [("ann", CAT), ("bob", f"{DOG} {CAT}"), ("", DOG)]
    assert "sound files without a transcript: 1" in notes


def write_timit(stem: str) -> None:
    """'cat tat', of which the lexicon lacks the second."""
    labels = ["h#", "kcl", "k", "ae", "tcl", "pau", "t", "ae", "dx", "h#"]
    write(f"{stem}.PHN", "".join(f"{800 * i} {800 * i + 800} {p}\n" for i, p in enumerate(labels)))
    write(f"{stem}.WRD", "800 4000 cat\n4800 6400 ta\n6400 7200 l\n")
    sox(record(f"{stem}.wav"), "-b", 16, "-t", "sph", f"{stem}.WAV")
    Path(f"{stem}.wav").rename(f"{stem}.WAV.wav")


def test_timit_gives_boundaries_in_the_lexicons_phones_and_keeps_its_parts_apart() -> None:
    write_timit("timit/TRAIN/DR1/FAKE0/SX1")
    write_timit("timit/TEST/DR1/MAKE0/SX2")
    phones = "K@5-15 AE@15-20 T@20-25 T@30-35 AE@35-40 ?@40-45"
    words = f"{CAT}@5-25 ta=T.AE@30-40 l=L@40-45"
    assert corpus("timit")[0] == [["SX1.WAV", "FAKE0", "50", words, phones]]
    tested, _ = corpus("timit", use="testing")
    assert tested == [["SX2.WAV", "MAKE0", "50", words.replace("=T.AE", "="), phones]]
    own_labels = corpus("timit", "lexicon=timit")[0][0][4]
    assert own_labels.startswith("kcl@5-10 k@10-15 ae@15-20 tcl@20-25 t@30-35")


def write_textgrid(path: str, tiers: dict[str, list[tuple[float, float, str]]]) -> None:
    lines = ['"ooTextFile"', '"TextGrid"', "0 1 <exists>", str(len(tiers))]
    for name, intervals in tiers.items():
        lines += [f'"IntervalTier" "{name}" 0 1 {len(intervals)}']
        lines += [f'{begin} {end} "{label}"' for begin, end, label in intervals]
    write(path, "\n".join(lines) + "\n")


def test_textgrids_give_boundaries_unless_their_phones_are_of_another_alphabet() -> None:
    words = [(0, 0.1, ""), (0.1, 0.4, "Cat")]
    phones = [(0, 0.1, "sil"), (0.1, 0.204, "K"), (0.204, 0.336, "AE1"), (0.336, 0.4, "T")]
    for name in "abc":
        record(f"c/ann/{name}.wav", 0.2 if name == "c" else 0.5)
        write_textgrid(f"c/ann/{name}.TextGrid", {"words": words, "phones": phones})
    both = {f"{who} - words": words for who in "AB"} | {f"{who} - phones": phones for who in "AB"}
    write_textgrid("c/ann/b.TextGrid", both)
    found, notes = corpus("c")
    assert found == [["a.wav", "ann", "50", f"{CAT}@10-40", "K@10-20 AE@20-34 T@34-40"]]
    assert "files with several speakers: 1" in notes
    assert "c.wav lasts 0.20 s, but its phones go on to 0.40 s" in notes
    record("d/a.wav")
    write_textgrid("d/a.TextGrid", {"words": words, "phones": [(0.1, 0.2, "k"), (0.2, 0.4, "æ")]})
    found, notes = corpus("d")
    assert found == [["a.wav", "", "50", f"{CAT}@10-40", ""]]
    assert "such as 'æ', are not the lexicon's, so their boundaries are not used" in notes


def test_the_timit_sample_is_read_whole() -> None:
    found, _ = corpus(real_data("timit-sample"), "lexicon=cmudict", use="testing")
    assert (len(found), len({row[1] for row in found})) == (160, 16)
    spoken = Path(real_data("timit-sample")).glob("*/*.wrd")
    assert sum(len(row[3].split()) for row in found) == sum(
        len(path.read_text().splitlines()) for path in spoken
    )


def posteriors(step: float = 0.01) -> pd.DataFrame:
    table = pd.DataFrame(np.random.default_rng(0).dirichlet([1] * 4, 12), columns=[*PHONES, "sil"])
    return table.assign(time=np.arange(12) * step)


def frames_of(table: pd.DataFrame, **how: object) -> np.ndarray:
    table.to_csv("p.csv", **({"index": False} | how))
    return probe("posteriors", "p.csv", *PHONES).reshape(-1, 4)


def test_posteriors_are_read_in_any_of_their_forms() -> None:
    plain = posteriors()
    expected = plain.to_numpy()[:, :4]
    forms = [
        plain,
        plain[plain.columns[::-1]].rename(columns=str.lower),
        plain.drop(columns="sil"),
        plain.assign(frame=range(12), best="K"),
        plain.assign(time=plain.time + 0.005),
        posteriors(10).rename(columns={"time": "Time (ms)", "sil": "<blank>"}),
        np.log(plain.drop(columns="time")).assign(time=plain.time),
        plain.assign(AE0=plain.AE / 4, AE1=3 * plain.AE / 4).drop(columns="AE"),
    ]
    for form in forms:
        np.testing.assert_allclose(frames_of(form), expected, atol=1e-6)
    np.testing.assert_allclose(
        frames_of(plain, index=True, sep=";", decimal=","), expected, atol=1e-6
    )
    np.testing.assert_allclose(frames_of(posteriors(0.02)), expected.repeat(2, 0), atol=1e-6)
    np.testing.assert_allclose(frames_of(posteriors(0.005)), expected[1::2], atol=1e-6)
    late = frames_of(plain.assign(time=plain.time + 0.1))
    np.testing.assert_array_equal(late[:9, 3], 1)
    np.testing.assert_allclose(late[10:], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (posteriors().drop(columns="time"), "need a column called time"),
        (posteriors().drop(columns="K"), "no column for the phone 'K'"),
        (posteriors().assign(ZH=0.0), "the column 'ZH' is neither"),
        (posteriors(1), "seconds or milliseconds, not frames"),
        (posteriors(60000), "limit of 10 minutes"),
        (posteriors()[::-1], "p.csv:3: the time 0.1 does not come after 0.11"),
        (posteriors().assign(K=0.9), "p.csv:2: the probabilities add up to"),
        (posteriors().assign(K=7), "p.csv:2: 7, in the column 'K', is not a probability"),
        (posteriors().assign(K=[0.1] * 11 + [None]), "p.csv:13: no number in the column 'K'"),
    ],
)
def test_posteriors_that_are_not_probabilities_in_time_are_refused(
    table: pd.DataFrame, cause: str
) -> None:
    table.to_csv("p.csv", index=False)
    assert cause in probe_refusal("posteriors", "p.csv", *PHONES)


def test_a_corpus_is_all_posteriors_or_all_sound() -> None:
    lexicon = f"lexicon={write('cat.dict', 'cat K AE T')}"
    posteriors().to_csv("p.csv", index=False)
    write("t.csv", "posteriors,word\np.csv,cat\n")
    assert corpus("t.csv", lexicon)[0] == [["p.csv", "", "12", CAT, ""]]
    write("u.csv", f"audio,word\n{record('a.wav')},cat\n")
    message = probe_refusal("corpus", "training", lexicon, "recordings=t.csv, u.csv")
    assert "all must be sound or all posteriors" in message
