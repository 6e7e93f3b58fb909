"""The network in whole numbers, its learner and its file, against plain numpy."""

import io
import json
import zipfile

import numpy as np
import pytest

from playtest.simulator.errors import InputError
from playtest.simulator.jit import Entry, compiled
from playtest.simulator.model.records import BY_SEAT
from playtest.strategies.learning.learner import Learner
from playtest.strategies.learning.lessons import BRAIN, LESSON, look_back
from playtest.strategies.learning.network import NARROW, NETWORK, ONE, POSITION, WIDE, appraise
from playtest.strategies.learning.senses import Senses
from playtest.strategies.learning.trained import Trained, unpacked, untrained


def senses_with(sizes=10):
    senses = Senses(stacks=2)
    senses.kinds("always", 1)
    senses.amounts("size", 2, sizes)
    return senses


@compiled
def _appraise(network, position, chances):
    appraise(network, position, chances)
    return 0


APPRAISE = Entry(_appraise, NETWORK, POSITION, BY_SEAT)


def position_of(facts, stack=0, seats=(0, 1)):
    position = np.zeros(1, POSITION)
    position["stack"], position["outputs"], position["count"] = stack, len(seats), len(facts)
    position["seats"][0, : len(seats)], position["facts"][0, : len(facts)] = seats, facts
    return position


def chances_of(trained, position, run=APPRAISE):
    network, chances = np.zeros(1, NETWORK), np.zeros(1, BY_SEAT)
    trained.install(network[0])
    run(network, position, chances)
    return chances["seats"][0]


def random_network(senses):
    luck = np.random.default_rng(1)
    shapes = (senses.count, WIDE), (2, WIDE, NARROW), (2, NARROW, 8)
    return Trained(senses, *(luck.integers(-300, 300, shape).astype("i2") for shape in shapes), {"game": "g"})


def test_whole_numbers_give_what_fractions_give_and_the_same_bits_uncompiled():
    trained, facts = random_network(senses_with()), [0, 3, 7, 12, 20]
    wide = np.clip(trained.first[facts].sum(axis=0) / ONE, 0, 8)
    odds = np.exp(np.clip(wide @ trained.second[1] / ONE, 0, 8) @ trained.last[1] / ONE)[:4]
    position = position_of(facts, stack=1, seats=(5, 0, 2))
    chances = chances_of(trained, position)
    assert chances[[5, 0, 2]] == pytest.approx(odds[:3] / odds.sum(), abs=0.001)
    assert np.count_nonzero(chances) == 3
    assert chances.tobytes() == chances_of(trained, position, APPRAISE.in_python).tobytes()


def test_the_learner_finds_a_chance_that_no_sum_of_facts_gives():
    """The first seat wins 9 games in 10 if two numbers are both high or both low, and otherwise 2."""
    senses, luck = senses_with(), np.random.default_rng(1)

    def case(first, second):
        return position_of([0, 1 + first, 11 + second]), 0.9 if (first < 5) == (second < 5) else 0.2

    lessons = np.zeros(20_000, LESSON)
    for lesson, numbers in zip(lessons, luck.integers(0, 10, (len(lessons), 2)), strict=True):
        position, chance = case(*numbers)
        lesson["position"] = position[0]
        lesson["outcome"]["seats"][int(luck.random() >= chance)] = 1
    learner = Learner(untrained(senses, 1, {}), 1)
    learner.learn(lessons, 300, 2e-3)
    trained = learner.learn(lessons, 100, 1e-4)
    for position, chance in (case(1, 2), case(8, 7), case(2, 8), case(7, 1)):
        assert chances_of(trained, position)[0] == pytest.approx(chance, abs=0.06)


def test_a_lesson_learns_the_result_less_later_luck_and_leans_on_later_lessons_by_their_trust():
    lessons, brain = np.zeros(2, LESSON), np.zeros(1, BRAIN)
    lessons["position"], lessons["trust"] = position_of([0], seats=(0,)), 0.5
    lessons["outcome"]["seats"][:, 0], lessons["expected"]["seats"][1, 0] = (0.1, 0.3), 0.6  # the luck so far
    brain["lessons"], brain["room"], brain["count"], brain["luck"]["seats"][0, 0] = lessons.ctypes.data, 2, 2, 0.5
    Entry(lambda record: look_back(record, 0) or 0, BRAIN).in_python(brain)
    second = 1 - (0.5 - 0.3)
    assert lessons["outcome"]["seats"][:, 0] == pytest.approx([(second + 0.6) / 2 - (0.3 - 0.1), second])


def test_a_file_gives_back_its_network_and_one_with_fewer_rows_still_opens():
    trained = random_network(senses_with())
    assert unpacked(trained.content, "g", senses_with()).digest == trained.digest
    grown = unpacked(trained.content, "g", senses_with(12)).first
    assert (grown[[10, 11, 12]] == trained.first[10]).all()  # a number that was never met counts as the last that was
    assert (grown[13:23] == trained.first[11:21]).all()


def changed(content, name, data):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result := io.BytesIO(), "w") as new:
        for part in old.namelist():
            new.writestr(part, data if part == name else old.read(part))
    return result.getvalue()


def pickled_array():
    np.save(content := io.BytesIO(), np.array([{}], object), allow_pickle=True)
    return content.getvalue()


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda content: content[:-100], "damaged"),
        (lambda content: changed(content, "second.npy", pickled_array()), "damaged"),
        (lambda content: changed(content, "about.json", "[]"), "damaged"),
        (lambda content: changed(content, "about.json", json.dumps({"format": 2})), "upgrade playtest"),
        (lambda content: changed(content, "about.json", json.dumps({"format": 1, "game": "h"})), "plays h, not g"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(spoil, complaint):
    with pytest.raises(InputError, match=complaint):
        unpacked(spoil(random_network(senses_with()).content), "g", senses_with())
