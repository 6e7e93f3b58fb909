"""The masters of the shelf's games, and of the two built-in games as they are written on the kit.

python benchmarks/shelf.py [a game of the shelf ...] [kit_monkey] [kit_tokyo]

To meet a built-in bot, a kit game seats a Python bot that copies its view into a built-in game, and asks there.
"""

import functools
import sys
import warnings

import numpy as np
from any_game import path_of, rules_of, show, trained, wins
from common import own_cache, run_summary

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Behaviour, Player
from playtest.simulator.engine.session import begin
from playtest.simulator.jit import Entry, compiled
from playtest.simulator.jit.native import address_of, call
from playtest.simulator.model.registry import shelf
from playtest.simulator.model.rule_files import load_rules
from playtest.simulator.monkey import play as monkey
from playtest.simulator.monkey.game import GAME as MONKEY_GAME
from playtest.simulator.monkey.state import MONKEY, Form
from playtest.simulator.tokyo.faces import turn_die
from playtest.simulator.tokyo.state import Place
from playtest.strategies.loading.recipes import load_player
from playtest.tabletop import PASS, word

FORMS = {word(form.name.lower()): form for form in Form}
PARTS_OF_A_PLAY = 6
DEALS = 2000


class Bridge:
    """This holds a built-in game for two, in which one strategy has both seats."""

    def __init__(self, game, strategy, **options):
        rules = load_rules(game, players=2, **options)
        self.engine = Engine(Job(rules, (load_player(rules.game, strategy),) * 2, seed=1))
        self.state, self.view, self.games = self.engine.state, self.engine.state.visible, 0

    def new_game(self):
        self.games += 1
        begin(self.state.session, self.games)

    def ask(self, decision, choices, count):
        bot = self.state.session.bots[0]
        words = address_of(self.view), address_of(choices), count, address_of(bot)
        return call(int(bot.entries[decision]), words)

    def as_player(self, name):
        def choose(view, choices, bot):
            if not bot.memory[0]:
                bot.memory[0] = 1
                self.new_game()
            return self.choose(view, choices)

        return Player(name, (Behaviour(choose, ()),), {}, has_users_code=True)


@compiled
def _advance_monkey(state, step):
    if step == 0:
        monkey.set_up(state)
    elif step == 1:
        monkey.make_move(state, state.moves[0])
    return monkey.list_moves(state) if step == 2 else 0


class MonkeyBridge(Bridge):
    ADVANCE = Entry(_advance_monkey, MONKEY_GAME.state_type, int)

    def __init__(self, strategy):
        super().__init__("monkey", strategy)

    def new_game(self):
        super().new_game()
        self.ADVANCE(self.engine.memory, 0)
        self.heard = 0

    @staticmethod
    def _as_built_in(parts):
        """Return a kit play's tiles by kind, its form, its rank and its span."""
        uses = np.zeros(MONKEY + 1, "i1")
        if parts[0] == PASS:
            return uses, Form.PASS, 0, 0
        shape, rank, span, size, *wilds = parts[:PARTS_OF_A_PLAY]
        uses[rank : rank + span] = size // span
        for wild in filter(None, wilds):
            uses[wild] -= 1
            uses[MONKEY] += 1
        return uses, FORMS[shape], rank, span

    def _catch_up(self, history):
        while self.heard < history.count:
            first = history.answers[self.heard]
            count = 1 if first.answer == PASS else PARTS_OF_A_PLAY
            uses, *shape = self._as_built_in([history.answers[self.heard + at].answer for at in range(count)])
            self.state.moves[0] = (uses, *shape, uses.sum(), uses[MONKEY])
            self.view.seat = first.seat
            self.ADVANCE(self.engine.memory, 1)
            self.heard += count

    def choose(self, view, choices):
        self._catch_up(view.history)
        hand = view.hand[view.seat]
        self.view.seat = view.seat
        self.state.hands[view.seat].tiles = np.bincount(
            [view.cards[row].rank for row in hand.cards[: hand.seen]], minlength=MONKEY + 1
        )
        count = self.ADVANCE(self.engine.memory, 2)
        assert count == len(choices), "the two games offer different moves"
        move = self.state.moves[self.ask(0, self.state.moves, count)]
        for position in range(count):
            uses, *shape = self._as_built_in(view.parts[position].tolist())
            if shape == [move.form, move.rank, move.span] and np.array_equal(uses, move.uses):
                return position
        raise AssertionError("the kit's game does not offer the built-in bot's move")


class TokyoBridge(Bridge):
    def __init__(self, strategy):
        super().__init__("tokyo", strategy, cards=False)
        self.decisions = [each.name for each in self.engine.game.decisions]
        self.engine.game.set_up(self.state)
        self.to_reroll = []

    def _copy(self, view):
        own = self.view
        own.seat, own.active, own.turn, own.alive = view.seat, view.mover, view.turn, 0b11
        own.in_tokyo = 0 if view.tokyo == PASS else 1 << view.tokyo
        own.dice_count, own.rerolls_left = 6, view.rerolls
        for die, face in enumerate(view.dice):
            turn_die(own, die, face - 1)
        for seat in range(2):
            monster = own.monsters[seat]
            monster.hearts, monster.points = view.hearts[seat], view.points[seat]
            monster.place = Place.CITY if view.tokyo == seat else Place.OUTSIDE

    def choose(self, view, choices):
        if view.question == word("yield"):
            self._copy(view)
            stay_or_go = np.zeros(2, self.engine.game.decisions[self.decisions.index("leave")].choice_type)
            return 1 - self.ask(self.decisions.index("leave"), stay_or_go, 2)
        if len(choices) == 7:  # no die has been picked yet
            self._copy(view)
            dice = self.view.dice[:6].astype(self.engine.game.decisions[0].choice_type)
            mask = self.ask(self.decisions.index("reroll"), dice, 6)
            self.to_reroll = [face for die, face in enumerate(view.dice) if mask >> die & 1]
        return list(choices).index(self.to_reroll.pop() if self.to_reroll else PASS)


def built_in_on_the_kit(name, known, rival, bridge):
    rules, master = rules_of(name), trained(name)
    table = run_summary(f"'{path_of(name)}' first-player -p 2 -s master -n 40k --seed 9", "study")["table"]
    found = "{estimate:.3f} ({low:.3f} to {high:.3f})".format(**table[0])
    show(name, f"the first seat wins {found}, against {known} in the built-in game")
    share = wins(rules, master, bridge(rival).as_player(rival), DEALS, threads=1)
    show(name, f"against the built-in {rival} it wins {share}")


PARTS = {
    **{name: functools.partial(trained, name) for name in shelf()},
    "kit_monkey": functools.partial(built_in_on_the_kit, "kit_monkey", 0.579, "master", MonkeyBridge),
    # Tokyo's own master cannot be asked from outside a game, and the solver is at least as strong.
    "kit_tokyo": functools.partial(built_in_on_the_kit, "kit_tokyo", 0.543, "perfect", TokyoBridge),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with own_cache():
        for part in sys.argv[1:] or PARTS:
            PARTS[part]()
