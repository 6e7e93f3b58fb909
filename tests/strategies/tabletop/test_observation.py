"""A seat knows all that it could have seen, and nothing else. Each figure is the most that can be won by guessing."""

from pathlib import Path

import numpy as np
import pytest
from support import ROOT, assert_rate, job_for, rows_of
from tabletop_games import EXAMPLES, game_from, loaded

from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.scripted import Sitting, advance
from playtest.simulator.engine.streams import STREAM
from playtest.simulator.jit.plain import plain
from playtest.simulator.tabletop.running.core import core_of
from playtest.simulator.tabletop.running.secrets import redeal_for_seat
from playtest.strategies.tabletop import features, keys, network
from playtest.strategies.tabletop.names import names_of

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore:.*is new to", "ignore:A rough first figure"),
    pytest.mark.usefixtures("short_training"),
]
GUESSING = str(Path(__file__).parent / "games" / "guessing.py")
BY_MEMORY = {"ends": 0.5, "secret": 0.5, "random": 0.5, "together": 0.5, "waiting": 0.5}
BY_MEMORY |= dict.fromkeys(("put_back", "passed", "kept", "traitor"), 1)
BY_DEDUCTION = {"hint": 0.5, "void": 1}


def assert_guesses(bot, case, chance):
    winners = rows_of(job_for(loaded(GUESSING), bot, "random", case=case), 2000)["winner"]
    right = winners[winners >= 0] == 0
    if chance == 1:
        assert right.mean() > 0.99
    else:
        assert_rate(right, chance)


@pytest.mark.parametrize(("case", "chance"), BY_MEMORY.items())
def test_a_search_guesses_as_well_as_a_careful_player_and_no_better(case, chance):
    assert_guesses("search", case, chance)


@pytest.mark.parametrize("case", ["ends", "waiting", "put_back", "kept", *BY_DEDUCTION])
def test_the_master_does_too_and_learns_what_the_rules_give_away(case, monkeypatch):
    monkeypatch.setattr("playtest.strategies.tabletop.stages.SCALE", 0.04)
    assert_guesses("master", case, {**BY_MEMORY, **BY_DEDUCTION}[case])


def observation(state, seat, rules, monkeypatch):
    noted, observer = [], np.zeros(1, features.OBSERVER)
    observer["names"] = names_of(rules)
    for module in (features, keys):
        monkeypatch.setattr(module, "note", lambda listing, key, amount: noted.append((key, amount)))
    # This observer has no table to search, so a feature that is noted from anywhere else must not get that far.
    monkeypatch.setattr(network, "slot_for", lambda table, key: pytest.fail("A feature was not listened to."))
    features.note_observation(core_of(state), plain(observer[0]), seat, False)
    return noted


@pytest.mark.parametrize("name", ["courier", "picnic"])
def test_the_masters_inputs_are_the_same_in_any_deal_that_fits_what_its_seat_knows(name, monkeypatch):
    job = job_for(loaded(str(ROOT / "benchmarks" / "games" / f"{name}.py")), "search:budget=1", players=3)
    engine, luck, changed = Engine(job), plain(np.ones(1, STREAM)[0]), 0
    for number in range(12):
        engine.state.session.turn_limit = 1 + number % 4
        engine.play(number, engine.new_rows(1))
        engine.state.visible.seat = seat = number % 3
        before, faces = observation(engine.state, seat, job.rules, monkeypatch), engine.state.cards["kind"].copy()
        redeal_for_seat(core_of(engine.state), luck)
        changed += (faces != engine.state.cards["kind"]).any()
        assert observation(engine.state, seat, job.rules, monkeypatch) == before
    assert changed > 6


def test_copies_of_a_card_cannot_be_told_apart(monkeypatch):
    """A rival holds a card that was seen and an unseen copy of it, and plays one or the other."""
    rules = """
        if s.turn == 1:
            move(choose(s, 1, "play", s.hand[1]), s.shown)
        else:
            win(s, int(choose(s, 0, "end")))
    """
    set_up = "s.deck.draw_to(s.shown); s.shown.draw_to(s.hand[1]); s.deck.shuffle(); s.deck.draw_to(s.hand[1])"
    game = game_from("deck: Hidden[Pile]; hand: Private[Pile]; shown: Pile", rules, cards=True, set_up=set_up)
    copies = job_for(game).rules.changed({**{f"c{rank}.copies": 0 for rank in range(1, 6)}, "c6.copies": 3})
    job = Job(copies, job_for(game, "search:budget=1").players, 1, fixed_seats=True)
    told = [advance(Sitting(job, [0, 1], [answer])).question.standings for answer in (0, 1)]
    assert told[0] == told[1] == ["", "hand: 1 face down"]


def test_a_bot_of_ones_own_reads_the_history_and_what_the_unseen_cards_may_be():
    """In Kuhn poker the second player has heard one answer, and the two other cards may be in either hidden place."""
    Path("bot.py").write_text(
        "from playtest.tabletop import word\n"
        "BET, CALL = word('bet'), word('call')\n"
        "def choose(view, choices, bot):\n"
        "    own, rival = view.hand[view.seat].cards[0], view.hand[1 - view.seat]\n"
        "    for kind in range(3):\n"
        "        assert rival.possible[kind] == view.deck.possible[kind] == (kind != own)\n"
        "    assert view.history.count == view.turn - 1\n"
        "    if view.seat == 1:\n"
        "        heard = view.history.answers[0]\n"
        "        assert heard.seat == 0 and heard.question == BET and heard.is_known\n"
        "        assert heard.answer == (view.question == CALL)\n"
        "    return 0\n"
    )
    rows = rows_of(job_for(loaded(EXAMPLES["kuhn"]), "random", "bot.py"), 200)
    assert set(rows["length"]) == {2, 3}


def test_a_person_is_told_what_is_in_the_deck_that_they_shuffled():
    state = "supply: Pile; deck: Hidden[PerSeat[Pile]]"
    set_up = "s.supply.draw_to(s.deck[0], 2); s.deck[0].shuffle()"
    game = game_from(state, "win(s, int(choose(s, 0, 'end')))", cards=True, set_up=set_up)
    assert advance(Sitting(job_for(game, "random"), [0], [])).question.standings[0] == "deck: 2 face down (C5, C6)"
