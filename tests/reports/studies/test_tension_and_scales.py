"""Tension, choices in the built-in games, and the placing of a game among others."""

import numpy as np
import pytest
from support import PIG
from tabletop_games import write_game

from playtest import reports
from playtest.reports.measure.yardsticks import Yardstick, place_among, yardsticks_for
from playtest.reports.statistics.intervals import wilson
from playtest.reports.statistics.standings import Standing
from playtest.reports.studies.skill.judge import as_a_duel
from playtest.reports.studies.tension.measure import curve_figures
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.errors import InputError
from playtest.simulator.model.objective import Objective
from playtest.simulator.model.registry import find_game, shelf


def test_the_figures_of_one_curve():
    """The loser is called sure at once, and leads at half time. The winner is sure for the last 3 steps of 10."""
    winners = np.array([0.05, 0.3, 0.5, 0.95, 0.6, 0.4, 0.8, 0.92, 0.97, 0.99, 0.5, 0.5])
    chances = np.stack([1 - winners, winners], axis=1)[None]
    figures = curve_figures(chances, np.array([10]), np.array([1]), np.array([30]))[0]
    assert figures[:5, 0].tolist() == pytest.approx([0.7, 1, 0.2, 6, 1])
    assert figures[5:, 0].tolist() == winners[:10].tolist()


RACE = """
    choose(s, me, "gesture", ["nod", "wave"])
    if s.rules.runs_away and s.leader is None and roll(s, 2) == 2:
        s.leader = me
    if s.leader is not None:
        s.lead[s.leader] += 1
    if s.turn == 30:
        win(s, s.leader if s.leader is not None else roll(s, 2) - 1)
"""


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*is new to", "ignore:A rough first figure")
@pytest.mark.usefixtures("short_training")
def test_a_runaway_and_a_game_of_one_last_roll_are_at_the_two_ends_of_the_scale():
    path = write_game("leader: Seat; lead: PerSeat[int]", RACE, "options={'runs_away': True}")
    runaway, last_roll = (
        reports.study(path, "tension", settings={"runs_away": each}, games=1000, seed=1) for each in (True, False)
    )
    early, late = (each.groupby("figure")["estimate"].first() for each in (runaway, last_roll))
    assert early["decided"] < 0.15 and early["comeback"] < 0.01 and early["hopeless"] > 0.7
    assert late["decided"] == 1 and late["comeback"] == pytest.approx(0.5, abs=0.06) and late["hopeless"] == 0
    assert runaway.attrs["findings"][0].startswith("Decided early")
    assert "sooner than in every other one" in runaway.attrs["findings"][1]
    assert "later than in every other one" in last_roll.attrs["findings"][1]


def test_a_game_without_a_learned_bot_has_no_tension_study():
    with pytest.raises(InputError, match="no learned bot"):
        reports.study(PIG, "tension")


@pytest.mark.slow
@pytest.mark.parametrize("game", ["monkey", "tokyo"])
def test_a_random_player_loses_nothing_by_answering_at_random(game):
    frame = reports.study(game, "choices", players=2, strategies="random", games=3000, seed=1)
    assert all(row["low"] <= 0 <= row["high"] for row in frame.attrs["tables"]["decisions"])
    table = frame.set_index(["question", "option"])
    if game == "tokyo":
        assert table["taken"]["when wounded in Tokyo"].to_dict() == pytest.approx({"stay": 0.5, "yield": 0.5}, abs=0.02)
        assert table["taken"]["which dice to throw", "keep all the dice"] == pytest.approx(1 / 64, abs=0.003)
    else:  # a player who never passes gets rid of tiles sooner
        assert table["high"]["answering a play", "pass"] < 0


def test_a_win_rate_among_several_is_turned_into_that_of_a_duel():
    """One player who is three times as strong as each of three others wins half of their games, and 3 duels in 4."""
    half = wilson(5000, 10_000)
    assert as_a_duel(Standing(half, half, 0.25, 1, Objective())).value == pytest.approx(0.75)
    assert as_a_duel(Standing(half, half, 0.5, 1, Objective())) == half


def test_a_game_is_placed_only_where_the_handicaps_agree():
    def figures(*values):
        return [Estimate(each, each - 0.01, each + 0.01, 1000) for each in values]

    skills = {"low": (0.5, 0.55, 0.6), "lower": (0.5, 0.5, 0.5), "mixed": (0.55, 0.8, 0.9), "high": (0.7, 0.8, 0.8)}
    others = [Yardstick(name, "", 2, figures(*each), *figures(1, 1)) for name, each in skills.items()]
    place = place_among(figures(0.6, 0.7, 0.8), others, lambda each: each.skill)
    assert (place.below.title, place.above.title, place.alike.title) == ("low", "high", "mixed")
    assert place_among(figures(0.53, 0.58, 0.63), others[:1], lambda each: each.skill, 0.02).alike.title == "low"


def test_every_game_that_ships_has_stored_figures():
    titles = {each.title.lower() for each in yardsticks_for(find_game("tokyo"))}
    assert titles == {"versatile monkey", *shelf()}
