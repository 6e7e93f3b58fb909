"""Teams, one table and payouts, through the studies and commands that every game shares.

In each game the one right answer is yes. `search` always finds it, and `random` gives it half of the time.
"""

from pathlib import Path

import pytest
from support import document
from tabletop_games import write_game

from playtest import reports
from playtest.reports.playing.logs import read_log
from playtest.simulator.errors import InputError
from playtest.simulator.model.rule_files import load_rules

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.*reading '")]
ASKED = {"strategies": ["random", "search"], "games": 2000, "seed": 1}
_TAKING = """
s.taken[me] = s.rules.bonus[me] + choose(s, me, 'take')
if me == 1: finish(s, [s.taken[0] - s.taken[1], s.taken[1] - s.taken[0]])
"""


def teams(arguments="players=4, teams=2"):
    return write_game("", "if choose(s, me, 'win'): win(s, me)", arguments)


def table():
    return write_game("", "if choose(s, me, 'win'): win(s)\nlose(s)", "players=2, cooperative=True")


def payouts():
    arguments = "players=2, payouts='chips', most_paid=5, options={'bonus': option([1, 0], 'bonus', most=4)}"
    return write_game("taken: PerSeat[int]", _TAKING, arguments)


@pytest.mark.parametrize(
    ("game", "result", "even", "sentence"),
    [
        # A team of search wins whenever it goes first, and half of the time when it goes second.
        (teams, 0.75, 0.5, "where 50 would be even"),
        (table, 1, 0.5, "where the other table wins"),
        # It takes one chip to random's half, and has the first seat's bonus as often as not.
        (payouts, 50, 0, "chips in 100 games"),
    ],
)
def test_a_tournament_and_the_skill_study_find_what_the_better_side_takes(game, result, even, sentence):
    tournament, skill = reports.tournament(game(), **ASKED), reports.study(game(), "skill", **ASKED)
    for frame in (tournament, skill):
        row = frame.set_index("strategy").loc["search"]
        assert row["estimate"] == pytest.approx(result, rel=0.06)
        assert row["fair_share"] == pytest.approx(even, abs=0.03)
    assert tournament.attrs["findings"][0].startswith("search dominates")
    assert sentence in tournament.attrs["findings"][0]
    assert skill.attrs["findings"][0].startswith("Skill pays.")


def test_a_shared_win_counts_equally_for_teams_of_any_size():
    game = write_game("", "finish(s, [2, 1, 1])", "players=3, teams=[0, 1, 1]")
    seats = reports.study(game, "first-player", strategies="random", games=2000, seed=1)
    assert seats["estimate"].tolist() == pytest.approx([0.5, 0.5])
    assert set(seats["table_verdict"]) == {"fair"}


def test_balance_takes_away_the_bonus_that_pays_the_first_seat_a_chip():
    seats = reports.study(payouts(), "first-player", strategies="random", games=5000, seed=1)
    assert seats["estimate"].tolist() == pytest.approx([100, -100], abs=3)
    found = reports.balance(payouts(), strategies="random", games=5000, seed=1)
    assert found.attrs["verdict"] == "fair"
    assert found.attrs["sentence"].endswith("for every player.")
    assert found["before"].tolist() == pytest.approx([100, -100], abs=3)
    assert "chips in 100 games" in " ".join(found.attrs["findings"])


@pytest.mark.parametrize(("game", "gain"), [(table, 0.5), (payouts, 50)])
def test_tuning_finds_the_right_answer_for_a_whole_table_and_for_payouts(game, gain):
    Path("bot.py").write_text(
        "from playtest.kit import random_fraction\nWEIGHTS = {'keen': 0.5}\n\ndef choose(view, choices, bot):\n"
        "    return choices.argmax() if random_fraction(bot) < bot.weights.keen else choices.argmin()\n"
    )
    result = document("tune", game(), "bot.py", "--generations", 12, "-n", 100, "--seed", 1)
    assert result["weights"]["keen"] >= 1
    assert result["table"][0]["estimate"] == pytest.approx(gain, rel=0.05)


