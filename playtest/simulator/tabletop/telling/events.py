"""What happens in a game, an event at a time.

Each event has a `text` of its own, and a `Brief` from which a whole turn is told in a few lines.
"""

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from playtest.simulator.jit import Record
from playtest.simulator.jit.native import count_bits, lowest_bit
from playtest.simulator.model.briefs import Brief, Line, what_changed, with_counts
from playtest.simulator.model.declaration import ordinal
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.choices import DETAIL_BITS
from playtest.simulator.tabletop.running.codes import Ending, Event, Form, Sight, Sort, text_of
from playtest.simulator.tabletop.running.core import EVERYONE, IN_THE_AIR, IN_THE_BOX, NONE
from playtest.simulator.tabletop.running.numbers import INDEX_BITS, seen_by
from playtest.simulator.tabletop.running.piles import PLACE_BITS
from playtest.simulator.tabletop.telling.wording import Wording, name_of, player, so_many_cards
from playtest.simulator.tabletop.writing.layout import Field, Layout
from playtest.simulator.tabletop.writing.wordings import filled_in

_ENDINGS = {Ending.DRAWN: "It is a draw.", Ending.LOST: "Everyone loses.", Ending.UNFINISHED: "The game is cut short."}
_REASONS = {Ending.LAST_ONE_LEFT: "all the others are out", Ending.UNFINISHED: "it has gone on for too long"}
_PRELUDES = (Event.WORDING, Event.PART, Event.STORED_NUMBER, Event.SCORE)
"""These are told with the event that follows them."""
_UNTOLD = (Event.START, Event.QUESTION, Event.DEALT)
Told = dict[str, Any]


def _parts(detail: int, bits: int) -> tuple[int, int, int]:
    return detail >> 2 * bits, (detail >> bits) % (1 << bits), detail % (1 << bits)


def _chiefly(seen: int, seat: int | None) -> int:
    """Narrow a mask of those who saw a secret to this seat, if it is among them.

    Only one seat can be told a secret in full.
    """
    return 1 << seat if seat is not None and seen != EVERYONE and seen >> seat & 1 else seen


def _who_sees(field: Field, seat: int | None) -> int:
    return seen_by(field.shape, seat or 0)


def _owner(field: Field, seat: int | None) -> str:
    return ordinal(seat) if field.shape.per_seat and seat is not None else ""


def _told(
    event: Event, text: str, brief: Brief, seen: int = EVERYONE, vaguely: tuple[str, Brief] | None = None
) -> Told:
    """Return an event. Those who have not `seen` it are told of it `vaguely`, or else not at all."""
    told: Told = {"event": event.name.lower(), "text": f"  {text}", "brief": dataclasses.asdict(brief)}
    if seen != EVERYONE:
        told["seat"] = lowest_bit(seen) if seen else None
        told["to_others"] = f"  {vaguely[0]}" if vaguely else ""
        told["brief_to_others"] = dataclasses.asdict(vaguely[1]) if vaguely else None
    return told


