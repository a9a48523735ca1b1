"""ec::lib beside current NumPy, SciPy and OpenCV, core for core, with no plan.

usage: main.py EXPORTS_LIBRARY [one-core | avx2 | all-cores] [PATTERN]

With avx2, all run on one core and keep off AVX-512. Exits 1 if any case is more than 5% behind.
"""

import ctypes
import os
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

MODE = sys.argv[2] if len(sys.argv) > 2 else "one-core"
if MODE not in ("one-core", "avx2", "all-cores"):
    sys.exit(__doc__)

# Each library counts its cores, and chooses its kernels, as it loads.
if MODE != "all-cores":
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

import cv2
import numpy as np
import scipy  # type: ignore[import-untyped]
from numpy.typing import NDArray

Array = NDArray[Any]
LIBRARY = ctypes.CDLL(sys.argv[1])
RANDOM = np.random.default_rng(1)
SECONDS_FOR_A_CASE = 0.25
TARGET = 1.05


@dataclass
class Case:
    """Two calls that write the same result to `out`. With a `start`, they work on it in place."""

    name: str
    ours: Callable[[], object]
    theirs: Callable[[], object]
    out: Array
    start: Array | None = None
    tolerance: float = 0


def ours(name: str, *arguments: Array | int) -> Callable[[], object]:
    """Converts the arguments once, so that ctypes adds as little as it can to a call."""
    converted = [
        ctypes.c_size_t(each) if isinstance(each, int) else each.ctypes.data_as(ctypes.c_void_p)
        for each in arguments
    ]
    return partial(LIBRARY[name], *converted)


def sorts() -> Iterator[Case]:
    for dtype in ("int32", "float32", "int64", "float64"):
        for size, order in (
            *((size, "random") for size in (1000, 30_000, 2_000_000)),
            *((65_537, order) for order in ("sorted", "reversed", "few-valued")),
        ):
            values = RANDOM.uniform(-1, 1, size) * 2**31
            if order == "few-valued":
                values = RANDOM.choice(values[:16], size)
            elif order != "random":
                values = np.sort(values)[:: 1 if order == "sorted" else -1]
            start = values.astype(dtype)
            out = start.copy()
            name = f"sort, {size:,} {order} {dtype}"
            yield Case(name, ours(f"sort_{dtype}", out, size), out.sort, out, start)


def products() -> Iterator[Case]:
    squares = [(n, n, n) for n in (32, 63, 64, 100, 129, 256, 1000)]
    thin = [(1000, 1000, 1), (1, 1000, 1000), (255, 257, 1), (1, 257, 255), (1000, 1000, 4)]
    thin += [(3, 1000, 1000), (8, 1000, 1000), (1000, 1000, 8), (1000, 4, 1000), (1, 100_000, 1)]
    thin += [(8, 100_000, 8), (10_000, 16, 16)]
    for dtype in ("float32", "float64"):
        for rows, inner, columns in squares + thin:
            a = RANDOM.random((rows, inner)).astype(dtype)
            b = RANDOM.random((inner, columns)).astype(dtype)
            out = np.empty((rows, columns), dtype)
            yield Case(
                f"matmul, {rows}x{inner}x{columns} {dtype}",
                ours(f"matmul_{dtype}", a, b, out, rows, inner, columns),
                partial(np.matmul, a, b, out),
                out,
                tolerance=inner * 1e-5,
            )


def by_lapack(a: Array, b: Array, out: Array) -> None:
    out[...] = scipy.linalg.lapack.dgesv(a, b)[2]


def systems() -> Iterator[Case]:
    for n in (32, 200, 512, 1000):
        a, b, out = RANDOM.random((n, n)), RANDOM.random(n), np.empty(n)
        theirs = partial(by_lapack, np.asfortranarray(a), b, out)
        yield Case(f"solve, {n}", ours("solve_float64", a, b, out, n), theirs, out, tolerance=1e-6)


def filters() -> Iterator[Case]:
    grey = RANDOM.integers(0, 256, (768, 1024), np.uint8)
    out: Array = np.empty_like(grey)
    for side in (3, 5, 7, 15):
        yield Case(
            f"median_filter, {side}x{side}",
            ours("median_filter", grey, out, *grey.shape, side),
            partial(cv2.medianBlur, grey, side, out),
            out,
        )
    border = cv2.BORDER_REPLICATE
    for dtype in ("uint8", "float32"):
        image = grey.astype(dtype)
        out = np.empty_like(image)
        call = partial(ours, f"filter2d_{dtype}", image, out, *image.shape)
        for side in (3, 5, 11, 15, 31, 63):
            weights = RANDOM.random((side, side), np.float32) / np.float32(side * side / 2)
            yield Case(
                f"filter2d, dense {side}x{side} {dtype}",
                call(weights, side),
                partial(cv2.filter2D, image, -1, weights, out, borderType=border),
                out,
                tolerance=1,
            )
        for side in (3, 7, 31):
            line = cv2.getGaussianKernel(side, 0)
            yield Case(
                f"filter2d, Gaussian {side}x{side} {dtype}",
                call(np.outer(line, line).astype(np.float32), side),
                partial(cv2.GaussianBlur, image, (side, side), 0, out, borderType=border),
                out,
                tolerance=2,
            )


def seconds_of(call: Callable[[], object], case: Case) -> float:
    case.out[...] = 0 if case.start is None else case.start
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def race(case: Case) -> tuple[float, float]:
    """The median time of each side. They take turns, so that a noisy spell falls on both."""
    times: list[tuple[float, float]] = []
    end = time.perf_counter() + SECONDS_FOR_A_CASE
    while time.perf_counter() < end or len(times) < 9:
        times.append((seconds_of(case.ours, case), seconds_of(case.theirs, case)))
    their_result = case.out.astype(np.float64)
    seconds_of(case.ours, case)
    if not np.abs(case.out - their_result).max() <= case.tolerance:
        sys.exit(f"{case.name}: the results differ")
    our_times, their_times = zip(*times, strict=True)
    return statistics.median(our_times), statistics.median(their_times)


def main() -> int:
    print(f"NumPy {np.__version__}, SciPy {scipy.__version__}, OpenCV {cv2.__version__}; {MODE}")
    print(f"{'':40}  ours, ms  peer, ms  ratio")
    ratios = []
    for cases in (sorts, products, systems, filters):
        for case in cases():
            if len(sys.argv) > 3 and not re.search(sys.argv[3], case.name):
                continue
            our_time, their_time = race(case)
            ratios.append(our_time / their_time)
            times = f"{our_time * 1e3:9.3f} {their_time * 1e3:9.3f} {ratios[-1]:6.2f}"
            print(f"{case.name:40} {times}{'  MISSED' if ratios[-1] > TARGET else ''}", flush=True)
    behind = sum(ratio > TARGET for ratio in ratios)
    mean = statistics.geometric_mean(ratios)
    print(f"{behind} of {len(ratios)} are more than 5% behind. The geometric mean is {mean:.2f}.")
    return 1 if behind else 0


if __name__ == "__main__":
    sys.exit(main())
