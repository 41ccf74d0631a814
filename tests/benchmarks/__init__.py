"""Timed and statistical runs. `docs/benchmarks.md` has their commands and results."""

import os

# As the command line does: the matrices are too small for threads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