@dataclass
class _Narrator:
    words: Wording
    payout_unit: str
    is_set_up: bool = False
    prelude: list[Record] = dataclasses.field(default_factory=list)
    held: dict[Hashable, list[str]] = dataclasses.field(default_factory=dict)
    """This has what each field held when it was last told of."""
    asked: set[int] = dataclasses.field(default_factory=set)
    """These seats have had a real choice, which is yet to be told."""

    @property
    def layout(self) -> Layout:
        return self.words.layout

    def _heard(self, kind: Event) -> list[str]:
        return self.words.values((int(each.detail), int(each.amount)) for each in self.prelude if each.kind == kind)

    def _filled(self, template: str, hidden: bool = False) -> str:
        values = self._heard(Event.WORDING)
        return filled_in(template, ["..."] * len(values) if hidden else values) if values else template

    def _choice(self, event: Record) -> Told:
        """Tell of a choice. Only the seat that was asked knows the question's values, or if it was forced."""
        question, sort, seen = _parts(int(event.detail), DETAIL_BITS)
        parts, seat = self._heard(Event.PART), int(event.seat)
        answer = ", ".join(parts) if parts else self.words.value(sort, event.amount)
        does, picked = f"chooses {answer}", f"({answer})" if parts[1:] else answer
        if event.amount == NONE:
            does, picked = "passes", "pass"
        seems_picked = picked if seen == EVERYONE else "a card" if sort == Sort.CARD else "in secret"
        seems_to = does if seen == EVERYONE else f"chooses {seems_picked}"
        asked, overheard = self._filled(text_of(question)), self._filled(text_of(question), hidden=True)
        is_forced, self.asked = seat not in self.asked, self.asked - {seat}
        brief = Brief(Line.STORY, ordinal(seat), asked, [f"{picked} (forced)" if is_forced else picked])
        vague = Brief(Line.STORY, ordinal(seat), overheard, [seems_picked])
        seen = _chiefly(seen, seat) if asked == overheard else 1 << seat
        vaguely = f"{overheard}: {player(seat)} {seems_to}", vague
        told = _told(Event.CHOICE, f"{asked}: {player(seat)} {does}", brief, seen, vaguely)
        if is_forced:
            told |= {"seat": told.get("seat", seat), "brief_to_others": dataclasses.asdict(vague)}
        return {**told, "brief": None} if is_forced and event.amount == NONE else told

    def _change(self, events: Sequence[Record]) -> Told:
        """Tell of a change to a field. Several dice make one line."""
        last = events[-1]
        place, index = divmod(int(last.detail), 1 << INDEX_BITS)
        field, seat = self.layout.numbers[place], int(last.seat)
        name, seen, owner = name_of(field, seat), _who_sees(field, seat), _owner(field, seat)
        if field.shape.sides:
            shown, unseen = (
                (f"new among {name}: {faces}", Brief(Line.STORY, owner, field.label, [faces]))
                for faces in (" ".join(str(each.amount) for each in events), f"{len(events)} unseen")
            )
            return _told(Event.CHANGE, *shown, seen, unseen)
        at = f" at {self.words.value(Sort.CELL + place, index)}" if field.shape.columns else ""
        now, initial = (self.words.held(field.shape.part, each) for each in (last.amount, field.initial))
        brief = Brief(Line.NOW, owner, field.label + at, [now], before=self.held.get((field, seat, index), [initial]))
        self.held[field, seat, index] = [now]
        return _told(Event.CHANGE, f"{name}{at}: now {now}", brief, seen)  # even that a secret changed may be one

    def _stored(self, place: int) -> Told:
        field, seat = self.layout.stores[place]
        now = self.words.entries(field, [int(each.amount) for each in self.prelude])
        before = self.held.get((field, seat), self.words.entries(field, field.initial_entries))
        self.held[field, seat] = now
        text, is_a_collection = what_changed(before, now), field.collection.form != Form.ONE
        if not is_a_collection:
            before, now = before or ["none"], now or ["none"]
            text = f"now {now[0]}"
        brief = Brief(Line.NOW, _owner(field, seat), field.label, now, before=before, is_a_collection=is_a_collection)
        return _told(Event.CHANGE, f"{name_of(field, seat)}: {text}", brief, _who_sees(field, seat))

    def _move(self, events: Sequence[Record]) -> Told:
        source, target, seen = _parts(int(events[0].detail), PLACE_BITS)
        start, end, piles = source + IN_THE_AIR, target + IN_THE_AIR, self.layout.piles
        names = [self.words.value(Sort.CARD, each.amount) for each in events]
        to = {IN_THE_AIR: "face up", IN_THE_BOX: "out of play"}.get(end) or f"to {name_of(*piles[end])}"
        way = f"from {name_of(*piles[start])} {to}" if start >= 0 else to
        owner, place = (_owner(*piles[end]), piles[end][0].label) if end >= 0 else ("", "the box")
        unnamed = brief = Brief(Line.CARDS, owner, place, unnamed=len(names))
        is_turned_up = seen == EVERYONE and start >= 0 and piles[start][0].shape.sight == Sight.HIDDEN
        if end == IN_THE_AIR or (is_turned_up and self.is_set_up):
            turned_up = f"drawn to {place}" if end >= 0 else "turned up"
            brief = Brief(Line.STORY, owner, turned_up, names)
        elif end < 0 or piles[end][0].shape.sight != Sight.HIDDEN or len(names) == 1:
            brief = Brief(Line.CARDS, owner, place, names)
        seen = _chiefly(seen, piles[end][1] if end >= 0 else None)
        told = _told(
            Event.MOVE, f"{way}: {with_counts(names)}", brief, seen, (f"{way}: {so_many_cards(len(names))}", unnamed)
        )
        return {**told, "cards": names}

    def _scores(self) -> str:
        by_seat = defaultdict(list)
        for each in (each for each in self.prelude if each.kind == Event.SCORE):
            by_seat[int(each.seat)].append(f"{each.amount:+}" if self.payout_unit else str(each.amount))
        told = [
            f"{ordinal(seat)} {score}" + (f" (tie-break {', '.join(tie_breaks)})" if tie_breaks else "")
            for seat, (score, *tie_breaks) in by_seat.items()
        ]
        return f"{self.payout_unit.capitalize() or 'Scores'}: {', '.join(told)}. " if told else ""

    def _end(self, event: Record) -> Told:
        because, winners = divmod(int(event.detail), 1 << MAX_PLAYERS)
        seats = [ordinal(seat) for seat in range(MAX_PLAYERS) if winners >> seat & 1]
        names = " and ".join(filter(None, (", ".join(seats[:-1]), *seats[-1:])))
        won = "player wins" if count_bits(winners) == 1 else "players win"
        won = "players share the win" if event.amount == Ending.SHARED else won
        reason = self._filled(text_of(because)).rstrip(".") or _REASONS.get(event.amount)
        why = f"The game ends because {reason}. " if reason else ""
        return {"event": "end", "text": why + self._scores() + (_ENDINGS.get(event.amount) or f"The {names} {won}.")}

    def _reveal(self, event: Record) -> Told:
        to = "" if event.detail == EVERYONE else f" to {player(lowest_bit(event.detail))}"
        shown, unseen = (
            (f"{name} is shown{to}", Brief(Line.STORY, "", f"shown{to}", [name]))
            for name in (self.words.value(Sort.CARD, event.amount), "a card")
        )
        return _told(Event.REVEAL, *shown, int(event.detail), unseen)

    def _single(self, event: Record) -> Told:
        match event.kind:
            case Event.TURN:
                self.is_set_up = True
                return {"event": "turn", "text": f"Turn {event.amount}: {player(event.seat)}"}
            case Event.CHOICE:
                return self._choice(event)
            case Event.SAYING:
                said = self._filled(text_of(int(event.amount)))
                return _told(Event.SAYING, said, Brief(Line.STORY, "", said.rstrip(".")))
            case Event.STORED:
                return self._stored(int(event.detail))
            case Event.ROLL:
                return _told(
                    Event.ROLL, f"a die shows {event.amount}", Brief(Line.STORY, "", "rolled", [str(event.amount)])
                )
            case Event.SHUFFLE:
                field, seat = self.layout.piles[event.detail]
                brief = Brief(Line.CARDS, _owner(field, seat), f"{field.label} is shuffled")
                return _told(Event.SHUFFLE, f"{name_of(field, seat)} is shuffled", brief)
            case Event.REVEAL:
                return self._reveal(event)
            case Event.OUT:
                return _told(
                    Event.OUT, f"{player(event.seat)} is out", Brief(Line.STORY, ordinal(event.seat), "is out")
                )
        return self._end(event)

    def _run_of(self, numbered: tuple[int, Record]) -> tuple[int, ...]:
        """Return a key that is equal for neighbouring events that are told together."""
        number, event = numbered
        if event.kind == Event.CHANGE and self.layout.numbers[event.detail >> INDEX_BITS].shape.sides:
            return event.kind, event.seat, event.detail >> INDEX_BITS
        return (event.kind, event.detail >> 2 * PLACE_BITS) if event.kind == Event.MOVE else (number,)

    def narrate(self, events: Any) -> Iterator[Told]:
        told = (event for event in events if event.kind not in _UNTOLD)
        for _, run in itertools.groupby(enumerate(told), self._run_of):
            first, *_ = together = [event for _, event in run]
            if first.kind == Event.ANSWER:
                self.asked.add(int(first.seat))
                continue
            if first.kind in _PRELUDES:
                self.prelude.append(first)
                continue
            if first.kind == Event.MOVE:  # a deal makes one line for each hand
                for way in dict.fromkeys(event.detail for event in together):
                    yield self._move([event for event in together if event.detail == way])
            else:
                yield self._change(together) if first.kind == Event.CHANGE else self._single(first)
            self.prelude = []


def narrate(layout: Layout, payout_unit: str, events: Any, rules: Rules) -> Iterator[Told]:
    return _Narrator(Wording(layout, rules), payout_unit).narrate(events)
