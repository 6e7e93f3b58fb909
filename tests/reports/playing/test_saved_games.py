"""A saved game of a designer's own, while its sheet and its rules go on changing."""

import json
import shutil
from pathlib import Path

import pytest
from support import ROOT, invoke

from playtest.reports.playing.logs import read_log
from playtest.simulator.errors import InputError, PlaytestWarning
from playtest.simulator.model.rule_files import load_rules

pytestmark = pytest.mark.slow

RESUME = ["play", "muenzen.py", "--quick", "--resume"]


@pytest.fixture(autouse=True)
def _game(monkeypatch):
    """It has a field that is not ASCII, and an option whose meaning takes two lines. The person always draws."""
    for file in (ROOT / "tests" / "fixtures" / "game-1").glob("muenzen.*"):
        shutil.copy(file, file.name)
    monkeypatch.setattr("builtins.input", lambda prompt: "yes")


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text("utf-8").replace(old, new), "utf-8")


def finished_game():
    """Against a bot that needs no training, so that none may happen."""
    shown = invoke("play", "muenzen.py", "-s", "search", "--seed", 3, "--seat", 1, "--quick", "--out", "games/one.json")
    return Path("games/one.json").read_bytes(), next(line for line in shown.splitlines() if "win" in line)


def test_after_a_card_is_edited_it_is_still_the_game_that_was_played_and_is_not_rewritten():
    saved, ending = finished_game()
    edit("muenzen.csv", "Pfennig,6,1", "Pfennig,6,-9")
    edit("muenzen.py", "@game.turn", "# A comment changes nothing.\n@game.turn")
    assert ending in invoke(*RESUME, "games/one.json")
    assert Path("games/one.json").read_bytes() == saved
    with pytest.warns(PlaytestWarning, match="other rules"), pytest.raises(InputError, match="no finished game"):
        read_log(Path("games"), load_rules("muenzen.py"), ())


def test_after_the_rules_are_edited_it_is_refused_and_holds_them_as_they_were():
    saved, _ = finished_game()
    before = Path("muenzen.py").read_text("utf-8")
    edit("muenzen.py", ">= s.rules.goal", "> s.rules.goal")
    with pytest.raises(InputError, match="rules of Muenzen have changed"):
        invoke(*RESUME, "games/one.json")
    assert Path("games/one.json").read_bytes() == saved
    assert json.loads(saved)["sources"] == {"muenzen.py": before}


def test_other_files_among_saved_games_are_passed_over():
    finished_game()
    Path("games/._one.json").write_bytes(b"\0\5\26\7\0\2\0\0Mac OS X\xff")
    assert len(read_log(Path("games"), load_rules("muenzen.py"), ())) == 1


@pytest.mark.oldest
def test_a_game_of_format_1_opens_and_says_that_its_sheet_was_not_kept(capsys):
    saved = Path("muenzen.json").read_bytes()
    assert "You win!" in invoke(*RESUME, "muenzen.json")
    assert "were not kept" in capsys.readouterr().err
    with pytest.warns(PlaytestWarning, match="were not kept"):
        (game,) = read_log(Path("muenzen.json"), load_rules("muenzen.py", goal=7), ())
    assert (game.winner, game.length) == (0, 5)
    edit("muenzen.csv", "Taler,4,3", "Taler,4,30")
    with pytest.raises(InputError, match="now make another game"):
        invoke(*RESUME, "muenzen.json")
    assert Path("muenzen.json").read_bytes() == saved


def test_the_rules_file_that_init_writes_is_read_back():
    invoke("init", "muenzen.py", "--set", "extra_münzen=[0, 2]", "--out", "new")
    assert load_rules("muenzen.py", "new/rules.toml")["extra_münzen"] == (0, 2)


def test_an_option_cannot_take_a_name_that_a_rules_file_uses():
    edit("muenzen.py", "goal", "deck")
    with pytest.raises(InputError, match="an option cannot be named deck"):
        load_rules("muenzen.py")
