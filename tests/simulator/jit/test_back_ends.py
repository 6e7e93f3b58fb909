"""The back end that keeps to numba's public API, and when it is chosen.

It takes minutes over Tokyo, so that is checked on request:  ALL_BACK_ENDS=1 python start.py test -k back_ends
"""

import importlib.metadata
import os
import re
import sys
from pathlib import Path

import pandas as pd
import pytest
from checksums import checksums
from support import PIG, ROOT, process

from playtest.simulator.jit import back_ends

pytestmark = pytest.mark.slow

COMPILING = "happens once"
ON_REQUEST = pytest.mark.skipif(not os.environ.get("ALL_BACK_ENDS"), reason="slow to compile")


@pytest.fixture
def choice(monkeypatch):
    monkeypatch.delenv("PLAYTEST_JIT", raising=False)
    monkeypatch.setattr(back_ends, "TRIED_RELEASES", (importlib.metadata.version("numba").rsplit(".", 1)[0],))
    back_ends._private_works.cache_clear()
    yield lambda: back_ends.chosen().__name__.rpartition(".")[2]
    back_ends._private_works.cache_clear()


def test_a_release_that_was_not_tried_gets_the_public_back_end(choice, monkeypatch):
    assert choice() == "private"
    monkeypatch.setattr(importlib.metadata, "version", lambda name: "0.999.0")
    assert choice() == "public"


def test_a_private_back_end_that_cannot_be_imported_is_passed_over(choice, monkeypatch):
    monkeypatch.setitem(sys.modules, "playtest.simulator.jit.private", None)
    assert choice() == "public"


def test_a_private_back_end_that_gives_wrong_answers_is_passed_over(choice, monkeypatch):
    monkeypatch.setattr("playtest.simulator.jit.private.FAILED", 0)
    assert choice() == "public"


def test_the_setting_chooses_and_a_wrong_one_is_refused(choice, monkeypatch):
    monkeypatch.setenv("PLAYTEST_JIT", "public")
    assert choice() == "public"
    done = process("run", PIG, "-n", 10, PLAYTEST_JIT="fast")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "set it to public or private" in done.stderr


def test_only_the_private_back_end_imports_numbas_internals():
    documented = {"numba", "numba.extending", "numba.core.cgutils"}
    its_own = {ROOT / "playtest/simulator/jit" / name for name in ("private.py", "pieces.py")}
    for path in set(ROOT.glob("playtest/**/*.py")) - its_own:
        assert set(re.findall(r"(?m)^\s*(?:from|import) (numba\S*)", path.read_text("utf-8"))) <= documented, path


def test_both_back_ends_play_the_same_games():
    command = [
        "run",
        "monkey",
        "-p",
        4,
        "-s",
        "planner",
        "-s",
        "random",
        "-s",
        "greedy",
        "-n",
        5000,
        "--seed",
        1,
        "--out",
    ]
    process(*command, "usual.parquet", NUMBA_BOUNDSCHECK="0").check_returncode()
    process(*command, "public.parquet", NUMBA_BOUNDSCHECK="0", PLAYTEST_JIT="public").check_returncode()
    pd.testing.assert_frame_equal(pd.read_parquet("usual.parquet"), pd.read_parquet("public.parquet"))


@ON_REQUEST
def test_the_public_back_end_gives_the_stored_checksums():
    assert checksums(PLAYTEST_JIT="public") == (ROOT / "tests/fixtures/snapshots/checksums.txt").read_text("utf-8")


def test_the_public_back_end_keeps_its_own_code_on_disk_and_rebuilds_what_is_damaged():
    def run(back_end):
        done = process("run", PIG, "-n", 500, "--seed", 1, PLAYTEST_JIT=back_end, PLAYTEST_CACHE="cache")
        return COMPILING in done.stderr, done.stdout.splitlines()[:6]

    _, expected = run("")
    assert [run("public"), run("public")] == [(True, expected), (False, expected)]
    for file in Path("cache").iterdir():
        file.write_bytes(file.read_bytes()[:-40])
    assert run("public") == (True, expected)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("view.stake = 99; return 0", "read-only"),
        ("view.scores[0] = 99; return 0", "read-only"),
        ("return view.scores[8 + view.seat] * 0", "IndexError.*bot.py, line 2"),
    ],
)
def test_the_public_back_end_checks_users_code(line, complaint, monkeypatch):
    monkeypatch.delenv("NUMBA_BOUNDSCHECK")
    Path("bot.py").write_text(f"def play(view, choices, bot):\n    {line}\n")
    done = process("run", PIG, "-s", "bot.py", "-n", 10, PLAYTEST_JIT="public")
    assert done.returncode == 1
    assert re.search(f"Error: Strategy bot.py.*{complaint}", done.stderr)


@ON_REQUEST
def test_the_public_back_end_plays_rules_that_call_themselves():
    command = ["run", "ferries", "-s", "random", "-n", 500, "--seed", 1, "--out"]
    process(*command, "usual.parquet").check_returncode()
    process(*command, "public.parquet", PLAYTEST_JIT="public").check_returncode()
    pd.testing.assert_frame_equal(pd.read_parquet("usual.parquet"), pd.read_parquet("public.parquet"))
