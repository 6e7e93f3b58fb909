"""King of Tokyo's declaration."""

from functools import partial

from playtest.simulator.model.declaration import Decision, DeckFormat, Forking, Game, Lever, Telling
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo import deck, options, table_talk, turn, words
from playtest.simulator.tokyo.cards import CARDS, EFFECTS, card_text
from playtest.simulator.tokyo.position import load_position
from playtest.simulator.tokyo.rule_words import VOCABULARY
from playtest.simulator.tokyo.state import CHOICE, DIE, ROW, STATE, Ask, Ending, Event

_MEANINGS = {
    Ask.LEAVE: "stay in Tokyo or yield, after being wounded",
    Ask.MARKET: "stop, buy a card or sweep",
    Ask.DWELLER: "keep a 3 or reroll it",
    Ask.EXTRA_ROLL: "stop, or buy a reroll",
    Ask.PROBE: "pass, or reroll one of a rival's dice",
    Ask.CHANGE_DIE: "stop, or turn a die to another face",
    Ask.HEART_DIE: "what one heart die does",
    Ask.JETS: "stay in Tokyo or yield unhurt",
    Ask.WINGS: "take a hit or pay to avoid it",
    Ask.RAPID_HEALING: "how much healing to pay for",
    Ask.OPPORTUNIST: "pass, or buy a card just revealed",
    Ask.MIMIC: "which card to copy",
    Ask.METAMORPH: "stop, or sell a card",
}


def _cost(rules: Rules) -> float:
    return (rules.players / 2) ** 1.3 * (1 if rules["cards"] else 0.6)


GAME = Game(
    name="tokyo",
    title="King of Tokyo",
    credit="King of Tokyo is by Richard Garfield, published by IELLO.",
    player_counts=range(2, 7),
    default_players=4,
    options=options.OPTIONS,
    decisions=(
        Decision("reroll", DIE, "which dice to reroll", subset=True),
        *(Decision(ask.name.lower(), CHOICE, _MEANINGS[ask]) for ask in Ask if ask != Ask.REROLL),
    ),
    endings={ending: ending.name.lower() for ending in Ending},
    winnerless=("no_survivor", "unfinished"),
    length_unit="turns",
    state_type=STATE,
    row_type=ROW,
    configure=options.configure,
    set_up=turn.set_up,
    play_into=turn.play_into,
    narrate=words.narrate,
    snapshot=words.snapshot,
    describe_choices=words.describe_choices,
    check=options.check,
    load_position=load_position,
    position_seats="monsters",
    deck=DeckFormat(
        CARDS,
        deck.read_deck,
        deck.deck_rows,
        deck.edit_deck,
        card_text,
        {name: spec.text.format(n="N") for name, spec in EFFECTS.items()},
        VOCABULARY,
    ),
    levers=(
        Lever("start_points", partial(words.starting_sentence, "start_points", partial(words.counted, noun="point"))),
        Lever("start_energy", partial(words.starting_sentence, "start_energy", "{} energy".format), needs="cards"),
        Lever("start_damage", partial(words.starting_sentence, "start_damage", words.missing_hearts)),
    ),
    cost=_cost,
    real_choice="a choice beyond the dice (a card within reach, or whether to yield)",
    seconds_per_turn=45,
    forking=Forking(turn.redeal, left_out=("intervention", "visible.rules", "choices", "blows")),
    telling=Telling(Event.TURN, table_talk.standings, table_talk.prompt, table=table_talk.table),
)
