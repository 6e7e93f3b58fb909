"""People against the bots, through a real terminal where there is one."""

import json
import os
import re
from pathlib import Path

import pytest
from support import COMMAND, PIG, ROOT, document, invoke, job_for

from playtest.reports.playing.dialogue import read_answer
from playtest.reports.playing.mistakes import review
from playtest.reports.playing.saved_game import read_game
from playtest.simulator.engine.replay import replay
from playtest.simulator.engine.scripted import Question, Sitting, advance
from playtest.simulator.errors import InputError
from playtest.simulator.model.declaration import Prompt
from playtest.simulator.model.registry import find_game

WRONG = ["", "99", "-1", "1.5", "banana", "\u0663", "1; rm x"]
needs_a_terminal = pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")


def spawn(*words):
    import pexpect

    return pexpect.spawn(COMMAND[0], [*COMMAND[1:], "play", *map(str, words)], encoding="utf-8", timeout=300)


def follow_the_hints(terminal, wrong=()):
    """To the end of the game. Returns all that was shown."""
    import pexpect

    shown, wrong = "", list(wrong)
    while (found := terminal.expect(["player> ", "presses Enter. ", pexpect.EOF])) != 2:
        shown += terminal.before
        if found == 1:
            terminal.sendline("")
            continue
        while wrong:
            terminal.sendline(wrong.pop())
            terminal.expect(r"Type (one number|numbers) from 1 to .*player> ")
        terminal.sendline("hint")
        terminal.expect(r"would choose [^\r]*?(?:: type ([\d ]+))?\.\r\n.*player> ")
        terminal.sendline(terminal.match[1] or "none")
    terminal.close()
    assert (terminal.exitstatus, wrong) == (0, [])
    return shown + terminal.before


def type_in(monkeypatch, lines):
    lines = iter(lines)

    def typed(prompt):
        print(prompt)
        if (line := next(lines, None)) is None:
            raise EOFError
        return line

    monkeypatch.setattr("builtins.input", typed)


@needs_a_terminal
@pytest.mark.parametrize(("game", "players"), [("monkey", 3), ("tokyo", 2)])
@pytest.mark.slow
def test_a_whole_game_by_the_hints_is_the_masters_own_despite_wrong_input(game, players):
    shown = follow_the_hints(spawn(game, "-p", players, "--seed", 4, "--out", "game.json", "--quick"), WRONG)
    saved, masters = (
        read_game(Path("game.json"), find_game(game)),
        replay(job_for(game, "master", players=players, seed=4)),
    )
    assert (saved.outcome.winner, saved.outcome.length) == (masters.winner, masters.length)
    assert int(re.search(r"would have made (\d+) of your \1 choices", shown)[1]) > 3
    assert "Traceback" not in shown


@needs_a_terminal
def test_ctrl_c_keeps_the_game_and_its_command_goes_on():
    terminal = spawn("monkey", "-s", "planner", "--seed", 2, "--seat", 1)
    terminal.expect("player> ")
    terminal.sendline("1")
    terminal.expect("player> ")
    asked = terminal.before.splitlines()[-3:]
    terminal.sendintr()
    terminal.expect(r"To go on: playtest play (.*?)\r\n")
    words = terminal.match[1].split()
    assert terminal.wait() == 130
    again = spawn(*words)
    again.expect("player> ")
    assert again.before.splitlines()[-3:] == asked
    again.sendline("quit")
    assert again.wait() == 0


@needs_a_terminal
def test_two_people_take_turns_at_a_cleared_screen():
    shown = follow_the_hints(spawn("monkey", "--people", 2, "--seed", 2, "--quick"))
    *screens, _ = shown.split("\x1b[2J")
    assert len(screens) > 2
    for screen in screens:
        assert len(set(re.findall(r"\| (\w+)[ (you)]* +\d+ tiles?: ", screen))) == 1


def test_a_person_sees_no_tile_of_another_hand_before_the_end(monkeypatch):
    type_in(monkeypatch, ["1"] * 3)
    shown = invoke("play", "monkey", "-p", 3, "-s", "greedy", "--seat", 2, "--seed", 1)
    assert re.search(r"second player holds \w+ \w+ \w+", shown)
    assert re.search(r"second player draws \w+\n", shown)
    for other in ("first", "third"):
        assert set(re.findall(rf"{other} player (?:holds \d+|draws) (.*)", shown)) == {"tiles", "a tile"}
        assert not re.search(rf"\| {other} .*:", shown)


def test_a_resumed_game_keeps_its_rules_and_deck_and_ends_as_an_unbroken_one(monkeypatch):
    words = [
        "play",
        "tokyo",
        "-p",
        2,
        "-s",
        "brawler",
        "--set",
        "hearts=4",
        "--set",
        "jets.cost=1",
        "--seed",
        5,
        "--quick",
    ]
    monkeypatch.setattr("playtest.reports.playing.mistakes.SECONDS", 0)
    type_in(monkeypatch, ["1"] * 500)
    invoke(*words, "--out", "whole.json")
    type_in(monkeypatch, ["1"] * 3)
    assert "--resume part.json" in invoke(*words, "--out", "part.json")
    type_in(monkeypatch, ["1"] * 500)
    invoke("play", "tokyo", "--resume", "part.json", "--quick")
    assert Path("part.json").read_bytes() == Path("whole.json").read_bytes()
    assert read_game(Path("part.json"), find_game("tokyo")).outcome.finished


