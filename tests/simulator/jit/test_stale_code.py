"""Whatever is cached, the code that plays is the code as it now stands."""

import pickle
import sys
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from support import PIG, document, job_for, process, rows_of

from playtest.simulator.batch.frames import keep_rows
from playtest.simulator.batch.task import Task
from playtest.simulator.errors import InputError
from playtest.simulator.jit import Entry, cache, entry
from playtest.simulator.jit.machine_code import MachineCode
from playtest.simulator.model.registry import find_game, game_sources

COMPILING = "happens once"


def notebook(*cells, **values):
    space = {"__name__": "notebook", **values}
    for cell in cells:
        exec(cell, space)
    return space


def holding_at(stake):
    return rows_of(job_for(PIG, f"cautious:hold_at={stake}"), 50)[["winner", "length"]].tolist()


def played_by(bot):
    return rows_of(job_for(PIG, bot), 50)[["winner", "length"]].tolist()


@pytest.mark.parametrize(
    ("first", "change"),
    [
        ("LIMIT = 20\ndef limit(): return LIMIT", "LIMIT = 5"),
        ("def limit(): return 20", "def limit(): return 5"),
        ("import numpy\nTABLE = numpy.array([20])\ndef limit(): return TABLE[0]", "TABLE[0] = 5"),
        ("import numba\nLIMIT = 20\n@numba.njit\ndef limit(): return LIMIT", "LIMIT = 5"),
        ("import types\nown = types.ModuleType('own')\nown.LIMIT = 20\ndef limit(): return own.LIMIT", "own.LIMIT = 5"),
    ],
    ids=["global", "helper", "array", "jitted helper", "module"],
)
def test_a_change_in_a_notebook_reaches_the_next_play(first, change):
    space = notebook(first, "def bot(view, choices, bot): return view.stake >= limit()")
    before = job_for(PIG, space["bot"]).key
    assert played_by(space["bot"]) == holding_at(20)
    exec(change, space)
    assert played_by(space["bot"]) == holding_at(5)
    assert job_for(PIG, space["bot"]).key != before


def test_a_new_caller_does_not_get_the_old_code_of_its_helper():
    caller = "def answer(x): return x * factor()"
    space = notebook("FACTOR = 2\ndef factor(): return FACTOR", caller)
    assert Entry(space["answer"], int)(10) == 20
    exec(f"FACTOR = 3\n{caller}", space)
    assert Entry(space["answer"], int)(10) == 30


def test_a_change_to_the_rules_of_a_game_in_a_notebook_reaches_the_next_play():
    space = notebook(Path(PIG).read_text("utf-8"))
    assert rows_of(job_for(space["GAME"]), 20)["length"].max() > 3
    space["MOST_TURNS"] = 3
    assert rows_of(job_for(space["GAME"]), 20)["length"].max() == 3


def test_a_helper_under_njit_keeps_its_signature_and_may_call_itself():
    space = notebook(
        "import numba",
        "@numba.njit('int8(int64)')\ndef narrow(x): return x",
        "@numba.njit\ndef total(n): return 0 if n == 0 else n + total(n - 1)",
        "def answer(x): return narrow(total(x))",
    )
    assert Entry(space["answer"], int)(23) == 23 * 24 // 2 - 256


READERS = {
    "limit.txt": ("int(open('limit.txt').read())", lambda path, n: path.write_text(str(n))),
    "limit.json": ("json.load(open('limit.json'))", lambda path, n: path.write_text(f'{{"stake": [{n}]}}')),
    "limit.npy": ("numpy.load('limit.npy')", lambda path, n: np.save(path, np.arange(5000) == 2500 + n)),
    "limit.csv": ("pandas.read_csv('limit.csv')", lambda path, n: path.write_text("1\n" * 99 + f"{n}\n" + "1\n" * 99)),
    "limit.bin": ("Holder(open('limit.bin', 'rb').read())", lambda path, n: path.write_bytes(bytes([0, 255, n]))),
}


@pytest.mark.parametrize("name", READERS)
def test_data_read_on_import_is_part_of_a_strategy_and_of_a_game(name):
    reading, write = READERS[name]
    top = f"import json, numpy, pandas\nclass Holder:\n    def __init__(self, x): self.x = x\nDATA = {reading}\n"
    Path("bot.py").write_text(f"{top}def play(view, choices, bot): return DATA is None\n")
    Path("game.py").write_text(top + Path(PIG).read_text("utf-8").replace('["roll", "hold"]', "DATA"))

    def identities(number):
        write(Path(name), number)
        return job_for("monkey", "bot.py").key, game_sources(find_game("game.py"))

    first, again, edited = identities(20), identities(20), identities(5)
    assert first == again
    assert first[0] != edited[0]
    assert first[1] != edited[1]


