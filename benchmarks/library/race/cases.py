"""The grid. Small problems come in stacks, so that neither side's time is that of a Python call."""

import ctypes
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy as np
import scipy  # type: ignore[import-untyped]
from numpy.typing import NDArray

Array = NDArray[Any]
Call = Callable[[], Any]
LIBRARY = ctypes.CDLL(sys.argv[1])
RANDOM = np.random.default_rng(1)
REPLICATE = cv2.BORDER_REPLICATE
KINDS_OF_KEYS = {"few-valued": 16, "two-valued": 2, "equal": 1}


@dataclass
class Case:
    """Our call writes to `out`, and with a `start` works on it in place.

    The first peer does the same, or returns its result. If it computes less, `expected` is right.
    """

    name: str
    ours: Call
    peers: list[Call]
    out: Array
    start: Array | None = None
    tolerance: float = 0
    expected: Call | None = None
    is_stack: bool = False


def ours(name: str, *arguments: Array | int) -> Call:
    """Converts the arguments once, so that ctypes adds as little as it can to a call."""
    converted = [
        ctypes.c_size_t(each) if isinstance(each, int) else each.ctypes.data_as(ctypes.c_void_p)
        for each in arguments
    ]
    return partial(LIBRARY[name], *converted)


def sorts() -> Iterator[Case]:
    for dtype in ("int32", "float32", "int64", "float64"):
        for size, order in (
            *((size, "random") for size in (8, 30, 129, 200, 1000, 30_000, 2_000_000)),
            *((65_537, order) for order in ("sorted", "reversed", *KINDS_OF_KEYS)),
        ):
            count = max(1, 32_768 // size)
            values = RANDOM.uniform(-1, 1, count * size) * 2**31
            if order in KINDS_OF_KEYS:
                values = RANDOM.choice(values[: KINDS_OF_KEYS[order]], size)
            elif order != "random":
                values = np.sort(values)[:: 1 if order == "sorted" else -1]
            start = values.astype(dtype).reshape(count, size)
            out = start.copy()
            call = ours(f"sort_{dtype}", out, count, size)
            name = f"sort, {size:,} {order} {dtype}"
            yield Case(name, call, [out.sort], out, start, is_stack=count > 1)


def products() -> Iterator[Case]:
    squares = [(n, n, n) for n in (4, 12, 17, 32, 50, 63, 64, 100, 129, 256, 511, 1000)]
    thin = [(1000, 1000, 1), (1, 1000, 1000), (255, 257, 1), (1, 257, 255), (1000, 1000, 4)]
    thin += [(3, 1000, 1000), (8, 1000, 1000), (1000, 1000, 8), (1000, 4, 1000), (1, 100_000, 1)]
    thin += [(8, 100_000, 8), (10_000, 16, 16), (10_000, 3, 3), (10_000, 7, 1), (1, 10_000, 7)]
    thin += [(16, 16, 10_000), (1000, 1000, 20), (20, 1000, 1000), (40, 10_000, 40), (9, 20, 1801)]
    for dtype in ("float32", "float64"):
        for rows, inner, columns in squares + thin:
            count = max(1, 8192 // ((rows + columns) * inner))
            a = RANDOM.random((count, rows, inner)).astype(dtype)
            b = RANDOM.random((count, inner, columns)).astype(dtype)
            out = np.empty((count, rows, columns), dtype)
            yield Case(
                f"matmul, {rows}x{inner}x{columns} {dtype}",
                ours(f"matmul_{dtype}", a, b, out, count, rows, inner, columns),
                [partial(np.matmul, a, b, out)],
                out,
                tolerance=inner * 1e-5,
                is_stack=count > 1,
            )


def invert_by_lapack(getrf: Callable[..., Any], getri: Callable[..., Any], a: Array) -> None:
    getri(*getrf(a)[:2], lwork=64 * len(a), overwrite_lu=True)


def systems() -> Iterator[Case]:
    """NumPy solves stacks, but only in doubles. SciPy's LAPACK is given its own order of storage."""
    for dtype, tolerance in (("float32", 1e-2), ("float64", 1e-9)):
        gesv, getrf, getri = scipy.linalg.get_lapack_funcs(("gesv", "getrf", "getri"), dtype=dtype)
        for n in (2, 4, 8, 12, 32, 65, 200, 512, 1000):
            count = max(1, 2048 // n**2)
            a = (RANDOM.uniform(-1, 1, (count, n, n)) + np.sqrt(n) * np.eye(n)[::-1]).astype(dtype)
            b = RANDOM.random((count, n, 1)).astype(dtype)
            by_columns = np.asfortranarray(a[0])
            solvers: list[Call] = [partial(np.linalg.solve, a, b)]
            inverters: list[Call] = [partial(np.linalg.inv, a)]
            if count == 1:
                solvers.append(partial(gesv, by_columns, b[0]))
                inverters.append(partial(invert_by_lapack, getrf, getri, by_columns))
            for name, given, peers in (("solve", (a, b), solvers), ("inverse", (a,), inverters)):
                out = np.empty_like(given[-1])
                call = ours(f"{name}_{dtype}", *given, out, count, n)
                yield Case(
                    f"{name}, {n} {dtype}", call, peers, out, None, tolerance, None, count > 1
                )


def graphs() -> Iterator[Case]:
    start = RANDOM.random((257, 257)) + 0.1
    out = start.copy()
    peer = partial(scipy.sparse.csgraph.floyd_warshall, start)
    yield Case("floyd_warshall, 257", ours("floyd_warshall", out, 257), [peer], out, start, 1e-12)


def convolutions() -> Iterator[Case]:
    for size, taps in (
        *((1500, taps) for taps in (5, 33, 129)),
        *((1_000_000, taps) for taps in (5, 33, 257, 4097)),
    ):
        signal = RANDOM.random((1, size), np.float32)
        kernel = RANDOM.random((1, taps), np.float32) / np.float32(taps)
        out = np.empty_like(signal)
        mirrored = kernel[:, ::-1].copy()
        peers: list[Call] = [partial(cv2.filter2D, signal, -1, mirrored, out, borderType=REPLICATE)]
        # These two take the ends for zeros, which is no more work.
        peers.append(partial(scipy.signal.oaconvolve, signal[0], kernel[0], "same"))
        if size * taps < 10**7:
            peers.append(partial(np.convolve, signal[0], kernel[0], "same"))
        call = ours("convolve", signal, kernel, out, size, taps)
        yield Case(f"convolve, {size:,} by {taps}", call, peers, out, tolerance=1e-4)


def strength_of_edges(grey: Array) -> Array:
    across, down = cv2.spatialGradient(grey, borderType=REPLICATE)
    return np.asarray(np.minimum(np.abs(across) + np.abs(down), 255))


def filters(
    height: int, width: int, medians: list[int], dense: list[int], bells: list[int]
) -> Iterator[Case]:
    grey = RANDOM.integers(0, 256, (height, width), np.uint8)
    out: Array = np.empty_like(grey)
    size = f"{width}x{height}"
    for side in medians:
        call = ours("median_filter", grey, out, height, width, side)
        yield Case(
            f"median_filter, {size} by {side}",
            call,
            [partial(cv2.medianBlur, grey, side, out)],
            out,
        )
    # OpenCV has no one call for the strength of edges, so it is timed on the gradients alone.
    across, down = np.empty((2, height, width), np.int16)
    yield Case(
        f"sobel, {size}",
        ours("sobel", grey, out, height, width),
        [partial(cv2.spatialGradient, grey, across, down, borderType=REPLICATE)],
        out,
        expected=partial(strength_of_edges, grey),
    )
    for dtype in ("uint8", "float32"):
        image = grey.astype(dtype)
        out = np.empty_like(image)
        by = partial(ours, f"filter2d_{dtype}", image, out, height, width)
        for side in dense:
            weights = RANDOM.random((side, side), np.float32) / np.float32(side * side / 2)
            yield Case(
                f"filter2d, {size} {dtype} by dense {side}",
                by(weights, side, side),
                [partial(cv2.filter2D, image, -1, weights, out, borderType=REPLICATE)],
                out,
                tolerance=1,
            )
        for side in bells:
            yield Case(
                f"filter2d, {size} {dtype} by mean {side}",
                by(np.full((side, side), 1 / side**2, np.float32), side, side),
                [partial(cv2.blur, image, (side, side), out, borderType=REPLICATE)],
                out,
                tolerance=1,
            )
            line = cv2.getGaussianKernel(side, 0)
            yield Case(
                f"filter2d, {size} {dtype} by Gaussian {side}",
                by(np.outer(line, line).astype(np.float32), side, side),
                [
                    partial(cv2.GaussianBlur, image, (side, side), 0, out, borderType=REPLICATE),
                    partial(cv2.sepFilter2D, image, -1, line, line, out, borderType=REPLICATE),
                ],
                out,
                tolerance=2,
            )


def every_case() -> Iterator[Case]:
    for cases in (sorts, products, systems, graphs, convolutions):
        yield from cases()
    yield from filters(768, 1024, [3, 5, 7, 15], [3, 5, 9, 15, 31, 63], [3, 5, 7, 31])
    yield from filters(99, 127, [3, 5], [3, 15], [5])
    yield from filters(5000, 40, [3], [3, 21], [3])
