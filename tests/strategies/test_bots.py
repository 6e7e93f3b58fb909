import itertools
import math
import re
from pathlib import Path

import numpy as np
import pytest
from support import PIG, ROOT, assert_rate, document, job_for, rows_of, written

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.replay import replay, set_position
from playtest.simulator.errors import InputError
from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.generic.maths import exp, log
from playtest.strategies.tokyo.solver import seat_chances

DUEL = {"players": 2, "cards": False}


def share_of(game, one, others, games, **options):
    job = job_for(game, one, others, fixed_seats=False, **options)
    rows = rows_of(job, games, threads=2)
    return (rows["winner"] >= 0) & (job.orders[rows["seating"], rows["winner"]] == 0)


def first_play(strategy, hands, game=0, options=None, **position):
    job = job_for("monkey", strategy, players=len(hands), **options or {})
    events = replay(job, game, written({"hands": hands, **position}), turns=1).events
    return "".join(
        next(event.get("tiles", ["pass"]) for event in events if event["event"] in ("lead", "answer", "pass"))
    )


@pytest.mark.parametrize(
    ("game", "ladder", "players", "games"),
    [("monkey", "random greedy planner", players, 6000) for players in (2, 3, 4)]
    + [("monkey", "planner expert", 2, 4000)]
    + [("tokyo", "random brawler balanced expert", players, 6000) for players in (2, 4)],
)
def test_each_rung_beats_the_one_below(game, ladder, players, games):
    for weaker, better in itertools.pairwise(ladder.split()):
        assert share_of(game, better, weaker, games, players=players).mean() > 1 / players + 1 / games**0.5


def test_greedy_takes_most_tiles_then_fewest_monkeys_then_the_lowest_rank():
    hands = {"1 5 6 7": "567", "2 2 8 8": "22", "9 B": "9", "3 3 5 5 5": "555"}
    assert {hand: first_play("greedy", [hand, "1"]) for hand in hands} == hands
    assert first_play("greedy", ["7 7 M B", "1"], table="66") == "77M"
    assert first_play("greedy", ["4 B 9", "1"], table="3") == "4"


def test_ties_are_broken_evenly():
    plays = np.array([first_play("greedy", ["3 3 3 4 5", "1"], game) for game in range(400)])
    assert set(plays) == {"333", "345"}
    assert_rate(plays == "333", 1 / 2)


def test_random_is_uniform_over_moves_with_the_pass_as_one():
    plays = np.array([first_play("random", ["4 4 B 9", "1"], game, table="3") for game in range(400)])
    assert set(plays) == {"4", "B", "pass"}
    assert_rate(plays == "pass", 1 / 3)


@pytest.mark.parametrize("strategy", ["random", "greedy", "planner", "expert"])
def test_a_move_does_not_depend_on_hidden_tiles(strategy):
    for game in range(15):
        one = first_play(strategy, ["2 3 5 5 8 B", "4 6 9"], game, pile="1 7 10 M")
        assert one == first_play(strategy, ["2 3 5 5 8 B", "M 10 1"], game, pile="9 4 7 6")


def test_the_view_is_the_same_byte_for_byte():
    def view(hands, pile):
        engine = Engine(job_for("monkey", "greedy"), seated=False)
        set_position(engine, 0, written({"hands": hands, "pile": pile}))
        return engine.state.visible.tobytes()

    assert view(["25", "469"], "1 7 M") == view(["25", "M17"], "9 4 6") != view(["25", "M1"], "7 9 4 6")


def test_a_tokyo_bot_sees_neither_the_deck_nor_future_dice():
    def purchases(deck_luck):
        engine = Engine(job_for("tokyo", "expert"))
        position = {"monsters": [{"energy": 6}], "market": ["skyscraper", "jets", "heal"], "dice": [["1"]]}
        set_position(engine, 0, written(position))
        engine.state.deal.counter = engine.state.dice_key = deck_luck
        engine.state.deck[:63] = np.random.default_rng(deck_luck).permutation(engine.state.deck[:63])
        before = engine.state.visible.tobytes()
        engine.state.session.turn_limit = 1
        engine.play(0, engine.new_rows(1))
        return before, engine.state.visible.monsters[0].tobytes()

    assert len({purchases(luck) for luck in range(8)}) == 1


