"""A study's listener, which hears every event of a job's games in the critic's place, and keeps notes on each game."""

from dataclasses import dataclass

import numpy as np

from playtest.simulator.jit import Entry, Record, inlined, record_type
from playtest.simulator.jit.native import record_at
from playtest.simulator.model.records import SESSION

LISTENING = record_type(
    session="i8",  # an address, as are the next three
    notes="i8",  # where the notes for game 0 would be
    outlook="i8",  # the critic's entry that gives each seat's chance, or 0
    workspace="i8",  # the critic's
    note_size="i8",
    step="i8",  # the event that begins a turn or a round, or -1
)


@dataclass(frozen=True)
class Listener:
    entry: Entry
    """It gets the state, a `LISTENING`, and each event's kind, seat, amount and detail. It returns 0."""
    notes: np.dtype
    """Its notes are a column of the game's row, and start as zeros."""


@inlined
def notes_address(listening: Record) -> int:
    return int(listening.notes + record_at(listening.session, SESSION).game * listening.note_size)
