"""Tiles, plays and events in words."""

import itertools
from collections.abc import Iterator
from typing import Any

from playtest.simulator.jit import Record
from playtest.simulator.model.declaration import Prompt, ordinal
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.options import opening_hands
from playtest.simulator.monkey.play import PLAY_CODE_BASE
from playtest.simulator.monkey.state import BOMB, MONKEY, Ending, Event, Form


def tile_name(kind: int) -> str:
    return {BOMB: "B", MONKEY: "M"}.get(int(kind), str(kind))


def tile_names(counts: Any) -> list[str]:
    return [tile_name(kind) for kind, count in enumerate(counts) for _ in range(count)]


def form_name(form: int) -> str:
    return Form(form).name.lower() if form < Form.NEW else f"new shape {form - Form.NEW + 1}"


def declared(rules: Rules, form: int, rank: int, span: int, tiles: int) -> list[str]:
    """List the tiles that a play stands for."""
    counts = rules["new_shapes"][form - Form.NEW] if form >= Form.NEW else (tiles // span,) * span
    return [tile_name(rank + offset) for offset, count in enumerate(counts) for _ in range(count)]


def _play_text(form: int, used: list[str], meant: list[str]) -> str:
    return f"{' '.join(used)} ({form_name(form)}{'' if used == meant else ' ' + ' '.join(meant)})"


def move_text(rules: Rules, move: Record) -> str:
    if move.form == Form.PASS:
        return "pass"
    meant = declared(rules, int(move.form), int(move.rank), int(move.span), int(move.tiles))
    return _play_text(int(move.form), tile_names(move.uses), meant)


def describe_choices(state: Record, rules: Rules, decision: int, count: int) -> list[str]:
    return [move_text(rules, move) for move in state.moves[:count]]


def snapshot(state: Record, rules: Rules) -> dict[str, Any]:
    view = state.visible
    return {
        "active": int(view.seat),
        "hands": [tile_names(hand.tiles) for hand in state.hands[: rules.players]],
        "table": None if view.table.form == Form.PASS else move_text(rules, view.table),
        "pile": [tile_name(kind) for kind in state.pile[: view.pile_size][::-1]],
        "played": tile_names(view.played),
    }


def _tiles(count: int) -> str:
    return f"{count} tile" if count == 1 else f"{count} tiles"


def standings(state: Record, rules: Rules, seat: int | None) -> list[str]:
    hands = [tile_names(hand.tiles) for hand in state.hands[: rules.players]]
    return [
        f"{_tiles(len(hand))}: {' '.join(hand)}" if hand and seat in (None, holder) else _tiles(len(hand))
        for holder, hand in enumerate(hands)
    ]


def _move_for_people(rules: Rules, move: Record) -> str:
    """Put a move into words. The shape comes first, so that a tile is not taken for the choice's number."""
    if move.form == Form.PASS:
        return "pass"
    meant, used = (
        declared(rules, int(move.form), int(move.rank), int(move.span), int(move.tiles)),
        tile_names(move.uses),
    )
    text = f"{form_name(int(move.form))} {' '.join(meant)}"
    return text if used == meant else f"{text} using {' '.join(used)}"


def prompt(state: Record, rules: Rules, decision: int, count: int) -> Prompt:
    view, question = state.visible, "What do you lead?"
    if view.table.form != Form.PASS:
        question = f"How do you answer the {ordinal(view.table_seat)} player's {_move_for_people(rules, view.table)}?"
    played = " ".join(tile_names(view.played)) or "nothing"
    scene = [f"The pile has {_tiles(view.pile_size)}. Played so far: {played}. B is a bomb, and M a monkey."]
    return Prompt(question, [_move_for_people(rules, move) for move in state.moves[:count]], scene)


def _play_event(event: Record, rules: Rules, tiles: list[str]) -> dict[str, Any]:
    rest, span = divmod(int(event.amount), PLAY_CODE_BASE)
    form, rank = divmod(rest, PLAY_CODE_BASE)
    meant = declared(rules, form, rank, span, int(event.detail))
    verb = "leads" if event.kind == Event.LEAD else "answers with"
    text = f"  the {ordinal(event.seat)} player {verb} {_play_text(form, tiles, meant)}"
    return {"text": text, "tiles": tiles, "shape": form_name(form), "declared": meant}


def _text(event: Record) -> str:
    who = f"{ordinal(event.seat)} player"
    if event.kind == Event.END:
        return {
            Ending.WENT_OUT: f"The {who} goes out and scores {event.detail}.",
            Ending.BLOCKED: "Nobody can lead: the game is blocked.",
            Ending.UNFINISHED: "The game is stopped, unfinished.",
        }[Ending(event.amount)]
    return {
        Event.ROUND: f"Round {event.amount}",
        Event.PASS: f"  the {who} passes",
        Event.NO_LEAD: f"  the {who} has no legal lead and passes it on",
        Event.RESHUFFLE: f"  the played tiles become a new pile of {event.amount}",
    }[Event(event.kind)]


def narrate(events: Any, rules: Rules) -> Iterator[dict[str, Any]]:
    tiles: list[str] = []
    for event in events:
        if event.kind == Event.LAY:  # these list the tiles of the hand or play that follows
            tiles += [tile_name(event.amount)] * int(event.detail)
            continue
        if event.kind == Event.DEAL:
            holds = f"The {ordinal(event.seat)} player holds"
            details = {
                "text": f"{holds} {' '.join(tiles)}",
                "tiles": tiles,
                "to_others": f"{holds} {_tiles(len(tiles))}",
            }
        elif event.kind == Event.DRAW:
            draws = f"  the {ordinal(event.seat)} player draws"
            details = {"text": f"{draws} {tile_name(event.amount)}", "to_others": f"{draws} a tile"}
        elif event.kind in (Event.LEAD, Event.ANSWER):
            details = _play_event(event, rules, tiles)
        else:
            details = {"text": _text(event)}
        yield {"event": Event(event.kind).name.lower(), "seat": int(event.seat) if event.seat >= 0 else None, **details}
        tiles = []


def dealing_sentence(rules: Rules) -> str:
    first, *others = opening_hands(rules)
    deal, usual = f"Deal {_tiles(first)}", others[-1]
    if set(others) == {first}:
        return f"{deal} to every player."
    special = len(others) - len(list(itertools.takewhile(lambda tiles: tiles == usual, reversed(others))))
    later = [f"{tiles} to the {ordinal(seat)}" for seat, tiles in enumerate(others[:special], start=1)]
    return f"{', '.join([f'{deal} to the first player', *later])} and {usual} to every other player."
