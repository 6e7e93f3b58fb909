"""Every example in the manual is run.

An `sh` block holds playtest commands. A `python` block is saved if its first line names a file, and run otherwise.
"""

import itertools
import json
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, document

from playtest import reports
from playtest.reports.workbench.variations import read_vary
from playtest.simulator.model.options import spell
from playtest.simulator.model.registry import find_game

pytestmark = pytest.mark.slow

PAGES = sorted((ROOT / "docs").glob("*.md"))
AS_WRITTEN = ("walkthrough.md", "strategies.md", "deck-workshop.md")
PLAYS_GAMES = ("report", "study", "run", "tournament", "compare", "sweep", "balance", "tune", "calibrate")


def values_of(flag, words):
    return [value for before, value in itertools.pairwise(words) if before == flag]


def assert_shows_what_was_asked(words, result):
    """Each flag can be seen in the result."""
    text, rows = json.dumps(result), [row for rows in result.get("tables", {}).values() for row in rows]
    assert all(Path(path).exists() for path in (*values_of("--out", words), *result.get("files", ())))
    assert all(result["seed"] == int(seed) for seed in values_of("--seed", words))
    assert all(json.dumps(name) in text for name in values_of("-s", words))
    for count in values_of("-p", words):
        seats = result.get("seats") or result.get("strategies")
        assert ({len(seats)} if seats else {row["players"] for row in rows if "players" in row}) == {int(count)}
    for key, value in (setting.split("=") for setting in values_of("--set", words)):
        assert key == "start_cards" or (
            spell(result["table"][0]["cost"] if key.endswith(".cost") else result["rules"][key]).replace(" ", "")
            == value
        )
    if words[0] == "sweep":
        for key, values in read_vary(values_of("--vary", words)).items():
            assert {str(row[key]) for row in result["table"]} == set(map(str, values))
    if words[0] == "run":
        assert sum(seat["win_rate"] for seat in result["seats"]) == pytest.approx(
            len(result["seats"]) * result["fair_share"]
        )
    elif words[0] == "replay":
        assert (result["ending"] == "stopped") == ("--turns" in words)
    elif words[0] not in ("show", "init"):
        assert result["findings"]
        assert all(row["low"] <= row["estimate"] <= row["high"] for row in rows)


def run_page(page):
    """Pages that only list commands run them with few games."""
    shutil.copytree(ROOT / "examples", "examples")
    results = {}
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text("utf-8")):
        if saved := re.match(r"# (\S+\.(?:py|toml|csv))\n", block):
            Path(saved[1]).write_text(block, "utf-8")
        elif language == "python":
            exec(block, results.setdefault("python", {}))
        elif language == "sh":
            for words in (shlex.split(line, comments=True)[1:] for line in block.splitlines()):
                few = page.name not in AS_WRITTEN and words[0] in PLAYS_GAMES and "--from" not in words
                result = document(*(word for word in words if word != "--json"), *["-n", 24] * few)
                assert_shows_what_was_asked(words, result)
                results.setdefault(words[0], []).append(result)
    return results


def check_walkthrough(results):
    (before, after), (fix,) = results["study"], results["balance"]
    assert before["findings"][0].startswith("In best play, going first is an advantage with 2 players.")
    assert before["findings"][0].endswith("[true at other skill levels too]")
    assert fix["findings"][0].endswith("In best and casual play, this makes the seats fair with 2 players.")
    assert after["findings"][0].startswith("In master play, the seats are fair with 2 players.")
    assert results["check"][0]["result"] == "met"
    written = tomllib.loads(Path("fix.toml").read_text("utf-8"))
    assert fix["sentence"] == "Deal {first_hand} tiles to the first player and {hand} to every other player.".format(
        **written
    )
    assert written["extra_tiles"] == 0
    for strategy in ("master", "casual"):
        seats = document("run", "monkey", "--rules", "fix.toml", "-s", strategy, "-n", 100_000, "--seed", 9)["seats"]
        assert abs(seats[0]["win_rate"] - 0.5) < 0.02
    today, fixed = (reports.play("monkey", rules=rules, games=100_000, seed=9) for rules in (None, "fix.toml"))
    assert (fixed["turns"] == 1).mean() < 1.15 * (today["turns"] == 1).mean()


def check_deck_workshop(results):
    (told,), (cards, combos), (repriced,) = results["replay"], results["study"], results["reprice"]
    assert [monster["hearts"] for monster in told["state"]["monsters"]] == [10, 9, 9, 9]
    verdicts = {row["card"]: row["verdict"] for row in cards["table"]}
    assert (verdicts["grand_entrance"], verdicts["tantrum"]) == ("too cheap", "not worth having")
    assert {combos["table"][0][key] for key in ("card", "partner", "verdict")} == {
        "tantrum",
        "sore_loser",
        "stronger together",
    }
    old, new = (pd.read_csv(name, skiprows=1, index_col="name") for name in ("my-deck.csv", "repriced.csv"))
    assert new["cost"]["Grand Entrance"] > 1
    assert old.drop(columns="cost").equals(new.drop(columns="cost"))
    assert "tantrum" in repriced["unmendable"]
    (must_buys,) = (row for row in results["compare"][0]["tables"]["deck-verdict"] if row["figure"] == "must_buys")
    assert must_buys["after"] < must_buys["before"] - 0.5


def check_commands(results):
    (told,), row = results["replay"], pd.read_csv("games.csv").iloc[12]
    assert (told["winner"], told["length"]) == (row["winner"], row["length"])
    assert results["report"][0]["findings"] == results["report"][1]["findings"]


def check_python(results):
    seats, games = results["python"]["seats"], results["python"]["games"]
    assert seats["players"].tolist() == [2, 2, 3, 3, 3]
    assert games["strategy_0"].value_counts().to_dict() == {"cautious": 500, "greedy": 500}
    assert Path("seats.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("ignore:.*play as printed")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if re.search("```(sh|python)", page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_examples(page):
    results = run_page(page)
    checks = {"walkthrough": check_walkthrough, "commands": check_commands, "python": check_python}
    checks["deck-workshop"] = check_deck_workshop
    if page.stem in checks:
        checks[page.stem](results)


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["monkey", "tokyo"])
def test_each_games_page_has_every_option(name):
    text = (ROOT / "docs" / f"{name}.md").read_text("utf-8")
    assert [option for option in find_game(name).option_by_name if f"`{option}`" not in text] == []
