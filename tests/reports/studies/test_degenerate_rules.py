"""Rules that hardly work, through every study: nothing impossible is printed, and every command can be pasted."""

import json
import os
import random
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from every_game import TABLETOP
from support import COMMAND, PIG, document, invoke
from tabletop_games import write_game

from playtest import reports
from playtest.reports.findings.shell import windows_word
from playtest.reports.playing.saved_game import read_game
from playtest.reports.studies import all_studies
from playtest.simulator.errors import InputError
from playtest.simulator.model.options import Switch, Whole, spell
from playtest.simulator.model.rule_files import load_rules

pytestmark = pytest.mark.slow

DEGENERATE = [
    ("monkey", {"draw": 0, "ranks": 2, "copies": 6, "monkeys": 0, "single": False}),
    ("monkey", {"hand": 1, "first_hand": 1, "monkeys": 0, "chips": 1}),
    ("monkey", {"max_turns": 1, "chips": 2}),
    ("monkey", {"bombs": 0, "monkeys": 0, "copies": 1, "hand": 5, "first_hand": 5}),
    ("tokyo", {"max_turns": 1}),
    ("tokyo", {"hearts": 1, "points_to_win": 1}),
    ("tokyo", {"energy_bank": 0, "dice": 1, "rolls": 1, "max_turns": 40}),
    ("tokyo", {"start_energy": 500, "start_points": [19, 0], "market_size": 1}),
    (PIG, {"goal": 2}),
    ("tabletop-harbour", {"max_turns": 1}),
    ("tabletop-harbour", {"hand": 1, "coins": [20, 0], "raids_take_fame": True}),
    ("tabletop-flood", {"wall": 0, "night": 2}),
    ("tabletop-flood", {"wall": 60, "night": 1}),
    ("tabletop-flood", {"max_turns": 1}),
    ("tabletop-kuhn", {"max_turns": 1}),
    ("tabletop-kuhn", {"max_turns": 2}),
    ("tabletop-teams", {"goal": 1}),
    ("tabletop-teams", {"max_turns": 1}),
]
RACE_OF_TEAMS = """
    s.score[me] += roll(s, 4) if choose(s, me, "gamble") else 2
    if s.score[me] >= s.rules.goal:
        win(s, me)
"""
COMMAND_AT_THE_END = re.compile(r": playtest (.*)$")
RANGE = re.compile(r"([-+]?[\d,.]+) ?([a-z ]*?in 100)?[a-z ]* \(([-+]?[\d,.]+) to ([-+]?[\d,.]+)\)")
NONSENSE = re.compile(
    r"\b(nan|inf|None)\b|(?<![\d.,])1 (rounds|turns|games|minutes|cards|tiles|bombs)|by 0\.0 |  | \.(?!\w)"
)


def extreme_rules(game, seed):
    """Some options at their least, or flipped."""
    luck, settings = random.Random(seed), {"max_turns": 60}
    options = [option for option in load_rules(game).game.options if isinstance(option, Whole | Switch)]
    for option in luck.sample(options, 8):
        changed = {**settings, option.name: option.least if isinstance(option, Whole) else not option.default}
        try:
            load_rules(game, players=2, **changed)
            settings = changed
        except InputError:
            continue
    return game, settings


def game_called(name):
    """Return what to type for the game. No example has teams, so that game is written here."""
    if name == "tabletop-teams":
        return write_game("score: PerSeat[int]", RACE_OF_TEAMS, "players=4, teams=2, options={'goal': 8}")
    return TABLETOP.get(name, name)


def assert_possible(frame, objective):
    for row in (row for rows in frame.attrs["tables"].values() for row in rows):
        if row["estimate"] is None and "option" in row:
            continue  # an option that was never taken has no cost of going without
        assert row["low"] <= row["estimate"] <= row["high"], row
        is_change = row.get("reference") == 0 or "change" in row or "rules" in row
        if row["unit"] == "rate":
            limit = 2 if row.get("figure") in ("bomb", "energy") else 1
            assert -limit * (is_change or limit > 1) <= row["low"] <= row["high"] <= limit, row
        elif objective.is_for_payouts and row["unit"] == f"{objective.unit} in 100 games":
            limit = 100 * objective.most_paid * (2 if is_change else 1)
            assert -limit <= row["low"] <= row["high"] <= limit, row
        else:
            assert row["low"] >= 0 or is_change, row
    for text in (*frame.attrs["findings"], *(chart["title"] for chart in frame.attrs["charts"].values())):
        assert not NONSENSE.search(COMMAND_AT_THE_END.sub("", text)), text
        for value, rate, low, high in RANGE.findall(text):
            least, middle, most = (float(number.replace(",", "")) for number in (low, value, high))
            assert least <= middle <= most, text
            limit = 200 * objective.most_paid if objective.is_for_payouts and objective.unit in rate else 100
            assert not rate or (-limit if value[0] in "+-" else 0) <= least <= most <= limit, text
    for table in frame.attrs["charts"]:
        reports.figure(frame, table)


def can_be_asked(study, rules):
    try:
        if study.check:
            study.check(rules)
    except InputError:
        return False
    return True


def words_of(command):
    if os.name != "nt":
        return shlex.split(command)
    return [word.strip('"') for word in shlex.split(command, posix=False)]


