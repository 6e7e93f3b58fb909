"""The features that a game's network takes as inputs, in named blocks of first-layer rows."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

NO_PARENT = -1
MAX_FEATURES = 1 << 16
"""A position names each of its features in two bytes."""


@dataclass(frozen=True)
class Block:
    name: str
    shape: tuple[int, ...]
    start: int
    parents: tuple[int, ...]
    """Each row along the last axis learns its difference from the earlier row named here, unless that is NO_PARENT."""

    @property
    def rows(self) -> slice:
        return slice(self.start, self.start + math.prod(self.shape))


class FeatureSet:
    """A feature set lists a network's inputs.

    `related`, `kinds` and `amounts` each declare a block of them, and return an array with the feature for each of the
    block's indices.
    """

    def __init__(self, stacks: int) -> None:
        self.stacks = stacks
        self.blocks: list[Block] = []
        self.count = 0

    def related(self, name: str, *shape: int, parents: tuple[int, ...]) -> np.ndarray:
        block = Block(name, (*shape, len(parents)), self.count, parents)
        self.blocks.append(block)
        self.count = block.rows.stop
        return np.arange(block.start, self.count, dtype="u2").reshape(block.shape)

    def kinds(self, name: str, *shape: int) -> np.ndarray:
        return self.related(name, *shape[:-1], parents=(NO_PARENT,) * shape[-1])

    def amounts(self, name: str, *shape: int) -> np.ndarray:
        """Declare a block whose last index is an amount.

        Near amounts start out alike, and one that training never met counts as the last that it did meet.
        """
        return self.related(name, *shape[:-1], parents=tuple(range(NO_PARENT, shape[-1] - 1)))

    def parents(self) -> np.ndarray:
        """Return the parent of every row, or NO_PARENT where it has none."""
        groups = (
            [parent if parent == NO_PARENT else first + parent for parent in block.parents]
            for block in self.blocks
            for first in range(block.start, block.rows.stop, len(block.parents))
        )
        return np.array(list(itertools.chain.from_iterable(groups)), "i4")
