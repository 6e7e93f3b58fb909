"""The exact calculations agree with published figures and with the kit's games, and a real bot's policy can be read."""

from pathlib import Path

import pytest
from best_replies import TREES, gains, information_states, policy_of, uniform, value
from support import job_for, rows_of
from tabletop_games import loaded

every_game = pytest.mark.parametrize("name", TREES)

# The bot favours one option, which it picks by all that it sees, and leaves its chances in its memory.
LEANING_BOT = """
from playtest.simulator import random_fraction

def choose(view, choices, bot):
    favourite = ({clue}) % len(choices)
    left, answer = random_fraction(bot), 0
    for index in range(len(choices)):
        bot.memory[index] = 0.5 / len(choices) + 0.5 * (index == favourite)
        left -= bot.memory[index]
        answer += left > 0
    return min(answer, len(choices) - 1)
"""
OWN_RANK = "view.cards[view.hand[view.seat].cards[0]].rank"
BOARD_RANK = "(view.cards[view.board.cards[0]].rank if view.board.count else 0)"
CLUES = {
    "kuhn": f"{OWN_RANK} + view.turn",
    "leduc": f"{OWN_RANK} + view.turn + {BOARD_RANK}",
    "liar": "view.cup[0] + view.turn + view.said[view.seat]",
}


def leaning(name):
    """Return the policy that the leaning bot should have."""

    def policy(state):
        count, turn = len(TREES[name].options(state.answers)), len(state.answers) + 1
        own_last_bid = state.answers[-2] if name == "liar" and turn > 2 else 0
        favourite = (state.own + turn + (state.board or 0) + own_last_bid) % count
        return [0.5 / count + 0.5 * (index == favourite) for index in range(count)]

    return policy


def leaning_job(name):
    Path("leaning.py").write_text(LEANING_BOT.format(clue=CLUES[name]))
    return job_for(loaded(TREES[name].path), "leaning.py")


def chances_in_memory(engine):
    state = engine.memory[0]
    return state["session"]["bots"][state["visible"]["seat"]]["memory"]


def assert_first_seat_averages(job, expected):
    chips = rows_of(job, 200_000)["score"][:, 0]
    assert chips.mean() == pytest.approx(expected, abs=4 * chips.std() / len(chips) ** 0.5)


@pytest.mark.parametrize(("name", "count"), [("kuhn", 12), ("leduc", 288), ("liar", 24_576)])
def test_the_trees_have_the_known_numbers_of_information_states(name, count):
    assert len(information_states(name)) == count


@pytest.mark.parametrize(("name", "total"), [("kuhn", 11 / 12), ("leduc", 4.747222), ("liar", 1.561489)])
def test_best_replies_gain_the_known_amount_against_uniform_play(name, total):
    assert sum(gains(name, uniform(name))) == pytest.approx(total, abs=1e-6)


def test_uniform_play_of_leduc_has_its_known_value():
    assert value("leduc", uniform("leduc")) == pytest.approx(-0.078125)


def test_nothing_gains_against_an_equilibrium_of_kuhn_poker():
    bets_or_calls = {  # with a jack, a queen and a king
        (): (0, 0, 0),
        ("check",): (1 / 3, 0, 1),
        ("bet",): (0, 1 / 3, 1),
        ("check", "bet"): (0, 1 / 3, 1),
    }

    def policy(state):
        chance = bets_or_calls[state.answers][state.own - 1]
        return [chance, 1 - chance]

    assert value("kuhn", policy) == pytest.approx(-1 / 18)
    assert gains("kuhn", policy) == pytest.approx((0, 0))


@pytest.mark.slow
@every_game
def test_the_kits_games_between_random_bots_average_the_exact_value(name):
    assert_first_seat_averages(job_for(loaded(TREES[name].path), "random"), value(name, uniform(name)))


@pytest.mark.slow
@every_game
def test_a_bots_policy_is_read_in_every_information_state_and_predicts_its_winnings(name):
    job, expected = leaning_job(name), leaning(name)
    policy = policy_of(name, job, chances_in_memory)
    for state in information_states(name):
        assert policy(state) == pytest.approx(expected(state)), state
    assert_first_seat_averages(job, value(name, policy))


@pytest.mark.slow
def test_a_policy_is_read_only_in_wanted_games():
    numbers = set()

    def chances_now(engine):
        numbers.add(int(engine.state.session.game))
        return chances_in_memory(engine)

    policy_of("kuhn", leaning_job("kuhn"), chances_now, is_wanted=lambda number: number % 7 == 3)
    assert {number % 7 for number in numbers} == {3}
    with pytest.raises(ValueError, match="no wanted game"):
        policy_of("kuhn", leaning_job("kuhn"), chances_now, is_wanted=lambda number: number == 0)


@pytest.mark.slow
def test_chances_that_do_not_add_up_are_refused():
    with pytest.raises(AssertionError, match="are no chances"):
        policy_of("kuhn", leaning_job("kuhn"), lambda engine: [0.5, 0.6])
