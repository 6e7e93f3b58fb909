"""A bot that follows a tip does what its sentence says."""

import dataclasses
import itertools

import numpy as np
import pytest
from support import job_for, rows_of

from playtest import reports
from playtest.reports.measure.coaching import with_aid
from playtest.reports.monkey.tips import COACH as MONKEY
from playtest.reports.tokyo.tips import COACH as TOKYO
from playtest.reports.tokyo.tips import _differs
from playtest.simulator.engine.replay import replay
from playtest.simulator.errors import InputError
from playtest.simulator.jit.plain import plain
from playtest.simulator.model.records import MAX_TIPS
from playtest.simulator.model.rule_files import load_rules
from playtest.simulator.tokyo.state import STATE, Ask, Face


def following(game, coach, sentence, **options):
    """The first seat follows the tip."""
    job = job_for(game, "master", **options)
    (tip,) = (tip for tip in coach.tips(job.rules) if tip.sentence == sentence)
    return with_aid(job, coach, [tip], followed=True)


def test_a_follower_keeps_and_rerolls_the_numbers_that_its_tip_names():
    job, checked = following("tokyo", TOKYO, "Keep a set of three 3s. Reroll lone 1s and 2s.", cards=False), 0
    for game in range(10):
        rolls = [event for event in replay(job, game).events if "dice" in event]
        for before, event in itertools.pairwise(rolls):
            if "kept" in event and event["seat"] == 0:
                assert not any(before["dice"].count(face) == 1 and face in event["kept"] for face in "12")
                assert before["dice"].count("3") < 3 or event["kept"].count("3") == before["dice"].count("3")
                checked += 1
    assert checked > 50


def test_a_follower_yields_when_its_tip_says():
    job = following("tokyo", TOKYO, "When you are hit in Tokyo, leave with 9 hearts or fewer.", cards=False)
    choices = [(event["seat"], event["event"]) for game in range(10) for event in replay(job, game).events]
    assert (0, "yield") in choices and (1, "stay") in choices and (0, "stay") not in choices
    job = following("tokyo", TOKYO, "When you are hit in Tokyo, leave with 5 hearts or fewer.", cards=False)
    choices = [(event["seat"], event["event"]) for game in range(10) for event in replay(job, game).events]
    assert (0, "yield") in choices and (0, "stay") in choices


@pytest.mark.usefixtures("shipped_networks")
def test_a_follower_never_sweeps_with_less_energy_than_its_tip_says():
    job = following("tokyo", TOKYO, "Do not sweep with less than 10 energy.", energy_bank=9)
    sweeps = rows_of(job, 100)["sweeps"].sum(axis=0)
    assert sweeps[0] == 0 < sweeps[1]


def test_a_follower_keeps_its_bombs_until_they_take_it_out():
    job = following("monkey", MONKEY, "Keep bombs until they take you out. Then bomb rather than pass.", bombs=8)
    early = {0: 0, 1: 0}
    for game in range(40):
        plays = [event for event in replay(job, game).events if event["event"] == "answer"]
        for event in plays[:-1]:
            early[event["seat"]] += event["shape"] == "bombs"
    assert early[0] == 0 < early[1]


def test_a_bot_held_to_a_tip_plays_as_it_would_have():
    job = job_for("monkey", "master")
    watched = with_aid(job, MONKEY, MONKEY.tips(job.rules), followed=False)
    assert (rows_of(watched, 200)["turns"] == rows_of(job, 200)["turns"]).all()


@pytest.mark.parametrize(("game", "coach"), [("monkey", MONKEY), ("tokyo", TOKYO)])
def test_every_tip_has_room(game, coach):
    big = {"hearts": 100, "points_to_win": 1000} if game == "tokyo" else {}
    assert all(len(coach.tips(load_rules(game, players=count, **big))) <= MAX_TIPS for count in (2, 4))


@pytest.mark.slow
def test_each_tip_comes_with_its_cost_which_a_plain_count_confirms():
    table = reports.study("monkey", "tips", games=4000, seed=1).set_index("topic")
    assert {"bombs", "passing", "all of them"} <= set(table.index)
    aid = [tip for tip in MONKEY.tips(load_rules("monkey")) if tip.sentence in set(table["tip"])]
    job = job_for("monkey", "master", "master:mistakes=0", fixed_seats=False, seed=9)
    rows = rows_of(with_aid(dataclasses.replace(job, paired=True), MONKEY, aid, followed=True), 20_000)
    lost = 0.5 - (job.orders[rows["seating"], rows["winner"]] == 0).mean()
    assert 0 < table["low"]["all of them"] < lost + 0.005 and lost - 0.005 < table["high"]["all of them"]


def test_tips_are_only_for_a_learned_bot():
    with pytest.raises(InputError, match="leave -s out"):
        reports.study("monkey", "tips", strategies="greedy")


def test_rerolling_as_many_dice_of_other_faces_is_not_agreement():
    view = plain(np.zeros(1, STATE["visible"])[0])
    view.first_dice = 0b0001 << 8 * Face.ONE | 0b1110 << 8 * Face.TWO  # the dice show 1 2 2 2
    assert _differs(view, Ask.REROLL, 0b0001, 0b0010)
    assert not _differs(view, Ask.REROLL, 0b0100, 0b1000)
