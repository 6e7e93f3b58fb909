"""The network in whole numbers, its learner and its file, against plain numpy."""

import io
import json
import zipfile

import numpy as np
import pytest

from playtest.simulator.errors import InputError
from playtest.simulator.jit import Entry, compiled
from playtest.simulator.model.records import BY_SEAT
from playtest.strategies.learning.features import FeatureSet
from playtest.strategies.learning.learner import Learner
from playtest.strategies.learning.network import NARROW, NETWORK, ONE, POSITION, WIDE, appraise
from playtest.strategies.learning.samples import BRAIN, SAMPLE, write_returns_for_winner
from playtest.strategies.learning.trained import Trained, unpacked, untrained


def feature_set_with(sizes=10):
    feature_set = FeatureSet(stacks=2)
    feature_set.kinds("always", 1)
    feature_set.amounts("size", 2, sizes)
    return feature_set


@compiled
def _appraise(network, position, chances):
    appraise(network, position, chances)
    return 0


APPRAISE = Entry(_appraise, NETWORK, POSITION, BY_SEAT)


def position_of(features, stack=0, seats=(0, 1)):
    position = np.zeros(1, POSITION)
    position["stack"], position["outputs"], position["count"] = stack, len(seats), len(features)
    position["seats"][0, : len(seats)], position["features"][0, : len(features)] = seats, features
    return position


def chances_of(trained, position, run=APPRAISE):
    network, chances = np.zeros(1, NETWORK), np.zeros(1, BY_SEAT)
    trained.install(network[0])
    run(network, position, chances)
    return chances["seats"][0]


def random_network(feature_set):
    luck = np.random.default_rng(1)
    shapes = (feature_set.count, WIDE), (2, WIDE, NARROW), (2, NARROW, 8)
    return Trained(feature_set, *(luck.integers(-300, 300, shape).astype("i2") for shape in shapes), {"game": "g"})


def test_whole_numbers_give_what_fractions_give_and_the_same_bits_uncompiled():
    trained, features = random_network(feature_set_with()), [0, 3, 7, 12, 20]
    wide = np.clip(trained.first[features].sum(axis=0) / ONE, 0, 8)
    odds = np.exp(np.clip(wide @ trained.second[1] / ONE, 0, 8) @ trained.last[1] / ONE)[:4]
    position = position_of(features, stack=1, seats=(5, 0, 2))
    chances = chances_of(trained, position)
    assert chances[[5, 0, 2]] == pytest.approx(odds[:3] / odds.sum(), abs=0.001)
    assert np.count_nonzero(chances) == 3
    assert chances.tobytes() == chances_of(trained, position, APPRAISE.in_python).tobytes()


def test_the_learner_finds_a_chance_that_no_sum_of_facts_gives():
    """The first seat wins 9 games in 10 if two numbers are both high or both low, and otherwise 2."""
    feature_set, luck = feature_set_with(), np.random.default_rng(1)

    def case(first, second):
        return position_of([0, 1 + first, 11 + second]), 0.9 if (first < 5) == (second < 5) else 0.2

    samples = np.zeros(20_000, SAMPLE)
    for sample, numbers in zip(samples, luck.integers(0, 10, (len(samples), 2)), strict=True):
        position, chance = case(*numbers)
        sample["position"] = position[0]
        sample["outcome"]["seats"][int(luck.random() >= chance)] = 1
    learner = Learner(untrained(feature_set, 1, {}), 1)
    learner.learn(samples, 300, 2e-3)
    trained = learner.learn(samples, 100, 1e-4)
    for position, chance in (case(1, 2), case(8, 7), case(2, 8), case(7, 1)):
        assert chances_of(trained, position)[0] == pytest.approx(chance, abs=0.06)


def test_a_lesson_learns_the_result_less_later_luck_and_leans_on_later_lessons_by_their_trust():
    samples, brain = np.zeros(2, SAMPLE), np.zeros(1, BRAIN)
    samples["position"], samples["bootstrapping"] = position_of([0], seats=(0,)), 0.5
    samples["outcome"]["seats"][:, 0], samples["expected"]["seats"][1, 0] = (0.1, 0.3), 0.6  # the luck so far
    brain["samples"], brain["room"], brain["count"], brain["luck"]["seats"][0, 0] = samples.ctypes.data, 2, 2, 0.5
    Entry(lambda record: write_returns_for_winner(record, 0) or 0, BRAIN).in_python(brain)
    second = 1 - (0.5 - 0.3)
    assert samples["outcome"]["seats"][:, 0] == pytest.approx([(second + 0.6) / 2 - (0.3 - 0.1), second])


def test_a_file_gives_back_its_network_and_one_with_fewer_rows_still_opens():
    trained = random_network(feature_set_with())
    assert unpacked(trained.content, "g", feature_set_with()).digest == trained.digest
    grown = unpacked(trained.content, "g", feature_set_with(12)).first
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
        unpacked(spoil(random_network(feature_set_with()).content), "g", feature_set_with())
