"""Counts of games and rounds follow the work that a game and its bots do, and nothing trains that was not asked for."""

from pathlib import Path

import pytest
from support import document, invoke, job_for
from tabletop_games import EXAMPLES, game_from, loaded

from playtest.simulator.batch.counting import with_counted_speeds
from playtest.simulator.batch.runner import nominal_seconds
from playtest.simulator.tabletop.work import usual_work
from playtest.strategies.tabletop.costs import can_afford_look_ahead
from playtest.strategies.tabletop.weights import Twins, untrained

pytestmark = pytest.mark.slow

HARBOUR = EXAMPLES["harbour"]
PONDERING = """
WEIGHTS = {{"effort": 0.0}}
def choose(view, choices, bot):
    {first}
    total = 0
    for step in range(int(bot.weights.effort)):
        total += step % 7
    return total % len(choices)
"""


def counted_seconds(bot):
    job = job_for(loaded(HARBOUR), bot)
    return 1 / with_counted_speeds(job.players, job.rules)[0].counted_speed


@pytest.mark.filterwarnings("ignore:.*runs as Python")
def test_a_plug_in_is_counted_by_its_own_work_and_not_by_the_bot_that_it_replaces():
    Path("compiled.py").write_text(PONDERING.format(first="pass"))
    Path("python.py").write_text(PONDERING.format(first="{}.get(0)"))
    quick, slow, slower = (counted_seconds(f"compiled.py:effort={effort}") for effort in (0, 2000, 16_000))
    assert quick <= 4 * nominal_seconds(job_for(loaded(HARBOUR), "random"))
    assert 4 <= slower / slow <= 16  # eight times the work, and each is rounded to a power of two
    assert counted_seconds("python.py:effort=2000") >= 8 * slow


def test_a_quick_plug_in_gets_many_games_and_the_same_ones_each_time():
    Path("first.py").write_text(PONDERING.format(first="pass"))
    words = ["sweep", HARBOUR, "--vary", "max_turns=900,1000", "-s", "first.py", "--quick", "--seed", 1]
    table = document(*words)["table"]
    assert min(row["games"] for row in table) > 1000
    assert document(*words)["table"] == table


def test_an_option_that_makes_a_game_longer_is_counted():
    game = game_from(
        "n: int", "s.n += choose(s, me, 'add', [1, 2])\nif s.n > s.rules.goal: win(s, me)", "options={'goal': 30}"
    )
    short, long = (nominal_seconds(job_for(game, "random", goal=goal)) for goal in (30, 600))
    assert long / short == pytest.approx(20, rel=0.25)


def test_a_game_with_hundreds_of_options_does_not_try_to_look_ahead():
    rules = "s.n += choose(s, me, 'add', range({})) % 2\nif s.turn == 20: win(s, s.n % 2)"
    few, many = (usual_work(game_from("n: int", rules.format(options))) for options in (5, 500))
    assert can_afford_look_ahead(few) and not can_afford_look_ahead(many)


def test_a_report_on_a_networks_file_trains_no_master():
    """The fixtures fail a test in which one begins to."""
    game = loaded(EXAMPLES["pig"])
    Path("mine.net").write_bytes(Twins((untrained(1),), {"game": game.name}).content)
    with pytest.warns(Warning, match="not trained for these rules"):
        shown = invoke("report", EXAMPLES["pig"], "-p", 2, "-s", "mine.net", "-n", 20, "--set", "max_turns=30")
    assert "mine.net" in shown