def test_a_search_does_not_draw_on_the_games_luck():
    def draws(strategy):
        return [
            event["text"].split()[-1]
            for event in replay(job_for("monkey", strategy, hand=12, first_hand=12)).events
            if event["event"] == "draw"
        ][:4]

    assert draws("expert") == draws("greedy")


@pytest.mark.parametrize(
    ("habit", "hands", "bombs"),
    [
        ("at_once", ["1 5 8 B", "2 2 7 9"], True),
        ("finish", ["1 5 8 B", "2"], False),
        ("finish", ["8 B", "2 2 7 9"], True),
        ("block", ["1 5 8 B", "2 2 7 9"], False),
        ("block", ["1 5 8 B", "2"], True),
        ("answer", ["1 5 8 B", "2 2 7 9"], True),
    ],
)
def test_bomb_habits(habit, hands, bombs):
    assert (first_play(f"planner:bombs={habit}", hands, table="9") == "B") == bombs


def test_a_bomb_that_is_kept_for_answering_is_not_led():
    hands = ["1 5 8 B", "2 2 7 9"]
    assert first_play("planner:bombs=at_once", hands) == "B" != first_play("planner:bombs=answer", hands)


@pytest.mark.parametrize("strategy", ["greedy", "planner", "expert"])
def test_new_shapes_are_played_unaided(strategy):
    assert first_play(strategy, ["44566", "1 9 9"], options={"new_shapes": [[2, 1, 2]]}) == "44566"


@pytest.mark.parametrize(("game", "strategy"), [("monkey", "planner"), ("tokyo", "balanced")])
def test_all_mistakes_is_random_play(game, strategy):
    assert_rate(share_of(game, f"{strategy}:mistakes=1", "random", 8000, players=2), 1 / 2)
    assert share_of(game, f"{strategy}:mistakes=0.2", strategy, 4000, players=2).mean() < 0.46


def test_the_solver_finds_the_known_value():
    assert seat_chances(load_rules("tokyo", **DUEL))[0] == pytest.approx(0.543406, abs=1e-6)


def test_the_solver_on_a_game_small_enough_for_pencil_and_paper():
    # One heart, one die, one roll, no points: the first monster enters, then they take turns needing a smash.
    # The second wins with (1/6) / (1 - (5/6)^2) = 6/11.
    rules = load_rules("tokyo", **DUEL, hearts=1, dice=1, rolls=1, enter_points=0, hold_points=0, points_to_win=2)
    assert seat_chances(rules)[1] == pytest.approx(6 / 11, abs=1e-7)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"hearts": 6, "points_to_win": 8, "enter": "on_smash", "start_points": [0, 2], "dice": 5},
        {"hearts": 5, "points_to_win": 6, "two_player_variant": True, "rolls": 4, "start_damage": [1, 0]},
    ],
)
def test_perfect_players_win_as_often_as_the_solver_says(options):
    rows = rows_of(job_for("tokyo", "perfect", **DUEL, **options), 12_000, threads=2)
    assert_rate(rows["winner"] == 0, seat_chances(load_rules("tokyo", **DUEL, **options))[0], errors=3)


@pytest.mark.parametrize(
    "options", [{}, {"players": 2}, {**DUEL, "hearts": 100, "points_to_win": 100}, {**DUEL, "max_turns": 5}]
)
def test_the_solver_refuses_what_it_cannot_solve(options):
    with pytest.raises(InputError, match="perfect"):
        job_for("tokyo", "perfect", **options)


def test_styles_play_as_they_are_named():
    rows = {style: rows_of(job_for("tokyo", style, "balanced"), 3000) for style in ("racer", "brawler", "builder")}
    most = {
        column: max(rows, key=lambda style: rows[style][column][:, 0].mean()) for column in ("points", "cards_bought")
    }
    assert most == {"points": "racer", "cards_bought": "builder"}
    assert rows["brawler"]["cards_bought"][:, 0].sum() == 0


