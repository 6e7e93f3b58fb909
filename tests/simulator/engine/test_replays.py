"""A replay can be followed: what it says of each turn adds up."""

import itertools
import re
from collections import Counter

import numpy as np
import pytest
from support import document, invoke, job_for, written

from playtest.reports.findings.story import steps_of
from playtest.simulator.engine.replay import replay
from playtest.strategies.loading.recipes import appraiser_for


def test_the_standings_are_the_sums_of_the_gains_and_losses_told():
    told = replay(job_for("tokyo", "brawler", players=3, cards=False))
    hearts, points, checked = [10] * 3, [0] * 3, 0
    for event in told.events:
        for seat, text in enumerate(event.get("standings", ())):
            expected = f"{hearts[seat]} hearts?, {points[seat]} points?" if hearts[seat] > 0 else "eliminated"
            assert re.match(expected, text)
            checked += 1
        if event["event"] in ("heal", "damage"):
            hearts[event["seat"]] += event["amount"] * (1 if event["event"] == "heal" else -1)
        elif event["event"] == "points":
            points[event["seat"]] += event["amount"]
    assert checked == 3 * told.length


def test_the_dice_kept_are_in_the_rolls_before_and_after():
    events = [event for event in replay(job_for("tokyo", "balanced")).events if "dice" in event]
    rerolls = [(before, event) for before, event in itertools.pairwise(events) if "kept" in event]
    assert any(event["kept"] for _, event in rerolls)
    for before, event in rerolls:
        assert Counter(event["kept"]) <= Counter(before["dice"]) & Counter(event["dice"])
        assert f"rerolls {len(event['dice']) - len(event['kept'])} di" in event["text"]


@pytest.mark.parametrize(("hearts", "choice"), [(10, "stays in Tokyo"), (4, "yields")])
def test_a_monster_that_is_hit_is_said_to_stay_or_to_yield(hearts, choice):
    position = {"monsters": [{}, {"hearts": hearts, "place": "city"}], "dice": [["smash", "1", "1", "2", "2", "3"]]}
    events = replay(job_for("tokyo", "brawler", players=2), 0, written(position), turns=1).events
    assert [event["text"] for event in events if event["event"] in ("stay", "yield")] == [
        f"  the second monster {choice}"
    ]


def test_each_rounds_hands_are_the_deal_and_draws_less_the_plays():
    hands = [Counter(), Counter()]
    for event in replay(job_for("monkey", "planner")).events:
        if event["event"] == "round":
            assert [Counter(text.partition(": ")[2].split()) for text in event["standings"]] == hands
        elif event["event"] in ("deal", "draw"):
            hands[event["seat"]] += Counter(event.get("tiles") or event["text"].split()[-1:])
        elif "tiles" in event:
            hands[event["seat"]] -= Counter(event["tiles"])
    assert min(hand.total() for hand in hands) == 0


@pytest.mark.parametrize(("game", "options"), [("monkey", {}), ("tokyo", {"players": 2, "cards": False})])
def test_the_chances_foretell_the_winner(game, options):
    """Where the first seat is given over half a chance, it wins about as often as foretold; and so where it is not."""
    job = job_for(game, "master", **options)
    told = [replay(job, number, appraiser=job.players[0]) for number in range(120)]
    chances = [[event["chances"][0] for event in each.events if "chances" in event] for each in told]
    said = np.array([each[min(len(each) - 1, 6)] for each in chances])
    won = np.array([each.winner == 0 for each in told])
    for half in (said > 0.5, said <= 0.5):
        assert abs(won[half].mean() - said[half].mean()) < 3 * 0.5 / np.sqrt(half.sum())
    assert won[said > 0.5].mean() > won[said <= 0.5].mean() + 0.1


def test_the_command_gives_chances_for_any_line_up():
    assert re.search(r"\| second +\d+%  10 hearts", invoke("replay", "tokyo", "--seed", 1, "--turns", 1))
    first = next(event for event in document("replay", "monkey", "--seed", 1)["events"] if "chances" in event)
    assert sum(first["chances"]) == pytest.approx(1, abs=0.02)


def test_no_network_is_trained_only_to_give_chances(monkeypatch):
    monkeypatch.setattr("playtest.strategies.learning.curriculum.Curriculum.novelties", lambda *_: ["dice"])
    job = job_for("tokyo", "balanced")
    assert appraiser_for(job.rules, job.players) is None


def test_a_replay_that_is_stopped_early_does_not_call_that_the_end():
    job = job_for("tokyo", "brawler", cards=False, players=2)
    assert steps_of(replay(job, turns=2))[-1]["lines"] == ["The replay stops here, before the end of the game"]
    whole = replay(job)
    assert steps_of(whole)[-1]["lines"] == [f"At the end: the {('first', 'second')[whole.winner]} player has won"]
