"""A game in words, from nothing but the names in its State and its questions."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.simulator.jit import Record
from playtest.simulator.jit.native import count_bits, lowest_bit
from playtest.simulator.model.declaration import Prompt, ordinal
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.choices import DETAIL_BITS
from playtest.simulator.tabletop.running.codes import Ending, Event, Sight, Sort, text_of
from playtest.simulator.tabletop.running.core import EVERYONE, IN_THE_AIR, IN_THE_BOX, NONE, core_of
from playtest.simulator.tabletop.running.lists import extent
from playtest.simulator.tabletop.running.numbers import INDEX_BITS
from playtest.simulator.tabletop.running.observation import unknown_cards
from playtest.simulator.tabletop.running.parts import part_at, part_count, wording_of
from playtest.simulator.tabletop.running.piles import PLACE_BITS
from playtest.simulator.tabletop.writing.layout import Field, Layout, in_a_view
from playtest.simulator.tabletop.writing.wordings import filled_in

_MOST_NAMED = 30
_ENDINGS = {Ending.DRAWN: "It is a draw.", Ending.LOST: "Everyone loses.", Ending.UNFINISHED: "The game is cut short."}
Told = dict[str, Any]


def _player(seat: int) -> str:
    return f"the {ordinal(seat)} player"


def _cards(count: int) -> str:
    return "a card" if count == 1 else f"{count} cards"


def _parts(detail: int, bits: int) -> tuple[int, int, int]:
    return detail >> 2 * bits, (detail >> bits) % (1 << bits), detail % (1 << bits)


def _chiefly(seen: int, seat: int | None) -> int:
    """Narrow a mask of those who saw a secret to this seat, if it is among them.

    Only one seat can be told a secret in full.
    """
    return 1 << seat if seat is not None and seen != EVERYONE and seen >> seat & 1 else seen


def _told(event: Event, text: str, seen: int = EVERYONE, vaguely: str = "") -> Told:
    secret = {} if seen == EVERYONE else {"seat": lowest_bit(seen) if seen else None, "to_others": f"  {vaguely}"}
    return {"event": event.name.lower(), "text": f"  {text}", **secret}


@dataclass(frozen=True, eq=False)
class Teller:
    layout: Layout
    payout_unit: str

    def _value(self, rules: Rules, sort: int, number: int) -> str:
        """Put a stored number into words. A card is given by its row of the deck."""
        if number == NONE:
            return "none"
        if sort >= Sort.CELL:
            row, column = divmod(number, self.layout.numbers[sort - Sort.CELL].shape.columns)
            return f"row {row + 1}, column {column + 1}"
        if sort in (Sort.CARD, Sort.WORD):
            return str(rules.deck[number].name) if sort == Sort.CARD else text_of(number)
        return (
            _player(number) if sort == Sort.SEAT else ("no", "yes")[bool(number)] if sort == Sort.FLAG else str(number)
        )

    @staticmethod
    def _name(field: Field, seat: int | None) -> str:
        return f"{_player(seat)}'s {field.label}" if field.shape.per_seat and seat is not None else f"the {field.label}"

    def _listed(self, rules: Rules, parts: Iterable[tuple[int, int]]) -> list[str]:
        return [self._value(rules, sort, value) for sort, value in parts]

    def _choice(self, rules: Rules, events: Sequence[Record]) -> Told:
        """Tell of a choice, given also the events for the parts of its question and its answer."""
        event, (question, sort, seen) = events[-1], _parts(int(events[-1].detail), DETAIL_BITS)
        values, parts = (
            self._listed(rules, [(int(each.detail), int(each.amount)) for each in events if each.kind == kind])
            for kind in (Event.WORDING, Event.PART)
        )
        answer = ", ".join(parts) if parts else self._value(rules, sort, event.amount)
        does = "passes" if event.amount == NONE else f"chooses {answer}"
        vaguely = does if seen == EVERYONE else f"chooses {'a card' if sort == Sort.CARD else 'in secret'}"
        asked = overheard = text_of(question)
        if values:
            asked, overheard = filled_in(asked, values), filled_in(asked, ["..."] * len(values))
        who, seen = _player(event.seat), 1 << int(event.seat) if values else _chiefly(seen, int(event.seat))
        return _told(Event.CHOICE, f"{asked}: {who} {does}", seen, f"{overheard}: {who} {vaguely}")

    def _change(self, rules: Rules, events: Sequence[Record]) -> Told:
        """Tell of a change to a field. Several dice make one line."""
        last = events[-1]
        place, index = divmod(int(last.detail), 1 << INDEX_BITS)
        field = self.layout.numbers[place]
        name, shape = self._name(field, last.seat), field.shape
        seen = {Sight.PUBLIC: EVERYONE, Sight.PRIVATE: 1 << int(last.seat), Sight.HIDDEN: 0}[shape.sight]
        if shape.sides:
            faces = " ".join(str(each.amount) for each in events)
            return _told(Event.CHANGE, f"new among {name}: {faces}", seen, f"new among {name}: {len(events)} unseen")
        name += f" at {self._value(rules, Sort.CELL + place, index)}" if shape.columns else ""
        told = _told(Event.CHANGE, f"{name}: now {self._value(rules, shape.holds, last.amount)}", seen)
        return told if seen == EVERYONE else {**told, "to_others": ""}  # even that it changed may be a secret

    def _move(self, rules: Rules, events: Sequence[Record]) -> Told:
        source, target, seen = _parts(int(events[0].detail), PLACE_BITS)
        start, end = (place + IN_THE_AIR for place in (source, target))
        names = ", ".join(rules.deck[each.amount].name for each in events[:_MOST_NAMED])
        if len(events) > _MOST_NAMED:
            names += f" and {len(events) - _MOST_NAMED} more"
        way = f"from {self._name(*self.layout.piles[start])} " if start >= 0 else ""
        way += {IN_THE_AIR: "face up", IN_THE_BOX: "out of play"}.get(
            end
        ) or f"to {self._name(*self.layout.piles[end])}"
        owner = self.layout.piles[end][1] if end >= 0 else None
        return _told(Event.MOVE, f"{way}: {names}", _chiefly(seen, owner), f"{way}: {_cards(len(events))}")

    def _end(self, event: Record) -> Told:
        because, winners = divmod(int(event.detail), 1 << MAX_PLAYERS)
        seats = [ordinal(seat) for seat in range(MAX_PLAYERS) if winners >> seat & 1]
        names = " and ".join(filter(None, (", ".join(seats[:-1]), *seats[-1:])))
        won = "player wins" if count_bits(winners) == 1 else "players win"
        won = "players share the win" if event.amount == Ending.SHARED else won
        why = f"The game ends because {text_of(because).rstrip('.')}. " if because else ""
        return {"event": "end", "text": why + (_ENDINGS.get(event.amount) or f"The {names} {won}.")}

    def _single(self, rules: Rules, event: Record) -> Told:
        match event.kind:
            case Event.TURN:
                return {"event": "turn", "text": f"Turn {event.amount}: {_player(event.seat)}"}
            case Event.ROLL:
                return _told(Event.ROLL, f"a die shows {event.amount}")
            case Event.SHUFFLE:
                return _told(Event.SHUFFLE, f"{self._name(*self.layout.piles[event.detail])} is shuffled")
            case Event.REVEAL:
                to = "" if event.detail == EVERYONE else f" to {_player(lowest_bit(event.detail))}"
                text = f"{rules.deck[event.amount].name} is shown{to}"
                return _told(Event.REVEAL, text, int(event.detail), f"a card is shown{to}")
            case Event.OUT:
                return _told(Event.OUT, f"{_player(event.seat)} is out")
        return self._end(event)

    def _run_of(self, numbered: tuple[int, Record]) -> tuple[int, ...]:
        """Return a key that is equal for neighbouring events that are told together."""
        number, event = numbered
        if event.kind == Event.CHANGE and self.layout.numbers[event.detail >> INDEX_BITS].shape.sides:
            return event.kind, event.seat, event.detail >> INDEX_BITS
        return (event.kind, event.detail >> 2 * PLACE_BITS) if event.kind == Event.MOVE else (number,)

    def narrate(self, events: Any, rules: Rules) -> Iterator[Told]:
        told = (event for event in events if event.kind <= Event.END or event.kind >= Event.WORDING)
        choice: list[Record] = []
        for _, run in itertools.groupby(enumerate(told), self._run_of):
            first, *_ = together = [event for _, event in run]
            if first.kind >= Event.WORDING:
                choice.append(first)
            elif first.kind == Event.CHOICE:
                yield self._choice(rules, [*choice, first])
                choice = []
            elif first.kind == Event.MOVE:  # a deal makes one line for each hand
                for way in dict.fromkeys(event.detail for event in together):
                    yield self._move(rules, [event for event in together if event.detail == way])
            else:
                yield self._change(rules, together) if first.kind == Event.CHANGE else self._single(rules, first)

    def _pile(self, state: Record, rules: Rules, place: int, viewer: int | None) -> tuple[list[str], int]:
        """Return the names of the cards that the viewer knows to be in a pile, and the number of the rest."""
        cards = state.cards[state.piles[place].cards[: state.piles[place].count]]
        names = [rules.deck[card.kind].name for card in cards if viewer is None or card.known >> viewer & 1]
        pile = state.piles[place]
        if viewer is not None and pile.sight == Sight.PRIVATE and pile.owner != viewer:
            names.sort()  # it cannot see how a rival holds them
        return names, len(cards) - len(names)

    @staticmethod
    def _face_down(state: Record, rules: Rules, place: int, count: int, viewer: int | None) -> str:
        """Tell of the cards that the viewer does not know in a pile, with what they may be if that is worth telling.

        It is if they are all in one pile or in one player's keeping, as after a shuffle of that player's discards.
        """
        if viewer is None:
            return f"{count} face down"
        unknown, among = unknown_cards(core_of(state), viewer), Counter[str]()
        for index in range(unknown.count):
            mix = unknown.mixes[unknown.mix_of[index]]
            if mix.piles >> place & 1:
                if mix.owner < 0 and mix.pile != place:
                    return f"{count} face down"
                among[rules.deck[state.cards[unknown.tokens[index]].kind].name] += 1
        faces = ", ".join(name if copies == 1 else f"{name} x{copies}" for name, copies in sorted(among.items()))
        if len(among) > _MOST_NAMED:
            return f"{count} face down"
        return f"{count} face down ({'from among ' if among.total() > count else ''}{faces})"

    @staticmethod
    def _numbers(state: Record, field: Field, seat: int) -> np.ndarray:
        values = state["visible" if field.shape.sight == Sight.PUBLIC else "secret"][in_a_view(field.name)]
        return np.atleast_1d(values[seat] if field.shape.per_seat else values)

    def _grid(self, rules: Rules, field: Field, numbers: np.ndarray) -> list[str]:
        """Draw a grid, with a line for each row. A seat is shown as its number, counting from 1."""
        holds = field.shape.holds
        cells = [
            "." if each == NONE else str(each + 1) if holds == Sort.SEAT else self._value(rules, holds, each)
            for each in numbers.tolist()
        ]
        width, columns = max(map(len, cells)), field.shape.columns
        return [
            " ".join(each.rjust(width) for each in cells[at : at + columns]) for at in range(0, len(cells), columns)
        ]

    def _lines(self, state: Record, rules: Rules, field: Field, seat: int, viewer: int | None) -> list[str]:
        shape = field.shape
        if shape.is_pile:
            names, unseen = self._pile(state, rules, field.place + seat, viewer)
            if shape.sight == Sight.HIDDEN and viewer is None:
                names, unseen = [], len(names)
            if unseen:
                names.append(self._face_down(state, rules, field.place + seat, unseen, viewer))
            return [", ".join(names) or "empty"]
        if viewer is not None and shape.sight != Sight.PUBLIC and (shape.sight == Sight.HIDDEN or viewer != seat):
            return ["?"]
        numbers = self._numbers(state, field, seat)
        if shape.columns:
            return self._grid(rules, field, numbers)
        return [" ".join(self._value(rules, shape.holds, each) for each in numbers.tolist())]

    def standings(self, state: Record, rules: Rules, viewer: int | None) -> list[str]:
        own, lines = [field for field in self.layout.fields if field.shape.per_seat], []
        for seat in range(rules.players):
            parts = [f"{field.label}: {' / '.join(self._lines(state, rules, field, seat, viewer))}" for field in own]
            if int(state.out) >> seat & 1:
                parts.insert(0, "out")
            if self.payout_unit and state.ending:
                parts.append(f"{state.scores[seat]:+} {self.payout_unit}")
            lines.append("; ".join(parts))
        return lines if any(lines) else []

    def _parts_in_words(self, state: Record, rules: Rules, handle: int) -> list[str]:
        parts = [part_at(core_of(state), handle, index) for index in range(part_count(core_of(state), handle))]
        faces = [(sort, state.cards[n].kind if sort == Sort.CARD and n != NONE else n) for sort, n in parts]
        return self._listed(rules, faces)

    def describe_choices(self, state: Record, rules: Rules, decision: int, count: int) -> list[str]:
        if state.offered_parts != NONE:
            handles = state.lists[extent(core_of(state), state.offered_parts)].tolist()
            return [*(", ".join(self._parts_in_words(state, rules, each)) for each in handles), "pass"][:count]
        sort, options = int(state.offered_sort), state.lists[extent(core_of(state), state.offered)].tolist()
        options = [state.cards[each].kind if sort == Sort.CARD and each != NONE else each for each in options]
        return [*(self._value(rules, sort, each) for each in options), "pass"][:count]

    def prompt(self, state: Record, rules: Rules, decision: int, count: int) -> Prompt:
        scene, question = [], text_of(state.visible.question)
        if (wording := wording_of(core_of(state), state.visible.question)) != NONE:
            question = filled_in(question, self._parts_in_words(state, rules, wording)[1:])
        for field in (field for field in self.layout.fields if not field.shape.per_seat):
            lines = self._lines(state, rules, field, 0, int(state.visible.seat))
            scene += (
                [f"{field.label}:", *(f"  {each}" for each in lines)] if lines[1:] else [f"{field.label}: {lines[0]}"]
            )
        ending = "" if question[-1:] in "?.:!" else "?"
        question = question[:1].upper() + question[1:] + ending
        return Prompt(question, self.describe_choices(state, rules, decision, count), scene)

    def _plain(self, state: Record, rules: Rules, field: Field, seat: int) -> Any:
        if field.shape.is_pile:
            return self._pile(state, rules, field.place + seat, None)[0]
        meaning = {Sort.WORD: text_of, Sort.FLAG: bool}.get(field.shape.holds, int)
        values = [None if each == NONE else meaning(each) for each in self._numbers(state, field, seat).tolist()]
        return values[0] if field.shape.is_single else values

    def snapshot(self, state: Record, rules: Rules) -> dict[str, Any]:
        return {
            field.name: [self._plain(state, rules, field, seat) for seat in range(rules.players)]
            if field.shape.per_seat
            else self._plain(state, rules, field, 0)
            for field in self.layout.fields
        }
