"""Exact values and best replies for three small games of bluff, and a way to read a real player's policy.

The game trees here share no code with the kit's games, so each checks the other. Values are in chips a game.
"""

import dataclasses
import functools
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from support import ROOT

from playtest.simulator.engine.engine import Engine
from playtest.simulator.errors import PlaytestError
from playtest.simulator.jit import record_type
from playtest.simulator.jit.callbacks import PythonEntry


class Deal(NamedTuple):
    hands: tuple[int, int]
    """Each seat has a card's rank, from 1 to 3, or a die's face."""
    board: int | None = None


class InformationState(NamedTuple):
    """This is all that the seat to move knows."""

    own: int
    board: int | None
    """It is None until the card is turned up, and in a game without one."""
    answers: tuple[str | int, ...]
    """These are both seats' answers so far, as `Tree.options` names them."""


Policy = Callable[[InformationState], Sequence[float]]
"""A policy plays both seats. It gives a chance to each of `Tree.options(state.answers)`, in that order."""


class Tree:
    """A tree is a zero-sum game for two, in which every answer is public."""

    path: str
    """This file has the same game on the kit."""
    deals: tuple[Deal, ...]
    """These are equally likely, so some may repeat."""
    quiet_line: tuple[str | int, ...]
    """In this whole game both seats are asked, and any board card is turned up."""

    def options(self, answers):
        """List the next answers in the order in which the kit's game offers them. A finished game has none."""
        raise NotImplementedError

    def payoff(self, deal, answers):
        """Return what the first seat wins in a finished game."""
        raise NotImplementedError

    def mover(self, answers):
        return len(answers) % 2

    def shows_board(self, answers):
        return False

    def information(self, deal, answers):
        board = deal.board if self.shows_board(answers) else None
        return InformationState(deal.hands[self.mover(answers)], board, answers)

    def seen_in_kit(self, state):
        """Return the asked seat's own card or die, and the board card, from the state of the kit's game."""
        raise NotImplementedError


def _sign(number):
    return (number > 0) - (number < 0)


def _rank_in_pile(state, position):
    """Return the rank of the only card in one of the kit's piles, or None. Piles are in the order of the State."""
    pile = state["piles"][position]
    if not pile["count"]:
        return None
    return int(state["visible"]["cards"][state["cards"][pile["cards"][0]]["kind"]]["rank"])


_FIRST_HAND, _BOARD = 1, 3  # positions of piles


class Kuhn(Tree):
    path = str(ROOT / "examples" / "tabletop" / "kuhn.py")
    deals = tuple(Deal(hands) for hands in itertools.permutations((1, 2, 3), 2))
    quiet_line = ("check", "check")

    def options(self, answers):
        if answers in ((), ("check",)):
            return ("bet", "check")  # the kit offers yes before no
        return ("call", "fold") if answers[-1] == "bet" else ()

    def payoff(self, deal, answers):
        if answers[-1] == "fold":
            return -1 if self.mover(answers[:-1]) == 0 else 1
        return (2 if "bet" in answers else 1) * _sign(deal.hands[0] - deal.hands[1])

    def seen_in_kit(self, state):
        return _rank_in_pile(state, _FIRST_HAND + state["visible"]["seat"]), None


@functools.cache
def _rounds(answers):
    """Split Leduc's answers into rounds. The last is the one under way, so a showdown leaves an empty third."""
    rounds = [()]
    for answer in answers:
        rounds[-1] += (answer,)
        if answer == "call" or rounds[-1] == ("check", "check"):
            rounds.append(())
    return rounds


