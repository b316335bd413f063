"""Two ranks against one, and the commands that read results. All times here are synthetic."""

import io
import shutil
import string
import sys
from pathlib import Path

import netCDF4
import numpy as np
import pandas as pd
import xarray as xr
from harness import (
    KERNEL_SETS,
    PERCEPT,
    ROOT,
    SCRATCH,
    check,
    execute,
    heading,
    job_timing,
    percept,
    row,
    study,
)

TINY = {
    "model": "letters",
    "presentations": 400,
    "batch_size": 4,
    "bp_rate": 2,
    "hidden_units": 16,
    "image_size": 8,
    "fonts": ["DejaVu Sans Bold"],
    "shift": 0,
    "size_variation": 0.02,
    "rotation": 6,
    "test_images": 1,
}


def two_ranks() -> None:
    heading("Two ranks against one, whole command")
    architectures = {"architecture": ["hybrid", "rbm", "rbm_bp", "bp"]}
    letters = {"model": "letters", "runs": 27, "vary": architectures}
    jobs = {
        "Letters, 108 short networks": letters | {"presentations": 80000},
        "Letters, 108 default networks": letters,
    }
    for work, settings in jobs.items():
        one, two = (study(settings, ranks=ranks)[0].seconds for ranks in (1, 2))
        row(work, f"{two:.2f} s", f"one rank {one:.2f} s", one / two, least=1.85)
    smallest = TINY | {"runs": 100000, "presentations": 1, "alphabet": "AB", "hidden_units": 1}
    timing = job_timing(study(smallest, "--only-coordinate", ranks=2)[1])
    row(
        "Thousands of records a second from one worker",
        f"{timing['journal_seconds']:.2f} s journalling",
        "",
        100 / timing["seconds"],
    )


def synthetic_times(runs: int, missing: float) -> tuple[Path, pd.DataFrame]:
    rng = np.random.default_rng(runs)
    times = (rng.normal(500, 30, 26) + rng.normal(0, 30, (runs, 26))).round(1)
    times[rng.random(times.shape) < missing] = np.nan
    wide = pd.DataFrame(times, columns=list(string.ascii_uppercase)).rename_axis(
        index="run", columns="letter"
    )
    path = SCRATCH / f"times-{runs}.csv"
    wide.stack().rename("rt").to_csv(path)
    return path, wide


def correlation() -> None:
    path, wide = synthetic_times(10000, 0.05)
    ours = percept("correlate", path, "--csv", repeats=3)
    wide.T.to_pickle(SCRATCH / "wide.pickle")
    script = (
        "import sys, time, numpy, pandas; wide = pandas.read_pickle(sys.argv[1]); start = "
        "time.perf_counter();"
        "r = wide.corr(min_periods=3).values; print(time.perf_counter() - start, (r.sum() - "
        "len(r)) / (r.size - len(r)))"
    )
    seconds, r = map(
        float, execute([sys.executable, "-c", script, SCRATCH / "wide.pickle"]).output.split()
    )
    check(
        abs(pd.read_csv(io.StringIO(ours.output)).internal_correlation[0] - r) < 1e-9,
        "percept and pandas disagree",
    )
    row(
        "`correlate`, 10,000 runs, 5% missing",
        f"{ours.seconds:.2f} s",
        f"pandas' `corr` {seconds:.1f} s",
        seconds / ours.seconds,
        least=10,
    )
    seconds = percept("correlate", synthetic_times(100000, 0)[0], repeats=3).seconds
    row("`correlate`, 100,000 runs from CSV, in s", f"{seconds:.2f} s", "", seconds, most=1)


def missing_letters() -> None:
    path = synthetic_times(40000, 0.3)[0]
    one, two = (percept("correlate", path, ranks=ranks).seconds for ranks in (1, 2))
    work = "`correlate`, 40,000 runs, 30% missing"
    row(f"{work}, in s", f"{one:.2f} s", "", one, most=3)
    row(f"{work}, two ranks", f"{two:.2f} s", f"one rank {one:.2f} s", one / two)


def synthetic_word_results(runs: int, words: int) -> xr.Dataset:
    """The lexicons of four real runs in turn, with made-up recognition points."""
    settings = {"model": "cohort", "word_ranking": "scowl", "lexicon_size": words, "runs": 4}
    real = study(settings | {"field_size": 16, "decoder": "delta", "decoder_epochs": 1})[1]
    kept = ["pronunciation", "lexicon_index", "uniqueness_point", "word_frequency"]
    per_run = ["finished", "word_row_count", "word_row_start"]
    rows = np.arange(runs * words) % (4 * words)
    made = real[kept + per_run].isel(word_row=rows, run=np.arange(runs) % 4)
    for variable in made.variables.values():
        variable.encoding = {}
    made = made.assign_coords(run=np.arange(runs), word_row=np.arange(len(rows)))
    made["word_row_start"] = (made.run * words).astype(np.int32)
    rng = np.random.default_rng(0)
    late = np.where(rng.random(len(rows)) < 0.05, np.nan, rng.integers(3, size=len(rows)))
    made["recognition_point"] = (made.uniqueness_point + late).astype(np.float32)
    made.attrs["study"] = real.attrs["study"].replace("runs: 4\n", f"runs: {runs}\n")
    return made


