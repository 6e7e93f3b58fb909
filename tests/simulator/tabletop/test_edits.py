"""After an edit, playtest does again only what it must, and still holds the machine code to the author's Python."""

import ast
import shutil

import pytest
from support import ROOT, job_for, rows_of
from tabletop_games import game_from

from playtest.simulator.engine.kernel import kernel_of
from playtest.simulator.errors import PlaytestWarning
from playtest.simulator.jit import back_ends, pieces, private
from playtest.simulator.model.rule_files import load_rules
from playtest.simulator.tabletop.translating import operators

RACE = """
    s.n += step(s)
    if s.n >= {goal}:
        win(s, me)
"""


def race(goal, more=""):
    before = "STRIDE = 3\ndef step(s): return STRIDE + s.turn % 2"
    return game_from("n: int", RACE.format(goal=goal) + more, before=before)


def test_a_new_number_is_played_by_the_same_machine_code():
    short, long = race(14), race(70)
    assert kernel_of(short).symbol == kernel_of(long).symbol
    assert [rows_of(job_for(each, "random"), 1)["length"][0] for each in (short, long)] == [14 / 3.5, 70 / 3.5]


def test_another_process_compiles_only_the_function_that_changed_and_its_callers(monkeypatch, tmp_path):
    monkeypatch.setenv("PLAYTEST_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(back_ends, "chosen", lambda: private)
    compiled, compile_piece = [], private._compiled

    def as_in_a_new_process():
        monkeypatch.setattr(private, "_pieces", {})
        monkeypatch.setattr(pieces, "_lasting", {})
        compiled.clear()

    monkeypatch.setattr(private, "_compiled", lambda *each: compiled.append(each[0].__name__) or compile_piece(*each))
    as_in_a_new_process()
    race(14, "    s.n ^= 0")
    assert len(compiled) > 50
    as_in_a_new_process()
    edited = race(14, "    s.n |= 0")
    assert (compiled[:3], len(compiled)) == (["play_batch", "play_into", "take_turns"], 4)
    assert rows_of(job_for(edited, "random"), 1)["length"][0] == 4


@pytest.mark.parametrize(
    "turn",
    [
        "if s.turn == 90: finish(s, [s.turn ** 2, 0])",
        "if choose(s, me, 'pick', range(60)) == 59: s.n = s.turn ** 2\nif s.turn == 90: tie(s)",
    ],
    ids=["an ending", "a rare answer"],
)
def test_a_wrong_translation_is_caught_where_python_can_afford_few_turns(monkeypatch, turn):
    monkeypatch.setitem(operators._ON_WHOLE_NUMBERS, ast.Pow, "product({}, {})")
    with pytest.warns(PlaytestWarning, match="compiled these rules wrongly"):
        game = game_from("n: int", f"for step in range(400): pass\n{turn}")
    assert not game.compiles


def test_a_game_keeps_its_version_in_another_folder_until_a_card_is_edited(tmp_path):
    def version_in(folder, last_row=""):
        (tmp_path / folder).mkdir()
        for name in ("kuhn.py", "kuhn.csv"):
            shutil.copy(ROOT / "examples" / "tabletop" / name, tmp_path / folder)
        with (tmp_path / folder / "kuhn.csv").open("a") as sheet:
            sheet.write(last_row)
        return load_rules(str(tmp_path / folder / "kuhn.py")).game.generated.version

    assert version_in("here") == version_in("there") != version_in("edited", "Ace,4\n")
