"""Stored playthroughs and checksums: a speed-up must change neither.

After a deliberate change to a rule or a bot, rewrite them with:  UPDATE_SNAPSHOTS=1 python start.py test -k snapshots
"""

import hashlib
import os

import pytest
from checksums import BATCHES, checksums
from every_game import GAMES
from support import ROOT, invoke, job_for, rows_of
from tabletop_games import EXAMPLES, loaded

from playtest.reports.findings.story import story_lines
from playtest.simulator.batch.frames import rows_frame
from playtest.simulator.engine.replay import replay
from playtest.simulator.model.registry import game_argument

SNAPSHOTS = ROOT / "tests" / "fixtures" / "snapshots"
PLAYTHROUGHS = {  # the game, and its flags
    "monkey-reference": ("monkey", "-s random -s greedy"),
    "monkey-planner": ("monkey", "-p 4"),
    "tokyo-no-cards": ("tokyo", "-p 2 -s brawler -s random --set cards=false"),
    "tokyo-balanced": ("tokyo", "-p 5"),
    "pig": ("pig", "-s cautious -s random"),
}


def assert_stored(name, text):
    if os.environ.get("UPDATE_SNAPSHOTS"):
        (SNAPSHOTS / name).write_text(text, "utf-8", newline="\n")
    assert text == (SNAPSHOTS / name).read_text("utf-8")


@pytest.mark.parametrize(
    "name", [name if "tokyo" in name else pytest.param(name, marks=pytest.mark.oldest) for name in PLAYTHROUGHS]
)
def test_playthrough(name):
    game, flags = PLAYTHROUGHS[name]
    assert_stored(f"{name}.txt", invoke("replay", game_argument(GAMES[game]), *flags.split(), "--seed", 1))


@pytest.mark.oldest
def test_a_designers_game():
    """With the hash of a batch, so that its search is held to the same games on every machine too."""
    job = job_for(loaded(EXAMPLES["harbour"]), "search:budget=8", "random", players=3)
    batch = hashlib.sha256(rows_frame(job, rows_of(job, 300)).to_csv(lineterminator="\n").encode()).hexdigest()[:16]
    assert_stored("harbour.txt", "\n".join([*story_lines(replay(job, turns=6)), batch, ""]))


def test_every_game_has_a_playthrough_and_a_checksum():
    assert {game for game, _ in PLAYTHROUGHS.values()} == set(GAMES)
    assert {game for _, game, *_ in BATCHES.values()} == set(GAMES)


@pytest.mark.slow
def test_checksums_of_the_code_that_users_run():
    assert_stored("checksums.txt", checksums())
