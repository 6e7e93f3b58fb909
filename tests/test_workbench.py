from pathlib import Path

import pytest
from support import PIG, ROOT, assert_rate, document, invoke, job_for, process, rows_of

from playtest import reports
from playtest.simulator.rules import load_rules
from playtest.strategies.tokyo.solver import seat_chances


@pytest.mark.parametrize("game", ["monkey", "tokyo"])
def test_the_starter_files_are_the_default_game_and_a_working_bot(game):
    invoke("init", game)
    assert load_rules(game, "rules.toml") == load_rules(game)
    assert (
        document("run", game, "--rules", "rules.toml", "-s", "my_bot.py", "-s", "random", "-n", 2000)["strategies"][0][
            "low"
        ]
        > 0.6
    )


@pytest.mark.parametrize("game", ["monkey", "tokyo"])
def test_a_file_compared_with_itself_differs_by_exactly_zero(game):
    invoke("init", game)
    table = document("compare", game, "rules.toml", "rules.toml", "-n", 500)["table"]
    assert len(table) > 10
    assert {(row["estimate"], row["low"], row["high"]) for row in table} == {(0, 0, 0)}


def test_compare_puts_what_moved_first_and_agrees_with_two_runs():
    Path("long.toml").write_text("points_to_win = 30")
    top = document("compare", "tokyo", "long.toml", "-n", 3000, "--seed", 1)["table"][0]
    before, after = (
        rows_of(job_for("tokyo", "balanced", points_to_win=goal), 3000)["length"].mean() for goal in (20, 30)
    )
    assert (top["figure"], top["estimate"]) == ("length", pytest.approx(after - before))


def test_compare_shows_the_worth_of_a_changed_card():
    invoke("init", "tokyo", "--set", "jets.cost=0", "--set", "jets.points=6")
    before, after = document("compare", "tokyo", "deck.csv", "-n", 3000, "--seed", 1)["tables"]["changed-cards"]
    assert after["low"] > before["high"]


def test_the_summary_reading_is_a_longer_game():
    table = reports.compare("tokyo", None, ROOT / "examples" / "tokyo-summary-reading.toml", games=1000, seed=1)
    assert (table.query("figure == 'length' and strategy == 'balanced'")["low"] > 0).all()


def test_a_sweep_over_two_options():
    result = document(
        "sweep",
        "tokyo",
        "--vary",
        "points_to_win=5,20",
        "--vary",
        "start_energy=0,[0,2]",
        "-p",
        2,
        "-n",
        500,
        "--seed",
        1,
    )
    lengths = {(row["points_to_win"], row["start_energy"]): row for row in result["table"] if row["figure"] == "length"}
    assert set(lengths) == {(5, "0"), (5, "[0, 2]"), (20, "0"), (20, "[0, 2]")}
    assert lengths[5, "0"]["high"] < lengths[20, "0"]["low"]


def test_three_players_with_repeated_strategies():
    result = document(
        "tournament", "monkey", "-p", 3, "-s", "random", "-s", "planner", "-s", "greedy", "-n", 3000, "--seed", 1
    )
    assert [(row["rank"], row["strategy"]) for row in result["ranking"]] == [
        (1, "planner"),
        (2, "greedy"),
        (3, "random"),
    ]
    assert result["findings"][0].startswith("planner dominates")


def test_a_ranking_survives_clones():
    ranks = reports.tournament(
        "monkey", strategies=["greedy", "planner", "random", "random", "random"], games=2000, seed=1
    ).attrs["ranking"]
    assert [(row["rank"], row["strategy"].split()[0]) for row in ranks] == [
        (1, "planner"),
        (2, "greedy"),
        *[(3, "random")] * 3,
    ]


def test_balance_repairs_a_game_made_unfair_and_a_run_confirms_it():
    result = document(
        "balance",
        "tokyo",
        "-p",
        2,
        "--set",
        "start_points=[5,0]",
        "-s",
        "balanced",
        "-n",
        15_000,
        "--seed",
        1,
        "--out",
        "fix",
    )
    assert result["verdict"] == "fair"
    assert "start" in result["sentence"]
    assert result["tables"]["side-effects"]
    assert (
        abs(
            document("run", "tokyo", "--rules", "fix/balanced.toml", "-n", 100_000, "--seed", 99)["seats"][0][
                "win_rate"
            ]
            - 0.5
        )
        < 0.02
    )


def test_balance_agrees_with_the_exact_solver():
    result = document(
        "balance",
        "tokyo",
        "-p",
        2,
        "--set",
        "cards=false",
        "-s",
        "perfect",
        "--tolerance",
        3,
        "-n",
        8000,
        "--seed",
        1,
        "--out",
        "fix.toml",
    )
    exact = seat_chances(load_rules("tokyo", "fix.toml"))[0]
    assert result["table"][0]["low"] < exact < result["table"][0]["high"]
    assert abs(exact - 0.5) < 0.03
    assert result["verdict"] != "unfair"


def test_balance_says_so_when_nothing_reaches_the_tolerance():
    result = document("balance", "monkey", "--set", "first_hand=1", "--vary", "draw=1,2", "-n", 1000, "--seed", 1)
    assert result["verdict"] == "unfair"
    assert "The nearest" in result["findings"][0]


def test_balance_leaves_a_fair_game_alone():
    assert reports.balance(PIG, tolerance=10, games=3000, seed=1).attrs["change"] == {}


@pytest.mark.parametrize(
    ("targets", "games", "status"),
    [
        ("max_seat_gap = 20\nlength = [5, 30]\nmax_blocked = 1", 2000, 0),
        ("max_seat_gap = 20\nlength = [30, 40]", 2000, 1),
        ("max_seat_gap = 10", 20, 3),
        ("", 20, 2),
    ],
)
def test_check_exits_by_its_targets(targets, games, status):
    Path("rules.toml").write_text(f'game = "monkey"\n[targets]\n{targets}')
    assert process("check", "rules.toml", "-n", games, "--seed", 1).returncode == status


def test_pig_from_outside_matches_its_known_result():
    assert_rate(rows_of(job_for(PIG, "optimal"), 1_000_000, threads=2)["winner"] == 0, 0.5306)
