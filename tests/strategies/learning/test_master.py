"""The learned bots as they are shipped, and the luck that their judges measure."""

import json
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import PIG, ROOT, document, job_for, process, rows_of, written

from playtest import reports
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.readings import seat_won
from playtest.reports.statistics.sample import Sample
from playtest.simulator.engine.replay import replay
from playtest.simulator.errors import InputError
from playtest.strategies.loading.recipes import load_player

DUEL = ["tokyo", "-p", 2, "--set", "cards=false"]
PERFECT_FIRST_SEAT, BRAWLERS_FIRST_SEAT = 0.543406, 0.43188  # docs/method.md


def adjusted(*words, games, seed=1):
    return document("run", *words, "--adjust", "-n", games, "--seed", seed)


@pytest.mark.parametrize(
    ("words", "games", "least"),
    [
        ([*DUEL, "-s", "master", "-s", "perfect"], 1000, 0.485),
        (["tokyo", "-p", 2, "-s", "master", "-s", "expert"], 400, 0.54),
        (["tokyo", "-p", 4, "-s", "master", "-s", "expert"], 400, 0.29),
        (["monkey", "-p", 2, "-s", "master", "-s", "greedy"], 20_000, 0.66),
        (["monkey", "-p", 3, "-s", "master", "-s", "greedy"], 24_000, 0.54),
        *((["monkey", "-p", count, "-s", "master", "-s", "planner"], 2400, 1.1 / count) for count in (4, 6, 8)),
    ],
)
@pytest.mark.slow
def test_the_master_is_strong(words, games, least):
    assert adjusted(*words, games=games)["strategies"][0]["adjusted_low"] > least


def test_a_stored_network_from_before_some_facts_were_added_still_plays_well():
    stored = ROOT / "tests" / "fixtures" / "network-1" / "monkey.net"
    assert adjusted("monkey", "-s", stored, "-s", "greedy", games=6000)["strategies"][0]["adjusted_low"] > 0.65


@pytest.mark.parametrize(("strategy", "exact"), [("perfect", PERFECT_FIRST_SEAT), ("brawler", BRAWLERS_FIRST_SEAT)])
def test_adjusted_rates_agree_with_the_exact_ones_for_strong_and_weak_play(strategy, exact):
    summary = adjusted(*DUEL, "-s", strategy, games=2000)
    first = summary["seats"][0]
    assert first["adjusted_low"] < exact < first["adjusted_high"]
    assert first["adjusted_high"] - first["adjusted_low"] < (first["high"] - first["low"]) * 0.8
    assert strategy != "perfect" or summary["variance_cut"] > 30


@pytest.mark.parametrize("strategy", ["master", "brawler"])
def test_adjusted_intervals_cover_the_truth(strategy):
    """Small samples are drawn from a pool of games, whose own mean is then the truth."""
    job = job_for("tokyo", strategy, players=3)
    job = replace(job, critic=load_player(job.rules.game, "master"))
    pool, experiment, luck = rows_of(job, 600, threads=2), Experiment(), np.random.default_rng(1)
    truth, first_seat = np.mean((pool["winner"] == 0) - pool["luck"][:, 0]), experiment.read_wins(job, seat_won, 0)
    reduce = experiment.task.reduce

    def interval(rows):
        return Sample({"deals": len(rows), **reduce([rows], [job])}).rate(first_seat)

    assert interval(pool).value == pytest.approx(truth, abs=1e-4)
    for games in (10, 200):
        assert sum((each := interval(luck.choice(pool, games))).low <= truth <= each.high for _ in range(1000)) >= 930


@pytest.mark.parametrize(
    ("game", "strategies", "options", "games"),
    [
        ("tokyo", ["random", "balanced"], {"players": 3, "start_energy": 6}, 1500),
        ("monkey", ["random", "greedy"], {"players": 3, "empty_pile": "reshuffle", "max_turns": 300}, 8000),
    ],
)
def test_luck_averages_zero_whoever_plays_and_changes_no_game(game, strategies, options, games):
    job = job_for(game, *strategies, **options)
    rows = rows_of(replace(job, critic=load_player(job.rules.game, "master")), games, threads=2)
    luck = rows["luck"][:, :3]
    assert luck.std(axis=0).min() > 0.1
    assert (abs(luck.mean(axis=0)) < 3.5 * luck.std(axis=0) / math.sqrt(games)).all()
    assert (rows[["winner", "length"]] == rows_of(job, games)[["winner", "length"]]).all()


@pytest.mark.parametrize("game", ["tokyo", "monkey"])
def test_the_master_plays_the_same_games_on_any_threads_and_with_or_without_a_judge(game):
    def played(name, *flags):
        document("run", game, "-p", 3, "-s", "master", "-n", 150, "--seed", 1, "--out", name, *flags)
        return pd.read_parquet(name)

    plain, one, three = played("a.parquet"), *(played(f"{n}.parquet", "--adjust", "--threads", n) for n in (1, 3))
    pd.testing.assert_frame_equal(one, three)
    pd.testing.assert_frame_equal(plain, one[plain.columns])