@pytest.mark.parametrize(
    ("game", "settings"),
    DEGENERATE + [extreme_rules(game, seed) for game in ("monkey", "tokyo") for seed in (1, 2)],
    ids=lambda value: Path(value).stem if isinstance(value, str) else " ".join(value),
)
@pytest.mark.usefixtures("shipped_networks")
def test_every_study_stays_within_what_is_possible(game, settings, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    monkeypatch.setattr("playtest.reports.playing.mistakes.SECONDS", 0)
    players, game = 4 if game == "tabletop-teams" else 2, game_called(game)
    rules, varied = load_rules(game, players=players, **settings), "goal" if game == PIG else "max_turns"
    sample = {"games": 40, "seed": 1}
    if rules.game.generated:
        sample["strategies"] = ["random", "search:budget=4"]  # the usual bot would have to train
    asked = {"players": players, "settings": settings, **sample}
    frames, objective = [], rules.game.objective
    frames.append(reports.tournament(game, **asked))
    if not objective.is_cooperative:  # which has no seats to balance
        frames.append(reports.balance(game, {varied: [2, 3]}, **asked))
    frames.append(reports.sweep(game, {varied: [2, 30]}, **asked))
    frames.append(reports.compare(game, load_rules(game, players=players), rules, **sample))
    for name, study in all_studies(rules.game).items():
        if rules.game.generated and name in ("plans", "tips", "tension"):
            continue  # these are the master's, which would have to train
        if can_be_asked(study, rules):
            cards = {"cards": [rules.deck[0].id]} if name == "combos" else {}
            frames.append(reports.study(game, name, **asked, **cards))
    for frame in frames:
        assert_possible(frame, objective)
        for text in (*frame.attrs["findings"], *frame.attrs["advice"]):
            if command := COMMAND_AT_THE_END.search(text):
                words = words_of(command[1])
                if words[0] == "play":
                    invoke(*words, "--out", "game.json")
                    assert read_game(Path("game.json"), rules.game).rules == rules
                    continue
                result = document(*words, *(["-n", 2] if words[0] not in ("replay", "show") else []))
                assert all(
                    spell(result["rules"][key]) == spell(rules.values[key]) for key in settings if "rules" in result
                )


def test_advice_runs_as_pasted_into_a_shell_on_the_same_rules(monkeypatch):
    monkeypatch.setenv("PROMPT", "$P$G")  # on Windows, the shell below is cmd.exe
    Path("my decks").mkdir()
    Path("my decks/a & b.csv").write_text(
        "name,cost,type,copies,points\nKing's Roar (v2) = $HOME,1,discard,4,9\nMr. Big,7,discard,9,1\n"
    )
    Path("short game.toml").write_text("points_to_win = 15")
    flags = ["--deck", "my decks/a & b.csv", "--rules", "short game.toml", "--set", "start_energy=[1, 2]", "-p", 3]
    first = document("study", "tokyo", "cards", *flags, "-s", "balanced:mistakes=0.1", "-n", 600, "--seed", 1)
    program = subprocess.list2cmdline(COMMAND) if os.name == "nt" else shlex.join(COMMAND)
    pasted = f"{program} {COMMAND_AT_THE_END.search(first['advice'][0])[1]} -n 50 --json"
    done = subprocess.run(pasted, shell=True, capture_output=True, check=True)
    again = json.loads(done.stdout)
    assert again["rules"] == first["rules"]
    assert {(row["name"], row["cost"], row["strategy"]) for row in again["table"]} == {
        ("King's Roar (v2) = $HOME", 1, "balanced:mistakes=0.1"),
        ("Mr. Big", 7, "balanced:mistakes=0.1"),
    }


@pytest.mark.parametrize(
    ("word", "for_cmd", "for_powershell"),
    [
        (r"C:\games\deck.csv", r"C:\games\deck.csv", r"C:\games\deck.csv"),
        ("2,3", '"2,3"', '"2,3"'),
        ("king's_roar_(v2)", '"king\'s_roar_(v2)"', '"king\'s_roar_(v2)"'),
        ("it's $5", '"it\'s $5"', "'it''s $5'"),
        ("my games\\", '"my games\\\\"', '"my games\\\\"'),
        ('a "b"', '"a ""b"""', "'a \"b\"'"),
    ],
)
def test_words_are_quoted_for_both_of_windows_shells(word, for_cmd, for_powershell):
    assert [windows_word(word, powershell=each) for each in (False, True)] == [for_cmd, for_powershell]


@pytest.mark.usefixtures("shipped_networks")
def test_a_function_or_a_loaded_deck_gets_no_command_that_would_play_something_else():
    def first(view, choices, bot):
        return 0

    asked = {"players": 2, "games": 20, "seed": 1}
    assert not reports.study("monkey", "pace", strategies=first, **asked).attrs["replay"]
    assert not reports.study("tokyo", "pace", rules=load_rules("tokyo", **{"jets.cost": 1}), **asked).attrs["replay"]
    replays = reports.study("tokyo", "pace", rules=load_rules("tokyo", hearts=3), **asked).attrs["replay"]
    assert "--set hearts=3" in replays["longest game"]


def test_commands_start_as_the_user_started_playtest(monkeypatch):
    monkeypatch.setenv("PLAYTEST_PROGRAM", "python start.py")
    assert document("study", PIG, "pace", "-n", 5)["replay"]["longest game"].startswith("python start.py replay")