class Leduc(Tree):
    path = str(ROOT / "benchmarks" / "games" / "leduc.py")
    deals = tuple(Deal((one, two), board) for one, two, board in itertools.permutations((1, 1, 2, 2, 3, 3), 3))
    quiet_line = ("check",) * 4

    def options(self, answers):
        rounds = _rounds(answers)
        if len(rounds) == 3 or "fold" in answers:
            return ()
        if "raise" in rounds[-1]:
            return ("fold", "call")
        return ("fold", "call", "raise") if "bet" in rounds[-1] else ("check", "bet")

    def payoff(self, deal, answers):
        matched = 1  # the ante, and each bet that the other seat has called or raised
        for size, betting in zip((2, 4), _rounds(answers), strict=False):
            matched += size * (betting.count("call") + betting.count("raise"))
        if answers[-1] == "fold":
            return -matched if self.mover(answers[:-1]) == 0 else matched
        first, second = ((rank == deal.board, rank) for rank in deal.hands)
        return matched * ((first > second) - (first < second))

    def mover(self, answers):
        return len(_rounds(answers)[-1]) % 2

    def shows_board(self, answers):
        return len(_rounds(answers)) > 1

    def seen_in_kit(self, state):
        return _rank_in_pile(state, _FIRST_HAND + state["visible"]["seat"]), _rank_in_pile(state, _BOARD)


class LiarsDice(Tree):
    """Bids 1 to 6 claim one die of that face, and 7 to 12 claim two. Sixes are wild. "liar" challenges the last bid."""

    path = str(ROOT / "benchmarks" / "games" / "liar.py")
    deals = tuple(Deal(hands) for hands in itertools.product(range(1, 7), repeat=2))
    quiet_line = (1, "liar")

    def options(self, answers):
        if not answers:
            return tuple(range(1, 13))
        return () if answers[-1] == "liar" else (*range(answers[-1] + 1, 13), "liar")

    def payoff(self, deal, answers):
        bid = answers[-2]
        claimed, face = (1, bid) if bid <= 6 else (2, bid - 6)
        is_true = sum(die in (face, 6) for die in deal.hands) >= claimed
        first_seat_bid = self.mover(answers[:-2]) == 0
        return 1 if is_true == first_seat_bid else -1

    def seen_in_kit(self, state):
        return state["secret"]["cup"][state["visible"]["seat"]].item(), None


TREES = {"kuhn": Kuhn(), "leduc": Leduc(), "liar": LiarsDice()}


def _histories(tree, answers=()):
    """Yield every list of answers after which a seat is to move."""
    if options := tree.options(answers):
        yield answers
        for option in options:
            yield from _histories(tree, (*answers, option))


def information_states(name):
    tree = TREES[name]
    return {tree.information(deal, answers) for answers in _histories(tree) for deal in set(tree.deals)}


def uniform(name):
    """Return the policy that gives every option the same chance."""

    def policy(state):
        count = len(TREES[name].options(state.answers))
        return [1 / count] * count

    return policy


def _expected(tree, policy, replier, answers, reach):
    """Return the first seat's winnings from here on, summed over the deals, each weighted by its `reach`.

    A deal's reach is the chance that luck and the policy lead here. The seat `replier`, if there is one, ignores the
    policy, and takes its best option in each of its information states.
    """
    options = tree.options(answers)
    if not options:
        return sum(weight * tree.payoff(deal, answers) for deal, weight in reach.items())
    alike = defaultdict(dict)
    for deal, weight in reach.items():
        alike[tree.information(deal, answers)][deal] = weight
    if tree.mover(answers) == replier:
        best = max if replier == 0 else min
        return sum(
            best(_expected(tree, policy, replier, (*answers, option), deals) for option in options)
            for deals in alike.values()
        )
    onward = {option: {} for option in options}
    for state, deals in alike.items():
        for option, chance in zip(options, policy(state), strict=True):
            if chance:
                onward[option].update({deal: weight * chance for deal, weight in deals.items()})
    return sum(_expected(tree, policy, replier, (*answers, option), deals) for option, deals in onward.items() if deals)


def value(name, policy, replier=None):
    """Return the first seat's average winnings when both seats follow the policy, or one makes its best reply."""
    tree = TREES[name]
    chances = {deal: count / len(tree.deals) for deal, count in Counter(tree.deals).items()}
    return _expected(tree, functools.cache(policy), replier, (), chances)


def gains(name, policy):
    """Return what a best reply gains over the policy in each seat. The sum is NashConv, which is 0 at equilibrium."""
    own = value(name, policy)
    return value(name, policy, replier=0) - own, own - value(name, policy, replier=1)


