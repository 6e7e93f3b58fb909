"""What the second release stored still opens, whole. That release made every file in its folder of fixtures.

Beside each network is the summary of 200 games that the same release played with it.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from pypdf import PdfReader
from support import ROOT, document, invoke

from playtest.reports.playing.logs import read_log
from playtest.simulator.model.rule_files import load_rules

GAMES = {"monkey": "monkey", "village": "village.py"}
pytestmark = [pytest.mark.parametrize("name", GAMES), pytest.mark.filterwarnings("ignore::UserWarning")]


@pytest.fixture(autouse=True)
def _copied():
    shutil.copytree(ROOT / "tests" / "fixtures" / "release-2", ".", dirs_exist_ok=True)


def stored(file):
    return json.loads(Path(file).read_bytes())


def squeezed(text):
    return "".join(letter for letter in text if letter.isalnum())


def test_a_results_folder_gives_back_every_table_and_answer(name):
    invoke("report", "--from", f"{name}-results", "--out", "again")
    tables = list(Path(f"{name}-results").glob("*.csv"))
    assert len(tables) > 4
    for table in tables:
        pd.testing.assert_frame_equal(pd.read_csv(Path("again", table.name)), pd.read_csv(table))
    printed = squeezed("".join(page.extract_text() for page in PdfReader("again/report.pdf").pages))
    (part,) = stored(f"{name}-results/manifest.json")["games"]
    for section in part["sections"]:
        if section["headline"]:
            assert squeezed(section["findings"][0]["text"]) in printed
        for file, text in section["files"].items():
            assert Path("again", file).read_text("utf-8") == text


def test_a_network_plays_the_games_that_it_played_then(name):
    then = stored(f"{name}-run.json")
    bots = [word for each in then["strategies"] for word in ("-s", each["name"])]
    now = document("run", GAMES[name], *bots, "-n", then["games"], "--seed", then["seed"])
    if name == "monkey":  # a designer's rules are known by their bytecode, which differs between Pythons
        assert not now["notes"]
    for key in ("seats", "strategies"):
        assert [each["win_rate"] for each in now[key]] == [each["win_rate"] for each in then[key]]
    assert (now["length"]["mean"], now["no_winner"]) == (then["length"]["mean"], then["no_winner"])


def test_a_saved_game_ends_as_it_did_and_counts_in_a_log(name):
    file = Path(f"{name}-game.json")
    before, outcome = file.read_bytes(), stored(file)["outcome"]
    shown = invoke("play", GAMES[name], "--resume", file, "--quick")
    assert ["You win!", "The second player wins."][outcome["winner"]] in shown
    assert file.read_bytes() == before
    (game,) = read_log(file, load_rules(GAMES[name]), ())
    assert (game.winner, game.length) == (outcome["winner"], outcome["length"])
