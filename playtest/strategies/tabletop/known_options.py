"""Finding out which questions and options a game has. Its rules do not list them, so some games are watched."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.jit import Entry, Record, compiled, record_type
from playtest.simulator.model.choices import KnownOption
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.assembly import layout_of
from playtest.simulator.tabletop.running.codes import Sort, text_of
from playtest.simulator.tabletop.running.core import CORE, MAX_PARTS, NONE
from playtest.simulator.tabletop.running.offered import lasting_value, option_code, part_offered, parts_offered
from playtest.simulator.tabletop.telling.wording import Wording
from playtest.simulator.tabletop.writing.wordings import BLANK

_MOST_IN_A_GAME = 512
_SIGHTING = record_type(
    **dict.fromkeys(("times", "code", "question", "part_count"), "i8"),
    sorts=("i8", MAX_PARTS),
    values=("i8", MAX_PARTS),
)
_WORDS = _SIGHTING.itemsize // 8


@compiled
def _note_options(core: Record, notes: Record, decision: int, answer: int) -> int:
    for choice in range(core.offered_count):
        code, position = option_code(core, choice), 0
        while position < notes.count and notes.options[position].code != code:
            position += 1
        if position == _MOST_IN_A_GAME:
            continue
        option, notes.count = notes.options[position], max(notes.count, position + 1)
        option.times, option.code, option.question = option.times + 1, code, core.visible.question
        option.part_count = min(parts_offered(core, choice), MAX_PARTS)
        for index in range(option.part_count):
            sort, value = part_offered(core, choice, index)
            option.sorts[index], option.values[index] = sort, lasting_value(core, sort, value)
    return answer


OPTION_WATCHER = Entry(_note_options, CORE, record_type(count="i8", options=(_SIGHTING, _MOST_IN_A_GAME)), int, int)


def _merged(sightings: np.ndarray) -> np.ndarray:
    """Return one line for each option, with all of its times. A line of zeros keeps the table from being empty."""
    lines = np.vstack([np.zeros((1, _WORDS), "i8"), sightings])
    distinct, positions = np.unique(lines[:, 1:], axis=0, return_inverse=True)
    return np.column_stack([np.bincount(positions.ravel(), lines[:, 0]).astype("i8"), distinct])


def count_options(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    """Tally the options in the games of a job that has the `OPTION_WATCHER`."""
    options = rows[0]["notes"]["options"]
    return {"rows": _merged(options[options["times"] > 0].view("i8").reshape(-1, _WORDS))}


@dataclass(frozen=True)
class OfferedOption(KnownOption):
    parts: tuple[tuple[int, int], ...] = ()
    """These are its sorts and values. A card is given by its row of the deck, and a pass has none."""


def _in_words(words: Wording, sort: int, value: int) -> str:
    if sort != Sort.SEAT or value == NONE:
        return words.value(sort, value)
    return {0: "yourself", 1: "the next player"}.get(value, f"the player {value} places on")


def options_in(tally: Tally, rules: Rules) -> list[OfferedOption]:
    """List the options that `count_options` found, with those that are offered most first."""
    words, found = Wording(layout_of(rules.game), rules), dict[int, OfferedOption]()
    for times, code, question, count, *numbers in sorted(_merged(tally["rows"]).tolist(), key=lambda line: -line[0]):
        parts = tuple(zip(numbers[:count], numbers[MAX_PARTS:], strict=False))
        label = ", ".join(_in_words(words, *part) for part in parts) or "pass"
        if times:
            found.setdefault(code, OfferedOption(text_of(question).replace(BLANK, "..."), label, question, code, parts))
    return list(found.values())
