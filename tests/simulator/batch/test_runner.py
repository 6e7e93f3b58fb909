"""The same seed gives the same games, however they are played."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from every_game import TABLETOP
from support import document, job_for, process, rows_of

from playtest import reports
from playtest.simulator.batch.frames import keep_rows
from playtest.simulator.batch.runner import Runner, Stretch
from playtest.simulator.batch.task import Task
from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.replay import replay

BUILT_IN = ["monkey", "tokyo"]
SMALL_SEARCH = "search:budget=4"


def games_with(bot):
    """List each built-in game with this bot, and each game on playtest.tabletop with one that needs no training."""
    return [
        *(pytest.param(game, bot, id=game) for game in BUILT_IN),
        *(pytest.param(path, SMALL_SEARCH, id=name) for name, path in TABLETOP.items()),
    ]


@pytest.mark.parametrize(("game", "bot"), games_with("casual"))
@pytest.mark.slow
def test_threads_change_nothing(game, bot):
    one, four = (
        reports.play(game, games=5000, seed=7, threads=threads, strategies=["random", bot]) for threads in (1, 4)
    )
    pd.testing.assert_frame_equal(one, four)
    assert one["game"].tolist() == list(range(5000))


def test_deals_vary_and_seeds_share_no_games():
    keys = set()
    for seed in (7, 8):
        engine = Engine(job_for("monkey", "greedy", seed=seed))
        for game in range(1000):
            engine.play(game, engine.new_rows(1))
            keys.add((int(engine.state.session.key), engine.state.pile[:25].tobytes()))
    assert len({key for key, _ in keys}) == len({pile for _, pile in keys}) == 2000


@pytest.mark.parametrize(
    "command",
    [
        "run monkey",
        "study monkey first-player -p 2 -s greedy",
        "tournament monkey -s greedy -s random",
        "sweep monkey --vary bombs=2,4",
        "run tabletop-kuhn -s random",
        "study tabletop-noughts first-player -s random",
        "tournament tabletop-harbour -p 2 -s search:budget=4 -s random",
        "sweep tabletop-flood -s random --vary wall=10,14",
    ],
)
@pytest.mark.slow
def test_every_command_follows_its_seed(command):
    words = [TABLETOP.get(word, word) for word in command.split()]
    results = [document(*words, "-n", 1000, "--seed", seed) for seed in (7, 7, 8)]
    first, again, other = (each.get("table") or [each["seats"], each["length"]] for each in results)
    assert first == again != other


@pytest.mark.parametrize(("game", "bot"), games_with("casual"))
def test_a_replay_matches_its_row(game, bot):
    flags = [game, "-s", "random", "-s", bot, "--seed", 7]
    document("run", *flags, "-n", 5000, "--out", "rows.parquet")
    row, told = pd.read_parquet("rows.parquet").iloc[4217], document("replay", *flags, "--game", 4217)
    winner = None if pd.isna(row["winner"]) else row["winner"]
    assert (told["winner"], told["length"], told["strategies"][0]) == (winner, row["length"], row["strategy_0"])


@pytest.mark.parametrize(("game", "bot"), games_with("expert"))
def test_a_game_is_the_same_alone_and_in_a_batch_even_for_search_bots(game, bot):
    job = job_for(game, bot)
    engine = Engine(job)
    assert engine.play(50, engine.new_rows(1)) == rows_of(job, 52)[50]


def test_memory_is_fresh_for_each_seat_and_game():
    Path("counter.py").write_text(
        "def play(view, moves, bot):\n"
        "    if bot.memory[1] != 0 and bot.memory[1] != view.seat + 1 or bot.memory[0] > view.turns:\n"
        "        return -1\n"
        "    bot.memory[0] += 1\n"
        "    bot.memory[1] = view.seat + 1\n"
        "    return int(bot.memory[0]) % len(moves)\n"
    )
    job = job_for("monkey", "counter.py:play")
    engine = Engine(job)
    assert engine.play(50, engine.new_rows(1)) == rows_of(job, 60)[50]


def test_blocked_games_are_counted_and_can_be_replayed():
    flags = ["monkey", "-s", "random", "--set", "ranks=2", "--set", "bombs=0", "--set", "monkeys=6", "--seed", 1]
    summary = document("run", *flags, "-n", 500, "--out", "rows.csv")
    blocked = pd.read_csv("rows.csv").query("ending == 'blocked'")
    assert summary["no_winner"]["blocked"] == len(blocked) > 0
    assert sum(seat["win_rate"] for seat in summary["seats"]) + len(blocked) / 500 == pytest.approx(1)
    told = document("replay", *flags, "--game", blocked["game"].iloc[0])
    assert (told["winner"], told["ending"]) == (None, "blocked")


def test_a_changed_decision_leaves_later_dice_in_place():
    def first_rolls(strategy):
        events = replay(job_for("tokyo", strategy, cards=False, hearts=100), turns=8).events
        return [event["dice"] for event in events if event["event"] == "roll"]

    assert first_rolls("brawler") == first_rolls("random")


def test_different_strategies_take_all_seats_equally_unless_fixed():
    strategies = ["greedy", "random", "planner"]
    rotated = reports.play("monkey", games=600, strategies=strategies)
    assert all(rotated[f"strategy_{seat}"].value_counts().tolist() == [200] * 3 for seat in range(3))
    assert len(rotated.groupby(["strategy_0", "strategy_1"], observed=True)) == 6
    assert set(reports.play("monkey", games=60, strategies=strategies, fixed_seats=True)["strategy_1"]) == {"random"}


def test_progress_rises_to_the_end_in_bounded_chunks():
    shares = []
    with Runner(2, on_progress=shares.append) as runner:
        task = Task((job_for("monkey", "greedy"),), keep_rows)
        sizes = [len(tally["rows"]) for _, tally in runner.chunks([Stretch(task, 0, 600_000)], [0])]
    assert (np.diff(shares) > 0).all()
    assert shares[-1] == pytest.approx(1)
    assert max(sizes) < sum(sizes) / 2


@pytest.mark.parametrize(("game", "bot"), games_with("casual"))
@pytest.mark.slow
def test_plain_python_plays_the_same_games_as_compiled_code(game, bot):
    words = ["replay", game, "-s", bot, "-s", "random", "--seed", 3, "--game", 5]
    compiled, plain = process(*words), process(*words, NUMBA_DISABLE_JIT="1")
    assert plain.stdout == compiled.stdout != ""
