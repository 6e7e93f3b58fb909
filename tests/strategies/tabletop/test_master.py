"""The master of a designer's game. Training is cut short here: benchmarks/any_game.py has the full figures."""

import dataclasses
import io
import zipfile
from pathlib import Path

import best_replies
import numpy as np
import pytest
from support import document, invoke, job_for, rows_of
from tabletop_games import EXAMPLES, game_from, loaded, write_game

from playtest import reports
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.replay import replay
from playtest.simulator.engine.session import twin_of
from playtest.simulator.errors import InputError, PlaytestWarning
from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.loading.recipes import learned_trainer, load_player
from playtest.strategies.tabletop import ancestors, stages
from playtest.strategies.tabletop.weights import Twins, read, untrained

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore:.*so it is training", "ignore:A rough first figure", "ignore:.*not trained for"),
    pytest.mark.usefixtures("short_training"),
]
KUHN, PIG, FLOOD, HARBOUR = (EXAMPLES[name] for name in ("kuhn", "pig", "flood", "harbour"))
REMEMBER = ancestors.remember
# Each player makes one pick, and wins a point if it is the option's number.
PICKING = "s.score[me] += choose(s, me, 'pick', range(6)) == s.rules.right\nif me: finish(s, s.score)"


@pytest.fixture
def no_networks(monkeypatch):
    """Networks are kept in a dictionary that starts empty, and compiled code where it always is."""
    kept = {}
    for module in ("learning.trainers", "tabletop.trainer", "tabletop.stages", "tabletop.ancestors"):
        monkeypatch.setattr(f"playtest.strategies.{module}.cache", own_cache := type("Cache", (), {}))
        own_cache.load, own_cache.has, own_cache.save = kept.get, kept.__contains__, kept.__setitem__
        own_cache.drop = lambda key: kept.pop(key, None)
    return kept


def picking_game():
    return game_from("score: PerSeat[int]", PICKING, "options={'right': option(2, readings=[5])}")


def test_the_master_bluffs_at_kuhn_poker(monkeypatch):
    """Any strategy that never mixes its play gives a best reply at least 1/12 of a chip, averaged over the seats."""
    monkeypatch.setattr(stages, "SCALE", 0.1)
    job = job_for(loaded(KUHN), "master")
    space = job.players[0].workspace(job.rules, {})
    job = dataclasses.replace(job, players=(dataclasses.replace(job.players[0], workspace=lambda *_: space),) * 2)
    chances = space["options"]["chance"][0]
    policy = best_replies.policy_of("kuhn", job, lambda engine: chances, lambda game: twin_of(game) == 0)
    assert not learned_trainer(job.rules.game).network_for(job.rules).weights[0].takes_best
    assert sum(best_replies.gains("kuhn", policy)) / 2 < 0.03
    assert best_replies.value("kuhn", policy) == pytest.approx(-1 / 18, abs=0.01)


def test_scenery_hides_nothing():
    """Only the last field says which pick is right, and 400 cells that never change come before it."""
    rules = "s.right = roll(s, 4)\nif me: win(s, int(choose(s, me, 'pick', [1, 2, 3, 4]) == s.right))"
    game = game_from("board: Grid[20, 20] = 7; right: int", rules)
    assert (rows_of(job_for(game, "master"), 500)["winner"] == 1).all()


def test_the_networks_are_the_same_on_any_number_of_threads_and_after_ctrl_c(no_networks, monkeypatch):
    rules = load_rules(loaded(KUHN))
    unbroken = learned_trainer(rules.game).network_for(rules, 8)
    assert not [key for key in no_networks if key.startswith("leg")]
    no_networks.clear()
    learn, legs = stages.learn_side_by_side, []

    def interrupted(*arguments):
        legs.append(arguments[1])
        if len(legs) == 3:
            raise KeyboardInterrupt
        learn(*arguments)

    monkeypatch.setattr(stages, "learn_side_by_side", interrupted)
    with pytest.raises(KeyboardInterrupt), pytest.warns(PlaytestWarning, match="repeat the command to go on"):
        learned_trainer(rules.game).network_for(rules, 1)
    assert learned_trainer(rules.game).network_for(rules, 1).digest == unbroken.digest
    assert legs[3] == legs[2] != legs[0]
    assert not np.array_equal(*(each.outputs[:128] for each in unbroken.weights))


def test_after_an_edit_it_starts_from_the_nearest_network_and_learns_the_new_rule(no_networks, monkeypatch):
    monkeypatch.setattr(ancestors, "remember", REMEMBER)
    rules = load_rules(picking_game())
    trainer, edited = learned_trainer(rules.game), rules.changed({"right": 4})
    first, far = trainer.network_for(rules), trainer.network_for(rules.changed({"right": 0, "max_turns": 9}))
    assert not first.about["has_ancestor"] and far.about["has_ancestor"]
    assert ancestors.nearest(edited)[0].digest == first.digest
    assert "trained on from" in trainer.prepare(edited, 2).note
    assert (rows_of(Job(edited, (load_player(rules.game, "master"),) * 2, 1), 50)["score"][:, :2] == 1).all()


