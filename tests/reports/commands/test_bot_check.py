"""What every command does with its main bot's check. A fast bot stands in for the master, and its check is made up."""

import dataclasses
import html
from pathlib import Path

import pandas as pd
import pytest
from pypdf import PdfReader
from support import document, invoke

from playtest import reports
from playtest.cli.commands import playtest
from playtest.reports.findings.doubts import BotReport
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import Section
from playtest.simulator.engine.player import BotCheck, RivalGain
from playtest.simulator.model.objective import Objective
from playtest.strategies.loading.recipes import Recipe

BOTS = ["-s", "greedy", "-s", "random", "--seed", 1]
# With two tiles against nine, going first is surely unfair.
UNFAIR = {"strategies": ["greedy", "random"], "settings": {"first_hand": 2, "hand": 9}, "games": 4000, "seed": 1}
WHY = "a rival bot (a sharper bot) beat it by 9.0 wins in 100 (7.0 to 11.0)"


@pytest.fixture
def examined(monkeypatch):
    """Return a function that has `greedy` fail at some player counts, and that returns a list of its checks."""

    def failing_at(*counts):
        calls, player = [], Recipe.player

        def examine(rules, rivals, tolerance, threads):
            calls.append((rules.players, [rival.name for rival in rivals], tolerance))
            gain = 0.09 if rules.players in counts else 0
            return BotCheck(rules.players, tolerance, (RivalGain("a sharper bot", gain, gain - 0.02, gain + 0.02),))

        def with_a_check(recipe, changes=None):
            return dataclasses.replace(player(recipe, changes), examine=examine if recipe.name == "greedy" else None)

        monkeypatch.setattr(Recipe, "player", with_a_check)
        return calls

    return failing_at


def squeezed(text):
    return "".join(letter for letter in text if letter.isalnum())


def test_a_bot_that_has_not_learned_has_no_check():
    seats = reports.study("monkey", "first-player", players=2, **UNFAIR)
    assert seats.attrs["bot_check"] == {"passed": None, "rivals": []}


def test_a_bot_that_holds_keeps_its_verdicts_and_one_note_says_so(examined):
    calls = examined()
    seats = reports.study("monkey", "first-player", players="2,3", tolerance=3, **UNFAIR)
    assert calls == [(2, ["random"], 0.03), (3, ["random"], 0.03)]
    assert seats.attrs["bot_check"]["passed"] is True
    rival = {"name": "a sharper bot", "players": 2, "estimate": 0, "low": -0.02, "high": 0.02}
    assert seats.attrs["bot_check"]["rivals"][0] == rival
    assert set(seats["table_verdict"]) == {"unfair"}
    assert sum("held against a sharper bot" in text for text in seats.attrs["findings"]) == 1


def test_only_the_beaten_bots_rows_at_the_count_where_it_was_beaten_are_undecided(examined):
    examined(3)
    seats = reports.study("monkey", "first-player", players="2,3", **UNFAIR)
    rests_on_it = (seats["players"] == 3) & (seats["strategy"] == "greedy")
    assert set(seats[rests_on_it]["verdict"]) == set(seats[rests_on_it]["table_verdict"]) == {"undecided"}
    assert set(seats[~rests_on_it]["table_verdict"]) == {"unfair"}
    assert seats.attrs["bot_check"]["passed"] is False
    assert WHY in seats.attrs["findings"][0]


@pytest.mark.parametrize(
    ("listing", "left"),
    [
        ([["card", "verdict, 2 players", "verdict, 4 players"], ["Jets", "a", "b"]], [["Jets", "a", "undecided"]]),
        (
            [["card", "players", "verdict"], ["Jets", "2", "a"], ["Jets", "4", "b"]],
            [["Jets", "2", "a"], ["Jets", "4", "undecided"]],
        ),
        ([["card", "verdict and worth, 4 players"], ["Jets", "too cheap, +5"]], [["Jets", "undecided, +5"]]),
        ([["card", "verdict at that price"], ["Jets", "a"]], [["Jets", "undecided"]]),
    ],
)
def test_a_printed_table_loses_its_verdicts_only_for_the_count_where_the_bot_was_beaten(listing, left):
    checks = [BotCheck(4, 0.02, (RivalGain("a sharper bot", 0.09, 0.07, 0.11),))]
    report = BotReport(checks, "master", "master", Scale(Objective()))
    assert report.applied_to(Section("cards", "Which?", [], listing=listing)).listing[1:] == left


def test_a_studys_own_variations_are_not_checked_again(examined):
    calls = examined()
    assert reports.study("monkey", "rulings", players=2, strategies="greedy", games=20, seed=1)["change"].nunique() > 1
    assert len(calls) == 1


def test_a_target_is_undecided_and_the_exit_status_says_so(examined):
    examined(2)
    Path("rules.toml").write_text("[targets]\nmax_seat_gap = 50\n")
    words = ["check", "monkey", "rules.toml", "-p", 2, "-n", 200, *BOTS]
    result = document(*words)
    assert (result["result"], [row["result"] for row in result["table"]]) == ("undecided", ["undecided", "met"])
    assert playtest(list(map(str, words)), standalone_mode=False) == 3


def test_balance_offers_no_fix(examined):
    examined(2)
    words = ["--set", "first_hand=2", "--vary", "first_hand=5,6", "-p", 2, "-n", 300, "--out", "out"]
    result = document("balance", "monkey", *words, *BOTS)
    assert (result["verdict"], result["change"], result["fixes"]) == ("undecided", {}, [])
    assert not list(Path("out").glob("*.toml"))


@pytest.mark.slow
def test_every_page_and_the_scorecard_of_a_report_say_why_nothing_is_decided(examined):
    examined(2)
    shown = invoke("report", "monkey", "--set", "first_hand=2", "-p", 2, "-n", 100, "--out", "out", *BOTS)
    assert shown.count(WHY) == 1
    assert "recommend" not in shown
    invoke("report", "--from", "out", "--out", "again")
    for folder in map(Path, ("out", "again")):
        web_page = html.unescape((folder / "report.html").read_text("utf-8"))
        scorecard, *pages = web_page.split("<section class=")[1:]
        assert len(pages) > 4
        assert all(WHY in each.partition('class="answer"')[0] for each in (scorecard, *pages))
        assert scorecard.count(">Undecided</span>") == scorecard.count('class="tile"') > 2
        printed = squeezed("".join(page.extract_text() for page in PdfReader(folder / "report.pdf").pages))
        assert printed.count(squeezed(WHY)) == 1 + len(pages)
        seats = pd.read_csv(folder / "monkey-first-player.csv").set_index("strategy")
        assert set(seats.loc["greedy", "verdict"]) == {"undecided"}
        assert not list(folder.glob("*.toml"))
