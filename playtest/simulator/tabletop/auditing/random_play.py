"""One turn at a time, with a note of each question that is asked."""

import random
import struct
import sys
import types
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from playtest.simulator.engine.state_layout import changing_spans
from playtest.simulator.files.user_code import is_users
from playtest.simulator.jit import Record
from playtest.simulator.jit.callbacks import Callback
from playtest.simulator.jit.memory import roomy_zeros
from playtest.simulator.jit.native import PYTHON_ENTRIES, address_of, record_at
from playtest.simulator.jit.plain import plain
from playtest.simulator.model.records import NO_TURN_LIMIT
from playtest.simulator.tabletop.running import turns
from playtest.simulator.tabletop.running.choices import DETAIL_BITS
from playtest.simulator.tabletop.running.codes import Event, Sight, Sort
from playtest.simulator.tabletop.running.core import CORE, EVERYONE, NONE
from playtest.simulator.tabletop.running.lists import extent
from playtest.simulator.tabletop.running.numbers import INDEX_BITS, seen_by, slot_in
from playtest.simulator.tabletop.running.secrets import redeal_for_seat
from playtest.simulator.tabletop.writing.as_python import AsPython
from playtest.simulator.tabletop.writing.layout import Field, in_a_view

_WORDS_OF_A_QUESTION, _WORDS_OF_AN_EVENT = 3, 6
_OF_THE_TURNS_LISTS = ("lists_used", "offered", "offered_parts", "wording", "live_indexes", "open_stores")
"""These fields tell of the lists that a turn has made, which no saved state holds."""
_COUNTER = struct.Struct("q")

Saved = list[tuple[int, bytes]]
"""This is a copy of the bytes of a state that are in use and may change, each run with its offset."""


def _authors_frames() -> Iterator[types.FrameType]:
    """Yield the frames of the author's code that are running in this turn, the innermost first."""
    frame = sys._getframe().f_back
    while frame and frame.f_code is not AsPython.take_turn.__code__:
        if is_users(frame.f_code.co_filename):
            yield frame
        frame = frame.f_back


def _place() -> str:
    return next((f"{frame.f_code.co_filename}, line {frame.f_lineno}" for frame in _authors_frames()), "")


def _variables() -> dict[str, str]:
    """Return the numbers and words that the rules are holding in their variables, by name."""
    frames = _authors_frames()
    return {
        name: repr(each) for frame in frames for name, each in frame.f_locals.items() if isinstance(each, int | str)
    }


@dataclass
class TurnPoint:
    """This records the game at a question, or at the end of a turn."""

    state: Saved
    ever_seen: np.ndarray
    """For each card, this has a mask of the seats that have seen it in this turn."""
    seat: int = -1
    question: int = 0
    options: list[int] = field(default_factory=list)
    answer: int = 0
    offers_cards: bool = False
    is_secret: bool = False
    place: str = ""
    variables: dict[str, str] = field(default_factory=dict)

    @property
    def taken(self) -> int:
        """Return the option that was taken, or NONE for a pass."""
        return self.options[self.answer] if self.answer < len(self.options) else NONE


def _scripted(line: int | TurnPoint, options: list[int]) -> int:
    """Return a script's answer, which is a position among the options, or a point whose option is to be taken again."""
    if isinstance(line, int):
        return line
    return options.index(line.taken) if line.taken in options else len(options)