_NO_NOTES = record_type(unused="i8")
_MOST_GAMES_SEARCHED = 100_000


class _ScriptedTable:
    """It plays whole games through one engine. The bots are asked as usual, but a line's answers replace theirs."""

    def __init__(self, tree, job):
        self._tree = tree
        self._line, self._given, self._on_asked = (), 0, None
        self._watcher = PythonEntry(self._watch, job.rules.game.state_type, _NO_NOTES, int, int, int)
        self.engine = Engine(dataclasses.replace(job, watcher=self._watcher, fixed_seats=True))
        self._state, self._rows = self.engine.memory[0], self.engine.new_rows(1)

    def _watch(self, state, notes, decision, answer, count):
        answers = self._line[: self._given]
        options, seat = self._tree.options(answers), self._state["visible"]["seat"]
        assert (seat, count) == (self._tree.mover(answers), len(options)), f"the games differ after {answers}"
        self._on_asked(InformationState(*self._tree.seen_in_kit(self._state), answers))
        self._given += 1
        return options.index(self._line[len(answers)])

    def play(self, game_number, line, on_asked):
        """Play a line, calling `on_asked(information state)` just after each bot has answered."""
        self._line, self._given, self._on_asked = line, 0, on_asked
        try:
            self.engine.play(game_number, self._rows)
        except PlaytestError as failure:
            raise self._watcher.callback.error or failure from None

    def deal_of(self, game_number):
        asked = []
        self.play(game_number, self._tree.quiet_line, asked.append)
        return Deal((asked[0].own, asked[1].own), asked[-1].board)


def _needed_deals(tree):
    """Pick a few deals in which, between them, each seat has each of its cards or dice with each board card."""
    needed, covered = [], set()
    for deal in sorted(set(tree.deals), key=lambda deal: (deal.hands[0] != deal.hands[1], deal)):
        sights = {(seat, own, deal.board) for seat, own in enumerate(deal.hands)}
        if not sights <= covered:
            needed.append(deal)
            covered |= sights
    return needed


def _game_numbers(table, deals, is_wanted):
    """Return the first wanted game that has each of these deals."""
    missing, numbers = set(deals), []
    for number in filter(is_wanted, range(_MOST_GAMES_SEARCHED)):
        deal = table.deal_of(number)
        if deal in missing:
            missing.remove(deal)
            numbers.append(number)
        if not missing:
            return numbers
    raise ValueError(f"no wanted game among the first {_MOST_GAMES_SEARCHED} has the deal {min(missing)}")


def _lines(tree, answers=()):
    """Return whole games that, between them, pass through every real choice from here on."""
    options = tree.options(answers)
    if not options:
        return [answers]
    lines = [line for option in options for line in _lines(tree, (*answers, option))]
    deeper = [line for line in lines if len(tree.options(line[: len(answers) + 1])) > 1]
    return deeper or lines[:1]


def policy_of(name, job, chances_now, is_wanted=lambda game_number: True):
    """Return the policy of a job's players, each in its own seat, by asking them in every information state.

    `chances_now(engine)` is called once for each state, just after the bot has answered. It returns the chance that the
    bot gave to each option; anything past the last option is ignored. A lone option is taken without asking. Only games
    whose numbers pass `is_wanted` are played. A bot's chances must not depend on its own earlier answers, other than
    through the state, since it is not told that they were replaced.
    """
    tree = TREES[name]
    table, found = _ScriptedTable(tree, job), {}

    def note_chances(state):
        if state not in found:
            chances = [float(chance) for chance in chances_now(table.engine)[: len(tree.options(state.answers))]]
            total = sum(chances)
            assert min(chances) >= 0 and math.isclose(total, 1, abs_tol=1e-4), f"{chances} are no chances, in {state}"
            found[state] = tuple(chance / total for chance in chances)

    for number, line in itertools.product(_game_numbers(table, _needed_deals(tree), is_wanted), _lines(tree)):
        table.play(number, line, note_chances)
    return lambda state: found[state] if len(tree.options(state.answers)) > 1 else (1.0,)
