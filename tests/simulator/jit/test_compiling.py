"""The disk cache, and the compiler's own guarantees."""

import os
import subprocess
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import COMMAND, PIG, process

from playtest.simulator.engine.session import note_leader
from playtest.simulator.jit import Entry, cache, compiled, native, record_type
from playtest.simulator.jit.ahead import compiling_ahead
from playtest.simulator.jit.fingerprint import Fingerprint
from playtest.simulator.jit.marks import on_cache_lines
from playtest.simulator.model.records import SESSION
from playtest.simulator.tokyo.faces import first_dice

COMPILING = "happens once"


def _lead(session, step):
    note_leader(session, step, 1)
    return 0


def test_these_tests_run_with_bounds_checking():
    entry, session = Entry(_lead, SESSION, int), np.zeros(1, SESSION)
    assert [entry(session, step) for step in (0, -1)] == [0, native.FAILED]


@compiled
def word_operations(left, right):
    mixed = native.wrapping_multiply(left, right) ^ native.wrapping_add(left, right) ^ native.shift_right(left, 7)
    return mixed ^ native.multiply_high(left, right & 0xFFFF) ^ native.count_bits(left) ^ native.lowest_bit(right)


WORD_OPERATIONS = Entry(word_operations, int, int)


@given(st.integers(-(2**63), 2**63 - 1), st.integers(-(2**63), 2**63 - 1))
def test_machine_operations_match_their_python_twins(left, right):
    assert WORD_OPERATIONS(left, right) == word_operations(left, right)


def test_the_key_follows_callees_constants_and_tables():
    def key(limit=1, table=(1, 2), body="x + LIMIT"):
        space = {"LIMIT": limit, "TABLE": np.array(table), "compiled": compiled}
        exec(f"@compiled\ndef inner(x): return {body} + TABLE[0]\n@compiled\ndef outer(x): return inner(x)", space)
        return Fingerprint(space["outer"]).digest

    assert key() == key()
    assert len({key(), key(limit=2), key(table=(1, 3)), key(body="x - LIMIT")}) == 4


@pytest.mark.slow
def test_only_new_code_compiles_and_a_stale_rule_never_runs():
    def run(*more):
        done = process("run", "pig.py", "-s", "bot.py:play", "-n", 2000, "--seed", 1, *more, PLAYTEST_CACHE="cache")
        return COMPILING in done.stderr, next(line for line in done.stdout.splitlines() if "Average" in line)

    Path("pig.py").write_text(Path(PIG).read_text())
    Path("helper.py").write_text("def limit():\n    return 20\n")
    Path("bot.py").write_text(
        "from helper import limit\nWEIGHTS = {'extra': 0}\ndef play(view, choices,"
        " bot):\n    return view.stake >= limit() + bot.weights.extra\n"
    )
    first = run()
    assert first[0]
    assert run() == (False, first[1])
    assert not run("--set", "goal=50", "-s", "bot.py:play:extra=3")[0]

    Path("helper.py").write_text("def limit():\n    return 5\n")
    timid = run()
    assert timid[0] and timid[1] != first[1]

    Path("pig.py").write_text(Path(PIG).read_text().replace("state.dice, 6", "state.dice, 8"))
    edited = run()
    assert edited[0] and edited[1] != timid[1]

    for file in Path("cache").iterdir():
        file.write_bytes(file.read_bytes()[:-40] + b"damaged")
    assert run() == edited


def test_a_second_run_does_not_even_import_numba():
    words = ["run", "tokyo", "-s", "expert", "-n", 4]
    process(*words)
    done = process(*words, PYTHONPROFILEIMPORTTIME="1")
    assert (done.returncode, " numpy" in done.stderr, " numba" in done.stderr) == (0, True, os.name != "posix")


@pytest.mark.slow
def test_two_first_runs_at_once_and_a_cache_that_cannot_be_written():
    words = ["run", PIG, "-n", "500", "--seed", "1"]
    environment = {**os.environ, "PLAYTEST_CACHE": "cache"}
    runs = [subprocess.Popen([*COMMAND, *words], env=environment, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    results = [run.communicate()[0].splitlines()[:6] for run in runs]
    Path("blocked").write_text("a file, not a folder")
    unwritable = process(*words, PLAYTEST_CACHE="blocked/cache")
    assert [run.returncode for run in runs] == [0, 0]
    assert results[0] == results[1] == unwritable.stdout.splitlines()[:6]
    assert "PLAYTEST_CACHE" in unwritable.stderr


def test_a_second_process_compiles_ahead_and_this_one_then_only_loads(monkeypatch):
    monkeypatch.setenv("PLAYTEST_CACHE", str(Path("cache").absolute()))
    make = partial(Entry, first_dice, int, int)
    with compiling_ahead([make]):
        for _ in range(600):
            time.sleep(0 if cache.has(make().symbol) else 0.1)
    monkeypatch.setattr(Entry, "_compile", None)
    assert make()(0b101100, 2) == 0b001100


def test_only_one_process_at_a_time_makes_a_file():
    key = f"test-{os.getpid()}"
    with cache.making(key):
        assert cache.is_being_made(key)
    assert not cache.is_being_made(key)


def test_a_record_on_cache_lines_stays_there_in_any_other():
    inner = record_type(first="i1", lanes=(on_cache_lines(record_type(cells=("i2", 5))), 3))
    outer = record_type(flag="?", inner=inner, count="i4")
    assert [outer.fields[name][1] for name in outer.names] == [0, 64, 64 + 4 * 64]
    assert outer.itemsize == 6 * 64


@given(st.integers(0, (1 << 16) - 1) | st.integers(0, 255), st.integers(-2, 20))
def test_the_first_dice_of_a_mask(dice, count):
    each = [1 << die for die in range(16) if dice >> die & 1]
    assert first_dice(dice, count) == sum(each[: max(count, 0)])
