from collections.abc import Iterator
from pathlib import Path

import pytest
from driver import ENVIRONMENT, PERCEPT
from hosts import Slurm, slurm_cluster


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "sanitized: CI also runs it under ASan and UBSan")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def slurm() -> Iterator[Slurm]:
    with slurm_cluster() as call:
        yield call


@pytest.fixture(scope="module")
def mpi_environment() -> Iterator[None]:
    """For tests that call the Python package, which passes on its own environment."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        if "PERCEPT_BUILD" in ENVIRONMENT:
            patch.setenv("PERCEPT", str(PERCEPT))
        yield
