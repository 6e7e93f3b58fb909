"""Forks, at random decisions of random games of every game, and of Pig as the first release wrote it."""

import ctypes
import json
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from every_game import GAMES, TABLETOP, game_named, strategies_at_hand
from support import RELEASED_PIG, assert_rate, document, job_for, process, rows_of, written

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.forks import branch, deal_afresh, force, play_on
from playtest.simulator.engine.replay import replay, set_position
from playtest.simulator.engine.streams import STREAM
from playtest.simulator.errors import StrategyError
from playtest.simulator.jit import Entry, record_type
from playtest.simulator.jit.native import FAILED, call, entry_type, record_at
from playtest.simulator.jit.plain import plain, raw
from playtest.simulator.model.records import NO_TURN_LIMIT
from playtest.simulator.model.registry import find_game
from playtest.simulator.monkey.state import BOMB
from playtest.simulator.tokyo.state import NO_CARD

EVERY_GAME = [*GAMES, "released pig", *TABLETOP]
BUSY_RULES = {"tokyo": {"start_energy": 12}, "monkey": {"empty_pile": "reshuffle", "copies": 2, "max_turns": 120}}
MORE_GAMES = {"tabletop-kuhn": 6, "tabletop-noughts": 2}
"""A game with few decisions is played this many times as often, so that it is forked often enough."""


class Callback:
    """A Python function at an address. Machine code cannot carry its exception, so that waits for `check`."""

    def __init__(self, function, words):
        self.errors = []

        def guarded(*given):
            try:
                return function(*given)
            except BaseException as error:
                self.errors.append(error)
                return FAILED

        self._callback = entry_type(words)(guarded)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value

    def check(self):
        for error in self.errors:
            raise error


def watch(job, games, visit, share=1.0, position=None):
    """Call `visit(state, answer)` at that share of the decisions."""
    state_type, luck = job.rules.game.state_type, random.Random(1)

    def watcher(state, row, decision, answer):
        if luck.random() < share:
            visit(record_at(state, state_type), answer)
        return answer

    callback, entry = Callback(watcher, 4), Entry(watcher, state_type, record_type(unused="i8"), int, int)
    entry.address = callback.address
    engine = Engine(replace(job, watcher=entry))
    if position:
        set_position(engine, 0, written(position))
    try:
        engine.play(0, engine.new_rows(games))
    finally:
        callback.check()


def mixed_jobs(name):
    """The fewest and the most players, so that every strategy that can play does."""
    game = find_game(RELEASED_PIG) if name == "released pig" else game_named(name)
    specs = [
        f"{each.name}:{each.effort}=12" if each.effort else each.name
        for each in strategies_at_hand(game)
        if not each.check
    ]
    for players, order in ((game.player_counts[0], specs[::-1]), (game.player_counts[-1], specs)):
        job = job_for(game, *order[:players], players=players, fixed_seats=False, **BUSY_RULES.get(game.name, {}))
        yield replace(job, following=True)


def result_of(fork, job):
    play_on(fork, NO_TURN_LIMIT)
    return raw(record_at(fork.row, job.rules.game.row_type)).view(job.rules.game.row_type)[0]


def stream(counter):
    return plain(np.array([(counter,)], STREAM)[0])


def overrule(fork, answer):
    """Ask the bot, so that its stream and memory move on as they did, but give this answer."""
    force(fork, answer)
    fork.rehearsed = fork.scripted


def deal_and_look(state, answer, counter, look):
    """Fork with the hidden zones dealt afresh, and show `look` the fork's state just after the deal."""
    fork, luck, seen = branch(state.session), stream(counter), []
    dealer = fork.dealer

    def deal(*words):
        call(dealer, words)
        seen.append(look(record_at(fork.state, state.dtype)))
        return 0

    callback = Callback(deal, 2)
    fork.dealer = callback.address
    deal_afresh(fork, luck)
    overrule(fork, answer)
    try:
        winner = play_on(fork, NO_TURN_LIMIT)
    finally:
        fork.dealer = dealer
        callback.check()
    (sight,) = seen
    return sight, winner


@pytest.mark.parametrize("name", EVERY_GAME)
@pytest.mark.usefixtures("shipped_networks")
def test_a_fork_that_repeats_the_choice_repeats_the_game(name):
    games = 25 * MORE_GAMES.get(name, 1)
    for job in mixed_jobs(name):
        originals, same, other = rows_of(job, games), [], []

        def visit(state, answer, job=job, originals=originals, same=same, other=other):
            original = originals[state.session.game]
            if answer:  # any decision with a second answer allows the first
                overrule(fork := branch(state.session), 0)
                other.append(result_of(fork, job) == original)
            overrule(fork := branch(state.session), answer)
            same.append(result_of(fork, job) == original)

        watch(job, games, visit, share=0.3)
        assert len(same) > 50
        assert all(same)
        assert not all(other)


