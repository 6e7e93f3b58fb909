"""Figures that others have published for six dice and three rolls.

The averages for smashes and for points are exact, from github.com/jtollison78/dice-games. The chance of all six faces
is from Board & Card Games Stack Exchange, question 23102; exactly, it is 19.68% and not the 19.8% given there.
"""

import functools
import itertools
import statistics

import numpy as np
import pytest
from support import assert_rate, job_for, rows_of

from playtest.simulator.engine.engine import Engine
from playtest.simulator.jit.memory import roomy_zeros
from playtest.simulator.tokyo.faces import showing
from playtest.simulator.tokyo.powers import number_points
from playtest.simulator.tokyo.state import FACES, Face
from playtest.strategies.tokyo.lookahead import LOOKAHEAD, handful, look_ahead, prepare

DICE, ROLLS = 6, 3
SMASHES, POINTS, ALL_SIX_FACES = 2.5278, 2.2357, 0.198


def best_average(worth):
    lookahead = roomy_zeros(1, LOOKAHEAD).view(np.recarray)[0]
    prepare(lookahead, DICE)
    for index in range(lookahead.starts[DICE], lookahead.starts[DICE + 1]):
        lookahead.final[index] = worth(int(handful(lookahead, index).roll))
    return look_ahead(lookahead, DICE, ROLLS)


@functools.cache
def chance_of_the_rest(kept, rolls):
    """Of all six faces, with this many different ones kept, by listing every throw of the other dice."""
    if rolls == 0:
        return kept == FACES
    throws = itertools.product(range(FACES), repeat=DICE - kept)
    return statistics.fmean(chance_of_the_rest(len({*range(kept), *throw}), rolls - 1) for throw in throws)


def test_the_look_ahead_chasing_smashes():
    assert round(best_average(lambda roll: showing(roll, Face.SMASH)), 4) == SMASHES


def test_the_look_ahead_chasing_points():
    assert round(best_average(number_points), 4) == POINTS


def test_the_look_ahead_chasing_all_six_faces():
    chance = best_average(lambda roll: all(showing(roll, face) for face in Face))
    assert chance == pytest.approx(ALL_SIX_FACES, abs=0.002)
    assert chance == pytest.approx(chance_of_the_rest(0, ROLLS), abs=1e-12)


def test_the_dice_chasing_smashes():
    # The first monster enters Tokyo and the second, unhurt, keeps nothing but smashes.
    rows = rows_of(job_for("tokyo", "brawler", players=2, cards=False, max_turns=2), 100_000)
    smashes = 10 - rows["hearts"][:, 0]
    assert smashes.mean() == pytest.approx(SMASHES, abs=4 * smashes.std() / len(rows) ** 0.5)


def reroll(view, dice, bot):
    """Keep one die of each face."""
    seen = repeats = 0
    for die in range(len(dice)):
        repeats |= (seen >> dice[die] & 1) << die
        seen |= 1 << dice[die]
    return repeats


@pytest.mark.slow
def test_the_dice_chasing_all_six_faces():
    engine = Engine(job_for("tokyo", reroll, players=2, cards=False, max_turns=1))
    row, complete = engine.new_rows(1), []
    for game in range(20_000):
        engine.play(game, row)
        complete.append(len(set(engine.state["visible"]["dice"][:DICE].tolist())) == FACES)
    assert_rate(np.array(complete), ALL_SIX_FACES)
