"""No line of a file of sentences is left out without a word."""

from driver import percept, run, write
from test_listener import synthetic_lexicon


def test_comment_lines_are_counted() -> None:
    write("s.txt", "# two sentences\nw1 w2\n# w3 w4\nw5 w6\n")
    results = run(synthetic_lexicon() | {"sentences": "s.txt"}, "--save-model", "model.nc")
    counted = "s.txt: comment lines, which start with '# ': 2."
    assert results.speech_utterances == 2
    assert counted in results.attrs["notes"]
    assert counted in percept("decode", "model.nc", "--sentences", "s.txt").stderr
