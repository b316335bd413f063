"""The command line, its errors, and the files that it writes."""

import os
import pty
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import (
    ENVIRONMENT,
    SMALL_COHORT,
    SMALL_LETTERS,
    command,
    execute,
    percept,
    refusal,
    run,
    study,
    table,
    write,
)


def test_help_and_version_print_once_under_mpi() -> None:
    assert percept("--version", ranks=3).stdout.count("percept ") == 1
    assert percept("run", "--help", ranks=2).stdout.count("Usage") == 1
    assert "did you mean 'summary'" in refusal("sumary", ranks=2)


@pytest.mark.skipif(
    any(Path("/sys/class", kind).exists() for kind in ("infiniband", "cxi")),
    reason="this host has a cluster's network",
)
def test_drivers_of_absent_networks_are_skipped_unless_the_user_chose() -> None:
    def loads_them(*chosen: str) -> bool:
        telling = ["env", "-u", "OMPI_MCA_pml", "OMPI_MCA_mtl_base_verbose=10", *chosen]
        return "component psm" in execute([*telling, *command("--version", ranks=2)]).stderr

    if "mtl: psm" not in execute(["ompi_info"]).stdout:
        pytest.skip("this Open MPI has no such driver")
    assert not loads_them()
    assert loads_them("OMPI_MCA_mtl=^ofi")
    assert loads_them("OMPI_MCA_pml=^ucx")


def test_results_have_labelled_dimensions_and_provenance() -> None:
    results = run(
        SMALL_LETTERS | {"vary": {"frequency": ["none", "raw"], "shift": [1, 2]}},
        "--vary",
        "architecture=rbm,bp",
        "--set",
        "shift=1",
    )
    assert results.rt.dims == ("frequency", "architecture", "run", "letter")
    assert results.rt.sel(architecture="bp", frequency="none", letter="E").notnull().any()
    assert "DejaVu Sans (bold)" in results.attrs["input_checksums"]
    assert results.attrs["format_version"] == 2
    assert (
        'architecture = "rbm", "bp"' in execute(["ncdump", "-v", "architecture", "out.nc"]).stdout
    )
    exported = table("export", "out.nc", "rt")
    assert list(exported) == ["frequency", "architecture", "run", "letter", "rt"]
    np.testing.assert_array_equal(exported.rt, results.rt.values.ravel())
    np.testing.assert_allclose(
        table("summary", "out.nc", "--csv").accuracy, results.accuracy.mean("run").values.ravel()
    )
    confusions = table("export", "out.nc", "confusion").set_index(
        ["frequency", "architecture", "run", "letter", "response"]
    )
    assert confusions.confusion["raw", "bp", 1, "F", "E"] == pytest.approx(
        float(
            results.confusion.sel(
                frequency="raw", architecture="bp", detail_run=1, letter="F", response="E"
            )
        )
    )
    assert "it has rt, accuracy" in refusal("export", "out.nc", "times")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (
            SMALL_LETTERS | {"hiden_layers": 2},
            "study.yaml:7: unknown key 'hiden_layers'; did you mean 'hidden_layers'?",
        ),
        (
            SMALL_LETTERS | {"fonts": ["DejaVu Snas"]},
            "study.yaml:7: fonts: the font 'DejaVu Snas' is not installed",
        ),
        (SMALL_LETTERS | {"alphabet": "A字"}, "no glyph for '字'"),
        (SMALL_LETTERS | {"alphabet": "AΩ", "frequency": "raw"}, "no count for: Ω"),
        (SMALL_LETTERS | {"runs": 10**7, "vary": {"seed": [1, 2]}}, "the limit is 10000000"),
        (SMALL_COHORT | {"lexicon_size": 50}, "50 is more than the 9 distinct pronunciations"),
        (SMALL_COHORT | {"lexicon": "empty.txt"}, "the lexicon is empty"),
        (SMALL_COHORT | {"lexicon": "/dev/zero"}, "larger than the limit"),
        (
            SMALL_COHORT | {"phone_confusions": "confusions.csv"},
            "confusions.csv:3: unknown phone 'QQ'",
        ),
        (
            {"model": "cohort", "field_size": 128, "train_noise": 1, "noise_copies": 999},
            "MB of memory on a node",
        ),
    ],
)
def test_bad_input_ends_every_rank_with_one_message(
    settings: dict[str, object], cause: str
) -> None:
    write("empty.txt", ";;; nothing\n")
    write("confusions.csv", ",K,P,T\nK,8,1,1\nQQ,1,1,1\n")
    assert cause in refusal("run", study(settings), "-o", "out.nc", ranks=3)
    assert not list(Path().glob("out.nc*"))


def test_files_are_not_overwritten_unasked() -> None:
    precious = write("out.nc", "notes")
    assert "--overwrite" in refusal("run", study(SMALL_LETTERS), "-o", precious)
    assert "already exists" in refusal(
        "run", study(SMALL_COHORT), "-o", "new.nc", "--save-model", precious
    )
    assert "already exists" in refusal("init", "-o", precious)
    assert precious.read_text() == "notes"
    endless = study(SMALL_LETTERS | {"presentations": 2 * 10**9})
    assert "cannot write" in refusal("run", endless, "-o", "no/such/folder.nc")
    assert "{cell}" in refusal("run", endless, "-o", "new.nc", "--save-model", "model.nc")


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_terminal_gets_a_bar_and_a_log_does_not(ranks: int) -> None:
    words = command(
        "run",
        study(SMALL_LETTERS | {"presentations": 10**9}),
        "-o",
        "out.nc",
        "--max-time",
        1,
        ranks=ranks,
    )
    reader, terminal = pty.openpty()
    subprocess.run(words, env=ENVIRONMENT, stdin=subprocess.DEVNULL, stderr=terminal, check=False)
    shown = os.read(reader, 1 << 16).decode(errors="replace")
    assert "░" in shown
    assert "left" in shown
    assert "░" not in execute(words, status=75).stderr


def test_words_stay_text_in_a_spreadsheet() -> None:
    run(
        SMALL_COHORT | {"lexicon": str(write("words.txt", '=1+1 W AH N\n@sum S AH M\na,"b B IY\n'))}
    )
    assert set(table("export", "out.nc", "word_length").word) == {"'=1+1", "'@sum", 'a,"b'}


@pytest.mark.parametrize("model", ["letters", "cohort"])
def test_init_writes_a_study_that_plan_accepts(model: str) -> None:
    percept("init", model, "-o", "first.yaml")
    plan = percept("plan", "first.yaml", "--ranks", 4).stdout
    assert "cells: 4" in plan
    assert "sbatch --ntasks=4 --time=" in plan
    assert [path.name for path in Path().iterdir()] == ["first.yaml"]