class RandomPlay:
    """This plays the author's rules with random answers. Use it in a `with` block."""

    def __init__(self, rules: AsPython, configure: Callable[[Record], None], players: int) -> None:
        self.rules, self.players, self.luck = rules, players, random.Random(players)
        self.memory = roomy_zeros(1, rules.layout.state_type)
        self.core = record_at(address_of(self.memory), CORE)
        self.asks = self.options = 0
        self.seats_asked: set[int] = set()
        """These have been asked something in the latest turn."""
        self.checksum = 0
        """The checksum covers every list of options so far, and the state after every turn."""
        self.changed_at: dict[str, str] = {}
        """This maps a field's name to the author's line that last set it."""
        self.fooled: int | None = None
        """Dice that this seat cannot see are rolled afresh, so that they fall otherwise than they would."""
        self.on_event: Callable[[int, int], None] = lambda kind, detail: None
        """In a noted turn, this is called with the kind and the detail of each event."""
        self._bytes = self.memory.view("u1").data
        self._spans = changing_spans(rules.layout.state_type, rules.layout.forking)
        self._first_lasting_byte = rules.layout.offset("is_set_up")
        self._moments: list[TurnPoint] | None = None
        self._script: Sequence[int | TurnPoint] = []
        self._ever_seen = self.memory["cards"]["known"].copy()
        self._graft: tuple[int, Saved] | None = None
        session = self.core.session
        session.players, session.turn_limit = players, NO_TURN_LIMIT
        self._bot = Callback(self._answer, _WORDS_OF_A_QUESTION)
        self._critic = Callback(self._hear, _WORDS_OF_AN_EVENT)
        session.bots[0].entries[0], session.critic.entry = self._bot.address, self._critic.address
        configure(self.memory.view(np.recarray)[0])

    def __enter__(self) -> Self:
        PYTHON_ENTRIES.update({self._bot.address: self._answer, self._critic.address: self._hear})
        return self

    def __exit__(self, *exception: object) -> None:
        del PYTHON_ENTRIES[self._bot.address], PYTHON_ENTRIES[self._critic.address]

    def _note_sights(self) -> np.ndarray:
        self._ever_seen = self._ever_seen | self.memory["cards"]["known"]
        return self._ever_seen

    def _answer(self, view: int, choices: int, count: int, *rest: int) -> int:
        core, answer = self.core, int(self.luck.random() * count)
        self.asks, self.options = self.asks + 1, self.options + count
        self.seats_asked.add(core.visible.seat)
        options = core.lists[extent(core, core.offered)].tolist()
        self.checksum = zlib.crc32(
            repr((core.visible.seat, core.visible.question, options, count)).encode(), self.checksum
        )
        if self._moments is not None:
            asked = len(self._moments)
            answer = _scripted(self._script[asked], options) % count if asked < len(self._script) else answer
            moment = TurnPoint(
                self.saved(), self._note_sights(), core.visible.seat, core.visible.question, options, answer
            )
            moment.place, moment.variables, moment.offers_cards = _place(), _variables(), core.offered_sort == Sort.CARD
            self._moments.append(moment)
            if self._graft and self._graft[0] == asked:
                self._go_on_from(self._graft[1])
        return answer

    def _go_on_from(self, saved: Saved) -> None:
        """Put another state in place of this one, in the middle of a turn."""
        kept = {name: self.core[name] for name in _OF_THE_TURNS_LISTS}
        self.restore(saved)
        for name, value in kept.items():
            self.core[name] = value
        self.core.is_dealt_afresh, self.fooled = True, None

    def _hear(self, state: int, workspace: int, kind: int, seat: int, amount: int, detail: int) -> int:
        self.on_event(kind, detail)
        self._note_sights()
        if kind == Event.CHANGE:
            place, index = divmod(detail, 1 << INDEX_BITS)
            self.changed_at[self.rules.layout.numbers[place].name], about = _place(), self.core.settings.fields[place]
            if about.sides and self.fooled is not None and not seen_by(about, seat) >> self.fooled & 1:
                slot_in(self.core, about, seat, index).value = 1 + int(self.luck.random() * about.sides)
        if kind == Event.CHOICE and self._moments and self._moments[-1].question == detail >> 2 * DETAIL_BITS:
            last, seen = self._moments[-1], detail % (1 << DETAIL_BITS)
            is_face_up = not last.offers_cards or all(
                self.core.cards[each].seen == EVERYONE for each in last.options if each != NONE
            )
            last.is_secret |= seen != EVERYONE and is_face_up  # an unseen card is dealt afresh instead
        return 0

    def numbers_in(self, place: int) -> list[int]:
        store = self.core.stores[place]
        return list(store.numbers[: store.count].tolist())

    def values_of(self, field: Field) -> Any:
        """Return the values of a field that is not a pile, by seat if there is one for each."""
        if field.shape.collection and field.shape.per_seat:
            return [self.numbers_in(field.place + seat) for seat in range(self.players)]
        if field.shape.collection:
            return self.numbers_in(field.place)
        part = self.memory["visible" if field.shape.sight == Sight.PUBLIC else "secret"]
        return part[in_a_view(field.name)][0].tolist()

    def saved(self) -> Saved:
        parts = []
        for start, length, counter, item_size, head in self._spans:
            if item_size:
                length = head + item_size * _COUNTER.unpack_from(self._bytes, counter)[0]
            parts.append((start, bytes(self._bytes[start : start + length])))
        return parts

    def restore(self, saved: Saved) -> None:
        for start, part in saved:
            self._bytes[start : start + len(part)] = part

    def lasting(self, saved: Saved) -> bytes:
        """Return the part of a saved state that outlasts its turn."""
        return b"".join(part[max(self._first_lasting_byte - start, 0) :] for start, part in saved)

    def new_game(self) -> None:
        self.core.session.key = int(self.luck.random() * (1 << 53))
        turns.reset(self.core)

    def redeal(self, luck: np.ndarray) -> None:
        """Deal afresh all that the deciding seat does not know, from the one stream in this array."""
        redeal_for_seat(self.core, plain(luck[0]))

    def _play_turn(self) -> bool:
        """Play a turn, and say whether the game goes on. Raise if the rules fail."""
        return self.rules.take_turn(self.core)

    def take_turn(self) -> bool:
        """Play the next turn, or the set-up. Return False once the game has ended."""
        self.seats_asked.clear()
        goes_on = self._play_turn()
        self.checksum = zlib.crc32(self.lasting(self.saved()), self.checksum)
        return goes_on

    def noted_turn(self, script: Sequence[int | TurnPoint], graft: tuple[int, Saved] | None = None) -> list[TurnPoint]:
        """Play a turn with the script's answers and then random ones, and return a point for each question and the end.

        A `graft` is a question's number, and a state to go on from there. If the rules fail after a graft, the points
        so far are returned, with none for the end.
        """
        moments, session = list[TurnPoint](), self.core.session
        self._moments, self._script, self._graft, session.events = moments, script, graft, True
        self._ever_seen = self.memory["cards"]["known"].copy()
        try:
            self._play_turn()
        except Exception:
            if not graft:
                raise
            return moments
        finally:
            self._moments, self.fooled, session.events = None, None, False
        return [*moments, TurnPoint(self.saved(), self._note_sights())]
