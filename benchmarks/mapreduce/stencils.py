"""Two fused stencils beside the best of several hand schedules in Halide, on one core.

usage: stencils.py EXPORTS_LIBRARY. Exits 1 if the target is missed.
"""

import ctypes
import os
import statistics
import sys
import timeit
from collections.abc import Callable
from functools import partial

os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
os.environ["EC_PLAN"] = "off"

import halide as hl  # type: ignore[import-untyped]
import numpy as np

TARGET = 1.2
SCHEDULES = ("inline", "sliding", "tiles")


def pipeline(side: int, schedule: str) -> hl.Callable:
    x, y, xi, yi = (hl.Var(name) for name in ("x", "y", "xi", "yi"))
    given = hl.ImageParam(hl.Float(32), 2, "given")

    def relaxed(source: hl.Func | hl.ImageParam) -> hl.Func:
        at = hl.BoundaryConditions.repeat_edge(source, [(0, side), (0, side)])
        made = hl.Func()
        made[x, y] = hl.f32(0.25) * (at[x, y - 1] + at[x, y + 1] + at[x - 1, y] + at[x + 1, y])
        return made

    first = relaxed(given)
    second = relaxed(first)
    lanes = hl.get_host_target().natural_vector_size(hl.Float(32))
    if schedule == "tiles":
        second.tile(x, y, xi, yi, 128, 32).vectorize(xi, lanes)
        first.compute_at(second, x).vectorize(x, lanes)
    else:
        second.vectorize(x, lanes)
    if schedule == "sliding":
        first.store_root().compute_at(second, y).fold_storage(y, 4).vectorize(x, lanes)
    return second.compile_to_callable([given])


def medians(calls: list[Callable[[], object]], side: int) -> list[float]:
    """They take turns, so that a noisy spell falls on all."""
    number = max(1, 4_000_000 // side**2)
    rounds = [[timeit.timeit(call, number=number) / number for call in calls] for _ in range(31)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def main() -> int:
    library = ctypes.CDLL(sys.argv[1])
    met = True
    for side in (1000, 4000):
        cells = np.random.default_rng(1).random((side, side), np.float32)
        out = np.empty_like(cells)
        pointers = (each.ctypes.data_as(ctypes.c_void_p) for each in (cells, out))
        calls: list[Callable[[], object]] = [
            partial(library.jacobi_twice, *pointers, ctypes.c_size_t(side))
        ]
        calls += [
            partial(pipeline(side, each), hl.Buffer(cells), hl.Buffer(out)) for each in SCHEDULES
        ]
        own, *times = medians(calls, side)
        theirs = out.copy()
        out.fill(0)
        calls[0]()
        if not np.allclose(out, theirs):
            sys.exit("the results differ")
        best, schedule = min(zip(times, SCHEDULES, strict=True))
        met = met and own <= TARGET * best
        print(
            f"two Jacobi sweeps, {side} square: {own * 1e3:.3f} ms, {own / best:.2f}x Halide"
            f" ({schedule})   target {TARGET}x: {'met' if own <= TARGET * best else 'MISSED'}"
        )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
