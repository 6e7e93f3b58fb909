"""What a game declares so that its best bot's play can be boiled down to rules of thumb."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from playtest.simulator.engine.job import Job
from playtest.simulator.jit import Entry, record_type
from playtest.simulator.model.records import MAX_TIPS, TIP
from playtest.simulator.model.rules import Rules

AGREEMENT = record_type(applied=("i4", MAX_TIPS), broken=("i4", MAX_TIPS))
"""A watcher notes, for each tip, the choices that it speaks of and those in which the bot did otherwise."""


@dataclass(frozen=True)
class Tip:
    topic: str
    sentence: str
    code: tuple[int, ...]
    """These are the first fields of a `TIP`."""


@dataclass(frozen=True)
class Coach:
    tips: Callable[[Rules], Sequence[Tip]]
    """It lists every setting of every kind, with the kinds in the order in which they are applied."""
    watcher: Entry
    """It makes the first entrant follow the state's `PLAYER_AID`, or notes the `AGREEMENT` with it."""


def with_aid(job: Job, coach: Coach, tips: Sequence[Tip], *, followed: bool) -> Job:
    codes = [tip.code for tip in tips] + [()] * (MAX_TIPS - len(tips))
    codes = [(*code, *[0] * (len(TIP.names or ()) - len(code))) for code in codes]
    return dataclasses.replace(job, watcher=coach.watcher, intervention={"aid": (len(tips), followed, codes)})
