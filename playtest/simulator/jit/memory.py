"""Records with room for the largest game, of which an ordinary game touches very little."""

import mmap

import numpy as np


def roomy_zeros(count: int, dtype: np.dtype) -> np.ndarray:
    """Return a zeroed array that costs nothing until it is touched.

    `np.zeros` will not do, since it clears the whole of any block that it reuses.
    """
    return np.frombuffer(mmap.mmap(-1, count * dtype.itemsize), dtype)