def test_saved_games_count_as_a_log(monkeypatch):
    monkeypatch.setattr("playtest.reports.playing.mistakes.SECONDS", 0)
    for seed in range(4):
        type_in(monkeypatch, ["1"] * 500 * bool(seed))
        invoke("play", "monkey", "-s", "greedy", "--seed", seed)
    games = [read_game(path, find_game("monkey")) for path in Path("playtest-games").iterdir()]
    with pytest.warns(match="Leaving out 1 saved game: not finished"):
        table = document("calibrate", "monkey", "playtest-games", "-s", "planner", "-n", 2000, "--seed", 1)["table"]
    (row,) = (row for row in table if row["figure"] == "people_won")
    assert row["people"] == sum(bool(each.outcome) and each.outcome.winner in each.people for each in games) / 3
    assert row["bots"] == pytest.approx(0.64, abs=0.05)


def test_a_resumed_game_suggests_a_calibration_under_its_own_rules(monkeypatch):
    monkeypatch.setattr("playtest.reports.playing.mistakes.SECONDS", 0)
    type_in(monkeypatch, [])
    invoke("play", "monkey", "--set", "first_hand=7", "--seed", 1, "--seat", 1, "--out", "game.json")
    type_in(monkeypatch, ["1"] * 500)
    assert "calibrate monkey --set first_hand=7" in invoke("play", "monkey", "--resume", "game.json")


def test_a_stored_game_opens_and_ends_as_it_did(monkeypatch):
    stored = ROOT / "tests" / "fixtures" / "game-1" / "monkey.json"
    Path("game.json").write_bytes(stored.read_bytes())
    monkeypatch.setattr("playtest.reports.playing.mistakes.SECONDS", 0)
    # `play` refuses a game whose moves now end otherwise.
    assert "Looking over your choices" in invoke("play", "monkey", "--resume", "game.json")
    assert json.loads(Path("game.json").read_bytes())["outcome"] == json.loads(stored.read_bytes())["outcome"]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"answers": [99]}, "answer 1 is not a legal move"),
        ({"answers": 3}, "damaged"),
        ({"seats": [None]}, "damaged"),
        ({"files": {}}, "rules.toml"),
        ({"game": "tokyo"}, "a game of tokyo"),
        ({"playtest_game": 3}, "upgrade playtest"),
        ({"seats": [None, "stranger.py"]}, "name each again with -s"),
    ],
)
def test_a_changed_file_is_refused_and_left_as_it_is(change, complaint):
    content = json.loads((ROOT / "tests" / "fixtures" / "game-1" / "monkey.json").read_bytes())
    Path("game.json").write_text(text := json.dumps(content | change))
    Path("stranger.py").write_text("open('ran', 'w')")
    with pytest.raises(InputError, match=complaint):
        invoke("play", "monkey", "--resume", "game.json")
    assert (Path("game.json").read_text(), Path("ran").exists()) == (text, False)


@pytest.mark.parametrize("flags", ["--people 3 -p 2", "--seat 3 -p 2", "--people 2 --seat 1", "-p 2,3", "--out a.csv"])
def test_seats_that_do_not_fit_are_refused(flags):
    with pytest.raises(InputError):
        invoke("play", "monkey", *flags.split())
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("text", "subset", "answer"),
    [
        ("2", False, 1),
        ("heart", False, 1),
        ("1 3", True, 0b101),
        ("13", True, 0b101),
        ("smash", True, 0b101),
        ("all", True, 7),
    ],
)
def test_choices_are_typed_as_numbers_or_words(text, subset, answer):
    assert read_answer(text, Question(0, 0, Prompt("?", ["smash", "heart", "smash"]), subset, [], 0)) == answer


def test_a_game_from_outside_can_be_played(monkeypatch):
    type_in(monkeypatch, ["hold"] * 500)
    shown = invoke("play", PIG, "--set", "goal=20", "--seed", 1, "--quick")
    assert re.search(r"You see: seat \d, stake \d", shown)
    assert "You see: seat" in shown.partition("The costliest mistakes")[2]


def test_a_mistake_costs_what_the_rules_say():
    """To 3 points, with a stake of 2 in hand: a roll wins 5 times in 6, and holding leaves the rival to try first."""
    for seed in range(100):
        job = job_for(PIG, "optimal", goal=3, seed=seed)
        if (progress := advance(Sitting(job, [0], []))).question and progress.events[-1:] == progress.events:
            break
    # From nothing, a turn wins with chance w = 4/6 + 1/6 * 5/6; from 2 banked points, with 5/6.
    fresh, banked = 29 / 36, 5 / 6
    if_rolled = 5 / 6 + 1 / 6 * (1 - 1 / (2 - fresh))
    if_held = (1 - fresh) * banked / (1 - (1 - fresh) * (1 - banked))
    answers = [*progress.answers, 1]
    while (progress := advance(Sitting(job, [0], answers))).question:
        answers = [*progress.answers, progress.question.advice]
    (mistake,) = review(Sitting(job, [0], progress.answers), 1, 2).mistakes
    assert mistake.cost.low < if_rolled - if_held < mistake.cost.high < mistake.cost.low + 0.05
