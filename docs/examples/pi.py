"""Estimates pi from random points, with pyopencl's arrays: heddle run -- python3 pi.py"""

import numpy as np
import pyopencl as cl
from pyopencl.clrandom import PhiloxGenerator
from pyopencl.reduction import ReductionKernel

POINTS = 10_000

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
generator = PhiloxGenerator(context, seed=1)
x, y = (generator.uniform(queue, POINTS, np.float32) for _ in range(2))

count_inside = ReductionKernel(
    context,
    np.int32,
    arguments="float *x, float *y",
    map_expr="x[i] * x[i] + y[i] * y[i] < 1",
    reduce_expr="a + b",
    neutral="0",
)
print(f"pi is about {4 * count_inside(x, y).get() / POINTS:.1f}")
