"""The options of King of Tokyo, and how they and the deck reach compiled code."""

import functools

import numpy as np

from playtest.simulator.errors import InputError
from playtest.simulator.jit import Record
from playtest.simulator.model.options import BySeat, Switch, Whole, Word, by_seat
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import EFFECTS, NUMBER_COLUMNS, Card, Effect
from playtest.simulator.tokyo.state import CARD, MAX_MARKET, NO_CARD, Action

UNLIMITED_BANK = 1 << 40

OPTIONS = (
    Whole("hearts", 10, "starting and maximum hearts", 1, 100),
    BySeat("start_energy", 0, "energy at the start", 0, 1000),
    BySeat("start_points", 0, "points at the start", 0, 999),
    BySeat("start_damage", 0, "hearts missing at the start, which can be healed", 0, 99),
    Whole("points_to_win", 20, "points that end the game", 1, 1000),
    Whole("dice", 6, "dice before card effects", 1, 12),
    Whole("rolls", 3, "rolls a turn, counting the first", 1, 10, readings=(4,)),
    Whole("enter_points", 1, "points for entering Tokyo", 0, 100, readings=(0,)),
    Whole("hold_points", 2, "points for starting a turn in Tokyo", 0, 100, readings=(0,)),
    Switch("cards", True, "whether there is a deck and a market"),
    Whole("market_size", 3, "cards face up", 1, MAX_MARKET),
    Whole("sweep_cost", 2, "energy to replace the market", 1, 100),
    Whole("energy_bank", "unlimited", "energy cubes in the box", 0, 100_000, readings=(50,)),
    Switch("bay", True, "whether Tokyo Bay is open while 5 or more monsters live", readings=(False,)),
    Word("enter", "always", "when a free place in Tokyo is taken", ("always", "on_smash"), readings=("on_smash",)),
    Switch("two_player_variant", False, "whether, with 2 players, Tokyo pays 1 energy and no points", readings=(True,)),
    Whole("max_turns", 1000, "turns after which a game is unfinished", 1, 100_000),
)


def check(rules: Rules) -> None:
    for option, limit in (("start_damage", "hearts"), ("start_points", "points_to_win")):
        if max(by_seat(rules[option], rules.players)) >= rules[limit]:
            raise InputError(f"{option} must stay below {limit}, which is {rules[limit]}.")
    needed, bank = sum(by_seat(rules["start_energy"], rules.players)), rules["energy_bank"]
    if bank != "unlimited" and needed > bank:
        raise InputError(f"start_energy needs {needed} cubes, but energy_bank holds {bank}: raise it, or give less.")


@functools.lru_cache(maxsize=32)
def card_records(deck: tuple[Card, ...]) -> np.ndarray:
    records = np.zeros(len(deck), CARD)
    records["kind"] = range(len(deck))
    for column in ("cost", "keep", *NUMBER_COLUMNS):
        records[column] = [getattr(card, column) for card in deck]
    for record, card in zip(records, deck, strict=True):
        record["effect_count"] = len(card.effects)
        for position, (name, amount) in enumerate(card.effects):
            record["effects"][position] = Effect[name.upper()]
            record["powers"][Effect[name.upper()]] = amount
    return np.repeat(records, [card.copies for card in deck])


def configure(state: Record, rules: Rules) -> None:
    record = state.visible.rules
    record.energy_bank = UNLIMITED_BANK
    rules.fill(record)
    record.two_player_variant = rules["two_player_variant"] and rules.players == 2
    record.stacking[:] = [spec.stacking for spec in EFFECTS.values()]
    cards = card_records(rules.deck)
    record.card_count = len(cards) if rules["cards"] else 0
    record["deck"][: len(cards)] = cards
    state.visible.market[:] = state.visible.top_card = NO_CARD
    state["stay_or_yield"]["action"] = Action.NOTHING, Action.YIELD
    state["stay_or_yield"]["card"] = NO_CARD