def test_a_repeated_command_plays_the_data_that_is_now_in_the_file():
    def length(strategy):
        return document("study", PIG, "pace", "-p", 2, "-s", strategy, "-n", 200, "--seed", 1)["table"][0]["estimate"]

    Path("bot.py").write_text("N = int(open('n.txt').read())\ndef play(view, choices, bot): return view.stake >= N\n")
    for stake in (20, 5):
        Path("n.txt").write_text(str(stake))
        assert length("bot.py") == length(f"cautious:hold_at={stake}")


@pytest.mark.parametrize(
    "lines",
    [
        "limits = {'low': 5, 'high': 20}; return view.stake >= limits['high']",
        "scores = np.zeros(2); scores[0] = 19.5; scores[1] = view.stake; return np.argmax(scores)",
    ],
    ids=["dictionary", "numpy"],
)
@pytest.mark.slow
def test_a_bot_that_needs_numbas_helpers_compiles_once_and_plays_the_same_from_the_cache(lines):
    Path("bot.py").write_text(f"import numpy as np\ndef play(view, choices, bot):\n    {lines}\n")
    words = ["run", PIG, "-n", 200, "--seed", 1, "-s"]
    expected = process(*words, "cautious").stdout.splitlines()[1:6]
    first, second = process(*words, "bot.py"), process(*words, "bot.py")
    assert first.stdout.splitlines()[1:6] == second.stdout.splitlines()[1:6] == expected != []
    assert second.stderr == ""


@pytest.mark.parametrize("fault", ["needs a missing function", "is not machine code"])
def test_a_sound_looking_entry_that_cannot_load_is_rebuilt(fault, monkeypatch):
    def triple(x):
        return 3 * x

    monkeypatch.setenv("PLAYTEST_CACHE", "cache")
    monkeypatch.setattr(entry, "_addresses", {})
    key = f"playtest_{Entry(triple, int).fingerprint.digest}"
    unloadable = MachineCode(["no_such_function"], key.encode()) if "missing" in fault else MachineCode([], b"text")
    cache.save(key, unloadable.packed())
    assert Entry(triple, int)(5) == 15
    assert cache.load(key) != unloadable.packed()


def test_a_task_takes_the_users_modules_to_a_worker_as_they_stand(monkeypatch):
    pytest.importorskip("cloudpickle")
    Path("own_bots.py").write_text("LIMIT = 20\ndef bot(view, choices, bot): return view.stake >= LIMIT\n")
    monkeypatch.syspath_prepend(".")
    module = __import__("own_bots")
    module.LIMIT = 5
    packed = Task((job_for(PIG, module.bot),), keep_rows).packed()
    del sys.modules["own_bots"]  # a worker would import the file afresh
    assert rows_of(pickle.loads(packed).jobs[0], 50)[["winner", "length"]].tolist() == holding_at(5)


READS_LATE = "def play(view, choices, bot):\n    return int(view.stake >= int(open('limit.txt').read()))\n"


@pytest.mark.filterwarnings("ignore:.*runs as Python", "ignore:.*begins again")
@pytest.mark.parametrize("out", ["out", "out.csv"])
def test_no_earlier_games_are_kept_for_a_bot_that_opens_its_data_as_it_plays(out, monkeypatch):
    Path("late.py").write_text(READS_LATE)
    words = ["run", PIG, "-s", "late.py", "-n", 60, "--seed", 1]
    Path("limit.txt").write_text("5")
    with monkeypatch.context() as patch, pytest.raises(OSError, match="full"):
        patch.setattr("playtest.reports.commands.run._join_parts", Mock(side_effect=OSError("full")))
        document(*words, "--out", out)
    Path("limit.txt").write_text("25")
    assert document(*words, "--out", out)["length"] == document(*words)["length"]
    with pytest.raises(InputError, match="--overwrite"):
        document(*words, "--out", out)


@pytest.mark.parametrize(
    ("body", "may_read"),
    [("np.load('a.npy')[0]", True), ("len(DATA.read_text())", True), ("np.argmax(TABLE) + math.floor(0.5)", False)],
)
def test_which_bots_may_read_a_file(body, may_read):
    top = "import math, pathlib, numpy as np\nDATA, TABLE = pathlib.Path('a'), np.zeros(2)\n"
    Path("bot.py").write_text(f"{top}def play(view, choices, bot): return {body}")
    assert job_for(PIG, "bot.py").players[0].behaviours[0].reach.may_read_files == may_read
