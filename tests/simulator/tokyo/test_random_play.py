"""Random play, audited at every decision by a compiled referee, and afterwards from the log."""

import contextlib
import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_rate, job_for, rows_of

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.player import Behaviour
from playtest.simulator.engine.replay import replay
from playtest.simulator.engine.streams import random_below
from playtest.simulator.errors import InputError
from playtest.simulator.jit import compiled, record_type
from playtest.simulator.jit.native import record_at
from playtest.simulator.model.rule_files import load_rules
from playtest.simulator.tokyo.cards import CARDS, Effect
from playtest.simulator.tokyo.faces import dice_showing
from playtest.simulator.tokyo.rule_words import VOCABULARY
from playtest.simulator.tokyo.state import MAX_CARDS, NO_CARD, STATE, Ask, Ending, Place

NOTES = record_type(state="i8", asked=("i8", len(Ask)), broken="i8", seen=("i8", MAX_CARDS))
RULINGS = [{}, {"energy_bank": 200}, {"enter": "on_smash", "bay": False, "dice": 10}]


@compiled
def cards_are_all_there(state, seen):
    view = state.visible
    for card in range(view.rules.card_count):
        seen[card] = 0
    peeked = int(state.peeked != NO_CARD)
    for card in state.deck[: view.deck_size - peeked]:
        seen[card] += 1
    for card in view.discards[: view.discard_count]:
        seen[card] += 1
    for card in state.spent[: state.this_turn.spent_cards]:
        seen[card] += 1
    for kept in view.kept[: view.kept_count]:
        seen[kept.card] += 1
    for card in (view.market[0], view.market[1], view.market[2], state.peeked):
        if card != NO_CARD:
            seen[card] += 1
    for card in range(view.rules.card_count):
        if seen[card] != 1:
            return False
    return True


@compiled
def monsters_are_legal(view, mid_hit):
    city = bay = alive = cubes = 0
    for seat in range(view.rules.players):
        monster, lives = view.monsters[seat], view.alive >> seat & 1
        city += monster.place == Place.CITY
        bay += monster.place == Place.BAY
        alive += lives
        cubes += monster.energy
        if monster.hearts > monster.max_hearts or monster.max_hearts > 12 or min(monster.points, monster.energy) < 0:
            return False
        if (lives and monster.hearts < 1 and not mid_hit) or (
            not lives and monster.hearts | monster.cards | monster.energy | monster.place
        ):
            return False
    for kept in view.kept[: view.kept_count]:
        source = kept.card if kept.copying == NO_CARD else kept.copying
        cubes += kept.charges * (view.rules.deck[source].powers[Effect.BATTERY_MONSTER] > 0)
    bay_open = view.rules.bay and alive >= 5
    return (
        city <= 1
        and bay <= bay_open
        and cubes + view.bank == view.rules.energy_bank
        and view.alive >> view.seat & 1 == 1
    )


@compiled
def dice_agree(view):
    for die in range(view.dice_count):
        for face in range(6):
            if (dice_showing(view, face) >> die & 1) != (view.dice[die] == face):
                return False
    return True


def auditor(decision):
    mid_hit = decision in (Ask.JETS, Ask.WINGS, Ask.RAPID_HEALING)
    subset = decision == Ask.REROLL

    @compiled
    def decide(view, choices, bot):
        notes = record_at(bot.workspace, NOTES)
        notes.asked[decision + 0] += 1
        state = record_at(notes.state, STATE)
        notes.broken += not (
            cards_are_all_there(state, notes.seen) and monsters_are_legal(view, mid_hit) and dice_agree(view)
        )
        return random_below(bot, 1 << len(choices) if subset else len(choices))

    return Behaviour(decide, ())


AUDITORS = tuple(map(auditor, Ask))


