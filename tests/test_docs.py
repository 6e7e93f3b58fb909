"""Every example in the manual is run.

An `sh` block holds playtest commands. A `python` block is saved if its first line names a file, and run otherwise.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import ROOT, document, invoke

from playtest.simulator.registry import find_game

PAGES = sorted((ROOT / "docs").glob("*.md"))
AS_WRITTEN = ("walkthrough.md", "strategies.md")
PLAYS_GAMES = ("report", "study", "run", "tournament", "compare", "sweep", "balance", "tune")


def run_page(page):
    """Pages that only list commands run them with few games."""
    shutil.copytree(ROOT / "examples", "examples")
    outputs = []
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text("utf-8")):
        if saved := re.match(r"# (\S+\.(?:py|toml))\n", block):
            Path(saved[1]).write_text(block)
        elif language == "python":
            exec(block, {})
            outputs.append(block)
        elif language == "sh":
            for words in (shlex.split(line, comments=True)[1:] for line in block.splitlines()):
                few = page.name not in AS_WRITTEN and words[0] in PLAYS_GAMES and "--from" not in words
                outputs.append(invoke(*words, *["-n", 24] * few))
    return outputs


@pytest.mark.parametrize(
    "page", [page for page in PAGES if re.search("```(sh|python)", page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_examples(page):
    outputs = run_page(page)
    assert outputs
    assert all(outputs)
    if page.name == "walkthrough.md":
        assert "2 players: unfair" in outputs[0]
        assert "A fix for planner play" in outputs[1]
        assert "2 players: fair" in outputs[2]
        assert (
            abs(document("run", "monkey", "--rules", "fix.toml", "-n", 100_000)["seats"][0]["win_rate"] - 0.5) < 0.025
        )


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["monkey", "tokyo"])
def test_each_games_page_has_every_option(name):
    text = (ROOT / "docs" / f"{name}.md").read_text("utf-8")
    assert [option for option in find_game(name).option_by_name if f"`{option}`" not in text] == []