def bought(strategy, market, energy, points=0, **options):
    position = {
        "monsters": [{"energy": energy, "points": points}, {"place": "city"}],
        "market": market.split(),
        "dice": [[]],
    }
    events = replay(job_for("tokyo", strategy, **options), 0, written(position), turns=1).events
    return next((event.get("card", "sweep") for event in events if event["event"] in ("buy", "sweep")), None)


@pytest.mark.parametrize("dice", ["balanced", "brawler", "expert"])
@pytest.mark.parametrize(
    ("policy", "market", "energy", "choice"),
    [
        ("never", "skyscraper heal jets", 9, None),
        ("cheapest", "skyscraper made_in_a_lab jets", 9, "made_in_a_lab"),
        ("save", "skyscraper corner_store heal", 5, None),
        ("save", "skyscraper corner_store heal", 6, "skyscraper"),
        ("points", "extra_head corner_store heal", 9, "corner_store"),
        ("keep_early", "skyscraper jets heal", 9, "jets"),
        ("best_value", "heal healing_ray skyscraper", 9, "skyscraper"),
        ("best_value", "heal healing_ray parasitic_tentacles", 14, None),
        ("sweeping", "heal healing_ray parasitic_tentacles", 14, "sweep"),
    ],
)
def test_buying_policies_combine_with_any_dice_play(dice, policy, market, energy, choice):
    assert bought(f"{dice}:buy={policy}", market, energy) == choice


@pytest.mark.parametrize("strategy", ["balanced", "expert"])
def test_cards_are_valued_by_their_effects_not_their_names(strategy):
    swapped = {"skyscraper.points": 0, "extra_head.effects": "", "healing_ray.effects": "extra_head giant_brain"}
    assert bought(strategy, "skyscraper extra_head healing_ray", 7, **swapped) == "healing_ray"
    assert bought(strategy, "tank heal jets", 4, points=17, hearts=3) != "tank"


def test_the_default_bot_uses_every_card_that_needs_a_decision():
    cheap = {f"{card.id}.cost": 1 for card in load_rules("tokyo").deck if card.keep}
    job = job_for("tokyo", "balanced", start_energy=12, **cheap)
    cards = (
        "Wings, Jets, Rapid Healing, Energy Drink, Smoke Cloud, Stretchy, Plot Twist, Herd Culler, Psychic Probe,"
        " Background Dweller, Healing Ray, Metamorph, Mimic"
    )
    unused = set(cards.split(", "))
    for game in range(500):
        texts = [event["text"] for event in replay(job, game).events if event["event"] != "buy"]
        unused -= {text.rpartition(" (")[2].rstrip(")") for text in texts}
        if not unused:
            break
    assert not unused


def test_tuning_repairs_bad_weights_and_writes_a_file_that_plays():
    Path("bot.py").write_text(
        "WEIGHTS = {'limit': 60}\ndef play(view, choices, bot):\n    return view.stake >= bot.weights.limit\n"
    )

    tuned = document(
        "tune",
        PIG,
        "bot.py:play",
        "--only",
        "limit",
        "--generations",
        10,
        "-n",
        2000,
        "--seed",
        1,
        "--out",
        "better/bot.toml",
    )
    assert 15 < tuned["weights"]["limit"] < 32  # a stake of 20 is known to score most in a turn
    assert tuned["table"][0]["low"] > 0.05
    assert document("run", PIG, "-s", "better/bot.toml", "-s", "bot.py:play", "-n", 4000)["strategies"][0]["low"] > 0.55


def test_the_portable_exponential_and_logarithm_agree_with_the_librarys():
    for power in np.random.default_rng(1).uniform(-60, 60, 2000).tolist():
        assert exp(power) == pytest.approx(math.exp(power), rel=1e-12)
        assert log(math.exp(power)) == pytest.approx(power, abs=1e-12)
    assert [log(number) for number in (1, 7, 128, 5000)] == pytest.approx([0, *map(math.log, (7, 128, 5000))])
    assert (exp(0), exp(1000), exp(-1000)) == (1, exp(60), exp(-60))


def test_no_bot_leaves_its_rounding_to_the_systems_library():
    for path in ROOT.glob("playtest/strategies/**/*.py"):
        assert not re.search(r"(math|np)\.(exp|log|pow|tanh|sin|cos)", path.read_text("utf-8")), path
