"""Dealing a game that fits everything one player has seen. All luck comes from the bot's own stream."""

from playtest.simulator.engine.streams import random_below, random_fraction, random_word
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import clear, copy_counts, copy_record, count_bits
from playtest.simulator.model.records import NOBODY, UNDER_WAY
from playtest.simulator.monkey.pile import shuffle_pile, stack, take_tile
from playtest.simulator.monkey.state import BOMB, KINDS, MAX_TILES, Form, Passing
from playtest.strategies.monkey.hands import unseen

_PLAYS_REMEMBERED = 8
_REDRAWS = 6


@compiled
def read_passes(view: Record, doubts: Record) -> None:
    """Who passes on a single seldom holds the next rank. Note, for each kind, the tiles drawn since such a pass."""
    for seat in range(view.rules.players):
        rival, drawn = doubts.rivals[seat], 0
        for kind in range(KINDS):
            rival.drawn_since[kind] = MAX_TILES
        for back in range(1, min(view.plays, _PLAYS_REMEMBERED) + 1):
            play = view.history[(view.plays - back) & (MAX_TILES - 1)]
            ended_round = count_bits(play.passed) == view.rules.players - 1
            drawn += view.rules.draw * ended_round
            if play.passed >> seat & 1 and play.move.form == Form.SINGLE:
                if play.move.rank < view.rules.ranks:
                    rival.drawn_since[play.move.rank + 1] = min(rival.drawn_since[play.move.rank + 1], drawn)
                if view.rules.passing == Passing.FORCED:
                    rival.drawn_since[BOMB] = min(rival.drawn_since[BOMB], drawn)


@inlined
def _deal_rival(game: Record, seat: int, tiles: int, rival: Record, trust: float, bot: Record) -> None:
    """Its first tiles are those that it drew last, which its passes say nothing about."""
    view = game.visible
    for held in range(tiles):
        top = view.pile_size - 1
        for _ in range(_REDRAWS):
            if held < rival.drawn_since[game.pile[top]] or random_fraction(bot) >= trust:
                break
            other = random_below(bot, view.pile_size)
            game.pile[top], game.pile[other] = game.pile[other], game.pile[top]
        take_tile(game, seat)


@compiled
def guess_game(game: Record, view: Record, doubts: Record, bot: Record) -> None:
    guess = game.visible
    guess.seat, guess.table_seat, guess.passed = view.seat, view.table_seat, view.passed
    guess.turns, guess.plays, guess.pile_size = view.turns, 1, 0
    game.ending, game.winner = UNDER_WAY, NOBODY
    copy_counts(guess.played, view.played)
    copy_record(guess.table, view.table)
    for kind in range(KINDS):
        stack(game, kind, unseen(view, kind))
    game.deal.counter = random_word(bot)
    shuffle_pile(game)
    trust = 1.0 if view.rules.passing == Passing.FORCED else bot.weights.trust
    for seat in range(view.rules.players):
        clear(game.hands[seat])
        guess.hand_sizes[seat] = 0
        if seat != view.seat:
            _deal_rival(game, seat, view.hand_sizes[seat], doubts.rivals[seat], trust, bot)
    copy_counts(game.hands[view.seat].tiles, view.hand)
    guess.hand_sizes[view.seat] = view.hand_sizes[view.seat]
