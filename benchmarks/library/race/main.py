"""ec::lib beside current NumPy, SciPy and OpenCV, core for core, with no plan.

usage: main.py EXPORTS_LIBRARY [one-core | avx2 | all-cores | scaling] [PATTERN]

With avx2, all run on one core and keep off AVX-512. Exits 1 if any case is more than 5% behind.
With scaling, the peer is ec::lib on one core, and only cases that take that a millisecond are shown.
"""

import os
import re
import statistics
import sys
import time
from collections.abc import Callable

MODE = sys.argv[2] if len(sys.argv) > 2 else "one-core"
if len(sys.argv) < 2 or MODE not in ("one-core", "avx2", "all-cores", "scaling"):
    sys.exit(__doc__)

# Each library counts its cores, and chooses its kernels, as it loads.
if MODE in ("one-core", "avx2"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)
os.environ["EC_PLAN"] = "off"
if MODE == "avx2":
    os.environ["EC_DISABLE"] = "cpu.avx512f"
    os.environ["NPY_DISABLE_CPU_FEATURES"] = "X86_V4 AVX512_ICL AVX512_SPR"
    os.environ["OPENBLAS_CORETYPE"] = "Haswell"
    os.environ["OPENCV_CPU_DISABLE"] = "AVX512-SKX"
    os.environ["OPENCV_IPP"] = "avx2"
# By default OpenBLAS's threads spin for a tenth of a second, far into the next contender's turn.
os.environ["OPENBLAS_THREAD_TIMEOUT"] = "20"

import cv2
import numpy as np
import scipy  # type: ignore[import-untyped]
from cases import LIBRARY, Call, Case, every_case

ROUNDS = 7
SECONDS_FOR_A_TURN = 0.012
TARGET = 1 / 1.8 if MODE == "scaling" else 1.05


def seconds_of(call: Call, case: Case) -> float:
    if case.start is not None:
        case.out[...] = case.start
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def turn_of(call: Call, case: Case) -> float:
    """Several calls in a row, so that the other sides' threads have gone to sleep."""
    end = time.perf_counter() + SECONDS_FOR_A_TURN
    times = [seconds_of(call, case)]
    while time.perf_counter() < end:
        times.append(seconds_of(call, case))
    return statistics.median(times)


def warm_up(call: Call, case: Case) -> None:
    """A bundle that learns spends some of its first calls on trials."""
    end = time.perf_counter() + 0.4
    for _ in range(30):
        if time.perf_counter() < end:
            seconds_of(call, case)


def alone(call: Call) -> Callable[[], None]:
    def limited() -> None:
        LIBRARY.keep_to_one_core(True)
        call()
        LIBRARY.keep_to_one_core(False)

    return limited


def race(case: Case) -> tuple[float, float]:
    """Our median time, and the best peer's. They take turns, so a noisy spell falls on all."""
    seconds_of(case.ours, case)
    result = case.out.astype(np.float64)
    if case.start is not None:
        case.out[...] = case.start
    expected = case.expected() if case.expected else case.peers[0]()
    expected = case.out if expected is None else np.reshape(expected, result.shape)
    if not np.abs(expected - result).max() <= case.tolerance:
        sys.exit(f"{case.name}: the results differ")
    sides = [case.ours, *([alone(case.ours)] if MODE == "scaling" else case.peers)]
    for side in sides:
        warm_up(side, case)
    turns = [[turn_of(side, case) for side in sides] for _ in range(ROUNDS)]
    ours, *theirs = (statistics.median(each) for each in zip(*turns, strict=True))
    return ours, min(theirs)


def main() -> int:
    print(f"NumPy {np.__version__}, SciPy {scipy.__version__}, OpenCV {cv2.__version__}; {MODE}")
    print(f"{'':50}  ours, ms  peer, ms  ratio")
    ratios: dict[str, list[float]] = {}
    for case in every_case():
        if len(sys.argv) > 3 and not re.search(sys.argv[3], case.name):
            continue
        if MODE == "scaling" and (case.is_stack or turn_of(alone(case.ours), case) < 1e-3):
            continue
        ours, theirs = race(case)
        ratios.setdefault(case.name.split(",")[0], []).append(ours / theirs)
        figures = f"{ours * 1e3:9.3f} {theirs * 1e3:9.3f} {ours / theirs:6.2f}"
        print(f"{case.name:50} {figures}{'  MISSED' if ours / theirs > TARGET else ''}", flush=True)
    ratios["all"] = [ratio for some in ratios.values() for ratio in some]
    for name, some in ratios.items():
        missed = sum(ratio > TARGET for ratio in some)
        mean = statistics.geometric_mean(some)
        print(
            f"{name}: geometric mean {mean:.2f}, worst {max(some):.2f}, {missed} of {len(some)} missed"
        )
    return 1 if max(ratios["all"]) > TARGET else 0


if __name__ == "__main__":
    sys.exit(main())
