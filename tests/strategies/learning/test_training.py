"""`train`, and the master's training on for new rules. Everything here is tiny."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
from support import ROOT, document, invoke

from playtest import reports
from playtest.simulator.errors import InputError, PlaytestWarning
from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.learning import auto_training, checking, shipped, trainers, training
from playtest.strategies.learning.evaluation import evaluate
from playtest.strategies.learning.trained import unpacked, untrained
from playtest.strategies.learning.training import Course, Training
from playtest.strategies.loading.recipes import learned_trainer, load_player

TRAIN = ["train", "monkey", "-p", 2, "--minutes", 0.01, "--out", "mine.net"]
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("short_training")]


def from_scratch(rounds, threads):
    rules = load_rules("monkey")
    trainer = learned_trainer(rules.game)
    course = Course(trainer.curriculum, trainer.agent, [(rules, 1)], 1)
    with Training(course, untrained(trainer.curriculum.feature_set, 1, {}), 1, threads) as school:
        for done in range(rounds):
            school.play_round(done / rounds)
    return trainer.playing(school.network), rules


def test_a_network_that_knows_nothing_learns_to_beat_greedy():
    learned, rules = from_scratch(10, threads=2)
    assert evaluate(learned, load_player(rules.game, "greedy"), rules, 1, 0.3, 2).low > 0.55


def test_any_number_of_threads_trains_the_same_network():
    assert from_scratch(3, threads=1)[0].parts == from_scratch(3, threads=3)[0].parts


def test_train_writes_a_network_that_plays_and_goes_into_results():
    summary = document(*TRAIN, "--against", "greedy")
    assert (summary["against"]["strategy"], summary["files"]) == ("greedy", ["mine.net", "mine-curve.png"])
    assert 0.55 < summary["against"]["estimate"] < 0.8
    assert document(*TRAIN, "--against", "greedy") == summary  # repeated, it trains nothing
    Path("mine.net").rename("any name.toml")
    played = document("run", "monkey", "-s", "any name.toml:mistakes=0", "-s", "greedy", "-n", 4000, "--out", "out")
    assert played["strategies"][0]["low"] > 0.55
    assert [file.read_bytes() for file in Path("out").glob("*.net")] == [Path("any name.toml").read_bytes()]
    with pytest.warns(PlaytestWarning, match="not trained for these rules with 3 players"):
        invoke("run", "monkey", "-p", 3, "-s", "any name.toml", "-n", 10)


def test_ctrl_c_keeps_the_training_and_the_same_command_goes_on(monkeypatch, capsys):
    play_round = Training.play_round

    def interrupted(self, progress):
        if progress:
            raise KeyboardInterrupt
        play_round(self, progress)

    words = ["train", "monkey", "-p", 2, "--minutes", 0.05, "--out", "mine.net"]
    with monkeypatch.context() as patch, pytest.raises(click.Abort):
        patch.setattr(Training, "play_round", interrupted)
        invoke(*words)
    assert sorted(path.name for path in Path().iterdir()) == ["mine.net.partial"]
    invoke(*words)
    assert "Going on from mine.net.partial" in capsys.readouterr().err
    assert sorted(path.name for path in Path().iterdir()) == ["mine-curve.png", "mine.net"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["train", "monkey", "--minutes", "soon"], "--minutes"),
        (["train", "monkey", "--out", "notes.txt"], "already exists"),
        (["train", "monkey", "--start", "notes.txt"], "notes.txt.*damaged"),
        (["train", "tokyo", "--against", "perfect"], "two players|cards"),
        (["run", "monkey", "-s", "missing.net"], "does not exist"),
        (["run", "monkey", "-s", ROOT / "playtest/strategies/tokyo/master/master.net"], "plays tokyo, not monkey"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(words, complaint):
    Path("notes.txt").write_text("mine")
    with pytest.raises(InputError, match=complaint):
        invoke(*words)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("notes.txt", "mine")]


@pytest.mark.parametrize(
    ("game", "changes", "novelties"),
    [
        ("tokyo", {"start_energy": [0, 1, 2], "jets.cost": 2, "rolls": 4, "max_turns": 20}, []),
        ("tokyo", {"jets.cost": 20, "tank.copies": 0}, []),
        ("tokyo", {"points_to_win": 40, "start_energy": 50}, ["start_energy", "points_to_win"]),
        ("tokyo", {"tank.copies": 30}, ["the deck"]),
        ("tokyo", {"start_cards": ["jets"], "jets.when": "yield", "jets.do": "score 1"}, []),
        ("tokyo", {"deck": ROOT / "examples" / "own-cards.csv"}, ["the deck"]),
        ("tokyo", {"tank.copies": 30, "cards": False}, []),
        ("monkey", {"extra_tiles": [-2, 2], "bombs": 6, "chips": 5}, []),
        ("monkey", {"max_step": 9}, ["max_step"]),
    ],
)
def test_only_large_edits_are_new_to_the_master(game, changes, novelties):
    rules = load_rules(game, **changes)
    assert learned_trainer(rules.game).curriculum.novelties(rules) == novelties


@pytest.fixture
def trained_networks(monkeypatch):
    """Training on is cut to one round, and what it would cache goes here."""
    monkeypatch.setattr(auto_training, "STAGES", (1,))
    monkeypatch.setattr(auto_training, "EVALUATION_SECONDS", 0.5)
    stored = {}

    def save(key, content):
        stored[key] = content
        return True

    cache = SimpleNamespace(load=stored.get, save=save, drop=lambda key: stored.pop(key, 0))
    monkeypatch.setattr(trainers, "cache", cache)
    monkeypatch.setattr(auto_training, "cache", cache)
    return stored


@pytest.mark.filterwarnings("ignore:.*(training on|weaker)")
def test_a_studys_own_variations_share_one_network_and_the_skill_study_trains_a_counter(trained_networks):
    asked = {"players": 2, "settings": {"max_step": 2}, "games": 20, "seed": 1}
    assert reports.study("monkey", "rulings", **asked)["change"].nunique() > 5
    assert len(trained_networks) == 1
    skill = reports.study("monkey", "skill", **asked)
    said = " ".join(skill.attrs["findings"])
    assert len(trained_networks) == 2
    assert list(skill["against"][skill["strategy"] == "counter"]) == ["master"]
    assert "counter trained on for max_step = 2 with 2 players" in said


@pytest.mark.filterwarnings("ignore:.*(training|weaker)")
@pytest.mark.parametrize("last_round", [2, 5], ids=["in the first stage", "in the second"])
def test_after_ctrl_c_the_master_goes_on_to_the_network_of_an_unbroken_training(
    monkeypatch, trained_networks, last_round
):
    monkeypatch.setattr(auto_training, "STAGES", (3, 3))
    monkeypatch.setattr(auto_training, "EVALUATION_SECONDS", 0.05)
    monkeypatch.setattr(
        shipped.ShippedTrainer,
        "shipped",
        lambda trainer, game, file="": untrained(trainer.curriculum.feature_set, 1, {}),
    )
    rules, play_round, played = load_rules("monkey", max_step=9), Training.play_round, []

    def counted(self, progress):
        play_round(self, progress)
        played.append(self.rounds)
        if played == list(range(1, last_round + 1)):
            raise KeyboardInterrupt

    unbroken = learned_trainer(rules.game).prepare(rules, 2).files
    trained_networks.clear()
    monkeypatch.setattr(Training, "play_round", counted)
    with pytest.raises(KeyboardInterrupt):
        learned_trainer(rules.game).prepare(rules, 2)
    assert learned_trainer(rules.game).prepare(rules, 1).files.keys() == unbroken.keys()  # named by their weights
    assert played == list(range(1, 8))
    assert len(trained_networks) == 1


def test_a_second_training_for_the_same_file_is_refused(monkeypatch):
    def meanwhile(self, progress):
        with pytest.raises(InputError, match=r"Another playtest is training mine\.net"):
            invoke(*TRAIN)
        raise KeyboardInterrupt

    monkeypatch.setattr(Training, "play_round", meanwhile)
    with pytest.raises(click.Abort):
        invoke(*TRAIN)


def test_the_wait_that_is_printed_is_that_of_the_rounds_that_follow(monkeypatch, trained_networks):
    """By a clock on which a round takes 2 seconds, once the first short ones are over."""
    clock, told = SimpleNamespace(now=0), []

    def play_round(self, progress):
        self.rounds, clock.now = self.rounds + 1, clock.now + (2 if self.rounds >= training.WARM_UP else 0.1)

    monkeypatch.setattr(auto_training, "STAGES", (80,))
    monkeypatch.setattr(Training, "play_round", play_round)
    monkeypatch.setattr(auto_training, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(auto_training, "tell", lambda text: told.append((text, clock.now)))
    rules = load_rules("monkey", max_step=2)
    learned_trainer(rules.game).prepare(rules, 2)
    text, then = told[0]
    assert int(re.search(r"about (\d+) more seconds", text)[1]) == pytest.approx(clock.now - then, rel=0.05)


def test_a_seated_network_judges_its_own_games_so_nothing_is_trained(trained_networks):
    network = ROOT / "playtest/strategies/monkey/master/master.net"
    with pytest.warns(PlaytestWarning, match="not trained for these rules"):
        summary = document("run", "monkey", "--set", "max_step=2", "-s", network, "--adjust", "-n", 200)
    assert summary["variance_cut"] > 1
    assert not trained_networks


def test_the_master_trains_on_once_says_so_and_owns_up_to_being_weaker(monkeypatch, trained_networks):
    monkeypatch.setattr(
        shipped.ShippedTrainer,
        "shipped",
        lambda trainer, game, file="": untrained(trainer.curriculum.feature_set, 1, {}),
    )
    words = ["run", "monkey", "-s", "master", "--set", "max_step=9", "-n", 200, "--seed", 1]
    with pytest.warns(PlaytestWarning) as said:
        first = document(*words, "--out", "out")
    assert any("max_step = 9 with 2 players, so it is training on for about" in str(each.message) for each in said)
    assert "is weaker than" in first["notes"][0]
    assert any(name.endswith(".net") for name in json.loads(Path("out/manifest.json").read_text("utf-8"))["files"])
    monkeypatch.setattr(training.Training, "play_round", lambda *_: pytest.fail("it trained again"))
    with pytest.warns(PlaytestWarning, match="is weaker than"):
        assert document(*words, "--set", "first_hand=5")["notes"] == first["notes"]


def test_threads_that_start_together_point_at_the_same_lasting_tables():
    rules = load_rules("tokyo", dice=8)
    trainer, together = learned_trainer(rules.game), threading.Barrier(4)
    network = untrained(trainer.curriculum.feature_set, 1, {})

    def addresses(_):
        together.wait()
        (space,) = training.space_with(network, trainer.agent, rules, trainer.agent.weights)
        return space["plan"]["handfuls"], space["brain"]["network"]["rows"], space["brain"]["network"]["stacks"]

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(addresses, range(4)))) == 1


@pytest.mark.usefixtures("bot_check")
def test_the_shipped_master_holds_against_every_rival_and_pays_for_each_once(monkeypatch, trained_networks):
    rules = load_rules("monkey")
    found = load_player(rules.game, "master").examine(rules, [load_player(rules.game, "greedy")], 0.02, 1)
    assert [rival.name for rival in found.rivals] == ["planner", "expert", "counter", "a second master", "greedy"]
    assert found.passed
    monkeypatch.setattr(checking, "check", lambda *_: pytest.fail("it was checked again"))
    assert load_player(rules.game, "master").examine(rules, [], 0.02, 1).rivals == found.rivals[:-1]


@pytest.mark.usefixtures("bot_check")
def test_a_beaten_master_trains_on_once_and_then_plays_from_that_network(monkeypatch, trained_networks):
    monkeypatch.setattr(
        shipped.ShippedTrainer,
        "shipped",
        lambda trainer, game, file="": untrained(trainer.curriculum.feature_set, 1, {}),
    )
    monkeypatch.setattr(auto_training, "EVALUATION_SECONDS", 0.05)
    rules = load_rules("monkey")
    master = load_player(rules.game, "master")
    with pytest.warns(PlaytestWarning, match="master is beaten by .* so it is training on"):
        found = master.examine(rules, [], 0.02, 2)
    assert not found.passed  # one round cannot make up for knowing nothing
    prepared = master.prepare(rules, 1)
    assert "So master trained on" in prepared.note
    (content,) = prepared.files.values()
    assert not unpacked(content, "monkey", learned_trainer(rules.game).curriculum.feature_set).about["against"]
    monkeypatch.setattr(Training, "play_round", lambda *_: pytest.fail("it trained again"))
    assert master.examine(rules, [], 0.02, 1) == load_player(rules.game, "master").examine(rules, [], 0.02, 1) == found


@pytest.mark.usefixtures("bot_check")
@pytest.mark.filterwarnings("ignore:.*not trained for")
def test_a_network_in_a_file_is_checked_but_never_trained(monkeypatch, trained_networks):
    rules = load_rules("monkey")
    feature_set = learned_trainer(rules.game).curriculum.feature_set
    Path("weak.net").write_bytes(untrained(feature_set, 1, {"game": "monkey"}).content)
    monkeypatch.setattr(Training, "play_round", lambda *_: pytest.fail("it trained"))
    assert not load_player(rules.game, "weak.net").examine(rules, [], 0.02, 1).passed


@pytest.mark.usefixtures("bot_check")
@pytest.mark.filterwarnings("ignore:.*(training on|weaker)")
@pytest.mark.parametrize(("study", "networks"), [("first-player", 1), ("skill", 2)])
def test_a_counter_is_trained_for_the_check_only_if_the_study_needs_it(trained_networks, study, networks):
    found = reports.study("monkey", study, players=2, settings={"max_step": 2}, games=20, tolerance=20, seed=1)
    assert [rival["name"] for rival in found.attrs["bot_check"]["rivals"]].count("counter") == 1
    assert sum(key.startswith("network-") for key in trained_networks) == networks
