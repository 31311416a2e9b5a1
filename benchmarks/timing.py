"""Clocks, and the table that benchmarks print."""

import gc
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

KBCURATE = (sys.executable, "-m", "kbcurate")


class Run(NamedTuple):
    seconds: float
    peak_megabytes: float


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least CPU time of this process over the repeats."""
    gc.freeze()  # Or the work would pay for collecting among the other side's objects.
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def wall_seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*works: Callable[[], object], repeats: int = 11) -> list[float]:
    """Median wall times, taken in turns so that a busy moment weighs on all alike."""
    rounds = [[wall_seconds(work) for work in works] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def command(*arguments: object) -> None:
    subprocess.run(list(map(str, arguments)), check=True, capture_output=True)


def kbcurate(location: str | Path, *arguments: object) -> None:
    command(*KBCURATE, "--db", location, *arguments)


def watched(location: str | Path, *arguments: object) -> Run:
    """A long command's wall time, and the most memory that its processes held together."""
    start, peak = time.perf_counter(), 0
    line = [*KBCURATE, "--db", str(location), *map(str, arguments)]
    with psutil.Popen(line, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            except psutil.NoSuchProcess:
                pass
            time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, line)
    return Run(time.perf_counter() - start, peak / 1e6)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.1f} s"


def print_header(*columns: str) -> None:
    print_row(columns)
    print_row(["---"] * len(columns))


def print_row(cells: Sequence[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
