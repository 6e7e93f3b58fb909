"""Starting from a written position."""

from typing import Any

from playtest.simulator.errors import InputError
from playtest.simulator.files.text_files import TomlFile, check_keys
from playtest.simulator.jit import Record
from playtest.simulator.model.decks import find_card
from playtest.simulator.model.options import one_of, whole_number
from playtest.simulator.model.records import NOBODY
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import Effect, each_copy
from playtest.simulator.tokyo.kept_cards import amount_on, charge, keep_card, recount_powers
from playtest.simulator.tokyo.market import fill_market, gather_deck, take_from_deck
from playtest.simulator.tokyo.powers import bay_is_open
from playtest.simulator.tokyo.resources import move_to, occupant
from playtest.simulator.tokyo.rule_words import MAX_NUMBER
from playtest.simulator.tokyo.state import MAX_DICE, MAX_SCRIPTED_TURNS, Place
from playtest.simulator.tokyo.words import FACE_NAMES

_KEYS = ("active", "dice", "market", "monsters")
_COUNTS = ("points", "energy", "poison", "shrink")
_MONSTER_KEYS = ("hearts", "max_hearts", *_COUNTS, "place", "cards", "mimic", "charges")
_MOST = 10_000


def _listed(name: str, raw: Any, most: int) -> list[Any]:
    if not isinstance(raw, list) or len(raw) > most:
        raise InputError(f"{name} must be a list in square brackets, of at most {most}.")
    return raw


def _take_from_deck(state: Record, rules: Rules, name: Any) -> int:
    if not rules["cards"]:
        raise InputError("this position has cards, but the rules say cards = false.")
    wanted, cards, view = find_card(rules.deck, str(name)), each_copy(rules.deck), state.visible
    for card in state.deck[: view.deck_size]:
        if cards[card] is wanted:
            take_from_deck(state, card)
            return int(card)
    raise InputError(f"the deck has only {wanted.copies} of {wanted.name}.")


def _give_cards(state: Record, rules: Rules, seat: int, data: dict[str, Any]) -> None:
    for name in _listed("cards", data.get("cards", []), len(each_copy(rules.deck))):
        card = _take_from_deck(state, rules, name)
        if not state.visible.rules.deck[card].keep:
            raise InputError(f"{name} is a discard card, so no monster can keep it.")
        keep_card(state.visible, seat, card)


def _kept_named(state: Record, rules: Rules, name: Any, owner: int | None = None) -> Record:
    wanted, cards, view = find_card(rules.deck, str(name)), each_copy(rules.deck), state.visible
    for kept in view.kept[: view.kept_count]:
        if cards[kept.card] is wanted and owner in (None, kept.owner):
            return kept
    raise InputError(f"{wanted.name} is not among {'any' if owner is None else 'this'} monster's cards.")


def _adjust_cards(state: Record, rules: Rules, seat: int, data: dict[str, Any]) -> None:
    view, deck = state.visible, state.visible.rules.deck
    if data.get("mimic"):
        target = _kept_named(state, rules, data["mimic"])
        own = [kept for kept in view.kept[: view.kept_count] if kept.owner == seat]
        mimics = [kept for kept in own if deck[kept.card].powers[Effect.MIMIC]]
        if not mimics or deck[target.card].powers[Effect.MIMIC]:
            raise InputError("mimic needs Mimic among this monster's cards, and another kept card to copy.")
        mimics[0].copying = target.card
        charge(view, mimics[0], deck[target.card])
    if not isinstance(data.get("charges", {}), dict):
        raise InputError("charges must be a table such as { smoke_cloud = 2 }.")
    for name, raw in data.get("charges", {}).items():
        kept, charges = _kept_named(state, rules, name, seat), whole_number("charges", raw, 1, MAX_NUMBER)
        if amount_on(view, kept, Effect.BATTERY_MONSTER):
            view.bank += kept.charges - charges
        elif not amount_on(view, kept, Effect.SMOKE_CLOUD):
            raise InputError(f"{name} holds no charges.")
        kept.charges = charges
    recount_powers(view, seat)


def _set_monster(view: Record, seat: int, data: dict[str, Any]) -> None:
    monster = view.monsters[seat]
    view.bank += monster.energy
    for name in _COUNTS:
        monster[name] = whole_number(name, data.get(name, monster[name]), 0, _MOST)
    monster.hearts = whole_number("hearts", data.get("hearts", monster.hearts), 0, int(monster.max_hearts))
    if data.get("max_hearts", monster.max_hearts) != monster.max_hearts:
        raise InputError(f"max_hearts follows from the rules and cards, and is {monster.max_hearts}: leave it out.")
    place = Place[one_of("place", data.get("place", "outside"), ("outside", "city", "bay")).upper()]
    if monster.hearts == 0:
        if monster.cards or place != Place.OUTSIDE:
            raise InputError("a monster with 0 hearts is out, so it has no cards and no place in Tokyo.")
        view.alive &= ~(1 << seat)
        monster.energy = monster.poison = monster.shrink = 0
    if place != Place.OUTSIDE and occupant(view, place) != NOBODY:
        raise InputError(f"two monsters are in the {place.name.title()}, which holds one.")
    move_to(view, seat, place)
    view.bank -= monster.energy


def _load_monsters(state: Record, rules: Rules, file: TomlFile) -> None:
    with file.at("monsters"):
        monsters = _listed("monsters", file.data.get("monsters", []), rules.players)
    steps = (
        lambda seat, data: check_keys(data, "a monster", _MONSTER_KEYS),
        lambda seat, data: _give_cards(state, rules, seat, data),
        lambda seat, data: _adjust_cards(state, rules, seat, data),
        lambda seat, data: _set_monster(state.visible, seat, data),
    )
    for step in steps:
        for seat, data in enumerate(monsters):
            with file.at("monsters", occurrence=seat):
                step(seat, data)
    with file.at("monsters"):
        if occupant(state.visible, Place.BAY) != NOBODY and not bay_is_open(state.visible):
            raise InputError("a monster is in the Bay, which is open only while 5 or more live.")
        if state.visible.bank < 0:
            raise InputError("the monsters hold more energy than energy_bank has.")


def _load_dice(state: Record, raw: Any) -> None:
    turns = _listed("dice", raw, MAX_SCRIPTED_TURNS)
    for scripted, faces in zip(state.script, turns, strict=False):
        names = [one_of("a die", face, FACE_NAMES) for face in _listed("each turn's dice", faces, MAX_DICE - 1)]
        scripted.count = len(names)
        scripted.faces[: len(names)] = [FACE_NAMES.index(name) for name in names]
    state.scripted_turns = len(turns)


def load_position(state: Record, rules: Rules, file: TomlFile) -> None:
    view = state.visible
    file.check_keys(_KEYS)
    state.session.event_count = 0  # forget the market that set-up dealt
    gather_deck(state)
    _load_monsters(state, rules, file)
    with file.at("market"):
        for slot, name in enumerate(_listed("market", file.data.get("market", []), rules["market_size"])):
            view.market[slot] = _take_from_deck(state, rules, name)
    fill_market(state)
    with file.at("dice"):
        _load_dice(state, file.data.get("dice", []))
    with file.at("active"):
        view.active = state.regular_seat = whole_number("active", file.data.get("active", 0), 0, rules.players - 1)
        if view.monsters[view.active].hearts == 0:
            raise InputError("the active monster has 0 hearts: make a living one active.")