def test_a_table_that_wins_every_game_is_like_search_and_unlike_random():
    Path("log.csv").write_text("players,result\n" + "2,won\n" * 30)
    found = reports.calibrate(table(), "log.csv", **ASKED)
    assert found.attrs["verdicts"] == {"random": "differs", "search": "agrees"}
    assert found["bots"].tolist() == pytest.approx([0.5, 1], abs=0.03)
    Path("log.csv").write_text("players,won\n2,yes\n2,no\n2,Lost\n2,all\n2,0\n")
    assert [game.winner for game in read_log(Path("log.csv"), load_rules(table()), ())] == [0, 2, 2, 0, 2]


def test_any_seat_of_a_team_wins_for_the_team():
    """Random teams say yes in turn, each half of the time, so the first has 2 chances in 3."""
    Path("log.csv").write_text("players,winner\n" + "4,1\n4,3\n4,team 2\n" * 40)
    found = reports.calibrate(teams(), "log.csv", strategies="random", games=4000, seed=1)
    assert found.attrs["verdicts"] == {"random": "agrees"}
    assert (found["people"][0], found["bots"][0]) == pytest.approx((2 / 3, 2 / 3), abs=0.02)


def test_a_bare_number_is_refused_where_that_seat_is_not_in_that_team():
    rules = load_rules(teams("players=4, teams=[0, 0, 1, 1]"))
    Path("log.csv").write_text("players,winning team\n4,1\n4,Team 2\n4,seat 2\n4,3\n")
    assert [game.winner for game in read_log(Path("log.csv"), rules, ())] == [0, 2, 1, 2]
    for cell in ("2", "2nd", "second"):
        Path("log.csv").write_text(f"players,winner\n4,{cell}\n")
        with pytest.raises(InputError, match=r"line 2.*a seat or a team"):
            read_log(Path("log.csv"), rules, ())


def test_logged_ties_are_set_against_the_bots_shared_wins():
    """Each seat scores 1 or 2 at random, so half of the games are shared and each seat wins a quarter."""
    game = write_game("", "finish(s, [roll(s, 2), roll(s, 2)])", "players=2")
    Path("log.csv").write_text("players,winner\n" + "2,1\n2,2\n2,tie\n2,tie\n" * 25)
    found = reports.calibrate(game, "log.csv", strategies="random", games=4000, seed=1)
    assert found.attrs["verdicts"] == {"random": "agrees"}
    assert found["bots"].tolist() == pytest.approx([0.25, 0.5], abs=0.03)


def test_payouts_are_swept_and_checked_in_chips_and_to_the_precision_that_was_asked():
    swept = reports.sweep(payouts(), {"bonus": [[1, 0]]}, strategies="random", precision=0.2, seed=1)
    gain = swept.set_index("figure").loc["seat_0"]
    assert gain["low"] < 100 < gain["high"] <= gain["low"] + 2  # 0.2 in 100 of 5 chips is 1 chip in 100 games
    Path("rules.toml").write_text("[targets]\nmax_seat_gap = 30\n")
    (row,) = document("check", payouts(), "--rules", "rules.toml", "-s", "random", "-n", 5000, "--seed", 1)["table"]
    assert (row["estimate"], row["most"], row["result"]) == (pytest.approx(100, abs=3), 150, "met")


def test_a_table_that_always_loses_is_neither_blocked_nor_a_game_of_luck():
    game = write_game("", "choose(s, me, 'try'); lose(s)", "players=1")
    assert reports.study(game, "skill", **ASKED).attrs["findings"][0].startswith("Always lost. With 1 player,")
    Path("rules.toml").write_text("[targets]\nmax_blocked = 0\n")
    assert document("check", game, "--rules", "rules.toml", "-s", "random", "-n", 100)["result"] == "met"
