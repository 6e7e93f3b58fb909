"""Sums for many items at once, such as the cards of a deck, where no figure sets one item against another.

An experiment's own readings keep every cross-product, which would be too many here.
"""

import numpy as np

from playtest.reports.statistics.sample import Quantity, Sample
from playtest.simulator.batch.task import Tally


def moments_by_item(values: np.ndarray, is_twins: np.ndarray | None) -> Tally:
    """Tally whole numbers that are arranged by deal, item and reading. `is_twins` marks the deals of twin 1."""
    by_item = values.transpose(1, 2, 0).astype("f8")
    tally = {"item_sums": by_item.sum(axis=2), "item_products": by_item @ by_item.transpose(0, 2, 1)}
    if is_twins is not None:
        tally["twin_item_sums"] = by_item[:, :, is_twins].sum(axis=2)
    return {name: sums.astype("i8") for name, sums in tally.items()}


def sample_of_item(sample: Sample, item: int) -> Sample:
    """Return one item's part of a sample. Read it with quantities that are made by `reading`."""
    tally = sample.tally
    own = {"deals": tally["deals"], "sums": tally["item_sums"][item], "products": tally["item_products"][item]}
    if "twin_item_sums" in tally:
        own |= {"twin_deals": tally["twin_deals"], "twin_sums": tally["twin_item_sums"][item]}
    return Sample(own)


def reading(position: int) -> Quantity:
    return Quantity({position: 1})


def moments_of_one_item_each(items: np.ndarray, count: int, values: np.ndarray, is_twins: np.ndarray | None) -> Tally:
    """Tally deals that each give a value for just one of so many items. The readings are the value, and a 1."""

    def totals(weights: np.ndarray) -> np.ndarray:
        return np.bincount(items, weights, count).astype("i8")

    sums, deals, squares = totals(values), totals(np.ones(len(items))), totals(values * values)
    tally = {
        "item_sums": np.array([sums, deals]).T,
        "item_products": np.array([[squares, sums], [sums, deals]]).transpose(2, 0, 1),
    }
    if is_twins is not None:
        tally["twin_item_sums"] = np.array([totals(values * is_twins), totals(is_twins)]).T
    return tally
