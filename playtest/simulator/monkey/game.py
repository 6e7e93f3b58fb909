"""Versatile Monkey's declaration."""

from playtest.simulator.model.declaration import Decision, Forking, Game, Lever, Telling
from playtest.simulator.monkey import options, pile, play, words
from playtest.simulator.monkey.position import load_position
from playtest.simulator.monkey.state import MOVE, ROW, STATE, Ending, Event

GAME = Game(
    name="monkey",
    title="Versatile Monkey",
    credit="Versatile Monkey is by Neil French, Lily Zhang and Nina Jiang.",
    player_counts=range(2, 9),
    default_players=2,
    options=options.OPTIONS,
    decisions=(Decision("move", MOVE, "lead, answer or pass"),),
    endings={ending: ending.name.lower() for ending in Ending},
    winnerless=("blocked", "unfinished"),
    length_unit="rounds",
    state_type=STATE,
    row_type=ROW,
    configure=options.configure,
    set_up=play.set_up,
    play_into=play.play_into,
    narrate=words.narrate,
    snapshot=words.snapshot,
    describe_choices=words.describe_choices,
    check=options.check,
    resolve=options.resolve,
    load_position=load_position,
    position_seats="hands",
    levers=(Lever("extra_tiles", words.dealing_sentence, also=("hand", "first_hand"), tidy=options.plainest_deal),),
    cost=lambda rules: (rules.players / 2) ** 1.2,
    seconds_per_turn=6,
    printed_minutes=(5, 10),
    forking=Forking(
        pile.redeal,
        left_out=("intervention", "hunch", "visible.rules", "moves"),
        counted={"visible.history": "visible.plays"},
    ),
    telling=Telling(Event.ROUND, words.standings, words.prompt, has_secrets=True),
)
