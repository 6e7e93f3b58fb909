"""The options of King of Tokyo, and how they and the deck reach compiled code."""

from playtest.simulator.errors import InputError
from playtest.simulator.jit import Record
from playtest.simulator.model.options import BySeat, Switch, Whole, Word, by_seat
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.card_rules import NO_RULE
from playtest.simulator.tokyo.cards import EFFECTS
from playtest.simulator.tokyo.records import EFFECTS_AT, deck_records
from playtest.simulator.tokyo.rule_checks import check_rule
from playtest.simulator.tokyo.start_cards import CardsBySeat, start_cards
from playtest.simulator.tokyo.state import MAX_MARKET, NO_CARD, Action

UNLIMITED_BANK = 1 << 40

OPTIONS = (
    Whole("hearts", 10, "starting and maximum hearts", 1, 100),
    BySeat("start_energy", 0, "energy at the start", 0, 1000),
    BySeat("start_points", 0, "points at the start", 0, 999),
    BySeat("start_damage", 0, "hearts missing at the start, which can be healed", 0, 99),
    CardsBySeat("start_cards", (), "cards given free at the start, to the first monster or by seat"),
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
    for card in rules.deck:  # here, since `--set` changes one of a rule's cells at a time
        if card.rule != NO_RULE:
            check_rule(card.rule, card.name, card.keep)
    start_cards(rules)


def configure(state: Record, rules: Rules) -> None:
    record = state.visible.rules
    record.energy_bank = UNLIMITED_BANK
    rules.fill(record)
    record.two_player_variant = rules["two_player_variant"] and rules.players == 2
    record.stacking[:] = [spec.stacking for spec in EFFECTS.values()]
    record.effects_at[:] = EFFECTS_AT
    (cards, card_rules), given = deck_records(rules.deck), start_cards(rules)
    record.card_count = len(cards) if rules["cards"] else 0
    record["deck"][: len(cards)], record["card_rules"][: len(card_rules)] = cards, card_rules
    record.start_card_count, record["given"][: len(given)] = len(given), given
    state.visible.market[:] = state.visible.top_card = NO_CARD
    state["stay_or_yield"]["action"] = Action.NOTHING, Action.YIELD
    state["stay_or_yield"]["card"] = NO_CARD
