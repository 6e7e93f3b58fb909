"""A kernel that is linked for its job plays the same games as the ordinary one."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest
from support import PIG, RELEASED_PIG, document, job_for, pig_with
from tabletop_games import EXAMPLES, loaded

from playtest.simulator.engine import linked_kernels
from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.linked_kernels import Linking, linked_kernel
from playtest.simulator.errors import InputError

BOT = "def roll_or_hold(view, choices, bot):\n    return view.stake > view.rules.goal // 6\n"
GOAL = ">= view.rules.goal:"


def games(job, kernel=None, count=500):
    """Not those of the trial."""
    engine = Engine(job, linked=kernel)
    return engine.play(10**6, engine.new_rows(count))


def assert_same_when_linked(job):
    kernel = linked_kernel(job, Linking.ALWAYS)
    assert kernel and kernel.address != Engine(job).kernel.address
    assert np.array_equal(games(job, kernel), games(job))
    return kernel


@pytest.fixture
def _no_trial(monkeypatch):
    """So that only what is left unfolded can keep the games the same."""
    monkeypatch.setattr(linked_kernels, "_passes_trial", lambda *_: True)


def edited_pig(*changes):
    pig_with(*changes)
    return job_for("game.py", "random")


@pytest.mark.usefixtures("_no_trial")
@pytest.mark.slow
def test_mixed_line_ups_plug_ins_and_users_games():
    Path("bot.py").write_text(BOT)
    assert_same_when_linked(
        job_for("monkey", "planner", "planner:mistakes=0.2", "greedy", players=3, fixed_seats=False)
    )
    assert_same_when_linked(job_for(RELEASED_PIG, "bot.py", "cautious", fixed_seats=False))
    assert_same_when_linked(job_for(loaded(EXAMPLES["harbour"]), "random", players=3))


def test_the_options_are_compiled_in_and_a_stored_kernel_serves_only_its_own(monkeypatch):
    monkeypatch.setattr(linked_kernels, "_TRIAL_GAMES", 10)
    job, longer = (job_for(PIG, "random", goal=goal) for goal in (31, 90))
    kernel = assert_same_when_linked(job)
    assert np.array_equal(games(longer, kernel), games(job))
    assert linked_kernel(dataclasses.replace(job, seed=77), Linking.IF_STORED)
    assert not linked_kernel(longer, Linking.IF_STORED)
    assert not linked_kernel(job_for(PIG, "random:mistakes=0.5", goal=31), Linking.IF_STORED)


@pytest.mark.usefixtures("_no_trial")
@pytest.mark.parametrize(
    "changes",
    [
        [("    view.seat = state.turns = 0\n", "    view.seat = state.turns = 0\n    view.rules.goal = 20\n")],
        [("turns=", "spare=RULES, turns="), (GOAL, ">= state.spare.goal + 20:")],
        [("\nSTATE =", "\nOTHERS = np.ones(2, RULES)\nSTATE ="), (GOAL, ">= OTHERS[1].goal + 20:")],
    ],
    ids=["written", "a second in the state", "a second in a table"],
)
def test_a_field_that_may_differ_is_left_alone(changes):
    assert_same_when_linked(edited_pig(*changes))


@pytest.mark.usefixtures("_no_trial")
def test_code_that_numba_optimises_by_itself_is_not_linked():
    helper = "@numba.njit\ndef lower(rules):\n    rules.goal = 20\n\n\n@compiled\ndef set_up"
    job = edited_pig(
        ("@compiled\ndef set_up", helper), ("    view.seat = state", "    lower(view.rules)\n    view.seat = state")
    )
    assert not linked_kernel(job, Linking.ALWAYS)


def test_one_that_plays_other_games_is_not_used(monkeypatch):
    monkeypatch.setattr(linked_kernels, "doubtful_types", lambda *_: set())
    assert not linked_kernel(
        edited_pig(("turns=", "spare=RULES, turns="), (GOAL, "> state.spare.goal:")), Linking.ALWAYS
    )


def test_only_a_long_run_is_linked_unless_the_user_says_otherwise(monkeypatch):
    asked, words = [], ("run", PIG, "-s", "random", "-n", 3000, "--seed", 1)
    link = linked_kernel
    monkeypatch.setattr(
        "playtest.simulator.batch.task.linked_kernel", lambda *args: asked.append(link(*args)) or asked[-1]
    )
    seats = document(*words)["seats"]
    monkeypatch.setattr(linked_kernels, "_SECONDS_TO_REPAY", 1e-9)
    assert document(*words)["seats"] == seats
    monkeypatch.setenv("PLAYTEST_LINK", "never")
    document(*words)
    assert list(map(bool, asked)) == [False, True, False]
    monkeypatch.setenv("PLAYTEST_LINK", "yes")
    with pytest.raises(InputError, match="always or never"):
        document(*words)
