"""The usual dice come from tables and further ones from a loop. All must be digits of one random word."""

import random

import numpy as np
import pytest

from playtest.simulator.engine.streams import random_word
from playtest.simulator.jit.plain import plain
from playtest.simulator.tokyo.faces import dice_showing, pick_up_dice, throw
from playtest.simulator.tokyo.state import STATE


@pytest.mark.parametrize("count", [1, 5, 6, 7, 8, 9, 15])
def test_each_thrown_die_is_its_own_digit_and_the_others_stay(count):
    state, luck = plain(np.zeros(1, STATE))[0], random.Random(count)
    pick_up_dice(state, count)
    faces, chosen = [None] * count, (1 << count) - 1
    for _ in range(30):
        state.deal.counter = state.dice.counter
        digits = random_word(state.deal) % 2**64 * 6**count >> 64
        throw(state, chosen)
        faces = [digits // 6 ** (count - 1 - die) % 6 if chosen >> die & 1 else faces[die] for die in range(count)]
        assert list(state.visible.dice[:count]) == faces
        for face in range(6):
            assert dice_showing(state.visible, face) == sum(1 << die for die in range(count) if faces[die] == face)
        chosen = luck.randrange(1 << count)