@pytest.mark.slow
def test_a_processor_without_vector_instructions_gives_the_same_games_and_luck():
    words = ["run", "monkey", "-s", "master", "--adjust", "-n", 2000, "--seed", 1]
    generic = json.loads(process(*words, "--json", NUMBA_CPU_NAME="generic", NUMBA_BOUNDSCHECK="0").stdout)
    assert generic["seats"] == document(*words)["seats"]


def bought(market, monsters, games=8):
    """What the first monster buys in its turn, in each of some games."""
    position = written({"market": market, "monsters": monsters, "dice": [["1"]]})
    job = job_for("tokyo", "master", players=len(monsters))
    events = [replay(job, game, position, turns=1).events for game in range(games)]
    return [" ".join(event["text"] for event in each if event["event"] == "buy") for each in events]


def test_the_master_takes_free_points_that_it_can_afford_in_hearts():
    job = job_for("tokyo", "master", players=4, **{"tank.cost": 0, "jet_fighters.cost": 0})
    position = written({"market": ["tank", "jet_fighters", "mimic"], "monsters": [{}] * 4, "dice": [["1"]]})
    assert replay(job, 0, position, turns=1).state["monsters"][0]["points"] >= 5


def test_the_master_buys_a_winning_card_and_never_a_fatal_one():
    market = ["skyscraper", "jet_fighters", "mimic"]
    assert all("Skyscraper" in each for each in bought(market, [{"energy": 6, "points": 15, "hearts": 4}, {}]))
    assert not any("Jet" in each for each in bought(market, [{"energy": 5, "points": 15, "hearts": 4}, {}]))


def test_the_master_buys_jets_in_a_duel():
    assert all("Jets" in each for each in bought(["jets", "mimic", "energize"], [{"energy": 5}, {}]))


def test_the_master_sees_no_hidden_tile():
    def first_play(rival):
        position = written({"hands": ["2 3 5 6 8 9 B", rival]})
        return replay(job_for("monkey", "master"), 0, position, turns=1).state["hands"][0]

    assert first_play("3 4 6 7") == first_play("1 1 10 10") == first_play("B B M M")


def test_a_game_without_a_learned_bot_cannot_be_adjusted():
    with pytest.raises(InputError, match="no learned bot"):
        adjusted(PIG, games=10)
    assert np.isfinite(adjusted("monkey", games=1)["seats"][0]["adjusted"])


def test_a_study_takes_the_luck_out_of_the_masters_games_and_agrees_with_the_solver():
    table = reports.study("tokyo", "first-player", players=2, settings={"cards": False}, games=400, seed=1)
    first = table.query("seat == 0").set_index("strategy")
    assert first["adjusted"][["master", "casual", "balanced"]].tolist() == [True, False, False]
    assert PERFECT_FIRST_SEAT - 0.02 < first["low"]["master"] < PERFECT_FIRST_SEAT < first["high"]["master"]
    assert table.attrs["findings"][0].startswith("In best play, going first is an advantage")


def test_the_master_values_a_gift_a_trap_and_a_blank_as_a_sensible_buyer_would():
    settings = {"corner_store.points": 6, "tank.damage_self": 30, "wings.copies": 0, "heal.heal": 0, "heal.cost": 0}
    asked = {"players": 2, "strategies": "master", "settings": settings, "games": 1500, "seed": 1}
    table = reports.study("tokyo", "cards", cards=["corner_store", "tank", "heal"], **asked)
    cards = table.set_index("card")
    assert cards["verdict"][["corner_store", "tank"]].tolist() == ["too cheap", "not worth having"]
    assert (cards["pick_rate"]["tank"], cards["estimate"]["tank"]) == (0, 0)
    assert "Tank at 4 is not worth having: it is never bought" in " ".join(table.attrs["findings"])
    assert cards["low"]["heal"] < 0 < cards["high"]["heal"]


def test_the_masters_own_buying_joins_the_policies_and_beats_never_buying():
    table = reports.study("tokyo", "energy", players=2, strategies="master", games=280, seed=1).set_index("policy")
    assert table.loc["own", "low"] > table.loc["never", "high"]
    assert table.loc["never", "spent"] == 0 < table.loc["cheapest", "spent"]


def test_a_habit_binds_the_master_too():
    def bombs_played(habit):
        return rows_of(job_for("monkey", f"master:bombs={habit}"), 1000)["bombs_played"].sum()

    assert bombs_played("at_once") > bombs_played("judged") > bombs_played("block")
