"""Makes sound files with other programs, and shows what percept finds in them."""

import subprocess
from pathlib import Path

import numpy as np
from driver import PERCEPT, execute
from scipy.io import wavfile

PROBE = PERCEPT.parent / "tests" / "sound_probe"
RATE = 16000


def say(text: str, path: str | Path, voice: str = "slt", stretch: float = 1) -> Path:
    """In one of Flite's synthetic voices."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    options = ["-voice", voice, "--setf", f"duration_stretch={stretch}"]
    execute(["flite", *options, "-t", text, "-o", path])
    return Path(path)


def sox(*words: object) -> None:
    execute(["sox", "-R", "-V1", *words])


def save(path: str | Path, samples: np.ndarray, rate: int = RATE) -> Path:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    wavfile.write(path, rate, samples.astype(np.float32))
    return Path(path)


def probe(*words: object, dtype: type = np.float32) -> np.ndarray:
    done = subprocess.run([PROBE, *map(str, words)], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return np.frombuffer(done.stdout, dtype).astype(float)


def probe_refusal(*words: object) -> str:
    (message,) = execute([PROBE, *words], status=2).stderr.splitlines()
    return message