def test_a_variation_is_played_by_a_network_that_has_practised_it(monkeypatch):
    """Under either reading the first player wins by picking rightly. Under the other, it must learn a new pick."""
    monkeypatch.setattr(stages, "SCALE", 0.05)
    rules = "win(s, 0 if choose(s, 0, 'pick', range(6)) == s.rules.right else 1)"
    path = write_game("", rules, "options={'right': option(2, readings=[5])}")
    table = reports.study(path, "rulings", strategies="master", games=400, seed=1)
    (first_seat,) = table[table["figure"] == "seat_0"].itertuples()
    assert first_seat.before == first_seat.after == 1


def test_an_untrained_master_fails_its_check_and_no_verdict_rests_on_it(bot_check):
    game = picking_game()
    Path("new.net").write_bytes(Twins((untrained(1), untrained(2)), {"game": game.name}).content)
    found = document("study", "game.py", "first-player", "-s", "new.net", "-n", 4000, "--seed", 1)
    gains = {each["name"]: each["estimate"] for each in found["bot_check"]["rivals"]}
    assert found["bot_check"]["passed"] is False
    assert gains["counter"] == pytest.approx(5 / 12, abs=0.05)  # it wins 5 in 6, and shares the rest
    assert {row["verdict"] for row in found["table"]} == {"undecided"}
    assert document("study", "game.py", "first-player", "-s", "master", "-n", 400)["bot_check"]["passed"]


@pytest.mark.parametrize(
    ("path", "bots"),
    [(KUHN, ["master"]), (PIG, ["master", "random"]), (FLOOD, ["master"]), (HARBOUR, ["casual", "master"])],
    ids=["payouts", "dice", "one table", "hands"],
)
def test_luck_averages_nothing_whoever_plays_and_explains_some_of_the_result(path, bots):
    job = job_for(loaded(path), *bots)
    critic = next(each for each in job.players if each.is_learned)
    plain, measured = rows_of(job, 3000), rows_of(dataclasses.replace(job, critic=critic), 3000, 2)
    assert (plain["seat_payoffs"] == measured["seat_payoffs"]).all()
    payoffs, luck = measured["seat_payoffs"][:, 0], measured["luck"][:, 0]
    assert abs(luck.mean()) < 3.5 * luck.std() / len(luck) ** 0.5
    assert (payoffs - luck).var() < payoffs.var()


def test_adjusted_intervals_cover_the_exact_value_of_random_play_at_kuhn_poker():
    """Uniform play gives the first seat 1/8 of a chip, whichever network judges the luck."""
    runs = [document("run", KUHN, "-s", "random", "--adjust", "-n", 300, "--seed", seed) for seed in range(40)]
    seats = [run["seats"][0] for run in runs]
    assert sum(seat["adjusted_payout_low"] <= 1 / 8 <= seat["adjusted_payout_high"] for seat in seats) >= 35
    assert min(run["variance_cut"] for run in runs) > 1


def test_a_replay_gives_each_seats_chances_or_the_payout_that_it_expects():
    job = job_for(loaded(PIG), "master")
    told = replay(job, appraiser=job.players[0])
    first, *_, last = (event["chances"] for event in told.events if "chances" in event)
    assert first == pytest.approx([0.53, 0.47], abs=0.06)
    assert last[told.winner] > first[told.winner]
    assert "expects" in invoke("replay", KUHN, "-s", "master", "--seed", 1)


def test_train_goes_on_from_a_network_of_the_first_format_and_its_file_plays():
    fixtures = Path(__file__).parents[2] / "fixtures" / "release-2"
    village, old = fixtures / "village.py", fixtures / "village.net"
    document("train", village, "-p", 2, "--start", old, "--minutes", 0.02, "--seed", 1, "--out", "new.net")
    summary = document("run", village, "-p", 2, "-s", "new.net", "-s", "random", "-n", 400, "--seed", 1)
    assert summary["strategies"][0]["low"] > 0.6


@pytest.mark.parametrize("damage", [lambda rows: rows[:5], lambda rows: rows * np.nan, lambda rows: rows.astype("f8")])
def test_a_damaged_network_is_refused(damage):
    game, twins = loaded(KUHN), Twins((untrained(1),), {"game": "kuhn"})
    assert read(twins.content, game).digest == twins.digest
    with zipfile.ZipFile(io.BytesIO(twins.content)) as whole, zipfile.ZipFile(content := io.BytesIO(), "w") as damaged:
        for name in whole.namelist():
            np.save(rows := io.BytesIO(), damage(twins.weights[0].outputs))
            damaged.writestr(name, rows.getvalue() if name == "0.outputs.npy" else whole.read(name))
    with pytest.raises(InputError, match="damaged"):
        read(content.getvalue(), game)


def test_training_that_was_interrupted_is_not_taken_up_after_an_edit_of_the_rules(no_networks):
    def first_leg(turn):
        rules = load_rules(game_from("score: PerSeat[int]", turn, "options={'right': 2}"))
        training = stages.Stages(learned_trainer(rules.game).agent, rules, 1, 1, "")
        return training.self_play(Twins((untrained(1),), {}), stages.Stage(1)).digest

    assert first_leg(PICKING) == first_leg(PICKING) != first_leg(PICKING.replace("+=", "-="))
