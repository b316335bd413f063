"""Runs percept as its users do."""

import io
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pytest
import xarray as xr
import yaml

ROOT = Path(__file__).resolve().parents[2]
PERCEPT = ROOT / os.environ.get("PERCEPT_BUILD", "build") / "percept"
INPUTS, SYNTHETIC = ROOT / "inputs", ROOT / "tests" / "data"
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}
SMALL_LETTERS = {
    "model": "letters",
    "runs": 3,
    "presentations": 6000,
    "hidden_units": 24,
    "image_size": 16,
    "test_images": 20,
}
TINY_LETTERS = SMALL_LETTERS | {"alphabet": "ABCDEF", "fonts": "DejaVu Sans", "presentations": 3000}
SMALL_COHORT = {"model": "cohort", "lexicon": str(SYNTHETIC / "synthetic.dict"), "field_size": 16}
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


def real_data(name: str) -> str:
    if "PERCEPT_TEST_DATA" not in os.environ:
        pytest.skip("PERCEPT_TEST_DATA is not set")
    return str(Path(os.environ["PERCEPT_TEST_DATA"]) / name)


def failing(calls: str, prefix: str | Path, **how: object) -> dict[str, str]:
    """The variables that make calls on some files fail; see tests/faults/failing_io.c."""
    return {
        "LD_PRELOAD": str(PERCEPT.parent / "tests" / "libfailing_io.so"),
        "FAIL_CALLS": calls,
        "FAIL_PREFIX": str(Path(prefix).absolute()),
    } | {f"FAIL_{name.strip('_').upper()}": str(value) for name, value in how.items()}


def command(*words: object, ranks: int = 1) -> list[str]:
    return [
        str(word) for word in (*(("mpirun", "-n", ranks) if ranks > 1 else ()), PERCEPT, *words)
    ]


def execute(
    words: list[object], status: int = 0, env: dict[str, str] | None = None, stdin: str = ""
) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        list(map(str, words)),
        env=ENVIRONMENT | (env or {}),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=400,
        check=False,
    )
    assert done.returncode == status, done.stdout[-2000:] + done.stderr
    return done


def percept(*words: object, ranks: int = 1, **how: object) -> subprocess.CompletedProcess[str]:
    return execute(command(*words, ranks=ranks), **how)


def start(
    *words: object, ranks: int = 1, env: dict[str, str] | None = None
) -> subprocess.Popen[str]:
    return subprocess.Popen(
        command(*words, ranks=ranks),
        env=ENVIRONMENT | (env or {}),
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def refusal(*words: object, status: int = 2, **how: object) -> str:
    """The one message with which a command fails."""
    (message,) = [
        line
        for line in percept(*words, status=status, **how).stderr.splitlines()
        if line.startswith("percept: ")
    ]
    return message


def table(*words: object, **how: object) -> pd.DataFrame:
    return pd.read_csv(
        io.StringIO(percept(*words, **how).stdout),
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
    )


def write(name: str | Path, text: str) -> Path:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def study(settings: dict[str, object], name: str | Path = "study.yaml") -> Path:
    return write(name, yaml.safe_dump(settings, sort_keys=False, allow_unicode=True))


def run(
    settings: dict[str, object], *more: object, output: str | Path = "out.nc", **how: object
) -> xr.Dataset:
    percept(
        "run",
        study(settings, Path(output).with_suffix(".yaml")),
        "-o",
        output,
        "--overwrite",
        *more,
        **how,
    )
    return xr.load_dataset(output)


def wait_until(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