@pytest.mark.parametrize("name", EVERY_GAME)
@pytest.mark.usefixtures("shipped_networks")
def test_dealing_afresh_leaves_the_seats_view_the_same_and_changes_the_rest(name):
    games = 15 * MORE_GAMES.get(name, 1)
    for job in mixed_jobs(name):
        winners, views, results = rows_of(job, games)["winner"], [], []

        def visit(state, answer, winners=winners, views=views, results=results):
            view, winner = deal_and_look(state, answer, len(views), lambda fork: raw(fork.visible).tobytes())
            views.append(view == raw(state.visible).tobytes())
            results.append(winner == winners[state.session.game])

        watch(job, games, visit, share=0.3)
        assert len(views) > 30
        assert all(views)
        assert all(results) == (name == "tabletop-noughts")  # only that game has neither luck nor secrets


def test_a_fresh_deal_of_monkey_keeps_every_tile_and_gives_each_its_fair_chance():
    job, deals = job_for("monkey", "greedy", max_turns=1), []

    def tiles(state):
        hands = [state.hands[seat].tiles.tolist() for seat in range(2)]
        return hands, Counter(state.pile[: state.visible.pile_size].tolist()) + Counter(dict(enumerate(hands[1])))

    def visit(state, answer):
        (own, _), unseen = tiles(state)
        for counter in range(2000):
            (hands, left), _ = deal_and_look(state, answer, counter, tiles)
            assert (hands[0], left) == (own, unseen)
            deals.append(hands[1][BOMB] > 0)

    watch(job, 1, visit, position={"hands": ["1 2 3 B", "5 5"]})
    # Two of the 42 unseen tiles, of which three are bombs.
    assert_rate(np.array(deals), float(1 - Fraction(39 * 38, 42 * 41)))


def test_a_fresh_deal_of_tokyo_keeps_the_top_card_only_while_it_is_shown():
    job, tops = job_for("tokyo", "random", players=2), Counter()

    def deck(state):
        cards = state.deck[: state.visible.deck_size].tolist()
        return sorted(cards if state.peeked == NO_CARD else [*cards[:-1], state.peeked]), state.peeked

    def visit(state, answer):
        (cards, top), _ = deal_and_look(state, answer, 1, deck)
        assert (cards, top) == (deck(state)[0], state.visible.top_card)
        tops[state.peeked != NO_CARD, top != NO_CARD] += 1

    watch(job, 1, visit, position={"monsters": [{"energy": 9, "cards": ["made_in_a_lab"]}, {}]})
    assert tops[True, True] and tops[True, False]


def test_a_bot_that_searches_learns_nothing_from_the_hidden_tiles():
    def first_plays(rival):
        position = written({"hands": ["2 3 5 6 8 9 B", rival]})
        job = job_for("monkey", "expert:budget=30,prior=0.01")
        return [replay(job, game, position, turns=1).state["hands"][0] for game in range(12)]

    plays = first_plays("3 4 6 7")
    assert plays == first_plays("1 1 10 10")
    assert len(set(map(tuple, plays))) > 1  # so the search does decide


def test_an_illegal_answer_in_a_fork_is_reported_with_the_forks_position():
    """Only in a fork, where the card is forbidden, can this bot afford a sweep but no purchase."""
    Path("deck.csv").write_text("name,cost,type,copies,points\nKiosk,1,discard,99,1\n")
    Path("bot.py").write_text("def market(view, choices, bot):\n    return 1 if len(choices) > 2 else 99\n")
    with pytest.raises(
        StrategyError, match=r"(?s)returned 99.*Position: .*market \[kiosk.*Legal choices: 0: nothing; 1: sweep"
    ):
        document("study", "tokyo", "cards", "--deck", "deck.csv", "-s", "bot.py", "-n", 50, "--seed", 1)


@pytest.mark.parametrize(
    "words",
    [
        "run monkey -s expert:budget=6 -n 2",
        "study tokyo cards -p 2 -s balanced -n 2",
        "run tabletop-harbour -s search:budget=4 -s random -n 2",
    ],
)
def test_forks_play_the_same_uncompiled(words):
    command = [*(TABLETOP.get(word, word) for word in words.split()), "--seed", 1]
    compiled, uncompiled = document(*command), json.loads(process(*command, "--json", NUMBA_DISABLE_JIT="1").stdout)
    assert [compiled.get(key) for key in ("seats", "length", "table")] == [
        uncompiled.get(key) for key in ("seats", "length", "table")
    ]
