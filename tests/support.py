"""Ways to drive the product from a test."""

import contextlib
import io
import json
import math
import os
import subprocess
import sys
import warnings
from pathlib import Path

import pandas as pd

from playtest.cli.commands import playtest
from playtest.simulator.batch.frames import play_rows
from playtest.simulator.batch.runner import Runner
from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Behaviour, Player
from playtest.simulator.errors import PlaytestWarning
from playtest.simulator.files.text_files import TomlFile
from playtest.simulator.model.rule_files import load_rules
from playtest.strategies.loading.recipes import line_up, load_player

ROOT = Path(__file__).parents[1]
PIG = str(ROOT / "examples" / "pig.py")
RELEASED_PIG = str(ROOT / "tests" / "fixtures" / "format-1" / "pig.py")
COMMAND = [sys.executable, "-P", "-m", "playtest"]


def job_for(game, *strategies, seed=1, fixed_seats=True, **options):
    rules = load_rules(game, **options)
    return Job(rules, line_up(rules, [load_player(rules.game, spec) for spec in strategies]), seed, fixed_seats)


def rows_of(job, games, threads=1):
    with Runner(threads) as runner:
        return play_rows(job, games, runner)


def assert_same_rows(one, other):
    if not one.equals(other):  # pandas' own check explains the difference, but takes a minute over a million rows
        pd.testing.assert_frame_equal(one, other, check_exact=True)


def assert_rate(hits, expected, errors=4):
    """Within a few standard errors of a known chance."""
    assert abs(hits.mean() - expected) < errors * math.sqrt(expected * (1 - expected) / len(hits))


def invoke(*words):
    """A command's standard output, in this process. Bad input raises."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        playtest([str(word) for word in words], standalone_mode=False)
    return output.getvalue()


def document(*words):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(invoke(*words, "--json"), parse_constant=refuse)


def process(*words, **environment):
    """A command as a user runs it."""
    command = [*COMMAND, *map(str, words)]
    environment = {**os.environ, **environment}
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", env=environment, timeout=400
    )


def written(data):
    return TomlFile(Path("position.toml"), "", data)


class Puppet:
    """Stands in for every seat, and hands each decision to a Python function of the test's."""

    decide = None

    @staticmethod
    def _behaviour(index):
        return Behaviour(lambda view, choices, bot: Puppet.decide(index, view, choices), ())

    @classmethod
    def job(cls, rules, seed=1):
        behaviours = tuple(_BEHAVIOURS[: len(rules.game.decisions)])
        return Job(rules, (Player("puppet", behaviours, {}),) * rules.players, seed)

    @classmethod
    def seat(cls, engine: Engine, decide):
        cls.decide = decide
        with warnings.catch_warnings(action="ignore", category=PlaytestWarning):
            engine.seat_players()


_BEHAVIOURS = [Puppet._behaviour(index) for index in range(16)]


def pig_with(*changes):
    """Write Pig with some changes as game.py, and give the line of the first change."""
    text = original = Path(PIG).read_text("utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    Path("game.py").write_text(text, "utf-8")
    return original[: original.index(changes[0][0])].count("\n") + 1
