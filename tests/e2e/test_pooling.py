"""Which runs `correlate` puts together, and what it makes of them. All times are synthetic."""

import shutil

import netCDF4
import numpy as np
import pandas as pd
import pytest
from driver import (
    SMALL_LETTERS,
    command,
    execute,
    percept,
    refusal,
    run,
    table,
    write,
)

TINY = SMALL_LETTERS | {"alphabet": "EHLOSTVX", "presentations": 3000, "deadline": "none"}


def tidy_runs(seed: int, runs: int = 4, **levels: object) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    rows = pd.MultiIndex.from_product([range(runs), list("ABCDEF")], names=["run", "letter"])
    times = np.tile(rng.normal(20, 3, 6), runs) + rng.normal(0, 1, 6 * runs)
    return rows.to_frame(index=False).assign(rt=times.round(3), **levels)


def variance(*paths: str) -> pd.DataFrame:
    return table("correlate", *paths, "--csv", "--table", "variance").set_index("factor")


def test_a_factor_that_is_constant_within_each_table() -> None:
    a, b = tidy_runs(1, model="a"), tidy_runs(2, model="b")
    for name, rows in {"a": a, "b": b, "both": pd.concat([a, b]), "again": a[::-1]}.items():
        rows.to_csv(f"{name}.csv", index=False)
    assert list(table("correlate", "a.csv", "b.csv", "--csv").model) == ["a", "b"]
    assert percept("correlate", "a.csv", "b.csv").stdout == percept("correlate", "both.csv").stdout
    assert list(table("correlate", "a.csv", "b.csv", "--by", "", "--csv").runs) == [8]
    for other in ("a.csv", "again.csv", "both.csv"):
        assert "paired with itself" in refusal("correlate", "a.csv", other)
    tidy_runs(3).to_csv("plain.csv", index=False)
    assert "plain.csv: no column 'model'" in refusal("correlate", "a.csv", "plain.csv")


def test_tables_that_differ_in_their_seed_are_pooled() -> None:
    for seed in (1, 2):
        tidy_runs(seed).assign(seed=seed).to_csv(f"{seed}.csv", index=False)
    assert list(table("correlate", "1.csv", "2.csv", "--csv").runs) == [8]


def test_results_whose_inputs_differ_are_not_pooled() -> None:
    for seed, name in enumerate(("rising", "falling")):
        counts = np.arange(1, 9)[:: 1 - 2 * seed]
        rows = "".join(f"{a},{n}\n" for a, n in zip("EHLOSTVX", counts, strict=True))
        write(f"{name}/counts.csv", "letter,count\n" + rows)
        settings = {"seed": seed, "frequency": "raw", "frequency_table": "counts.csv"}
        run(TINY | settings, output=f"{name}/out.nc")
    paths = ["rising/out.nc", "falling/out.nc"]
    found = table("correlate", *paths, "--csv")
    assert list(found.input_files) == paths
    alone = [table("correlate", path, "--csv").internal_correlation[0] for path in paths]
    assert list(found.internal_correlation) == alone
    assert "counts.csv differs" in percept("correlate", *paths).stderr


def test_revisions_are_not_pooled_but_storage_keys_are() -> None:
    run(TINY, output="1.nc")
    run(TINY | {"seed": 2, "detail_runs": 1}, output="2.nc")
    assert list(table("correlate", "1.nc", "2.nc", "--csv").runs) == [6]
    with netCDF4.Dataset("2.nc", "a") as file:
        file.revision = str(int(file.revision) + 1)
    found = table("correlate", "1.nc", "2.nc", "--csv")
    assert (list(found.runs), found.revision.nunique()) == ([3, 3], 2)


def test_more_files_than_may_be_open() -> None:
    run(TINY | {"seed": 1})
    paths = [f"{seed}.nc" for seed in range(60)]
    for seed, path in enumerate(paths):
        with netCDF4.Dataset(shutil.copy("out.nc", path), "a") as copy:
            copy.study = copy.study.replace("seed: 1\n", f"seed: {seed}\n")
    done = execute(["prlimit", "--nofile=40", *command("correlate", *paths, "--csv")])
    assert done.stdout.splitlines()[1].startswith("180,")


def test_sparse_runs_take_memory_by_their_rows() -> None:
    write("runs.csv", "run,word,rt\n" + "".join(f"{i // 5},w{i},{i % 7}\n" for i in range(15000)))
    execute(["/usr/bin/time", "-f", "%M", "-o", "peak", *command("correlate", "runs.csv")])
    assert np.loadtxt("peak") * 1024 < 3000 * 15000 * 8 * 0.8


def test_runs_of_two_seeds_are_different_runs() -> None:
    exported = []
    for seed in (1, 2):
        run(TINY | {"seed": seed, "vary": {"frequency": ["none", "log"]}}, output=f"{seed}.nc")
        rows = table("export", f"{seed}.nc", "rt")
        exported.append(rows.assign(run=rows.run + 3 * seed))
    rows = pd.concat(exported).dropna()
    expected = rows.groupby("run").rt.transform("mean").var() / rows.rt.var()
    assert variance("1.nc", "2.nc").rt["run"] == pytest.approx(expected)


def test_confounded_factors_do_not_each_explain_everything() -> None:
    cells = [tidy_runs(c, a=a, b=b, twin=-b) for c, (a, b) in enumerate([(0, 0), (1, 0), (0, 1)])]
    rows = pd.concat(cells, ignore_index=True)
    rows["rt"] += 30 * rows.a
    rows.to_csv("runs.csv", index=False)

    def eta(*keys: str) -> float:
        return rows.groupby(list(keys)).rt.transform("mean").var() / rows.rt.var()

    shares = variance("runs.csv")
    assert list(shares.index) == ["a", "b + twin", "letter", "run"]
    assert list(shares.confounded_with[:2]) == ["b + twin", "a"]
    assert eta("b") > 0.1 > eta("a", "b") - eta("a")
    assert shares.rt["b + twin"] == pytest.approx(eta("a", "b") - eta("a"))


def test_a_level_that_lacks_letters_has_no_negative_share() -> None:
    slow, quick = tidy_runs(1, model="slow"), tidy_runs(2, model="quick").assign(rt=1)
    pd.concat([slow, quick[quick.letter == "A"]]).to_csv("runs.csv", index=False)
    assert variance("runs.csv", "--by", "model").rt_with_letter["model"] == 0


def test_a_setting_stands_for_its_keys() -> None:
    write("chosen.csv", "hidden_units,bp_rate\n16,1\n24,2\n")
    run(TINY | {"settings": "chosen.csv", "vary": {"frequency": ["none", "log"]}})
    cells = table("correlate", "out.nc", "--csv")
    assert set(cells.columns[:4]) == {"setting", "hidden_units", "bp_rate", "frequency"}
    shares = variance("out.nc")
    assert set(shares.index) == {"setting", "frequency", "letter", "run"}
    assert shares.confounded_with.isna().all()
