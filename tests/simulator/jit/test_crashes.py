"""Machine code that crashes, or never returns."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, PIG, process

WILD_READ = """
import numpy as np
from playtest.kit import array_at
WORD = np.dtype("i8")
def play(view, choices, bot):
    return array_at(8 + view.seat, WORD, 1)[0]
"""
ENDLESS_CALLS = """
import numba
@numba.njit
def deeper(n):
    return 0 if n < 0 else deeper(n + 1) ^ deeper(n + 2)
def play(view, choices, bot):
    return deeper(view.stake)
"""
# It prints at its first decision, as Python, so that the test knows when the other is about to loop.
ANNOUNCER = """
import sys
def play(view, choices, bot):
    print("playing", file=sys.stderr, flush=True)
    return 1
"""
ENDLESS_LOOP = """
def play(view, choices, bot):
    index = 0
    while choices[index] < 99:
        index = (index + 1) % len(choices)
    return index
"""


@pytest.mark.parametrize("source", [WILD_READ, ENDLESS_CALLS], ids=["wild read", "endless calls"])
def test_a_crash_is_told_in_a_sentence(source):
    Path("bot.py").write_text(source)
    done = process("run", PIG, "-s", "bot.py", "-n", 10)
    assert done.returncode == 1
    assert done.stderr.count("Error: The compiled code crashed. If a game or strategy is your own") == 1
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="a test cannot press Ctrl-C on Windows")
@pytest.mark.parametrize("as_python", ["0", "1"])
def test_ctrl_c_ends_the_replay_of_a_looping_bot(as_python):
    Path("first.py").write_text(ANNOUNCER)
    Path("loop.py").write_text(ENDLESS_LOOP)
    words = ["replay", PIG, "-s", "first.py", "-s", "loop.py", "--fixed-seats", "--seed", "1"]
    environment = {**os.environ, "NUMBA_DISABLE_JIT": as_python}
    with subprocess.Popen([*COMMAND, *words], stderr=subprocess.PIPE, text=True, env=environment) as run:
        try:
            assert "playing\n" in run.stderr
            with pytest.raises(subprocess.TimeoutExpired):
                run.wait(0.5)
            run.send_signal(signal.SIGINT)
            assert run.wait(60) == 130
        finally:
            run.kill()