def audited(job, games):
    """Returns the rows, and how often each decision was asked."""
    notes, players = np.zeros(1, NOTES), job.rules.players
    player = dataclasses.replace(job.players[0], behaviours=AUDITORS, workspace=lambda *_: notes)
    engine = Engine(dataclasses.replace(job, players=(player,) * players))
    notes["state"] = np.frombuffer(engine.state, "u1").ctypes.data
    rows = engine.play(0, engine.new_rows(games))
    assert notes["broken"] == 0
    left = job.rules["start_energy"] + rows["energy_earned"] - rows["energy_spent"] - rows["energy_lost"]
    assert (left == rows["energy_left"])[:, :players].all()
    assert ((rows["eliminated_turn"] > 0) == (rows["hearts"] == 0))[:, :players].all()
    return rows, notes["asked"]


@pytest.mark.slow
def test_every_step_of_random_play_is_legal_and_every_decision_is_reached():
    for players in range(2, 7):
        for ruling in RULINGS:
            rows, asked = audited(job_for("tokyo", "random", players=players, start_energy=30, **ruling), 1500)
            assert asked.all()
            assert (rows["ending"] != Ending.UNFINISHED).all()


def phrases(column, least):
    numbered = st.builds(lambda words, n: words.replace("N", str(n)), st.sampled_from(VOCABULARY[column]), AMOUNTS)
    return st.lists(numbered, min_size=least, max_size=3).map(" and ".join)


AMOUNTS = st.sampled_from([1, 1, 1, 2, 3, 99])
RULES = st.tuples(st.sampled_from(VOCABULARY["when"]), st.just("") | phrases("if", 0), phrases("do", 1))


@pytest.mark.usefixtures("shipped_networks")
@given(st.lists(RULES, min_size=4, max_size=30), st.integers(2, 6), st.sampled_from(["balanced", "expert", "master"]))
@pytest.mark.slow
def test_with_any_invented_cards_the_audit_holds_and_no_turn_hangs(invented, players, bot):
    """The rules go on the printed cards, beside what those already do. Some mixtures of words are refused."""
    rules = load_rules("tokyo", players=players, start_energy=30, max_turns=200)
    for card, cells in zip(CARDS[28::-1] + CARDS[29:], invented, strict=False):  # from Mimic on
        with contextlib.suppress(InputError):
            rules = rules.changed({f"{card.id}.{name}": cell for name, cell in zip(VOCABULARY, cells, strict=True)})
    rows, _ = audited(dataclasses.replace(job_for("tokyo", "random", players=players), rules=rules), 60)
    clever = rows_of(dataclasses.replace(job_for("tokyo", bot, players=players), rules=rules), 3)
    for each in (rows, clever):
        assert set(each["ending"]) <= set(Ending)
        assert (each["length"] <= 200).all()


@pytest.mark.slow
def test_nothing_happens_to_or_by_the_eliminated_and_every_card_is_bought():
    bought = set()
    for players in range(2, 7):
        job = job_for("tokyo", "random", players=players, start_energy=40)
        for game in range(40):
            out = set()
            for event in replay(job, game).events:
                assert event["seat"] not in out, (players, game, event)
                out |= {event["seat"]} if event["event"] == "eliminated" else set()
                bought |= {event["card"]} if event["event"] == "buy" else set()
    assert bought == {card.id for card in CARDS}


@pytest.mark.slow
def test_brawlers_match_the_exact_figures():
    rows = rows_of(job_for("tokyo", "brawler", players=2, cards=False), 1_000_000, threads=2)
    assert_rate(rows["winner"] == 0, 0.43188)
    assert abs(rows["length"].mean() - 19.22) < 4 * rows["length"].std() / 1000 + 0.005


def test_an_unused_deck_changes_no_result():
    with_deck, without = (rows_of(job_for("tokyo", "brawler", cards=cards), 3000) for cards in (True, False))
    for column in ("winner", "length", "points", "hearts"):
        assert (with_deck[column] == without[column]).all()


@pytest.mark.parametrize("dice", [6, 12])
@pytest.mark.slow
def test_every_face_is_equally_likely(dice):
    job = job_for("tokyo", "random", cards=False, dice=dice, points_to_win=500, hearts=100)
    faces = np.array(
        [
            face
            for game in range(8)
            for event in replay(job, game).events
            if event["event"] == "roll"
            for face in event["dice"]
        ]
    )
    for face in ("1", "2", "3", "heart", "energy", "smash"):
        assert_rate(faces == face, 1 / 6)
