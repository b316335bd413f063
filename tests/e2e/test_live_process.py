"""A loaded network beside threads, forks, interrupts and the deaths of processes."""

import gc
import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from driver import ROOT, TINY_LETTERS, wait_until

import percept

pytestmark = pytest.mark.usefixtures("mpi_environment")
LETTERS = list("ABCDEF")
# A race that nothing can win, on so many pictures that it would last for minutes.
ENDLESS = {
    "images": [np.eye(16)] * 100_000,
    "set": {"decision_noise": 1e-3, "deadline": 10000, "spike_threshold": 1e6},
}


@pytest.fixture(scope="module")
def model(tmp_path_factory: pytest.TempPathFactory, mpi_environment: None) -> Path:
    folder = tmp_path_factory.mktemp("letters")
    study = TINY_LETTERS | {"runs": 1, "presentations": 10000}
    percept.run(study, folder / "out.nc", save_model=folder / "model.nc", quiet=True)
    return folder / "model.nc"


def process_of(network: percept.Network) -> int:
    return network._resident.process.pid


def state_of(process: int) -> list[str]:
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return ["Z"]


def has_ended(process: int) -> bool:
    return state_of(process)[0] == "Z"


def in_mid_call(network: percept.Network, receiver: int, number: int) -> threading.Thread:
    """Sends a signal once the network's process has worked for half a second more."""
    process, user_ticks = process_of(network), 11
    goal = int(state_of(process)[user_ticks]) + os.sysconf("SC_CLK_TCK") // 2

    def send() -> None:
        wait_until(lambda: int(state_of(process)[user_ticks]) > goal)
        os.kill(receiver, number)

    sender = threading.Thread(target=send)
    sender.start()
    return sender


def name(network: percept.Network, letter: str) -> str:
    return network.present(images=network.draw(letter)).response[0]


def noisy_drive(network: percept.Network) -> float:
    return network.present(images=network.draw("A"), set={"test_pixel_noise": 0.2}).drive[0]


def test_an_interrupt_stops_the_work_and_loses_nothing(model: Path) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with percept.open(model) as network, percept.open(model) as undisturbed:
        assert noisy_drive(network) == noisy_drive(undisturbed)
        process = process_of(network)
        in_mid_call(network, os.getpid(), signal.SIGINT)
        with pytest.raises(KeyboardInterrupt):
            network.present(**ENDLESS)
        assert has_ended(process)
        assert noisy_drive(network) == noisy_drive(undisturbed)


def test_a_process_that_dies_is_replaced(model: Path) -> None:
    with percept.open(model) as network:
        os.kill(process_of(network), signal.SIGKILL)
        wait_until(lambda: network._resident.process.poll())
        assert name(network, "B") == "B"
        in_mid_call(network, process_of(network), signal.SIGKILL)
        with pytest.raises(percept.Error, match="ended on signal 9"):
            network.present(**ENDLESS)
        assert name(network, "C") == "C"


def test_the_file_is_needed_only_to_start_again(model: Path) -> None:
    shutil.copy(model, "own.nc")
    with percept.open("own.nc") as network:
        edited = xr.load_dataset("own.nc")
        edited["output_weights"] = edited.output_weights.roll(letter=1)
        edited.to_netcdf("own.nc")
        assert name(network, "A") == "A"
        with percept.open(edited) as other:
            os.kill(process_of(other), signal.SIGKILL)
            wait_until(lambda: other._resident.process.poll())
            assert name(other, "A") == "B"
        with pytest.raises(percept.Error, match="has changed since it was opened"):
            name(pickle.loads(pickle.dumps(network)), "A")


def test_paths_start_from_the_present_folder(model: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    with percept.open(os.path.relpath(model)) as network:
        Path("below").mkdir()
        monkeypatch.chdir("below")
        np.save("d.npy", network.draw("D"))
        assert network.present(images="d.npy").response[0] == "D"
        assert name(pickle.loads(pickle.dumps(network)), "E") == "E"


def test_threads_each_get_their_own_answers_beside_xarray(model: Path) -> None:
    def work(letter: str) -> str:
        assert percept.load(model).letter.size == 6
        return name(network, letter)

    with ThreadPoolExecutor(4) as pool:
        network = pool.submit(percept.open, model).result()
        assert list(pool.map(work, LETTERS * 20)) == LETTERS * 20
    assert network.calls == 120
    assert name(network, "A") == "A"


INHERITED: list[percept.Network] = []


def drive_of_the_inherited(_: int) -> float:
    return noisy_drive(INHERITED[0])


def test_forks_have_processes_and_noise_of_their_own(model: Path) -> None:
    with percept.open(model) as network:
        INHERITED[:] = [network]
        process = process_of(network)
        with network._lock, multiprocessing.get_context("fork").Pool(3) as pool:
            drives = pool.map(drive_of_the_inherited, range(6), chunksize=1)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            drives += pool.map(noisy_drive, [network] * 3, chunksize=1)
        assert len({*drives, noisy_drive(network)}) == 10
        assert process_of(network) == process


def test_closing_or_dropping_it_leaves_nothing_behind(model: Path) -> None:
    gc.collect()
    files = os.listdir("/proc/self/fd")
    closed, dropped = percept.open(model), percept.open(model)
    processes = [process_of(closed), process_of(dropped)]
    closed.close()
    closed.close()
    del dropped
    assert not any(Path(f"/proc/{process}").exists() for process in processes)
    assert os.listdir("/proc/self/fd") == files
    with pytest.raises(percept.Error, match="is closed"):
        closed.draw("A")


@pytest.mark.parametrize("ending", ["pass", "os.kill(os.getpid(), 9)"])
def test_it_ends_with_python(model: Path, ending: str) -> None:
    script = f"""
import os, percept
network = percept.open({str(model)!r})
print(network._resident.process.pid, flush=True)
{ending}"""
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | {"PYTHONPATH": str(ROOT / "postproc")},
        capture_output=True,
        check=False,
    )
    assert not done.stderr
    wait_until(lambda: has_ended(int(done.stdout)))


def test_only_a_model_opens(model: Path) -> None:
    for path, message in [("absent.nc", "absent.nc: cannot"), (model.parent / "out.nc", "model")]:
        with pytest.raises(percept.Error, match=message) as failure:
            percept.open(path)
        assert failure.value.status == 2
