"""Runs percept and its peers on the same cores, and prints the table."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xarray as xr
import yaml

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PERCEPT = str(ROOT / "build" / "percept")
RELEASE = os.environ.get("PERCEPT_BENCH_RELEASE", str(ROOT / "build/release/build/percept"))
LAST_RELEASE = os.environ.get(
    "PERCEPT_BENCH_LAST_RELEASE", str(ROOT / "build/last-release/build/percept")
)
_scratch = tempfile.TemporaryDirectory(prefix="percept-bench-")
SCRATCH = Path(_scratch.name)
CORES = sorted(os.sched_getaffinity(0))
AVX2_ONLY = {
    "PERCEPT_KERNELS": "avx2",
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "OPENBLAS_CORETYPE": "Haswell",
}

# A suffix for a row's name, and its settings: the best kernels, and AVX2 if that is another.
KERNEL_SETS: list[tuple[str, dict[str, str]]] = [("", {})]
if "avx512f" in Path("/proc/cpuinfo").read_text():
    KERNEL_SETS.append((", AVX2", AVX2_ONLY))


@dataclass
class Outcome:
    seconds: float
    megabytes: float
    output: str
    processor_seconds: float


def execute(command: list[Any], cores: int = 1, env: dict[str, str] | None = None) -> Outcome:
    """Runs a command on the last cores, which take the fewest interrupts."""
    threads = {name: str(cores) for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")}
    pinned = ["taskset", "-c", ",".join(map(str, CORES[-cores:]))]
    memory = SCRATCH / "memory"
    start = time.perf_counter()
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M %U %S", "-o", memory, *pinned, *map(str, command)],
        env=os.environ | threads | (env or {}),
        capture_output=True,
        text=True,
        check=False,
    )
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    kilobytes, user, system = map(float, memory.read_text().split())
    return Outcome(seconds, kilobytes * 1024 / 1e6, done.stdout, user + system)


def percept(
    *words: object,
    ranks: int = 1,
    repeats: int = 1,
    env: dict[str, str] | None = None,
    program: str = PERCEPT,
) -> Outcome:
    launcher = ["mpirun", "-n", ranks] if ranks > 1 else []
    outcomes = [execute([*launcher, program, *words], ranks, env) for _ in range(repeats)]
    return min(outcomes, key=lambda outcome: outcome.seconds)


def study(
    settings: dict[str, Any],
    *more: object,
    name: str = "out",
    **how: Any,  # noqa: ANN401
) -> tuple[Outcome, xr.Dataset]:
    source, output = SCRATCH / f"{name}.yaml", SCRATCH / f"{name}.nc"
    source.write_text(yaml.safe_dump(settings, allow_unicode=True))
    outcome = percept("run", source, "-o", output, "--overwrite", "--quiet", *more, **how)
    return outcome, xr.load_dataset(output)


def job_timing(results: xr.Dataset) -> dict[str, float]:
    return yaml.safe_load(results.attrs["last_job"])


def peer(script: str, request: object, env: dict[str, str] | None = None) -> Any:  # noqa: ANN401
    return json.loads(execute([sys.executable, HERE / script, json.dumps(request)], 1, env).output)


def check(condition: bool, complaint: str) -> None:
    if not condition:
        sys.exit(f"The comparison is void: {complaint}")


def heading(title: str) -> None:
    print(f"\n### {title}\n\n| Work | percept | Against | Ratio | Target | |")
    print("| --- | --- | --- | --- | --- | --- |")


def row(
    work: str, ours: str, against: str, ratio: float, least: float = 0, most: float = 0
) -> None:
    target = f"≥ {least:g}" if least else f"≤ {most:g}" if most else ""
    met = ratio >= least if least else ratio <= most
    verdict = "" if not target else "met" if met else "**missed**"
    figure = f"{ratio:.0f}" if ratio >= 100 else f"{ratio:.2f}" if ratio < 3 else f"{ratio:.1f}"
    print(f"| {work} | {ours} | {against} | {figure} | {target} | {verdict} |", flush=True)
