import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, document, invoke, process

from playtest.reports.commands.arguments import game_count
from playtest.simulator.errors import InputError


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("run monkey --set bomb=6", "did you mean 'bombs'"),
        ("run monkey -p 10 --set sets=1", "from 2 to 8"),
        ("run monkey -p 8 --set sets=1 --set hand=6", "48 tiles, but only 46 exist"),
        ("run monkey --set sets=8 --set monkeys=8 --set ranks=13", "legal moves"),
        ("run monky", "did you mean 'monkey'"),
        ("run monkey -s gredy", "did you mean 'greedy'"),
        ("run monkey -s planner:bomb_rsk=1", "did you mean 'bomb_risk'"),
        ("run monkey -s greedy:mistakes=2", "from 0 to 1"),
        ("run monkey -s nowhere.py:play", "no file nowhere.py"),
        ("run monkey -p 2 -s greedy -s random -s planner", "cannot sit"),
        ("run monkey -p 2-4", "one player count"),
        ("run monkey -n lots", "--games"),
        ("run monkey --rules nowhere.toml", "no file nowhere.toml"),
        ("run monkey --out rows.xlsx", ".csv or .parquet"),
        ("run monkey --threads 0", "--threads"),
        ("run monkey --cluster nonsense", "tcp://HOST:PORT"),
        ("run tokyo -s perfect", "two-player games without cards"),
        ("run tokyo --set dice=13", "from 1 to 12"),
        ("study tokyo bombs", "no study 'bombs'"),
        ("study tokyo cards --set cards=false", "cards = false"),
        ("study tokyo cards --card jetz", "did you mean 'jets'"),
        ("study tokyo first-player --precision nan", "--precision"),
        ("report -p 7", "from 2 to 6"),
        ("report --from nowhere", "no playtest results"),
        ("sweep monkey --vary bombs=0..12 --vary hand=1..40", "limit of 400"),
        ("sweep monkey --vary bombs=1,99", "from 0 to 12"),
        ("sweep monkey", "--vary"),
        ("sweep monkey --vary first-hand=5,6 --vary first_hand=7,8", "comes twice"),
        ("sweep monkey --vary bombs=1,8..5", "smaller end first: 5..8"),
        ("train monkey --out .", "is a folder"),
        ("init --new-game click", "would hide"),
        ("show --set hand=5", "Name the game"),
        ("tune monkey greedy", "no weights to tune"),
        ("replay tokyo --position bad.toml", "bad.toml, line 2"),
    ],
)
@pytest.mark.slow
def test_bad_input_gets_one_sentence_before_anything_compiles(command, complaint):
    Path("bad.toml").write_text("\nactiv = 1")
    done = process(*command.split(), PLAYTEST_CACHE="cache")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert complaint in done.stderr
    assert not list(Path().glob("cache/*")) + list(Path().glob("playtest-out/*"))


@pytest.mark.parametrize("text", ["1000000", "1e6", "1M", "1,000,000", "1_000_000", "1000k"])
def test_ways_to_write_a_million(text):
    assert game_count(text) == 10**6


@pytest.mark.parametrize("text", ["0", "-5", "1.5", "1.000", "1,5M", "1e13", "inf", ""])
def test_counts_that_are_wrong_or_ambiguous(text):
    with pytest.raises(InputError):
        game_count(text)


@pytest.mark.slow
def test_the_json_of_run():
    done = process("run", "tokyo", "-n", 10, "-s", "racer", "-s", "builder", "--json")
    summary = json.loads(done.stdout)
    assert {
        "game",
        "rules",
        "seed",
        "games",
        "no_winner",
        "seats",
        "strategies",
        "length",
        "games_per_second",
    } <= summary.keys()
    assert [set(summary[key][0]) for key in ("seats", "strategies")] == [
        {"seat", "win_rate", "low", "high"},
        {"name", "win_rate", "low", "high"},
    ]
    assert (summary["games"], summary["rules"]["players"]) == (10, 2)
    again = process("run", "tokyo", "-n", 10, "-s", "racer", "-s", "builder", "--json")
    assert done.stderr in ("", "Compiling the rules and bots. This happens once.\n")
    assert again.stderr == ""


@pytest.mark.slow
def test_a_position_is_played_on_and_told_as_a_player_would():
    words = [
        "replay",
        "tokyo",
        "--position",
        ROOT / "examples" / "tokyo-position.toml",
        "--turns",
        1,
        "-s",
        "brawler:buy=cheapest",
        "--seed",
        1,
    ]
    story = invoke(*words)
    assert all(text in story for text in ("rolls 3 smashes", "the second monster yields", "buys Heal for 3"))
    assert [monster["hearts"] for monster in document(*words)["state"]["monsters"]][1:] == [3, 3]


def test_a_position_sets_the_player_count_unless_it_was_given():
    words = ["replay", "tokyo", "--position", ROOT / "examples" / "tokyo-position.toml", "--turns", 1]
    counts = [len(document(*words, *more)["state"]["monsters"]) for more in ([], ["-p", 4], ["--set", "players=5"])]
    assert counts == [3, 4, 5]


def test_show_lists_the_deck_and_weights():
    assert sum(card["copies"] for card in document("show", "tokyo")["cards"]) == 66
    assert "mistakes" in invoke("show", "monkey", "greedy")


def test_help_imports_nothing_heavy():
    code = "import sys, playtest.cli; print(sorted({'numpy', 'numba', 'pandas', 'rich'} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_the_command_in_a_result_repeats_it():
    first = document(
        "study",
        "monkey",
        "first-player",
        "-p",
        2,
        "-s",
        "greedy:mistakes=0.1",
        "--set",
        "extra_tiles=[0, 1]",
        "-n",
        200,
        "--out",
        "a",
    )
    command = json.loads(Path("a/manifest.json").read_text())["command"]
    assert document(*shlex.split(command)[1:])["table"] == first["table"]


def test_shared_modules_name_no_game():
    shared = [
        path
        for path in (ROOT / "playtest").rglob("*.py")
        if not {"monkey", "tokyo"} & set(path.relative_to(ROOT).parts)
    ]
    assert [path.name for path in shared if re.search("monkey|tokyo", path.read_text("utf-8"), re.IGNORECASE)] == []
