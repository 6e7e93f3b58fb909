"""Compiled code is bounds-checked in every test but the checksums, and cached apart from the user's own."""

import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["PLAYTEST_CACHE"] = str(Path(__file__).parents[1] / ".pytest_cache" / "compiled")
gc.set_threshold(50_000)  # as the command line does, since most of the tests' time is compiling

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=3000)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _no_unforeseen_training(monkeypatch, request):
    """A minute's training would pass unnoticed, so a test that needs one must ask for `short_training`."""

    def refuse(trainer, rules, threads):
        pytest.fail(f"{trainer.agent.name} began to train for {rules.game.title}")

    if "short_training" not in request.fixturenames:
        monkeypatch.setattr("playtest.strategies.learning.shipped.ShippedTrainer._trained_on", refuse)
        monkeypatch.setattr("playtest.strategies.tabletop.trainer.TwinTrainer._trained_on", refuse)


@pytest.fixture(autouse=True)
def _no_unforeseen_check(monkeypatch, request):
    """A learned bot's check takes seconds, so it passes unplayed unless a test asks for `bot_check`."""
    from playtest.simulator.engine.player import BotCheck  # which must wait for the environment above

    def passed(trainer, rules, rivals, tolerance, threads):
        return BotCheck(rules.players, tolerance, ())

    if "bot_check" not in request.fixturenames:
        monkeypatch.setattr("playtest.strategies.learning.trainers.Trainer.examine", passed)


@pytest.fixture
def bot_check(monkeypatch):
    monkeypatch.setattr("playtest.strategies.learning.checking.LOOK_SECONDS", (0.05, 0.2))


@pytest.fixture
def short_training(monkeypatch):
    """A designer's master also starts afresh, or it would depend on which tests had run before."""
    monkeypatch.setattr("playtest.strategies.tabletop.stages.SCALE", 0.02)
    monkeypatch.setattr("playtest.strategies.tabletop.ancestors.remember", lambda rules, key: None)
    monkeypatch.setattr("playtest.strategies.learning.checking.LOOK_SECONDS", (0.05, 0.2))
    monkeypatch.setattr("playtest.strategies.learning.auto_training.STAGES", (10,))
    monkeypatch.setattr("playtest.strategies.learning.auto_training.EVALUATION_SECONDS", 0.1)


@pytest.fixture
def shipped_networks(monkeypatch):
    """For a test of many strange rules, in which the master's strength is beside the point: it does not train on."""
    monkeypatch.setattr("playtest.strategies.learning.curriculum.Curriculum.novelties", lambda *_: [])