def many_words() -> None:
    runs, words = 1000, 7368
    results, tidy = SCRATCH / "words.nc", SCRATCH / "words.csv"
    made = synthetic_word_results(runs, words)
    made.to_netcdf(results)
    columns = {"run": np.arange(runs).repeat(words), "word": made.lexicon_index}
    pd.DataFrame(columns | {"rt": made.recognition_point}).to_csv(tidy, index=False)
    found = []
    files = {"a result file": results, "CSV": tidy}
    sources = [(name + kernels, files[name], env) for kernels, env in KERNEL_SETS for name in files]
    for source, path, env in sources:
        outcome = percept("correlate", path, "--csv", repeats=3, env=env)
        found.append(pd.read_csv(io.StringIO(outcome.output)).internal_correlation[0])
        work = f"`correlate`, 1,000 runs on 7,368 words from {source}, in s"
        row(work, f"{outcome.seconds:.2f} s", "", outcome.seconds, most=2)
    check(np.ptp(found) < 1e-9, "the result file and its table disagree")


def many_words_alone() -> None:
    heading("The internal correlation of many words")
    many_words()


def sparse_words() -> None:
    rng, path = np.random.default_rng(0), SCRATCH / "sparse.csv"
    words = np.concatenate([rng.choice(20000, 100, replace=False) for _ in range(3000)])
    times = words % 7 + rng.normal(size=len(words))
    columns = {"run": np.arange(3000).repeat(100), "word": words, "rt": times.round(3)}
    pd.DataFrame(columns).to_csv(path, index=False)
    outcome = percept("correlate", path, repeats=3)
    work = "`correlate`, 3,000 runs with 100 of 20,000 words"
    row(f"{work}, in s", f"{outcome.seconds:.2f} s", "", outcome.seconds, most=5)
    row(f"{work}, in MB", f"{outcome.megabytes:.0f} MB", "", outcome.megabytes, most=300)


def many_files() -> None:
    """Copies of one result, each made out to be of another seed."""
    study(TINY | {"runs": 2, "seed": 1, "alphabet": "EHLOSTVX"}, name="first")
    paths = [SCRATCH / f"seed{seed}.nc" for seed in range(1200)]
    for seed, path in enumerate(paths):
        with netCDF4.Dataset(shutil.copy(SCRATCH / "first.nc", path), "a") as copy:
            copy.study = copy.study.replace("seed: 1\n", f"seed: {seed}\n")
    outcome = execute(["prlimit", "--nofile=256", PERCEPT, "correlate", *paths, "--csv"])
    check(list(pd.read_csv(io.StringIO(outcome.output)).runs) == [2400], "runs were lost")
    work = "`correlate`, 1,200 result files under `ulimit -n 256`, in MB"
    row(work, f"{outcome.seconds:.1f} s", "", outcome.megabytes, most=300)


def command_times(runs: int) -> dict[str, float]:
    settings, output = TINY | {"runs": runs, "alphabet": "EHLOSTVX"}, SCRATCH / "many.nc"
    for part in range(2):
        study(settings, "--shard", f"{part}/2", name=f"part{part}", ranks=2)
    lexicon, rng = SCRATCH / "lexicon.txt", np.random.default_rng(0)
    lexicon.write_text(
        "".join(
            f"w{i} {' '.join(f'P{p}' for p in rng.integers(40, size=7))}\n"
            for i in range(10 * runs)
        )
    )
    report = [
        "/usr/bin/python3",
        ROOT / "postproc" / "percept-report",
        output,
        "-o",
        SCRATCH / "report.html",
        "--overwrite",
    ]
    return {
        "`merge`": percept(
            "merge", SCRATCH / "part0.nc", SCRATCH / "part1.nc", "-o", output, "--overwrite"
        ).seconds,
        "`summary`": percept("summary", output, repeats=3).seconds,
        "`export`": percept("export", output, "rt").seconds,
        "`correlate`": percept("correlate", output, repeats=3).seconds,
        "`percept-report`": execute(
            report, env={"PERCEPT": str(ROOT / "build" / "percept")}
        ).seconds,
        "Reading a lexicon, ten entries a run": study(
            {"model": "cohort", "lexicon": str(lexicon), "lexicon_size": 10, "field_size": 8}
        )[0].seconds,
    }


def analysis() -> None:
    heading("Commands on results")
    correlation()
    missing_letters()
    many_words()
    sparse_words()
    many_files()
    seconds = percept("--help", repeats=5).seconds
    row("`--help`, in s", f"{seconds:.3f} s", "", seconds, most=0.1)
    usual, large = command_times(10000), command_times(100000)
    for work, seconds in large.items():
        row(
            f"{work}, 100,000 runs",
            f"{seconds:.2f} s",
            f"10,000 runs {usual[work]:.2f} s",
            seconds / usual[work],
            most=12,
        )
