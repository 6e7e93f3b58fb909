"""A game of King of Tokyo as a player would tell it."""

from collections.abc import Callable, Iterator
from typing import Any

from playtest.simulator.jit import Record
from playtest.simulator.model.declaration import is_staircase, ordinal
from playtest.simulator.model.options import by_seat
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import CARDS, EFFECTS, Card, each_copy
from playtest.simulator.tokyo.faces import showing
from playtest.simulator.tokyo.rule_words import rule_text
from playtest.simulator.tokyo.state import (
    FACES,
    MAX_MONSTERS,
    NO_CARD,
    OWN_RULES,
    Action,
    Ask,
    Cause,
    Ending,
    Event,
    Face,
    Place,
)

FACE_NAMES = ("1", "2", "3", "heart", "energy", "smash")
_PLURALS = {"smash": "smashes", "energy": "energy", "die": "dice", "damage": "damage"}
_PLACES = {Place.OUTSIDE: "outside Tokyo", Place.CITY: "to the City", Place.BAY: "to the Bay"}
_CAUSES = {
    Cause.DICE: "",
    Cause.ATTACK: "",
    Cause.FALLING: "",
    Cause.ENTERING: " for entering",
    Cause.HOLDING: " for holding Tokyo",
    Cause.CARD: " from a card",
    Cause.POISON: " from poison",
    Cause.FIRE: " from Fire Breathing",
}
_ENDINGS = {
    Ending.POINTS: "The {who} wins on points.",
    Ending.ELIMINATION: "The {who} is the last one standing, and wins.",
    Ending.NO_SURVIVOR: "Nobody survives, so nobody wins.",
    Ending.UNFINISHED: "The game is stopped, unfinished.",
}
_CARD_EVENTS = (Event.REVEAL, Event.BUY, Event.DISCARD, Event.COPY, Event.RULE, Event.START_CARD)
_ROLL_EVENTS = (Event.ROLL, Event.REROLL, Event.SCRIPTED_ROLL)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun if count == 1 else _PLURALS.get(noun, noun + 's')}"


def _faces(roll: int) -> list[str]:
    return [name for face, name in enumerate(FACE_NAMES) for _ in range(showing(roll, face))]


def _roll_text(roll: int) -> str:
    symbols = [face for face in (Face.SMASH, Face.HEART, Face.ENERGY) if showing(roll, face)]
    numbers = "-".join(name for name in _faces(roll) if name.isdigit())
    parts = [counted(showing(roll, face), FACE_NAMES[face]) for face in symbols]
    if numbers:
        parts.append(f"numbers {numbers}" if len(numbers) > 1 else f"number {numbers}")
    return ", ".join(parts) or "no dice"


def _effect_name(effect: int) -> str:
    name = list(EFFECTS)[effect]
    return next(card.name for card in CARDS if name in dict(card.effects))


def _because(cause: int, cards: list[Card]) -> str:
    if cause < 0:
        return _CAUSES[Cause(cause)]
    return f" ({_effect_name(cause) if cause < OWN_RULES else cards[cause - OWN_RULES].name})"


def _change(amount: int, noun: str) -> str:
    return f"{'gains' if amount > 0 else 'loses'} {counted(abs(amount), noun)}"


def _reroll_text(roll: int, thrown: int, kept: int) -> str:
    keeping = f"keeps {_roll_text(kept)}; " if kept else ""
    return f"{keeping}rerolls {counted(thrown.bit_count(), 'die')} and has {_roll_text(roll)}"


def _deed(kind: Event, amount: int, detail: int, cards: list[Card]) -> str:
    """Say what a monster does, without the subject."""
    deeds = {
        Event.ROLL: lambda: f"rolls {_roll_text(amount)}",
        Event.SCRIPTED_ROLL: lambda: f"rolls {_roll_text(amount)} (as written; {counted(detail, 'die')} due)",
        Event.CHANGE_DIE: lambda: (
            f"turns a die from {FACE_NAMES[amount // FACES]} to {FACE_NAMES[amount % FACES]}{_because(detail, cards)}"
        ),
        Event.POINTS: lambda: _change(amount, "point") + _because(detail, cards),
        Event.ENERGY: lambda: _change(amount, "energy") + _because(detail, cards),
        Event.SPEND: lambda: f"pays {amount} energy{_because(detail, cards)}",
        Event.HEAL: lambda: f"heals {amount}{_because(detail, cards)}",
        Event.ATTACK: lambda: f"attacks for {amount}",
        Event.DAMAGE: lambda: _change(-amount, "heart") + _because(detail, cards),
        Event.BLOCK: lambda: f"avoids {amount} damage{_because(detail, cards)}",
        Event.POISON: lambda: _change(amount, "poison token"),
        Event.SHRINK: lambda: _change(amount, "shrink token"),
        Event.YIELD: lambda: "yields unhurt (Jets)" if detail == Ask.JETS else "yields",
        Event.STAY: lambda: "stays in Tokyo",
        Event.ENTER: lambda: f"enters the {Place(amount).name.title()}",
        Event.MOVE: lambda: f"is moved {_PLACES[Place(amount)]}",
        Event.BUY: lambda: f"buys {cards[amount].name} for {detail}",
        Event.SWEEP: lambda: f"sweeps the market for {amount}",
        Event.DISCARD: lambda: f"discards {cards[amount].name}",
        Event.COPY: lambda: f"mimics {cards[amount].name}",
        Event.USE: lambda: f"uses a charge{_because(detail, cards)}",
        Event.EXTRA_TURN: lambda: f"earns an extra turn{_because(detail, cards)}",
        Event.RULE: lambda: f"uses {cards[amount].name} ({rule_text(cards[amount].rule)})",
        Event.START_CARD: lambda: f"starts with {cards[amount].name}",
        Event.REBORN: lambda: "starts again outside Tokyo (It Has a Child)",
        Event.ELIMINATED: lambda: "is eliminated",
    }
    return deeds[kind]()


