"""Measuring in stages, so that neither trying many things nor looking twice can flatter a result."""

import dataclasses
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from playtest.reports.measure.sizing import Size
from playtest.simulator.engine.job import fresh_seed

Tried = TypeVar("Tried")
Found = TypeVar("Found")
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Stage(Generic[Tried, Found]):
    share: float
    """The stage gets this share of the time."""
    play: Callable[[list[Tried], int, Size], Found]
    """It is given those that are still in the field, a seed and a size. A screen returns those that go on."""
    deals: str = ""
    """Stages of the same name meet the same deals. With no name, they are those of the seed itself."""
    idle_up_to: int = 0
    """A screen is passed over if the field is no larger than this."""

    def run(self, field: list[Tried], seed: int, size: Size) -> Found:
        return self.play(field, fresh_seed(seed, self.deals) if self.deals else seed, size.part(self.share))


def screen(field: Sequence[Tried], screens: Sequence[Stage[Tried, list[Tried]]], seed: int, size: Size) -> list[Tried]:
    """Narrow a field, stage by stage. These figures only choose, so they are not held to a precision."""
    left = list(field)
    for stage in screens:
        if len(left) > stage.idle_up_to:
            left = stage.run(left, seed, size.to_explore())
    return left


def screen_then_confirm(
    field: Sequence[Tried],
    screens: Sequence[Stage[Tried, list[Tried]]],
    confirmation: Stage[Tried, Found],
    seed: int,
    size: Size,
) -> Found:
    """Narrow a field, and measure what is left. The best of many is partly lucky, so that takes other deals."""
    assert confirmation.deals not in {stage.deals for stage in screens}
    return confirmation.run(screen(field, screens, seed, size), seed, size)


def with_second_look(
    first: Mapping[Key, Found],
    unclear: Sequence[Key],
    look: Callable[[Sequence[Key], int, Size], Mapping[Key, Found]],
    seed: int,
    size: Size,
    pool: Callable[[Found, Found], Found] = lambda earlier, later: later,
) -> dict[Key, Found]:
    """Measure what is unclear again, on fresh deals, if the size allows a second look.

    Both looks must have made their intervals for `size.looks`, so that each spends its share of the error. By default
    the later result takes the place of the earlier.
    """
    if size.looks == 1 or not unclear:
        return dict(first)
    later = look(unclear, fresh_seed(seed, "second look"), dataclasses.replace(size, progress=0))
    return {key: pool(each, later[key]) if key in later else each for key, each in first.items()}
