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


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _no_training_on(monkeypatch):
    """The shipped networks play any rules, however strange. test_training.py overrides this."""
    monkeypatch.setattr("playtest.strategies.learning.curriculum.Curriculum.novelties", lambda *_: [])