def narrate(events: Any, rules: Rules) -> Iterator[dict[str, Any]]:
    cards, active, kept = each_copy(rules.deck), None, 0
    for event in events[(events.kind != Event.RESOLVE) & (events.kind != Event.CAMOUFLAGE)]:
        kind, seat, amount, detail = Event(event.kind), int(event.seat), int(event.amount), int(event.detail)
        who = f"{ordinal(seat)} monster"
        if kind == Event.KEEP:
            kept = amount
            continue
        if kind == Event.TURN:
            text, active = f"Turn {amount}: the {who}", seat
        elif kind == Event.END:
            text = _ENDINGS[Ending(amount)].format(who=who)
        elif kind == Event.REVEAL:
            text = f"{'The' if active is None else '  the'} market shows {cards[amount].name} at {cards[amount].cost}"
        elif kind == Event.REROLL:
            text = f"  {_reroll_text(amount, detail, kept)}"
        else:
            text = "  " + ("" if seat == active else f"the {who} ") + _deed(kind, amount, detail, cards)
        details: dict[str, Any] = {"amount": amount}
        if kind in _CARD_EVENTS:
            details = {"card": cards[amount].id}
        elif kind in _ROLL_EVENTS:
            details = {"dice": _faces(amount), **({"kept": _faces(kept)} if kind == Event.REROLL else {})}
        yield {"event": kind.name.lower(), "seat": seat if seat >= 0 else None, "text": text, **details}


def _choice_text(choice: Record, view: Record, cards: list[Card]) -> str:
    action = Action(choice.action)
    words = [action.name.lower().replace("_", " ")]
    words += [f"{FACE_NAMES[view.dice[choice.slot]]} to {FACE_NAMES[choice.face]}"] if action == Action.SET_DIE else []
    words += [cards[choice.card].name] if choice.card != NO_CARD else []
    words += [f"({ordinal(choice.seat)} monster)"] if choice.seat >= 0 else []
    return " ".join([*words, f"for {abs(choice.cost)}"] if choice.cost else words)


def describe_choices(state: Record, rules: Rules, decision: int, count: int) -> list[str]:
    if decision == Ask.REROLL:
        dice = enumerate(state.visible.dice[:count])
        return [f"{FACE_NAMES[face]} (add {1 << die} to reroll it)" for die, face in dice]
    if decision in (Ask.LEAVE, Ask.JETS):
        return ["stay", "yield"]
    return [_choice_text(choice, state.visible, each_copy(rules.deck)) for choice in state.choices[:count]]


def _monster(view: Record, seat: int, cards: list[Card]) -> dict[str, Any]:
    monster = view.monsters[seat]
    kept = [each for each in view.kept[: view.kept_count] if each.owner == seat]
    copies = [cards[each.copying].id for each in kept if each.copying != NO_CARD]
    return {
        **{name: int(monster[name]) for name in ("hearts", "max_hearts", "points", "energy", "poison", "shrink")},
        "place": Place(monster.place).name.lower(),
        "cards": [cards[each.card].id for each in kept],
        "mimic": copies[0] if copies else None,
        "charges": {cards[each.card].id: int(each.charges) for each in kept if each.charges},
    }


def snapshot(state: Record, rules: Rules) -> dict[str, Any]:
    view, cards = state.visible, each_copy(rules.deck)
    return {
        "active": int(view.active),
        "monsters": [_monster(view, seat, cards) for seat in range(rules.players)],
        "market": [cards[card].id for card in view.market[: rules["market_size"]] if card != NO_CARD],
    }


def starting_sentence(option: str, amount_text: Callable[[int], str], rules: Rules) -> str:
    """Word a rule for what monsters start with. It holds for any number of monsters: a list's last entry repeats."""
    amounts = by_seat(rules[option], MAX_MONSTERS)
    if len(set(amounts)) == 1:
        return f"Every monster starts with {amount_text(amounts[0])}."
    if amounts[0] == 0 and len(set(amounts[1:])) == 1:
        return f"Every monster but the first starts with {amount_text(amounts[1])}."
    if is_staircase(amounts):
        return f"Each monster starts with {amount_text(amounts[1])} for every monster that plays before it."
    *special, usual = rules[option]
    given = [(f"the {ordinal(seat)}", amount) for seat, amount in enumerate(special) if amount]
    if usual:
        given.append((f"the {ordinal(len(special))} and any later", usual))
    later = "".join(f", {who} with {amount_text(amount)}" for who, amount in given[1:])
    return f"{given[0][0].capitalize()} monster starts with {amount_text(given[0][1])}{later}."


def missing_hearts(count: int) -> str:
    return f"{counted(count, 'heart')} missing" if count else "all its hearts"
